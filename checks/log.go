package checks

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

func (e *evaluation) log(event Event) { e.out.Events = append(e.out.Events, event) }

func (d *Decision) event(kind EventKind) Event {
	return Event{
		Kind: kind, Head: d.Head, Decision: d.ID, About: d.Kind, Risk: d.Risk, Rule: d.Rule, Cause: d.Cause,
		Files: paths(d.Files), AskedAt: d.AskedAt,
	}
}

func (e *evaluation) commitEvent(kind EventKind) Event {
	event := Event{Kind: kind, Head: e.Pull.Head, Risk: e.plan.risk, Files: make([]string, len(e.plan.files))}
	for i, file := range e.plan.files {
		event.Files[i] = file.Path
	}
	return event
}

func (e *evaluation) logAnswer(kind EventKind, a Answer) {
	event := e.commitEvent(kind)
	if d := e.decision(a.Decision); d != nil {
		event = d.event(kind)
	}
	event.Head, event.Decision, event.Actor, event.Source = a.Head, a.Decision, a.By, a.Source
	event.Scope, event.SelfApproved, event.Note = a.Scope, a.SelfApproved, a.Note
	e.log(event)
}

// logOutcome logs a verdict that no answer accounts for, and keeps the author's record.
func (e *evaluation) logOutcome() {
	if e.Pull.State != Open {
		return
	}
	m, outcome := &e.Memory, e.out.Verdict.Outcome
	if m.Previewed = e.Contracts.Preview != ""; m.Previewed {
		m.Outcome = ""
		return
	}
	if outcome == m.Outcome {
		return
	}
	m.Outcome, m.Conduct.Passed = outcome, outcome.Passes()
	switch outcome {
	case AutoApproved:
		e.log(e.commitEvent(EventAutoApproved))
	case Denied:
		event := e.commitEvent(EventDenied)
		if file := e.plan.files[0]; file.Risk == policy.Deny {
			event.Rule = file.Findings[0].Rule
		}
		e.log(event)
		m.Conduct.StruckAt = e.now
	case Rejected:
		// Asking first and being told no is not held against an author.
		if slices.ContainsFunc(e.out.Verdict.Blocks, func(a Answer) bool { return a.Verb == Reject && !e.answersQuestion(a) }) {
			m.Conduct.StruckAt = e.now
		}
	case Approved:
		if e.authorStruckOut() {
			m.Conduct.PardonedAt = e.now
			if slices.ContainsFunc(e.plan.needs, func(n Need) bool { return n.Cause == CauseStrikes }) {
				m.Pardoned = e.Pull.Head
			}
		}
	default:
	}
}

func (e *evaluation) answersQuestion(a Answer) bool {
	d := e.decision(a.Decision)
	return d != nil && d.Kind == KindQuestion
}

// logMerge logs a merge once: as a bypass if it was not green, and with a
// review if it is drawn as a sample.
func (e *evaluation) logMerge() {
	m := &e.Memory
	if e.Pull.State != Merged || m.MergeLogged {
		return
	}
	m.MergeLogged = true
	if m.Previewed || (m.Head == "" && e.Contracts.Preview != "") {
		return
	}
	event := e.commitEvent(EventMerged)
	event.Actor = e.Pull.MergedBy
	if m.Head == e.Pull.Head {
		event.Outcome = m.Outcome
	} else {
		event.Risk = "" // this commit was never judged
	}
	if !e.MergedGreen {
		event.Kind = EventBypassed
		e.out.Notices = append(e.out.Notices, Notice{Marker: e.newMarker(), Bypass: &BypassNotice{By: e.Pull.MergedBy, Head: e.Pull.Head}})
	}
	e.log(event)

	drawn := slices.ContainsFunc(e.Contracts.Assessments, func(t Assessment) bool { return e.Lot < t.Contract.Sample })
	if e.MergedGreen && event.Outcome == AutoApproved && drawn {
		e.openReview(CauseSample)
		e.settleAll()
	}
}
