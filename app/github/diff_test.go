package github_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// sketch is a change in one line, with blob ids reduced to whether there are any.
func sketch(change policy.Change) string {
	var lines []string
	for _, line := range slices.Concat(change.Hunks...) {
		if line.Kind != policy.Context {
			lines = append(lines, fmt.Sprintf("%c%d:%s", line.Kind, line.Number, line.Text))
		}
	}
	content := map[policy.Content]string{policy.Text: "text", policy.Binary: "binary", policy.Unscanned: "unscanned"}[change.Content]
	return fmt.Sprintf("%s %s %.*s>%.*s %s +%d-%d %v", change.Operation, strings.Join(change.Paths(), "<"),
		len(change.OldBlob), change.OldMode, len(change.NewBlob), change.NewMode, content, change.Additions, change.Deletions, lines)
}

func TestEveryKindOfChangeReadsTheSameByEveryRoute(t *testing.T) {
	t.Parallel()
	module := strings.Repeat("a", 40)
	before := []sandbox.Edit{sandbox.Files{
		"a/edited.txt": "one\ntwo\nthree\n", "a/gone.txt": "bye\n", "a/moved.txt": "same\n", "a/reworked.txt": numbered("kept", 20),
		"run.sh": "echo\n", "link": "was a file\n", "logo.png": "\x00old", "was.bin": "\x00", "crlf.txt": "a\r\nb\r\n", "dir/inner": "x\n",
	}}
	edits := []sandbox.Edit{
		sandbox.Delete("a/gone.txt"), sandbox.Rename("a/moved.txt", "b/moved.txt"), sandbox.Rename("a/reworked.txt", "b/reworked.txt"),
		sandbox.Executable("run.sh"), sandbox.Symlink("link", "run.sh"), sandbox.Submodule("module", module), sandbox.Delete("dir"),
		sandbox.Files{
			"a/edited.txt": "one\n2\nthree\n", "b/reworked.txt": numbered("kept", 21), "logo.png": "\x00new", "was.bin": "now text\n",
			"crlf.txt": "a\r\n--- c", "empty": "", "dir": "file\n", "odd: \"name\"/é.txt": "@@ -1 +1 @@\n",
		},
	}
	want := []string{
		"change a/edited.txt 100644>100644 text +1-1 [-2:two +2:2]",
		"delete a/gone.txt 100644> text +0-1 [-1:bye]",
		"change b/moved.txt<a/moved.txt 100644>100644 text +0-0 []",
		"change b/reworked.txt<a/reworked.txt 100644>100644 text +1-0 [+21:kept line 21]",
		"change crlf.txt 100644>100644 text +1-1 [-2:b +2:--- c]",
		"create dir >100644 text +1-0 [+1:file]",
		"delete dir/inner 100644> text +0-1 [-1:x]",
		"create empty >100644 text +0-0 []",
		"change link 100644>120000 text +1-1 [-1:was a file +1:run.sh]",
		"change logo.png 100644>100644 binary +0-0 []",
		"create module >160000 text +1-0 [+1:Subproject commit " + module + "]",
		"create odd: \"name\"/é.txt >100644 text +1-0 [+1:@@ -1 +1 @@]",
		"change run.sh 100644>100755 text +0-0 []",
		"change was.bin 100644>100644 text +1-0 [+1:now text]",
	}
	for name, route := range map[string]struct {
		quirks        sandbox.Quirks
		padding, hint int
		noTrees       bool
	}{
		"short list":           {},
		"no patches":           {quirks: sandbox.Quirks{PatchesPerDiffLimit: 1, TypeChangeIsTwo: true}},
		"no trees in GraphQL":  {noTrees: true},
		"long list":            {padding: 300, hint: 314},
		"long list, no hint":   {padding: 300},
		"hint too low":         {padding: 400, hint: 300},
		"hint too high":        {hint: 900},
		"long list, cut trees": {padding: 300, hint: 314, quirks: sandbox.Quirks{TreeEntryLimit: 40, PatchesPerDiffLimit: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, route.quirks, before...)
			pull := w.open(append(slices.Clone(edits), manyFiles(route.padding))...)
			w.repo.Push(w.author, "main", sandbox.Files{"a/edited.txt": "the base moved on\n"})
			if route.noTrees {
				w.Fail(sandbox.GraphQL("entries"), sandbox.PartialData("entries"))
			}
			details := w.details(pull, route.hint)

			var got []string
			for _, change := range details.Changes {
				if !strings.HasPrefix(change.Path, "src/") {
					got = append(got, sketch(change))
				}
				assert.NotEqual(t, policy.Unscanned, change.Content, change.Path)
			}
			assert.Equal(t, want, got)
			assert.Len(t, details.Changes, len(want)+route.padding)
			assert.False(t, details.Incomplete)
		})
	}
}

