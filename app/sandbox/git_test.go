package sandbox_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestObjectIDsAreGits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.acme.CreateRepository("ids", sandbox.Files{"a/b.txt": "hello\n", "a.txt": "", "run": "x"}, sandbox.Executable("run"), sandbox.Symlink("l", "a.txt"))

	tree := w.get("repos/acme/ids/git/trees/main?recursive=1")
	assert.Equal(t, "c77216a02f263433471344beb7f64300ecc5e3b3", tree.Get("sha").Str, "what git write-tree gives")
	assert.JSONEq(t, `["a.txt","a","a/b.txt","l","run"]`, tree.at("tree.#.path"))
	assert.JSONEq(t, `["100644","040000","100644","120000","100755"]`, tree.at("tree.#.mode"))
	const hello = "repos/acme/ids/git/blobs/ce013625030ba8dba906f756967f9e9ca394464a"
	assert.Equal(t, "aGVsbG8K", w.get(hello).Get("content").Str)
}

func TestFilesLosePatchesWhereGitHubDropsThem(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.repo.Push(w.author, "main", sandbox.Files{"gone": "x\n", "mode": "m\n", "old": "same\n", "near": "1\n2\n3\n4\n", "type": "t"})
	w.open(sandbox.Files{"README.md": "one\n2\nthree\n", "binary": "\x00", "large": strings.Repeat("line\n", 2001)},
		sandbox.Delete("gone"), sandbox.Executable("mode"), sandbox.Rename("old", "new"), sandbox.Symlink("type", "new"),
		sandbox.Rename("near", "nearly"), sandbox.Files{"nearly": "1\n2\n3\n5\n"})

	assert.JSONEq(t, `[
		{"filename": "README.md", "status": "modified", "changes": 2, "patch": "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three"},
		{"filename": "binary", "status": "added", "changes": 0},
		{"filename": "gone", "status": "removed", "changes": 1, "patch": "@@ -1 +0,0 @@\n-x"},
		{"filename": "large", "status": "added", "changes": 2001},
		{"filename": "mode", "status": "modified", "changes": 0},
		{"filename": "nearly", "previous_filename": "near", "status": "renamed", "changes": 2, "patch": "@@ -1,4 +1,4 @@\n 1\n 2\n 3\n-4\n+5"},
		{"filename": "new", "previous_filename": "old", "status": "renamed", "changes": 0},
		{"filename": "type", "status": "changed", "changes": 2, "patch": "@@ -1 +1 @@\n-t\n\\ No newline at end of file\n+new\n\\ No newline at end of file"}
	]`, w.get(shop+"/pulls/1/files").at("#.{filename,previous_filename,status,changes,patch}"))
}

func TestASubmoduleHasNoBlob(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	sha := strings.Repeat("a", 40)
	w.open(sandbox.Submodule("vendor/lib", sha))

	assert.JSONEq(t, `[null, "@@ -0,0 +1 @@\n+Subproject commit `+sha+`"]`, w.get(shop+"/pulls/1/files").at("0.[blob_url,patch]"))
	assert.Equal(t, http.StatusNotFound, w.get(shop+"/git/blobs/%s", sha).status)
}

func TestListsStopSilentlyAtGitHubsLimits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{Quirks: sandbox.Quirks{TreeEntryLimit: 10}})
	pull := w.open(manyFiles(3001))

	assert.EqualValues(t, 3001, w.get(shop+"/pulls/1").Get("changed_files").Int())
	assert.Contains(t, w.get(shop+"/pulls/1/files?per_page=500&page=29").header.Get("Link"), `page=30&per_page=500>; rel="next"`)
	last := w.get(shop + "/pulls/1/files?per_page=100&page=30")
	assert.Len(t, last.Array(), 100)
	assert.Empty(t, last.header.Get("Link"))
	assert.Equal(t, "300", w.get(shop+"/compare/main...%s", pull.Head()).at("files.#"))
	assert.JSONEq(t, `[10, true]`, w.get(shop+"/git/trees/%s?recursive=1", pull.Head()).at("[tree.#,truncated]"))
}

func TestTheDiffRunsFromTheMergeBase(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	start := w.repo.Tip("main")
	pull := w.open(sandbox.Files{"README.md": "ONE\ntwo\nthree\n"}, sandbox.CoAuthoredBy(w.owner))
	review := pull.Review(w.owner, sandbox.Approve, "")
	tip := w.repo.Push(w.owner, "main", sandbox.Files{"README.md": "one\ntwo\nTHREE\n", "other": "x\n"})

	assert.Equal(t, start, w.get(shop+"/pulls/1").Get("base.sha").Str, "base.sha does not follow the base")
	assert.JSONEq(t, `["`+tip+`", "`+start+`", "diverged", ["README.md"]]`,
		w.get(shop+"/compare/main...change-1").at("[base_commit.sha,merge_base_commit.sha,status,files.#.filename]"))

	require.NoError(t, pull.UpdateBranch(w.owner))
	assert.JSONEq(t, `["`+tip+`", "ahead", [1, 2], ["@@ -1,3 +1,3 @@\n-one\n+ONE\n two\n THREE"]]`,
		w.get(shop+"/compare/main...change-1").at("[merge_base_commit.sha,status,commits.#.parents.#,files.#.patch]"))
	got := w.inShop(`pullRequest(number: 1) {reviews(last: 1) {nodes {fullDatabaseId commit {oid}}} commits(first: 1) {nodes {commit {authors(first: 5) {nodes {user {login}}}}}}}`)
	assert.Equal(t, review.ID, got.Get("pullRequest.reviews.nodes.0.fullDatabaseId").Int())
	assert.Equal(t, pull.Head(), got.Get("pullRequest.reviews.nodes.0.commit.oid").Str, "the review followed the branch")
	assert.JSONEq(t, `["author", "security-owner"]`, got.at("pullRequest.commits.nodes.0.commit.authors.nodes.#.user.login"))

	require.NoError(t, pull.Rebase(w.author))
	assert.JSONEq(t, `[["force_push", "author"], ["push", "security-owner"], ["branch_creation", "author"]]`,
		w.get(shop+"/activity?ref=change-1").at("#.[activity_type,actor.login]"))
	w.repo.Push(w.owner, "main", sandbox.Files{"README.md": "1\ntwo\nTHREE\n"})
	assert.ErrorIs(t, pull.UpdateBranch(w.owner), sandbox.ErrConflict)
}

func TestGitObjectsThroughGraphQL(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	tip := w.repo.Push(w.author, "main", sandbox.Files{"docs/big": strings.Repeat("x", 512_001)}, sandbox.Symlink("docs/link", "../CODEOWNERS"))

	assert.Equal(t, tip, w.get(shop+"/git/ref/heads/main").Get("object.sha").Str)

	got := w.inShop(`big: object(expression: "HEAD:docs/big") {... on Blob {text isTruncated}}
		absent: object(expression: "main:absent") {oid} docs: object(expression: "main:docs") {... on Tree {entries {path mode}}}`)
	assert.Len(t, got.Get("big.text").Str, 512_000)
	assert.JSONEq(t, `[true, null, {"path": "docs/link", "mode": 40960}]`, got.at("[big.isTruncated,absent,docs.entries.1]"))
}
