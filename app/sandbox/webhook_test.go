package sandbox_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestEachActionSendsGitHubsEvents(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	var (
		pull    *sandbox.PullRequest
		comment *sandbox.Comment
	)
	for _, step := range []struct {
		action     func()
		events     []string
		path, want string // in the last event's payload
	}{
		{func() { pull = w.open() }, []string{"push", "check_suite.requested", "pull_request.opened"}, "pull_request.created_at", "2026-03-01T12:00:00Z"},
		{func() { pull.Push(w.owner) }, []string{"push", "check_suite.requested", "pull_request.synchronize"}, "sender.login", "security-owner"},
		{func() { pull.EditBody(w.author, "new") }, []string{"pull_request.edited"}, "pull_request.body", "new"},
		{func() { w.repo.SetBranch(w.author, "release", "main") }, []string{"push", "check_suite.requested"}, "check_suite.status", "queued"},
		{func() { pull.Retarget(w.author, "release") }, []string{"pull_request.edited"}, "changes.base.ref.from", "main"},
		{func() { pull.SetDraft(w.author, true) }, []string{"pull_request.converted_to_draft"}, "pull_request.draft", "true"},
		{func() { pull.Assign(w.author, w.owner) }, []string{"pull_request.assigned"}, "pull_request.assignees.0.login", "security-owner"},
		{
			func() { comment = pull.CommentThrough(w.OtherApp("agent"), w.owner, "hi") },
			[]string{"issue_comment.created"}, "[comment.user.type,comment.performed_via_github_app.slug]", `["User","agent"]`,
		},
		{
			func() { comment.Edit(w.author, "bye") },
			[]string{"issue_comment.edited"}, "[sender.login,comment.user.login,changes.body.from]", `["author","security-owner","hi"]`,
		},
		{func() { comment.Delete(w.author) }, []string{"issue_comment.deleted"}, "issue.number", "1"},
		{func() { comment = pull.Review(w.owner, sandbox.Approve, "") }, []string{"pull_request_review.submitted"}, "review.state", "approved"},
		{func() { comment.Dismiss(w.author) }, []string{"pull_request_review.dismissed"}, "review.state", "dismissed"},
		{
			func() { pull.ReviewComment(w.owner, "README.md", "why") },
			[]string{"pull_request_review.submitted", "pull_request_review_comment.created"}, "comment.body", "why",
		},
		{
			func() { w.repo.ReportCI(pull.Head(), "test", sandbox.Failure) },
			[]string{"check_run.created", "check_run.completed", "check_suite.completed"}, "check_suite.pull_requests.0.number", "1",
		},
		{func() { w.repo.SetStatus(w.author, pull.Head(), "lint", sandbox.Pending) }, []string{"status"}, "state", "pending"},
		{func() { w.repo.DeleteBranch(w.author, pull.Branch) }, []string{"pull_request.closed", "push"}, "deleted", "true"},
		{func() { w.team.Remove(w.owner) }, []string{"membership.removed"}, "team.slug", "security"},
		{func() { w.repo.GrantTeam(w.team, sandbox.None) }, []string{"team.removed_from_repository"}, "repository.name", "shop"},
		{func() { w.repo.Rename("store") }, []string{"repository.renamed"}, "changes.repository.name.from", "shop"},
		{w.installation.Suspend, []string{"installation.suspend"}, "repositories.0.name", "store"},
		{func() { w.open() }, nil, "", ""},
		{w.installation.Unsuspend, []string{"installation.unsuspend"}, "installation.suspended_at", ""},
		{func() { w.installation.Remove(w.repo) }, []string{"installation_repositories.removed"}, "repositories_removed.0.name", "store"},
		{func() { w.open() }, nil, "", ""},
	} {
		events, payloads := w.during(step.action)
		require.Equal(t, step.events, events)
		if len(events) > 0 {
			assert.Equal(t, step.want, payloads[events[len(events)-1]].Get(step.path).String(), step.path)
		}
	}
}

func TestHeldDeliveriesCanBeReorderedRepeatedAndDropped(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	pull := w.open()
	w.Hold()
	events, payloads := w.during(func() {
		pull.Comment(w.owner, "first").Edit(w.owner, "second")
		pull.Close(w.author)
		held := w.TakeHeld()
		pull.Reopen(w.author)
		for _, i := range []int{2, 0, 0} {
			assert.Equal(t, http.StatusOK, held[i].Send())
		}
		w.Release()
	})

	assert.Equal(t, []string{"pull_request.closed", "issue_comment.created", "issue_comment.created", "pull_request.reopened"}, events)
	assert.Equal(t, "first", payloads["issue_comment.created"].Get("comment.body").Str, "a payload is fixed when its event happens")
}

func TestTheAppHearsOfItsOwnWritesAndOnlyWhatItSubscribedTo(t *testing.T) {
	t.Parallel()
	for quiet, want := range map[bool][]string{false: {"issue_comment.created"}, true: nil} {
		w := newWorld(t, sandbox.Options{Events: []string{"issue_comment"}, Quirks: sandbox.Quirks{NoOwnEvents: quiet}})
		pull := w.open()
		events, _ := w.during(func() {
			pull.EditTitle(w.author, "Better")
			w.post(shop+"/issues/1/comments", `{"body": "hello"}`)
		})
		assert.Equal(t, want, events)
	}
}
