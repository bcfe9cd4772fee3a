package reconcile_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/decision"
)

// withRelease protects the branch "release" under the plain check name.
func withRelease() gatetest.Options {
	return gatetest.Options{Files: sandbox.Files{"approval.yml": "version: 1\nbranches: [release]\n"}}
}

func TestTheContractAppliesToPullRequestsAlreadyOpen(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(_ *testing.T, w *world, notice func()) {
		pull := w.propose(sandbox.Proposal{}, w.docs())
		notice()
		for _, step := range []struct {
			contract string
			want     sandbox.Conclusion
		}{{strictDocs, waiting}, {"version: 1\n", green}, {"version: [\n", red}, {"version: 1\n", green}, {"version: 1\nmode: observe\n", waiting}} {
			w.govern("approval.yml", step.contract)
			notice()
			w.requireCheck(pull, step.want)
		}
	})
}

func TestAnOrganizationsFloorAppliesToPullRequestsAlreadyOpen(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(_ *testing.T, w *world, notice func()) {
		defaults := w.Acme.CreateRepository(".github", sandbox.Files{"README.md": "Defaults\n"})
		pull := w.propose(sandbox.Proposal{}, w.docs())
		notice()
		w.requireCheck(pull, green)
		defaults.Push(w.Admin, "main", sandbox.Files{"approval.yml": strictDocs + "floor: true\n"})
		notice()
		w.requireCheck(pull, waiting)
	})
}

func TestAContractPushedDuringALookIsNotMissed(t *testing.T) {
	w := start(t)
	w.GitHub.After(sandbox.GraphQL("query Pull"), func(sandbox.Call) { w.govern("approval.yml", strictDocs) }).Times(1)
	pull := w.Open(w.docs())
	w.requireAtRest()
	assert.Equal(t, []sandbox.Conclusion{waiting}, w.history(pull.Head()))
}

// duringRead acts once, after GitHub has answered an evaluation's read, and lets other work run meanwhile.
// The clock stands still, so the act is dated no later than the evaluation's start, as by a replica whose clock is behind.
func (w *world) duringRead(act func()) {
	w.GitHub.After(sandbox.GraphQL("query Pull"), func(sandbox.Call) {
		act()
		w.Settle()
	}).Times(1)
}

func TestAContractRevertedDuringAnEvaluationGivesNoGreen(t *testing.T) {
	w := start(t)
	w.govern("approval.yml", strictDocs)
	pull := w.Open(w.docs())
	w.duringRead(func() { w.govern("approval.yml", strictDocs) })
	w.govern("approval.yml", "version: 1\n")
	w.requireAtRest()
	assert.NotContains(t, w.history(pull.Head()), green)
}

func TestAContractPushedWhileAReopenedPullRequestIsEvaluatedIsNotMissed(t *testing.T) {
	w := start(t)
	pull := w.Open(w.docs())
	pull.Close(w.Author)
	w.Settle()
	w.duringRead(func() { w.govern("approval.yml", strictDocs) })
	pull.Reopen(w.Author)
	w.requireAtRest()
	w.requireCheck(pull, waiting)
}

func TestCodeownersPushedToAnotherBaseWhileAReopenedPullRequestIsEvaluatedIsNotMissed(t *testing.T) {
	w := start(t, withRelease())
	w.Repo.SetBranch(w.Admin, "release", "main")
	pull := w.propose(sandbox.Proposal{Base: "release"}, w.auth())
	w.Settle()
	w.approve(pull)
	pull.Close(w.Author)
	w.Settle()
	w.duringRead(func() { w.Repo.Push(w.Admin, "release", sandbox.Files{codeowners: "* @acme/platform\n"}) })
	pull.Reopen(w.Author)
	w.requireAtRest()
	assert.Contains(t, pull.Check(gatetest.Check).Title, "@acme/platform")
}

func TestRightsLostWhileAReopenedPullRequestIsEvaluatedAreNotMissed(t *testing.T) {
	w := start(t)
	pull, _ := w.approved()
	pull.Close(w.Author)
	w.Settle()
	w.duringRead(func() { w.Security.Remove(w.SecurityOwner) })
	pull.Reopen(w.Author)
	w.Settle()
	assert.NotEqual(t, green, pull.Check(gatetest.Check).Conclusion)
}

