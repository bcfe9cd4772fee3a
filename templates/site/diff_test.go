package site

import (
	"context"
	"crypto/rand"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

func textOf(markup string) string {
	return html.UnescapeString(regexp.MustCompile(`</?(span|mark|ins|del|p|code)\b[^>]*>|<i>\d+</i>`).ReplaceAllString(markup, ""))
}

// diffOf shows one file, whose lines each start with their kind.
func diffOf(ctx context.Context, path string, lines ...string) Diff {
	change := policy.Change{FileChange: policy.FileChange{Path: path}, Hunks: []policy.Hunk{nil}}
	for i, line := range lines {
		change.Hunks[0] = append(change.Hunks[0], policy.Line{Kind: policy.LineKind(line[0]), Number: i + 1, Text: line[1:]})
		if line[0] != ' ' {
			change.Additions++
		}
	}
	return NewDiff(ctx, "file", []policy.FileRisk{{FileChange: change.FileChange}}, []policy.Change{change})
}

func TestHighlightingNeverChangesOrHidesText(t *testing.T) {
	t.Parallel()
	pieces := []string{"if ", `"`, "'", "`", "/*", "*/", "#", "<script>", "</code>", "&amp;", "\r", "\u202e", "\u2028", "\x00", "é", "<<EOF", "${", "1", `\`}
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom([]string{"a.go", "a.py", "a.ts", "a.sh", "a.html", "a.yml", "a.sql", "a.md", "a.php", "unknown"}).Draw(t, "path")
		line := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(parts []string) string { return strings.Join(parts, "") })
		lines := rapid.SliceOfN(line, 1, 5).Draw(t, "lines")
		for i, markup := range newHighlighter().lines(t.Context(), path, lines) {
			require.Equal(t, templates.Visible(lines[i]), textOf(markup))
			require.NotRegexp(t, `<script|</code`, markup)
		}
	})
}

func TestARemovedCommentDoesNotGreyOutTheNewCode(t *testing.T) {
	t.Parallel()
	lines := []string{"-/*", "+return true", " */"}
	assert.Contains(t, diffOf(t.Context(), "a.go", lines...).Files[0].Lines, `<span class="k">return</span>`)

	late, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Contains(t, diffOf(late, "a.go", lines...).Files[0].Lines, "<code>return true</code>", "once time is up")
}

func TestSecretsAreMaskedOnEitherSideAndAcrossLines(t *testing.T) {
	t.Parallel()
	random := func() string { return rand.Text() + strings.ToLower(rand.Text()) + "a1B2c3D4e5F6" }
	token, first, second := "ghp_"+random()[:36], random(), random()
	const header = "-----BEGIN RSA PRIVATE" + " KEY-----"
	shown := textOf(string(diffOf(t.Context(), "deploy.sh",
		" echo before", "-"+header, "-"+first, "-"+second, "------END RSA PRIVATE KEY-----",
		"+"+strings.Repeat(" ", maxLineBytes-20)+token, " echo after").Files[0].Lines))
	for _, secret := range []string{token[:16], first, second} {
		assert.NotContains(t, shown, secret)
	}
	assert.Regexp(t, `(?s)^echo before\n.*\[redacted\].*\necho after\n$`, shown)
	assert.Equal(t, 7, strings.Count(shown, "\n"))
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	t.Parallel()
	assert.False(t, diffOf(t.Context(), "a.txt", " a", "+b").Partial())
	assert.Equal(t, 1, diffOf(t.Context(), "a.txt", "+a", "+"+strings.Repeat("x;", maxLineBytes)).Files[0].Omitted)
	assert.Equal(t, 7, diffOf(t.Context(), "a.txt", slices.Repeat([]string{"+a"}, maxDiffLines+7)...).Files[0].Omitted)

	files := slices.Repeat([]policy.FileRisk{{FileChange: policy.FileChange{Path: "no patch", Additions: 3}}}, maxDiffFiles+2)
	diff := NewDiff(t.Context(), "file", files, nil)
	assert.Equal(t, [2]int{3, 2}, [2]int{diff.Files[0].Omitted, diff.Unlisted})
}

func TestAFindingMarksItsLineOnItsOwnSide(t *testing.T) {
	t.Parallel()
	removed, added, elsewhere := policy.Finding{Line: 7, OldLine: 8}, policy.Finding{Line: 8}, policy.Finding{Line: 99}
	file := policy.FileRisk{Findings: []policy.Finding{removed, added, elsewhere}}
	shown := NewDiff(t.Context(), "file", []policy.FileRisk{file}, []policy.Change{{Hunks: []policy.Hunk{{
		{Kind: policy.Removed, Number: 8, Text: "check"}, {Kind: policy.Context, Number: 7, Text: "stays"}, {Kind: policy.Added, Number: 8, Text: "run"},
	}}}}).Files[0]
	assert.Contains(t, shown.Lines, `<del id="`+shown.AnchorOf(removed)+`" class="found">`)
	assert.Contains(t, shown.Lines, `<ins id="`+shown.AnchorOf(added)+`" class="found">`)
	assert.Contains(t, shown.Lines, "<p><i>7</i>")
	assert.Empty(t, shown.AnchorOf(elsewhere))
}

func TestAGuessedPasswordIsMasked(t *testing.T) {
	t.Parallel()
	const value = "Tr0ub4dor" + "9xQz"
	for path, line := range map[string]string{
		"app.yml": "+  password: " + value, ".env": "+DB_PASSWORD=" + value, "app.properties": " db.password=" + value,
		"settings.xml": "-<password>" + value + "</password>", "db.py": `+password = "` + value + `"`,
	} {
		assert.NotContains(t, textOf(string(diffOf(t.Context(), path, line).Files[0].Lines)), value, path)
	}
}
