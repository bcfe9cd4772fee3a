// Package snippet is a run of source lines, some of them changed, and tells its
// code from its comments and strings.
package snippet

import (
	"slices"
	"sort"
)

// Line is one line of a Snippet.
type Line struct {
	Start   int // offset in the text
	Number  int // in the file
	Changed bool
	// AfterCut says that lines were taken out just above.
	AfterCut bool
}

// Snippet is one side of a hunk. It has at least one line, and each ends in "\n".
type Snippet struct {
	Text  string
	Lines []Line
}

// IsPartial reports whether the snippet may start inside a string or comment.
func (s Snippet) IsPartial() bool { return s.Lines[0].Number > 1 }

// LineAt returns the line that holds an offset.
func (s Snippet) LineAt(offset int) Line { return s.Lines[s.indexAt(offset)] }

// FirstChanged returns the first changed line that Text[start:end] touches.
func (s Snippet) FirstChanged(start, end int) (Line, bool) {
	for _, line := range s.linesOf(start, end) {
		if line.Changed {
			return line, true
		}
	}
	return Line{}, false
}

// IsCut reports whether lines were taken out of the middle of Text[start:end].
func (s Snippet) IsCut(start, end int) bool {
	return slices.ContainsFunc(s.linesOf(start, end)[1:], func(line Line) bool { return line.AfterCut })
}

// WholeLines returns the lines that Text[start:end] touches.
func (s Snippet) WholeLines(start, end int) string {
	stop := len(s.Text)
	if next := s.indexAt(max(start, end-1)) + 1; next < len(s.Lines) {
		stop = s.Lines[next].Start
	}
	return s.Text[s.LineAt(start).Start : stop-1]
}

func (s Snippet) linesOf(start, end int) []Line {
	return s.Lines[s.indexAt(start) : s.indexAt(max(start, end-1))+1]
}

func (s Snippet) indexAt(offset int) int {
	return sort.Search(len(s.Lines), func(i int) bool { return s.Lines[i].Start > offset }) - 1
}
