package schema

import (
	"slices"
	"sort"
	"strings"

	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

// halves tells a migration's work from the part that takes it back.
type halves struct {
	down    []snippet.Span // in order
	reverse []snippet.Span // in order: the down halves of single calls
	upWords map[string]bool
}

func splitHalves(code string) halves {
	h := halves{upWords: map[string]bool{}}
	forward := []byte(code)
	for _, call := range reversibleCall().FindAllStringSubmatchIndex(code, -1) {
		h.reverse = append(h.reverse, snippet.Span{Start: call[2], End: call[3]})
		snippet.Blank(forward[call[2]:call[3]])
	}
	start, depth := 0, notDown // depth is the indentation of the line that opened a down half
	for line := range strings.Lines(string(forward)) {
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		isDown, isUp := downStart().MatchString(line), upStart().MatchString(line)
		switch {
		case isDown && !isUp && strings.ContainsAny(content[:1], "-#<"): // an SQL comment, or XML
			depth = endsAtMark
		case isDown && (!isUp || content[0] == '<'):
			depth = indent
		case isUp, indent <= depth && strings.TrimSpace(content) != "" && content[0] != '{':
			depth = notDown
		}
		if depth == notDown {
			h.addUpWords(line)
		} else {
			h.down = append(h.down, snippet.Span{Start: start, End: start + len(line)})
		}
		start += len(line)
	}
	return h
}

// Depths that are no indentation.
const (
	notDown    = -1
	endsAtMark = -2
)

func (h halves) addUpWords(line string) {
	for len(line) > 0 {
		length := wordLength(line)
		h.upWords[strings.ToUpper(line[:length])] = true
		line = line[max(length, 1):]
	}
}

// undoes reports whether a drop is in a down half, and names only what the up
// half names: then it takes back what the migration made.
func (h halves) undoes(s step) bool {
	return (holds(h.down, s.verb) || holds(h.reverse, s.verb)) && !slices.ContainsFunc(s.names, func(name string) bool {
		return !h.upWords[name] && !h.upWords[strings.TrimSuffix(name, "_ID")] // a reference to user makes user_id
	})
}

func holds(spans []snippet.Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}

// DownLines returns the numbers of a hunk's lines that run only on a rollback.
func DownLines(hunk snippet.Snippet) []int {
	var numbers []int
	for _, span := range splitHalves(hunk.Text).down {
		numbers = append(numbers, hunk.LineAt(span.Start).Number)
	}
	return numbers
}
