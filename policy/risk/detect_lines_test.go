package risk_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
)

// written reads a change as rules write their examples: a path, a space, and the lines of a hunk.
func written(example string) policy.Change {
	path, diff, _ := strings.Cut(strings.TrimSuffix(example, "\n"), " ")
	return edited(path, strings.Split(diff, "\n")...)
}

func TestEveryLineRuleFindsItsExampleAndNotItsNearMiss(t *testing.T) {
	t.Parallel()
	for _, group := range linerule.Groups() {
		finds := func(example string) bool {
			return slices.ContainsFunc(assessOne(contractfile.Default(), written(example)).Findings, func(finding policy.Finding) bool {
				return finding.Rule == group.Detector && (finding.Subject == group.Topic || group.Detector == policy.RuleLicense)
			})
		}
		for _, rule := range group.Rules {
			assert.True(t, finds(rule.Example), "%s misses %s", group.Topic, rule.Example)
			assert.False(t, finds(rule.NearMiss), "%s finds %s", group.Topic, rule.NearMiss)
		}
	}
}

// needsPerson reports whether no auto_approve entry can pass the file.
func needsPerson(file policy.FileRisk) bool {
	return file.Risk.Rank() >= policy.High.Rank() || file.Has(policy.RuleSensitive) || file.Has(policy.RuleLicense)
}

func TestRiskCases(t *testing.T) {
	t.Parallel()
	cases, err := os.ReadFile("../../testdata/risk-cases.jsonl")
	require.NoError(t, err)
	random := strings.NewReplacer("{random, with ! and @}", "q7!Rv"+"m2@XeLp9", "{random letters and digits}", "Hn4Tq"+"wZr8bKd")
	for row := range bytes.Lines(cases) {
		var c struct {
			Path, Expect string
			Diff         []string
		}
		require.NoError(t, json.Unmarshal([]byte(random.Replace(string(row))), &c))
		file := assessOne(contractfile.Default(), edited(c.Path, c.Diff...))
		assert.True(t, map[string]bool{
			"denied": file.Risk == policy.Deny, "not denied": file.Risk != policy.Deny,
			"high": file.Risk == policy.High, "not high": file.Risk.Rank() < policy.High.Rank(),
			"never unattended": needsPerson(file), "ordinary": !needsPerson(file),
			"sensitive": file.Risk == policy.Medium && needsPerson(file),
		}[c.Expect], "%sgot %+v", row, file.Findings)
	}
}

func TestAGuardThatMovesIsNotRemoved(t *testing.T) {
	t.Parallel()
	const guard = "  if (!isAdmin(user)) throw new Forbidden()"
	for to, want := range map[string]policy.Risk{
		"src/b.js +" + guard: policy.Medium,
		"src/b.js +if (!isAdmin(u)) { throw new Forbidden() }": policy.Medium,
		"src/b.js +//" + guard:                                 policy.High,
		"src/b.js +log('" + "isAdmin is Forbidden')":           policy.High,
		"src/b.test.js +" + guard:                              policy.High,
		"docs/b.md +" + guard:                                  policy.High,
		"examples/b.js +" + guard:                              policy.High,
		"src/b.js " + " " + guard + "\n+x()":                   policy.High,
	} {
		from := risk.Assess(contractfile.Default(), []policy.Change{written("src/a.js -" + guard), written(to)})[0]
		assert.Equal(t, want, from.Risk, to)
		assert.True(t, needsPerson(from), to)
	}
	twice := risk.Assess(contractfile.Default(), []policy.Change{written("a.js -" + guard), written("b.js -" + guard), written("c.js +" + guard)})
	assert.Equal(t, policy.High, twice[1].Risk, "one guard stands in for one")
}

func TestARemovedLineIsPlacedInBothFiles(t *testing.T) {
	t.Parallel()
	change := edited("a.py")
	change.Hunks = []policy.Hunk{{
		{Kind: policy.Context, Number: 20, Text: ""},
		{Kind: policy.Removed, Number: 7, Text: "@login_required"},
		{Kind: policy.Context, Number: 21, Text: "def orders(request):"},
	}}
	assert.Equal(t, []policy.Finding{{
		Rule: policy.RuleProtection, Risk: policy.High, Detail: policy.DetailRemoved, Subject: "access_check",
		Line: 21, OldLine: 7, Excerpt: "- @login_required",
	}}, assessOne(contractfile.Default(), change).Findings)
}

func TestACutListKeepsTheWorstAndCountsTheRest(t *testing.T) {
	t.Parallel()
	script := strings.Repeat("ALTER TABLE a DROP COLUMN b;\nDROP TABLE tmp_import;\n", 6) + "DROP TABLE customers;"
	findings := assessOne(contractfile.Default(), created("migrations/1.sql", script)).Findings
	assert.Equal(t, policy.Finding{Rule: policy.RuleSchema, Risk: policy.High, Line: 13, Excerpt: "DROP TABLE customers;", More: 3}, findings[0])

	own := contractOf(t, "rules: [{name: todo, risk: high, adds: TODO}]")
	assert.Equal(t, 15, assessOne(own, created("a.go", strings.Repeat("TODO\n", 25))).Findings[0].More)
}

func TestARemovedSecretIsNotShown(t *testing.T) {
	t.Parallel()
	file := assessOne(contractfile.Default(), written(`a.js -requireAdmin("`+fakeGitHubToken()+`")`))
	assert.Equal(t, `- requireAdmin("[redacted]")`, file.Findings[0].Excerpt)
}

func FuzzLineRules(f *testing.F) {
	for _, group := range linerule.Groups() {
		f.Add(group.Rules[0].Example, "if (!isAdmin(user) || a) return")
	}
	f.Fuzz(func(t *testing.T, example, other string) {
		path, diff, _ := strings.Cut(example, " ")
		lines := slices.DeleteFunc(strings.Split(diff, "\n"), func(line string) bool { return line == "" || !strings.ContainsAny(line[:1], "+- ") })
		if len(lines) == 0 {
			t.Skip()
		}
		change := edited(path, lines...)
		// Another file can show that a guard moved, but never lets the change pass.
		beside := risk.Assess(contractfile.Default(), []policy.Change{change, created("src/b.js", other), edited("src/c.js", "-"+strings.ReplaceAll(other, "\n", " "))})
		if needsPerson(assessOne(contractfile.Default(), change)) {
			require.True(t, needsPerson(beside[0]))
		}
	})
}
