package risk_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/internal/outsidedata"
)

type labelledCommit struct {
	SHA        string
	Label      policy.Risk
	NeedsDiff  bool `json:"needs_diff"`
	Borderline bool
	Files      []struct {
		Path, Status         string
		PreviousPath         string `json:"previous_path"`
		Additions, Deletions int
	}
}

// risk goes by paths and line counts, as the corpus has no text.
func (c labelledCommit) risk() policy.Risk {
	var risk policy.Risk
	for _, file := range c.Files {
		change := withoutText(file.Path, policy.Modify, policy.Planned)
		change.OldPath, change.Additions, change.Deletions = file.PreviousPath, file.Additions, file.Deletions
		switch file.Status {
		case "added":
			change.Operation = policy.Create
		case "removed", "deleted":
			change.Operation = policy.Delete
		}
		risk = risk.Max(assessOne(contractfile.Default(), change).Risk)
	}
	return risk
}

func TestAssessAgreesWithCorpus(t *testing.T) {
	t.Parallel()
	table := map[policy.Risk]map[policy.Risk]int{policy.Low: {}, policy.Medium: {}, policy.High: {}}
	rows := 0
	for line := range bytes.Lines(outsidedata.Read(t, "corpus", "changes.jsonl")) {
		var commit labelledCommit
		require.NoError(t, json.Unmarshal(line, &commit))
		if commit.NeedsDiff {
			continue
		}
		rows++
		risk := commit.risk()
		assert.False(t, risk == policy.Low && commit.Label != policy.Low, "%s came out low", commit.SHA)
		if commit.Borderline {
			continue
		}
		table[commit.Label][risk]++
		if (risk == policy.High) != (commit.Label == policy.High) {
			t.Logf("%s is labelled %s and came out %s", commit.SHA, commit.Label, risk)
		}
	}
	t.Logf("%d rows; without the borderline ones, by label and result: %v", rows, table)
	total := func(label policy.Risk) int {
		return table[label][policy.Low] + table[label][policy.Medium] + table[label][policy.High]
	}
	require.Positive(t, total(policy.High))
	assert.GreaterOrEqual(t, 10*table[policy.High][policy.High], 9*total(policy.High))
	assert.LessOrEqual(t, 10*(table[policy.Low][policy.High]+table[policy.Medium][policy.High]), total(policy.Low)+total(policy.Medium))
}
