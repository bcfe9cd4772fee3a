package contractfile_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/internal/outsidedata"
)

const everyKey = `version: 1
project: shop
principle: ask first
description: A shop.
examples: [one]
language: ja
mode: observe
floor: true
risk_levels:
  low: {description: harmless, examples: [typo], paths: &samples [examples/]}
  medium: {paths: [config/]}
  high: {paths: [keys/]}
high_risk_files: [infra/**]
rules:
  - &pricing
    name: pricing
    risk: high
    paths: [src/pricing/]
    exclude: ["*.md"]
    operations: [change, delete]
    adds: 'discount|tax'
    question: May the pricing rules change?
    description: Money.
  - {<<: *pricing, name: coupons, risk: deny}
detectors:
  auth: {exclude: *samples}
  network: false
auto_approve:
  - {risk: low, required_checks: [unit_tests_pass, lint]}
  - {risk: medium, authors: ["dependabot[bot]"], rules: [dependencies]}
checks:
  lint: ["lint*"]
require_human_approval:
  - {risk: high, required_packet: [summary], approvals: 2, barred: author, require_note: true, required_checks: [lint], confirm: browser}
approval_policy:
  require_human_approval: [change_database_schema]
always_deny: [run_production_delete]
expires_after: 1d12h
fallback_if_expired: reject
approval_valid_for: 90m
fallback_owners: ["@acme/leads", leads@example.com]
dependency_bots: []
branches: [release/*]
labels: true
carry_over: true
accept_reviews: true
standing_approvals: {max: 30d}
sample: 12.5%
break_glass: ["@acme/sre"]
strikes: {in_a_row: 3, in_30_days: 20}
slack: {channel: "#reviews"}
`

func validContract(t *testing.T, text string) *policy.Contract {
	t.Helper()
	contract, problems := contractfile.Parse([]byte(text))
	require.Empty(t, problems)
	return contract
}

func TestContractReadsEveryKey(t *testing.T) {
	t.Parallel()
	got := validContract(t, everyKey)
	assert.Equal(t, got, validContract(t, "\uFEFF---\r\n"+strings.ReplaceAll(everyKey, "\n", "\r\n")+"---\r\n"))

	var rules []string
	for _, r := range got.Rules {
		rules = append(rules, fmt.Sprint(r.Name, " ", r.Risk, " ", r.Paths, r.Exclude, r.Operations, r.Adds, " ", r.Question))
	}
	assert.Equal(t, []string{
		"low_risk_files low [examples/] [] [] <nil> ", "medium_risk_files medium [config/] [] [] <nil> ", "high_risk_files high [keys/ infra/**] [] [] <nil> ",
		"pricing high [src/pricing/] [*.md] [change delete] discount|tax May the pricing rules change?",
		"coupons deny [src/pricing/] [*.md] [change delete] discount|tax May the pricing rules change?",
	}, rules)
	assert.Equal(t, "map[auth:{false [examples/] {[] 0}} network:{true [] {[] 0}}]", fmt.Sprint(got.Detectors))

	schema := []policy.RuleName{policy.RuleSchema}
	got.Rules, got.Detectors, got.Operations = nil, nil, nil
	assert.Equal(t, &policy.Contract{
		Project: "shop", Principle: "ask first", About: policy.Level{Description: "A shop.", Examples: []string{"one"}},
		Language: policy.Japanese, Mode: policy.Observe, Floor: true,
		Levels: map[policy.Risk]policy.Level{policy.Low: {Description: "harmless", Examples: []string{"typo"}}, policy.Medium: {}, policy.High: {}},
		AutoApprove: []policy.AutoApproval{
			{Risk: policy.Low, RequiredChecks: []policy.CheckName{policy.UnitTestsPass, "lint"}, Except: schema},
			{
				Risk: policy.Medium, RequiredChecks: []policy.CheckName{policy.NoSecretDetected},
				Authors: []string{"dependabot[bot]"}, Rules: []policy.RuleName{policy.RuleDependencies}, Except: schema,
			},
		},
		Checks: map[policy.CheckName][]string{"lint": {"lint*"}},
		Requirements: map[policy.Risk]policy.Requirement{
			policy.Medium: contractfile.Default().Requirements[policy.Medium],
			policy.High: {
				Packet: []policy.Field{policy.Summary}, Approvals: 2, Barred: policy.BarAuthor, RequireNote: true,
				RequiredChecks: []policy.CheckName{"lint"}, Confirm: policy.ConfirmBrowser,
			},
		},
		DenyDestructive: true, ExpiresAfter: 36 * time.Hour, FallbackIfExpired: policy.FallbackReject, ApprovalValidFor: 90 * time.Minute,
		FallbackOwners: []policy.Owner{"@acme/leads", "leads@example.com"}, Branches: []string{"release/*"}, Labels: true,
		CarryOver: true, AcceptReviews: true, StandingMax: 720 * time.Hour, Sample: 0.125, BreakGlass: []policy.Owner{"@acme/sre"},
		Strikes: policy.Strikes{InARow: 3, In30Days: 20}, SlackChannel: "#reviews",
	}, got)
}

