package decision

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Refresh brings the decisions up to the plan and the time, before any new answer is applied.
// Restored says that the database has lost part of the past.
func Refresh(c Context, q *Queue, restored bool) *Queue {
	if restored {
		q = supersedeAll(c, q)
	}
	return Escalate(c, SupersedeOutdated(c, q))
}

// SupersedeOutdated ends the decisions that no longer name what the plan asks.
func SupersedeOutdated(c Context, q *Queue) *Queue {
	planned := make(map[string]plan.Requirements, len(c.Plan.Needs))
	for _, need := range c.Plan.Needs {
		planned[need.Fingerprint] = need.Requirements
	}
	before, q, onHold := q, q.Clone(), c.Plan.OnHold()
	for _, old := range before.Live() {
		d := q.Find(old.ID)
		requirements, stillAsked := planned[d.Fingerprint]
		switch {
		case !d.Live() || d.Kind != plan.KindChange || c.Pull.State != pr.Open:
		case d.Base != c.Pull.Base:
			q.Supersede(c, d.ID, EndedByRetarget)
		case d.Head != c.Pull.Head:
			q.Supersede(c, d.ID, EndedByPush)
			q.Pushed = append(q.Pushed, d.ID)
		case q.liftedElsewhere(d):
			q.Reopen(c, d.ID)
		case c.Contracts.Fault != nil, onHold:
			// The repair, or the end of the hold, may well leave the decision as it was.
		case !stillAsked && d.InsteadOfCI() && len(c.Plan.Needs)+len(c.Plan.Checks) == 0:
			q.Supersede(c, d.ID, EndedByChecks)
		case !stillAsked:
			q.Supersede(c, d.ID, EndedByChange)
		default:
			d.Requirements = requirements
		}
	}
	return q
}

// liftedElsewhere reports whether a block on the decision was lifted in another pull request with the same commit.
func (q *Queue) liftedElsewhere(d *Decision) bool {
	return slices.ContainsFunc(q.Answers, func(a Answer) bool {
		return a.Verb.Blocks() && a.Withdrawn && (a.Decision == d.ID || (a.Decision == "" && d.Block != nil && d.Block.Key == a.Key))
	})
}

// supersedeAll ends every decision, because the database is older than the thread.
func supersedeAll(c Context, q *Queue) *Queue {
	before, q := q, q.Clone()
	for _, d := range before.Live() {
		q.Supersede(c, d.ID, EndedByRestore)
		q.ReviewsAfter = c.Now
	}
	q.Pushed = nil
	return q
}

// SupersedeLapsed ends the decisions whose approval has grown too old.
func SupersedeLapsed(c Context, q *Queue) *Queue {
	q = q.Clone()
	for _, d := range q.Live() {
		if !c.canLapse(d) {
			continue
		}
		state := c.State(q, d)
		lapsed := slices.ContainsFunc(state.Uncounted, func(u Uncounted) bool { return u.Reason == command.ReasonLapsed })
		if lapsed && (state.Status == StatusWaiting || state.Status == StatusExpired) {
			q.Supersede(c, d.ID, EndedByLapse)
		}
	}
	return q
}
