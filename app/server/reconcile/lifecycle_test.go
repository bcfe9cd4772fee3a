package reconcile_test

import (
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
)

func TestWorkEndsCleanlyWhenItsRepositoryIsGone(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*world){
		"uninstalled": func(w *world) { w.Installation.Uninstall() },
		"suspended":   func(w *world) { w.Installation.Suspend() },
		"removed":     func(w *world) { w.Installation.Remove(w.Repo) },
		"archived":    func(w *world) { w.Repo.Archive() },
		"deleted":     func(w *world) { w.Repo.Delete() },
		"transferred": func(w *world) { w.Repo.Transfer(w.GitHub.Organization("globex")) },
	} {
		for how, tell := range map[string]func(*world, func()){"heard": func(_ *world, act func()) { act() }, "unheard": (*world).unheard} {
			t.Run(name+" "+how, func(t *testing.T) {
				w := start(t)
				// A look, a check and a comment are all owing.
				outage := w.GitHub.Fail(sandbox.Writes, sandbox.Status(http.StatusBadGateway))
				w.Open(w.auth())
				w.propose(sandbox.Proposal{}, w.auth())
				tell(w, func() { end(w) })
				outage.Remove()
				w.requireAtRest()
				assert.Empty(t, w.GitHub.CheckRuns())
			})
		}
	}
}

func TestGatingResumesWhereItStopped(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ stop, resume func(*world) }{
		"unsuspended": {func(w *world) { w.Installation.Suspend() }, func(w *world) { w.Installation.Unsuspend() }},
		"reinstalled": {func(w *world) { w.Installation.Uninstall() }, func(w *world) { w.Acme.Install() }},
		"added back":  {func(w *world) { w.Installation.Remove(w.Repo) }, func(w *world) { w.Installation.Add(w.Repo) }},
	} {
		t.Run(name, func(t *testing.T) {
			heardOrSwept(t, gatetest.Options{}, func(_ *testing.T, w *world, notice func()) {
				pull := w.propose(sandbox.Proposal{}, w.auth())
				notice()
				test.stop(w)
				notice()
				w.answer(pull, "/approve")
				test.resume(w)
				notice()
				w.requireCheck(pull, green)
			})
		})
	}
}

func TestWhatWasOwingAtASuspensionIsDoneAfterIt(t *testing.T) {
	w := start(t)
	closed := w.Open(w.auth())
	open := w.twin(closed, "")
	closed.Close(w.Author)
	w.Settle()
	left, _ := w.approved()
	leftHead := left.Head()

	outage := w.GitHub.Fail(sandbox.Writes, sandbox.Status(http.StatusBadGateway))
	left.Push(w.Author, w.auth())
	w.Settle()
	closed.Comment(w.Author, "/recheck")
	w.Installation.Suspend()
	w.requireAtRest()
	outage.Remove()
	w.Installation.Unsuspend()
	w.pass(5 * time.Second)

	w.requireCommit(leftHead, waiting)
	w.approve(open)
}

func TestARepositoryIsFollowedWhereverItGoes(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]func(*world, *sandbox.Account){
		"renamed": func(w *world, _ *sandbox.Account) { w.Repo.Rename("store") },
		"renamed, its name reused": func(w *world, _ *sandbox.Account) {
			w.Repo.Rename("store")
			w.Acme.CreateRepository("shop", sandbox.Files{"approval.yml": "version: 1\nauto_approve: [{risk: medium}]\n"})
		},
		"transferred": func(w *world, to *sandbox.Account) { w.Repo.Transfer(to) },
	} {
		t.Run(name, func(t *testing.T) {
			heardOrSwept(t, gatetest.Options{Files: sandbox.Files{codeowners: "* @security-owner\n"}}, func(t *testing.T, w *world, notice func()) {
				w.Repo.Grant(w.SecurityOwner, sandbox.Write)
				globex := w.GitHub.Organization("globex")
				globex.Install()
				pull := w.propose(sandbox.Proposal{}, w.auth())
				notice()
				move(w, globex)
				w.answer(pull, "/approve")
				next := w.propose(sandbox.Proposal{}, w.auth())
				notice()
				w.requireCheck(pull, green)
				assert.Equal(t, "DQ-2026-002", w.id(next))
				assert.Contains(t, next.AppComments()[0].Body(), w.Repo.FullName())
			})
		})
	}
}

func TestALostDatabaseFailsClosed(t *testing.T) {
	w := start(t)
	approved, _ := w.approved()
	rejected := w.Open(w.auth())
	w.answer(rejected, "/reject")
	closed := w.Open(w.auth())
	closed.Close(w.Author)
	// Approves, ahead of time, the ids that are issued next.
	w.Say(approved, w.SecurityOwner, "/approve DQ-2026-004 DQ-2026-005")
	harmless := w.Open(w.docs())

	w.Settings.Database = storetest.SQLite(t)
	w.Restart()
	w.Sweep()
	w.requireCheck(approved, waiting)
	w.requireCheck(harmless, green)
	assert.NotContains(t, w.history(rejected.Head()), green)
	assert.ElementsMatch(t, []string{"DQ-2026-004", "DQ-2026-005"}, []string{w.id(approved), w.id(rejected)})
	w.approve(approved)
}

