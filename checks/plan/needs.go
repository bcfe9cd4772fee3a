package plan

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk"
)

// contractPlan is what one contract asks, before it is known whether CI has passed.
type contractPlan struct {
	fileGroups

	contract *policy.Contract
	// needs are those that the files' risk raises.
	needs []Need
	// withheld says why the unattended files go to an owner, whatever CI says.
	withheld Cause
}

func (p Plan) forContract(assessment Assessment) contractPlan {
	in, files := p.in, assessment.Files
	own := contractPlan{contract: assessment.Contract}
	switch stated := in.Packet.StatedRisk; {
	case in.Diff.Incomplete:
		need := in.changeNeed(own.contract, policy.High, CauseIncomplete)
		need.Files, need.FileCount = files, len(files)
		own.needs = []Need{need}
		return own
	case stated.Rank() > highest(files).Rank():
		own.needs = p.byOwners(in.changeNeed(own.contract, stated, CauseStatedRisk), files)
		return own
	}

	own.fileGroups = in.groupFiles(assessment)
	for _, rule := range own.highRules {
		need := in.changeNeed(own.contract, policy.High, "")
		need.Rule = rule
		if written := own.contract.Rule(rule); written != nil {
			need.Question = written.Question
		}
		own.needs = append(own.needs, p.byOwners(need, own.high[rule])...)
	}
	own.needs = append(own.needs, p.byOwners(in.changeNeed(own.contract, policy.Medium, ""), own.attended)...)
	switch {
	case len(own.unattended) == 0:
	case in.atStrikeLimit(own.contract.Strikes):
		own.withheld = CauseStrikes
	case in.Withheld == CauseObjected || in.Withheld == CauseAskRefused:
		// Two contracts ask one question only if they give the same cause.
		if own.fileGroups, own.withheld = in.withoutAttended(own.fileGroups), in.Withheld; p.AtStrikeLimit() {
			own.withheld = CauseStrikes
		}
	default:
		own.withheld = in.Withheld
	}
	return own
}

// withoutAttended leaves unattended only the files that every contract does. The others
// get an owner's attention anyway, so an objection calls for no second question.
func (in Input) withoutAttended(groups fileGroups) fileGroups {
	contracts := map[string]int{}
	for _, assessment := range in.Contracts.Assessments {
		for _, path := range pr.Distinct(Paths(in.groupFiles(assessment).unattended)) {
			contracts[path]++
		}
	}
	unattended := groups.unattended
	groups.unattended = nil
	for _, file := range unattended {
		if contracts[file.Path] == len(in.Contracts.Assessments) {
			groups.unattended = append(groups.unattended, file)
		} else {
			groups.incidental = append(groups.incidental, file)
		}
	}
	return groups
}

// finish asks, with no packet, about the files that are left and may not merge
// unattended. It also returns the files that need no decision.
func (p Plan) finish(own contractPlan, cause Cause) (needs []Need, exempt []policy.FileRisk) {
	asked, exempt := own.unlisted, slices.Concat(own.unattended, own.incidental)
	if cause != "" {
		asked, exempt = slices.Concat(own.unattended, own.unlisted), own.incidental
	}
	need := p.in.changeNeed(own.contract, highest(asked), cause)
	need.Requirements.Packet, need.Requirements.RequiredChecks = nil, nil
	return slices.Concat(own.needs, p.byOwners(need, asked)), exempt
}

func (in Input) changeNeed(contract *policy.Contract, risk policy.Risk, cause Cause) Need {
	return Need{Kind: KindChange, Risk: risk, Cause: cause, Requirements: in.requirements(contract, risk)}
}

// WholeChange returns one need for each set of owners of any changed file.
func (p Plan) WholeChange(kind Kind, cause Cause) []Need {
	files := make([]policy.FileRisk, len(p.Files))
	for i, file := range p.Files {
		files[i] = file.FileRisk
	}
	return p.byOwners(Need{Kind: kind, Risk: p.Risk, Cause: cause, Requirements: p.SideRequirements(p.Risk)}, files)
}

// Question returns one need for each set of owners of the files that an /ask names.
func (p Plan) Question(ask *command.Ask) []Need {
	planned := make([]policy.Change, len(ask.Files))
	for i, path := range ask.Files {
		planned[i] = policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Planned}
	}
	files := risk.Assess(p.in.Contracts.Contract(), planned)
	level := highest(files).Max(ask.Risk)
	if level == policy.Deny {
		level = policy.High // a question changes no file, so it can always be asked
	}
	need := Need{Kind: KindQuestion, Risk: level, Ask: ask, Requirements: p.SideRequirements(level)}
	need.Requirements.FallbackIfExpired = cmp.Or(ask.FallbackIfExpired, need.Requirements.FallbackIfExpired)
	return p.byOwners(need, files)
}

func highest(files []policy.FileRisk) policy.Risk {
	level := policy.Low
	for _, file := range files {
		level = level.Max(file.Risk)
	}
	return level
}

// byOwners copies a need for each set of owners. A renamed file is in those of both its paths.
func (p Plan) byOwners(need Need, files []policy.FileRisk) []Need {
	var needs []Need
	index := map[string]int{}
	for _, file := range files {
		previous := -1
		for _, path := range file.Paths() {
			owners, known := p.owners[path]
			if !known {
				owners = p.in.Codeowners.Owners(path)
			}
			key := OwnersKey(owners)
			at, ok := index[key]
			if !ok {
				at, need.Owners = len(needs), owners
				index[key], needs = at, append(needs, need)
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