func TestWhatAContractLeavesOutIsTheDefault(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"version: 1", "", "# nothing yet\n", "high_risk_files:\nrules: []", "require_human_approval: [{risk: high}]"} {
		assert.Equal(t, contractfile.Default(), validContract(t, text), text)
	}
	medium := validContract(t, "auto_approve: [{risk: medium}]").AutoApprove
	require.Len(t, medium, 2)
	assert.Equal(t, contractfile.Default().AutoApprove[0], medium[0])
	for _, text := range []string{"auto_approve: []", "auto_approve:", "auto_approve: [refactor_private_function_with_tests]"} {
		assert.Empty(t, validContract(t, text).AutoApprove, text)
	}
}

func TestContractsThatPeopleAlreadyHave(t *testing.T) {
	t.Parallel()
	load := func(name string) *policy.Contract {
		return validContract(t, string(outsidedata.Read(t, "policies", name)))
	}

	files := load("high-risk-files.yml")
	assert.Equal(t, "[prisma/schema.prisma .github/workflows/** src/auth/** src/payment/** infra/**]", fmt.Sprint(files.Rules[0].Paths))
	assert.Equal(t, policy.High, files.Rules[0].Risk)
	assert.True(t, files.DenyDestructive)
	assert.Equal(t, policy.NamedOperation{Name: "ask_for_secret_in_chat", Treatment: policy.TreatDeny}, files.Operations[0])

	named := load("named-operations.yml")
	assert.Equal(t, []policy.AutoApproval{{
		Risk: policy.Low, RequiredChecks: []policy.CheckName{policy.NoSecretDetected}, Rules: []policy.RuleName{"docs", "tests"},
		Except: []policy.RuleName{"deletion", "schema", "auth", "payments", "network", "ci", "deploy"},
	}}, named.AutoApprove)
	assert.True(t, named.DenyDestructive)

	levels := load("risk-levels.yml")
	assert.Equal(t, []policy.CheckName{policy.UnitTestsPass, policy.NoSecretDetected, policy.NoProductionConfigChange}, levels.AutoApprove[0].RequiredChecks)
	assert.Equal(t, contractfile.Default().Requirements, levels.Requirements)
	assert.Len(t, levels.Levels[policy.High].Examples, 5)
	assert.True(t, levels.DenyDestructive)
}

