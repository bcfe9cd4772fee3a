package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const starterEntry = "{risk: medium, changes: [translations, styles, images, test_edits, own_version, patch_update, minor_update, pin_update], max_lines: 5}"

func contractOf(t *testing.T, text string) plan.ContractFiles {
	t.Helper()
	file := plan.ReadContract(plan.FaultRepository, "approval.yml", "", []byte(text))
	require.Nil(t, file.Fault)
	return plan.ContractFiles{Own: file}
}

func forecastOf(contracts plan.Contracts) plan.Plan {
	return plan.Make(plan.Input{Pull: pr.Pull{State: pr.Open}, Contracts: contracts, Forecast: true})
}

func passes(p plan.Plan) bool { return p.Passable() && len(p.Needs) == 0 }

func TestWhatKeepsAFileFromPassing(t *testing.T) {
	t.Parallel()
	medium := func(edit policy.Edit, rules ...policy.RuleName) policy.FileRisk {
		file := policy.FileRisk{FileChange: policy.FileChange{Path: "a", Operation: policy.Modify}, Risk: policy.Medium, Edit: edit}
		for _, rule := range rules {
			file.Findings = append(file.Findings, policy.Finding{Rule: rule, Risk: policy.Medium})
		}
		return file
	}
	small, styles := policy.Edit{Lines: 1}, policy.Edit{Lines: 99, Kinds: []policy.ChangeKind{policy.Styles}}
	patch := policy.Edit{Lines: 2, Kinds: []policy.ChangeKind{policy.PatchUpdate}}
	for _, tc := range []struct {
		entry string
		file  policy.FileRisk
		want  policy.ObstacleReason
	}{
		{starterEntry, medium(small, policy.RuleOther), ""},
		{starterEntry, medium(styles, policy.RuleOther), ""},
		{starterEntry, medium(policy.Edit{Lines: 6}, policy.RuleOther), policy.BecauseOverLimit},
		{starterEntry, medium(styles, policy.RuleSensitive), policy.BecauseRule},
		{starterEntry, medium(small, policy.RuleLicense), policy.BecauseRule},
		{starterEntry, medium(small, policy.RuleSchema), policy.BecauseAnySize},
		{starterEntry, medium(styles, policy.RuleFileMode), policy.BecauseAnySize},
		{starterEntry, medium(small, policy.RuleDependencies), policy.BecauseAnySize},
		{starterEntry, medium(policy.Edit{Concern: policy.ConcernMarkup}, policy.RuleOther), policy.BecauseConcern},
		{"{risk: medium, max_lines: 5, required_checks: []}", medium(small, policy.RuleBinary), policy.BecauseAnySize},
		{"{risk: medium, max_lines: 5}", medium(patch, policy.RuleDependencies), policy.BecauseUnlistedKind},
		{"{risk: medium, max_lines: 5}", medium(policy.Edit{Concern: policy.ConcernUnreadable}, policy.RuleDependencies), policy.BecauseAnySize},
		{"{risk: medium, changes: [styles]}", medium(small, policy.RuleOther), policy.BecauseNoKind},
		{"{risk: medium, changes: [styles], rules: [dependencies]}", medium(styles, policy.RuleOther), policy.BecauseUnlistedRule},
		{"{risk: medium}", medium(policy.Edit{Lines: 9999, Concern: policy.ConcernUnreadable}, policy.RuleDependencies, policy.RuleSchema), ""},
		{"{risk: medium}", medium(small, policy.RuleSensitive), policy.BecauseRule},
	} {
		contracts := contractOf(t, "auto_approve: ["+tc.entry+"]").InForce(nil)
		contracts.Assessments[0].Files = []policy.FileRisk{tc.file}
		p := forecastOf(contracts)
		if assert.Equal(t, tc.want == "", passes(p), "%+v", tc); !passes(p) {
			assert.Equal(t, tc.want, p.Files[0].Obstacle.Reason, "%+v", tc)
			assert.Equal(t, []policy.Obstacle{*p.Files[0].Obstacle}, p.Needs[0].Obstacles)
		}
	}
}

// An assertion added to a test can make up for a removed one, so no line is added to tests.
func TestAddingAFileOrALineNeverMakesAChangePass(t *testing.T) {
	t.Parallel()
	contracts := []plan.ContractFiles{
		contractOf(t, "auto_approve: ["+starterEntry+"]"),
		contractOf(t, "auto_approve: [{risk: medium, changes: [translations]}, {risk: medium, max_lines: 3}, {risk: medium, rules: [dependencies]}]"),
	}
	paths := []string{"src/cart.go", "src/list.py", "locales/fr.yml", "app.css", "logo.svg", "README.md", "go.sum", "src/auth/a.go", "cart_test.go"}
	texts := []string{"x = 1", "", "a: Bonjour", "<script>go()</script>", "a: https://acme.test/", "a v1.0.0 h1:a=", "assert.True(t, ok)", "eval(input)"}
	random := rand.New(rand.NewPCG(12, 40))
	withLine := func(change policy.Change, kind policy.LineKind) policy.Change {
		line := policy.Line{Kind: kind, Number: len(change.Hunks[0]) + 1, Text: texts[random.IntN(len(texts))]}
		change.Hunks = []policy.Hunk{append(slices.Clone(change.Hunks[0]), line)}
		if kind == policy.Added {
			change.Additions++
		} else {
			change.Deletions++
		}
		return change
	}
	passed, stopped := 0, 0
	for range 400 {
		contract, order := contracts[random.IntN(len(contracts))], random.Perm(len(paths))
		var changes []policy.Change
		for wasStopped := false; len(changes) < 4; {
			if last := len(changes) - 1; last >= 0 && changes[last].Path != "cart_test.go" && random.IntN(2) == 0 {
				changes[last] = withLine(changes[last], policy.Added)
			} else {
				file := policy.FileChange{Path: paths[order[len(changes)]], Operation: policy.Modify}
				empty := policy.Change{FileChange: file, Content: policy.Text, Hunks: []policy.Hunk{nil}}
				changes = append(changes, withLine(empty, []policy.LineKind{policy.Added, policy.Added, policy.Removed}[random.IntN(3)]))
			}
			if !passes(forecastOf(contract.Assess(changes))) {
				wasStopped, stopped = true, stopped+1
				continue
			}
			require.False(t, wasStopped, fmt.Sprint(changes))
			passed++
		}
	}
	assert.Greater(t, min(passed, stopped), 200, "both outcomes are common")
}