// backUp copies the database, and returns what puts the copy in its place.
func (w *world) backUp() (restore func()) {
	w.T.Helper()
	w.Restart() // closing the database empties its write-ahead log into the file
	backup, err := os.ReadFile(w.Settings.Database)
	require.NoError(w.T, err)
	return func() {
		w.Settings.Database = storetest.SQLite(w.T)
		require.NoError(w.T, os.WriteFile(w.Settings.Database, backup, 0o600))
		w.Restart()
		w.Sweep()
	}
}

func TestARestoredDatabaseFailsClosed(t *testing.T) {
	w := start(t)
	revoked, _ := w.approved()
	deleted, approval := w.approved()
	pushed := w.Open(w.auth())
	w.Wait(time.Minute)
	w.Sweep()
	restore := w.backUp()

	w.answer(revoked, "/revoke")
	approval.Delete(w.SecurityOwner)
	pushed.Push(w.Author, w.auth())
	w.Settle()
	w.approve(pushed)
	later, _ := w.approved()
	require.Equal(t, "DQ-2026-005", w.id(later))
	runs := len(w.GitHub.CheckRuns())

	restore()
	for _, run := range w.GitHub.CheckRuns()[runs:] {
		assert.NotEqual(t, green, run.Conclusion, run.Title)
	}
	for _, pull := range []*sandbox.PullRequest{revoked, deleted, pushed, later} {
		w.requireCheck(pull, waiting)
	}
	assert.ElementsMatch(t, []string{"DQ-2026-006", "DQ-2026-007"}, []string{w.id(pushed), w.id(later)})
	w.approve(later)
}

func TestARestoredDatabaseDoesNotTrustWhatItThinksGitHubShows(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	restore := w.backUp()
	approval := w.approve(pull)
	w.unheard(func() { approval.Delete(w.SecurityOwner) })
	restore()
	w.requireCheck(pull, waiting)
}

func TestNumberingNeverGoesBack(t *testing.T) {
	t.Parallel()
	t.Run("when the counter is rolled back under a running server", func(t *testing.T) {
		w := start(t)
		w.Open(w.auth())
		require.NoError(t, w.DB.Write(t.Context(), func(tx *store.Tx) error {
			return tx.SetCounter(t.Context(), w.Repo.ID, 2026, 0, w.Clock.Now())
		}))
		assert.Equal(t, "DQ-2026-002", w.id(w.Open(w.auth())))
	})
	t.Run("when clocks disagree at the new year", func(t *testing.T) {
		w := start(t)
		w.Open(w.auth())
		w.Clock.Advance(time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC).Sub(w.Clock.Now()))
		assert.Equal(t, "DQ-2027-001", w.id(w.Open(w.auth())))
		w.Clock.Advance(-5 * time.Second)
		w.Restart()
		assert.Equal(t, "DQ-2027-002", w.id(w.Open(w.auth())))
		w.Clock.Advance(time.Minute)
		assert.Equal(t, "DQ-2027-003", w.id(w.Open(w.auth())))
	})
}

func TestAPullRequestThatGitHubNoLongerHasIsGivenUp(t *testing.T) {
	w := start(t)
	w.Settings.SweepInterval = 15 * time.Second
	w.Restart()
	id := store.PullID{Repository: w.Repo.ID, Number: 99}
	require.NoError(t, w.DB.Write(t.Context(), func(tx *store.Tx) error { return tx.WakePull(t.Context(), store.Cause{At: w.Clock.Now()}, id) }))
	w.Sweep()
	w.pass(5 * time.Minute)
	assert.Empty(t, w.calls(sandbox.GraphQL("query Pull"), func() { w.pass(time.Minute) }))
}

func TestPruningLosesNothingThatMatters(t *testing.T) {
	w := start(t, gatetest.Options{Files: sandbox.Files{"approval.yml": "version: 1\napproval_valid_for: 90d\n"}})
	merged, _ := w.approved()
	require.NoError(t, merged.Merge(w.Author))
	open, _ := w.approved()
	writes := w.calls(sandbox.Writes, func() {
		w.Wait(40 * 24 * time.Hour)
		w.Sweep()
	})
	assert.Empty(t, writes)
	analysis, err := w.DB.Analysis(t.Context(), store.PullID{Repository: w.Repo.ID, Number: merged.Number})
	require.NoError(t, err)
	assert.Zero(t, analysis)
	assert.Equal(t, []decision.EventKind{decision.EventAsked, decision.EventApproved, decision.EventMerged}, w.events(merged))
	open.Close(w.Author)
	w.Settle()
	w.requireCheck(open, waiting)
}

func TestAGreenThatWasHeldUpIsJudgedAgainBeforeItIsSent(t *testing.T) {
	t.Parallel()
	for name, holdUp := range map[string]func(*world){
		"by a restart": func(w *world) { w.Restart() },
		"by a suspension": func(w *world) {
			w.Installation.Suspend()
			w.requireAtRest()
			w.Installation.Unsuspend()
		},
		"by an outage": func(w *world) { w.pass(5 * time.Minute) },
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			pull := w.Open(w.auth())
			outage := w.GitHub.Fail(postsCheck, sandbox.Status(http.StatusBadGateway))
			w.answer(pull, "/approve")
			w.Settle()
			w.unheard(func() { w.answer(pull, "/reject") })
			holdUp(w)
			outage.Remove()
			w.requireAtRest()
			assert.Equal(t, []sandbox.Conclusion{waiting, red}, w.history(pull.Head()))
		})
	}
}

func TestAClockThatIsSetBackHoldsNoGreenUp(t *testing.T) {
	w := start(t)
	w.Clock.Advance(-time.Hour)
	w.requireCheck(w.Open(w.docs()), green)
}
