package decision

import (
	"cmp"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

// WhyUncounted is the one function that says whether an approval counts for a
// decision, whatever its source. It returns "" if it does.
func (c Context) WhyUncounted(q *Queue, a Answer, d *Decision) command.Reason {
	origin, required := q.Origin(a), d.Requirements
	isNew := q.Answer(a.Key) == nil
	if a.Withdrawn || origin.Withdrawn {
		return command.ReasonWithdrawn
	}
	if reason := cmp.Or(c.whyNotFromSource(q, a, d, isNew), c.whyNotFromPerson(q, a, d)); reason != "" {
		return reason
	}
	// An id names its confirm setting. What was given without this id may predate the setting, and a token can give it.
	givenWithoutID := a.Source == SourceStanding || origin.Decision == ""
	switch {
	case isNew && d.expires() && !a.At.Before(d.ExpiresAt):
		return command.ReasonExpired
	case required.RequireNote && a.Note == "":
		return command.ReasonNoteRequired
	case a.Unconfirmed, required.Confirm == policy.ConfirmBrowser && givenWithoutID && !origin.Confirmed:
		return command.ReasonUnconfirmed
	case c.canLapse(d) && !c.Now.Before(q.lapse(a, required)):
		return command.ReasonLapsed
	default:
		return ""
	}
}

func (c Context) whyNotFromSource(q *Queue, a Answer, d *Decision, isNew bool) command.Reason {
	origin, required := q.Origin(a), d.Requirements
	objected := func(applies func(Answer) bool) bool {
		return len(q.Broad(func(b Answer) bool { return b.Verb.Blocks() && applies(b) && q.objects(b) })) > 0
	}
	switch {
	case origin.Source == SourceReview && !required.AcceptReviews:
		return command.ReasonReviewOnly
	case a.Source == SourceReview && isNew && !origin.At.After(q.ReviewsAfter):
		return command.ReasonReviewUnfit

	case a.Source == SourceCarried && !required.CarryOver:
		return command.ReasonCarryOff
	case a.Source == SourceCarried && objected(func(b Answer) bool {
		blocked := q.Find(b.Decision)
		sameChange := (b.Decision == "" && b.Pull == d.Pull) || (blocked != nil && blocked.Fingerprint == d.Fingerprint)
		return sameChange && !b.At.Before(origin.At)
	}):
		return command.ReasonBlocked

	case a.Source == SourceStanding && required.StandingMax == 0:
		return command.ReasonStandingOff
	case a.Source == SourceStanding && origin.Base != d.Base:
		return command.ReasonStandingBase
	case a.Source == SourceStanding && objected(func(b Answer) bool { return b.Pull == d.Pull }):
		return command.ReasonBlocked

	case a.Source == SourceBreakGlass && objected(func(b Answer) bool { return b.Head == d.Head && !b.Precedes(a) }):
		return command.ReasonBlocked
	default:
		return ""
	}
}

func (c Context) whyNotFromPerson(q *Queue, a Answer, d *Decision) command.Reason {
	if a.Source == SourceBreakGlass {
		return c.Rights(q).WhyNotBreakGlass(a.By, c.Contracts).Reason
	}
	// What a fallback owner said before the escalation does not come to count by time alone.
	need := d.Need
	need.Escalated = need.Escalated && d.escalatedBy(a.At)
	return c.Rights(q).WhyNotApprove(a.By, need)
}

// canLapse is false in the merge queue, where a lapse would eject the pull request.
func (c Context) canLapse(d *Decision) bool {
	return d.Kind == plan.KindChange && c.Plan.Gated() && !c.Queued
}

// lapse is when an approval grows too old.
func (q *Queue) lapse(a Answer, required plan.Requirements) time.Time {
	ends := []time.Time{a.At.Add(required.ValidFor)}
	if origin := q.Origin(a); a.Source == SourceStanding {
		ends = append(ends, origin.Scope.Until, origin.At.Add(required.StandingMax))
	}
	return slices.MinFunc(ends, time.Time.Compare)
}

// BreakGlass returns the /break-glass that passes the head, if one counts.
func (c Context) BreakGlass(q *Queue) *Answer {
	for _, a := range c.breakGlassAnswers(q) {
		if c.WhyUncounted(q, a, c.wholeCommit()) == "" {
			return &a
		}
	}
	return nil
}

func (c Context) breakGlassAnswers(q *Queue) []Answer {
	return q.Broad(func(a Answer) bool {
		return a.Source == SourceBreakGlass && !a.Withdrawn && a.Pull == c.Pull.Number && a.Head == c.Pull.Head && a.Base == c.Pull.Base
	})
}

// wholeCommit is the decision that /break-glass answers. It is never stored.
func (c Context) wholeCommit() *Decision {
	d := c.Draft(plan.Need{Kind: plan.KindChange, Requirements: c.Plan.SideRequirements(policy.High)})
	if d.Requirements.Confirm = policy.ConfirmComment; c.NeedsBrowser() {
		d.Requirements.Confirm = policy.ConfirmBrowser
	}
	return &d
}

// NeedsBrowser reports whether what grants something for the whole commit must be confirmed in the browser.
func (c Context) NeedsBrowser() bool {
	risks := []policy.Risk{c.Plan.Risk}
	if !c.Plan.Made {
		// Nothing says what a closed or denied pull request will need once it is judged again.
		risks = []policy.Risk{policy.Medium, policy.High}
	}
	return slices.ContainsFunc(risks, func(risk policy.Risk) bool { return c.Plan.SideRequirements(risk).Confirm == policy.ConfirmBrowser }) ||
		slices.ContainsFunc(c.Plan.Needs, func(n plan.Planned) bool { return n.Requirements.Confirm == policy.ConfirmBrowser })
}
