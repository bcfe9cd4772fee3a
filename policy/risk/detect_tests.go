package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// skipMark is what keeps a test from running, or all tests but one.
var skipMark = lazy.Regexp(
	`(\b[tbsf]|\btb|\bT\(\)|^\s*)\.?\bSkip(f|Now)?\(|^//\s*(go:build|\+build)\b.*\bignore\b|\bos\.Exit\(0\)|\b[FPX](It|Describe|Context)\(`, // Go
	`\b(it|test|describe|context|suite|this|t)(\.\w+)?\.(skip|skipIf|only|fixme|failing|fails)\b|(^|[\s{,])(skip|only):\s*true`,             // JavaScript
	`^\s*([xf](it|describe|context)|x(test|specify|scenario))\b\s*[("'.]|\b(process|sys)\.exit\(0?\)`,                                       // and RSpec
	`\bmark\.(skip|xfail)|\bpytest\.(skip|xfail|importorskip|exit)\b|@(unittest\.)?(skip|expectedFailure)|\b[sS]kipTest`,                    // Python
	`\bcollect_ignore|\bpytest_(ignore_collect|collection_modifyitems)\b|__test__\s*=\s*False`,
	`^\s*(skip|pending)(\s*$|\s*\(|\s+(["']|if\b|unless\b))|,\s*(:(skip|pending|focus)|(skip|pending|focus):.*)\s+do\b`, // Ruby
	`@(\w+\.)*(Disabled\w*|Ignore)\b|@Test\(.*enabled\s*=\s*false|\bassume(True\(false|False\(true)`,                    // JVM
	`\[Ignore\b|\(.*\bSkip\s*=\s*"|\bAssert\.(Ignore|Inconclusive|Skip)\b`,                                              // .NET
	`#\[(cfg_attr\(.*\b)?ignore\b|\bmarkTest(Skipped|Incomplete)\b|->(skip|only)\(|\bXCTSkip|\bGTEST_SKIP\b|\bDISABLED_\w|@(module)?tag\s+:skip|^\s*@(ignore|wip)\b`,
)

// mightSkip spares nearly every line the regular expression.
func mightSkip(text string) bool {
	lower := strings.ToLower(text)
	for _, hint := range [...]string{
		"skip", "only", "ignore", "disabled", "pending", "focus", "fixme", ".fail", "xfail", "failure", "xit", "fit", "pit(",
		"xtest", "xspecify", "xscenario", "describe", "context(", "xcontext", "fcontext", "__test__", "pytest_", "enabled",
		"assume", "inco", "@wip",
	} {
		if strings.Contains(lower, hint) {
			return true
		}
	}
	return false
}

// isGrowingTest reports whether the file is a test that is only added to.
func (s *subject) isGrowingTest() bool {
	return s.kind.Is(pathkind.Test) && len(s.weakened) == 0
}

func detectWeakenedTests(s *subject) []policy.Finding { return s.weakened }

func (s *subject) weakenings() []policy.Finding {
	var tests []policy.Hunk
	var lessIsTested bool
	switch {
	case s.kind.Is(pathkind.Test):
		tests = s.Hunks
		lessIsTested = s.isDeleted() || s.losesLines() || s.isMovedAway() && stopsRunning(s.kind, pathkind.Of(s.Path))
	case strings.HasSuffix(s.path, ".rs"):
		// Such a file is never a test edit, so a test that only changes with its code must not count.
		tests = s.rustTests()
		lessIsTested = changekind.HasFewerTests(tests)
	}
	var findings []policy.Finding
	for _, hunk := range tests {
		for i, line := range hunk {
			if line.Kind == policy.Added && skipsTests(hunk, i) {
				skip := findingOn(line, line.Number, policy.Medium)
				skip.Detail = policy.DetailSkippedTest
				findings = append(findings, skip)
			}
		}
	}
	if lessIsTested {
		findings = append(findings, policy.Finding{Risk: policy.Medium})
	}
	return findings
}

// These match what belongs to a test in Rust wherever it stands, in normal form.
var (
	rustTestStart = lazy.Regexp(`^(#\[([\w:-]*test|case|ignore|should-panic|cfg-attr\(.*\bignore)|mod [\w-]*tests?)\b`)
	rustAssertion = lazy.Regexp(`^assert[\w-]*!`)
)

// rustTests returns the lines of the tests inside a source file. Each hunk has its removed lines first.
func (c *comparison) rustTests() []policy.Hunk {
	isTest := func(line *codeLine) bool {
		marksTest := strings.HasPrefix(line.code, "#[") && line.next != nil && rustTestStart().MatchString(line.next.code)
		return line.isInlineTest || marksTest || rustTestStart().MatchString(line.code) || rustAssertion().MatchString(line.code)
	}
	tests := make([]policy.Hunk, len(c.hunks))
	for i, hunk := range c.hunks {
		removed := slices.DeleteFunc(slices.Clone(hunk.before), func(line *codeLine) bool { return !line.isChanged() })
		for _, line := range slices.Concat(removed, hunk.after) {
			if isTest(line) {
				tests[i] = append(tests[i], line.Line)
			}
		}
	}
	return tests
}

func stopsRunning(before, after pathkind.Kind) bool {
	lost, gained := before&^after, after&^before
	return lost.Is(pathkind.Test|pathkind.TestName|pathkind.Source) || gained.Is(pathkind.Fixture)
}

// skipsTests reports whether the added line hunk[i] keeps tests from running.
func skipsTests(hunk policy.Hunk, i int) bool {
	text := hunk[i].Text
	if mightSkip(text) && skipMark().MatchString(text) {
		return true
	}
	// Older code can also be cut off by the last line put in above it.
	if i+1 == len(hunk) || hunk[i+1].Kind != policy.Context {
		return false
	}
	switch text = strings.TrimSpace(text); text {
	case "return", "return;", "/*", "=begin", "#if 0", "if false {", "if (false) {", "exit", "exit 0":
		return true
	}
	return strings.HasPrefix(text, "//go:build") || strings.HasPrefix(text, "#[should_panic") || strings.HasPrefix(text, "#[cfg(") && text != "#[cfg(test)]"
}

func (s *subject) losesLines() bool {
	if s.Content != policy.Text {
		return s.Deletions > 0
	}
	for _, hunk := range s.Hunks {
		for i, line := range hunk {
			// A last line that only gains its line ending is removed and added again.
			addedAgain := i+1 < len(hunk) && hunk[i+1].Kind == policy.Added && hunk[i+1].Text == line.Text
			if line.Kind == policy.Removed && !addedAgain {
				return true
			}
		}
	}
	return len(s.Hunks) == 0 && s.Deletions > 0
}
