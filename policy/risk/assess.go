// Package risk gives each changed file its risk, by the contract's rules and the built-in detectors.
package risk

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/approval-gate/approval-gate/policy"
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
	a := assessor{contract: contract, detectors: detectors()}
	risks := make([]policy.FileRisk, len(changes))
	// Only a file with something that may have moved waits for the others, so that few are held at once.
	waiting := make([]*comparison, len(changes))
	inParallel(len(changes), size, func(i int) {
		if lines := compareLines(&changes[i]); lines.hasMovable() {
			waiting[i] = lines
		} else {
			risks[i] = a.assess(newScannedFile(&changes[i], lines))
		}
	})
	pairAcrossFiles(waiting)
	inParallel(len(changes), size, func(i int) {
		if waiting[i] != nil {
			risks[i] = a.assess(newScannedFile(&changes[i], waiting[i]))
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

type assessor struct {
	contract  *policy.Contract
	detectors []detector
}

func (a assessor) assess(file *scannedFile) policy.FileRisk {
	var findings, conditional []policy.Finding
	for _, path := range file.Paths() {
		certain, ifPullMatches := a.findingsAt(file.at(path, a.contract))
		findings, conditional = appendNew(findings, certain), appendNew(conditional, ifPullMatches)
	}
	slices.SortStableFunc(findings, highestFirst)
	if findings[0].Risk.Rank() > policy.Medium.Rank() && a.contract.Detectors[policy.RuleSensitive].Approvals == 0 { // an owner reads the file anyway
		findings = slices.DeleteFunc(findings, func(finding policy.Finding) bool {
			return finding.Rule == policy.RuleSensitive && finding.Detail != "" && finding.Risk == policy.Medium
		})
	}
	return policy.FileRisk{FileChange: file.FileChange, Risk: findings[0].Risk, Findings: findings, Conditional: conditional, Edit: file.edit}
}

func appendNew(findings, more []policy.Finding) []policy.Finding {
	for _, finding := range more {
		if !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	return findings
}

// findingsAt judges a file under one of its paths. It always finds something certain.
func (a assessor) findingsAt(s *subject) (certain, conditional []policy.Finding) {
	add := func(to *[]policy.Finding, name policy.RuleName, findings []policy.Finding) {
		slices.SortStableFunc(findings, highestFirst)
		most := maxFindings
		if name == policy.RuleSensitive {
			most = maxSensitiveFindings
		}
		if len(findings) > most {
			findings[0].More = len(findings) - most
		}
		for _, finding := range findings[:min(len(findings), most)] {
			finding.Rule = name
			*to = append(*to, s.safeToShow(finding))
		}
	}
	for i := range a.contract.Rules {
		rule, to := &a.contract.Rules[i], &certain
		if rule.IsAboutPull() {
			to = &conditional
		}
		add(to, rule.Name, ruleFindings(rule, s))
	}
	for _, detector := range a.detectors {
		if !detector.narrowable || !s.isNarrowed(detector.name) {
			add(&certain, detector.name, detector.detect(s))
		}
	}
	if len(certain) == 0 {
		certain = []policy.Finding{{Rule: policy.RuleOther, Risk: policy.Medium}}
	}
	return certain, conditional
}

func highestFirst(a, b policy.Finding) int { return cmp.Compare(b.Risk.Rank(), a.Risk.Rank()) }

func matchesAnyPattern(patterns []policy.Pattern, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern policy.Pattern) bool { return pattern.Match(path) })
}
