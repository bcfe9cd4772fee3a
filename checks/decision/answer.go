package decision

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Source is how an answer came about.
type Source string

// The sources.
const (
	SourceComment    Source = "comment"     // a command
	SourceReview     Source = "review"      // Request changes, or an approving review under accept_reviews
	SourceCarried    Source = "carried"     // kept across a push, under carry_over
	SourceStanding   Source = "standing"    // covered by a standing approval
	SourceBreakGlass Source = "break_glass" // /break-glass
)

// AnswerKey identifies an answer within its repository.
type AnswerKey string

// Answer is what one person said about a decision, or on a whole commit.
type Answer struct {
	Key    AnswerKey    `json:"key"`
	Verb   command.Verb `json:"verb"` // Approve, Reject or SmallerPlan; Reopen only to be confirmed
	Source Source       `json:"source"`
	By     pr.Person    `json:"by"`
	At     time.Time    `json:"at"`
	Note   string       `json:"note,omitempty"`

	// Decision is empty for an answer to the whole commit.
	Decision pr.DecisionID `json:"decision,omitempty"`
	Pull     int           `json:"pull"`
	Head     pr.SHA        `json:"head"`
	Base     string        `json:"base"`
	Comment  pr.CommentRef `json:"comment"`

	// From is the answer that a carried or standing one rests on, and
	// FromDecision the id that was answered then.
	From         AnswerKey     `json:"from,omitempty"`
	FromDecision pr.DecisionID `json:"from_decision,omitempty"`
	// Scope is set on an approval given with --for.
	Scope *Scope `json:"scope,omitempty"`

	// AfterReview is the id of the giver's last Request changes that was known when this approval arrived.
	AfterReview int64 `json:"after_review,omitempty"`
	// PressedAt is set on an approval given on a decision's page.
	PressedAt time.Time `json:"pressed_at,omitzero"`

	// Unconfirmed is set while it awaits confirmation in the browser, and Confirmed once it has that.
	Confirmed    bool `json:"confirmed,omitempty"`
	Unconfirmed  bool `json:"unconfirmed,omitempty"`
	SelfApproved bool `json:"self_approved,omitempty"`
	// Withdrawn is set for good: an approval taken back, or a block lifted.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// Scope is what a standing approval covers.
type Scope struct {
	Author pr.Person `json:"author"`
	Until  time.Time `json:"until"`
	// Patterns are those of --paths; without them it covers exactly Files.
	Patterns []string `json:"patterns,omitempty"`
	Files    []string `json:"files,omitempty"`
	// Uses is how many later pull requests it covers; zero is any number.
	Uses int `json:"uses,omitempty"`
}

// RequestsChanges reports whether the answer is a Request changes review.
func (a Answer) RequestsChanges() bool { return a.Verb.Blocks() && a.Source == SourceReview }

// Precedes reports whether the answer was surely given before another.
func (a Answer) Precedes(other Answer) bool {
	return pr.Precedes(a.At, a.Comment, other.At, other.Comment)
}

// Status is what a block makes of a decision.
func (a Answer) Status() Status {
	if a.Verb == command.SmallerPlan {
		return StatusSmallerPlan
	}
	return StatusRejected
}