// shapeMistakes maps contracts to their one problem. The schema refuses these too.
func shapeMistakes() map[string]string {
	return map[string]string{
		"version: 1\nhihg_risk_files: []":                      `2:1: unknown key "hihg_risk_files" in the contract; did you mean "high_risk_files"?`,
		"expiresAfter: 1d":                                     `1:1: unknown key "expiresAfter" in the contract; did you mean "expires_after"?`,
		"version: 2":                                           `1:10: version takes 1`,
		"- version: 1":                                         `1:1: the contract takes keys with values, but has a list`,
		"mode: Enforce":                                        `1:7: mode cannot be "Enforce"; did you mean "enforce"?`,
		"fallback_if_expired: approve":                         `1:22: fallback_if_expired cannot be "approve"; use one of: request_smaller_plan, reject`,
		"high_risk_files: infra/**":                            `1:18: high_risk_files takes a list, but has "infra/**"; write high_risk_files: ["infra/**"]`,
		"high_risk_files:\n  - \"*.{a,b}\"":                    `2:5: pattern "*.{a,b}" has { }`,
		"high_risk_files:\n  - \"!docs/\"":                     `2:5: pattern "!docs/" starts with !`,
		"high_risk_files:\n  - !docs/":                         `2:5: YAML reads "!docs/" as a tag`,
		"labels: maybe":                                        `1:9: labels takes true or false`,
		"expires_after: 7":                                     `1:16: "7" is not a duration in s, m, h or d; write a number and its unit`,
		"sample: 0.1":                                          `1:9: sample takes a share from 0% to 100%`,
		"sample: 101%":                                         `1:9: sample takes a share`,
		"slack:\n  channel: #reviews":                          `2:11: channel takes text, but has nothing; write it in quotes`,
		"standing_approvals: {}":                               `1:21: standing_approvals needs max`,
		"break_glass: [acme/sre]":                              `1:15: "acme/sre" is not an owner; write "@acme/sre"`,
		"rules: [{name: a, risk: low}]":                        `1:9: rule "a" has no condition`,
		"rules: [{name: a, paths: [a]}]":                       `1:9: a rule needs risk`,
		"rules: [{name: a, risk: low, paths: []}]":             `1:37: paths is empty`,
		"detectors: {governance: false}":                       `1:13: governance cannot be narrowed or switched off`,
		"detectors: {payment: false}":                          `1:13: detectors cannot be "payment"; did you mean "payments"?`,
		"auto_approve: [{risk: high}]":                         `1:23: high risk cannot be auto-approved`,
		"auto_approve: [{risk: medium, authors: []}]":          `1:40: authors is empty`,
		"auto_approve: [delete_file]":                          `1:16: delete_file cannot be auto-approved`,
		"auto_approve: [add_external_network_access]":          `1:16: add_external_network_access cannot be auto-approved`,
		"always_deny: [expose_secret_value]":                   `1:15: always_deny cannot be "expose_secret_value"; did you mean "expose_secret_values"?`,
		"always_deny: [delete_file]":                           `1:15: delete_file cannot be denied by name`,
		"require_human_approval: [run_production_delete]":      `1:26: run_production_delete cannot be approved`,
		"require_human_approval: [{risk: low}]":                `1:33: low risk has no requirements of its own`,
		"require_human_approval: [{risk: high, approvals: 0}]": `1:50: approvals takes a whole number from 1 to 10`,
		"checks: {no_secret_detected: [scan]}":                 `1:10: no_secret_detected is settled by the diff`,
	}
}

