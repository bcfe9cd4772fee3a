package audit

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

// Report is the ledger summed over a run of days.
type Report struct {
	// Since and Until are the first and last day, in UTC.
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until"`
	Merges Merges    `json:"merges"`
	// ByRules and ByReviewer divide the unattended merges.
	ByRules    Unattended `json:"passed_by_rules"`
	ByReviewer Unattended `json:"passed_by_reviewer"`
	// Timeline has a point for each day, or for each month if Monthly.
	Timeline []Point `json:"timeline"`
	Monthly  bool    `json:"monthly"`

	Decisions    Outcomes `json:"decisions"`
	Denied       int      `json:"denied"`
	Withdrawn    int      `json:"withdrawn"`
	SelfApproved int      `json:"self_approved"`
	// Approvals counts each person's, and Sources divides them by how they came about.
	Approvals int                     `json:"approvals"`
	Sources   map[decision.Source]int `json:"approvals_by_source"`
	Waits     []Wait                  `json:"waits"`
	// Topics have the most asked about first.
	Topics      []TopicOutcomes `json:"rules"`
	Suggestions []Suggestion    `json:"suggestions"`
}

// HasSamplesOrReviewer reports whether ByRules and ByReviewer say more than Merges does.
func (r Report) HasSamplesOrReviewer() bool {
	return r.ByReviewer != Unattended{} || r.ByRules.Sampled != Outcomes{}
}

// Merges counts merged pull requests by the ground they merged on.
type Merges struct {
	Unattended int `json:"unattended"`
	Approved   int `json:"approved"`
	BreakGlass int `json:"break_glass"`
	Bypassed   int `json:"bypassed"`
}

// Total counts them all.
func (m Merges) Total() int { return m.Unattended + m.Approved + m.BreakGlass + m.Bypassed }

// Unattended counts merges that nobody was asked about, and what owners said of those drawn as samples.
type Unattended struct {
	Merges  int      `json:"merges"`
	Sampled Outcomes `json:"sampled"`
}

// Point is the merges of one day or month.
type Point struct {
	Start time.Time `json:"start"`
	Merges
}

// Outcomes counts decisions, each under its last answer.
type Outcomes struct {
	Asked       int `json:"asked"`
	Approved    int `json:"approved"`
	Rejected    int `json:"rejected"`
	SmallerPlan int `json:"smaller_plan_requested"`
	Expired     int `json:"expired"`
	// Timed are the answers that a person was waited for, WaitedSeconds in all.
	Timed         int   `json:"timed_answers"`
	WaitedSeconds int64 `json:"waited_seconds"`
	// Instant are the approvals among them that took less than a minute.
	Instant int `json:"approved_within_a_minute"`
}

// Objections counts the rejections and requests for a smaller plan.
func (o Outcomes) Objections() int { return o.Rejected + o.SmallerPlan }

// Settled counts every outcome.
func (o Outcomes) Settled() int { return o.Approved + o.Objections() + o.Expired }

// MeanWait is the average time from question to answer.
func (o Outcomes) MeanWait() time.Duration {
	return time.Duration(o.WaitedSeconds/int64(max(1, o.Timed))) * time.Second
}

// Wait counts the answers that came in a range of waiting times.
type Wait struct {
	FromSeconds int `json:"from_seconds"`
	// UnderSeconds is zero for the last range, which has no end.
	UnderSeconds int `json:"under_seconds,omitempty"`
	Answers      int `json:"answers"`
}

// MedianWait returns the range that holds the middle answer.
func (r Report) MedianWait() Wait {
	seen := 0
	for _, wait := range r.Waits {
		if seen += wait.Answers; 2*seen >= r.Decisions.Timed {
			return wait
		}
	}
	return Wait{}
}

// Topic is what decisions were about: a high-risk rule, or the files that go together.
type Topic struct {
	Risk  policy.Risk     `json:"risk,omitempty"`
	Rule  policy.RuleName `json:"rule,omitempty"`
	Cause plan.Cause      `json:"cause,omitempty"`
	// About is empty for a change.
	About plan.Kind `json:"about,omitempty"`
}

// TopicOutcomes is what became of the decisions on one topic.
type TopicOutcomes struct {
	Topic
	Outcomes
}

// Suggestion is a patch to one repository's contract, against a question that its owners always approve at once.
type Suggestion struct {
	Repository string `json:"repository"`
	Topic
	// Bot is the author, if it is only about one bot's changes.
	Bot string `json:"bot,omitempty"`
	// Files are all that would pass. Without any, the bot's dependency changes would.
	Files []string `json:"files,omitempty"`
	// Checks must pass first.
	Checks  []policy.CheckName `json:"required_checks"`
	Answers int                `json:"answers"`
	Instant int                `json:"approved_within_a_minute"`
	Advice  string             `json:"advice"`
	// Patch is a unified diff, for git apply.
	Patch string `json:"contract_change"`
}
