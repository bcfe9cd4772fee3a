package answer

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// applyConfirmations completes the commands that their writers have confirmed in
// the browser. It returns the facts that it used.
func (r *run) applyConfirmations() pr.Wanted {
	var uses []pr.Wanted
	for _, a := range r.Queue.Where(func(a decision.Answer) bool { return a.Unconfirmed && !a.Withdrawn && r.confirmedInTime(r.Queue, a) }) {
		first := r.BreakGlass(r.Queue) == nil
		a.Unconfirmed, a.Confirmed = false, true
		*r.Queue.Answer(a.Key) = a
		r.Queue.LogAnswer(r.Context, decision.EventConfirmed, a)
		if a.Verb == command.Reopen {
			uses = append(uses, approvers.FactsAbout(nil, pr.People{a.By}))
			if blocks := r.blocksLiftedBy(r.Queue, a.Decision); len(blocks) > 0 {
				r.lift(a, blocks, false)
			}
			continue
		}
		r.Queue.LogAnswer(r.Context, decision.EventApproved, a)
		if a.Source == decision.SourceBreakGlass && first {
			r.Queue.OpenReview(r.Context, plan.CauseBreakGlass)
		}
	}
	return pr.Join(uses...)
}

func (in Input) confirmedInTime(q *decision.Queue, a decision.Answer) bool {
	d := q.Find(a.Decision)
	return slices.ContainsFunc(in.Signals.Confirmations, func(c Confirmation) bool {
		switch {
		case c.Answer != a.Key || !c.By.Is(a.By):
			return false
		case a.Verb == command.Reopen || a.Source == decision.SourceBreakGlass:
			return a.Head == in.Pull.Head && (in.Pull.State == pr.Open || (d != nil && in.Answerable(d)))
		default:
			return d != nil && d.Live() && (c.At.Before(d.ExpiresAt) || (d.Status != decision.StatusWaiting && d.Status != decision.StatusExpired))
		}
	})
}