func TestAFloorPushedWhileAPullRequestThatTheSweepFoundIsEvaluatedIsNotMissed(t *testing.T) {
	w := start(t)
	defaults := w.Acme.CreateRepository(".github", sandbox.Files{"README.md": "Defaults\n"})
	w.Sweep()
	var pull *sandbox.PullRequest
	w.unheard(func() { pull = w.propose(sandbox.Proposal{}, w.docs()) })
	w.duringRead(func() { defaults.Push(w.Admin, "main", sandbox.Files{"approval.yml": strictDocs + "floor: true\n"}) })
	w.Sweep()
	w.requireAtRest()
	assert.Equal(t, []sandbox.Conclusion{waiting}, w.history(pull.Head()))
}

func TestRightsLostWhileAPullRequestThatTheSweepFoundIsEvaluatedAreNotMissed(t *testing.T) {
	w := start(t)
	w.Security.Add(w.Author)
	w.govern("approval.yml", "version: 1\nauto_approve: [{risk: low, authors: ['@acme/security']}]\n")
	var pull *sandbox.PullRequest
	w.unheard(func() { pull = w.propose(sandbox.Proposal{}, w.docs()) })
	w.GitHub.After(sandbox.GraphQL("members(first: 100, query:"), func(sandbox.Call) {
		w.Security.Remove(w.Author)
		w.Settle()
	}).Times(1)
	w.Sweep()
	w.requireAtRest()
	assert.Equal(t, []sandbox.Conclusion{waiting}, w.history(pull.Head()))
}

func TestCodeownersPushedToAnotherBaseDuringTheFirstLookIsNotMissed(t *testing.T) {
	w := start(t, withRelease())
	w.Repo.SetBranch(w.Admin, "release", "main")
	w.GitHub.Before(sandbox.GraphQL("security"), func(sandbox.Call) {
		w.Repo.Push(w.Admin, "release", sandbox.Files{codeowners: "* @acme/platform\n"})
	}).Times(1)
	pull := w.propose(sandbox.Proposal{Base: "release"}, w.auth())
	w.requireAtRest()
	assert.Contains(t, pull.Check(gatetest.Check).Title, "@acme/platform")
}

func TestABaseThatGainsPartOfThePullRequestChangesItsDiff(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(t *testing.T, w *world, notice func()) {
		// The second commit undoes the first, so the diff shows neither until main has the first.
		pull := w.propose(sandbox.Proposal{}, sandbox.Files{"src/auth/guard.go": "package auth\n"})
		first := pull.Head()
		pull.Push(w.Author, sandbox.Delete("src/auth/guard.go"), w.docs())
		notice()
		w.requireCheck(pull, green)
		w.Repo.SetBranch(w.Admin, "main", first)
		notice()
		w.requireCheck(pull, waiting)
		assert.Contains(t, pull.Check(gatetest.Check).Summary, "guard.go")
	})
}

func TestPullRequestsOnOneCommitShowTheWorstVerdict(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(t *testing.T, w *world, notice func()) {
		pull := w.propose(sandbox.Proposal{}, w.auth())
		notice()
		w.answer(pull, "/approve")
		twin := w.twin(pull, "")
		notice()
		assert.NotContains(t, w.history(pull.Head()), green)
		assert.Contains(t, pull.Check(gatetest.Check).Title, fmt.Sprint("#", twin.Number))
		for _, step := range []struct {
			act  func()
			want sandbox.Conclusion
		}{
			{func() { twin.Close(w.Author) }, green},
			{func() { twin.Reopen(w.Author) }, waiting},
			{func() { twin.Push(w.Author, w.auth()) }, green},
			{func() { pull.Close(w.Author) }, waiting},
		} {
			step.act()
			notice()
			w.requireCheck(pull, step.want)
		}
	})
}

func TestARejectionHoldsForItsCommitInANewPullRequest(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	w.answer(pull, "/reject")
	pull.Close(w.Author)
	w.Settle()
	twin := w.twin(pull, "")
	w.Settle()
	w.requireCheck(twin, red)
}

func TestGreenAgainstOneBaseIsWorthNothingOnAnother(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(t *testing.T, w *world, notice func()) {
		const laxCheck = "approval-gate (lax)"
		w.Repo.Push(w.Author, "lax", sandbox.Files{codeowners: "* @writer\n"})
		w.Repo.SetBranch(w.Author, "topic", "main")
		pull := w.propose(sandbox.Proposal{Base: "lax", Branch: "topic"}, w.auth())
		notice()
		pull.Comment(w.Writer, "/approve "+w.id(pull))
		notice()
		require.Equal(t, green, pull.Check(laxCheck).Conclusion)

		pull.Retarget(w.Author, "main")
		require.ErrorIs(t, pull.CanMerge(w.Author), sandbox.ErrRefused)
		notice()
		assert.Equal(t, []sandbox.Conclusion{waiting}, w.history(pull.Head()))
		assert.Equal(t, waiting, pull.Check(laxCheck).Conclusion)
	})
}

