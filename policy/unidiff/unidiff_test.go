package unidiff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

const hunk = "@@ -1 +1 @@\n-a\n+b\n"

func describe(changes []policy.Change) string {
	contents := map[policy.Content]string{policy.Text: "text", policy.Binary: "binary", policy.Unscanned: "unscanned"}
	var files []string
	for _, c := range changes {
		files = append(files, fmt.Sprintf("%s %s %s +%d -%d", c.Operation, strings.Join(c.Paths(), "<"), contents[c.Content], c.Additions, c.Deletions))
	}
	return strings.Join(files, "; ")
}

func TestParseFindsThePathsPeopleMean(t *testing.T) {
	t.Parallel()
	for diff, want := range map[string]string{
		"--- a/src/x\n+++ b/src/x\n" + hunk:                                                    "change src/x text +1 -1",
		"--- ./src/x.orig\t2026-01-01\n+++ ./src/x\t2026-01-02\n" + hunk:                       "change src/x text +1 -1",
		"diff --git a/x  b/x \n--- a/x \t\n+++ b/x \t\n" + hunk:                                "change x  text +1 -1",
		"--- /tmp/x\n+++ src/auth/x\n" + hunk:                                                  "change src/auth/x text +1 -1",
		"diff -ru /tmp/old/s/x /tmp/new/s/x\n--- /tmp/old/s/x\n+++ /tmp/new/s/x\n" + hunk:      "change s/x text +1 -1",
		"--- o/s/x\t1970-01-01 00:00:00.000000000 +0000\n+++ n/s/x\n@@ -0,0 +1 @@\n+b\n":       "create s/x text +1 -0",
		"--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\nBinary files a/y and b/y differ\n":         "delete x text +0 -1; change y binary +0 -0",
		"--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n--- sql\n+++ c\n same":                             "change x text +1 -1",
		"```diff\n--- a/x\n+++ b/x\n" + hunk + "```\n":                                         "change x text +1 -1",
		"diff --git i/x i/x\n--- i/x\n+++ i/x\n" + hunk:                                        "change i/x text +1 -1",
		"diff --git a/x b/x\nindex 1234567..89abcde 100644\n":                                  "change x unscanned +0 -0",
		"diff --git a/x b/x\nnew file mode 100644\nindex 0000000..e69de29\n":                   "create x text +0 -0",
		"diff --git a/x b/y\nsimilarity index 100%\ncopy from x\ncopy to y\n":                  "create y text +0 -0",
		"diff --git a/x b/y\nrename from x\nrename to y\n--- a/z\n+++ b/z\n" + hunk + "\n\n\n": "",
		"\n": "",

		"--- a/src/auth/x\n+++ b/docs/x.md\n" + hunk: "change docs/x.md<src/auth/x text +1 -1",
		"--- src/auth/x\n+++ /tmp/y\n" + hunk:        "change src/auth/x text +1 -1",
		"--- src/x\n+++ src/x.new\n" + hunk:          "change src/x text +1 -1",
		"--- ./s/x\n+++ copy/s/x\n" + hunk:           "change s/x text +1 -1",
		"\x1b[1m--- a/x\x1b[m\n\x1b[1m+++ b/x\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[31m-a\x1b[m\n\x1b[32m+\x1b[m\x1b[32mb\x1b[m\n": "change x text +1 -1",
		"diff --git a/n/y b/n/y\nnew file mode 100644\ndiff --git a/o/x b/n/x\n--- a/o/x\n+++ b/n/x\n" + hunk:                       "change x text +1 -1; create y text +0 -0",
		"diff --git a/o/x b/n/x\nsimilarity index 100%\nrename from o/x\nrename to n/x\n":                                           "change n/x<o/x text +0 -0",
	} {
		for _, text := range []string{diff, strings.ReplaceAll(diff, "\n", "\r\n")} {
			changes, err := unidiff.Parse(text)
			assert.Equal(t, want, describe(changes), text)
			assert.Equal(t, want == "" && diff != "\n", err != nil, "%s: %v", text, err)
		}
	}
}

