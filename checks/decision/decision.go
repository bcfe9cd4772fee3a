// Package decision holds the life of a decision: when it is asked, which answers
// count for it, and when it is superseded.
package decision

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Status is where a decision stands.
type Status string

// The statuses.
const (
	StatusDraft       Status = "draft"
	StatusWaiting     Status = "waiting_human"
	StatusApproved    Status = "approved"
	StatusRejected    Status = "rejected"
	StatusSmallerPlan Status = "smaller_plan_requested"
	StatusExpired     Status = "expired"
	StatusSuperseded  Status = "superseded"
)

// Ending is why a decision was superseded.
type Ending string

// The endings.
const (
	EndedByPush     Ending = "push"
	EndedByRetarget Ending = "retarget"
	EndedByChange   Ending = "change" // of packet, owners, files or contract
	EndedByChecks   Ending = "checks" // it was asked instead of CI, which has passed after all
	EndedByLapse    Ending = "lapse"  // the approval passed approval_valid_for
	EndedByReopen   Ending = "reopen"
	EndedByRestore  Ending = "restore" // the database is older than the thread
)

// Decision is a Need with an id, bound to a commit and a base.
type Decision struct {
	plan.Need
	State

	ID        pr.DecisionID `json:"id,omitempty"`
	Pull      int           `json:"pull"`
	Head      pr.SHA        `json:"head"`
	Base      string        `json:"base"`
	MergeBase pr.SHA        `json:"merge_base"`
	Packet    policy.Packet `json:"packet,omitzero"`
	// Fingerprint covers everything the id names except the head, so an equal
	// one after a push is the same change.
	Fingerprint string `json:"fingerprint,omitempty"`
	// AnsweredAt is the commit on which an owner last answered this question under an earlier id.
	AnsweredAt pr.SHA `json:"answered_at,omitempty"`
	// Reserved digests the low files that may merge only beside an approval.
	Reserved  string    `json:"riders,omitempty"`
	AskedAt   time.Time `json:"asked_at,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Posted is its first appearance on GitHub; zero until then.
	Posted pr.Post `json:"posted,omitzero"`

	Ended      Ending        `json:"ended,omitempty"`
	ReplacedBy pr.DecisionID `json:"replaced_by,omitempty"`
}

// State is derived anew by every evaluation, and stored only to be shown.
type State struct {
	Status    Status              `json:"status"`
	Approvers approvers.Approvers `json:"panel,omitzero"`
	// Approvals are those that count, one for each person.
	Approvals []Answer    `json:"approvals,omitempty"`
	Uncounted []Uncounted `json:"discounted,omitempty"`
	// Block is the rejection or smaller-plan request that holds for it.
	Block *Answer `json:"block,omitempty"`
	// ApprovalLifts is set when Block is a Request changes whose giver can lift it by approving this decision.
	ApprovalLifts bool `json:"approval_lifts,omitempty"`
}

// Uncounted is an approval that does not count, and why.
type Uncounted struct {
	By     pr.Person      `json:"by"`
	Reason command.Reason `json:"reason"`
}

// Live reports whether the decision has not been superseded.
func (d *Decision) Live() bool { return d.Ended == "" }

// Approved returns the people whose approvals count.
func (s State) Approved() pr.People {
	var people pr.People
	for _, approval := range s.Approvals {
		people = people.With(approval.By)
	}
	return people
}

// EscalatesAt is when the fallback owners may answer too; zero for never.
func (d *Decision) EscalatesAt() time.Time { return d.after(d.Requirements.EscalateAfter) }

// RemindsAt is when those who have not answered are reminded; zero for never.
func (d *Decision) RemindsAt() time.Time { return d.after(d.Requirements.RemindAfter) }

// after gives whole seconds, as GitHub does for the time of an answer.
func (d *Decision) after(wait time.Duration) time.Time {
	if wait == 0 {
		return time.Time{}
	}
	return d.AskedAt.Add(wait).Truncate(time.Second)
}

func (d *Decision) escalatedBy(at time.Time) bool {
	return !d.EscalatesAt().IsZero() && !at.Before(d.EscalatesAt())
}
