package github_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

func TestChecks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	latest := func() *github.PublishedCheck {
		found, err := w.client.LatestCheck(t.Context(), head(pull), "approval-gate", time.Time{})
		require.NoError(t, err)
		return found
	}
	w.repo.ReportCI(pull.Head(), "approval-gate", sandbox.Success)
	assert.Nil(t, latest(), "another App's run of the same name")

	run := waitingCheck(pull)
	run.Annotations = slices.Repeat([]verdict.Annotation{{Path: "main.go", Level: "warning", Message: "Here."}}, 60)
	require.NoError(t, w.client.CreateCheck(t.Context(), run))
	assert.Len(t, pull.Check("approval-gate").Annotations, 50)

	run.Conclusion, run.ExternalID = "success", "2"
	w.Fail(sandbox.Writes, sandbox.Status(http.StatusUnprocessableEntity)).Times(1)
	require.NoError(t, w.client.CreateCheck(t.Context(), run))
	assert.Empty(t, pull.Check("approval-gate").Annotations)
	assert.Equal(t, &github.PublishedCheck{Conclusion: "success", ExternalID: "2"}, latest())

	run.Head = pr.SHA(strings.Repeat("0", 40))
	require.ErrorIs(t, w.client.CreateCheck(t.Context(), run), github.ErrStale, "a commit may not have reached every server yet")

	w.Fail(sandbox.Writes, sandbox.Status(http.StatusUnprocessableEntity))
	require.ErrorIs(t, w.publish(pull), github.ErrRefused)
}

func TestCommentsReactionsAndLabels(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull, ctx := w.open(), t.Context()
	post, err := w.client.PostComment(ctx, pull.Number, "first")
	require.NoError(t, err)
	require.NoError(t, w.client.EditComment(ctx, post.CommentID, "second"))
	assert.Equal(t, "second", pull.AppComments()[0].Body())
	pull.AppComments()[0].Delete(w.author)
	require.ErrorIs(t, w.client.EditComment(ctx, post.CommentID, "third"), github.ErrNotFound)

	for kind, comment := range map[pr.CommentKind]*sandbox.Comment{
		pr.IssueComment: pull.Comment(w.owner, "a"), pr.Review: pull.Review(w.owner, sandbox.Approve, "b"),
		pr.ReviewComment: pull.ReviewComment(w.owner, "main.go", "c"),
	} {
		for range 2 {
			require.NoError(t, w.client.React(ctx, pull.Number, pr.CommentRef{Kind: kind, ID: comment.ID}))
		}
		assert.Equal(t, []string{"+1"}, comment.Reactions(), kind)
	}

	require.ErrorIs(t, w.client.AddLabel(ctx, pull.Number, "needs/decision?"), github.ErrRefused, "the App may not create it")
	w.repo.CreateLabels("needs/decision?")
	require.NoError(t, w.client.AddLabel(ctx, pull.Number, "needs/decision?"))
	assert.Equal(t, []string{"needs/decision?"}, pull.State().Labels)
	for range 2 {
		require.NoError(t, w.client.RemoveLabel(ctx, pull.Number, "needs/decision?"))
	}
	assert.Empty(t, pull.State().Labels)
}

func TestRefusedComments(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	post := func(status int, answer string) error {
		w.Fail(sandbox.Writes, sandbox.Status(status)).Times(1)
		w.connect(rewriting(w.GitHub, func(request, usual string) string {
			if strings.Contains(request, "/comments") {
				return answer
			}
			return usual
		}))
		_, err := w.client.PostComment(t.Context(), pull.Number, "hello")
		return err
	}
	require.ErrorIs(t, post(403, `{"message": "Unable to create comment because issue is locked."}`), github.ErrRefused)
	require.ErrorIs(t, post(422, `{"message": "Validation Failed", "errors": [{"message": "Body is too long"}]}`), github.ErrRefused)
	assert.Equal(t, time.Minute, w.pause(post(422, `{"message": "Validation Failed", "errors": [{"message": "was submitted too quickly"}]}`)))
}

func TestOwnComments(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	for _, body := range []string{"old", "newer", "newest"} {
		w.clock.Advance(time.Hour)
		_, err := w.client.PostComment(t.Context(), pull.Number, body)
		require.NoError(t, err)
		for range 110 {
			pull.Comment(w.author, "DQ-2026-999")
		}
	}
	var bodies []string
	for body, err := range w.client.OwnComments(t.Context(), w.clock.Now().Add(-90*time.Minute)) {
		require.NoError(t, err)
		bodies = append(bodies, body)
	}
	assert.Equal(t, []string{"newest", "newer"}, bodies)

	w.Fail(sandbox.Reads, sandbox.Status(http.StatusBadGateway))
	var failure error
	for _, failure = range w.client.OwnComments(t.Context(), time.Time{}) {
		continue
	}
	requirePassing(t, failure, "a failed page")
}

func TestMergeQueue(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	entries, err := w.client.MergeQueue(t.Context(), "main")
	require.NoError(t, err)
	assert.Empty(t, entries)

	var want []github.QueueEntry
	for i := range 2 {
		pull := w.open(sandbox.Files{fmt.Sprint(i): "a"})
		require.NoError(t, pull.Enqueue(w.author))
		want = append(want, github.QueueEntry{Position: i + 1, Pull: pull.Number, PullHead: head(pull), GroupHead: pr.SHA(pull.GroupHead())})
	}
	entries, err = w.client.MergeQueue(t.Context(), "main")
	require.NoError(t, err)
	assert.Equal(t, want, entries)

	w.Fail(sandbox.Reads, sandbox.PartialData("mergeQueue"))
	_, err = w.client.MergeQueue(t.Context(), "main")
	requirePassing(t, err, "an unreadable queue is not an empty one")
}

func TestPushesOnAForkAreUnknown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	read := w.read(w.repo.Open(w.author, sandbox.Proposal{Fork: w.repo.Fork(w.author)}, sandbox.Files{"a": "a"}))
	for _, fork := range []string{read.HeadRepo, "author/shop"} {
		pushes, err := w.client.Pushes(t.Context(), fork, read.HeadRef)
		require.NoError(t, err)
		assert.Empty(t, pushes)
	}
}

// Every test here runs with only the permissions asked for, so they cover each
// call. This one shows that none is asked for in vain.
func TestEachPermissionIsNeeded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	_, err := w.client.ReadPull(t.Context(), github.PullQuery{Number: pull.Number, Wanted: pr.Wanted{Writers: true, Teams: []policy.Owner{"@acme/security"}}})
	require.NoError(t, err)
	w.failTwice(pull)
	_, err = w.client.ReadFacts(t.Context(), github.Subject{Head: head(pull)}, pr.Wanted{CI: true})
	require.NoError(t, err)
	_, err = w.client.MergeQueue(t.Context(), "main")
	require.NoError(t, err)
	require.NoError(t, w.publish(pull))
	w.repo.CreateLabels("x")
	require.NoError(t, w.client.AddLabel(t.Context(), pull.Number, "x"))

	unused := slices.DeleteFunc(permissionsAsked(), func(asked sandbox.Permission) bool { return slices.Contains(w.PermissionsUsed(), asked) })
	assert.ElementsMatch(t, []sandbox.Permission{"issues:read", "statuses:write"}, unused,
		"these two are for the issue_comment event and for pinning the check in a ruleset")
}
