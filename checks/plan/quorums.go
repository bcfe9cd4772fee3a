package plan

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// withQuorums adds to each need the approvers and approvals of the rules that it answers for.
func (in Input) withQuorums(contract *policy.Contract, needs []Need) []Need {
	quorums := contract.Quorums()
	for i := range needs {
		need := &needs[i]
		for _, quorum := range quorums {
			if need.answersFor(quorum.Rule) {
				need.Requirements = need.Requirements.with(quorum.Quorum)
			}
		}
		// Medium risk may take more than high, and a label must not be a way round that.
		if rule := contract.Rule(need.Rule); rule != nil && rule.OnlyRaises() {
			need.Requirements = need.Requirements.under(in.requirements(contract, policy.Medium))
		}
	}
	return needs
}

// answersFor reports whether the need is where a rule's findings on its files are approved.
// Each high-risk rule has a need of its own, and a high-risk file has no other for its medium findings.
func (n Need) answersFor(rule policy.RuleName) bool {
	// Any rule may match a file that GitHub does not list.
	return n.Cause == CauseIncomplete || slices.ContainsFunc(n.Files, func(file policy.FileRisk) bool {
		return slices.ContainsFunc(file.Findings, func(f policy.Finding) bool {
			return f.Rule == rule && (n.Rule == "" || n.Rule == rule || f.Risk != policy.High)
		})
	})
}

// with returns requirements that meet the quorum too.
func (r Requirements) with(quorum policy.Quorum) Requirements {
	if len(quorum.Approvers) == 0 {
		r.Approvals = max(r.Approvals, quorum.Approvals)
		return r
	}
	r.Quorums = slices.Clone(r.Quorums)
	if at := slices.IndexFunc(r.Quorums, func(q policy.Quorum) bool { return OwnersKey(q.Approvers) == OwnersKey(quorum.Approvers) }); at >= 0 {
		r.Quorums[at].Approvals = max(r.Quorums[at].Approvals, quorum.Approvals)
	} else {
		r.Quorums = append(r.Quorums, quorum)
	}
	return r
}

// Approvers returns everyone whom the quorums name.
func (r Requirements) Approvers() []policy.Owner {
	var all []policy.Owner
	for _, quorum := range r.Quorums {
		all = append(all, quorum.Approvers...)
	}
	return pr.DistinctOwners(all)
}
