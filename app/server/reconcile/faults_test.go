package reconcile_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/decision"
)

// story opens, approves and pushes, each on a freshly started server, and checks
// the outcome. disturb is called before each step, and its result after.
func (w *world) story(disturb func(step string) (undo func())) {
	w.T.Helper()
	play := func(step string, act func()) {
		undo := disturb(step)
		act()
		w.pass(20 * time.Second)
		undo()
	}
	var pull *sandbox.PullRequest
	var approval *sandbox.Comment
	w.Restart()
	play("open", func() { pull = w.propose(sandbox.Proposal{}, w.auth()) })
	first := pull.Head()
	require.Equal(w.T, []sandbox.Conclusion{waiting}, w.history(first))
	require.Len(w.T, pull.AppComments(), 1)

	play("approve", func() { approval = w.answer(pull, "/approve") })
	require.Equal(w.T, []sandbox.Conclusion{waiting, green}, w.history(first))
	require.Equal(w.T, []string{"+1"}, approval.Reactions())
	require.Contains(w.T, strings.ToLower(pull.AppComments()[0].Body()), "approved")

	play("push", func() { pull.Push(w.Author, w.auth()) })
	require.Equal(w.T, []sandbox.Conclusion{waiting}, w.history(pull.Head()))
	w.requireCommit(first, waiting)
	require.Len(w.T, pull.AppComments(), 2)
	require.Equal(w.T, []decision.EventKind{decision.EventAsked, decision.EventApproved, decision.EventSuperseded, decision.EventAsked}, w.events(pull))
}

// failEachCall plays the story once for each kind of call in it, failing the
// first of that kind in every step.
func (w *world) failEachCall(fault sandbox.Fault, among sandbox.Match) {
	w.GitHub.ResetCalls()
	w.story(func(string) func() { return func() {} })
	var names []string
	for _, call := range w.GitHub.Calls(among) {
		names = append(names, nameOf(call))
	}
	slices.Sort(names)
	require.NotEmpty(w.T, names)
	for _, name := range slices.Compact(names) {
		hits := 0
		w.story(func(step string) func() {
			w.T.Log("failing", name, "in", step)
			rule := w.GitHub.Fail(func(call sandbox.Call) bool { return nameOf(call) == name }, fault).Times(1)
			return func() {
				hits += rule.Hits()
				rule.Remove()
			}
		})
		require.Positive(w.T, hits, name)
	}
}

func TestAPassingFaultOnAnyCallChangesNothing(t *testing.T) {
	t.Parallel()
	graphQL := sandbox.GraphQL("")
	for name, test := range map[string]struct {
		fault  sandbox.Fault
		among  sandbox.Match
		quirks sandbox.Quirks
	}{
		"502":                         {fault: sandbox.Status(http.StatusBadGateway), among: sandbox.Any},
		"404":                         {fault: sandbox.Status(http.StatusNotFound), among: sandbox.Any},
		"403":                         {fault: sandbox.Status(http.StatusForbidden), among: sandbox.Any},
		"primary limit":               {fault: sandbox.PrimaryLimit(http.StatusForbidden, 5*time.Second), among: sandbox.Any},
		"secondary limit":             {fault: sandbox.SecondaryLimit(http.StatusTooManyRequests, 5*time.Second), among: sandbox.Any},
		"revoked token":               {fault: sandbox.RevokedToken(), among: sandbox.Any},
		"cut connection":              {fault: sandbox.CutConnection(), among: sandbox.Any},
		"lost answer":                 {fault: sandbox.LostAnswer(), among: sandbox.Writes},
		"lost answer, no own webhook": {fault: sandbox.LostAnswer(), among: sandbox.Writes, quirks: sandbox.Quirks{NoOwnEvents: true}},
		"error inside a 200":          {fault: sandbox.GraphQLError("INTERNAL"), among: graphQL},
		"not found inside a 200":      {fault: sandbox.GraphQLError("NOT_FOUND"), among: graphQL},
		"no files":                    {fault: sandbox.PartialData("object"), among: graphQL},
		"no comments":                 {fault: sandbox.PartialData("comments"), among: graphQL},
		"no team members":             {fault: sandbox.PartialData("members"), among: graphQL},
	} {
		t.Run(name, func(t *testing.T) {
			start(t, gatetest.Options{Quirks: test.quirks}).failEachCall(test.fault, test.among)
		})
	}
}

