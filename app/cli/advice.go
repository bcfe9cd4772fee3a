package cli

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

// trial is the contract with one more kind or a larger max_lines, and the merges that it gains.
type trial struct {
	terminal.Advice

	contract *policy.Contract
}

func trialsOf(contract *policy.Contract) []trial {
	const mostLimits = 3
	var trials []trial
	for _, kind := range policy.ChangeKinds() {
		if !contract.Lists(kind) {
			trials = append(trials, trial{terminal.Advice{Kind: kind}, widened(contract, []policy.ChangeKind{kind}, 0)})
		}
	}
	current := 0
	for _, entry := range contract.AutoApprove {
		if !entry.Reviewer {
			current = max(current, entry.MaxLines)
		}
	}
	limits := slices.DeleteFunc([]int{20, 40, 80, 150, 400}, func(limit int) bool { return limit <= current })
	for _, limit := range limits[:min(len(limits), mostLimits)] {
		trials = append(trials, trial{terminal.Advice{MaxLines: limit}, widened(contract, nil, limit)})
	}
	return trials
}

// widened adds to the contract's first entry with changes or max_lines and no reviewer, or gives it such an entry.
func widened(contract *policy.Contract, kinds []policy.ChangeKind, maxLines int) *policy.Contract {
	wider := *contract
	wider.AutoApprove = slices.Clone(contract.AutoApprove)
	at := slices.IndexFunc(wider.AutoApprove, func(entry policy.AutoApproval) bool { return entry.IsLimited() && !entry.Reviewer })
	if at < 0 {
		at, wider.AutoApprove = len(wider.AutoApprove), append(wider.AutoApprove, policy.AutoApproval{Risk: policy.Medium, Except: slices.Concat(contract.ReservedRules(), contract.RulesForPeople())})
	}
	entry := &wider.AutoApprove[at]
	entry.Changes, entry.MaxLines = slices.Concat(entry.Changes, kinds), max(entry.MaxLines, maxLines)
	return &wider
}

// passes reuses the files' assessment, on which auto_approve has no bearing.
func (t trial) passes(snapshot checks.Snapshot) bool {
	assessment := snapshot.Contracts.Assessments[0]
	assessment.Contract = t.contract
	snapshot.Contracts.Assessments = []plan.Assessment{assessment}
	return checks.Forecast(snapshot).Outcome.Passes()
}

// adviceFrom returns the trials that gain something, the best first. A limit must gain more than a lower one.
func adviceFrom(trials []trial) []terminal.Advice {
	advice, byLowerLimit := []terminal.Advice{}, 0
	for _, t := range trials {
		if t.MaxLines == 0 && t.Merges > 0 || t.MaxLines > 0 && t.Merges > byLowerLimit {
			advice = append(advice, t.Advice)
		}
		if t.MaxLines > 0 {
			byLowerLimit = t.Merges
		}
	}
	slices.SortStableFunc(advice, func(a, b terminal.Advice) int { return b.Merges - a.Merges })
	return advice
}
