package sandbox_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-github/v62/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func (w *world) client() *github.Client {
	client, err := github.NewClient(&http.Client{Transport: w.asInstallation}).WithEnterpriseURLs(w.RESTURL(), w.RESTURL())
	require.NoError(w.t, err)
	return client
}

func TestAFailedWriteTakesEffectOnlyIfItsAnswerWasLost(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		fault    sandbox.Fault
		want     string
		comments int
	}{
		"server error":    {sandbox.Status(http.StatusServiceUnavailable), "503", 0},
		"primary limit":   {sandbox.PrimaryLimit(http.StatusForbidden, time.Minute), "rate limit exceeded", 0},
		"secondary limit": {sandbox.SecondaryLimit(http.StatusTooManyRequests, time.Minute), "429 You have exceeded a secondary", 0},
		"revoked token":   {sandbox.RevokedToken(), "401", 0},
		"lost answer":     {sandbox.LostAnswer(), "502", 1},
		"cut connection":  {sandbox.CutConnection(), io.ErrUnexpectedEOF.Error(), 1},
	} {
		w := newWorld(t, sandbox.Options{})
		pull := w.open()
		rule := w.Fail(sandbox.Writes, tc.fault).Times(1)
		_, _, err := w.client().Issues.CreateComment(t.Context(), "acme", "shop", 1, &github.IssueComment{Body: new("x")})
		require.ErrorContains(t, err, tc.want, name)
		assert.Len(t, pull.AppComments(), tc.comments, name)
		assert.Equal(t, name == "revoked token", w.post(shop+"/issues/1/comments", `{"body": "y"}`).status != http.StatusCreated, name)
		assert.Equal(t, 1, rule.Hits())
	}
}

func TestGraphQLFailsInsideA200(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	for want, fault := range map[string]sandbox.Fault{
		`["RATE_LIMITED"]`: sandbox.PrimaryLimit(http.StatusForbidden, time.Minute),
		`["INTERNAL"]`:     sandbox.GraphQLError("INTERNAL"),
		`["RESOURCE_LIMITS_EXCEEDED", {"name": "shop", "defaultBranchRef": null}]`: sandbox.PartialData("defaultBranchRef"),
	} {
		rule := w.Fail(sandbox.Reads, fault)
		got := w.query(`{repository(owner: "acme", name: "shop") {name defaultBranchRef {name}}}`, "")
		rule.Remove()
		assert.Equal(t, http.StatusOK, got.status)
		assert.JSONEq(t, want, got.at("[errors.0.type,data.repository]"))
	}
}

func TestAHungCallEndsWhenItsCallerGivesUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	ctx, giveUp := context.WithCancel(t.Context())
	w.Fail(sandbox.Reads, sandbox.Hang())
	w.Before(sandbox.Reads, func(sandbox.Call) { giveUp() })
	_, _, err := w.client().Repositories.Get(ctx, "acme", "shop")
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, w.Calls(sandbox.Reads)[0].Status)
}

func TestHooksActInTheMiddleOfCalls(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	pull := w.open()
	old := pull.Head()
	w.After(sandbox.REST(http.MethodGet, "/pulls/1"), func(sandbox.Call) { pull.Push(w.author) }).Times(1)
	assert.Equal(t, old, w.get(shop+"/pulls/1").Get("head.sha").Str)
	assert.NotEqual(t, old, pull.Head())

	w.ResetCalls()
	arrived, release := w.Block(sandbox.Writes)
	var slow sync.WaitGroup
	slow.Go(func() { w.check(old, sandbox.Success) })
	<-arrived
	w.check(old, sandbox.Failure)
	release()
	require.NoError(t, w.WaitFor(t.Context(), func() bool { return w.repo.Check(old, "gate").Conclusion == sandbox.Success }))
	slow.Wait()
	assert.Equal(t, 2, w.PeakConcurrency())
	assert.Len(t, w.Calls(sandbox.Writes), 2)
}

func TestReadsCanLagBehindWebhooks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	pull := w.open()
	old, catchUp := pull.Head(), pull.Lag()
	comment := pull.Comment(w.owner, "new")
	pull.Push(w.author)

	stale := w.get(shop + "/pulls/1")
	assert.Equal(t, old, stale.Get("head.sha").Str)
	assert.Equal(t, http.StatusNotFound, w.get(shop+"/issues/comments/%d", comment.ID).status)
	assert.Equal(t, http.StatusNotModified, w.send(w.asInstallation, "GET "+shop+"/pulls/1", "", "If-None-Match", stale.header.Get("ETag")).status)
	catchUp()
	assert.Equal(t, pull.Head(), w.get(shop+"/pulls/1").Get("head.sha").Str)
	assert.Equal(t, "new", w.get(shop+"/issues/comments/%d", comment.ID).Get("body").Str)
}

func BenchmarkNewWorld(b *testing.B) {
	for b.Loop() {
		newWorld(b, sandbox.Options{})
	}
}

// BenchmarkPullRequest is the sandbox's share of one pull request, in a repository with 1,000 open.
func BenchmarkPullRequest(b *testing.B) {
	w := newWorld(b, sandbox.Options{})
	w.DeliverTo(http.NotFoundHandler())
	for range 1000 {
		w.open()
	}
	for b.Loop() {
		pull := w.open(manyFiles(5))
		w.get(shop+"/compare/main...%s", pull.Head())
		w.inShop(fmt.Sprintf(`pullRequest(number: %d) {title body headRefOid comments(last: 100) {nodes {body}}}`, pull.Number))
		w.check(pull.Head(), sandbox.ActionRequired)
		w.post(fmt.Sprintf(shop+"/issues/%d/comments", pull.Number), `{"body": "`+strings.Repeat("x", 2000)+`"}`)
	}
}
