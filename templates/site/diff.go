package site

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// What one diff shows. The page says what it leaves out.
const (
	maxDiffFiles = 300
	maxDiffLines = 10_000
	maxDiffBytes = 1 << 20
	maxLineBytes = 2000
)

// Diff is a decision's files with their changed lines.
type Diff struct {
	Files []FileDiff
	// Unlisted is how many more files the decision has.
	Unlisted int
}

// FileDiff is one file of a Diff.
type FileDiff struct {
	policy.FileRisk

	// Anchor is its element's id.
	Anchor string
	Lines  template.HTML
	// Omitted is how many of its changed lines are not in Lines, or are cut short.
	Omitted int
	// marked are the ids of those of its Lines that a finding names.
	marked []string
}

// AnchorOf returns the id of a finding's line, or nothing if it is not among Lines.
func (f FileDiff) AnchorOf(finding policy.Finding) string {
	if id := f.lineID(lineOf(finding)); slices.Contains(f.marked, id) {
		return id
	}
	return ""
}

// place is a line of the new file, or a removed one of the old.
type place struct {
	removed bool
	number  int
}

func lineOf(finding policy.Finding) place {
	return place{finding.OldLine != 0, cmp.Or(finding.OldLine, finding.Line)}
}

func (f FileDiff) lineID(line place) string {
	if line.removed {
		return fmt.Sprintf("%s-old-%d", f.Anchor, line.number)
	}
	return fmt.Sprintf("%s-%d", f.Anchor, line.number)
}

// Folded reports whether it starts closed.
func (f FileDiff) Folded() bool { return isLongLockFile(f.FileRisk) }

// isLongLockFile reports whether the list of dependencies says all that a long file's lines do.
func isLongLockFile(file policy.FileRisk) bool {
	const long = 50
	return len(file.Edit.Moves) > 0 && file.Additions+file.Deletions > long && file.Risk != policy.High
}

// ModeChanged reports whether a file that stays became executable, a link or the like.
func (f FileDiff) ModeChanged() bool {
	return f.OldMode != "" && f.NewMode != "" && f.OldMode != f.NewMode
}

// Partial reports whether some of the change can be read only on GitHub.
func (d Diff) Partial() bool {
	return d.Unlisted > 0 || slices.ContainsFunc(d.Files, func(f FileDiff) bool { return f.Omitted > 0 })
}

// NewDiff shows the files with their lines from changes, secrets masked. Files
// with a triggering line come first, and lock files last. Anchors start with prefix. Lines are highlighted until ctx ends.
func NewDiff(ctx context.Context, prefix string, files []policy.FileRisk, changes []policy.Change) Diff {
	hunks := map[string][]policy.Hunk{}
	for _, change := range changes {
		hunks[change.Path] = change.Hunks
	}
	rank := func(file policy.FileRisk) int {
		switch {
		case isLongLockFile(file):
			return 2
		case slices.ContainsFunc(file.Findings, func(f policy.Finding) bool { return f.Excerpt != "" }):
			return 0
		default:
			return 1
		}
	}
	files = slices.SortedStableFunc(slices.Values(files), func(a, b policy.FileRisk) int { return rank(a) - rank(b) })

	diff := Diff{Unlisted: max(0, len(files)-maxDiffFiles)}
	left, colours := limits{lines: maxDiffLines, bytes: maxDiffBytes}, newHighlighter()
	for i, file := range files[:len(files)-diff.Unlisted] {
		shown := FileDiff{FileRisk: file, Anchor: prefix + strconv.Itoa(i+1), Omitted: file.Additions + file.Deletions}
		shown.render(ctx, colours, left.take(hunks[file.Path]))
		diff.Files = append(diff.Files, shown)
	}
	return diff
}

// limits are how much more a diff may show.
type limits struct{ lines, bytes int }

// take returns as much of the hunks as fits. It masks before it cuts, as half a secret would not be recognized.
func (l *limits) take(hunks []policy.Hunk) []policy.Hunk {
	var taken []policy.Hunk
	for _, hunk := range hunks {
		if l.lines <= 0 || l.bytes <= 0 {
			break
		}
		hunk, fits := hunk.Redacted(), 0
		for ; fits < len(hunk) && l.lines > 0 && l.bytes > 0; fits++ {
			l.lines, l.bytes = l.lines-1, l.bytes-min(len(hunk[fits].Text), maxLineBytes)
		}
		if fits > 0 {
			taken = append(taken, hunk[:fits])
		}
	}
	return taken
}

func (f *FileDiff) render(ctx context.Context, colours *highlighter, hunks []policy.Hunk) {
	var out strings.Builder
	for i, hunk := range hunks {
		if i > 0 {
			out.WriteString("<hr>")
		}
		for at, code := range codeOf(ctx, colours, f.Path, hunk) {
			f.writeLine(&out, hunk[at], code)
		}
	}
	f.Lines, f.Omitted = template.HTML(out.String()), max(0, f.Omitted)
}

// codeOf returns the HTML of each line's first maxLineBytes.
func codeOf(ctx context.Context, colours *highlighter, path string, hunk policy.Hunk) []string {
	code := make([]string, len(hunk))
	for _, side := range hunk.Sides() {
		texts := side.Texts(hunk)
		for i, text := range texts {
			texts[i] = strings.ToValidUTF8(text[:min(len(text), maxLineBytes)], "\ufffd")
		}
		for i, line := range colours.lines(ctx, path, texts) {
			code[side[i]] = line
		}
	}
	return code
}

func (f *FileDiff) writeLine(out *strings.Builder, line policy.Line, code string) {
	element, attributes := "p", ""
	switch line.Kind {
	case policy.Added:
		element = "ins"
	case policy.Removed:
		element = "del"
	}
	if len(line.Text) > maxLineBytes {
		code += "<mark>… the rest of this line is on GitHub</mark>"
	} else if line.Kind != policy.Context {
		f.Omitted--
	}
	here := place{line.Kind == policy.Removed, line.Number}
	if slices.ContainsFunc(f.Findings, func(finding policy.Finding) bool { return lineOf(finding) == here }) {
		f.marked, attributes = append(f.marked, f.lineID(here)), ` id="`+f.lineID(here)+`" class="found"`
	}
	fmt.Fprintf(out, "<%s%s><i>%d</i><code>%s</code></%[1]s>\n", element, attributes, line.Number, code)
}
