package notice

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Reminder is the comment about decisions that have waited remind_after or escalate_after.
type Reminder struct {
	// Groups name only those who have not answered.
	Groups []Group
	// Escalated is set when it tells the fallback owners that they may now answer.
	Escalated bool
}

// remind posts at most one reminder, and one notice of escalation, for each decision.
func (w *writer) remind() {
	in, m := w.in, &w.Memory
	ended := func(id pr.DecisionID) bool { d := in.Queue.Find(id); return d == nil || !d.Live() }
	m.Reminded, m.Escalations = slices.DeleteFunc(slices.Clone(m.Reminded), ended), slices.DeleteFunc(slices.Clone(m.Escalations), ended)
	var late, escalated []decision.Decision
	for _, d := range in.Queue.Live() {
		if !in.waitsOnPeople(d) {
			continue
		}
		due := !d.RemindsAt().IsZero() && !in.Now.Before(d.RemindsAt())
		if w.NextLook = pr.Soonest(in.Now, w.NextLook, d.RemindsAt()); due && !slices.Contains(m.Reminded, d.ID) {
			m.Reminded, late = append(m.Reminded, d.ID), append(late, withOwners(*d, unanswered(d)))
		}
		if d.Approvers.Tier == approvers.TierEscalated && !slices.Contains(m.Escalations, d.ID) {
			joined := without(unanswered(d), slices.Concat(d.Owners, d.Requirements.Approvers()))
			if len(joined) > 0 {
				m.Escalations, escalated = append(m.Escalations, d.ID), append(escalated, withOwners(*d, joined))
			}
		}
	}
	for _, reminder := range []Reminder{{Groups: ByOwner(late)}, {Groups: ByOwner(escalated), Escalated: true}} {
		if reminder.Groups = slices.DeleteFunc(reminder.Groups, func(g Group) bool { return len(g.Owners) == 0 }); len(reminder.Groups) > 0 {
			w.Notices = append(w.Notices, Notice{Marker: w.newMarker(), Reminder: &reminder})
		}
	}
	for _, group := range ByOwner(escalated) {
		w.requestReviews(group.Owners)
	}
}

// waitsOnPeople is false while something else, which an answer would not mend, holds the pull request.
func (in Input) waitsOnPeople(d *decision.Decision) bool {
	held := d.Kind != plan.KindReview && (in.Pull.Draft || in.Verdict.Outcome != pr.NeedsApproval)
	return d.Status == decision.StatusWaiting && in.Answerable(d) && !held
}

func unanswered(d *decision.Decision) []policy.Owner {
	return without(d.Approvers.Owners, d.Approved().Handles())
}

func withOwners(d decision.Decision, owners []policy.Owner) decision.Decision {
	d.Approvers.Owners = owners
	return d
}

func without(owners, others []policy.Owner) []policy.Owner {
	return slices.DeleteFunc(slices.Clone(owners), func(owner policy.Owner) bool {
		return slices.ContainsFunc(others, func(other policy.Owner) bool { return other.Key() == owner.Key() })
	})
}

// requestReviews puts the pull request in the list of those whom GitHub does not ask. It asks the
// code owners of the changed files itself, and refuses to ask the author.
func (w *writer) requestReviews(owners []policy.Owner) {
	in := w.in
	if in.Pull.State != pr.Open || len(owners) == 0 {
		return
	}
	asked := map[policy.Owner]bool{in.Pull.Author.Handle().Key(): true}
	for _, file := range in.Plan.Files {
		for _, owner := range file.Owners {
			asked[owner.Key()] = true
		}
	}
	w.ReviewRequests = slices.DeleteFunc(pr.DistinctOwners(w.ReviewRequests, owners), func(owner policy.Owner) bool { return asked[owner.Key()] })
}