func TestOpeningTakesTwoRoundsAndApprovingOne(t *testing.T) {
	t.Parallel()
	const round = 50 * time.Millisecond // on synctest's clock, which only waiting moves
	for files, reads := range map[int]int{5: 3, 250: 3, 2500: 30} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, sandbox.Quirks{})
			w.connect(w.GitHub)
			pull := w.open(manyFiles(files))
			require.NoError(t, w.tryRead(pull))
			w.ResetCalls()
			w.SetLatency(round)
			wanted := pr.Wanted{Teams: []policy.Owner{"@acme/security"}, Access: []policy.Owner{"@security-owner"}}

			start := time.Now()
			var beside errgroup.Group
			beside.Go(func() error { return w.tryRead(pull) })
			comparison, err := w.client.Compare(t.Context(), github.CompareQuery{Base: "main", Head: head(pull), Pull: pull.Number, ChangedFilesHint: files})
			require.NoError(t, errors.Join(err, beside.Wait()))
			assert.Len(t, comparison.Files(), files)
			details, err := w.client.Details(t.Context(), comparison, wanted)
			require.NoError(t, err)
			assert.Equal(t, pr.SHA(w.repo.Tip("main")), comparison.BaseTip)
			assert.Len(t, details.Changes, files)
			assert.True(t, details.Facts.Teams["@acme/security"].CanOwn)
			assert.Equal(t, []any{2 * round, reads}, []any{time.Since(start), w.reads()}, files)

			w.ResetCalls()
			start = time.Now()
			wanted.Comments = []pr.CommentRef{{Kind: pr.IssueComment, ID: pull.Comment(w.owner, "/approve DQ-2026-001").ID}}
			_, err = w.client.ReadPull(t.Context(), github.PullQuery{Number: pull.Number, Wanted: wanted})
			require.NoError(t, err)
			assert.Equal(t, []any{round, 2}, []any{time.Since(start), w.reads()}, files)
		})
	}
}

func TestListPastThreeThousandFilesComesFromTrees(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{ChangedFilesCapped: true}, sandbox.Files{"zz/old.txt": "moved\n"})
	w.connect(w.GitHub) // Checking this much against the descriptions is slow.
	details := w.details(w.open(manyFiles(3010), sandbox.Rename("zz/old.txt", "zz/new.txt"), sandbox.Files{"zz/auth.go": "last\n"}), 3000)

	require.Len(t, details.Changes, 3012)
	assert.False(t, details.Incomplete)
	assert.Equal(t, "create zz/auth.go >100644 text +1-0 [+1:last]", sketch(details.Changes[3010]))
	assert.Equal(t, "change zz/new.txt<zz/old.txt 100644>100644 text +0-0 []", sketch(details.Changes[3011]))
	assert.Equal(t, 1+30+2+1, w.reads(), "compare, pages, trees, blobs")
}

func TestFilesOfAnotherHeadAreNeverUsed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open(manyFiles(300), sandbox.Files{"z.txt": "harmless\n"})
	catchUp := pull.Lag()
	pull.Push(w.author, sandbox.Files{"zz.txt": "unlisted\n"})
	assert.Equal(t, "create zz.txt >100644 text +1-0 [+1:unlisted]", sketch(w.details(pull, 302).Changes[301]))

	pull.Push(w.author, sandbox.Files{"z.txt": "harmful!\n"})
	_, err := w.tryDetails(pull, 302)
	require.ErrorIs(t, err, github.ErrStale)
	catchUp()
	assert.Equal(t, "create z.txt >100644 text +1-0 [+1:harmful!]", sketch(w.details(pull, 302).Changes[300]))
}

func TestLongListWithoutPullFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open(manyFiles(310))
	want := w.details(pull, 310)
	w.Fail(sandbox.REST("GET", "/files"), sandbox.Status(http.StatusUnprocessableEntity))
	assert.Equal(t, want.Changes, w.details(pull, 310).Changes)
}

func TestCutPatchIsReplaced(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open(sandbox.Files{"a.txt": "one\ntwo\n"})
	for _, cut := range []string{`@@ -0,0 +1,2 @@\n+one`, `@@ -0,0 +1 @@\n+one`} {
		w.connect(rewriting(w.GitHub, func(_, answer string) string { return strings.ReplaceAll(answer, `@@ -0,0 +1,2 @@\n+one\n+two`, cut) }))
		assert.Equal(t, "create a.txt >100644 text +2-0 [+1:one +2:two]", sketch(w.details(pull, 1).Changes[0]))
		assert.NotEmpty(t, w.Calls(sandbox.GraphQL("Blobs")))
	}
}

func TestPatchAgainstAnotherBaseIsReplaced(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{}, sandbox.Files{"z.txt": "start\n"})
	w.repo.Push(w.author, "side", sandbox.Files{"z.txt": "start\nhidden\n"})
	pull := w.repo.Open(w.author, sandbox.Proposal{Base: "side"}, manyFiles(300), sandbox.Files{"z.txt": "start\nhidden\nshown\n"})
	pull.Lag()
	pull.Retarget(w.author, "main")
	assert.Equal(t, "change z.txt 100644>100644 text +2-0 [+2:hidden +3:shown]", sketch(w.details(pull, 301).Changes[300]))
}

func TestCopyIsScannedWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open(sandbox.Files{"a.txt": "one\ntwo\n"})
	asCopy := strings.NewReplacer(`"added"`, `"copied"`, `"additions":2`, `"additions":1`, `@@ -0,0 +1,2 @@\n+one`, `@@ -1 +1,2 @@\n one`)
	w.connect(rewriting(w.GitHub, func(_, answer string) string { return asCopy.Replace(answer) }))
	assert.Equal(t, "create a.txt >100644 text +2-0 [+1:one +2:two]", sketch(w.details(pull, 1).Changes[0]))
	assert.NotEmpty(t, w.Calls(sandbox.GraphQL("Blobs")))
}

func TestLargeFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.connect(w.GitHub)
	line := strings.Repeat("x", 199) + "\n"
	details := w.details(w.open(sandbox.Files{
		"long.txt": strings.Repeat(line, 3000) + "last\n", "over.txt": strings.Repeat(line, policy.MaxFileScanBytes/len(line)+1),
		"video.bin": strings.Repeat("\x00", policy.MaxFileScanBytes+1),
	}), 3)

	long := details.Changes[0].Hunks[0]
	assert.Equal(t, policy.Line{Kind: policy.Added, Number: 3001, Text: "last"}, long[len(long)-1])
	assert.Equal(t, []policy.Content{policy.Unscanned, policy.Binary}, []policy.Content{details.Changes[1].Content, details.Changes[2].Content})
	assert.Len(t, w.Calls(sandbox.REST("GET", "/git/blobs/")), 1, "only what will be scanned is downloaded")
}