func TestContractMistakesArePlacedAndExplained(t *testing.T) {
	t.Parallel()
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for i := 1; i < 30; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	mistakes := map[string]string{
		"mode: enforce\nmode: observe":                                                  `2:1: duplicate key "mode"; merge it into the one on line 1`,
		"version: 1\nrules:\n  - name: a\n\trisk: low\n":                                `4:1: a tab is used for indentation; indent with spaces`,
		"version:\u00a01\nmode: enforce":                                                `1:9: a no-break or full-width space is used`,
		"version:1\nmode: enforce":                                                      `1:8: invalid YAML: mapping values are not allowed in this context; write a plain colon and a space`,
		"high_risk_files:\n\t- infra/":                                                  `2:1: a tab is used`,
		"version: 1\nhigh_risk_files:\n  - a/\n  - *.tf\nlabels: true":                  `4:5: invalid YAML: did not find expected alphabetic or numeric character; put the value in quotes`,
		"version: 1\n\nbreak_glass: [@acme/sre]":                                        `3:15: invalid YAML: found character that cannot start any token; put the value in quotes`,
		"version: 1\ndependency_bots: [dependabot[bot]]":                                `2:19: invalid YAML: did not find expected ',' or ']'; put the value in quotes`,
		"version: 1\nproject: a: b":                                                     `2:11: invalid YAML: mapping values are not allowed in this context; put text that holds a colon in quotes`,
		"version: 1\nrules:\n  - name: a\n    risk: low\n   paths: [a]":                 `5:4: invalid YAML: did not find expected '-' indicator; check the indentation`,
		"version: 1\n---\nmode: observe":                                                `2:1: a second YAML document starts here`,
		"rules: &r [*r]":                                                                `1:12: with its aliases expanded`,
		bomb.String():                                                                   `with its aliases expanded, the contract is over 1 MB`,
		strings.Repeat("#", contractfile.MaxBytes+1):                                    `1:1: the contract is larger than 256 KB`,
		"expires_after: 0s":                                                             `1:16: "0s" is not a duration from 1s to 3650d`,
		"rules: [{name: auth, risk: low, paths: [a]}]":                                  `1:16: the name "auth" belongs to a built-in detector`,
		"rules: [{name: a, risk: high, adds: '(?!x)'}]":                                 `1:37: error parsing regexp`,
		`rules: [{name: a, risk: high, adds: "\btax"}]`:                                 `1:37: in double quotes YAML turns \b into a backspace`,
		"rules: [{name: a, risk: high, adds: '/tax/i'}]":                                `1:37: adds takes no slashes`,
		`rules: [{name: a, risk: high, adds: "a\nb"}]`:                                  `1:37: adds is matched against one line`,
		"rules: [{name: a, risk: high, adds: '" + strings.Repeat("x{999}", 200) + "'}]": `1:37: with their repeats written out`,
		"branches: [refs/heads/main]":                                                   `1:12: a branch is named without refs/heads/; write "main"`,
		"branches: ['v[0-9]']":                                                          `1:12: pattern "v[0-9]" can use only`,
		"auto_approve: [low]":                                                           `1:16: low is a level, not an operation; write {risk: low}`,
		"auto_approve: false":                                                           `write auto_approve: [] for none`,
		"strikes: 3":                                                                    `its keys are in_30_days, in_a_row`,
		"auto_approve: [{risk: medium, rules: [auth]}]":                                 `1:39: "auth" cannot be auto-approved as medium risk`,
		"auto_approve: [{risk: low, required_checks: [lint]}]":                          `1:46: unknown check "lint"; map it to CI names under checks`,
		"require_human_approval: [{risk: high}, {risk: high}]":                          `1:40: high risk has two entries`,

		"detectors: {deletion: false}\nrequire_human_approval: [delete_file]":          `2:26: delete_file relies on a detector that is switched off`,
		"auto_approve: [docs_only_change]\nrequire_human_approval: [docs_only_change]": `2:26: docs_only_change is also under auto_approve`,
	}
	maps.Copy(mistakes, shapeMistakes())
	for text, want := range mistakes {
		contract, problems := contractfile.Parse([]byte(text))
		assert.Nil(t, contract, want)
		if assert.Len(t, problems, 1, want) {
			assert.Contains(t, problems[0].String(), want)
			assert.NotEmpty(t, problems[0].Suggestion, want)
		}
	}
}

func TestYAMLHabitsSwitchNothingOff(t *testing.T) {
	t.Parallel()
	contract := validContract(t, "rules:\n- name: tax\n  risk: high\n  adds: |\n    tax\nrequire_human_approval:\n- risk: high\n  required_packet:\n")
	assert.Regexp(t, contract.Rules[0].Adds, "tax = 1")
	assert.Equal(t, contractfile.Default().Requirements, contract.Requirements)
}

func TestContractProblemsHoldNoSecret(t *testing.T) {
	t.Parallel()
	token := "ghp" + "_" + "R7x2LqP9vZk4Tn8WbY3cHs6JdF1mGa5EuX0o"
	_, problems := contractfile.Parse([]byte("branches: " + token))
	require.Len(t, problems, 1)
	assert.NotContains(t, problems[0].String(), token)
}

func TestDurations(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"1s": "1s", "90m": "90m", "24h": "1d", "1d12h": "36h", "1.5h": "90m", "7D": "7d"} {
		duration, err := policy.ParseDuration(text)
		require.NoError(t, err)
		assert.Equal(t, want, policy.FormatDuration(duration))
	}
	for _, text := range []string{"", "7", "d", "-1d", "0d", "1w", "1M", "5ms", "7 days", "1e3s", "99999999999999999999d"} {
		_, err := policy.ParseDuration(text)
		assert.Error(t, err, text)
	}
}

func FuzzParseContract(f *testing.F) {
	f.Add(everyKey)
	for text := range shapeMistakes() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		contract, problems := contractfile.Parse([]byte(text))
		require.Equal(t, contract == nil, len(problems) > 0)
		for _, problem := range problems {
			require.Positive(t, min(problem.Line, problem.Column))
		}
		if contract == nil {
			return
		}
		for _, auto := range contract.AutoApprove {
			require.Contains(t, []policy.Risk{policy.Low, policy.Medium}, auto.Risk)
		}
		require.Len(t, contract.Requirements, 2)
		require.Positive(t, min(contract.Requirements[policy.Medium].Approvals, contract.Requirements[policy.High].Approvals))
	})
}
