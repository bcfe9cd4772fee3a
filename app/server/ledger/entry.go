// Package ledger is the append-only, hash-chained record of what the gate did,
// with the queries that the pages and the command line share.
package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// Entry is an event with the pull request or the push that it happened on.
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

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// indexed is the part of a record that is repeated in columns, for filters.
type indexed struct {
	seq, at, repository int64
	pull                int
	kind                decision.EventKind
	risk                policy.Risk
	actor, author       string
}

const indexedColumns = `seq, at, repository_id, pull, kind, risk, actor, author`

func (r Record) indexed() indexed {
	return indexed{
		seq: r.Seq, at: r.At.UnixMilli(), repository: r.RepositoryID, pull: r.Pull, kind: audit.KindOf(r.Event), risk: r.Risk,
		actor: strings.ToLower(r.Actor.Login), author: strings.ToLower(r.Author.Login),
	}
}
