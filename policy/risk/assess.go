// Package risk gives each changed file its risk, by the contract's rules and the built-in detectors.
package risk

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
)

// maxFindings bounds what one rule reports on one file.
const maxFindings = 10

// Assess gives each change the highest risk of every rule and detector that
// matches it. The result is in the order of the changes.
func Assess(contract *policy.Contract, changes []policy.Change) []policy.FileRisk {
	a := assessor{contract: contract, detectors: detectors()}
	contents, size := withinScanLimits(changes)
	risks := make([]policy.FileRisk, len(changes))

	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(changes)); i = next.Add(1) - 1 {
			change := changes[i]
			if change.Content = contents[i]; change.Content != policy.Text {
				change.Hunks = nil
			}
			risks[i] = a.assess(&change)
		}
	}
	const bytesPerWorker = 64 << 10
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, size/bytesPerWorker) {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return risks
}

// withinScanLimits returns each change's Content once the limits are applied,
// and the number of bytes left to scan.
func withinScanLimits(changes []policy.Change) (contents []policy.Content, total int) {
	contents = make([]policy.Content, len(changes))
	for i, change := range changes {
		size := 0
		for _, hunk := range change.Hunks {
			for _, line := range hunk {
				size += len(line.Text) + 1
			}
		}
		if size <= policy.MaxFileScanBytes && total+size <= policy.MaxScanBytes {
			contents[i] = change.Content
			total += size
		}
	}
	return contents, total
}

type assessor struct {
	contract  *policy.Contract
	detectors []detector
}

func (a assessor) assess(change *policy.Change) policy.FileRisk {
	var findings []policy.Finding
	file := newScannedFile(change)
	for _, path := range change.Paths() {
		for _, finding := range a.findingsAt(file.at(path, a.contract)) {
			if !slices.Contains(findings, finding) {
				findings = append(findings, finding)
			}
		}
	}
	slices.SortStableFunc(findings, highestFirst)
	return policy.FileRisk{FileChange: change.FileChange, Risk: findings[0].Risk, Findings: findings, Edit: changekind.Of(change)}
}

// findingsAt judges a file under one of its paths. It always finds something.
func (a assessor) findingsAt(s *subject) []policy.Finding {
	var all []policy.Finding
	add := func(name policy.RuleName, findings []policy.Finding) {
		slices.SortStableFunc(findings, highestFirst)
		for _, finding := range findings[:min(len(findings), maxFindings)] {
			finding.Rule = name
			all = append(all, s.safeToShow(finding))
		}
	}
	for i := range a.contract.Rules {
		add(a.contract.Rules[i].Name, ruleFindings(&a.contract.Rules[i], s))
	}
	for _, detector := range a.detectors {
		setting := a.contract.Detectors[detector.name]
		if !detector.narrowable || !setting.Off && !matchesAnyPattern(setting.Exclude, s.path) {
			add(detector.name, detector.detect(s))
		}
	}
	if len(all) == 0 {
		return []policy.Finding{{Rule: policy.RuleOther, Risk: policy.Medium}}
	}
	return all
}

func highestFirst(a, b policy.Finding) int { return cmp.Compare(b.Risk.Rank(), a.Risk.Rank()) }

func matchesAnyPattern(patterns []policy.Pattern, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern policy.Pattern) bool { return pattern.Match(path) })
}