func TestRetriesComeWithinSecondsAndOutlastAnOutage(t *testing.T) {
	w := start(t)
	w.GitHub.Fail(sandbox.GraphQL("query Pull"), sandbox.Status(http.StatusServiceUnavailable)).Times(2)
	pull := w.Open(w.auth())
	w.pass(3 * time.Second)
	w.requireCheck(pull, waiting)

	outage := w.GitHub.Fail(sandbox.Any, sandbox.Status(http.StatusServiceUnavailable))
	w.answer(pull, "/approve")
	w.pass(time.Hour)
	assert.Less(t, outage.Hits(), 100)
	outage.Remove()
	w.Wait(5 * time.Minute)
	w.requireCheck(pull, green)
}

func TestAnObjectionTurnsTheCheckRedWhileReadsFail(t *testing.T) {
	t.Parallel()
	for name, object := range map[string]func(*world, *sandbox.PullRequest, *sandbox.Comment){
		"reject":       func(w *world, p *sandbox.PullRequest, _ *sandbox.Comment) { w.answer(p, "/reject") },
		"smaller plan": func(w *world, p *sandbox.PullRequest, _ *sandbox.Comment) { w.answer(p, "/request-smaller-plan") },
		"revoke":       func(w *world, p *sandbox.PullRequest, _ *sandbox.Comment) { w.answer(p, "/revoke") },
		"delete":       func(w *world, _ *sandbox.PullRequest, c *sandbox.Comment) { c.Delete(w.SecurityOwner) },
		"edit": func(w *world, _ *sandbox.PullRequest, c *sandbox.Comment) {
			c.Edit(w.SecurityOwner, "On second thoughts")
		},
		"and the first write fails too": func(w *world, p *sandbox.PullRequest, _ *sandbox.Comment) {
			w.GitHub.Fail(postsCheck, sandbox.Status(http.StatusBadGateway)).Times(1)
			w.answer(p, "/reject")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			pull, approval := w.approved()
			outage := w.GitHub.Fail(sandbox.Reads, sandbox.Status(http.StatusBadGateway))
			object(w, pull, approval)
			w.pass(2 * time.Second)
			w.requireCheck(pull, waiting)
			w.pass(time.Minute)
			assert.Len(t, w.history(pull.Head()), 3)

			outage.Remove()
			w.requireAtRest()
			assert.NotContains(t, w.history(pull.Head())[2:], green)
		})
	}
}

func TestRevokingAStandingApprovalWorksWhileReadsFail(t *testing.T) {
	w := start(t, gatetest.Options{Files: sandbox.Files{"approval.yml": "version: 1\nstanding_approvals: {max: 30d}\n"}})
	first := w.Open(w.file("src/cart%d.go"))
	id := w.id(first)
	w.Say(first, w.PlatformOwner, "/approve "+id+" --for 7d --paths src/")
	require.NoError(t, first.Merge(w.Author))
	w.Settle()
	covered := w.Open(w.file("src/cart%d.go"))
	w.requireCheck(covered, green)

	outage := w.GitHub.Fail(sandbox.Reads, sandbox.Status(http.StatusBadGateway))
	w.Say(first, w.PlatformOwner, "/revoke "+id)
	w.requireCheck(covered, waiting)
	outage.Remove()
	w.requireAtRest()
	assert.Equal(t, green, w.history(covered.Head())[0])
	assert.NotContains(t, w.history(covered.Head())[1:], green)
	w.requireCheck(first, green)
}

func TestAnObjectionThatDoesNotCountGivesTheGreenBack(t *testing.T) {
	w := start(t)
	pull, _ := w.approved()
	outage := w.GitHub.Fail(sandbox.Reads, sandbox.Status(http.StatusBadGateway))
	w.Say(pull, w.Writer, "/reject "+w.id(pull))
	outage.Remove()
	w.requireAtRest()
	w.requireCheck(pull, green)
}

func TestARejectionThatArrivesDuringTheApprovalsLookIsNeverGreen(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	w.GitHub.After(sandbox.GraphQL("query Pull"), func(sandbox.Call) { w.answer(pull, "/reject") }).Times(1)
	w.answer(pull, "/approve")
	w.requireAtRest()
	assert.Equal(t, []sandbox.Conclusion{waiting, red}, w.history(pull.Head()))
}

func TestAWorkerThatHasLostItsLeaseStoresNothing(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	approval := w.answer(pull, "/approve")
	var reads atomic.Int32
	// Both of its reads are answered. Then it stalls, the approval is deleted, and another worker takes over.
	w.GitHub.After(sandbox.Reads, func(sandbox.Call) {
		if reads.Add(1) == 2 {
			approval.Delete(w.SecurityOwner)
			w.Wait(time.Minute)
		}
	})
	w.requireAtRest()
	assert.NotContains(t, w.events(pull), decision.EventApproved)
	assert.Equal(t, []sandbox.Conclusion{waiting}, w.history(pull.Head()))
}

