package schema

import (
	"slices"
	"sort"
	"strings"

	"github.com/approval-gate/approval-gate/policy/snippet"
)

// halves tells a migration's work from the part that takes it back.
type halves struct {
	down    []snippet.Span
	upWords map[string]bool
}

func splitHalves(code string) halves {
	h := halves{upWords: map[string]bool{}}
	start, depth := 0, -1 // depth is the indentation of the line that opened a down half
	for line := range strings.Lines(code) {
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		isComment := strings.HasPrefix(content, "--") || strings.HasPrefix(content, "#")
		switch {
		case frameworks().down.MatchString(line):
			if depth = indent; isComment { // in SQL, only the next mark ends it
				depth = endsAtMark
			}
		case depth == -1:
		case frameworks().up.MatchString(line), indent <= depth && strings.TrimSpace(content) != "" && content[0] != '{':
			depth = -1
		}
		if depth == -1 {
			h.addUpWords(line)
		} else {
			h.down = append(h.down, snippet.Span{Start: start, End: start + len(line)})
		}
		start += len(line)
	}
	return h
}

const endsAtMark = -2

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
	i := sort.Search(len(h.down), func(i int) bool { return h.down[i].End > s.start })
	return i < len(h.down) && h.down[i].Start <= s.start &&
		!slices.ContainsFunc(s.names, func(name string) bool { return !h.upWords[name] })
}
