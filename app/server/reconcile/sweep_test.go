package reconcile_test

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/decision"
)

// heardOrSwept runs a test twice: told by webhooks, and with no webhook at all.
// In both, notice gives the App its chance to find out what has happened.
func heardOrSwept(t *testing.T, options gatetest.Options, test func(t *testing.T, w *world, notice func())) {
	t.Helper()
	t.Parallel()
	t.Run("heard", func(t *testing.T) {
		w := start(t, options)
		test(t, w, func() { w.pass(2 * time.Second) })
	})
	t.Run("swept", func(t *testing.T) {
		w := start(t, options)
		w.GitHub.DeliverToURL("")
		test(t, w, func() {
			// The later sweeps leave nothing owing that would hide a change missed next time.
			for range 3 {
				w.Wait(2 * time.Second)
				w.Sweep()
			}
		})
	})
}

func TestAPullRequestFromOpeningToMerge(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(t *testing.T, w *world, notice func()) {
		pull := w.propose(sandbox.Proposal{}, w.auth())
		for _, step := range []struct {
			act  func()
			want sandbox.Conclusion
		}{
			{func() {}, waiting},
			{func() { w.answer(pull, "/approve") }, green},
			{func() { pull.Close(w.Author) }, waiting},
			{func() { pull.Reopen(w.Author) }, green},
			{func() { pull.Push(w.Author, w.auth()) }, waiting},
			{func() { w.answer(pull, "/reject") }, red},
			{func() { w.answer(pull, "/reopen") }, waiting},
			{func() { pull.Review(w.SecurityOwner, sandbox.Approve, "/approve "+w.id(pull)) }, green},
			{func() { require.NoError(t, pull.Merge(w.Author)) }, green},
		} {
			step.act()
			notice()
			w.requireCheck(pull, step.want)
		}
		assert.Contains(t, w.events(pull), decision.EventMerged)
		w.requireAtRest()
	})
}

func TestWhatTakesAnApprovalAway(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*world, *sandbox.Comment){
		"deleted":            func(w *world, c *sandbox.Comment) { c.Delete(w.SecurityOwner) },
		"edited out":         func(w *world, c *sandbox.Comment) { c.Edit(w.SecurityOwner, "Never mind") },
		"left the team":      func(w *world, _ *sandbox.Comment) { w.Security.Remove(w.SecurityOwner) },
		"left the org":       func(w *world, _ *sandbox.Comment) { w.Acme.RemoveMember(w.SecurityOwner) },
		"team lost access":   func(w *world, _ *sandbox.Comment) { w.Repo.GrantTeam(w.Security, sandbox.Read) },
		"team deleted":       func(w *world, _ *sandbox.Comment) { w.Security.Delete() },
		"CODEOWNERS changed": func(w *world, _ *sandbox.Comment) { w.govern(codeowners, "* @acme/platform\n") },
		"contract tightened": func(w *world, _ *sandbox.Comment) {
			w.govern("approval.yml", "version: 1\nrules: [{name: frozen, risk: deny, paths: [src/]}]\n")
		},
		"contract broken": func(w *world, _ *sandbox.Comment) { w.govern("approval.yml", "version: [\n") },
	} {
		t.Run(name, func(t *testing.T) {
			heardOrSwept(t, gatetest.Options{}, func(t *testing.T, w *world, notice func()) {
				pull := w.propose(sandbox.Proposal{}, w.auth())
				notice()
				approval := w.answer(pull, "/approve")
				notice()
				w.requireCheck(pull, green)
				change(w, approval)
				notice()
				assert.Contains(t, []sandbox.Conclusion{waiting, red}, pull.Check(gatetest.Check).Conclusion)
			})
		})
	}
}

func (w *world) govern(path, text string) { w.Repo.Push(w.Admin, "main", sandbox.Files{path: text}) }

func TestAnApproverWhoComesBackCountsAgain(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(_ *testing.T, w *world, notice func()) {
		w.Security.Add(w.Writer)
		pull := w.propose(sandbox.Proposal{}, w.auth())
		notice()
		w.answer(pull, "/approve")
		notice()
		w.Security.Remove(w.SecurityOwner)
		notice()
		w.requireCheck(pull, waiting)
		w.Security.Add(w.SecurityOwner)
		notice()
		w.requireCheck(pull, green)
	})
}

