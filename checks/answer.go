package checks

import "time"

// Source is how an answer came about.
type Source string

// The sources.
const (
	SourceComment    Source = "comment"     // a command
	SourceReview     Source = "review"      // an approving review, under accept_reviews
	SourceCarried    Source = "carried"     // kept across a push, under carry_over
	SourceStanding   Source = "standing"    // covered by a standing approval
	SourceBreakGlass Source = "break_glass" // /break-glass
)

// AnswerKey identifies an answer within its repository.
type AnswerKey string

// Answer is one person's word on a decision, or on a whole commit.
type Answer struct {
	Key    AnswerKey `json:"key"`
	Verb   Verb      `json:"verb"` // Approve, Reject or SmallerPlan
	Source Source    `json:"source"`
	By     Person    `json:"by"`
	At     time.Time `json:"at"`
	Note   string    `json:"note,omitempty"`

	// Decision is empty for a review or break-glass, which answer the commit.
	Decision DecisionID `json:"decision,omitempty"`
	Pull     int        `json:"pull"`
	Head     SHA        `json:"head"`
	Base     string     `json:"base"`
	Comment  CommentRef `json:"comment"`

	// From is the answer that a carried or standing one rests on, and
	// FromDecision the id that was answered then.
	From         AnswerKey  `json:"from,omitempty"`
	FromDecision DecisionID `json:"from_decision,omitempty"`
	// Scope is set on an approval given with --for.
	Scope *Scope `json:"scope,omitempty"`

	Unconfirmed  bool `json:"unconfirmed,omitempty"`
	SelfApproved bool `json:"self_approved,omitempty"`
	// Withdrawn is set for good: an approval taken back, or a block lifted.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// Scope is what a standing approval covers.
type Scope struct {
	Author Person    `json:"author"`
	Until  time.Time `json:"until"`
	// Patterns are those of --paths; without them it covers exactly Files.
	Patterns []string `json:"patterns,omitempty"`
	Files    []string `json:"files,omitempty"`
	// Uses is how many later pull requests it covers; zero is any number.
	Uses int `json:"uses,omitempty"`
}

// Blocks reports whether the answer is a rejection or smaller-plan request in force.
func (a Answer) Blocks() bool { return a.Verb.blocks() && !a.Withdrawn }

func (a Answer) lifted() bool { return a.Verb.blocks() && a.Withdrawn }
