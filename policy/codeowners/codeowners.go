// Package codeowners reads CODEOWNERS as GitHub does.
package codeowners

import (
	"strings"
	"unicode/utf8"

	"github.com/approval-gate/approval-gate/policy"
)

// MaxBytes is the size above which GitHub does not load CODEOWNERS.
const MaxBytes = 3 << 20

// File is a CODEOWNERS file as GitHub reads it. It is read-only, and a
// nil one stands for a repository that has none.
type File struct {
	lines    []Line
	problems []policy.Problem
	patterns policy.PatternList
}

// Line is one valid line of CODEOWNERS.
type Line struct {
	Number  int
	Pattern string
	owners  string
}

// Owners returns the line's owners. A line with none clears ownership.
func (l Line) Owners() []policy.Owner {
	var owners []policy.Owner
	for name := range strings.FieldsSeq(l.owners) {
		owners = append(owners, policy.Owner(name))
	}
	return owners
}

// Parse reads a CODEOWNERS file. Like GitHub, it skips invalid lines
// and loads nothing from an oversized file; Problems lists both.
func Parse(text []byte) *File {
	file := &File{}
	if len(text) > MaxBytes {
		file.problems = []policy.Problem{{Line: 1, Column: 1,
			Message: "CODEOWNERS is larger than 3 MB, so GitHub loads none of it", Suggestion: "replace lists of files with patterns"}}
		return file
	}
	content := strings.TrimPrefix(string(text), policy.ByteOrderMark)
	number := 0
	for source := range strings.Lines(content) {
		number++
		line, problem := parseOwnerLine(source, number)
		if problem != nil {
			file.problems = append(file.problems, *problem)
		} else if line.Pattern != "" {
			file.lines = append(file.lines, line)
			file.patterns.Add(line.Pattern)
		}
	}
	return file
}

// parseOwnerLine returns a line with no Pattern for a blank line or a comment.
func parseOwnerLine(source string, number int) (Line, *policy.Problem) {
	text := strings.TrimLeft(source, " \t\r\n")
	if comment, hidden, found := strings.Cut(text, "\r"); found && comment[0] == '#' && strings.TrimSpace(hidden) != "" {
		return Line{}, &policy.Problem{Line: number, Column: utf8.RuneCountInString(comment) + 1,
			Message: "a carriage return alone does not end a line, so what follows is part of the comment", Suggestion: "save the file with LF or CRLF line endings"}
	}
	if text == "" || text[0] == '#' {
		return Line{}, nil
	}
	end := policy.IndexUnescaped(text, " \t\r\n")
	if end < 0 {
		end = len(text)
	}
	indent := len(source) - len(text)
	owners, _, _ := strings.Cut(text[end:], "#")
	line := Line{Number: number, Pattern: text[:end], owners: owners}
	if err := policy.CheckPatternSyntax(line.Pattern); err != nil {
		return line, &policy.Problem{Line: number, Column: indent + 1, Message: err.Message(), Suggestion: err.Suggestion}
	}
	offset := indent + end
	for name := range strings.FieldsSeq(owners) {
		offset += strings.Index(source[offset:], name)
		if owner := policy.Owner(name); !owner.Valid() {
			column := utf8.RuneCountInString(source[:offset]) + 1
			return line, &policy.Problem{Line: number, Column: column, Message: policy.Quote(name) + " is not an owner", Suggestion: owner.Suggestion()}
		}
		offset += len(name)
	}
	return line, nil
}

// Owners returns the owners of a file: those of the last line that matches it.
func (c *File) Owners(path string) []policy.Owner { return c.Line(path).Owners() }

// Line returns the line that decides who owns a file, or the zero Line if none matches it.
func (c *File) Line(path string) Line {
	if c != nil {
		if index := c.patterns.LastMatch(path); index >= 0 {
			return c.lines[index]
		}
	}
	return Line{}
}

// Lines returns the valid lines, in order.
func (c *File) Lines() []Line {
	if c == nil {
		return nil
	}
	return c.lines
}

// Problems returns the lines that were skipped, and why.
func (c *File) Problems() []policy.Problem {
	if c == nil {
		return nil
	}
	return c.problems
}
