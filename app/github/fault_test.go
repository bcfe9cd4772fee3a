package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

// pause returns how long the error asks the caller to wait, or 0 for no error.
func (w *world) pause(err error) time.Duration {
	w.t.Helper()
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return limit.Until.Sub(w.clock.Now())
	}
	require.NoError(w.t, err)
	return 0
}

func TestEachLimitPausesWhatItCoversAndNoMore(t *testing.T) {
	t.Parallel()
	const query, check, comment = 0, 1, 2
	const wait = 90 * time.Second
	for name, limit := range map[string]struct {
		hits   int
		fault  sandbox.Fault
		paused [3]time.Duration
	}{
		"REST budget, 403":     {check, sandbox.PrimaryLimit(403, wait), [3]time.Duration{0, wait, wait}},
		"REST budget, 429":     {check, sandbox.PrimaryLimit(429, wait), [3]time.Duration{0, wait, wait}},
		"GraphQL budget":       {query, sandbox.PrimaryLimit(403, wait), [3]time.Duration{wait, 0, 0}},
		"GraphQL, no headers":  {query, sandbox.GraphQLError("RATE_LIMITED"), [3]time.Duration{time.Minute, 0, 0}},
		"too fast, 403":        {query, sandbox.SecondaryLimit(403, wait), [3]time.Duration{wait, wait, wait}},
		"too fast, no time":    {check, sandbox.SecondaryLimit(403, 0), [3]time.Duration{time.Minute, time.Minute, time.Minute}},
		"too fast, bare 429":   {check, sandbox.Status(429), [3]time.Duration{time.Minute, time.Minute, time.Minute}},
		"too fast, on comment": {comment, sandbox.SecondaryLimit(429, wait), [3]time.Duration{0, 0, wait}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, sandbox.Quirks{})
			pull := w.open()
			calls := []func() error{
				query: func() error { return w.tryRead(pull) },
				check: func() error { return w.publish(pull) },
				comment: func() error {
					_, err := w.client.PostComment(t.Context(), pull.Number, "hello")
					return err
				},
			}
			require.NoError(t, w.tryRead(pull))
			w.Fail(sandbox.Any, limit.fault).Times(1)
			assert.Equal(t, limit.paused[limit.hits], w.pause(calls[limit.hits]()))
			for kind, call := range calls {
				w.ResetCalls()
				assert.Equal(t, limit.paused[kind], w.pause(call()), kind)
				assert.Equal(t, limit.paused[kind] > 0, len(w.Calls(sandbox.Any)) == 0, "a paused call is not sent")
			}
			_, err := w.app.Installation(w.Organization("other").Install().ID).Repositories(t.Context())
			require.NoError(t, err, "another installation goes on")

			w.clock.Advance(wait)
			for _, call := range calls {
				require.NoError(t, call())
			}
		})
	}
}

func TestLimitsInARowLengthenThePause(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	for _, pauses := range [][]time.Duration{{time.Minute, 2 * time.Minute, 4 * time.Minute}, {time.Minute}} {
		w.Fail(sandbox.Writes, sandbox.SecondaryLimit(403, 0)).Times(len(pauses))
		for _, want := range pauses {
			assert.Equal(t, want, w.pause(w.publish(pull)))
			w.clock.Advance(want)
		}
		require.NoError(t, w.publish(pull))
	}
}

func TestALimitEndsByGitHubsClock(t *testing.T) {
	t.Parallel()
	for _, ours := range []time.Duration{-10 * time.Minute, 10 * time.Minute} {
		w := newWorld(t, sandbox.Quirks{})
		w.config.Now = func() time.Time { return w.clock.Now().Add(ours) }
		w.connect(w.GitHub)
		w.Fail(sandbox.Writes, sandbox.PrimaryLimit(403, time.Minute))
		assert.Equal(t, ours+time.Minute, w.pause(w.publish(w.open())))
	}
}

func TestBudgetIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	heard := map[string]int{}
	w.config.OnBudget = func(installation int64, resource string, remaining int) {
		heard[fmt.Sprint(installation, " ", resource)] = remaining
	}
	w.connect(w.GitHub)
	pull := w.open()
	require.NoError(t, w.tryRead(pull))
	assert.Zero(t, w.client.ScarceFor())

	w.Fail(sandbox.Writes, sandbox.PrimaryLimit(403, time.Minute))
	require.Error(t, w.publish(pull))
	assert.Positive(t, w.client.ScarceFor())
	assert.Equal(t, map[string]int{fmt.Sprint(w.installation.ID, " graphql"): 4999, fmt.Sprint(w.installation.ID, " core"): 0}, heard)
	w.clock.Advance(time.Minute)
	assert.Zero(t, w.client.ScarceFor())
}

func TestRevokedTokenIsReplacedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	w.Fail(sandbox.Writes, sandbox.RevokedToken()).Times(1)
	require.NoError(t, w.publish(pull))
	assert.Len(t, w.CheckRuns(), 1)

	always := w.Fail(sandbox.Writes, sandbox.RevokedToken())
	requirePassing(t, w.publish(pull), "revoked again")
	assert.Equal(t, 2, always.Hits())
}

