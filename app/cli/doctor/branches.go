package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/plan"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

// examineBranches looks at the protection of each branch that gets the plain check name.
func (e *examination) examineBranches(ctx context.Context, defaultBranch string, inForce plan.Contracts) error {
	branches := []string{defaultBranch}
	for _, assessment := range inForce.Assessments {
		for _, branch := range assessment.Contract.Branches {
			if !slices.Contains(branches, branch) {
				branches = append(branches, branch)
			}
		}
	}
	for _, branch := range branches {
		if strings.ContainsAny(branch, "*?") {
			e.add(findings.Finding{Severity: findings.Note, Kind: findings.BranchPattern, Subject: branch})
			continue
		}
		switch required, err := e.client.RequiredChecks(ctx, branch); {
		case errors.Is(err, github.ErrNotFound) && branch != defaultBranch:
			e.add(findings.Finding{Severity: findings.Warning, Kind: findings.BranchMissing, Subject: branch})
		case err != nil:
			return err
		default:
			e.examineRequirements(branch, required)
		}
	}
	return nil
}

// examineRequirements goes by the rule that all of a branch's requirements must
// be met: one pinned to the App protects it, and one that cannot be met blocks it.
func (e *examination) examineRequirements(branch string, required []github.RequiredCheck) {
	pinned := slices.ContainsFunc(required, func(check github.RequiredCheck) bool {
		return check.Name == plan.GateCheck && check.AppID == e.report.AppID
	})
	before := len(e.report.Findings)
	for _, check := range required {
		finding := findings.Finding{Severity: findings.Problem, Subject: branch, Check: check.Name, Ruleset: check.Ruleset}
		switch {
		case check.Name == plan.PreviewCheck || check.Name.IsBranchCheck():
			finding.Kind = findings.WrongCheck
		case check.Name != plan.GateCheck:
			continue
		case check.AppID == 0 && !pinned:
			finding.Kind = findings.CheckNotPinned
		case check.AppID != 0 && check.AppID != e.report.AppID:
			finding.Kind = findings.CheckOfOtherApp
		default:
			continue
		}
		e.add(finding)
	}
	switch {
	case pinned:
		e.add(findings.Finding{Severity: findings.Fine, Kind: findings.CheckPinned, Subject: branch, Check: plan.GateCheck})
	case len(e.report.Findings) == before:
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.CheckNotRequired, Subject: branch, Check: plan.GateCheck})
	}
}
