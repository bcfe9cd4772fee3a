package checks

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	ciTimeout = 2 * time.Hour
)

func (n Need) insteadOfCI() bool {
	return n.Cause == CauseChecksAsked || n.Cause == CauseNoChecks || n.Cause == CauseNoTests || n.Cause == CauseSlowChecks
}

func (p *plan) await(check ci.Check) {
	if !slices.ContainsFunc(p.checks, func(c ci.Check) bool { return c.Name == check.Name && c.Escapable == check.Escapable }) {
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
			e.plan.await(ci.Check{Name: policy.NoProductionConfigChange, State: ci.Failed})
		}
	}
	return needs
}

// unmetChecks returns those about CI that have not passed.
func (e *evaluation) unmetChecks(contract *policy.Contract, names []policy.CheckName) []ci.Check {
	var unmet []ci.Check
	for _, name := range names {
		if name == policy.NoSecretDetected || name == policy.NoProductionConfigChange {
			continue
		}
		check := ci.Check{Name: name, State: ci.Pending}
		e.out.WatchesCI = true
		switch patterns := contract.Checks[name]; {
		case e.plan.supposeCI:
		case e.Facts.CI == nil:
			e.out.Wanted.CI = true
		default:
			var next time.Time
			check, next = e.Facts.CI.Judge(name, patterns, e.Memory.HeadSince, e.now)
			e.lookAgainAt(next)
		}
		if check.State != ci.Succeeded {
			unmet = append(unmet, check)
		}
	}
	return unmet
}

// passed reports whether the time has come, and if not, looks again then.
func (e *evaluation) passed(at time.Time) bool {
	e.lookAgainAt(at)
	return !e.now.Before(at)
}

// giveUpOn says why an owner is asked instead of waiting for the checks any longer.
func (e *evaluation) giveUpOn(unmet []ci.Check) Cause {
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
	case slices.ContainsFunc(unmet, func(c ci.Check) bool { return c.State == ci.Unproven }):
		m.ChecksAsked = CauseNoTests
	case !slices.ContainsFunc(unmet, func(c ci.Check) bool { return c.State == ci.Pending }):
	case e.Facts.CI.Silent() && e.passed(m.ChecksSince.Add(ci.Silence)):
		m.ChecksAsked = CauseNoChecks
	case e.passed(m.ChecksSince.Add(ciTimeout)):
		m.ChecksAsked = CauseSlowChecks
	}
	return m.ChecksAsked
}
