package reconcile_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/checks/decision"
)

const (
	green   = sandbox.Success
	waiting = sandbox.ActionRequired
	red     = sandbox.Failure
	// unchecked is the conclusion of a check that was never written.
	unchecked sandbox.Conclusion = ""

	codeowners = ".github/CODEOWNERS"
	// strictDocs makes what is otherwise low risk need a person.
	strictDocs = "version: 1\nhigh_risk_files: [docs/]\n"
)

var (
	decisionID   = regexp.MustCompile(`DQ-\d{4}-\d+`)
	postsComment = sandbox.REST("POST", "/issues/{issue_number}/comments")
	postsCheck   = sandbox.REST("POST", "/check-runs")
)

type world struct {
	*gatetest.World

	changes int
}

// start makes the test parallel and gives it a world.
func start(t *testing.T, options ...gatetest.Options) *world {
	t.Helper()
	t.Parallel()
	return &world{World: gatetest.New(t, append(options, gatetest.Options{})[0])}
}

// file is a change that no other in this world equals.
func (w *world) file(pattern string) sandbox.Files {
	w.changes++
	return sandbox.Files{fmt.Sprintf(pattern, w.changes): fmt.Sprintf("line %d\n", w.changes)}
}

// auth is high risk and @acme/security's; docs is low risk.
func (w *world) auth() sandbox.Files { return w.file("src/auth/token%d.go") }
func (w *world) docs() sandbox.Files { return w.file("docs/page%d.md") }

// propose opens a pull request with a whole packet, and does not settle.
func (w *world) propose(proposal sandbox.Proposal, edits ...sandbox.Edit) *sandbox.PullRequest {
	proposal.Title, proposal.Body = "A change", gatetest.Packet
	return w.Repo.Open(w.Author, proposal, edits...)
}

// twin opens a second pull request on the same commit.
func (w *world) twin(pull *sandbox.PullRequest, base string) *sandbox.PullRequest {
	w.Repo.SetBranch(w.Author, pull.Branch+"-twin", pull.Head())
	return w.propose(sandbox.Proposal{Branch: pull.Branch + "-twin", Base: base})
}

// id is the decision in the App's latest comment that names one.
func (w *world) id(pull *sandbox.PullRequest) string {
	w.T.Helper()
	for _, comment := range slices.Backward(pull.AppComments()) {
		if id := decisionID.FindString(comment.Body()); id != "" {
			return id
		}
	}
	require.FailNow(w.T, "no question was posted", pull.Check(gatetest.Check).Title)
	return ""
}

// answer has the security owner give a command for the pull request's decision.
func (w *world) answer(pull *sandbox.PullRequest, command string) *sandbox.Comment {
	w.T.Helper()
	return pull.Comment(w.SecurityOwner, command+" "+w.id(pull))
}

func (w *world) approve(pull *sandbox.PullRequest) *sandbox.Comment {
	w.T.Helper()
	approval := w.answer(pull, "/approve")
	w.Settle()
	w.requireCheck(pull, green)
	return approval
}

// approved returns a green high-risk pull request and its approval.
func (w *world) approved() (*sandbox.PullRequest, *sandbox.Comment) {
	w.T.Helper()
	pull := w.Open(w.auth())
	return pull, w.approve(pull)
}

// pass lets time go by in steps short enough for retries to follow each other.
func (w *world) pass(d time.Duration) {
	w.T.Helper()
	for end, step := w.Clock.Now().Add(d), time.Duration(0); w.Clock.Now().Before(end); step = min(step+time.Second, 20*time.Second) {
		w.Wait(step)
	}
}

// unheard drops the webhooks of whatever act does.
func (w *world) unheard(act func()) {
	w.GitHub.Hold()
	act()
	w.GitHub.TakeHeld()
	w.GitHub.Release()
}

// calls returns the matching calls that the App makes because of act.
func (w *world) calls(match sandbox.Match, act func()) []string {
	w.T.Helper()
	w.GitHub.ResetCalls()
	act()
	w.Settle()
	var names []string
	for _, call := range w.GitHub.Calls(match) {
		names = append(names, nameOf(call))
	}
	return names
}

var operation = regexp.MustCompile(`(?:query|mutation) \w+`)

func nameOf(call sandbox.Call) string {
	if call.Route == "/graphql" {
		return operation.FindString(call.Body)
	}
	return call.Method + " " + call.Route
}

func (w *world) requireCheck(pull *sandbox.PullRequest, want sandbox.Conclusion) {
	w.T.Helper()
	w.requireCommit(pull.Head(), want)
}

func (w *world) requireCommit(sha string, want sandbox.Conclusion) {
	w.T.Helper()
	run := w.Repo.Check(sha, gatetest.Check)
	require.Equal(w.T, want, run.Conclusion, run.Title)
}

// history is every conclusion that the required check has had on a commit.
func (w *world) history(sha string) []sandbox.Conclusion {
	var conclusions []sandbox.Conclusion
	for _, run := range w.Repo.CheckRuns(sha) {
		if run.Name == gatetest.Check {
			conclusions = append(conclusions, run.Conclusion)
		}
	}
	return conclusions
}

// events are the kinds of a pull request's ledger entries, in order.
func (w *world) events(pull *sandbox.PullRequest) []decision.EventKind {
	w.T.Helper()
	rows, err := w.DB.Reader.Query(`SELECT kind FROM ledger WHERE pull = $1 ORDER BY seq`, pull.Number)
	require.NoError(w.T, err)
	defer rows.Close()
	var kinds []decision.EventKind
	for rows.Next() {
		var kind decision.EventKind
		require.NoError(w.T, rows.Scan(&kind))
		kinds = append(kinds, kind)
	}
	require.NoError(w.T, rows.Err())
	verification, err := ledger.Reader{DB: w.DB.Reader}.Verify(w.T.Context())
	require.NoError(w.T, err)
	require.Empty(w.T, verification.Fault)
	return kinds
}

// requireAtRest fails if anything is still being retried.
func (w *world) requireAtRest() {
	w.T.Helper()
	w.pass(5 * time.Minute)
	due, err := w.DB.Due(w.T.Context(), w.Clock.Now().Add(time.Hour))
	require.NoError(w.T, err)
	require.Empty(w.T, due)
}
