package plan

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// ciTimeout is how long CI may take before an owner is asked instead.
const ciTimeout = 2 * time.Hour

// CIWait is the stored state of a head's wait for CI.
type CIWait struct {
	ChecksSince time.Time `json:"checks_since,omitzero"`
	// ChecksAsked is set once an owner is asked instead.
	ChecksAsked Cause `json:"checks_asked,omitempty"`
}

// ciState is how the required checks of all contracts stand.
type ciState struct {
	CIWait

	// checks are those that hold the merge back.
	checks []ci.Check
	// unmet says, for each contract, whether its unattended files lack a check.
	unmet    []bool
	usesCI   bool
	nextLook time.Time
}

// awaitCI judges the checks that are required beside an approval, and those that
// unattended files wait for. For the second kind an owner can be asked instead.
func (in Input) awaitCI(contracts []contractPlan) ciState {
	state := ciState{CIWait: in.Wait}
	var times []time.Time
	unmet := func(own contractPlan, names []policy.CheckName) (checks []ci.Check) {
		for _, name := range names {
			if name == policy.NoSecretDetected || name == policy.NoProductionConfigChange {
				continue
			}
			check, next := ci.Check{Name: name, State: ci.Pending}, time.Time{}
			if in.CI != nil {
				check, next = in.CI.Judge(name, own.contract.Checks[name], in.HeadSince, in.Now)
			}
			if state.usesCI, times = true, append(times, next); check.State != ci.Succeeded {
				checks = append(checks, check)
			}
		}
		return checks
	}

	var escapable []ci.Check
	for _, own := range contracts {
		required := own.checksBesideApproval()
		state.checks = append(state.checks, unmet(own, required)...)
		if slices.Contains(required, policy.NoProductionConfigChange) && in.changesProduction() {
			state.checks = append(state.checks, ci.Check{Name: policy.NoProductionConfigChange, State: ci.Failed})
		}
		var lacking []ci.Check
		if own.withheld == "" {
			lacking = unmet(own, own.checks)
		}
		escapable, state.unmet = append(escapable, lacking...), append(state.unmet, len(lacking) > 0)
	}

	var deadline time.Time
	if state.CIWait, deadline = in.keepWaiting(escapable); state.ChecksAsked == "" {
		for _, check := range escapable {
			check.Escapable = true
			state.checks = append(state.checks, check)
		}
	}
	state.checks, state.nextLook = onePerName(state.checks), pr.Soonest(in.Now, append(times, deadline)...)
	return state
}

func (own contractPlan) checksBesideApproval() []policy.CheckName {
	var names []policy.CheckName
	for _, need := range own.needs {
		names = append(names, need.Requirements.RequiredChecks...)
	}
	return pr.Distinct(names)
}

func (in Input) changesProduction() bool {
	return slices.ContainsFunc(in.Contracts.Assessments, func(a Assessment) bool { return changesProduction(a.Files) })
}

func onePerName(checks []ci.Check) []ci.Check {
	var kept []ci.Check
	for _, check := range checks {
		if !slices.ContainsFunc(kept, func(c ci.Check) bool { return c.Name == check.Name && c.Escapable == check.Escapable }) {
			kept = append(kept, check)
		}
	}
	return kept
}

// keepWaiting says whether the unmet checks are still waited for, and until when.
func (in Input) keepWaiting(unmet []ci.Check) (wait CIWait, deadline time.Time) {
	has := func(state ci.State) bool {
		return slices.ContainsFunc(unmet, func(c ci.Check) bool { return c.State == state })
	}
	switch wait = in.Wait; {
	case len(unmet) == 0:
		return CIWait{ChecksSince: in.Now}, deadline
	case wait.ChecksAsked != "" || in.CI == nil:
		return wait, deadline
	case in.Pull.Draft:
		return CIWait{}, deadline // CI often leaves drafts alone
	case in.WasGreen || wait.ChecksSince.IsZero():
		wait.ChecksSince = in.Now // CI is running again, so the wait starts again
	}
	cause, deadline := CauseSlowChecks, wait.ChecksSince.Add(ciTimeout)
	switch {
	case has(ci.Unproven):
		cause, deadline = CauseNoTests, in.Now
	case !has(ci.Pending):
		return wait, time.Time{}
	case in.CI.Silent():
		cause, deadline = CauseNoChecks, wait.ChecksSince.Add(ci.Silence)
	}
	if !in.Now.Before(deadline) {
		wait.ChecksAsked = cause
	}
	return wait, deadline
}
