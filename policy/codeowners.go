package policy

import (
	"strings"
	"unicode/utf8"
)

// MaxCodeownersBytes is the size above which GitHub does not load CODEOWNERS.
const MaxCodeownersBytes = 3 << 20

// Codeowners is a CODEOWNERS file as GitHub reads it. It is read-only, and a
// nil one stands for a repository that has none.
type Codeowners struct {
	lines    []OwnerLine
	problems []Problem
	matcher  matcher
}

// OwnerLine is one valid line of CODEOWNERS.
type OwnerLine struct {
	Number  int
	Pattern string
	owners  string
}

// Owners returns the line's owners. A line with none clears ownership.
func (l OwnerLine) Owners() []Owner {
	var owners []Owner
	for name := range strings.FieldsSeq(l.owners) {
		owners = append(owners, Owner(name))
	}
	return owners
}

// ParseCodeowners reads a CODEOWNERS file. Like GitHub, it skips invalid lines
// and loads nothing from an oversized file; Problems lists both.
func ParseCodeowners(text []byte) *Codeowners {
	file := &Codeowners{}
	if len(text) > MaxCodeownersBytes {
		file.problems = []Problem{{1, 1,
			"CODEOWNERS is larger than 3 MB, so GitHub loads none of it", "replace lists of files with patterns"}}
		return file
	}
	content := strings.TrimPrefix(string(text), byteOrderMark)
	var symbols []symbol
	number := 0
	for source := range strings.Lines(content) {
		number++
		line, problem := parseOwnerLine(source, number)
		if problem != nil {
			file.problems = append(file.problems, *problem)
		} else if line.Pattern != "" {
			var covers reach
			symbols, covers = compilePattern(symbols[:0], line.Pattern)
			file.lines = append(file.lines, line)
			file.matcher.add(symbols, covers, int32(len(file.lines))) //nolint:gosec // at most one for each byte
		}
	}
	return file
}

// parseOwnerLine returns a line with no Pattern for a blank line or a comment.
func parseOwnerLine(source string, number int) (OwnerLine, *Problem) {
	text := strings.TrimLeft(source, " \t\r\n")
	if comment, hidden, found := strings.Cut(text, "\r"); found && comment[0] == '#' && strings.TrimSpace(hidden) != "" {
		return OwnerLine{}, &Problem{number, utf8.RuneCountInString(comment) + 1,
			"a carriage return alone does not end a line, so what follows is part of the comment", "save the file with LF or CRLF line endings"}
	}
	if text == "" || text[0] == '#' {
		return OwnerLine{}, nil
	}
	end := indexUnescaped(text, " \t\r\n")
	if end < 0 {
		end = len(text)
	}
	indent := len(source) - len(text)
	owners, _, _ := strings.Cut(text[end:], "#")
	line := OwnerLine{Number: number, Pattern: text[:end], owners: owners}
	if err := checkPatternSyntax(line.Pattern); err != nil {
		return line, &Problem{number, indent + 1, err.message(), err.Suggestion}
	}
	offset := indent + end
	for name := range strings.FieldsSeq(owners) {
		offset += strings.Index(source[offset:], name)
		if owner := Owner(name); !owner.valid() {
			column := utf8.RuneCountInString(source[:offset]) + 1
			return line, &Problem{number, column, quote(name) + " is not an owner", owner.suggestion()}
		}
		offset += len(name)
	}
	return line, nil
}

// Owners returns the owners of a file: those of the last line that matches it.
func (c *Codeowners) Owners(path string) []Owner {
	line, _ := c.Line(path)
	return line.Owners()
}

// Line returns the line that decides who owns a file.
func (c *Codeowners) Line(path string) (line OwnerLine, found bool) {
	if c == nil {
		return OwnerLine{}, false
	}
	id := c.matcher.match(path)
	if id == 0 {
		return OwnerLine{}, false
	}
	return c.lines[id-1], true
}

// Lines returns the valid lines, in order.
func (c *Codeowners) Lines() []OwnerLine {
	if c == nil {
		return nil
	}
	return c.lines
}

// Problems returns the lines that were skipped, and why.
func (c *Codeowners) Problems() []Problem {
	if c == nil {
		return nil
	}
	return c.problems
}
