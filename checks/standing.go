package checks

import (
	"cmp"
	"slices"
	"time"
)

// comfortable is how many people must be able to answer before the loss of one
// is not worth a look.
const comfortable = 3

func (e *evaluation) answersTo(id DecisionID) []Answer {
	return e.answersWhere(func(a Answer) bool { return a.Decision == id })
}

// answersWhere returns the matching answers, oldest first.
func (e *evaluation) answersWhere(matches func(Answer) bool) []Answer {
	var answers []Answer
	for _, answer := range e.Answers {
		if matches(answer) {
			answers = append(answers, answer)
		}
	}
	// The store keeps no order, and one that varied would have the check written again.
	slices.SortFunc(answers, func(a, b Answer) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Key, b.Key)) })
	return answers
}

func (e *evaluation) answer(key AnswerKey) *Answer {
	if at := slices.IndexFunc(e.Answers, func(a Answer) bool { return a.Key == key }); at >= 0 {
		return &e.Answers[at]
	}
	return nil
}

// origin returns what a person actually wrote for the answer to exist.
func (e *evaluation) origin(a Answer) Answer {
	if a.From == "" {
		return a
	}
	return *cmp.Or(e.answer(a.From), &Answer{Withdrawn: true})
}

// blocks returns the rejections and smaller-plan requests that hold for the head.
func (e *evaluation) blocks() []Answer {
	return e.answersWhere(func(a Answer) bool { return a.Blocks() && a.Head == e.Pull.Head })
}

// standing derives where a live decision stands from its answers.
func (e *evaluation) standing(d *Decision) State {
	s := State{Approvers: e.panel(d.Need)}
	var approvers People
	for _, answer := range e.answersTo(d.ID) {
		switch {
		case answer.Blocks() && (s.Block == nil || answer.Verb == Reject):
			s.Block = &answer
		case answer.Verb != Approve:
		case e.discount(answer, d) != "":
			s.Uncounted = append(s.Uncounted, Uncounted{answer.By, e.discount(answer, d)})
		case !approvers.Has(answer.By):
			answer.SelfApproved = s.Approvers.Tier == TierSelf
			approvers, s.Approvals = approvers.With(answer.By), append(s.Approvals, answer)
		}
	}
	s.Uncounted = slices.Compact(slices.DeleteFunc(s.Uncounted, func(c Uncounted) bool { return approvers.Has(c.By) }))

	switch {
	case s.Block != nil:
		s.Status = s.Block.status()
	case len(s.Approvals) >= max(d.Requirements.Approvals, 1):
		s.Status = StatusApproved
	case d.Status != StatusApproved && e.answerable(d) && e.passed(d.ExpiresAt):
		s.Status = StatusExpired
	default:
		s.Status = StatusWaiting
	}
	return s
}

func (e *evaluation) answerable(d *Decision) bool {
	return e.Pull.State == Open || d.Kind == KindReview
}

// discount says why an approval does not count now, or returns "".
func (e *evaluation) discount(a Answer, d *Decision) Reason {
	origin := e.origin(a)
	switch {
	case a.Withdrawn || origin.Withdrawn:
		return ReasonWithdrawn
	case a.Unconfirmed:
		return ReasonUnconfirmed
	case a.Source == SourceStanding && d.Requirements.StandingMax == 0:
		return ReasonStandingOff
	case origin.Source == SourceReview && !d.Requirements.AcceptReviews:
		return ReasonReviewOnly
	case a.Source == SourceCarried && !d.Requirements.CarryOver:
		return ReasonCarryOff
	case a.Source == SourceCarried && e.blockedSince(origin.At, d.Fingerprint), a.Source == SourceStanding && e.objectedTo():
		return ReasonBlocked
	case d.Kind == KindChange && e.gated() && !e.Queued && e.passed(lapse(a, origin, d.Requirements)):
		return ReasonLapsed
	default:
		return e.ineligible(a.By, d.Need)
	}
}

func lapse(a, origin Answer, r Requirements) time.Time {
	ends := []time.Time{a.At.Add(r.ValidFor)}
	if a.Source == SourceStanding {
		ends = append(ends, origin.Scope.Until, origin.At.Add(r.StandingMax))
	}
	return slices.MinFunc(ends, time.Time.Compare)
}

// blockedSince reports whether the same change was blocked under any of its ids.
func (e *evaluation) blockedSince(at time.Time, fingerprint string) bool {
	return slices.ContainsFunc(e.Answers, func(a Answer) bool {
		d := e.decision(a.Decision)
		return a.Blocks() && !a.At.Before(at) && d != nil && d.Fingerprint == fingerprint
	})
}

// settleAll brings each live decision's standing up to date, and logs what time
// or a change of rights did to it.
func (e *evaluation) settleAll() {
	for _, d := range e.live() {
		if !e.answerable(d) {
			e.settleClosed(d)
			continue
		}
		e.adopt(d, e.reviewsFor(d))
		before := d.State
		d.State = e.standing(d)
		if before.Status == StatusApproved && d.Status == StatusWaiting {
			// Its owners had no reason to answer while it stood approved.
			d.ExpiresAt = e.now.Add(d.Requirements.ExpiresAfter)
			e.lookAgainAt(d.ExpiresAt)
		}
		if before.Status != StatusExpired && d.Status == StatusExpired {
			e.log(d.event(EventExpired))
		}
		for _, lost := range d.Uncounted {
			if lost.Reason != ReasonWithdrawn && slices.ContainsFunc(before.Approvals, func(a Answer) bool { return a.By.Is(lost.By) }) {
				event := d.event(EventDiscounted)
				event.Actor, event.Reason = lost.By, lost.Reason
				e.log(event)
			}
		}
		e.watch(d)
	}
}

// settleClosed leaves a closed pull request's decision as it stood, but for a late block.
func (e *evaluation) settleClosed(d *Decision) {
	for _, answer := range e.answersTo(d.ID) {
		if answer.Blocks() {
			d.Block, d.Status = &answer, answer.status()
		}
	}
}

func (e *evaluation) watch(d *Decision) {
	_, able := e.able(d.Owners, d.Approvers.Barred)
	if len(d.Approvals)+len(d.Uncounted) > 0 || able < comfortable {
		e.out.WatchesRights = true
	}
	for _, approval := range d.Approvals {
		if approval.Source == SourceStanding {
			e.out.RestsOn = union(e.out.RestsOn, []int{e.origin(approval).Pull})
		}
	}
}
