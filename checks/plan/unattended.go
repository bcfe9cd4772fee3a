package plan

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// fileGroups are a contract's files by who, if anyone, must look at them.
type fileGroups struct {
	high      map[policy.RuleName][]policy.FileRisk
	highRules []policy.RuleName
	// attended are the medium files that need a person.
	attended []policy.FileRisk
	// unattended may merge by themselves once checks pass.
	unattended []policy.FileRisk
	checks     []policy.CheckName
	// unlisted are low files that the contract does not let through.
	unlisted []policy.FileRisk
	// incidental are the low files of a pull request that needs a person anyway.
	incidental []policy.FileRisk
	// reserved are those of them that would otherwise be unlisted.
	reserved []policy.FileRisk
}

func (in Input) groupFiles(assessment Assessment) fileGroups {
	groups := fileGroups{high: map[policy.RuleName][]policy.FileRisk{}}
	open := in.autoApprovals(assessment.Contract)
	entries := slices.DeleteFunc(slices.Clone(open), func(entry policy.AutoApproval) bool {
		return slices.Contains(entry.RequiredChecks, policy.NoProductionConfigChange) && changesProduction(assessment.Files)
	})
	admit := func(file policy.FileRisk, otherwise *[]policy.FileRisk) {
		at := slices.IndexFunc(entries, func(entry policy.AutoApproval) bool { return admits(entry, file) })
		if at < 0 {
			*otherwise = append(*otherwise, file)
			return
		}
		groups.unattended, groups.checks = append(groups.unattended, file), pr.Distinct(groups.checks, entries[at].RequiredChecks)
	}
	for _, file := range assessment.Files {
		if file.Risk == policy.Medium {
			admit(file, &groups.attended)
		}
		for _, rule := range rulesAt(file, policy.High) {
			groups.high[rule], groups.highRules = append(groups.high[rule], file), pr.Distinct(groups.highRules, []policy.RuleName{rule})
		}
	}
	// In a pull request that needs a person, low files need no decision of their own.
	for _, file := range assessment.Files {
		switch {
		case file.Risk != policy.Low:
		case len(groups.high)+len(groups.attended) == 0:
			admit(file, &groups.unlisted)
		case !slices.ContainsFunc(open, func(entry policy.AutoApproval) bool { return admits(entry, file) }):
			groups.reserved = append(groups.reserved, file)
			fallthrough
		default:
			groups.incidental = append(groups.incidental, file)
		}
	}
	return groups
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
func (in Input) autoApprovals(contract *policy.Contract) []policy.AutoApproval {
	return slices.DeleteFunc(slices.Clone(contract.AutoApprove), func(entry policy.AutoApproval) bool {
		return len(entry.Authors) > 0 && !in.Authors.AllAre(func(p pr.Person) bool { return p.ListedIn(entry.Authors) })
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