func TestAnOwnerWhoPushedIsBarred(t *testing.T) {
	t.Parallel()
	for name, asked := range map[string]bool{"after the question": true, "before the first look": false} {
		t.Run(name, func(t *testing.T) {
			heardOrSwept(t, gatetest.Options{}, func(_ *testing.T, w *world, notice func()) {
				w.Security.Add(w.Writer)
				pull := w.propose(sandbox.Proposal{}, w.auth())
				if asked {
					notice()
				}
				pull.Push(w.SecurityOwner, w.auth(), sandbox.AuthoredBy(w.Author))
				pull.Push(w.Author, w.auth())
				notice()
				id := w.id(pull)
				w.answer(pull, "/approve")
				notice()
				w.requireCheck(pull, waiting)
				pull.Comment(w.Writer, "/approve "+id)
				notice()
				w.requireCheck(pull, green)
			})
		})
	}
}

func TestAPushWhoseWebhookAloneWasLostStillBarsItsPusher(t *testing.T) {
	t.Parallel()
	for name, asked := range map[string]bool{"after the question": true, "before the first look": false} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.Security.Add(w.Writer)
			pull := w.propose(sandbox.Proposal{}, w.auth())
			if asked {
				w.Settle()
			}
			w.unheard(func() { pull.Push(w.SecurityOwner, w.auth(), sandbox.AuthoredBy(w.Author)) })
			pull.Push(w.Author, w.auth())
			w.Settle()
			w.answer(pull, "/approve")
			w.Settle()
			w.requireCheck(pull, waiting)
		})
	}
}

func TestAnApprovalFoundEditedGrantsNothing(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	w.unheard(func() { pull.Comment(w.SecurityOwner, "Looking").Edit(w.Author, "/approve "+w.id(pull)) })
	w.Sweep()
	w.requireCheck(pull, waiting)
}

func TestCIDecidesLowRisk(t *testing.T) {
	contract := "version: 1\nauto_approve: [{risk: low, required_checks: [unit_tests_pass]}]\nchecks: {unit_tests_pass: [test]}\n"
	heardOrSwept(t, gatetest.Options{Files: sandbox.Files{"approval.yml": contract}}, func(t *testing.T, w *world, notice func()) {
		pull := w.propose(sandbox.Proposal{}, w.docs())
		for _, conclusion := range []sandbox.Conclusion{sandbox.Pending, sandbox.Failure, sandbox.Success, sandbox.Failure} {
			w.Repo.ReportCI(pull.Head(), "test", conclusion)
			notice()
			assert.Equal(t, conclusion == sandbox.Success, pull.Check(gatetest.Check).Conclusion == green, "after CI's %s", conclusion)
		}
	})
}

func TestAMergeWithoutGreenIsABypass(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(t *testing.T, w *world, notice func()) {
		pull := w.propose(sandbox.Proposal{}, w.auth())
		notice()
		require.NoError(t, pull.Bypass(w.Admin))
		notice()
		w.Sweep()
		assert.Equal(t, []decision.EventKind{decision.EventAsked, decision.EventBypassed}, w.events(pull))
		require.Len(t, pull.AppComments(), 2)
		assert.Contains(t, pull.AppComments()[1].Body(), "admin")
		assert.NotContains(t, w.history(pull.Head()), green)
	})
}

func TestABypassOfWhichNothingWasHeardIsLogged(t *testing.T) {
	w := start(t)
	bypass := func() (pull *sandbox.PullRequest) {
		w.unheard(func() {
			pull = w.propose(sandbox.Proposal{}, w.auth())
			require.NoError(t, pull.Bypass(w.Admin))
		})
		w.Restart()
		w.Sweep()
		return pull
	}
	pull := bypass()
	w.Sweep()
	assert.Equal(t, []decision.EventKind{decision.EventBypassed}, w.events(pull))
	assert.Len(t, pull.AppComments(), 1)

	w.Installation.Remove(w.Repo)
	w.Settle()
	ungated := bypass()
	w.Installation.Add(w.Repo)
	w.Settle()
	w.Sweep()
	assert.Empty(t, w.events(ungated), "it was merged before gating began")
}

