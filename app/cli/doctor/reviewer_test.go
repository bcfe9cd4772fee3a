package doctor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/approval-gate/approval-gate/app/reviewer/reviewertest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestTheReviewerIsTried(t *testing.T) {
	t.Parallel()
	w, model := newWorld(t, sandbox.Options{}), api.New(t)
	w.require("approval-gate", w.App().ID, false)
	w.push(sandbox.Files{"approval.yml": "version: 1\nprinciple: Our own words.\nauto_approve: [{risk: medium, reviewer: true}]\n"})
	finds := func(problems int, words string) {
		t.Helper()
		report, text, err := w.examine("acme/shop")
		require.NoError(t, err)
		assert.Equal(t, problems, report.Problems(), text)
		assert.Contains(t, text, words)
		assert.NotContains(t, text, api.Key)
	}
	finds(1, "no reviewer is set up")
	w.reviewer = model.Config()
	finds(0, "gave a verdict")
	assert.NotContains(t, model.Requests()[0].Text(), "Our own words.")
	w.reviewer.Model = "mistyped"
	finds(1, "model_not_found")
}
