package checks

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

const strikeWindow = 30 * 24 * time.Hour

// sorting is a contract's files by who, if anyone, must look at them.
type sorting struct {
	high      map[policy.RuleName][]policy.FileRisk
	highRules []policy.RuleName
	// attended are the medium files that need a person.
	attended []policy.FileRisk
	// unattended may merge by themselves once checks pass.
	unattended []policy.FileRisk
	checks     []policy.CheckName
	// unlisted are low files that the contract does not let through.
	unlisted []policy.FileRisk
	// riders would be unlisted, but a person is asked about other files anyway.
	riders []policy.FileRisk
}

func (e *evaluation) sortFiles(terms Assessment) sorting {
	sorted := sorting{high: map[policy.RuleName][]policy.FileRisk{}}
	open := e.autoApprovals(terms.Contract)
	entries := slices.DeleteFunc(slices.Clone(open), func(entry policy.AutoApproval) bool {
		return slices.Contains(entry.RequiredChecks, policy.NoProductionConfigChange) && changesProduction(terms.Files)
	})
	admit := func(file policy.FileRisk, otherwise *[]policy.FileRisk) {
		at := slices.IndexFunc(entries, func(entry policy.AutoApproval) bool { return admits(entry, file) })
		if at < 0 {
			*otherwise = append(*otherwise, file)
			return
		}
		sorted.unattended, sorted.checks = append(sorted.unattended, file), union(sorted.checks, entries[at].RequiredChecks)
	}
	for _, file := range terms.Files {
		if file.Risk == policy.Medium {
			admit(file, &sorted.attended)
		}
		for _, rule := range rulesAt(file, policy.High) {
			sorted.high[rule], sorted.highRules = append(sorted.high[rule], file), union(sorted.highRules, []policy.RuleName{rule})
		}
	}
	// In a pull request that needs a person, low files ride along.
	for _, file := range terms.Files {
		switch {
		case file.Risk != policy.Low:
		case len(sorted.high)+len(sorted.attended) == 0:
			admit(file, &sorted.unlisted)
		case !slices.ContainsFunc(open, func(entry policy.AutoApproval) bool { return admits(entry, file) }):
			sorted.riders = append(sorted.riders, file)
		}
	}
	return sorted
}

func rulesAt(file policy.FileRisk, risk policy.Risk) []policy.RuleName {
	var rules []policy.RuleName
	for _, finding := range file.Findings {
		if finding.Risk == risk && !slices.Contains(rules, finding.Rule) {
			rules = append(rules, finding.Rule)
		}
	}
	return rules
}

// autoApprovals returns the entries that are open to this pull request's authors.
func (e *evaluation) autoApprovals(contract *policy.Contract) []policy.AutoApproval {
	return slices.DeleteFunc(slices.Clone(contract.AutoApprove), func(entry policy.AutoApproval) bool {
		return len(entry.Authors) > 0 && !e.writtenOnlyBy(func(p Person) bool { return listed(entry.Authors, p) })
	})
}

func changesProduction(files []policy.FileRisk) bool {
	return slices.ContainsFunc(files, func(f policy.FileRisk) bool { return f.Has(policy.RuleDeploy) })
}

func admits(entry policy.AutoApproval, file policy.FileRisk) bool {
	beyond := func(rule policy.RuleName) bool { return len(entry.Rules) > 0 && !slices.Contains(entry.Rules, rule) }
	unread := file.Has(policy.RuleUnscanned) ||
		(file.Has(policy.RuleBinary) && slices.Contains(entry.RequiredChecks, policy.NoSecretDetected))
	return entry.Risk == file.Risk && file.Operation != policy.Delete && !unread &&
		!slices.ContainsFunc(entry.Except, file.Has) && !slices.ContainsFunc(rulesAt(file, file.Risk), beyond)
}

// withheld says why files that could merge unattended go to an owner after all.
// Checks that are merely still awaited go into the plan.
func (e *evaluation) withheld(contract *policy.Contract, sorted sorting) Cause {
	if len(sorted.unattended) == 0 {
		return ""
	}
	if e.struckOut(contract.Strikes) || (e.Memory.Pardoned != "" && e.Memory.Pardoned == e.Pull.Head) {
		return CauseStrikes
	}
	// An agent asks before it writes, so the push that follows a no must not pass by itself.
	if slices.ContainsFunc(e.Answers, func(a Answer) bool { return a.Blocks() && a.Head != e.Pull.Head && e.answersQuestion(a) }) {
		return CauseAskRefused
	}
	unmet := e.unmetChecks(contract, sorted.checks)
	if len(unmet) == 0 {
		return ""
	}
	if cause := e.giveUpOn(unmet); cause != "" {
		return cause
	}
	for _, check := range unmet {
		check.Escapable = true
		e.plan.await(check)
	}
	return ""
}

func (e *evaluation) authorStruckOut() bool {
	return slices.ContainsFunc(e.Contracts.Assessments, func(t Assessment) bool { return e.struckOut(t.Contract.Strikes) })
}

// struckOut counts the author's denied and rejected pull requests since an owner
// last approved one of theirs while they were out.
func (e *evaluation) struckOut(limits policy.Strikes) bool {
	own := e.Memory.Conduct
	own.Passed = false
	record := append([]Conduct{own}, e.Record...)
	pardoned := slices.MaxFunc(record, func(a, b Conduct) int { return a.PardonedAt.Compare(b.PardonedAt) }).PardonedAt
	inARow, recent, unbroken := 0, 0, true
	for _, conduct := range record {
		if !conduct.StruckAt.After(pardoned) {
			unbroken = unbroken && !conduct.Passed
			continue
		}
		if unbroken {
			inARow++
		}
		if e.now.Sub(conduct.StruckAt) < strikeWindow {
			recent++
		}
	}
	return (limits.InARow > 0 && inARow >= limits.InARow) || (limits.In30Days > 0 && recent >= limits.In30Days)
}