func TestAPusherIsBarredThoughTheListOfPushesWasBehind(t *testing.T) {
	w := start(t)
	w.Security.Add(w.Writer)
	pull := w.Open(w.auth())
	w.unheard(func() { pull.Push(w.SecurityOwner, w.auth(), sandbox.AuthoredBy(w.Author)) })
	w.GitHub.Fail(sandbox.REST("GET", "/activity"), sandbox.Status(http.StatusNotFound)).Times(1)
	w.Sweep()
	w.answer(pull, "/approve")
	w.Settle()
	w.requireCheck(pull, waiting)
}

func TestACommentDuringASlowLookIsFoundByTheSweep(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	w.GitHub.After(sandbox.GraphQL("query Pull"), func(sandbox.Call) {
		w.unheard(func() { w.answer(pull, "/approve") })
		w.Clock.Advance(5 * time.Second)
	}).Times(1)
	pull.EditTitle(w.Author, "A better title")
	w.Settle()
	w.Sweep()
	w.requireCheck(pull, green)
}

func TestDeliveriesInAnyOrderEndInTheSameState(t *testing.T) {
	w := start(t)
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		revoked, pushed, kept := w.Open(w.auth()), w.Open(w.auth()), w.Open(w.auth())
		left := pushed.Head()
		w.GitHub.Hold()
		for _, act := range []func(){
			func() { w.answer(revoked, "/approve") }, func() { w.answer(revoked, "/revoke") },
			func() { w.answer(pushed, "/approve") }, func() { pushed.Push(w.Author, w.auth()) }, func() { pushed.Push(w.Author, w.auth()) },
			func() { kept.Close(w.Author) }, func() { kept.Reopen(w.Author) }, func() { w.answer(kept, "/approve") },
		} {
			act()
			w.Clock.Advance(time.Duration(random.IntN(2)) * time.Second)
		}
		deliveries := w.GitHub.TakeHeld()
		w.GitHub.Release()
		// Drawing with replacement repeats some and drops others.
		for range deliveries {
			require.Less(t, deliveries[random.IntN(len(deliveries))].Send(), 300)
			if random.IntN(2) == 0 {
				w.Settle()
			}
		}
		w.Sweep()
		w.pass(time.Minute)

		assert.NotContains(t, append(w.history(revoked.Head()), w.history(left)...), green, "seed %d", seed)
		w.requireCheck(pushed, waiting)
		w.requireCheck(kept, green)
		assert.Len(t, kept.AppComments(), 1, "seed %d", seed)
		assert.Equal(t, []decision.EventKind{decision.EventAsked, decision.EventApproved}, w.events(kept), "seed %d", seed)
		for _, pull := range []*sandbox.PullRequest{revoked, pushed, kept} {
			pull.Close(w.Author)
		}
	}
}

func TestSweepsFollowEachOtherByThemselves(t *testing.T) {
	w := start(t)
	w.Settings.SweepInterval = time.Minute
	w.Restart()
	w.Sweep()
	w.GitHub.DeliverToURL("")
	for range 2 {
		pull := w.Open(w.docs())
		w.requireCheck(pull, unchecked)
		w.Wait(time.Minute)
		w.requireCheck(pull, green)
	}
}

func TestASweepThatFindsNothingCostsNextToNothing(t *testing.T) {
	w := start(t)
	w.Settings.SweepInterval = 15 * time.Second
	w.Restart()
	cost := func() []string {
		w.Clock.Advance(time.Minute)
		w.Sweep()
		w.Wait(time.Minute)
		return w.calls(sandbox.Any, w.Sweep)
	}
	for range 10 {
		w.Open(w.auth())
	}
	assert.Len(t, cost(), 3, "installations, repositories and one survey")
	for _, pull := range w.Repo.PullRequests() {
		w.approve(pull)
	}
	assert.LessOrEqual(t, len(cost()), 7, "also the merge queue and three approvals")
	assert.Empty(t, w.GitHub.Calls(sandbox.Writes))
}

func TestPullRequestsIdleAtInstallationGetACheckAndNoComment(t *testing.T) {
	w := start(t)
	w.Installation.Uninstall()
	pull := w.Open(w.auth())
	w.Acme.Install()
	w.Settle()
	w.Sweep()
	w.requireCheck(pull, waiting)
	assert.Empty(t, pull.AppComments())
	w.Say(pull, w.Author, "/recheck")
	w.approve(pull)
}
