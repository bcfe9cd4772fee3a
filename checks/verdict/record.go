package verdict

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Memory is this stage's stored state.
type Memory struct {
	// Outcome, Approvers and Previewed are from the last evaluation while the pull request was open.
	Outcome   pr.Outcome `json:"outcome,omitempty"`
	Approvers pr.People  `json:"approvers,omitempty"`
	Previewed bool       `json:"previewed,omitempty"`
	// Reviewer is set if that Outcome rests on its pass.
	Reviewer decision.Reviewer `json:"reviewer,omitzero"`

	Conduct plan.Conduct `json:"conduct,omitzero"`
	// StrikesEndedOn is the head whose approval ended its author's strikes.
	StrikesEndedOn pr.SHA `json:"pardoned,omitempty"`
	MergeLogged    bool   `json:"merge_logged,omitempty"`
}

// Approvers are the people on whose approval the commit passes.
func (v Verdict) Approvers() pr.People {
	if v.Outcome == pr.BrokeGlass && v.BreakGlass != nil {
		return pr.People{v.BreakGlass.By}
	}
	var people pr.People
	for _, d := range v.Decisions {
		if d.Kind == plan.KindChange && v.Outcome == pr.Approved {
			people = people.With(d.Approved()...)
		}
	}
	return people
}

// Record keeps an open pull request's outcome and its author's conduct. It returns
// the events for an outcome that no answer accounts for.
func Record(c decision.Context, q *decision.Queue, v Verdict, m Memory) (Memory, []decision.Event) {
	if c.Pull.State != pr.Open {
		return m, nil
	}
	if m.Previewed = v.Preview != ""; m.Previewed {
		m.Outcome = ""
		return m, nil
	}
	if m.Reviewer = (decision.Reviewer{}); v.Outcome == pr.AutoApproved {
		m.Reviewer = decision.Reviewer{Model: v.Reviewer.Model, Prompt: v.Reviewer.Prompt}
	}
	// Neither Request changes nor a no to an /ask is held against an author.
	struck := v.Outcome == pr.Rejected && slices.ContainsFunc(v.Blocks, func(a decision.Answer) bool {
		// A /reject can follow a Request changes, and so leave the outcome as it was.
		d, isNew := q.Find(a.Decision), m.Outcome != pr.Rejected || a.At.After(m.Conduct.StruckAt)
		return a.Verb == command.Reject && !a.RequestsChanges() && (d == nil || d.Kind != plan.KindQuestion) && isNew
	})
	if m.Approvers = v.Approvers(); v.Outcome == m.Outcome && !struck {
		return m, nil
	}
	m.Outcome, m.Conduct.Passed = v.Outcome, v.Outcome.Passes()
	switch {
	case v.Outcome == pr.AutoApproved:
		event := c.Event(decision.EventAutoApproved)
		event.Reviewer = m.Reviewer
		return m, []decision.Event{event}
	case v.Outcome == pr.Denied:
		event := c.Event(decision.EventDenied)
		if file := v.Files[0]; file.Risk == policy.Deny {
			event.Rule = file.Findings[0].Rule
		}
		if !c.Plan.OnHold() {
			m.Conduct.StruckAt = c.Now
		}
		return m, []decision.Event{event}
	case v.Outcome == pr.Approved && c.Plan.AtStrikeLimit():
		m.Conduct.StrikesEndedAt = c.Now
		if slices.ContainsFunc(c.Plan.Needs, func(n plan.Planned) bool { return n.Cause == plan.CauseStrikes }) {
			m.StrikesEndedOn = c.Pull.Head
		}
	case struck:
		m.Conduct.StruckAt = c.Now
	}
	return m, nil
}

// Merge is how a pull request merged.
type Merge struct {
	// Green says whether the check was green on the merged head.
	Green bool
	// JudgedHead is the last head that was judged; empty if none was.
	JudgedHead pr.SHA
	// Random is a fresh random number from 0 to 1, for sampling.
	Random float64
}

// RecordMerge logs a merge once: as a bypass if it was not green, and with a
// review if it is drawn as a sample.
func RecordMerge(c decision.Context, q *decision.Queue, merge Merge, m Memory) (Memory, *decision.Queue) {
	if c.Pull.State != pr.Merged || m.MergeLogged {
		return m, q
	}
	if m.MergeLogged = true; m.Previewed || (merge.JudgedHead == "" && c.Contracts.Preview != "") {
		return m, q
	}
	event := c.Event(decision.EventMerged)
	if event.Actor = c.Pull.MergedBy; merge.JudgedHead == c.Pull.Head {
		event.Outcome, event.Approvers, event.Reviewer = m.Outcome, m.Approvers, m.Reviewer
	} else {
		event.Risk = "" // this commit was never judged
	}
	if !merge.Green {
		event.Kind = decision.EventBypassed
	}
	q = q.Clone()
	q.Events = append(q.Events, event)
	drawn := slices.ContainsFunc(c.Contracts.Assessments, func(a plan.Assessment) bool { return merge.Random < a.Contract.Sample })
	if merge.Green && event.Outcome == pr.AutoApproved && drawn {
		q.OpenReview(c, plan.CauseSample)
	}
	return m, q
}
