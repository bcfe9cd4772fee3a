package github_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func TestReadPullTakesOneQueryOfOnePoint(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{}, sandbox.Files{".github/CODEOWNERS": "* @author\n", "docs/PULL_REQUEST_TEMPLATE.md": ""})
	agent := w.Bot("coding-agent[bot]")
	pull := w.repo.Open(agent, sandbox.Proposal{Title: "Rotate", Body: "Why.", Branch: "agent/x", Draft: true, Assignees: []*sandbox.Account{w.author}},
		sandbox.Files{"a.go": "a\n"}, sandbox.CoAuthoredBy(w.owner))
	pull.SetLabel(w.author, "urgent", true)
	tip := w.repo.Push(w.author, "main", sandbox.Files{"later.go": "b\n"})

	read, err := w.client.ReadPull(t.Context(), github.PullQuery{Number: pull.Number, WithText: true, Wanted: pr.Wanted{
		Access: []policy.Owner{"@security-owner"}, Teams: []policy.Owner{"@acme/security"},
	}})
	require.NoError(t, err)

	assert.Equal(t, pr.Pull{
		Number: pull.Number, Title: "Rotate", Body: "Why.", Author: person(agent), State: pr.Open, Draft: true, Head: head(pull),
		Base: "main", Assignees: pr.People{person(w.author)}, Labels: []string{"urgent"}, UpdatedAt: w.clock.Now(),
	}, read.Pull)
	assert.Equal(t, []any{pr.SHA(tip), "main", "acme/shop", "agent/x", 1}, []any{read.BaseTip, read.DefaultBranch, read.HeadRepo, read.HeadRef, read.ChangedFiles})
	assert.True(t, read.CoAuthors[head(pull)].Has(person(w.owner)))
	assert.Equal(t, contract, string(read.Governance.Contract.Text))
	assert.Equal(t, ".github/CODEOWNERS", read.Governance.Codeowners.Path)
	assert.Equal(t, []byte{}, read.Governance.Template.Text, "an empty file is not an unread one")
	assert.False(t, read.Governance.OrgReachable)
	assert.Equal(t, pr.Write, read.Facts.Access["@security-owner"])
	assert.True(t, read.Facts.Teams["@acme/security"].CanOwn)
	require.Equal(t, 1, w.reads())
	assert.Equal(t, 1, w.Calls(sandbox.Reads)[0].Points)
}

func TestGovernanceNeverComesFromThePullRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	read := w.read(w.open(sandbox.Files{"approval.yml": "mode: observe\n", ".github/CODEOWNERS": "* @author\n"}))
	assert.Equal(t, contract, string(read.Governance.Contract.Text))
	assert.Equal(t, codeowners, string(read.Governance.Codeowners.Text))
}

func TestOrganizationContract(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	shared := w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "floor: true\n"})
	governance := w.read(w.open()).Governance
	assert.True(t, governance.OrgReachable)
	assert.Equal(t, "floor: true\n", string(governance.OrgContract.Text))

	w.client = w.clientFor(shared, w.installation)
	governance = w.read(shared.Open(w.author, sandbox.Proposal{}, sandbox.Files{"a": "a"})).Governance
	assert.True(t, governance.OrgReachable)
	assert.Nil(t, governance.OrgContract)
	assert.NotNil(t, governance.Contract)
}

func TestTextThatGraphQLCannotCarryIsLeftToBlob(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{"long": strings.Repeat("/some/path @acme/security\n", 25_000), "Latin-1": "# caf\xe9\n* @author\n"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, sandbox.Quirks{}, sandbox.Files{".github/CODEOWNERS": text})
			found := w.read(w.open()).Governance.Codeowners
			require.Nil(t, found.Text)
			data, err := w.client.Blob(t.Context(), found.OID)
			require.NoError(t, err)
			assert.Equal(t, text, string(data))
		})
	}
}

