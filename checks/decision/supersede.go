package decision

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// keptFiles is how many files a superseded decision keeps. The ledger has them all.
const keptFiles = 20

// Refresh brings the decisions up to the plan and the time, before any new answer is applied.
// Restored says that the database has lost part of the past.
func Refresh(c Context, q *Queue, restored bool) *Queue {
	if q = q.Clone(); restored {
		for _, d := range q.Live() {
			q.supersede(c, d.ID, EndedByRestore)
			q.ReviewsAfter = c.Now
		}
		q.Pushed = nil
	}
	supersedeOutdated(c, q)
	for _, d := range q.Live() {
		if c.Answerable(d) {
			d.Escalated = d.escalatedBy(c.Now)
		}
	}
	return q
}

// supersedeOutdated ends the decisions that no longer name what the plan asks.
func supersedeOutdated(c Context, q *Queue) {
	planned := make(map[string]plan.Requirements, len(c.Plan.Needs))
	for _, need := range c.Plan.Needs {
		planned[need.Fingerprint] = need.Requirements
	}
	onHold := c.Plan.OnHold()
	for _, d := range q.Live() {
		requirements, stillAsked := planned[d.Fingerprint]
		switch {
		case !d.Live() || d.Kind != plan.KindChange || c.Pull.State != pr.Open:
		case d.Base != c.Pull.Base:
			q.supersede(c, d.ID, EndedByRetarget)
		case d.Head != c.Pull.Head:
			q.supersede(c, d.ID, EndedByPush)
			q.Pushed = append(q.Pushed, d.ID)
		case q.liftedElsewhere(d):
			q.Reopen(c, d.ID)
		case c.Contracts.Fault != nil, onHold:
			// The repair, or the end of the hold, may well leave the decision as it was.
		case !stillAsked && d.InsteadOfCI() && len(c.Plan.Needs)+len(c.Plan.Checks) == 0:
			q.supersede(c, d.ID, EndedByChecks)
		case !stillAsked:
			q.supersede(c, d.ID, EndedByChange)
		default:
			d.Requirements = requirements
		}
	}
}

// liftedElsewhere reports whether a block on the decision was lifted in another pull request with the same commit.
func (q *Queue) liftedElsewhere(d *Decision) bool {
	return len(q.Broad(func(a Answer) bool {
		return a.Verb.Blocks() && a.Withdrawn && (a.Decision == d.ID || (a.Decision == "" && d.Block != nil && d.Block.Key == a.Key))
	})) > 0
}

// supersedeLapsed ends the decisions whose approval has grown too old.
func supersedeLapsed(c Context, q *Queue) {
	for _, d := range q.Live() {
		if !c.canLapse(d) {
			continue
		}
		state := c.State(q, d)
		lapsed := slices.ContainsFunc(state.Uncounted, func(u Uncounted) bool { return u.Reason == command.ReasonLapsed })
		if lapsed && (state.Status == StatusWaiting || state.Status == StatusExpired) {
			q.supersede(c, d.ID, EndedByLapse)
		}
	}
}

// supersede ends a live decision. A change is asked again through the plan; the
// other kinds, which no plan holds, here.
func (q *Queue) supersede(c Context, id pr.DecisionID, why Ending) {
	d := q.Find(id)
	need := d.Need
	d.Ended, d.Status, d.Files = why, StatusSuperseded, slices.Clone(d.Files[:min(len(d.Files), keptFiles)])
	for i := range d.Files {
		d.Files[i].Shown = nil
	}
	event := d.Event(EventSuperseded)
	event.Ending, event.Files = why, nil
	q.Superseded, q.Events = append(q.Superseded, id), append(q.Events, event)
	if need.Kind != plan.KindChange {
		next := q.Open(c, need).ID
		q.Find(id).ReplacedBy = next
	}
}

// Reopen sees to it that a decision takes a new answer from a person. An id that
// is not live stands for every decision about the commit's files.
func (q *Queue) Reopen(c Context, id pr.DecisionID) {
	named := q.Find(id)
	if named == nil || named.Kind == plan.KindChange {
		q.ReviewsAfter, q.Reopened, q.Pushed = c.Now, c.Pull.Head, nil
	}
	if named != nil && named.Live() {
		q.supersede(c, id, EndedByReopen)
		return
	}
	for _, d := range q.Live() {
		if d.Kind == plan.KindChange && c.Answerable(d) {
			q.supersede(c, d.ID, EndedByReopen)
		}
	}
}
