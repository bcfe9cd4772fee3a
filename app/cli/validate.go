package cli

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

// Validate checks the working tree's contract and CODEOWNERS, or the files that
// sources name. In a repository it also holds them against the files there.
func Validate(ctx context.Context, dir string, sources localgit.Sources) (terminal.Validation, error) {
	rules, err := localgit.ReadDraftGovernance(ctx, dir, sources)
	if err != nil {
		return terminal.Validation{}, err
	}
	result := terminal.Validation{
		Contract: rules.ContractFile.Path, Problems: []policy.Problem{},
		Codeowners: rules.CodeownersFile.Path, CodeownersProblems: append([]policy.Problem{}, rules.Codeowners.Problems()...),
		ForTheAgent: []string{}, UnownedHighRisk: []string{}, Ignored: []string{},
		UnmatchedPatterns: []terminal.RulePattern{}, UnusedOwnerLines: []terminal.OwnerLine{}, OtherTools: []terminal.ToolFile{},
	}
	if fault := rules.Contract.Fault; fault != nil {
		result.Problems = fault.Problems
		return result, nil
	}
	result.Valid, result.InForce = true, rules.InForce()
	for _, operation := range result.InForce.Operations {
		if len(operation.Rules) == 0 {
			result.ForTheAgent = append(result.ForTheAgent, operation.Name)
		}
	}
	if !rules.Workspace.IsRepository() {
		return result, nil
	}
	files, err := rules.Workspace.Files(ctx)
	findUnmatchedPatterns(&result, files)
	findOwnershipGaps(&result, files, rules.Codeowners)
	if sources == (localgit.Sources{}) {
		findIgnoredFiles(&result, files)
		findOtherTools(&result, files)
	}
	return result, err
}

func findUnmatchedPatterns(result *terminal.Validation, files []string) {
	look := func(rule policy.RuleName, patterns []policy.Pattern) {
		for _, pattern := range patterns {
			if !slices.ContainsFunc(files, pattern.Match) {
				result.UnmatchedPatterns = append(result.UnmatchedPatterns, terminal.RulePattern{Rule: rule, Pattern: pattern.String()})
			}
		}
	}
	for _, rule := range result.InForce.Rules {
		look(rule.Name, slices.Concat(rule.Paths, rule.Exclude))
	}
	for _, name := range slices.Sorted(maps.Keys(result.InForce.Detectors)) {
		look(name, result.InForce.Detectors[name].Exclude)
	}
}

func findOwnershipGaps(result *terminal.Validation, files []string, codeowners *codeowners.File) {
	deciding := map[int]bool{}
	var unowned []string
	for _, file := range files {
		line := codeowners.Line(file)
		if deciding[line.Number] = true; len(line.Owners()) == 0 {
			unowned = append(unowned, file)
		}
	}
	for _, file := range assessPaths(result.InForce, unowned) {
		if file.Risk == policy.High {
			result.UnownedHighRisk = append(result.UnownedHighRisk, file.Path)
		}
	}
	for _, line := range codeowners.Lines() {
		if !deciding[line.Number] {
			result.UnusedOwnerLines = append(result.UnusedOwnerLines, terminal.OwnerLine{Line: line.Number, Pattern: line.Pattern})
		}
	}
}

// assessPaths gives each existing file the risk of changing it, whatever the change.
func assessPaths(contract *policy.Contract, files []string) []policy.FileRisk {
	changes := make([]policy.Change, len(files))
	for i, file := range files {
		changes[i] = policy.Change{FileChange: policy.FileChange{Path: file, Operation: policy.Modify}, Content: policy.Planned}
	}
	return risk.Assess(contract, changes)
}

func findIgnoredFiles(result *terminal.Validation, files []string) {
	names := []string{"approval.yml", "approval.yaml", ".approval.yml", "approvals.yml", "codeowners", "codeowners.txt", "codeowners.md"}
	for _, file := range files {
		directory, name := path.Split(strings.ToLower(file))
		if slices.Contains([]string{"", ".github/", "docs/"}, directory) && slices.Contains(names, name) &&
			file != result.Contract && file != result.Codeowners {
			result.Ignored = append(result.Ignored, file)
		}
	}
}

func findOtherTools(result *terminal.Validation, files []string) {
	for _, tool := range contractfile.Tools() {
		for _, file := range tool.Paths {
			if slices.Contains(files, file) {
				result.OtherTools = append(result.OtherTools, terminal.ToolFile{Tool: tool.Name, Path: file})
			}
		}
	}
}
