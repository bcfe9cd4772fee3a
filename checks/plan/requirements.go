package plan

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// requirements returns what a contract requires at one risk. Low borrows medium's.
func (in Input) requirements(contract *policy.Contract, risk policy.Risk) Requirements {
	r := Requirements{
		Requirement:    contract.Requirements[risk.Max(policy.Medium)],
		FallbackOwners: contract.FallbackOwners, ExpiresAfter: contract.ExpiresAfter,
		RemindAfter: contract.RemindAfter, EscalateAfter: contract.EscalateAfter,
		FallbackIfExpired: contract.FallbackIfExpired, ValidFor: contract.ApprovalValidFor,
		CarryOver: contract.CarryOver, AcceptReviews: contract.AcceptReviews, StandingMax: contract.StandingMax,
	}
	if in.Pull.Author.Bot && in.Pull.Author.ListedIn(contract.DependencyBots) {
		r.Packet = nil
	}
	return r
}

// SideRequirements are for an answer that approves no listed files: an /ask, a review or break-glass.
func (p Plan) SideRequirements(risk policy.Risk) Requirements {
	r := p.in.requirements(p.in.Contracts.Contract(), risk)
	for _, floor := range p.in.Contracts.Assessments[1:] {
		r = r.under(p.in.requirements(floor.Contract, risk))
	}
	r.Packet, r.RequiredChecks, r.Approvals = nil, nil, 1
	r.CarryOver, r.AcceptReviews, r.StandingMax = false, false, 0
	return r
}

// under returns requirements that meet both these and the floor's.
func (r Requirements) under(floor Requirements) Requirements {
	bars := []policy.Barred{policy.BarNobody, policy.BarAuthor, policy.BarContributors}
	r.Barred = bars[max(slices.Index(bars, r.Barred), slices.Index(bars, floor.Barred))]
	if floor.Confirm == policy.ConfirmBrowser {
		r.Confirm = floor.Confirm
	}
	r.Packet, r.RequiredChecks = pr.Distinct(r.Packet, floor.Packet), pr.Distinct(r.RequiredChecks, floor.RequiredChecks)
	r.Approvals, r.RequireNote = max(r.Approvals, floor.Approvals), r.RequireNote || floor.RequireNote
	r.FallbackOwners = floor.FallbackOwners
	r.ExpiresAfter, r.ValidFor = min(r.ExpiresAfter, floor.ExpiresAfter), min(r.ValidFor, floor.ValidFor)
	r.CarryOver, r.AcceptReviews = r.CarryOver && floor.CarryOver, r.AcceptReviews && floor.AcceptReviews
	r.StandingMax = min(r.StandingMax, floor.StandingMax)
	for _, quorum := range floor.Quorums {
		r = r.with(quorum)
	}
	// A reminder loosens nothing, so either contract can call for one. Escalation takes both.
	r.RemindAfter = cmp.Or(min(r.RemindAfter, floor.RemindAfter), max(r.RemindAfter, floor.RemindAfter))
	if r.EscalateAfter == 0 || floor.EscalateAfter == 0 {
		r.EscalateAfter = 0
	} else {
		r.EscalateAfter = max(r.EscalateAfter, floor.EscalateAfter)
	}
	return r
}
