package answer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Without an approver's rights their decision reads as waiting, and /reopen with no id would end it.
func TestReopenUsesTheRightsOfThoseWhoApproved(t *testing.T) {
	t.Parallel()
	c, q := checkstest.Asked(checkstest.Input(t, "", "src/auth/a.go"))
	approval := checkstest.Answer("owner", command.Approve, 1)
	q.Add(approval)
	thread := pr.Thread{Comments: []pr.Comment{{
		Ref: pr.CommentRef{Kind: pr.IssueComment, ID: 99}, Author: checkstest.Person("author"), Body: "/reopen", CreatedAt: c.Now,
	}}}

	result := answer.Apply(answer.Input{Context: c, Comments: pr.NewComments(thread, c.Facts)}, q, answer.Memory{})
	assert.Contains(t, result.Uses.Memberships, approval.By.In("@acme/security"))
}