func TestBaseAndCodeownersOffTheDefaultBranch(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.repo.Push(w.author, "release/1", sandbox.Files{"CODEOWNERS": "* @acme/release\n", "approval.yml": "mode: observe\n"})
	for base, owners := range map[string]string{"main": codeowners, "release/1": "* @acme/release\n"} {
		below := w.repo.Open(w.author, sandbox.Proposal{Base: base}, sandbox.Files{"CODEOWNERS": "* @author\n"})
		above := w.repo.Open(w.author, sandbox.Proposal{Base: below.Branch}, sandbox.Files{"a.go": "a\n"})

		read := w.read(above)
		assert.Equal(t, []any{below.Branch, head(below), "* @author\n"}, []any{read.Pull.Base, read.BaseTip, string(read.Governance.Codeowners.Text)})

		above.StackOn(w.author, below)
		read = w.read(above)
		assert.Equal(t, []any{base, pr.SHA(w.repo.Tip(base)), owners}, []any{read.Pull.Base, read.BaseTip, string(read.Governance.Codeowners.Text)})
		assert.Equal(t, below.Branch, read.OwnBase)
		assert.Equal(t, contract, string(read.Governance.Contract.Text))
	}
}

func TestRetargetBetweenReadsIsStale(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.repo.Push(w.author, "side", sandbox.Files{"b": "b"})
	pull := w.repo.Open(w.author, sandbox.Proposal{Base: "side"}, sandbox.Files{"a": "a"})
	w.Before(sandbox.REST("GET", "/pulls/"), func(sandbox.Call) { pull.Retarget(w.author, "main") }).Times(1)
	require.ErrorIs(t, w.tryRead(pull), github.ErrStale)
}

func TestClosedAndMergedPulls(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.repo.Push(w.author, "side", sandbox.Files{"b": "b"})
	orphan := w.repo.Open(w.author, sandbox.Proposal{Base: "side"}, sandbox.Files{"a": "a"})
	w.repo.DeleteBranch(w.author, "side")
	assert.Equal(t, pr.Closed, w.read(orphan).Pull.State)

	merged := w.open()
	require.NoError(t, merged.Merge(w.owner))
	read := w.read(merged).Pull
	assert.Equal(t, []any{pr.Merged, person(w.owner)}, []any{read.State, read.MergedBy})

	require.ErrorIs(t, w.tryRead(&sandbox.PullRequest{Number: 99}), github.ErrNotFound)
}

func TestThread(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	post, err := w.client.PostComment(t.Context(), pull.Number, "question")
	require.NoError(t, err)
	namesake := pull.Comment(w.User(w.App().Slug), "not the App")
	mended := pull.Comment(w.owner, "first")
	review := pull.Review(w.owner, sandbox.Approve, "/approve DQ-2026-001")
	onLine := pull.ReviewComment(w.owner, "main.go", "here")
	written := w.clock.Now()
	w.clock.Advance(time.Minute)
	mended.Edit(w.owner, "second")
	pull.AppComments()[0].Edit(w.author, "forged")

	thread := w.read(pull).Thread
	assert.Zero(t, thread.From)
	ref := func(kind pr.CommentKind, id int64) pr.CommentRef {
		return pr.CommentRef{Kind: kind, ID: id}
	}
	assert.Subset(t, thread.Comments, []pr.Comment{
		{Ref: ref(pr.IssueComment, post.CommentID), Author: person(w.App().Bot), Body: "forged", CreatedAt: post.At, Edited: true, EditedByOther: true, Own: true},
		{Ref: ref(pr.IssueComment, namesake.ID), Author: person(namesake.Author), Body: "not the App", CreatedAt: written},
		{Ref: ref(pr.IssueComment, mended.ID), Author: person(w.owner), Body: "second", CreatedAt: written, Edited: true},
		{Ref: ref(pr.Review, review.ID), Author: person(w.owner), Body: "/approve DQ-2026-001", CreatedAt: written, Review: pr.ReviewApproved, Commit: head(pull)},
		{Ref: ref(pr.ReviewComment, onLine.ID), Author: person(w.owner), Body: "here", CreatedAt: written},
	})
}

func TestLongThreadIsReadOnlyAsFarBackAsAsked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	var ids []int64
	for i := range 250 {
		ids = append(ids, pull.Comment(w.author, fmt.Sprint(i)).ID)
	}
	for _, want := range []struct {
		after, from     int64
		comments, reads int
	}{{ids[150], ids[150], 100, 1}, {ids[149], ids[50], 200, 2}, {0, 0, 250, 3}} {
		w.ResetCalls()
		read, err := w.client.ReadPull(t.Context(), github.PullQuery{Number: pull.Number, CommentsAfter: want.after})
		require.NoError(t, err)
		require.Len(t, read.Thread.Comments, want.comments)
		assert.Equal(t, []any{want.from, want.reads, "249"}, []any{read.Thread.From, w.reads(), read.Thread.Comments[want.comments-1].Body})
	}
}

func TestEveryReviewAndCommitIsRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	for i := range 150 {
		pull.Review(w.owner, sandbox.CommentOnly, "note")
		pull.Push(w.author, sandbox.Files{"main.go": fmt.Sprintln(i)})
	}
	read := w.read(pull)
	assert.Len(t, read.Thread.Comments, 150)
	assert.Len(t, read.CoAuthors, 151)

	comparison, err := w.client.Compare(t.Context(), github.CompareQuery{Base: "main", Head: head(pull)})
	require.NoError(t, err)
	require.Len(t, comparison.Commits, 151)
	assert.Equal(t, pr.Commit{SHA: head(pull), Parents: []pr.SHA{comparison.Commits[149].SHA}, Author: person(w.author)}, comparison.Commits[150])

	pushes, err := w.client.Pushes(t.Context(), read.HeadRepo, read.HeadRef)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, len(pushes), 151)
	assert.Equal(t, pr.Push{Before: comparison.Commits[149].SHA, After: head(pull), By: person(w.author)}, pushes[0])
}

func TestCommentsOfALongReviewArePaged(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	pull.ReviewComment(w.owner, "main.go", "/reject DQ-2026-001")
	want := w.read(pull).Thread
	w.connect(rewriting(conformance.Wrap(t, w.GitHub), func(request, answer string) string {
		if strings.Contains(request, "query Pull(") {
			return strings.ReplaceAll(answer, `"hasNextPage":false`, `"hasNextPage":true`)
		}
		return answer
	}))
	assert.Equal(t, want, w.read(pull).Thread)

	w.Fail(sandbox.GraphQL("ReviewComments"), sandbox.Status(http.StatusBadGateway))
	requirePassing(t, w.tryRead(pull), "a page of a review")
}

func TestPartialAnswerIsNeverTakenForAnEmptyOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": contract})
	pull := w.open()
	pull.Review(w.owner, sandbox.RequestChanges, "no")
	for _, field := range []string{"repository", "object", "text", "pullRequest", "author", "comments", "reviews", "commits", "baseRef", "defaultBranchRef", "assignees"} {
		rule := w.Fail(sandbox.GraphQL("pullRequest"), sandbox.PartialData(field))
		_, err := w.client.ReadPull(t.Context(), github.PullQuery{Number: pull.Number, WithText: true, Wanted: pr.Wanted{Access: []policy.Owner{"@author"}}})
		requirePassing(t, err, field)
		rule.Remove()
	}
	for _, body := range []string{"", "null", "{}", `{"data": null}`, `{"data": {}}`, `{"data": {"f0": null}}`, `{"data": {"f0": {`, "<html>"} {
		w.connect(rewriting(w.GitHub, func(request, answer string) string {
			if strings.Contains(request, "graphql") {
				return body
			}
			return answer
		}))
		requirePassing(t, w.tryRead(pull), body)
	}
}

func TestWhatAPullRequestCanDoWithoutIsNoError(t *testing.T) {
	t.Parallel()
	for name, rewrite := range map[string][2]string{
		"a null fullDatabaseId": {`"fullDatabaseId":"\d+"`, `"fullDatabaseId":null`},
		"a null databaseId":     {`"databaseId":\d+,"editor"`, `"databaseId":null,"editor"`},
	} {
		w := newWorld(t, sandbox.Quirks{})
		pull := w.open()
		comment := pull.Comment(w.owner, "Hello")
		w.connect(rewriting(w.GitHub, func(request, answer string) string {
			if strings.Contains(request, "graphql") {
				assert.Regexp(t, rewrite[0], answer)
			}
			return regexp.MustCompile(rewrite[0]).ReplaceAllString(answer, rewrite[1])
		}))
		assert.Equal(t, comment.ID, w.read(pull).Thread.Comments[0].Ref.ID, name)
	}
}

// requirePassing asserts an error that the job queue will retry.
func requirePassing(t *testing.T, err error, about string) {
	t.Helper()
	require.Error(t, err, about)
	for _, final := range []error{github.ErrGone, github.ErrNotFound, github.ErrRefused} {
		require.NotErrorIs(t, err, final, about)
	}
}

func TestAForbiddenOrganizationContractIsNotTakenForNone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	w.connect(rewriting(w.GitHub, func(_, answer string) string { return strings.ReplaceAll(answer, "NOT_FOUND", "FORBIDDEN") }))
	_, err := w.client.ReadPull(t.Context(), github.PullQuery{Number: pull.Number})
	assert.ErrorIs(t, err, github.ErrUnavailable)
}