func TestAGreenThatLandsLateIsTakenAwayAgain(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	w.GitHub.Fail(postsCheck, sandbox.Status(http.StatusGatewayTimeout)).Times(1)
	w.answer(pull, "/approve")
	require.NoError(t, w.Server.Drain(t.Context()))
	w.answer(pull, "/reject")
	w.Settle()
	w.Say(pull, w.Author, "/recheck")
	w.Repo.ReportCheck(w.GitHub.App(), pull.Head(), gatetest.Check, green)
	w.pass(40 * time.Second)
	w.requireCheck(pull, red)
}

func TestARedThatLandsLateDoesNotStay(t *testing.T) {
	w := start(t)
	w.GitHub.Fail(postsCheck, sandbox.Status(http.StatusGatewayTimeout)).Times(1)
	pull := w.Open(w.auth())
	w.approve(pull)
	w.Repo.ReportCheck(w.GitHub.App(), pull.Head(), gatetest.Check, waiting)
	w.pass(40 * time.Second)
	w.requireCheck(pull, green)
}

func TestAMergeThatShowsFirstInTheBaseIsStillABypass(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	catchUp := pull.Lag()
	w.GitHub.Hold()
	require.NoError(t, pull.Bypass(w.Admin))
	deliveries := w.GitHub.TakeHeld()
	w.GitHub.Release()
	for _, event := range []string{"push", "pull_request"} {
		deliveries[slices.IndexFunc(deliveries, func(d *sandbox.Delivery) bool { return d.Event == event })].Send()
		w.pass(5 * time.Second)
		catchUp()
	}
	assert.Equal(t, []decision.EventKind{decision.EventAsked, decision.EventBypassed}, w.events(pull))
}

func TestAVerdictWhoseTextIsRefusedStillGoesOut(t *testing.T) {
	w := start(t)
	pull, _ := w.approved()
	w.GitHub.Fail(func(call sandbox.Call) bool {
		return postsCheck(call) && strings.Contains(call.Body, "src/auth")
	}, sandbox.Status(http.StatusUnprocessableEntity))
	w.answer(pull, "/reject")
	w.requireAtRest()
	w.requireCheck(pull, red)
}

func TestAWriteThatKeepsFailingHoldsUpNoQuestion(t *testing.T) {
	t.Parallel()
	for name, status := range map[string]int{"forbidden": http.StatusForbidden, "missing": http.StatusNotFound, "broken": http.StatusBadGateway} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.GitHub.Fail(sandbox.REST("POST", "/reactions"), sandbox.Status(status))
			w.GitHub.Fail(sandbox.REST("PATCH", "/comments"), sandbox.Status(status))
			pull, _ := w.approved()
			pull.Push(w.Author, w.auth())
			w.Settle()
			assert.Len(t, pull.AppComments(), 2)
		})
	}
}

func TestAQuestionThatGitHubRefusesIsPostedOnceItCanBe(t *testing.T) {
	w := start(t)
	refusal := w.GitHub.Fail(postsComment, sandbox.Status(http.StatusUnprocessableEntity))
	pull, soon := w.Open(w.auth()), w.Open(w.auth())
	w.pass(30 * time.Second)
	refusal.Remove()
	refusal = w.GitHub.Fail(sandbox.REST("POST", fmt.Sprintf("/issues/%d/comments", pull.Number)), sandbox.Status(http.StatusUnprocessableEntity))
	w.requireAtRest()
	assert.Len(t, soon.AppComments(), 1)
	refusal.Remove()
	w.Say(pull, w.Author, "/recheck")
	assert.Len(t, pull.AppComments(), 1)
}

func TestALostAnswerIsNotPostedTwiceWhileReadsLag(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		quirks sandbox.Quirks
		lag    time.Duration
	}{
		"the App's own webhook tells": {lag: time.Minute},
		"only a read tells":           {lag: 2 * time.Second, quirks: sandbox.Quirks{NoOwnEvents: true}},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, gatetest.Options{Quirks: test.quirks})
			pull := w.propose(sandbox.Proposal{}, w.auth())
			catchUp := pull.Lag()
			w.GitHub.Fail(postsComment, sandbox.LostAnswer()).Times(1)
			w.pass(test.lag)
			catchUp()
			w.requireAtRest()
			require.Len(t, pull.AppComments(), 1)
			w.approve(pull)
		})
	}
}