func TestHunksTurnTheOldTextIntoTheNew(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"", "a", "b", "+", "-- x", "++ y", `\ No newline`, "@@ -1 +1 @@", "diff --git a/x b/x", "é"}
	before, after := sandbox.Files{}, sandbox.Files{}
	for i := range 150 {
		var oldLines, newLines []string
		for range 1 + random.IntN(40) {
			word := words[random.IntN(len(words))]
			if random.IntN(8) > 0 {
				oldLines = append(oldLines, word)
			}
			if random.IntN(8) > 0 {
				newLines = append(newLines, word)
			}
		}
		before[fmt.Sprint(i)], after[fmt.Sprint(i)] = strings.Join(append(oldLines, "old"), "\n"), strings.Join(append(newLines, "new"), "\n")
	}
	for _, patches := range []int{0, 1} {
		w := newWorld(t, sandbox.Quirks{PatchesPerDiffLimit: patches}, before)
		changes := w.details(w.open(after), 0).Changes
		require.Len(t, changes, len(after))
		for _, change := range changes {
			lines, all := strings.Split(before[change.Path], "\n"), slices.Concat(change.Hunks...)
			for _, line := range slices.Backward(all) {
				if line.Kind == policy.Removed {
					require.Equal(t, lines[line.Number-1], line.Text)
					lines = slices.Delete(lines, line.Number-1, line.Number)
				}
			}
			for _, line := range all {
				if line.Kind == policy.Added {
					lines = slices.Insert(lines, line.Number-1, line.Text)
				}
			}
			require.Equal(t, after[change.Path], strings.Join(lines, "\n"))
		}
	}
}

func TestWhatCannotBeListedIsIncomplete(t *testing.T) {
	t.Parallel()
	t.Run("a directory longer than a tree can be", func(t *testing.T) {
		t.Parallel()
		w := newWorld(t, sandbox.Quirks{})
		pull := w.open(manyFiles(300))
		w.connect(rewriting(w.GitHub, func(_, answer string) string {
			return strings.ReplaceAll(answer, `"truncated":false`, `"truncated":true`)
		}))
		assert.True(t, w.details(pull, 300).Incomplete)
	})
	t.Run("a diff that GitHub gives up on", func(t *testing.T) {
		t.Parallel()
		w := newWorld(t, sandbox.Quirks{})
		w.Fail(sandbox.REST("GET", "/compare/"), sandbox.Refusal(http.StatusInternalServerError, "Sorry, this diff is taking too long to generate."))
		assert.True(t, w.details(w.open(), 1).Incomplete)
	})
	t.Run("unrelated histories", func(t *testing.T) {
		t.Parallel()
		w := newWorld(t, sandbox.Quirks{})
		pull := w.open()
		w.Fail(sandbox.REST("GET", "/compare/"), sandbox.Status(http.StatusNotFound))
		_, err := w.tryDetails(pull, 1)
		require.ErrorIs(t, err, github.ErrStale, "any other 404 is worth a retry")

		w.connect(rewriting(w.GitHub, func(request, answer string) string {
			if strings.Contains(request, "/compare/") {
				return `{"message": "No common ancestor between main and ` + pull.Head() + `."}`
			}
			return answer
		}))
		comparison, err := w.client.Compare(t.Context(), github.CompareQuery{Base: "main", Head: head(pull)})
		require.NoError(t, err)
		assert.Equal(t, pr.SHA(w.repo.Tip("main")), comparison.BaseTip)
		assert.True(t, w.details(pull, 1).Incomplete)
	})
}

func TestAModeWrittenAnotherWayIsReadFromTrees(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.connect(rewriting(w.GitHub, func(_, answer string) string { return strings.ReplaceAll(answer, `"mode":40960`, `"mode":120000`) }))
	assert.Equal(t, policy.ModeSymlink, w.details(w.open(sandbox.Symlink("notes.md", "/etc/hosts")), 1).Changes[0].NewMode)
}

// BenchmarkDiff includes the sandbox's own work in answering.
func BenchmarkDiff(b *testing.B) {
	for _, files := range []int{5, 250, 2500} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			w := newWorld(b, sandbox.Quirks{})
			w.connect(w.GitHub)
			pull := w.open(manyFiles(files))
			b.ReportAllocs()
			for b.Loop() {
				w.ResetCalls()
				w.clock.Advance(time.Hour)
				w.details(pull, files)
			}
			b.ReportMetric(float64(w.reads()), "reads")
		})
	}
}
