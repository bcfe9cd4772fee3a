package github_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func (w *world) user(token string) *github.User {
	api, err := github.NewAPI(w.RESTURL(), w.config.Transport, w.clock.Now)
	require.NoError(w.t, err)
	return api.User(token)
}

func (w *world) named() github.Repo {
	return github.Repo{ID: w.repo.ID, Owner: w.acme.Login, Name: w.repo.Name()}
}

func TestAUserReadsADiffAndComments(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open(sandbox.Files{"a.go": "package a\n", "logo.png": "\x00"})
	user, base := w.user(w.owner.AppToken()), pr.SHA(w.repo.Tip("main"))

	diff, err := user.Diff(t.Context(), w.named(), base, head(pull))
	require.NoError(t, err)
	assert.Equal(t, base, diff.MergeBase)
	require.Len(t, diff.Changes, 2)
	assert.Len(t, diff.Changes[0].Hunks, 1)
	assert.Equal(t, policy.Unscanned, diff.Changes[1].Content)

	pull.Comment(w.author, "old")
	w.clock.Advance(time.Hour)
	posted, err := user.PostComment(t.Context(), w.named(), pull.Number, "/approve DQ-2026-001")
	require.NoError(t, err)
	recent, err := user.CommentsSince(t.Context(), w.named(), pull.Number, w.clock.Now().Add(-time.Minute))
	require.NoError(t, err)
	assert.Equal(t, []pr.Comment{{
		Ref: pr.CommentRef{Kind: pr.IssueComment, ID: posted.CommentID}, Author: person(w.owner),
		Body: "/approve DQ-2026-001", CreatedAt: posted.At, ViaApp: true,
	}}, recent)
}

func TestAUsersCommentIsSentOnceAndItsFateIsNamed(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]error{401: github.ErrBadToken, 403: github.ErrRefused, 404: github.ErrRefused, 422: github.ErrRefused, 502: nil} {
		w := newWorld(t, sandbox.Quirks{})
		failing := w.Fail(sandbox.Writes, sandbox.Status(status))
		_, err := w.user(w.owner.AppToken()).PostComment(t.Context(), w.named(), w.open().Number, "Hello")
		if want == nil {
			require.Error(t, err)
			require.NotErrorIs(t, err, github.ErrRefused)
		} else {
			require.ErrorIs(t, err, want)
		}
		assert.Equal(t, 1, failing.Hits(), status)
	}
}

func TestAForbiddenTeamLookupIsAnError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	user := w.user(w.owner.AppToken())
	for login, want := range map[string]bool{w.owner.Login: true, w.author.Login: false} {
		member, err := user.IsMember(t.Context(), "@acme/security", login)
		require.NoError(t, err)
		assert.Equal(t, want, member)
	}
	w.Fail(sandbox.Reads, sandbox.Status(http.StatusForbidden))
	_, err := user.IsMember(t.Context(), "@acme/security", w.owner.Login)
	require.Error(t, err)
}

func TestAUsersRepositoriesAreListedAcrossPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	for i := range 205 {
		w.acme.CreateRepository(fmt.Sprint("repo-", i)).Grant(w.owner, sandbox.Admin)
	}
	repos, err := w.user(w.owner.AppToken()).InstalledRepositories(t.Context())
	require.NoError(t, err)
	require.Len(t, repos, 206)
	assert.Equal(t, pr.Write, repos[0].Access)
	assert.Equal(t, "acme/repo-204", repos[205].String())
	assert.Equal(t, pr.Admin, repos[205].Access)
}

func TestReviewersAreAskedAllOrNone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	err := w.client.RequestReviewers(t.Context(), pull.Number, []policy.Owner{"@acme/security", "@author"})
	require.ErrorIs(t, err, github.ErrRefused)
	assert.Empty(t, pull.State().ReviewRequests)

	require.NoError(t, w.client.RequestReviewers(t.Context(), pull.Number, []policy.Owner{"@acme/security", "@security-owner", "a@example.com"}))
	assert.Equal(t, []string{"@Security-Owner", "@acme/security"}, pull.State().ReviewRequests)
}
