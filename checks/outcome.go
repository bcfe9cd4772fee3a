package checks

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

func (e *evaluation) bareVerdict() Verdict {
	return Verdict{
		Check: e.Contracts.CheckName(e.Pull.Base, e.DefaultBranch), Language: e.Contracts.Contract().Language,
		Pull: e.Pull.Number, Head: e.Pull.Head, Base: e.Pull.Base, Preview: e.Contracts.Preview, Floor: e.Contracts.Floor,
		Risk: e.plan.risk, Files: e.plan.files, Fault: e.plan.fault, RequiredChecks: e.plan.checks,
	}
}

func (e *evaluation) draft(need Need) Decision {
	return Decision{
		Need: need, State: State{Status: StatusDraft}, Packet: e.Packet,
		Pull: e.Pull.Number, Head: e.Pull.Head, Base: e.Pull.Base, MergeBase: e.Diff.MergeBase,
	}
}

func (e *evaluation) forecast() Verdict {
	preview := &evaluation{Snapshot: e.Snapshot, History: e.clone(), now: e.now, plan: plan{supposeCI: true}}
	preview.makePlan()
	v := preview.bareVerdict()
	for _, need := range preview.plan.needs {
		v.Decisions = append(v.Decisions, e.draft(need))
	}
	if v.MissingPacket = preview.plan.missingPacket(e.Packet); len(v.MissingPacket) > 0 {
		v.Hold = HoldPacket
	}
	if v.Outcome = v.outcome(); v.Outcome == WaitingForChecks {
		v.Outcome = AutoApproved
	}
	return v
}

func (e *evaluation) verdict() Verdict {
	if e.Contracts.Preview != "" {
		return e.forecast()
	}
	v := e.bareVerdict()
	v.Blocks = e.blocks()
	for _, d := range e.live() {
		v.Decisions = append(v.Decisions, *d)
	}
	if e.Pull.State != Open {
		return v // it has no outcome, and so it does not pass
	}
	if v.BreakGlass = e.glass(); v.BreakGlass == nil && len(v.Blocks) == 0 {
		v.Hold, v.MissingPacket = e.hold(), e.plan.missingPacket(e.Packet)
		for _, i := range e.unasked() {
			v.Decisions = append(v.Decisions, e.draft(e.plan.needs[i]))
		}
	}
	v.Outcome = v.outcome()
	return v
}

// outcome is the one place where a verdict becomes green.
func (v Verdict) outcome() Outcome {
	has := func(statuses ...Status) bool {
		return slices.ContainsFunc(v.Decisions, func(d Decision) bool { return d.Kind != KindReview && slices.Contains(statuses, d.Status) })
	}
	switch {
	case v.Risk == policy.Deny:
		return Denied
	case v.Fault != nil:
		return InvalidContract
	case v.BreakGlass != nil:
		return BrokeGlass
	case slices.ContainsFunc(v.Blocks, func(a Answer) bool { return a.Verb == Reject }):
		return Rejected
	case len(v.Blocks) > 0:
		return SmallerPlanAsked
	case has(StatusExpired):
		return Expired
	case has(StatusWaiting, StatusDraft),
		slices.ContainsFunc(v.Decisions, func(d Decision) bool { return d.Kind == KindChange && d.Status != StatusApproved }):
		return NeedsApproval
	case len(v.RequiredChecks) > 0:
		return WaitingForChecks
	case slices.ContainsFunc(v.Decisions, func(d Decision) bool { return d.Kind == KindChange }):
		return Approved
	default:
		return AutoApproved
	}
}
