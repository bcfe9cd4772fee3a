package checks

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/policy"
)

// plan is what the contracts ask of this commit, whoever has answered what.
type plan struct {
	risk  policy.Risk
	files []File
	needs []Need
	// fingerprints has one entry for each need.
	fingerprints []string
	// riders are low files that no decision lists, and that may not merge unattended.
	riders []policy.FileRisk
	// checks are the required ones that have not passed.
	checks []ci.Check
	fault  *ContractFault
	owners map[string][]policy.Owner
	// supposeCI is set in a forecast.
	supposeCI bool
}

func (p plan) passable() bool { return p.risk != policy.Deny && p.fault == nil }

// assessed returns the files without their owners.
func (p plan) assessed() []policy.FileRisk {
	files := make([]policy.FileRisk, len(p.files))
	for i, file := range p.files {
		files[i] = file.FileRisk
	}
	return files
}

func (e *evaluation) makePlan() {
	e.plan = plan{
		risk: policy.Low, fault: cmp.Or(e.Contracts.Fault, e.Diff.InvalidContract),
		owners: map[string][]policy.Owner{}, supposeCI: e.plan.supposeCI,
	}
	e.listFiles()
	if !e.plan.passable() || (!e.gated() && !e.plan.supposeCI) {
		return
	}
	e.plan.needs = e.needsUnder(e.Contracts.Assessments[0])
	for _, floor := range e.Contracts.Assessments[1:] {
		e.plan.needs = underFloor(e.plan.needs, e.needsUnder(floor))
	}
	if len(e.plan.checks) == 0 && !e.plan.supposeCI && !slices.ContainsFunc(e.plan.needs, Need.insteadOfCI) {
		e.Memory.ChecksSince, e.Memory.ChecksAsked = e.now, ""
	}
	slices.SortStableFunc(e.plan.needs, func(a, b Need) int { return b.Risk.Rank() - a.Risk.Rank() })
	for _, need := range e.plan.needs {
		e.plan.fingerprints = append(e.plan.fingerprints, e.fingerprint(need))
	}
}

// listFiles gives each file the highest risk that any contract gives it.
func (e *evaluation) listFiles() {
	e.plan.files = make([]File, len(e.Contracts.Assessments[0].Files))
	for i, assessed := range e.Contracts.Assessments[0].Files {
		for _, floor := range e.Contracts.Assessments[1:] {
			if floor.Files[i].Risk.Rank() > assessed.Risk.Rank() {
				assessed = floor.Files[i]
			}
		}
		file := File{FileRisk: assessed, Owners: e.ownersOf(assessed.Path)}
		if assessed.OldPath != "" {
			file.Owners = union(file.Owners, e.ownersOf(assessed.OldPath))
		}
		e.plan.files[i], e.plan.risk = file, e.plan.risk.Max(file.Risk)
	}
	slices.SortStableFunc(e.plan.files, func(a, b File) int { return b.Risk.Rank() - a.Risk.Rank() })
	if len(e.plan.files) > 0 {
		e.plan.risk = e.plan.risk.Max(e.Packet.StatedRisk)
	}
	if e.Diff.Incomplete {
		e.plan.risk = e.plan.risk.Max(policy.High)
	}
}

func (e *evaluation) ownersOf(path string) []policy.Owner {
	owners, ok := e.plan.owners[path]
	if !ok {
		owners = e.Codeowners.Owners(path)
		e.plan.owners[path] = owners
	}
	return owners
}

// needsUnder returns the questions that one contract raises.
func (e *evaluation) needsUnder(terms Assessment) []Need {
	contract := terms.Contract
	change := func(risk policy.Risk, cause Cause) Need {
		return Need{Kind: KindChange, Risk: risk, Cause: cause, Requirements: e.requirements(contract, risk)}
	}
	if e.Diff.Incomplete {
		need := change(policy.High, CauseIncomplete)
		need.Files, need.FileCount = terms.Files, len(terms.Files)
		return e.withChecks(contract, []Need{need})
	}
	if stated := e.Packet.StatedRisk; stated.Rank() > highest(terms.Files).Rank() {
		return e.withChecks(contract, e.byOwners(change(stated, CauseStatedRisk), terms.Files))
	}

	sorted := e.sortFiles(terms)
	e.plan.riders = append(e.plan.riders, sorted.riders...)
	var needs []Need
	for _, rule := range sorted.highRules {
		need := change(policy.High, "")
		need.Rule = rule
		if at := slices.IndexFunc(contract.Rules, func(r policy.Rule) bool { return r.Name == rule }); at >= 0 {
			need.Question = contract.Rules[at].Question
		}
		needs = append(needs, e.byOwners(need, sorted.high[rule])...)
	}
	needs = e.withChecks(contract, append(needs, e.byOwners(change(policy.Medium, ""), sorted.attended)...))

	// What is left would merge unattended; if it may not, an owner is asked, with no packet.
	if cause := e.withheld(contract, sorted); cause != "" || len(sorted.unlisted) > 0 {
		files := sorted.unlisted
		if cause != "" {
			files = slices.Concat(sorted.unattended, files)
		}
		need := change(highest(files), cause)
		need.Requirements.Packet, need.Requirements.RequiredChecks = nil, nil
		needs = append(needs, e.byOwners(need, files)...)
	}
	return needs
}

func highest(files []policy.FileRisk) policy.Risk {
	risk := policy.Low
	for _, file := range files {
		risk = risk.Max(file.Risk)
	}
	return risk
}

// byOwners makes one need for each set of owners. A renamed file is in those of both its paths.
func (e *evaluation) byOwners(pattern Need, files []policy.FileRisk) []Need {
	var needs []Need
	index := map[string]int{}
	for _, file := range files {
		previous := -1
		for _, path := range file.Paths() {
			owners := e.ownersOf(path)
			at, ok := index[ownersKey(owners)]
			if !ok {
				at, pattern.Owners = len(needs), owners
				index[ownersKey(owners)], needs = at, append(needs, pattern)
			}
			if at != previous {
				needs[at].Files = append(needs[at].Files, file)
				needs[at].FileCount++
			}
			previous = at
		}
	}
	return needs
}

func (p plan) missingPacket(packet policy.Packet) []policy.Field {
	var required []policy.Field
	for _, need := range p.needs {
		required = union(required, need.Requirements.Packet)
	}
	return packet.Missing(required)
}

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}
