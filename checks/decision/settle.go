package decision

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// enoughOwners is how many people must be able to answer before the loss of one need not be watched for.
const enoughOwners = 3

// State derives where a live decision stands from its answers.
func (c Context) State(q *Queue, d *Decision) State {
	rights := c.Rights(q)
	s := State{Approvers: rights.Find(d.Need), Block: strongest(q.BlocksOn(d))}
	var approved pr.People
	for _, a := range q.AnswersTo(d.ID) {
		if a.Verb != command.Approve {
			continue
		}
		if reason := c.WhyUncounted(q, a, d); reason != "" {
			s.Uncounted = append(s.Uncounted, Uncounted{a.By, reason})
		} else if !approved.Has(a.By) {
			a.SelfApproved = s.Approvers.Tier == approvers.TierSelf
			approved, s.Approvals = approved.With(a.By), append(s.Approvals, a)
		}
	}
	s.Uncounted = slices.Compact(slices.DeleteFunc(s.Uncounted, func(u Uncounted) bool { return approved.Has(u.By) }))
	if len(d.Requirements.Quorums) > 0 {
		s.Approvers = rights.After(approved, d.Need)
	}

	switch {
	case s.Block != nil:
		s.Status = s.Block.Status()
		s.ApprovalLifts = s.Block.RequestsChanges() && s.Block.Pull == d.Pull && rights.WhyNotApprove(s.Block.By, d.Need) == ""
	case rights.Enough(approved, d.Need):
		s.Status = StatusApproved
	case d.expires() && c.Answerable(d) && !c.Now.Before(d.ExpiresAt):
		s.Status = StatusExpired
	default:
		s.Status = StatusWaiting
	}
	return s
}

// expires is false while the decision stands answered: its owners have no reason to answer then.
func (d *Decision) expires() bool { return d.Status == StatusWaiting || d.Status == StatusExpired }

// strongest picks the block to show: a command before a review, and a rejection before a smaller-plan request.
func strongest(blocks []Answer) *Answer {
	var shown *Answer
	for _, block := range blocks {
		if shown == nil || shown.RequestsChanges() || (block.Verb == command.Reject && !block.RequestsChanges()) {
			shown = &block
		}
	}
	return shown
}

// Settle brings each live decision's state up to date, and logs what time or a change of rights did to it.
func Settle(c Context, q *Queue) *Queue {
	q = q.Clone()
	for _, d := range q.Live() {
		if c.Answerable(d) {
			q.AdoptReviews(c, d)
		}
	}
	for _, d := range q.Live() {
		if !c.Answerable(d) {
			// A closed pull request's decision stays as it stood, but for a late block.
			if block := strongest(q.BlocksOn(d)); block != nil && c.Pull.State == pr.Closed {
				d.Block, d.Status = block, block.Status()
			}
			continue
		}
		before, wasOpen := d.State, d.expires()
		if d.State = c.State(q, d); !wasOpen && d.Status == StatusWaiting {
			d.ExpiresAt = c.Now.Add(d.Requirements.ExpiresAfter)
		}
		if before.Status != StatusExpired && d.Status == StatusExpired {
			q.Events = append(q.Events, d.Event(EventExpired))
		}
		for _, lost := range d.Uncounted {
			if lost.Reason != command.ReasonWithdrawn && before.Approved().Has(lost.By) {
				event := d.Event(EventUncounted)
				event.Actor, event.Reason = lost.By, lost.Reason
				q.Events = append(q.Events, event)
			}
		}
	}
	return q
}

// Grounds are what a settled queue's state rests on.
type Grounds struct {
	Uses pr.Wanted
	// NextLook is when time alone may change it; zero for never.
	NextLook time.Time
	// WatchesRights is set when a change of someone's rights may change it.
	WatchesRights bool
	// RestsOn are the other pull requests whose standing approvals it uses.
	RestsOn []int
}

// Grounds names the facts, times and pull requests behind the queue's state.
func (c Context) Grounds(q *Queue) Grounds {
	var g Grounds
	var uses []pr.Wanted
	var times []time.Time
	rights, sameChange := c.Rights(q), map[string][]pr.DecisionID{}
	for i := range q.Decisions {
		d := &q.Decisions[i]
		sameChange[d.Fingerprint] = append(sameChange[d.Fingerprint], d.ID)
		// One that has just lapsed did so on the strength of its approvers' rights.
		if c.Answerable(d) && (d.Live() || (d.Ended == EndedByLapse && slices.Contains(q.Superseded, d.ID))) {
			uses = append(uses, rights.Uses(d.Need, c.givers(q, d, sameChange[d.Fingerprint])))
		}
	}
	for _, d := range q.Live() {
		if !c.Answerable(d) {
			continue
		}
		if d.Status == StatusWaiting {
			times = append(times, d.ExpiresAt, d.EscalatesAt())
		}
		g.WatchesRights = g.WatchesRights || len(d.Approvals)+len(d.Uncounted) > 0 || rights.CodeOwnersAble(d.Need) < enoughOwners ||
			slices.ContainsFunc(d.Approvers.Quorums, func(q approvers.Quorum) bool { return q.Short })
		for _, a := range d.Approvals {
			if c.canLapse(d) {
				times = append(times, q.lapse(a, d.Requirements))
			}
			if a.Source == SourceStanding {
				g.RestsOn = pr.Distinct(g.RestsOn, []int{q.Origin(a).Pull})
			}
		}
	}
	for _, a := range c.breakGlassAnswers(q) {
		g.WatchesRights, uses = true, append(uses, approvers.BreakGlassFacts(a.By, c.Contracts))
		if whole := c.wholeCommit(); c.canLapse(whole) {
			times = append(times, q.lapse(a, whole.Requirements))
		}
	}
	g.Uses, g.NextLook = pr.Join(uses...), pr.Soonest(c.Now, times...)
	return g
}

// givers are the people whose approvals were weighed for the decision, whether or not they were
// recorded for it, and those who requested changes to its commit. The ids are those of the same change so far.
func (c Context) givers(q *Queue, d *Decision, sameChange []pr.DecisionID) pr.People {
	isNew := slices.Contains(q.Opened, d.ID)
	answers := q.Broad(func(a Answer) bool {
		return (a.RequestsChanges() && a.Head == d.Head) || (d.Requirements.AcceptReviews && a.isApprovingReviewOf(d))
	})
	for _, id := range sameChange {
		if id == d.ID || (isNew && d.Requirements.CarryOver) {
			answers = append(answers, slices.DeleteFunc(q.AnswersTo(id), func(a Answer) bool { return a.Verb != command.Approve })...)
		}
	}
	if isNew {
		answers = append(answers, c.standingApprovals(q, d)...)
	}
	var people pr.People
	for _, a := range answers {
		people = people.With(a.By)
	}
	return people
}
