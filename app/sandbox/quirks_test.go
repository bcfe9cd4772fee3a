package sandbox_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestUndocumentedBehaviourGoesBothWays(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		quirks sandbox.Quirks
		shows  func(*world) bool
	}{
		"queue ref": {sandbox.Quirks{QueueRefNamesHead: true}, func(w *world) bool {
			pull := w.open()
			_, payloads := w.during(func() { require.NoError(t, pull.Enqueue(w.author)) })
			return strings.HasSuffix(payloads["merge_group.checks_requested"].Get("merge_group.head_ref").Str, pull.Head())
		}},
		"latest run": {sandbox.Quirks{LatestRunByStart: true}, func(w *world) bool {
			sha := w.repo.Tip("main")
			w.check(sha, sandbox.Success)
			w.post(shop+"/check-runs", fmt.Sprintf(`{"name": "gate", "head_sha": %q, "conclusion": "failure", "started_at": "2026-01-01T00:00:00Z"}`, sha))
			return w.repo.Check(sha, "gate").Conclusion == sandbox.Success
		}},
		"type change": {sandbox.Quirks{TypeChangeIsTwo: true}, func(w *world) bool {
			return len(w.open(sandbox.Symlink("README.md", "CODEOWNERS")).Files()) == 2
		}},
		"late patches": {sandbox.Quirks{PatchesPerDiffLimit: 1}, func(w *world) bool { return w.open(manyFiles(2)).Files()[1].Patch == "" }},
		"review's commit": {sandbox.Quirks{ReviewsKeepCommit: true}, func(w *world) bool {
			pull := w.open()
			reviewed := pull.Head()
			pull.Review(w.owner, sandbox.Approve, "")
			require.NoError(t, pull.Rebase(w.author))
			return strings.Contains(w.inShop(`pullRequest(number: 1) {reviews(last: 1) {nodes {commit {oid}}}}`).text, reviewed)
		}},
		"activity": {sandbox.Quirks{NoActivity: true}, func(w *world) bool { return w.get(shop+"/activity?ref=%s", w.open().Branch).text == "[]" }},
		"strangers": {sandbox.Quirks{StrangersNotFound: true}, func(w *world) bool {
			return !w.get(shop+"/collaborators/%s/permission", w.User("stranger").Login).Get("permission").Exists()
		}},
	} {
		assert.False(t, tc.shows(newWorld(t, sandbox.Options{})), name)
		assert.True(t, tc.shows(newWorld(t, sandbox.Options{Quirks: tc.quirks})), name)
	}
}