func TestAnOldTokenThatLacksAPermissionIsReplaced(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	denial := sandbox.Refusal(http.StatusForbidden, "Resource not accessible by integration")
	w.Fail(sandbox.Writes, denial).Times(2)
	require.ErrorIs(t, w.publish(pull), github.ErrUnavailable)
	w.clock.Advance(time.Minute)
	require.NoError(t, w.publish(pull))
	assert.Len(t, w.Calls(sandbox.REST("POST", "/access_tokens")), 2)
}

func TestPassingFaultsAreNotRetriedHere(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	for name, fault := range map[string]sandbox.Fault{
		"500": sandbox.Status(500), "403": sandbox.Status(403), "404": sandbox.Status(404), "lost": sandbox.LostAnswer(), "cut": sandbox.CutConnection(),
	} {
		rule := w.Fail(sandbox.Writes, fault)
		requirePassing(t, w.publish(pull), name)
		assert.Equal(t, 1, rule.Hits(), name)
		rule.Remove()
	}
}

func TestCallsAreCappedAndTimeOut(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, sandbox.Quirks{})
		w.config.MaxConcurrent = 3
		w.connect(w.GitHub)
		pull := w.open()
		w.Fail(sandbox.Writes, sandbox.Hang())
		start := time.Now()
		var callers sync.WaitGroup
		for range 6 {
			callers.Go(func() { assert.Error(t, w.publish(pull)) })
		}
		callers.Wait()
		assert.Equal(t, 3, w.PeakConcurrency())
		assert.Equal(t, 2*12*time.Second, time.Since(start), "waiting for a turn does not count against a call")
	})
}

func TestWhatIsGoneSaysSo(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*world){
		"uninstalled": func(w *world) { w.installation.Uninstall() },
		"suspended":   func(w *world) { w.installation.Suspend() },
		"removed":     func(w *world) { w.installation.Remove(w.repo) },
		"deleted":     func(w *world) { w.repo.Delete() },
		"archived":    func(w *world) { w.repo.Archive() },
		"transferred": func(w *world) { w.repo.Transfer(w.Organization("other")) },
		"name reused": func(w *world) {
			w.repo.Delete()
			w.acme.CreateRepository("shop", sandbox.Files{"a": "a"}).Open(w.author, sandbox.Proposal{}, sandbox.Files{"b": "b"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, sandbox.Quirks{})
			pull := w.open()
			require.NoError(t, w.tryRead(pull))
			lose(w)
			require.ErrorIs(t, w.tryRead(pull), github.ErrGone)
			if name != "name reused" {
				require.ErrorIs(t, w.publish(pull), github.ErrGone)
				require.ErrorIs(t, w.client.AddLabel(t.Context(), pull.Number, "x"), github.ErrGone)
			}
		})
	}
}

func TestRenamedRepositoryIsFollowed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	w.repo.Rename("store")
	require.NoError(t, w.publish(pull))
	assert.Len(t, w.CheckRuns(), 1)
	assert.Len(t, w.details(pull, 1).Changes, 1)
	assert.Equal(t, "store", w.read(pull).RepoName)

	w.acme.CreateRepository("shop", sandbox.Files{"a": "a"}).Open(w.author, sandbox.Proposal{Title: "Another"}, sandbox.Files{"b": "b"})
	assert.Equal(t, "Change", w.read(pull).Pull.Title, "its old name now belongs to another")
}

func TestTokenIsNeverSentToAnotherHost(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.connect(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		assert.NotEqual(t, "127.0.0.2:1", r.URL.Host)
		if strings.HasSuffix(r.URL.Path, "/check-runs") {
			http.Redirect(out, r, "http://127.0.0.2:1/", http.StatusTemporaryRedirect)
			return
		}
		w.ServeHTTP(out, r)
	}))
	requirePassing(t, w.publish(w.open()), "redirected away")
}

func TestBadConfigurationNamesItsCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	for cause, spoil := range map[string]func(*github.Config){
		"private key":        func(c *github.Config) { c.PrivateKey = []byte("not a key") },
		"REST API":           func(c *github.Config) { c.V3URL = "github.example" },
		"GraphQL API":        func(c *github.Config) { c.V4URL = "" },
		"check the App's id": func(c *github.Config) { c.AppID++ },
	} {
		config := w.config
		spoil(&config)
		app, err := github.NewApp(config)
		if err == nil {
			_, err = app.Identity(t.Context())
		}
		require.ErrorContains(t, err, cause)
	}
}

func TestAFormerOwnersContractIsNeverRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	former := w.Organization("former")
	former.CreateRepository(".github", sandbox.Files{"approval.yml": contract}).MakePublic()
	moved := former.CreateRepository("site", sandbox.Files{"a": "a"})
	stale := github.Repo{ID: moved.ID, InstallationID: w.installation.ID, Owner: "former", Name: "site"}
	moved.Transfer(w.acme)
	pull := moved.Open(w.author, sandbox.Proposal{}, sandbox.Files{"b": "b"})

	read, err := w.app.Repository(stale).ReadPull(t.Context(), github.PullQuery{Number: pull.Number})
	require.NoError(t, err)
	assert.Equal(t, "acme", read.RepoOwner)
	assert.Nil(t, read.Governance.OrgContract)
	assert.Empty(t, w.survey([]github.Repo{stale}))
}