func TestParseNumbersLines(t *testing.T) {
	t.Parallel()
	changes, err := unidiff.Parse("--- a/x\n+++ b/x\n@@ -7,3 +9,3 @@\n same\n-old\n+new\n\n")
	require.NoError(t, err)
	assert.Equal(t, []policy.Hunk{{
		{Kind: policy.Context, Number: 9, Text: "same"}, {Kind: policy.Removed, Number: 8, Text: "old"},
		{Kind: policy.Added, Number: 10, Text: "new"}, {Kind: policy.Context, Number: 11},
	}}, changes[0].Hunks)
}

func TestParseRefusesWhatWouldHideAChange(t *testing.T) {
	t.Parallel()
	const docs = "--- a/README.md\n+++ b/README.md\n" + hunk
	for diff, want := range map[string]string{
		docs + "Only in b/src: auth.go\n":                          "line 6: the diff names a file without showing it",
		docs + "diff --cc src/auth.go\n":                           "line 6: a merge's combined diff",
		docs + "Submodule lib 1234567..89abcde:\n":                 "line 6: a submodule is shown as a log",
		docs + "+uncounted\n":                                      "line 1: this file has changed lines that its @@ headers do not count",
		docs + "-uncounted\n":                                      "line 1: this file has changed lines that its @@ headers do not count",
		docs + "--- a/x\n+++ b/x\n@@ -1,5 +1,5 @@\n+b\n":           "line 8: fragment header miscounts lines",
		docs + "--- a/approval.yml \n+++ b/approval.yml \n" + hunk: "line 6: this file's name ends in a space",
		"1c1\n< a\n---\n> b\n":                                     "no unified diff found",
	} {
		_, err := unidiff.Parse(diff)
		assert.ErrorContains(t, err, want)
	}
}

func TestApplyFindsEachHunksPlace(t *testing.T) {
	t.Parallel()
	for hunks, want := range map[string]string{
		"@@ -3 +3 @@\n-a\n+z\n":                  "a\nb\nz\nc\n",
		"@@ -9,2 +9,3 @@\n a\n+z\n b\n":          "a\nz\nb\na\nc\n",
		"@@ -0,0 +1 @@\n+y\n@@ -4,0 +6 @@\n+z\n": "y\na\nb\na\nc\nz\n",
		"@@ -1,2 +1,2 @@\n other\n-b\n+z\n":      "",
	} {
		changes, err := unidiff.Parse("--- a/x\n+++ b/x\n" + hunks)
		require.NoError(t, err)
		text, fits := unidiff.Apply("a\r\nb\r\na\r\nc", changes[0].Hunks)
		assert.Equal(t, want, text, hunks)
		assert.Equal(t, want != "", fits, hunks)
	}
}

func TestStreamLeavesAnOversizedFileUnscannedAndGoesOn(t *testing.T) {
	t.Parallel()
	created := func(name, line string) string {
		return fmt.Sprintf("diff --git a/%s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1 @@\n+%s\n", name, line)
	}
	huge := strings.Repeat("x", policy.MaxFileScanBytes+1<<20)
	stream := unidiff.NewStream(strings.NewReader(created("a", "one") + created("b", huge) + "c0ffee\n" + created("c", "\x00"+huge) + created("d", "two")))
	first, err := stream.Until("c0ffee")
	require.NoError(t, err)
	assert.Equal(t, "create a text +1 -0; create b unscanned +0 -0", describe(first))
	second, err := stream.Until("")
	require.NoError(t, err)
	assert.Equal(t, "create c binary +0 -0; create d text +1 -0", describe(second))
	_, err = stream.Until("decade")
	require.ErrorContains(t, err, "ends before commit decade")
}

func FuzzParse(f *testing.F) {
	f.Add("diff --git x x\nold mode 100644\nnew mode 100755\n--- x\n+++ x\n" + hunk + "Binary files a/y and b/y differ\n")
	f.Add("--- \"a/\\303\"\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n")
	f.Fuzz(func(t *testing.T, diff string) {
		changes, err := unidiff.Parse(diff)
		if err == nil && strings.TrimSpace(diff) != "" {
			require.NotEmpty(t, changes)
		}
	})
}
