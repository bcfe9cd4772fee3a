package terminal

import (
	"fmt"
	"strings"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

const (
	mostFiles        = 100
	mostExcerptLines = 6
)

// Check is a forecast with what it was made from.
type Check struct {
	Verdict verdict.Verdict
	// Base is what the branch was compared with; empty for a diff or planned paths.
	Base string
	// Contract and Codeowners say where each was found; empty if nowhere.
	Contract, Codeowners string
	// SkippedOwnerLines counts the invalid lines of CODEOWNERS.
	SkippedOwnerLines int
	Planned           bool
	HasDescription    bool
	// Reviewer is nil unless it was to be asked.
	Reviewer *ReviewerUsage
}

// Check prints a forecast.
func (s Screen) Check(c Check) error {
	return s.print(func(p page) {
		v, against := c.Verdict, when(c.Base != "", " against "+c.Base)
		if len(v.Files) == 0 && v.Outcome.Passes() {
			p.line(bold, "No changes%s.", against)
			return
		}
		p.line(bold+";"+styleOf(v.Risk), "%s: %s", p.words.Risk(v.Risk), p.outcome(v))
		p.line(dim, "%s%s, %s", count(len(v.Files), "file"), against, underContract(c.Contract))
		if v.Fault != nil {
			p.gap()
			p.problems(v.Fault.Path, v.Fault.Problems)
		}
		p.files(v.Files)
		p.moves(v.Files)
		list(p, "Owners would be asked", v.Decisions, func(d decision.Decision) []cell {
			question := strings.TrimSpace(p.words.Question(d.Need) + " " + p.words.Cause(d.Cause))
			return []cell{{styleOf(d.Risk), string(d.Risk)}, {plain, whoIsAsked(d.Need)}, {dim, count(d.FileCount, "file")}, {plain, question}}
		})
		list(p, "Not judged, since only the pull request can tell", v.Unjudged, func(u plan.Unjudged) []cell {
			return []cell{{yellow, string(u.Rule)}, {plain, join(u.Conditions, ", ")}, {dim, effectOf(u)}}
		})
		p.reviewer(v.Reviewer, c.Reviewer)
		p.missingPacket(c)
		p.checkNotes(c)
	})
}

func effectOf(u plan.Unjudged) string {
	switch {
	case u.Rule == policy.RuleName(policy.TreatAuto):
		return "could let it merge unattended"
	case u.Risk == policy.Deny:
		return "could deny it"
	default:
		return "could make it " + string(u.Risk) + " risk"
	}
}

func whoIsAsked(need plan.Need) string {
	who := ownersOr(need.Owners, "fallback owners")
	if n := need.Requirements.Approvals; n > 1 {
		who = fmt.Sprintf("%d of %s", n, who)
	}
	for _, quorum := range need.Requirements.Quorums {
		who += fmt.Sprintf(", and %d of %s", quorum.Approvals, join(quorum.Approvers, " "))
	}
	return who
}

func (p page) outcome(v verdict.Verdict) string {
	switch {
	case v.Reviewer.Wait != "":
		return "may merge unattended only if the reviewer passes it"
	case !v.Outcome.Passes():
		return p.words.Outcome(v.Outcome)
	case len(v.RequiredChecks) > 0:
		return "may merge unattended once its checks pass"
	default:
		return "may merge unattended"
	}
}

func (p page) files(files []plan.File) {
	var rows [][]cell
	for _, file := range files[:min(len(files), mostFiles)] {
		name := file.Path
		if file.OldPath != "" {
			name = file.OldPath + " → " + name
		}
		rows = append(rows, []cell{
			{styleOf(file.Risk), string(file.Risk)}, {plain, name}, {plain, join(file.Rules(), ", ")}, {dim, ownersOr(file.Owners, "no owner")},
		})
		if file.Obstacle != nil && file.Obstacle.Reason != policy.BecauseRule {
			rows = append(rows, []cell{{}, {yellow, "  " + p.words.Obstacle(*file.Obstacle)}})
		}
		rows = append(rows, p.evidence(file.FileRisk)...)
	}
	p.gap()
	p.table(rows)
	p.more(len(files) - mostFiles)
}

func (p page) moves(files []plan.File) {
	assessed := make([]policy.FileRisk, len(files))
	for i, file := range files {
		assessed[i] = file.FileRisk
	}
	moves, more := p.words.Moves(assessed)
	p.section("Dependencies", rowsOf(moves[:min(len(moves), mostListed)], single))
	if more += max(len(moves)-mostListed, 0); more > 0 {
		p.line(dim, "  … and %d more", more)
	}
}

// evidence explains the findings that a file's path and its rules' names do not.
func (p page) evidence(file policy.FileRisk) (rows [][]cell) {
	for _, finding := range file.Findings {
		if finding.Line == 0 && finding.Detail == "" && finding.Subject == "" {
			continue
		}
		why := p.words.Why(finding)
		if finding.Line > 0 {
			why = fmt.Sprintf("line %d: %s", finding.Line, why)
		}
		rows = append(rows, []cell{{}, {plain, "  " + why}})
		lines := strings.Split(finding.Excerpt, "\n")
		if len(lines) > mostExcerptLines {
			lines = append(lines[:mostExcerptLines], "… and "+count(len(lines)-mostExcerptLines, "more line"))
		}
		for _, line := range lines {
			if line != "" {
				rows = append(rows, []cell{{}, {dim, "    " + line}})
			}
		}
	}
	return rows
}

func (p page) missingPacket(c Check) {
	if len(c.Verdict.MissingPacket) == 0 {
		if c.HasDescription && len(c.Verdict.Decisions) > 0 {
			p.heading("The description is complete.")
		} else if c.HasDescription && c.Verdict.Outcome.Passes() {
			p.heading("The description is complete: this change needs no packet.")
		}
		return
	}
	var headings []string
	for _, field := range c.Verdict.MissingPacket {
		headings = append(headings, templates.In(c.Verdict.Language).Field(field))
	}
	if c.HasDescription {
		p.heading("The description lacks: %s", join(headings, ", "))
		for _, fault := range c.Verdict.PacketFaults {
			p.line(plain, "  %s", p.words.AnswerFault(fault))
		}
	} else {
		p.heading("The description will need: %s", join(headings, ", "))
		p.line(dim, "Check a draft of it with --body FILE.")
	}
}

func (p page) checkNotes(c Check) {
	notes := nonEmpty(
		when(c.Verdict.Outcome == pr.Denied, "Take the denied lines out. If a secret was real and was ever pushed, replace it."),
		when(c.Planned, "Only the paths were judged. What is written in them can raise the risk."),
		when(c.Verdict.Preview == plan.PreviewNoContract, "With no approval.yml the App only previews. approval-gate init writes one."),
		when(c.Verdict.Preview == plan.PreviewObserve, "The contract says mode: observe, so the App only previews."),
		when(c.SkippedOwnerLines > 0, fmt.Sprintf("%s has %s; approval-gate validate says more.", c.Codeowners, count(c.SkippedOwnerLines, "problem"))),
	)
	if len(notes) > 0 {
		p.gap()
	}
	for _, note := range notes {
		p.line(dim, "%s", note)
	}
}

// Problems prints the mistakes in a file, one a line, in the form editors follow.
func (s Screen) Problems(path string, problems []policy.Problem) error {
	return s.print(func(p page) { p.problems(path, problems) })
}
