package answer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestWhatACommentDoes(t *testing.T) {
	t.Parallel()
	const id = " DQ-2026-001"
	for name, test := range map[string]struct {
		// said are comments in order, each "login: text". A login may end in " (app)", " (changes)" or " (pressed)".
		said    []string
		status  decision.Status
		refusal command.Reason
	}{
		"an approval":                {[]string{"owner: /approve" + id}, decision.StatusApproved, ""},
		"with no id":                 {[]string{"owner: /approve"}, decision.StatusWaiting, command.ReasonNoID},
		"with another commit":        {[]string{"owner: /approve" + id + " 1234567"}, decision.StatusWaiting, command.ReasonWrongSHA},
		"by a stranger":              {[]string{"stranger: /approve" + id}, decision.StatusWaiting, command.ReasonNoWrite},
		"through an App":             {[]string{"owner (app): /approve" + id}, decision.StatusWaiting, command.ReasonViaApp},
		"pressed on the page":        {[]string{"owner (pressed): /approve" + id}, decision.StatusApproved, ""},
		"a press vouches once":       {[]string{"owner (pressed): /approve" + id, "owner: /revoke", "owner (app): /approve" + id}, decision.StatusWaiting, command.ReasonViaApp},
		"a near miss":                {[]string{"owner: /approved" + id}, decision.StatusWaiting, command.ReasonMisspelled},
		"a rejection outweighs":      {[]string{"owner: /approve" + id, "colleague: /reject no"}, decision.StatusRejected, ""},
		"a rejection through an App": {[]string{"owner (app): /reject" + id}, decision.StatusRejected, ""},
		"approving a rejected one":   {[]string{"owner: /reject", "owner: /approve" + id}, decision.StatusRejected, command.ReasonBlocked},
		"reopened by its rejecter":   {[]string{"owner: /reject", "owner: /reopen"}, decision.StatusSuperseded, ""},
		"reopened by an admin":       {[]string{"owner: /reject" + id, "admin: /reopen" + id}, decision.StatusSuperseded, ""},
		"reopened by another owner":  {[]string{"owner: /reject", "colleague: /reopen"}, decision.StatusRejected, command.ReasonNotBlocker},
		"changes requested":          {[]string{"owner: /approve" + id, "owner (changes): No."}, decision.StatusRejected, ""},
		"and approved since":         {[]string{"owner (changes): No.", "owner: /approve" + id}, decision.StatusApproved, ""},
		"by someone who owns none":   {[]string{"writer (changes): No."}, decision.StatusWaiting, ""},
	} {
		c, q := checkstest.Asked(checkstest.Input(t, "", "src/auth/a.go"))
		in := answer.Input{Context: c, HeadSince: checkstest.Now()}
		var thread pr.Thread
		for i, line := range test.said {
			who, text, _ := strings.Cut(line, ": ")
			login, how, _ := strings.Cut(who, " ")
			comment := pr.Comment{
				Ref: pr.CommentRef{Kind: pr.IssueComment, ID: int64(i + 2)}, Author: checkstest.Person(login), Body: text,
				CreatedAt: checkstest.Now().Add(time.Duration(i+1) * time.Minute), ViaApp: how == "(app)" || how == "(pressed)",
			}
			switch how {
			case "(changes)":
				comment.Ref.Kind, comment.Review, comment.Commit = pr.Review, pr.ReviewChanges, checkstest.Head
			case "(pressed)":
				in.Signals.Presses = []answer.Press{{Decision: "DQ-2026-001", By: comment.Author, At: comment.CreatedAt}}
			}
			thread.Comments, c.Facts.Comments[comment.Ref] = append(thread.Comments, comment), &comment
		}
		in.Comments = pr.NewComments(thread, c.Facts)

		result := answer.Apply(in, q, answer.Memory{})
		assert.Equal(t, test.status, decision.Settle(c, result.Queue).Decisions[0].Status, name)
		var refusal command.Reason
		for _, reply := range result.Replies {
			refusal = reply.Refusals[0].Reason
		}
		assert.Equal(t, test.refusal, refusal, name)
		assert.Empty(t, answer.Apply(in, result.Queue, result.Memory).Replies, "%s: each comment is judged once", name)
	}
}
