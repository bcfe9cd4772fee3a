package decision

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Context is what decisions are judged against.
type Context struct {
	Pull      pr.Pull
	MergeBase pr.SHA
	Packet    policy.Packet
	Contracts plan.Contracts
	Plan      plan.Plan
	Authors   authors.Authors
	Facts     pr.Facts
	// Idle is set for a pull request nobody has touched since gating began.
	Idle bool
	// Queued is set while the pull request is in the merge queue.
	Queued bool
	Now    time.Time
}

// Rights answers questions about the people who act on the queue.
func (c Context) Rights(q *Queue) approvers.Rights {
	rights := approvers.Rights{Facts: c.Facts, Authors: c.Authors}
	for _, a := range q.Broad(func(a Answer) bool { return a.Source == SourceBreakGlass }) {
		rights.BrokeGlass = rights.BrokeGlass.With(a.By)
	}
	return rights
}

// Answerable reports whether the pull request's state lets the decision be answered.
func (c Context) Answerable(d *Decision) bool {
	return c.Pull.State == pr.Open || d.Kind == plan.KindReview
}

// Memory is this stage's stored state, beside the decisions and answers.
type Memory struct {
	// ReviewsAfter is when owners were last asked afresh. Older approving reviews answer nothing new.
	ReviewsAfter time.Time `json:"reviews_after,omitzero"`
	// Reopened is the head on which they were.
	Reopened pr.SHA `json:"reopened,omitempty"`
	// Pushed are the decisions that a push superseded and that are yet to be asked again.
	Pushed []pr.DecisionID `json:"pushed,omitempty"`
	// Asks are the decisions that /ask opened. No plan lists them, so the verdict looks for them here.
	Asks []pr.DecisionID `json:"asks,omitempty"`
}

// Queue is a pull request's decisions and answers. A step changes only its own Clone.
type Queue struct {
	Memory

	// Decisions are oldest first, and are only ever appended.
	Decisions []Decision
	// Covered are the pull requests that each standing approval has covered.
	Covered map[AnswerKey][]int
	// LastNumber is the highest number this year's ids have reached.
	LastNumber int

	// Opened, Superseded and Events are what this evaluation has done so far.
	Opened, Superseded []pr.DecisionID
	Events             []Event

	index map[pr.DecisionID]int
	answerList
}

// NewQueue returns a queue with copies of the decisions and answers. The answers include those from
// other pull requests that apply here: answers on its head, and standing approvals for its author.
func NewQueue(decisions []Decision, answers []Answer) *Queue {
	q := &Queue{Decisions: slices.Clone(decisions), index: make(map[pr.DecisionID]int, len(decisions)), answerList: newAnswerList(answers)}
	for i := range decisions {
		q.index[decisions[i].ID] = i
	}
	return q
}

// Clone returns a copy that can be changed without changing q.
func (q *Queue) Clone() *Queue {
	c, indexed := *q, NewQueue(q.Decisions, q.answers)
	c.Decisions, c.index, c.answerList = indexed.Decisions, indexed.index, indexed.answerList
	c.Pushed, c.Asks = slices.Clip(q.Pushed), slices.Clip(q.Asks)
	c.Opened, c.Superseded, c.Events = slices.Clip(q.Opened), slices.Clip(q.Superseded), slices.Clip(q.Events)
	return &c
}

// Find returns the decision with the id, or nil. The pointer holds until the next Open.
func (q *Queue) Find(id pr.DecisionID) *Decision {
	if at, ok := q.index[id]; ok {
		return &q.Decisions[at]
	}
	return nil
}

// Live returns the decisions not superseded. The pointers hold until the next Open.
func (q *Queue) Live() []*Decision {
	var live []*Decision
	for i := range q.Decisions {
		if q.Decisions[i].Live() {
			live = append(live, &q.Decisions[i])
		}
	}
	return live
}

// Record keeps a new answer, and logs it unless it awaits confirmation.
func (q *Queue) Record(c Context, a Answer) {
	if q.Answer(a.Key) != nil {
		return
	}
	if d := q.Find(a.Decision); d != nil && a.Verb == command.Approve {
		a.SelfApproved = c.Rights(q).Find(d.Need).Tier == approvers.TierSelf
	}
	q.Add(a)
	if !a.Unconfirmed {
		kinds := map[command.Verb]EventKind{command.Approve: EventApproved, command.Reject: EventRejected, command.SmallerPlan: EventSmallerPlan}
		q.LogAnswer(c, kinds[a.Verb], a)
	}
}

// Withdraw takes back the matching approvals that people gave, and reports
// whether there were any. Those derived from them stop counting with them.
func (q *Queue) Withdraw(c Context, matches func(Answer) bool) bool {
	found := false
	for i, a := range q.answers {
		if a.Verb == command.Approve && !a.Withdrawn && a.From == "" && matches(a) {
			q.answers[i].Withdrawn, found = true, true
			q.LogAnswer(c, EventWithdrawn, a)
		}
	}
	return found
}

// Open gives a need the next id.
func (q *Queue) Open(c Context, need plan.Need) *Decision {
	q.LastNumber++
	need.Escalated = false
	d := c.Draft(need)
	d.ID, d.Status = pr.NewDecisionID(c.Now.UTC().Year(), q.LastNumber), StatusWaiting
	d.AskedAt, d.ExpiresAt = c.Now, c.Now.Add(need.Requirements.ExpiresAfter)
	if need.Ask != nil {
		d.Packet, q.Asks = policy.Packet{}, append(q.Asks, d.ID)
		if need.Ask.ExpiresAt.After(c.Now) {
			d.ExpiresAt = need.Ask.ExpiresAt
		}
	}
	q.index[d.ID] = len(q.Decisions)
	q.Decisions, q.Opened, q.Events = append(q.Decisions, d), append(q.Opened, d.ID), append(q.Events, d.Event(EventAsked))
	return q.Find(d.ID)
}

// OpenReview asks the owners of the whole change to look at it after the fact.
func (q *Queue) OpenReview(c Context, cause plan.Cause) {
	for _, need := range c.Plan.WholeChange(plan.KindReview, cause) {
		q.Open(c, need)
	}
}
