package checks

import (
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

// breakGlass passes the head on the word of someone on call.
func (e *evaluation) breakGlass(r Submission, c Command) Refusal {
	// A short SHA could be matched by a commit pushed after the comment was written.
	exact := c.SHA == string(e.Pull.Head) ||
		(len(c.SHA) >= shortSHA && strings.HasPrefix(string(e.Pull.Head), c.SHA) && !r.At.Before(e.Memory.HeadSince.Truncate(time.Second)))
	refusal := e.offCall(r.Author)
	switch {
	case refusal.Reason != "":
		return refusal
	case r.ViaApp:
		return Refusal{Reason: ReasonViaApp}
	case e.Pull.State != Open:
		return Refusal{Reason: ReasonClosed}
	case !e.plan.passable():
		return Refusal{Reason: ReasonDenied}
	case !exact:
		return Refusal{Reason: ReasonWrongSHA, Commit: e.Pull.Head}
	case c.Note == "":
		return Refusal{Reason: ReasonNoReason}
	}
	first := e.glass() == nil
	answer := e.answerFrom(r, Approve, "")
	answer.Source, answer.Note = SourceBreakGlass, c.Note
	e.record(answer, nil)
	if first {
		e.openReview(CauseBreakGlass)
	}
	return Refusal{}
}

// offCall says why the person may not break the glass. Every contract must let them.
func (e *evaluation) offCall(p Person) Refusal {
	for _, terms := range e.Contracts.Assessments {
		onCall := terms.Contract.BreakGlass
		if len(onCall) == 0 {
			return Refusal{Reason: ReasonBreakGlassOff}
		}
		if reason := e.unless(e.onCall(p, onCall), p, ReasonNotOnCall); reason != "" {
			return Refusal{Reason: reason, Owners: onCall}
		}
	}
	return Refusal{}
}

// onCall is named, but for a team that need not own anything.
func (e *evaluation) onCall(p Person, owners []policy.Owner) bool {
	return e.named(p, owners) || slices.ContainsFunc(owners, func(team policy.Owner) bool {
		return e.Facts.Memberships[Membership{team.Key(), p.Handle().Key()}]
	})
}

// glass returns the /break-glass that passes the head, unless an owner has
// blocked the commit since.
func (e *evaluation) glass() *Answer {
	for _, a := range e.answersTo("") {
		if a.Source != SourceBreakGlass || a.Withdrawn || a.Pull != e.Pull.Number || a.Head != e.Pull.Head || a.Base != e.Pull.Base {
			continue
		}
		e.out.WatchesRights = true
		overruled := slices.ContainsFunc(e.blocks(), func(b Answer) bool { return !precedes(b.At, b.Comment, a.At, a.Comment) })
		if !overruled && e.offCall(a.By).Reason == "" && (e.Queued || !e.passed(a.At.Add(e.sideRequirements(policy.High).ValidFor))) {
			return &a
		}
	}
	return nil
}
