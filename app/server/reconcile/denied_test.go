package reconcile_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/decision"
)

func TestACallThatIsDeniedForGoodLeavesNothingStuck(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		call  sandbox.Match
		fault sandbox.Fault
	}{
		"the list of comments": {func(c sandbox.Call) bool { return c.Route == "/repos/{owner}/{repo}/issues/comments" }, sandbox.Status(http.StatusForbidden)},
		"the list of pushes":   {sandbox.REST("GET", "/activity"), sandbox.Status(http.StatusNotImplemented)},
		"reactions":            {sandbox.REST("POST", "/reactions"), sandbox.Status(http.StatusForbidden)},
		"the merge queue":      {sandbox.GraphQL("mergeQueue"), sandbox.UnknownField("mergeQueue")},
		"the rules":            {sandbox.GraphQL("query Rules"), sandbox.GraphQLError("FORBIDDEN")},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, gatetest.Options{Quirks: sandbox.Quirks{LargeIDs: true}})
			w.Restart()
			rule := w.GitHub.Fail(test.call, test.fault)
			pull := w.propose(sandbox.Proposal{}, w.auth())
			w.pass(10 * time.Second)
			w.unheard(func() { pull.Push(w.Author, w.auth()) })
			w.Say(pull, w.Author, "/recheck")
			w.Repo.Push(w.Admin, "main", w.docs())
			w.answer(pull, "/approve")
			w.pass(15 * time.Second)
			require.NoError(t, pull.Enqueue(w.Author))
			w.pass(2 * time.Minute)
			assert.NotEqual(t, unchecked, w.Repo.Check(pull.GroupHead(), gatetest.Check).Conclusion)

			pull.Dequeue(w.Author)
			pull.Push(w.Author, w.auth())
			w.requireAtRest()
			w.requireCheck(pull, waiting)
			assert.Positive(t, rule.Hits())
		})
	}
}

func TestKnownInstallationsAreSweptThoughNoneCanBeListed(t *testing.T) {
	w := start(t)
	w.GitHub.Fail(sandbox.REST("GET", "/app/installations"), sandbox.Status(http.StatusNotFound))
	var pull *sandbox.PullRequest
	w.unheard(func() { pull = w.Open(w.docs()) })
	w.Sweep()
	w.pass(10 * time.Second)
	w.requireCheck(pull, green)
}

func TestACommitThatCannotBeJudgedSaysSo(t *testing.T) {
	w := start(t)
	outage := w.GitHub.Fail(sandbox.REST("GET", "/compare/"), sandbox.Status(http.StatusInternalServerError))
	pull := w.Open(w.docs())
	w.pass(30 * time.Second)
	w.requireCheck(pull, unchecked)
	w.pass(5 * time.Minute)
	assert.Contains(t, pull.Check(gatetest.Check).Summary, "doctor")
	outage.Remove()
	w.requireAtRest()
	assert.Equal(t, []sandbox.Conclusion{waiting, green}, w.history(pull.Head()))
}

func TestAMergeIsJudgedByTheCheckItHadAtTheTime(t *testing.T) {
	w := start(t)
	pull, _ := w.approved()
	outage := w.GitHub.Fail(sandbox.Reads, sandbox.Status(http.StatusBadGateway))
	require.NoError(t, pull.Merge(w.Author))
	w.Settle()
	w.answer(pull, "/reject")
	w.pass(2 * time.Minute)
	outage.Remove()
	w.requireAtRest()
	assert.Contains(t, w.events(pull), decision.EventMerged)
}

func TestNewsThatCannotBeReadTakesTheGreenAway(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		news   func(*world, *sandbox.PullRequest)
		within time.Duration
		want   sandbox.Conclusion
	}{
		"a retarget":        {func(w *world, p *sandbox.PullRequest) { p.Retarget(w.Author, "release") }, time.Second, waiting},
		"a new description": {func(w *world, p *sandbox.PullRequest) { p.EditBody(w.Author, "Another plan") }, 2 * time.Minute, waiting},
		"no news":           {func(w *world, p *sandbox.PullRequest) { p.Comment(w.Author, "/recheck") }, 2 * time.Minute, green},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, gatetest.Options{Files: sandbox.Files{"approval.yml": "version: 1\nbranches: [release]\n"}})
			w.Repo.SetBranch(w.Admin, "release", "main")
			pull, _ := w.approved()
			w.GitHub.Fail(sandbox.Reads, sandbox.Status(http.StatusBadGateway))
			test.news(w, pull)
			w.pass(test.within)
			w.requireCheck(pull, test.want)
		})
	}
}
