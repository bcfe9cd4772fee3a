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
	start, depth := 0, notDown // depth is the indentation of the line that opened a down half
	for line := range strings.Lines(code) {
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		isDown, isUp := frameworks().down.MatchString(line), frameworks().up.MatchString(line)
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
	i := sort.Search(len(h.down), func(i int) bool { return h.down[i].End > s.start })
	return i < len(h.down) && h.down[i].Start <= s.start &&
		!slices.ContainsFunc(s.names, func(name string) bool { return !h.upWords[name] })
}
