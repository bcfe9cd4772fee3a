package reconcile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestWithWarmCachesAVerdictTakesOneRoundOfReads(t *testing.T) {
	w := start(t)
	w.Open(w.auth())
	const repo = "GET /repos/{owner}/{repo}"
	// Each of these needs only what the webhook says, so none waits for another.
	newCommit := []string{"query Pull", repo + "/compare/{basehead}", repo + "/git/trees/{tree_sha}"}
	var pull *sandbox.PullRequest
	assert.ElementsMatch(t, newCommit, w.calls(sandbox.Reads, func() { pull = w.propose(sandbox.Proposal{}, w.auth()) }))
	assert.ElementsMatch(t, newCommit, w.calls(sandbox.Reads, func() { pull.Push(w.Author, w.auth()) }))
	assert.ElementsMatch(t, []string{"query Pull", repo + "/issues/comments/{comment_id}"}, w.calls(sandbox.Reads, func() { w.answer(pull, "/approve") }))
	w.requireCheck(pull, green)
}

func TestANewQuestionIsPostedBeforeTheOldOneNamesIt(t *testing.T) {
	w := start(t)
	pull := w.Open(w.auth())
	const repo = "/repos/{owner}/{repo}"
	assert.Equal(t, []string{
		"POST " + repo + "/check-runs", "POST " + repo + "/issues/{issue_number}/comments", "PATCH " + repo + "/issues/comments/{comment_id}",
	}, w.calls(sandbox.Writes, func() { pull.Push(w.Author, w.auth()) }))
}

func TestWhatCannotMatterCostsNoCall(t *testing.T) {
	w := start(t)
	pull, _ := w.approved()
	for name, act := range map[string]func(){
		"chat":               func() { pull.Comment(w.Writer, "Nice").Edit(w.Writer, "Very nice") },
		"deleted chat":       func() { pull.Comment(w.Writer, "Oops").Delete(w.Writer) },
		"a quoted command":   func() { pull.Comment(w.Writer, "> /reject DQ-2026-001") },
		"a review comment":   func() { pull.ReviewComment(w.Writer, pull.Files()[0].Path, "Why?") },
		"a label":            func() { pull.SetLabel(w.Writer, "human-approved", true) },
		"an assignee":        func() { pull.Assign(w.Author, w.Writer) },
		"CI nobody requires": func() { w.Repo.ReportCI(pull.Head(), "lint", sandbox.Failure) },
		"a status":           func() { w.Repo.SetStatus(w.Writer, pull.Head(), "preview", sandbox.Success) },
		"another branch":     func() { w.Repo.Push(w.Writer, "scratch", w.auth()) },
		"an hour":            func() { w.Wait(time.Hour) },
	} {
		assert.Empty(t, w.calls(sandbox.Any, act), name)
	}
}

func TestAMergeCostsTheOtherPullRequestsNothing(t *testing.T) {
	w := start(t)
	for range 5 {
		w.approved()
	}
	pull := w.Open(w.docs())
	calls := w.calls(sandbox.Any, func() { require.NoError(t, pull.Merge(w.Author)) })
	assert.Len(t, calls, 4, "the pull request, its check, the rules and the branch's activity: %v", calls)
}

func TestNothingIsWrittenUnlessItChanged(t *testing.T) {
	w := start(t)
	approved, _ := w.approved()
	pulls := []*sandbox.PullRequest{approved, w.Open(w.auth()), w.Open(w.docs())}
	for name, act := range map[string]func(){
		"a sweep":   w.Sweep,
		"a restart": func() { w.Restart(); w.Sweep() },
		"a note in the description": func() {
			for _, pull := range pulls {
				pull.EditBody(w.Author, pull.State().Body+"\n## Notes\nTests pass.\n")
			}
		},
		"a moving base":         func() { w.Repo.Push(w.Admin, "main", w.docs()); w.Sweep() },
		"a comment in the file": func() { w.govern("approval.yml", "version: 1 # the defaults\n") },
		"another team's member": func() { w.Platform.Add(w.Writer) },
	} {
		w.Wait(time.Hour)
		assert.Empty(t, w.calls(sandbox.Writes, act), name)
	}
}
