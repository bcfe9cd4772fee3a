// Package plan works out, from the contracts, the diff and CI, which decisions a commit needs.
package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
)

// Diff is what a pull request's commits determine, apart from each file's risk.
type Diff struct {
	MergeBase pr.SHA      `json:"merge_base"`
	Commits   []pr.Commit `json:"commits"`
	// Lines is policy.ChangedLinesDigest.
	Lines string `json:"lines"`
	// Incomplete is set when GitHub cannot list every file.
	Incomplete bool `json:"incomplete,omitempty"`
	// InvalidContract is set when the change would leave a contract invalid.
	InvalidContract *Fault `json:"invalid_contract,omitempty"`
}

// Input is what a plan is made from.
type Input struct {
	Pull       pr.Pull
	Contracts  Contracts
	Codeowners *codeowners.File
	Packet     policy.Packet
	Diff       Diff
	Authors    authors.Authors
	// Facts say which teams the authors are in.
	Facts pr.Facts

	// CI is nil until it is read.
	CI        *ci.Results
	Wait      CIWait
	HeadSince time.Time
	// WasGreen is set if the last evaluation of this head passed.
	WasGreen bool
	// Forecast plans for a preview: whatever the pull request's state, and without reading CI.
	Forecast bool

	// Conduct is this pull request's, and OtherConduct that of the author's others, newest first.
	Conduct      Conduct
	OtherConduct []Conduct
	// Withheld is a reason, found in earlier answers, to let nothing merge unattended.
	Withheld Cause
	Reviewer opinion.Facts
	Now      time.Time

	// reviewed are the contracts whose entries with the reviewer are taken to be open.
	reviewed []*policy.Contract
}

// File is a changed file with its owners.
type File struct {
	policy.FileRisk

	// Owners are its CODEOWNERS line's, and for a rename its old path's too.
	Owners []policy.Owner
	// Obstacle is what keeps auto_approve from passing it, if an entry for medium risk was tried.
	Obstacle *policy.Obstacle
}

// Planned is a need, and the fingerprint by which its decision is recognised.
type Planned struct {
	Need

	Fingerprint string
}

// Plan is what the contracts ask of a commit, whoever has answered what.
type Plan struct {
	Risk policy.Risk
	// Files have the highest risk first.
	Files []File
	Fault *Fault
	// Unjudged are the rules that a forecast had to leave out.
	Unjudged []Unjudged

	// Made is set when the fields below were worked out. A closed, denied or ungated pull request has none.
	Made  bool
	Needs []Planned
	// Exempt has the paths for which every contract gives a ground to ask nobody.
	Exempt map[string]bool
	// Reserved are low files that no decision lists, and that may merge only beside an approval.
	Reserved []policy.FileRisk
	// Checks are the required ones that have not passed.
	Checks []ci.Check
	// NeedsReviewer is set when the Exempt paths are so only if the Reviewer passes them.
	NeedsReviewer bool
	Reviewer      opinion.Status

	Wait     CIWait
	Uses     pr.Wanted
	NextLook time.Time

	in     Input
	owners map[string][]policy.Owner
}

// Make plans a commit.
func Make(in Input) Plan {
	applied := in.applyConditions()
	in.Contracts.Assessments = applied.assessments
	in.Contracts.Assessments = in.withPinsSettled()
	p := describe(in)
	p.Uses, p.Unjudged = applied.uses, slices.Concat(applied.unjudged, p.unjudgedEntries())
	if !p.Passable() || (!p.Gated() && !in.Forecast) {
		return p
	}
	if in.Contracts.UseReviewer() {
		return p.withReviewer()
	}
	return p.withNeeds()
}

// withNeeds adds who must be asked, and which checks are waited for.
func (p Plan) withNeeds() Plan {
	in := p.in
	contracts := make([]contractPlan, len(in.Contracts.Assessments))
	for i, assessment := range in.Contracts.Assessments {
		contracts[i] = p.forContract(assessment)
	}
	waiting := in.awaitCI(contracts)

	var needs []Need
	var obstacles []policy.Obstacle
	exemptions := map[string]int{}
	for i, own := range contracts {
		cause := own.withheld
		if waiting.unmet[i] {
			cause = waiting.ChecksAsked
		}
		asked, exempt := p.finish(own, cause)
		if asked = in.withQuorums(own.contract, asked); i == 0 {
			needs = asked
		} else {
			needs = underFloor(needs, asked)
		}
		for _, path := range pr.Distinct(Paths(exempt)) {
			exemptions[path]++
		}
		p.Reserved, obstacles = append(p.Reserved, own.reserved...), append(obstacles, own.obstacles...)
	}
	p.Exempt = make(map[string]bool, len(exemptions))
	for path, exempting := range exemptions {
		p.Exempt[path] = exempting == len(contracts)
	}
	slices.SortStableFunc(needs, func(a, b Need) int { return b.Risk.Rank() - a.Risk.Rank() })
	for _, need := range needs {
		p.Needs = append(p.Needs, Planned{need, in.fingerprint(need)})
	}
	p.explain(obstacles)
	p.Made, p.Checks, p.Wait, p.Uses.CI, p.NextLook = true, waiting.checks, waiting.CIWait, waiting.usesCI, waiting.nextLook
	return p
}

// describe gives each file its owners, and the highest risk that any contract gives it.
func describe(in Input) Plan {
	assessed := in.Contracts.Assessments[0].Files
	p := Plan{
		Risk: policy.Low, Files: make([]File, len(assessed)), Fault: cmp.Or(in.Contracts.Fault, in.Diff.InvalidContract),
		Wait: in.Wait, in: in, owners: make(map[string][]policy.Owner, len(assessed)),
	}
	for i, file := range assessed {
		for _, floor := range in.Contracts.Assessments[1:] {
			if floor.Files[i].Risk.Rank() > file.Risk.Rank() {
				file = floor.Files[i]
			}
		}
		p.owners[file.Path] = in.Codeowners.Owners(file.Path)
		p.Files[i], p.Risk = File{FileRisk: file, Owners: p.owners[file.Path]}, p.Risk.Max(file.Risk)
		if file.OldPath != "" {
			p.Files[i].Owners = pr.Distinct(p.Files[i].Owners, in.Codeowners.Owners(file.OldPath))
		}
	}
	slices.SortStableFunc(p.Files, func(a, b File) int { return b.Risk.Rank() - a.Risk.Rank() })
	if len(p.Files) > 0 {
		p.Risk = p.Risk.Max(in.Packet.StatedRisk)
	}
	if in.Diff.Incomplete {
		p.Risk = p.Risk.Max(policy.High)
	}
	return p
}

// Passable reports whether any answer could let the commit merge.
func (p Plan) Passable() bool { return p.Risk != policy.Deny && p.Fault == nil }

// Gated reports whether the pull request is open, and under a contract that is enforced.
func (p Plan) Gated() bool { return p.in.Pull.State == pr.Open && p.in.Contracts.Preview == "" }

// MissingPacket returns the fields that the needs require and the description lacks.
func (p Plan) MissingPacket() []policy.Field {
	var required []policy.Field
	for _, need := range p.Needs {
		required = append(required, need.Requirements.Packet...)
	}
	return p.in.Packet.Missing(required)
}

// PacketFaults says why what the description has for those fields does not count.
func (p Plan) PacketFaults() []policy.AnswerFault { return p.in.Packet.FaultsIn(p.MissingPacket()) }
