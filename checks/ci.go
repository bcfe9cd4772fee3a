package checks

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	// ciSettles is how long CI gets to announce itself on a new head.
	ciSettles = 30 * time.Second
	// After these an owner is asked instead.
	ciSilence = 10 * time.Minute
	ciTimeout = 2 * time.Hour
)

func (n Need) insteadOfCI() bool {
	return n.Cause == CauseChecksAsked || n.Cause == CauseNoChecks || n.Cause == CauseSlowChecks
}

func (p *plan) await(check RequiredCheck) {
	if !slices.ContainsFunc(p.checks, func(c RequiredCheck) bool { return c.Name == check.Name && c.Escapable == check.Escapable }) {
		p.checks = append(p.checks, check)
	}
}

// withChecks puts the checks that the needs require beside an approval into the plan.
func (e *evaluation) withChecks(contract *policy.Contract, needs []Need) []Need {
	for _, need := range needs {
		for _, check := range e.unmetChecks(contract, need.Requirements.RequiredChecks) {
			e.plan.await(check)
		}
		if slices.Contains(need.Requirements.RequiredChecks, policy.NoProductionConfigChange) &&
			slices.ContainsFunc(e.plan.files, func(f File) bool { return f.Has(policy.RuleDeploy) }) {
			e.plan.await(RequiredCheck{Name: policy.NoProductionConfigChange, State: RunFailed})
		}
	}
	return needs
}

// unmetChecks returns those about CI that have not passed.
func (e *evaluation) unmetChecks(contract *policy.Contract, names []policy.CheckName) []RequiredCheck {
	var unmet []RequiredCheck
	for _, name := range names {
		if name == policy.NoSecretDetected || name == policy.NoProductionConfigChange {
			continue
		}
		check := RequiredCheck{Name: name, State: RunPending}
		e.out.WatchesCI = true
		switch patterns := contract.Checks[name]; {
		case e.plan.supposeCI:
		case e.Facts.CI == nil:
			e.out.Wanted.CI = true
		case len(patterns) > 0:
			check.State, check.Runs = e.mappedState(patterns)
		default:
			check.State, check.Runs = e.overallState()
		}
		if check.State != RunSucceeded {
			unmet = append(unmet, check)
		}
	}
	return unmet
}

// tally is the names of runs by state.
type tally map[RunState][]string

func (t tally) worst() (RunState, []string) {
	for _, state := range []RunState{RunFailed, RunPending} {
		if len(t[state]) > 0 {
			return state, slices.Compact(slices.Sorted(slices.Values(t[state])))
		}
	}
	return RunSucceeded, nil
}

func (e *evaluation) mappedState(patterns []string) (RunState, []string) {
	all := tally{}
	for _, pattern := range patterns {
		matched := tally{}
		for _, run := range e.Facts.CI.Runs {
			if policy.MatchName(pattern, run.Name) {
				matched[run.State] = append(matched[run.State], run.Name)
				all[run.State] = append(all[run.State], run.Name)
			}
		}
		if len(matched) == 0 {
			all[RunPending] = append(all[RunPending], pattern)
		} else if len(matched) == 1 {
			// Tests that were all skipped did not pass.
			all[RunFailed] = append(all[RunFailed], matched[RunSkipped]...)
		}
	}
	return all.worst()
}

func (e *evaluation) overallState() (RunState, []string) {
	all := tally{}
	for _, run := range e.Facts.CI.Runs {
		all[run.State] = append(all[run.State], run.Name)
	}
	if state, runs := all.worst(); state != RunSucceeded {
		return state, runs
	}
	for _, suite := range e.Facts.CI.Suites {
		// GitHub opens a suite for every App that could report, and one that never
		// does leaves it queued for ever.
		if suite.State == RunPending && suite.Runs == 0 && suite.App != "github-actions" && e.passed(e.Memory.HeadSince.Add(ciSilence)) {
			continue
		}
		all[suite.State] = append(all[suite.State], suite.App)
	}
	state, runs := all.worst()
	succeeded := slices.ContainsFunc(e.Facts.CI.Runs, func(r Run) bool { return r.State == RunSucceeded })
	if state == RunSucceeded && (!succeeded || !e.passed(e.Memory.HeadSince.Add(ciSettles))) {
		return RunPending, nil
	}
	return state, runs
}

// passed reports whether the time has come, and if not, looks again then.
func (e *evaluation) passed(at time.Time) bool {
	e.lookAgainAt(at)
	return !e.now.Before(at)
}

// giveUpOn says why an owner is asked instead of waiting for the checks any longer.
func (e *evaluation) giveUpOn(unmet []RequiredCheck) Cause {
	m := &e.Memory
	if m.ChecksAsked != "" || e.plan.supposeCI || e.Facts.CI == nil {
		return m.ChecksAsked
	}
	if e.Pull.Draft {
		m.ChecksSince = time.Time{} // CI often leaves drafts alone
		return ""
	}
	if m.Outcome.Passes() || m.ChecksSince.IsZero() {
		m.ChecksSince = e.now // CI is running again, so the wait starts again
	}
	switch {
	case !slices.ContainsFunc(unmet, func(c RequiredCheck) bool { return c.State == RunPending }):
	case !slices.ContainsFunc(e.Facts.CI.Runs, func(r Run) bool { return r.State != RunSkipped }) && e.passed(m.ChecksSince.Add(ciSilence)):
		m.ChecksAsked = CauseNoChecks
	case e.passed(m.ChecksSince.Add(ciTimeout)):
		m.ChecksAsked = CauseSlowChecks
	}
	return m.ChecksAsked
}
