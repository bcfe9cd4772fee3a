package contractfile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
)

func TestKeysAboutPeopleAndThePullRequest(t *testing.T) {
	t.Parallel()
	const text = `
rules:
  - {name: pricing, risk: medium, removes: assert, approvals: 2, approvers: ["@acme/finance"]}
  - {name: large, risk: high, authors: [Agents, "@agents", "@kim", "@acme/interns"], min_lines: 800}
  - {name: marked, risk: medium, labels: [look, 2], title: '^Fix', bases: ["release/*"]}
detectors:
  auth: {approvers: ["@kim"]}
  dependencies: {approvals: 2}
  governance: {approvals: 3}
auto_approve:
  - {risk: medium, authors: [agents, "@acme/platform"], rules: [dependencies]}
remind_after: 1d
escalate_after: 3d
`
	require.NoError(t, validateAgainstSchema(t)(text))
	got := validContract(t, text)
	assert.Equal(t, []policy.NamedQuorum{
		{Rule: "pricing", Quorum: policy.Quorum{Approvers: []policy.Owner{"@acme/finance"}, Approvals: 2}},
		{Rule: policy.RuleAuth, Quorum: policy.Quorum{Approvers: []policy.Owner{"@kim"}, Approvals: 1}},
		{Rule: policy.RuleDependencies, Quorum: policy.Quorum{Approvals: 2}},
		{Rule: policy.RuleGovernance, Quorum: policy.Quorum{Approvals: 3}},
	}, got.Quorums())
	assert.Equal(t, []string{policy.Agents, "@agents", "kim", "@acme/interns"}, got.Rule("large").Authors)
	assert.Equal(t, []string{"look", "2"}, got.Rule("marked").Labels)
	assert.Equal(t, []policy.RuleName{"pricing", policy.RuleAuth, policy.RuleGovernance, "marked"}, got.AutoApprove[1].Except)
	assert.Equal(t, []time.Duration{24 * time.Hour, 72 * time.Hour}, []time.Duration{got.RemindAfter, got.EscalateAfter})
}

func TestMistakesAboutPeopleAndThePullRequest(t *testing.T) {
	t.Parallel()
	rule := func(keys string) string { return "rules: [{name: a, " + keys + "}]" }
	for text, want := range map[string]string{
		rule("risk: high, approvers: ['@kim']"):                                   "has no condition",
		rule("risk: high, paths: [a], approvers: '@kim'"):                         `write approvers: ["@kim"]`,
		rule("risk: high, paths: [a], approvers: []"):                             "approvers is empty",
		rule("risk: high, paths: [a], approvers: [acme/finance]"):                 `write "@acme/finance"`,
		rule("risk: high, paths: [a], approvers: [kim@example.com]"):              "whose an email address is",
		rule("risk: high, paths: [a], approvers: ['@kim', '@Kim'], approvals: 2"): "approvers names only 1",
		rule("risk: high, paths: [a], approvals: 0"):                              "from 1 to 10",
		rule("risk: low, paths: [a], approvals: 2"):                               "not for low risk",
		rule("risk: deny, paths: [a], approvers: ['@kim']"):                       "nobody can approve",
		rule("risk: low, labels: [safe]"):                                         "only raise",
		rule("risk: low, title: '^docs'"):                                         "only raise",
		rule("risk: low, min_lines: 5"):                                           "only raise",
		rule("risk: high, label: [hold]"):                                         `did you mean "labels"?`,
		rule("risk: high, title: '/wip/i'"):                                       "title takes no slashes",
		rule("risk: high, removes: '('"):                                          "missing closing )",
		rule("risk: high, removes: a, operations: [create]"):                      "can never match",
		rule("risk: high, authors: [acme/interns]"):                               `write "@acme/interns"`,
		rule("risk: high, bases: [refs/heads/main]"):                              `write "main"`,

		rule("risk: medium, labels: [ok]") + "\nauto_approve: [{risk: medium, rules: [a]}]": "cannot be auto-approved",

		"detectors: {docs: {approvers: ['@kim']}}":              "not for low risk",
		"detectors: {governance: {approvals: 2, exclude: [a]}}": "cannot be narrowed",
		"remind_after: 7d":                      "shorter than expires_after, which is 7d",
		"escalate_after: 2d\nexpires_after: 1d": "shorter than expires_after, which is 1d",
		"remind_after: tomorrow":                "not a duration",

		"policy:\n  approval: [a]\napproval_rules: [{name: a}]":     `1:1: "policy" belongs in a policy-bot file, not in a contract; translate its rules with docs/migrating.md`,
		"remote: acme/policies":                                     "policy-bot",
		"defaults: {}\npull_request_rules: [{name: a, actions: b}]": `2:1: "pull_request_rules" belongs in a Mergify file`,
		"queue_rules: []":                                           "Mergify",
		"policy: {auto_approve: []}":                                `unknown key "policy"`,
	} {
		_, problems := contractfile.Parse([]byte(text))
		if assert.Len(t, problems, 1, text) {
			assert.Contains(t, problems[0].String(), want)
		}
	}
}
