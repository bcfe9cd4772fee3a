package amend_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/ledger/amend"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
)

const awkward = "site/[lang] x/login/{a}*b.ts"

func loginFiles() amend.Pass {
	return amend.Pass{Files: []string{awkward}, Detector: policy.RuleAuth, Checks: []policy.CheckName{policy.NoSecretDetected, policy.UnitTestsPass}}
}

func TestAdditionsKeepTheContractsCommentsAndLayout(t *testing.T) {
	t.Parallel()
	pass := loginFiles()
	pass.Files = []string{"src/login.go"}
	text, err := pass.AddTo(`version: 1 # ours

auto_approve:
- risk: low   # docs
  required_checks: [unit_tests_pass]

# Keep this short.
detectors:
    network: false
`)
	require.NoError(t, err)
	assert.Equal(t, `version: 1 # ours

auto_approve:
- risk: low   # docs
  required_checks: [unit_tests_pass]
- risk: medium
  rules: [routine]
  required_checks: [no_secret_detected, unit_tests_pass]

# Keep this short.
detectors:
    network: false
    auth:
      exclude:
        - /src/login.go
rules:
  - name: routine
    risk: medium
    paths:
      - /src/login.go
`, text)
}

func TestContractsAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"the least":         "version: 1",
		"on Windows":        "\uFEFFversion: 1\r\nrules:\r\n  - {name: routine, risk: high, paths: [x/]}\r\n",
		"in brackets":       "{version: 1, project: 店, rules: [], detectors: {auth: {exclude: [a/]}}, auto_approve: [{risk: low}]}\n",
		"under another key": "version: 1\napproval_policy:\n  auto_approve:\n    - {risk: low, required_checks: [unit_tests_pass]}\n",
		"indented":          "---\n  version: 1\n  principle: |\n    Ask.\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			amended, err := loginFiles().AddTo(text)
			require.NoError(t, err)
			assert.Equal(t, strings.Contains(text, "\r"), strings.Count(amended, "\r\n") == strings.Count(amended, "\n"))
			contract, problems := contractfile.Parse([]byte(amended))
			require.Empty(t, problems)
			for path, want := range map[string]policy.Risk{awkward: policy.Medium, strings.Replace(awkward, "*", "b", 1): policy.High} {
				change := policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Text}
				assert.Equal(t, want, risk.Assess(contract, []policy.Change{change})[0].Risk, path)
			}
		})
	}
}

func TestAnAdditionThatWouldChangeMoreIsRefused(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"low risk would pass too":         "version: 1\nauto_approve: []\n",
		"another entry asks for no CI":    "version: 1\nauto_approve: [{risk: medium}]\n",
		"another detector shares a list":  "version: 1\ndetectors:\n  auth: &both\n    exclude: [a/]\n  ci: *both\n",
		"it would cut free text in two":   "version: 1\nprinciple: |\n  Ask.\n  # Always.\n",
		"the contract is invalid already": "version: 1\nrulez: []\n",
	} {
		amended, err := loginFiles().AddTo(text)
		assert.Error(t, err, "%s:\n%s", name, amended)
	}
}
