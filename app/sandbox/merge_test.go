package sandbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestRequiredChecksDecideAMerge(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.repo.Require("main", sandbox.RequiredCheck{Name: "gate", AppID: w.App().ID})
	pull := w.open(sandbox.Files{"a": "a\n"})

	w.repo.ReportCI(pull.Head(), "gate", sandbox.Success)
	w.repo.SetStatus(w.author, pull.Head(), "gate", sandbox.Success)
	require.ErrorIs(t, pull.Merge(w.author), sandbox.ErrRefused, "only the pinned App counts")
	w.check(pull.Head(), sandbox.Success)
	w.check(pull.Head(), sandbox.ActionRequired)
	require.ErrorIs(t, pull.Merge(w.author), sandbox.ErrRefused, "the latest run decides")
	require.ErrorIs(t, pull.Bypass(w.owner), sandbox.ErrRefused, "a maintainer cannot bypass")
	w.check(pull.Head(), sandbox.Neutral)
	require.NoError(t, pull.Merge(w.author), "neutral passes")

	assert.JSONEq(t, `["closed", true, "author", 1, "`+w.repo.Tip("main")+`"]`,
		w.get(shop+"/pulls/1").at("[state,merged,merged_by.login,changed_files,merge_commit_sha]"))
	assert.Len(t, w.repo.CheckRuns(pull.Head()), 3)
	assert.JSONEq(t, `["neutral", "success"]`, w.get(shop+"/commits/%s/check-runs", pull.Head()).at("check_runs.#.conclusion"))
	assert.Equal(t, w.App().ID, w.get(shop+"/rules/branches/main").Get("0.parameters.required_status_checks.0.integration_id").Int())

	w.acme.AddOwner(w.owner)
	assert.NoError(t, w.open().Bypass(w.owner))
}

func TestAnyoneCanSatisfyAnUnpinnedCheck(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.repo.Require("main", sandbox.RequiredCheck{Name: "gate", Classic: true})
	pull := w.open()
	assert.Equal(t, "pending", w.get(shop+"/commits/%s/status", pull.Head()).Get("state").Str)

	w.repo.SetStatus(w.author, pull.Head(), "gate", sandbox.Success)
	w.repo.QueueSuite(w.OtherApp("idle"), pull.Head())
	require.NoError(t, pull.CanMerge(w.author))
	assert.JSONEq(t, `["success", ["gate"]]`, w.get(shop+"/commits/%s/status", pull.Head()).at("[state,statuses.#.context]"))
	assert.JSONEq(t, `["queued", "queued"]`, w.get(shop+"/commits/%s/check-suites", pull.Head()).at("check_suites.#.status"))
	assert.JSONEq(t, `[{"context": "gate", "app_id": null}]`, w.get(shop+"/branches/main").at("protection.required_status_checks.checks"))
}

func TestAStackIsJudgedByItsBase(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.repo.Require("main", sandbox.RequiredCheck{Name: "gate"})
	bottom := w.open()
	top := w.repo.Open(w.author, sandbox.Proposal{Base: bottom.Branch})
	require.NoError(t, top.CanMerge(w.author))

	top.StackOn(w.author, bottom)
	require.ErrorIs(t, top.CanMerge(w.author), sandbox.ErrRefused)
	assert.JSONEq(t, `["change-1", "main", 2, 2]`, w.get(shop+"/pulls/2").at("[base.ref,stack.base.ref,stack.position,stack.size]"))
}

func TestMergeQueue(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.repo.Require("main", sandbox.RequiredCheck{Name: "gate"})
	first, second := w.open(sandbox.Files{"a": "a\n"}), w.open(sandbox.Files{"b": "b\n"})
	require.ErrorIs(t, first.Enqueue(w.author), sandbox.ErrRefused)
	_, payloads := w.during(func() {
		for _, pull := range []*sandbox.PullRequest{first, second} {
			w.check(pull.Head(), sandbox.Success)
			require.NoError(t, pull.Enqueue(w.author))
		}
	})
	group := payloads["merge_group.checks_requested"].Get("merge_group")
	assert.Equal(t, "refs/heads/gh-readonly-queue/main/pr-2-"+first.GroupHead(), group.Get("head_ref").Str)
	assert.JSONEq(t, `["a", "b"]`, w.get(shop+"/compare/main...%s", second.GroupHead()).at("files.#.filename"))
	assert.JSONEq(t, `[[1, 1], [2, 2]]`, w.inShop(`mergeQueue(branch: "main") {entries(first: 9) {nodes {position pullRequest {number}}}}`).
		at("mergeQueue.entries.nodes.#.[position,pullRequest.number]"))

	w.check(first.GroupHead(), sandbox.Failure)
	w.check(second.GroupHead(), sandbox.Success)
	w.repo.AdvanceQueue("main")
	assert.Empty(t, first.GroupHead())
	assert.True(t, second.State().Open, "its new group has no check yet")

	rebuilt := second.GroupHead()
	w.check(rebuilt, sandbox.Success)
	w.repo.AdvanceQueue("main")
	assert.Equal(t, rebuilt, w.repo.Tip("main"))
	assert.Equal(t, w.author, second.State().MergedBy)
}

func TestCheckRunsPastGitHubsLimitsAreRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.plain = sandbox.Transport(w.GitHub) // These requests are meant not to conform.
	token := w.send(w.asApp, fmt.Sprintf("POST app/installations/%d/access_tokens", w.installation.ID), "").Get("token").Str
	const mark = `{"path": "a", "start_line": 1, "end_line": 1, "annotation_level": "notice", "message": "m"}`
	output := func(fields string) string { return `"conclusion": "success", "output": {"title": "t", ` + fields + `}` }
	for fields, want := range map[string]string{
		`"status": "completed"`: `"conclusion" wasn't supplied`,
		`"conclusion": "stale"`: "not a conclusion",
		`"head_sha": "abc"`:     "No commit found",
		output(`"text": "x"`):   `needs "title" and "summary"`,
		output(`"summary": "` + strings.Repeat("あ", 22_000) + `"`):                               "maximum bytesize",
		output(`"summary": "", "annotations": [` + strings.Repeat(mark+",", 50) + mark + `]`):    "50 annotations",
		output(`"summary": "", "annotations": [` + strings.Replace(mark, ": 1", ": 0", 1) + `]`): "lines start at 1",
	} {
		body := fmt.Sprintf(`{"name": "gate", "head_sha": %q, %s}`, w.repo.Tip("main"), fields)
		answer := w.send(w.plain, "POST "+shop+"/check-runs", body, "Authorization", "token "+token)
		assert.Equal(t, http.StatusUnprocessableEntity, answer.status)
		assert.Contains(t, answer.Get("message").Str, want)
	}
	assert.Empty(t, w.CheckRuns())
}
