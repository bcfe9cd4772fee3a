// Package risk gives each changed file its risk, by the contract's rules and the built-in detectors.
package risk

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// These bound what one rule reports on one file. The rest are counted.
const (
	maxFindings          = 10
	maxSensitiveFindings = 3 // they only say why a person is asked
)

// Assess gives each change the highest risk of every rule and detector that
// matches it. The result is in the order of the changes.
func Assess(contract *policy.Contract, changes []policy.Change) []policy.FileRisk {
	changes, size := withinScanLimits(changes)
	risks := make([]policy.FileRisk, len(changes))
	// Only a file with something that may have moved waits for the others, so that few are held at once.
	waiting := make([]*comparison, len(changes))
	inParallel(len(changes), size, func(i int) {
		if lines := compareLines(&changes[i]); lines.hasMovable() {
			waiting[i] = lines
		} else {
			risks[i] = assess(contract, lines)
		}
	})
	pairAcrossFiles(waiting)
	inParallel(len(changes), size, func(i int) {
		if waiting[i] != nil {
			risks[i] = assess(contract, waiting[i])
		}
	})
	keepLines(risks, changes)
	return risks
}

// inParallel calls do for each of count files, on as many cores as their size in bytes is worth.
func inParallel(count, size int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			do(i)
		}
	}
	const bytesPerWorker = 64 << 10
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, size/bytesPerWorker) {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// withinScanLimits returns the changes without the text that is past the limits,
// and the number of bytes left to scan.
func withinScanLimits(changes []policy.Change) (limited []policy.Change, total int) {
	limited = slices.Clone(changes)
	for i, change := range changes {
		size := 0
		for _, hunk := range change.Hunks {
			for _, line := range hunk {
				size += len(line.Text) + 1
			}
		}
		if size <= policy.MaxFileScanBytes && total+size <= policy.MaxScanBytes {
			total += size
		} else {
			limited[i].Content = policy.Unscanned
		}
		if limited[i].Content != policy.Text {
			limited[i].Hunks = nil
		}
	}
	return limited, total
}

func assess(contract *policy.Contract, lines *comparison) policy.FileRisk {
	file := scan(lines)
	var findings, conditional []policy.Finding
	for _, path := range file.Paths() {
		certain, ifPullMatches := file.at(path, contract).findings()
		findings, conditional = append(findings, certain...), append(conditional, ifPullMatches...)
	}
	slices.SortStableFunc(findings, highestFirst)
	if findings[0].Risk.Rank() > policy.Medium.Rank() && contract.Detectors[policy.RuleSensitive].Approvals == 0 { // an owner reads the file anyway
		findings = slices.DeleteFunc(findings, func(finding policy.Finding) bool {
			return finding.Rule == policy.RuleSensitive && finding.Detail != "" && finding.Risk == policy.Medium
		})
	}
	hidden := file.secretsToHide(slices.Concat(findings, conditional))
	return policy.FileRisk{
		FileChange: file.FileChange, Risk: findings[0].Risk, Edit: file.edit,
		Findings: hidden.safeToShow(findings), Conditional: hidden.safeToShow(conditional),
	}
}

// findings judges a file under one of its paths. It always finds something certain.
func (s *subject) findings() (certain, conditional []policy.Finding) {
	for i := range s.contract.Rules {
		rule := &s.contract.Rules[i]
		if found := worst(rule.Name, ruleFindings(rule, s)); rule.IsAboutPull() {
			conditional = append(conditional, found...)
		} else {
			certain = append(certain, found...)
		}
	}
	for _, detector := range detectors {
		if !s.isNarrowed(detector.name) {
			certain = append(certain, worst(detector.name, detector.detect(s))...)
		}
	}
	// What is found in the tests inside a source file says nothing of its other code.
	if !slices.ContainsFunc(certain, func(finding policy.Finding) bool {
		return finding.Rule != policy.RuleWeakenedTests || s.kind.Is(pathkind.Test)
	}) {
		certain = append(certain, policy.Finding{Rule: policy.RuleOther, Risk: policy.Medium})
	}
	return certain, conditional
}

// worst returns as many findings as one rule may report, under the rule's name.
func worst(name policy.RuleName, findings []policy.Finding) []policy.Finding {
	slices.SortStableFunc(findings, highestFirst)
	most := maxFindings
	if name == policy.RuleSensitive {
		most = maxSensitiveFindings
	}
	if len(findings) > most {
		findings[0].More = len(findings) - most
		findings = findings[:most]
	}
	for i := range findings {
		findings[i].Rule = name
	}
	return findings
}

func highestFirst(a, b policy.Finding) int { return cmp.Compare(b.Risk.Rank(), a.Risk.Rank()) }
