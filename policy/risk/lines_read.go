package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

// This file reads a hunk as the line rules see it.

// maxLineBytes is how much of a line the rules read. A longer one is minified or is data.
const maxLineBytes = 2000

// maxEnclosing bounds the enclosing lines that are kept for a line.
const maxEnclosing = 6

// codeLine is a line that holds code, on one side of a hunk.
type codeLine struct {
	policy.Line

	index int // in the hunk
	// place is its line in the new file. For a removed line, that is the line that now follows.
	place int
	// code is in normal form, without comments and messages.
	code    string
	tooLong bool
	indent  int
	hits    []linerule.Hit
	// isInlineTest says that the line is part of a test in a source file. No rule reads it.
	isInlineTest bool
	// parent is the nearest line above that is less indented, and next the line below, on its own side.
	parent, next *codeLine
}

func (l *codeLine) isChanged() bool { return l.Kind != policy.Context }

// placeOf says which rules read a file. It is empty for a file that none does.
func placeOf(kind pathkind.Kind) linerule.Place {
	switch {
	case kind.Is(pathkind.Docs):
		return linerule.Docs
	case kind.Is(pathkind.Dependencies):
		return linerule.Manifests
	case kind.Is(pathkind.Fixture | pathkind.Media), kind.Is(pathkind.Presentation) && !kind.Is(pathkind.Source):
		return ""
	case kind.Is(pathkind.Test | pathkind.TestSetup):
		return linerule.Tests
	case kind.Is(pathkind.Migration | pathkind.SQL):
		return linerule.Migrations
	case kind.Is(pathkind.Text):
		return linerule.Docs
	}
	return linerule.Code
}

// lineReader reads the hunks of one file.
type lineReader struct {
	path  string
	kind  pathkind.Kind
	place linerule.Place

	rules, comments, messages *linerule.File
}

func newLineReader(path string) lineReader {
	r := lineReader{path: path, kind: pathkind.Of(path)}
	r.place = placeOf(r.kind)
	r.rules, r.comments = linerule.NewFile(path, r.place), linerule.NewFile(path, linerule.Comments)
	r.messages = linerule.NewFile(path, linerule.Messages)
	return r
}

// read returns both sides of a hunk. A line of context counts as changed when
// a comment now opens or closes above it.
func (r lineReader) read(hunk policy.Hunk) (before, after []*codeLine) {
	oldCode, newCode := r.codeOf(hunk, policy.Removed), r.codeOf(hunk, policy.Added)
	places := placesOf(hunk)
	for i, line := range hunk {
		var was, is string
		if line.Kind != policy.Added {
			was, oldCode, _ = strings.Cut(oldCode, "\n")
		}
		if line.Kind != policy.Removed {
			is, newCode, _ = strings.Cut(newCode, "\n")
		}
		oldLine, newLine := line, line
		if line.Kind == policy.Context && (strings.TrimSpace(was) == "") != (strings.TrimSpace(is) == "") {
			oldLine.Kind, newLine.Kind = policy.Removed, policy.Added
		}
		before = r.appendLine(before, codeLine{Line: oldLine, index: i, place: places[i]}, was)
		after = r.appendLine(after, codeLine{Line: newLine, index: i, place: places[i]}, is)
	}
	return before, after
}

func placesOf(hunk policy.Hunk) []int {
	places := make([]int, len(hunk))
	place := 0
	for _, line := range hunk {
		if line.Kind != policy.Removed {
			place = line.Number // removed lines at the end are placed on the last line that stays
		}
	}
	for i, line := range slices.Backward(hunk) {
		if line.Kind != policy.Removed {
			place = line.Number
		}
		places[i] = place
	}
	return places
}

// codeOf returns one side of a hunk with its comments and messages blanked out.
func (r lineReader) codeOf(hunk policy.Hunk, changed policy.LineKind) string {
	text := sideOf(hunk, changed)
	if len(text.Lines) == 0 || r.place == linerule.Docs {
		return text.Text
	}
	code := text.Code(r.path)
	if !r.kind.Is(pathkind.Source) {
		return code.Text
	}
	blanked := []byte(code.Text)
	for _, span := range code.Strings {
		if isMessage(code.Text[span.Start:span.End]) {
			snippet.Blank(blanked[span.Start:span.End])
		}
	}
	return string(blanked)
}

var sqlWord = lazy.Regexp(`(?i)^\s*(delete from|insert into|(drop|truncate|alter) (table|database|schema|policy)|grant all|order by)\b`)

// isMessage reports whether a string is a sentence for people: several words, and nothing of a command or a query.
func isMessage(text string) bool {
	return strings.Contains(strings.TrimSpace(text), " ") && !strings.ContainsAny(text, "=<>{}$*|/;_&\n") &&
		!strings.Contains(text, " -") && !strings.HasPrefix(text, "chmod ") && !sqlWord().MatchString(text)
}

func (r lineReader) appendLine(side []*codeLine, source codeLine, code string) []*codeLine {
	hits := r.blankedHits(r.comments, source.Line, code, nil)
	if strings.TrimSpace(code) == "" && len(hits) == 0 {
		return side
	}
	line := new(source)
	line.code, line.indent = linerule.Normal(code), indentOf(code)
	if line.tooLong = len(line.code) > maxLineBytes; line.tooLong {
		line.code = line.code[:maxLineBytes]
	}
	if len(side) > 0 {
		above := side[len(side)-1]
		above.next, line.parent = line, above
		for line.parent != nil && line.parent.indent >= line.indent {
			line.parent = line.parent.parent
		}
		line.isInlineTest = strings.HasSuffix(r.path, ".rs") && isInRustTest(line, above)
	}
	if line.isInlineTest {
		return append(side, line)
	}
	enclosing := make([]string, 0, maxEnclosing)
	for outer := line.parent; outer != nil && len(enclosing) < maxEnclosing; outer = outer.parent {
		enclosing = append(enclosing, outer.code)
	}
	line.hits = append(r.rules.Match(line.code, enclosing), hits...)
	if strings.Contains(line.code, `"`) {
		line.hits = append(line.hits, r.blankedHits(r.messages, source.Line, code, enclosing)...)
	}
	return append(side, line)
}

var rustTestMark = lazy.Regexp(`^#\[(cfg\(test\)|([\w-]+::)?test(\(.*\))?)\]$`)

// isInRustTest reports whether a line belongs to an item that the hunk shows to be compiled only for tests.
func isInRustTest(line, above *codeLine) bool {
	if above.isChanged() && !line.isChanged() && !above.isInlineTest {
		return false // a new mark takes running code out of the program
	}
	isMarked := rustTestMark().MatchString(above.code) || above.isInlineTest && strings.HasPrefix(above.code, "#[")
	return isMarked || line.parent != nil && line.parent.isInlineTest
}

// blankedHits matches a line with its comments and messages left in. The hits cover none of the line's code.
func (r lineReader) blankedHits(rules *linerule.File, line policy.Line, code string, enclosing []string) []linerule.Hit {
	if code == "" || code == line.Text || r.place != linerule.Code || len(code) > maxLineBytes {
		return nil
	}
	hits := rules.Match(linerule.Normal(line.Text), enclosing)
	for i := range hits {
		hits[i].Start, hits[i].End = 0, 0
	}
	return hits
}

// indentOf puts a [section] of TOML or INI outside the keys below it.
func indentOf(code string) int {
	if strings.HasPrefix(code, "[") && strings.HasSuffix(strings.TrimSpace(code), "]") {
		return -1
	}
	return len(code) - len(strings.TrimLeft(code, " \t"))
}
