package unidiff

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// Apply returns a small file's text after the hunks, and whether they all fit it.
// Like patch, it looks for each hunk where it should be, then ever further away.
func Apply(original string, hunks []policy.Hunk) (text string, fits bool) {
	lines := linesOf(original)
	for _, hunk := range hunks {
		before, after := side(hunk, policy.Added), side(hunk, policy.Removed)
		at := nearest(lines, before, min(max(hunk[0].Number-1, 0), len(lines)))
		if at < 0 {
			return "", false
		}
		lines = slices.Replace(lines, at, at+len(before), after...)
	}
	return strings.Join(lines, "\n") + "\n", true
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

func nearest(lines, wanted []string, expected int) int {
	for distance := range len(lines) + 1 {
		for _, at := range [...]int{expected - distance, expected + distance} {
			if at >= 0 && at+len(wanted) <= len(lines) && slices.Equal(lines[at:at+len(wanted)], wanted) {
				return at
			}
		}
	}
	return -1
}

// WholeText returns the text that a change leaves if its hunks show all of it, and else nothing.
func WholeText(change policy.Change) string {
	const context = 3
	if change.Operation == policy.Create {
		text, _ := Apply("", change.Hunks)
		return text
	}
	if len(change.Hunks) != 1 || change.Hunks[0][0].Number != 1 {
		return ""
	}
	// A hunk with less context at its end than usual has met the end of the file.
	hunk := change.Hunks[0]
	if !slices.ContainsFunc(hunk[max(len(hunk)-context, 0):], func(line policy.Line) bool { return line.Kind != policy.Context }) {
		return ""
	}
	return strings.Join(side(hunk, policy.Removed), "\n") + "\n"
}

func side(hunk policy.Hunk, without policy.LineKind) []string {
	var texts []string
	for _, line := range hunk {
		if line.Kind != without {
			texts = append(texts, line.Text)
		}
	}
	return texts
}
