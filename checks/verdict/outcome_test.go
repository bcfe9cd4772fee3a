package verdict_test

import (
	"testing"

	"github.com/alecthomas/assert/v2"

	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

func TestGreenNeedsAGroundForEveryFile(t *testing.T) {
	t.Parallel()
	type change = func(*decision.Context, *decision.Queue)
	for name, test := range map[string]struct {
		change change
		want   pr.Outcome
	}{
		"as approved":                    {func(*decision.Context, *decision.Queue) {}, pr.Approved},
		"the decision is lost":           {func(_ *decision.Context, q *decision.Queue) { *q = decision.Queue{} }, pr.NeedsApproval},
		"the decision is another head's": {func(_ *decision.Context, q *decision.Queue) { q.Decisions[0].Head = "bbbbbbbb" }, pr.NeedsApproval},
		"the plan forgets the need":      {func(c *decision.Context, _ *decision.Queue) { c.Plan.Needs = nil }, pr.NeedsApproval},
		"the plan forgets the low file":  {func(c *decision.Context, _ *decision.Queue) { c.Plan.Exempt = nil }, pr.NeedsApproval},
		"no plan was made":               {func(c *decision.Context, _ *decision.Queue) { c.Plan.Made = false }, pr.NeedsApproval},
		"an /ask is lost":                {func(_ *decision.Context, q *decision.Queue) { q.Asks = []pr.DecisionID{"DQ-2026-002"} }, pr.NeedsApproval},
		"CI has not passed":              {func(c *decision.Context, _ *decision.Queue) { c.Plan.Checks = []ci.Check{{Name: "tests"}} }, pr.WaitingForChecks},
		"it is closed":                   {func(c *decision.Context, _ *decision.Queue) { c.Pull.State = pr.Closed }, ""},
		"another pull request rejects it": {func(_ *decision.Context, q *decision.Queue) {
			block := checkstest.Answer("lead", command.Reject, 2)
			block.Pull, block.Decision = 2, "DQ-2026-009"
			q.Add(block)
		}, pr.Rejected},
	} {
		c, q := checkstest.Asked(checkstest.Input(t, "", "src/a.go", "docs/a.md"))
		q.Record(c, checkstest.Answer("lead", command.Approve, 1))
		q = decision.Settle(c, q)
		test.change(&c, q)
		v := verdict.Of(c, q, "main")
		assert.Equal(t, test.want, v.Outcome, name)
		assert.Equal(t, test.want == pr.Approved, v.Conclusion() == verdict.Success, name)
	}
}
