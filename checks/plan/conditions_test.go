package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// edited is a file whose lines are written as in a diff.
func edited(path string, lines ...string) policy.Change {
	change := policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Text, Hunks: []policy.Hunk{nil}}
	for i, line := range lines {
		change.Hunks[0] = append(change.Hunks[0], policy.Line{Kind: policy.LineKind(line[0]), Number: i + 1, Text: line[1:]})
		change.Additions, change.Deletions = change.Additions+strings.Count(line[:1], "+"), change.Deletions+strings.Count(line[:1], "-")
	}
	return change
}

func movedFrom(old string, change policy.Change) policy.Change {
	change.OldPath = old
	return change
}

// pullOf is kim's pull request with the label "look". Kim is in @acme/interns, and lee has pushed to it.
func pullOf(t *testing.T, contract string, changes ...policy.Change) plan.Input {
	t.Helper()
	kim := pr.Person{Login: "kim"}
	return plan.Input{
		Pull:      pr.Pull{Number: 1, State: pr.Open, Author: kim, Base: "release/1", Title: "Fix the till", Labels: []string{"Look"}},
		Contracts: contractOf(t, contract).Assess(changes), Authors: authors.Authors{Author: kim, Contributors: pr.People{{Login: "lee"}}},
		Facts: pr.Facts{Memberships: map[pr.Membership]bool{kim.In("@acme/interns"): true}},
	}
}

func TestConditions(t *testing.T) {
	t.Parallel()
	code, guide := edited("src/till.go", "+var a = 1", "-var total = 2"), edited("docs/a.md", "+One", "+Two")
	unread := policy.Change{FileChange: policy.FileChange{Path: "src/big.go", Operation: policy.Modify}}
	for _, tc := range []struct {
		rule    string
		changes []policy.Change
		want    policy.Risk
	}{
		{"risk: high, labels: [other, look]", []policy.Change{guide}, policy.High},
		{"risk: high, labels: [other]", []policy.Change{guide}, policy.Low},
		{"risk: high, labels: [look], paths: [src/]", []policy.Change{guide}, policy.Low},
		{"risk: deny, title: '^Fix', bases: ['release/*']", []policy.Change{guide}, policy.Deny},
		{"risk: deny, title: '^Fix', bases: [main]", []policy.Change{guide}, policy.Low},

		{"risk: high, authors: ['@ACME/interns']", []policy.Change{guide}, policy.High},
		{"risk: high, authors: [lee]", []policy.Change{guide}, policy.High},
		{"risk: high, authors: [agents, '@acme/staff']", []policy.Change{guide}, policy.Low},
		{"risk: low, authors: ['@acme/interns']", []policy.Change{code}, policy.Medium},
		{"risk: low, authors: ['@acme/interns', lee]", []policy.Change{code}, policy.Low},
		{"risk: low, bases: ['release/*'], paths: [src/]", []policy.Change{movedFrom("lib/till.go", code)}, policy.Medium},
		{"risk: low, bases: ['release/*']", []policy.Change{edited("src/auth/token.go", "+var a = 1")}, policy.High},

		{"risk: high, min_lines: 4", []policy.Change{code, guide}, policy.High},
		{"risk: high, min_lines: 5", []policy.Change{code, guide}, policy.Medium},
		{"risk: high, min_lines: 3, paths: [src/]", []policy.Change{code, guide}, policy.Medium},
		{"risk: deny, min_lines: 500", []policy.Change{unread}, policy.High},

		{"risk: high, removes: total", []policy.Change{code}, policy.High},
		{"risk: high, removes: 'var a'", []policy.Change{code}, policy.Medium},
		{"risk: high, removes: total, adds: 'var a'", []policy.Change{code}, policy.High},
		{"risk: high, removes: total, adds: 'var b'", []policy.Change{code}, policy.Medium},
		{"risk: deny, removes: total", []policy.Change{unread}, policy.High},
		{"risk: high, removes: total, paths: [lib/]", []policy.Change{movedFrom("lib/till.go", edited("src/till.go"))}, policy.High},
	} {
		in := pullOf(t, "rules: [{name: a, "+tc.rule+"}]", tc.changes...)
		cached := fmt.Sprint(in.Contracts.Assessments[0].Files)
		assert.Equal(t, tc.want, plan.Make(in).Risk, tc.rule)
		assert.Equal(t, cached, fmt.Sprint(in.Contracts.Assessments[0].Files), "the cached findings must stay as they are")
	}
}

