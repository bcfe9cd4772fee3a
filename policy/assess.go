package policy

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/approval-gate/approval-gate/policy/secrets"
)

// Changed text past these sizes is not read, and counts as Unscanned.
const (
	MaxFileScanBytes = 8 << 20  // of one file
	MaxScanBytes     = 64 << 20 // of one pull request
)

// maxFindings bounds what one rule reports on one file.
const maxFindings = 10

// Assess gives each change the highest risk of every rule and detector that
// matches it. The result is in the order of the changes.
func Assess(contract *Contract, changes []Change) []FileRisk {
	a := assessor{contract: contract, detectors: detectors()}
	contents, size := withinScanLimits(changes)
	risks := make([]FileRisk, len(changes))

	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(changes)); i = next.Add(1) - 1 {
			change := changes[i]
			if change.Content = contents[i]; change.Content != Text {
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

// Redact replaces the values of secrets in any text.
func Redact(text string) string { return secrets.Redact(text) }

// withinScanLimits returns each change's Content once the limits are applied,
// and the number of bytes left to scan.
func withinScanLimits(changes []Change) (contents []Content, total int) {
	contents = make([]Content, len(changes))
	for i, change := range changes {
		size := 0
		for _, hunk := range change.Hunks {
			for _, line := range hunk {
				size += len(line.Text) + 1
			}
		}
		if size <= MaxFileScanBytes && total+size <= MaxScanBytes {
			contents[i] = change.Content
			total += size
		}
	}
	return contents, total
}

type assessor struct {
	contract  *Contract
	detectors []detector
}

func (a assessor) assess(change *Change) FileRisk {
	var findings []Finding
	file := newScannedFile(change)
	for _, path := range change.Paths() {
		for _, finding := range a.findingsAt(file.at(path, a.contract)) {
			if !slices.Contains(findings, finding) {
				findings = append(findings, finding)
			}
		}
	}
	slices.SortStableFunc(findings, highestFirst)
	return FileRisk{FileChange: change.FileChange, Risk: findings[0].Risk, Findings: findings}
}

// findingsAt judges a file under one of its paths. It always finds something.
func (a assessor) findingsAt(s *subject) []Finding {
	var all []Finding
	add := func(name RuleName, findings []Finding) {
		slices.SortStableFunc(findings, highestFirst)
		for _, finding := range findings[:min(len(findings), maxFindings)] {
			finding.Rule = name
			all = append(all, s.safeToShow(finding))
		}
	}
	for i := range a.contract.Rules {
		add(a.contract.Rules[i].Name, a.contract.Rules[i].findings(s))
	}
	for _, detector := range a.detectors {
		setting := a.contract.Detectors[detector.name]
		if !detector.narrowable || !setting.Off && !matchesAnyPattern(setting.Exclude, s.path) {
			add(detector.name, detector.detect(s))
		}
	}
	if len(all) == 0 {
		return []Finding{{Rule: RuleOther, Risk: Medium}}
	}
	return all
}

func highestFirst(a, b Finding) int { return cmp.Compare(b.Risk.Rank(), a.Risk.Rank()) }

func matchesAnyPattern(patterns []Pattern, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern Pattern) bool { return pattern.Match(path) })
}
