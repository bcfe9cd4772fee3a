package audit

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Entry is an event with the pull request or the push that it happened on. Its JSON is what the ledger hashes.
type Entry struct {
	// At is when it happened. RecordedAt is set if the App learned of it later.
	At           time.Time `json:"at"`
	RecordedAt   time.Time `json:"recorded_at,omitzero"`
	RepositoryID int64     `json:"repository_id"`
	// Repository is owner/name as it was then.
	Repository string `json:"repository"`
	// Pull is zero for a direct push.
	Pull   int       `json:"pull"`
	Title  string    `json:"title,omitempty"`
	Author pr.Person `json:"author,omitzero"`
	Base   string    `json:"base,omitempty"`
	// Before is the commit that a direct push moved Base from, and Forced says that it rewrote history.
	Before pr.SHA `json:"before,omitempty"`
	Forced bool   `json:"forced,omitempty"`
	// Contracts are the blob ids of the contracts that judged it.
	Contracts []string `json:"contracts,omitempty"`

	decision.Event
}

// Waited is how long the decision had been open, or zero if there was none.
func (e Entry) Waited() time.Duration {
	if e.AskedAt.IsZero() {
		return 0
	}
	return max(0, e.At.Sub(e.AskedAt))
}

// Record is an entry in its place in the chain.
type Record struct {
	// Seq counts from 1, without gaps.
	Seq int64 `json:"seq"`
	Entry
	// Previous is the hash of the record before; empty for the first.
	Previous string `json:"previous"`
	// Hash is the SHA-256 of the record's JSON, which does not hold it.
	Hash string `json:"-"`
}