func TestARemovedLineIsShownWithoutItsSecret(t *testing.T) {
	t.Parallel()
	token := "ghp_" + "wJ4mZ8qT1xLc7Rv2" + "Nb5Yh9Kd3Fs6Gp0AeUo4"
	p := plan.Make(pullOf(t, "rules: [{name: a, risk: high, removes: key}]", edited("docs/a.md", " Keys", "-key: "+token)))
	finding := p.Files[0].Findings[0]
	assert.Equal(t, []int{1, 2}, []int{finding.Line, finding.OldLine})
	assert.Contains(t, finding.Excerpt, "- key:")
	assert.NotContains(t, finding.Excerpt, token)
}

func TestAPlanNamesTheMembershipsItUses(t *testing.T) {
	t.Parallel()
	for contract, want := range map[string]int{
		"rules: [{name: a, risk: deny, authors: ['@acme/interns']}]":                2,
		"rules: [{name: a, risk: deny, authors: ['@acme/interns'], paths: [src/]}]": 0,
		"rules: [{name: a, risk: deny, authors: [agents, kim]}]":                    0,
		"auto_approve: [{risk: low, authors: ['@acme/interns']}]":                   2,
	} {
		assert.Len(t, plan.Make(pullOf(t, contract, edited("docs/a.md", "+One"))).Uses.Memberships, want, contract)
	}
}

func TestWhoEachNeedTakes(t *testing.T) {
	t.Parallel()
	const open = "\nauto_approve: [{risk: medium}]"
	code, token := edited("src/till.go", "+var a = 1"), edited("src/auth/token.go", "+var a = 1")
	for _, tc := range []struct {
		contract string
		change   policy.Change
		want     []string
	}{
		{"rules: [{name: a, risk: medium, paths: [src/], approvers: ['@fay']}]" + open, code, []string{" 1 [{[@fay] 1}]"}},
		{"rules: [{name: a, risk: medium, paths: [src/], approvals: 2}]" + open, code, []string{" 2 []"}},
		{"rules: [{name: a, risk: medium, labels: [look]}]" + open, code, []string{" 1 []"}},
		{"rules: [{name: a, risk: medium, paths: [src/], approvers: ['@fay']}]\nauto_approve: [{risk: medium, rules: [a]}]", code, nil},
		{"rules: [{name: a, risk: medium, authors: [lee]}]\nauto_approve: [{risk: medium, rules: [a]}]", code, []string{" 1 []"}},
		{"rules: [{name: a, risk: medium, paths: [src/], approvers: ['@fay']}]", token, []string{"auth 1 [{[@fay] 1}]"}},
		{"rules: [{name: a, risk: high, paths: [src/], approvers: ['@fay']}]", token, []string{"a 1 [{[@fay] 1}]", "auth 1 []"}},
		{"rules: [{name: a, risk: high, labels: [look]}]\nrequire_human_approval: [{risk: medium, approvals: 3}]", code, []string{"a 3 []"}},
	} {
		var got []string
		for _, need := range plan.Make(pullOf(t, tc.contract, tc.change)).Needs {
			got = append(got, fmt.Sprint(need.Rule, " ", need.Requirements.Approvals, " ", need.Requirements.Quorums))
		}
		assert.ElementsMatch(t, tc.want, got, tc.contract)
	}
}

func TestApproversAreAskedWhateverRaisedTheRisk(t *testing.T) {
	t.Parallel()
	const contract = "rules: [{name: a, risk: medium, paths: [src/], approvers: ['@fay']}]"
	stated, unlisted := pullOf(t, contract, edited("src/till.go", "+var a = 1")), pullOf(t, contract, edited("docs/a.md", "+One"))
	stated.Packet.StatedRisk, unlisted.Diff.Incomplete = policy.High, true
	for _, in := range []plan.Input{stated, unlisted} {
		needs := plan.Make(in).Needs
		require.Len(t, needs, 1)
		assert.Equal(t, []policy.Owner{"@fay"}, needs[0].Requirements.Approvers())
	}
}

func TestTheFingerprintFollowsTheApprovers(t *testing.T) {
	t.Parallel()
	fingerprint := func(keys, more string) string {
		return plan.Make(pullOf(t, "rules: [{name: a, risk: high, paths: [src/]"+keys+"}]\n"+more, edited("src/till.go", "+var a = 1"))).Needs[0].Fingerprint
	}
	both := fingerprint(", approvers: ['@fay', '@gil']", "")
	assert.Equal(t, both, fingerprint(", approvers: ['@Gil', '@fay']", "remind_after: 1d\nescalate_after: 2d"))
	all := []string{
		both, fingerprint("", ""), fingerprint(", approvals: 2", ""), fingerprint(", approvers: ['@fay']", ""),
		fingerprint(", approvers: ['@fay', '@gil'], approvals: 2", ""),
	}
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(all))), len(all))
}