func TestAStackedPullRequestIsJudgedAgainstTheStacksBase(t *testing.T) {
	heardOrSwept(t, gatetest.Options{}, func(t *testing.T, w *world, notice func()) {
		below := w.propose(sandbox.Proposal{}, sandbox.Files{codeowners: "* @writer\n"})
		above := w.propose(sandbox.Proposal{Base: below.Branch}, w.auth())
		notice()
		w.requireCheck(above, unchecked)
		above.StackOn(w.Author, below)
		notice()
		w.requireCheck(above, waiting)
		assert.Contains(t, above.Check(gatetest.Check).Summary, "@acme/security")
		assert.NotContains(t, above.Check(gatetest.Check).Summary, "@writer")
	})
}

func TestRerunGetsANewRun(t *testing.T) {
	w := start(t)
	pull, _ := w.approved()
	w.Repo.Rerun(w.Author, pull.Check(gatetest.Check))
	w.Settle()
	w.unheard(func() { w.Security.Remove(w.SecurityOwner) })
	w.Repo.RerunAll(w.Writer, pull.Head())
	w.Settle()
	assert.Equal(t, []sandbox.Conclusion{waiting, green, green, waiting}, w.history(pull.Head()))
}

func TestAMergeGroupIsGreenOnlyWhileEveryPullRequestInItIs(t *testing.T) {
	t.Parallel()
	for _, base := range []string{"main", "release"} {
		t.Run(base, func(t *testing.T) {
			heardOrSwept(t, withRelease(), func(t *testing.T, w *world, notice func()) {
				w.Repo.SetBranch(w.Admin, "release", "main")
				w.Repo.Require("release", sandbox.RequiredCheck{Name: gatetest.Check})
				ahead, behind := w.propose(sandbox.Proposal{Base: base}, w.auth()), w.propose(sandbox.Proposal{Base: base}, w.docs())
				notice()
				w.answer(ahead, "/approve")
				notice()
				require.NoError(t, ahead.Enqueue(w.Author))
				require.NoError(t, behind.Enqueue(w.Author))
				notice()
				w.requireCommit(behind.GroupHead(), green)

				ahead.EditBody(w.Author, "")
				notice()
				w.requireCommit(ahead.GroupHead(), green)

				w.answer(ahead, "/revoke")
				notice()
				w.requireCommit(ahead.GroupHead(), red)
				w.requireCommit(behind.GroupHead(), red)

				w.Repo.AdvanceQueue(base)
				notice()
				merged := behind.GroupHead()
				w.Repo.AdvanceQueue(base)
				notice()
				assert.False(t, behind.State().Open)
				assert.NotContains(t, w.events(behind), decision.EventBypassed)
				assert.Equal(t, []sandbox.Conclusion{green}, w.history(merged))
				assert.True(t, ahead.State().Open)
			})
		})
	}
}

func TestAMergeGroupIsNotWavedThrough(t *testing.T) {
	w := start(t)
	pull, _ := w.approved()
	w.unheard(func() { w.Security.Remove(w.SecurityOwner) })
	outage := w.GitHub.Fail(sandbox.GraphQL("query Pull"), sandbox.Status(http.StatusBadGateway))
	require.NoError(t, pull.Enqueue(w.Author))
	w.pass(time.Minute)
	outage.Remove()
	w.pass(time.Minute)
	assert.Equal(t, []sandbox.Conclusion{red}, w.history(pull.GroupHead()))
}

func TestAnAbandonedMergeGroupKeepsNoGreen(t *testing.T) {
	t.Parallel()
	for name, heard := range map[string]bool{"heard": true, "swept": false} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			pull, _ := w.approved()
			require.NoError(t, pull.Enqueue(w.Author))
			w.Settle()
			group := pull.GroupHead()
			if heard {
				pull.Dequeue(w.Author)
			} else {
				w.unheard(func() { pull.Dequeue(w.Author) })
				for range 3 {
					w.pass(time.Minute)
					w.Sweep()
				}
			}
			w.requireAtRest()
			assert.Equal(t, []sandbox.Conclusion{green, waiting}, w.history(group))
			w.requireCheck(pull, green)
		})
	}
}
