package policy_test

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	"github.com/approval-gate/approval-gate/policy/internal/outsidedata"
)

func TestPatternAgreesWithCorpus(t *testing.T) {
	t.Parallel()
	var cases []struct {
		Pattern string
		Paths   map[string]bool
	}
	require.NoError(t, json.Unmarshal(outsidedata.Read(t, "corpus", "codeowners", "patterns.json"), &cases))
	require.NotEmpty(t, cases)
	for _, test := range cases {
		pattern, err := policy.ParsePattern(test.Pattern)
		require.NoError(t, err)
		for file, want := range test.Paths {
			assert.Equal(t, want, pattern.Match(file), "%s against %s", test.Pattern, file)
		}
	}
}

func TestPatternRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	for text, suggestion := range map[string]string{
		"src/{a,b}/*.go": `"src/a/*.go", "src/b/*.go"`, "!docs/": "exclude", "*.[ch]": `\[ and \]`, "***/x": "** for any directories",
		"./infra/": `"/infra/"`, `src\auth`: `"src/auth"`, `infra\**`: `"infra/**"`, "/": `"*"`, "": `"*"`, "a/../b": "root",
		"a/, b/": "own list entry", `^src/.*\.go$`: "use *", "docs/**.md": `"docs/**/*.md"`, "infra/ ": `"infra/"`,
		"infra/ deploy/": "own list entry", "a/,b/": "own list entry", "infra/ @acme/sre": "CODEOWNERS", "“infra/”": "straight", `src/.*\.go`: "use *",
	} {
		_, err := policy.ParsePattern(text)
		require.ErrorContains(t, err, suggestion, text)
	}
	for text, file := range map[string]string{
		`app/\[id\]/`: "app/[id]/page.tsx", "app/(main)/": "app/(main)/page.tsx", "My Docs/": "My Docs/a.md", `My\ Docs/`: "My Docs/a.md",
		"routes/$id.tsx": "routes/$id.tsx", "設計?.md": "docs/設計書.md", "?*?書": "設計書", "**": "a", strings.Repeat("*a", 40) + "/": strings.Repeat("a", 200) + "/b",
	} {
		pattern, err := policy.ParsePattern(text)
		require.NoError(t, err)
		assert.True(t, pattern.Match(file), text)
	}
	assert.False(t, policy.MatchName("?*?", "書"), "? is a character, not a byte")
}

func TestMatchName(t *testing.T) {
	t.Parallel()
	assert.True(t, policy.MatchName("test*", "test / unit (linux, 1.26)"))
	assert.True(t, policy.MatchName("build [arm?]", "build [arm7]"))
	assert.False(t, policy.MatchName("test", "test / unit"))
	assert.False(t, policy.MatchName("main", "old/main"))
	assert.False(t, policy.MatchName("main", "Main"))
}

// slowMatch is the plain recursive reading of a pattern's segments.
func slowMatch(pattern, file []string) bool {
	switch {
	case len(pattern) == 0:
		return len(file) == 0
	case pattern[0] == "**":
		return slowMatch(pattern[1:], file) || len(file) > 0 && slowMatch(pattern, file[1:])
	case len(file) == 0:
		return false
	}
	matches, _ := path.Match(pattern[0], file[0])
	return matches && slowMatch(pattern[1:], file[1:])
}

func slowSegments(text string) []string {
	body, isDirectory := strings.CutSuffix(text, "/")
	segments := strings.Split(strings.TrimPrefix(body, "/"), "/")
	last := segments[len(segments)-1]
	if !strings.Contains(body, "/") {
		segments = slices.Insert(segments, 0, "**")
	}
	switch {
	case isDirectory || last == "**":
		return append(segments, "*", "**")
	case last == "*":
		return segments
	}
	return append(segments, "**")
}

// FuzzPattern holds one pattern, and an index of several, to the plain reading.
func FuzzPattern(f *testing.F) {
	f.Add("*.go /a/**/b* a/*", "a/x/b.go")
	f.Add("**/a?/ *b*c* /a1/** **", "a1/bc/d")
	f.Fuzz(func(t *testing.T, texts, file string) {
		segments := strings.Split(file, "/")
		if len(texts) > 60 || len(segments) > 8 || slices.Contains(segments, "") || !utf8.ValidString(texts+" "+file) {
			t.Skip()
		}
		var lines strings.Builder
		var want []policy.Owner
		for i, text := range strings.Fields(texts) {
			pattern, err := policy.ParsePattern(text)
			// path.Match lets * stop inside a character, which only a ? after it can tell.
			if err != nil || text[0] == '#' || strings.Contains(text, "\uFEFF") || len(file) != utf8.RuneCountInString(file) && strings.Contains(text, "?") {
				continue
			}
			matches := slowMatch(slowSegments(text), segments)
			require.Equal(t, matches, pattern.Match(file), text)
			fmt.Fprintf(&lines, "%s @u%d\n", text, i)
			if matches {
				want = []policy.Owner{policy.Owner(fmt.Sprint("@u", i))}
			}
		}
		require.Equal(t, want, codeowners.Parse([]byte(lines.String())).Owners(file))
	})
}

func TestMatchBranch(t *testing.T) {
	t.Parallel()
	for pattern, branches := range map[string]map[string]bool{
		"release/*":  {"release/2.0": true, "release/mine/2.0": false, "old/release/2.0": false},
		"release/**": {"release/2.0": true, "release/mine/2.0": true, "release": false},
		"develop":    {"develop": true, "develop/mine": false, "mine/develop": false},
	} {
		for branch, want := range branches {
			assert.Equal(t, want, policy.MatchBranch(pattern, branch), "%s against %s", pattern, branch)
		}
	}
}
