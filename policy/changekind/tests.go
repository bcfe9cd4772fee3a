package changekind

import (
	"regexp"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

var (
	testStart = lazy.Regexp(
		`^\s*func (?:\([^)]*\) )?(?:Test|Fuzz|Example|test)|\bt\.Run\(|^\s*(?:async )?def test|^\s*class Test|\bfunction test`,
		`^\s*(?:it|test|specify|scenario|describe|context|It|Describe|Entry|it_behaves_like|include_examples)(?:\.\w+)*\s*[("'{]`,
		`^\s*(?:@(?:Test|ParameterizedTest|test|pytest\.mark\.parametrize)\b|\[(?:Test|Fact|Theory|TestMethod|TestCase|InlineData)\b|#\[(?:\w+::)?[tT]est|TEST\w*\(|Scenario)`,
		`^\s*(?:#\[(?:rstest|case)\b|mod \w*tests?\b)`,
	)
	// tableRow matches one case of a table-driven test.
	tableRow  = lazy.Regexp(`^\s*(?:[{(\[]\s*(?:["'\x60\d]|name:).*[})\]],|name:\s+".*",|"[^"]*":\s+\{.*)\s*$`)
	assertion = lazy.Regexp(
		`\b(?:[aA]ssert|refute|XCTAssert|EXPECT_|ASSERT_)\w*|\b(?:[eE]xpect\w*|verify\w*)\s*[({]|\bis_expected\b|\brequire\.[A-Z]`,
		`\.(?:[sS]hould\w*|must_\w+|andExpect)\b|\b[tb]\.(?:Error|Fatal|Fail)|\bpytest\.raises\b|^\s*(?:Then|And) `,
	)
	// alwaysTrue matches an assertion that cannot fail.
	alwaysTrue = lazy.Regexp(`(?i)\b(?:assert\w*(?:\.\w+)?|expect|require\.true)[!( ]+(?:t, )?(?:true|1)\s*(?:\)|$|== ?(?:true|1)\b)|\bor true\b|\|\| true\b`)
	commented  = lazy.Regexp(`^\s*(?://|#[^\[]|/\*|\* |--|import |from \S+ import |use )`)
)

// describeTest leaves a new skip for the weakened_tests detector to find.
func describeTest(change *policy.Change, kind pathkind.Kind) policy.Edit {
	const howItRuns = pathkind.TestName | pathkind.Source | pathkind.Fixture
	switch {
	case change.OldPath != "" && pathkind.Of(change.OldPath)&howItRuns != kind&howItRuns,
		!kind.Is(pathkind.Source) && change.Deletions > change.Additions, // in data and scripts any line may be a case
		change.Deletions > 0 && HasFewerTests(change.Hunks):
		return policy.Edit{Concern: policy.ConcernFewerTests}
	}
	return is(policy.TestEdits)
}

// HasFewerTests reports whether hunks of test code leave fewer tests, table rows or assertions.
func HasFewerTests(hunks []policy.Hunk) bool {
	return gain(hunks, testStart()) < 0 || gain(hunks, tableRow()) < 0 || gain(hunks, assertion()) < 0
}

// gain counts the added lines that match, less the removed ones.
func gain(hunks []policy.Hunk, counted *regexp.Regexp) int {
	total := 0
	for _, hunk := range hunks {
		for _, line := range hunk {
			if line.Kind == policy.Context || strings.TrimSpace(line.Text) == "" {
				continue
			}
			code, _, _ := strings.Cut(strings.Replace(line.Text[:min(len(line.Text), bytesPerLine)], " # ", " // ", 1), " // ")
			matches := len(counted.FindAllStringIndex(code, -1))
			switch {
			case matches == 0 || commented().MatchString(code) || alwaysTrue().MatchString(code):
			case line.Kind == policy.Added:
				total += matches
			default:
				total -= matches
			}
		}
	}
	return total
}
