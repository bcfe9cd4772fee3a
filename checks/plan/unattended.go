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
	// obstacles say why the attended files do not pass. A contract that passes no medium risk gives none.
	obstacles []policy.Obstacle
}

func (in Input) groupFiles(assessment Assessment) fileGroups {
	groups := fileGroups{high: map[policy.RuleName][]policy.FileRisk{}}
	open := in.autoApprovals(assessment.Contract)
	entries := slices.DeleteFunc(slices.Clone(open), func(entry policy.AutoApproval) bool {
		return slices.Contains(entry.RequiredChecks, policy.NoProductionConfigChange) && changesProduction(assessment.Files)
	})
	aboveLow := slices.DeleteFunc(slices.Clone(assessment.Files), func(file policy.FileRisk) bool { return file.Risk == policy.Low })
	covering, obstacles := coveringEntry(entries, aboveLow)
	groups.obstacles = obstacles
	admit := func(file policy.FileRisk, otherwise *[]policy.FileRisk) {
		at := covering
		if at < 0 || file.Risk == policy.Low {
			at = slices.IndexFunc(entries, func(entry policy.AutoApproval) bool { return admits(entry, file) })
		}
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
	file.Findings = slices.DeleteFunc(slices.Clone(file.Findings), func(f policy.Finding) bool { return f.Risk != risk })
	return file.Rules()
}

// autoApprovals returns the entries that are open to this pull request.
func (in Input) autoApprovals(contract *policy.Contract) []policy.AutoApproval {
	return slices.DeleteFunc(slices.Clone(contract.AutoApprove), func(entry policy.AutoApproval) bool {
		if entry.Reviewer && !slices.Contains(in.reviewed, contract) {
			return true
		}
		return len(entry.Authors) > 0 && !in.Authors.AllListed(entry.Authors, in.Facts)
	})
}

func changesProduction(files []policy.FileRisk) bool {
	return slices.ContainsFunc(files, func(f policy.FileRisk) bool { return f.Has(policy.RuleDeploy) })
}

// admits reports whether an entry passes a file on its own. One with changes or max_lines never does.
func admits(entry policy.AutoApproval, file policy.FileRisk) bool {
	return !entry.IsLimited() && len(entry.Obstacles([]policy.FileRisk{file})) == 0
}

// coveringEntry returns the index of the first medium entry that passes all the files.
// If none does, it returns -1 and the obstacles of the entry that has the fewest.
func coveringEntry(entries []policy.AutoApproval, files []policy.FileRisk) (at int, fewest []policy.Obstacle) {
	// Entries without limits can share a pull request between them, and keep their required checks if they do.
	if !slices.ContainsFunc(files, func(file policy.FileRisk) bool {
		return !slices.ContainsFunc(entries, func(entry policy.AutoApproval) bool { return admits(entry, file) })
	}) {
		return -1, nil
	}
	for i, entry := range entries {
		if entry.Risk != policy.Medium {
			continue
		}
		obstacles := entry.Obstacles(files)
		if len(obstacles) == 0 {
			return i, nil
		}
		if fewest == nil || len(obstacles) < len(fewest) {
			fewest = obstacles
		}
	}
	return -1, fewest
}

// withPinsSettled returns the assessments as they count for these authors: a pin update
// is one only under a contract that lists the kind, and in that contract's dependency bots' commits.
func (in Input) withPinsSettled() []Assessment {
	settled := slices.Clone(in.Contracts.Assessments)
	for i, assessment := range settled {
		trusted := assessment.Contract.Lists(policy.PinUpdate) &&
			in.Authors.AllAre(func(p pr.Person) bool { return p.Bot && p.ListedIn(assessment.Contract.DependencyBots) })
		settled[i].Files = make([]policy.FileRisk, len(assessment.Files))
		for j, file := range assessment.Files {
			settled[i].Files[j] = file.WithPinsSettled(trusted)
		}
	}
	return settled
}

// explain gives each file its obstacle, and each need for medium files those of its files.
// A need whose files have none is asked because of other files, and gets theirs.
func (p *Plan) explain(obstacles []policy.Obstacle) {
	const mostKept = 20
	byPath := make(map[string]*policy.Obstacle, len(obstacles))
	for i, obstacle := range slices.Backward(obstacles) {
		byPath[obstacle.Path] = &obstacles[i]
	}
	for i, file := range p.Files {
		p.Files[i].Obstacle = byPath[file.Path]
	}
	for i, need := range p.Needs {
		if need.Risk != policy.Medium || need.Cause != "" {
			continue
		}
		var own []policy.Obstacle
		for _, file := range need.Files {
			if obstacle := byPath[file.Path]; obstacle != nil && len(own) < mostKept {
				own = append(own, *obstacle)
			}
		}
		if p.Needs[i].Obstacles = own; own == nil {
			p.Needs[i].Obstacles = obstacles[:min(len(obstacles), mostKept)]
		}
	}
}