func TestALaggingReadNeverLeadsToGreen(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*world, *sandbox.PullRequest){
		"push": func(w *world, p *sandbox.PullRequest) { p.Push(w.Author, w.auth()) },
		"packet": func(w *world, p *sandbox.PullRequest) {
			p.EditBody(w.Author, strings.Replace(gatetest.Packet, "Shorten", "Lengthen", 1))
		},
		"retarget": func(w *world, p *sandbox.PullRequest) { p.Retarget(w.Author, "release") },
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, gatetest.Options{Files: sandbox.Files{"approval.yml": "version: 1\nbranches: [release]\n"}})
			w.Repo.SetBranch(w.Admin, "release", "main")
			pull := w.Open(w.auth())
			w.answer(pull, "/approve")
			w.Clock.Advance(time.Second)
			catchUp := pull.Lag()
			change(w, pull)
			w.pass(5 * time.Minute)
			catchUp()
			w.pass(time.Minute)

			w.requireCheck(pull, waiting)
			for _, run := range w.GitHub.CheckRuns() {
				assert.NotEqual(t, green, run.Conclusion)
			}
			assert.Contains(t, pull.Check(gatetest.Check).Title, "DQ-2026-002")
		})
	}
}

func TestAnApprovalCountsOnceReadsCatchUp(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	catchUp := pull.Lag()
	w.answer(pull, "/approve")
	w.pass(5 * time.Second)
	catchUp()
	w.pass(10 * time.Second)
	w.requireCheck(pull, green)
	assert.Len(t, pull.AppComments(), 1)
}

func TestARateLimitPausesOneInstallationAndLosesNothing(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]sandbox.Fault{
		"primary":           sandbox.PrimaryLimit(http.StatusTooManyRequests, time.Minute),
		"secondary":         sandbox.SecondaryLimit(http.StatusForbidden, time.Minute),
		"with no time told": sandbox.SecondaryLimit(http.StatusForbidden, 0),
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			other := w.GitHub.Organization("globex")
			site := other.CreateRepository("site", sandbox.Files{"approval.yml": "version: 1\n"})
			site.Grant(w.Author, sandbox.Write)
			other.Install()
			w.Settle()

			limit := w.GitHub.Fail(func(call sandbox.Call) bool { return call.Installation == w.Installation.ID }, fault)
			paused := []*sandbox.PullRequest{w.Open(w.auth())}
			hits := limit.Hits()
			paused = append(paused, w.Open(w.auth()))
			elsewhere := site.Open(w.Author, sandbox.Proposal{Title: "Typo"}, w.docs())
			w.Settle()
			assert.Equal(t, green, elsewhere.Check(gatetest.Check).Conclusion)
			w.Sweep()
			w.pass(40 * time.Second)
			assert.Equal(t, hits, limit.Hits(), "calls during the pause")

			limit.Remove()
			w.pass(30 * time.Second)
			for _, pull := range paused {
				w.requireCheck(pull, waiting)
				assert.Len(t, pull.AppComments(), 1)
			}
		})
	}
}

func TestAfterARateLimitGreenIsTakenAwayFirstAndCommentsComeLast(t *testing.T) {
	w := start(t)
	rejected, _ := w.approved()
	w.GitHub.Fail(sandbox.Any, sandbox.SecondaryLimit(http.StatusForbidden, time.Minute)).Times(1)
	w.Open(w.auth())
	w.Open(w.auth())
	w.answer(rejected, "/reject")
	w.Settle()

	w.GitHub.ResetCalls()
	for range 70 {
		w.Settle()
	}
	writes := w.GitHub.Calls(sandbox.Writes)
	assert.Contains(t, writes[0].Body, rejected.Head())
	firstComment := slices.IndexFunc(writes, func(call sandbox.Call) bool { return !postsCheck(call) })
	assert.False(t, slices.ContainsFunc(writes[firstComment:], postsCheck), "a check waited for a comment")
	w.requireCheck(rejected, red)
}

func TestALimitOnCommentsHoldsUpNoCheck(t *testing.T) {
	w := start(t)
	w.GitHub.Fail(postsComment, sandbox.SecondaryLimit(http.StatusForbidden, time.Minute)).Times(1)
	first, second := w.Open(w.auth()), w.Open(w.auth())
	w.requireCheck(second, waiting)
	assert.Empty(t, second.AppComments())
	w.pass(70 * time.Second)
	assert.Len(t, first.AppComments(), 1)
	assert.Len(t, second.AppComments(), 1)
}
