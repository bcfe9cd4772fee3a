package sandbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestCommentsReactionsAndLabels(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	pull := w.open()
	posted := w.post(shop+"/issues/1/comments", `{"body": "a\nquestion"}`)
	assert.JSONEq(t, `["approval-gate[bot]", "approval-gate"]`, posted.at("[user.login,performed_via_github_app.slug]"))
	assert.Equal(t, http.StatusUnprocessableEntity, w.post(shop+"/issues/1/comments", `{"body": "`+strings.Repeat("x", 262_145)+`"}`).status)

	w.clock.Advance(time.Minute)
	answer, inline := pull.ReplyByEmail(w.owner, "yes"), pull.ReviewComment(w.owner, "README.md", "here")
	assert.Contains(t, answer.Body(), "wrote:\r\n> a\r\n> question")
	assert.Len(t, w.get(shop+"/issues/1/comments?since=2026-03-01T12:01:00Z").Array(), 1)
	w.clock.Advance(time.Minute)
	w.send(w.asInstallation, "PATCH "+shop+"/issues/comments/"+posted.at("id"), `{"body": "edited"}`)
	assert.Equal(t, "edited", w.get(shop+"/issues/comments?sort=updated&direction=desc").Get("0.body").Str)

	reactions := fmt.Sprintf(shop+"/issues/comments/%d/reactions", answer.ID)
	assert.Equal(t, http.StatusCreated, w.post(reactions, `{"content": "+1"}`).status)
	assert.Equal(t, http.StatusOK, w.post(reactions, `{"content": "+1"}`).status)
	assert.Equal(t, []string{"+1"}, answer.Reactions())
	assert.Equal(t, http.StatusNotFound, w.get(shop+"/issues/comments/%d", inline.ID).status)
	w.query(`mutation($id: ID!) {addReaction(input: {subjectId: $id, content: EYES}) {reaction {content}}}`,
		`"id": `+w.get(shop+"/pulls/comments/%d", inline.ID).at("node_id"))
	w.post(fmt.Sprintf(shop+"/pulls/comments/%d/reactions", inline.ID), `{"content": "rocket"}`)
	assert.Equal(t, []string{"eyes", "rocket"}, inline.Reactions())

	w.repo.CreateLabels("a", "b c")
	w.post(shop+"/issues/1/labels", `{"labels": ["a", "b c"]}`)
	w.send(w.asInstallation, "DELETE "+shop+"/issues/1/labels/b%20c", "")
	assert.Equal(t, []string{"a"}, pull.State().Labels)
}

func TestGraphQL(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	bot := w.Bot("coding-agent[bot]")
	pull := w.repo.Open(bot, sandbox.Proposal{Fork: w.repo.Fork(w.author)})
	for i := range 3 {
		pull.Comment(w.owner, fmt.Sprint(i)).Edit(bot, fmt.Sprint("edited ", i))
	}

	got := w.query(`query($n: Int!, $before: String, $states: [PullRequestState!]) {
		repository(owner: "acme", name: "shop") {
			one: pullRequest(number: $n) {author {__typename login} headRepository {name}
				comments(last: 1, before: $before) {totalCount pageInfo {hasPreviousPage} nodes {body editor {login} lastEditedAt}}}
			two: pullRequest(number: 2) {number}
			pullRequests(states: $states, first: 100) {nodes {reviews(first: 100) {nodes {comments(first: 1) {totalCount}}}}}
		}}`, `"n": 1, "before": "3", "states": ["OPEN"]`)
	assert.JSONEq(t, `{
		"data": {"repository": {"two": null, "pullRequests": {"nodes": [{"reviews": {"nodes": []}}]}, "one": {
			"author": {"__typename": "Bot", "login": "coding-agent"}, "headRepository": null,
			"comments": {"totalCount": 3, "pageInfo": {"hasPreviousPage": true},
				"nodes": [{"body": "edited 1", "editor": {"login": "coding-agent"}, "lastEditedAt": "2026-03-01T12:00:00Z"}]}}}},
		"errors": [{"type": "NOT_FOUND", "path": ["repository", "two"], "message": "Could not resolve to a PullRequest with the number of 2."}]
	}`, got.text)
	assert.Equal(t, 101, w.Calls(sandbox.GraphQL("pullRequests"))[0].Points)

	assert.JSONEq(t, `[null, "EXCESSIVE_PAGINATION"]`,
		w.query(`{repository(owner: "acme", name: "shop") {pullRequests(first: 101) {totalCount}}}`, "").at("[data.repository,errors.0.type]"))
}
