package unidiff

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// MaxBytes is the largest diff file that is read.
const MaxBytes = 2 * policy.MaxScanBytes

// piece is the part of a diff about one file, and the line it starts on.
type piece struct {
	text string
	line int
}

// Parse reads a diff from git diff, git show, git format-patch or diff -u.
// What would hide a changed file or line is an error, never skipped.
func Parse(text string) ([]policy.Change, error) {
	pieces, err := split(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		return nil, err
	}
	if len(pieces) == 0 && strings.TrimSpace(text) != "" {
		return nil, errors.New("no unified diff found; make it with git diff --no-color, or diff -ruN")
	}
	changes := make([]policy.Change, len(pieces))
	for i, piece := range pieces {
		if changes[i], err = parsePiece(piece.text); err != nil {
			return nil, piece.locate(err)
		}
	}
	return combine(changes), nil
}

// locate turns gitdiff's line within the piece into a line of the whole diff.
func (p piece) locate(err error) error {
	line, message := 1, err.Error()
	if _, scanErr := fmt.Sscanf(message, "gitdiff: line %d:", &line); scanErr == nil {
		message = strings.SplitN(message, ": ", 3)[2]
	}
	return fmt.Errorf("line %d: %s", p.line+max(line, 1)-1, message)
}

var (
	plainBinary   = regexp.MustCompile(`^Binary files (.+) and (.+) differ\n?$`)
	submoduleLog  = regexp.MustCompile(`^Submodule .+ [0-9a-f]+\.\.\.?[0-9a-f]+`)
	unshownChange = regexp.MustCompile(`^(?:Only in .+: |(?:Files|Symbolic links) .+ differ|File .+ is a .+ while file )`)
)

// split cuts a diff before each file's header.
func split(text string) ([]piece, error) {
	var pieces []piece
	start, offset, number := 0, 0, 0
	inGitHeader, isFromGit := false, strings.HasPrefix(text, gitHeader) || strings.Contains(text, "\n"+gitHeader)
	for line := range strings.Lines(text) {
		number++
		opens := false
		switch {
		case line[0] == '+' || line[0] == ' ':
		case strings.HasPrefix(line, gitHeader):
			opens, inGitHeader = true, true
		case strings.HasPrefix(line, "@@ -"):
			inGitHeader = false
		case strings.HasPrefix(line, "--- "):
			opens = !inGitHeader && isPlainHeader(text[offset+len(line):])
		case line[0] == '-':
		case strings.HasPrefix(line, "diff --cc ") || strings.HasPrefix(line, "diff --combined "):
			return nil, fmt.Errorf("line %d: a merge's combined diff leaves changes out; use git diff BASE...HEAD", number)
		case strings.HasPrefix(line, "\x1b["):
			return nil, fmt.Errorf("line %d: the diff is coloured; make it with --no-color", number)
		case submoduleLog.MatchString(line):
			return nil, fmt.Errorf("line %d: a submodule is shown as a log; make the diff with --submodule=short", number)
		case !isFromGit && unshownChange.MatchString(line):
			return nil, fmt.Errorf("line %d: the diff names a file without showing it; make it with diff -ruN", number)
		default:
			opens = !inGitHeader && plainBinary.MatchString(line)
		}
		if opens {
			pieces, start = append(pieces, piece{line: number}), offset
		}
		if offset += len(line); len(pieces) > 0 {
			pieces[len(pieces)-1].text = text[start:offset]
		}
	}
	return pieces, nil
}

// isPlainHeader reports whether what follows a --- line is a +++ line and a hunk.
func isPlainHeader(rest string) bool {
	second, third, _ := strings.Cut(rest, "\n")
	return strings.HasPrefix(second, "+++ ") && strings.HasPrefix(third, "@@ -")
}

func parsePiece(text string) (policy.Change, error) {
	first, rest, _ := strings.Cut(text, "\n")
	if names := plainBinary.FindStringSubmatch(first); names != nil {
		file := policy.FileChange{Path: plainPath(names[1], names[2], names[2]), Operation: policy.Modify}
		return policy.Change{FileChange: file, Content: policy.Binary}, nil
	}
	isPlain := !strings.HasPrefix(first, gitHeader)
	if !isPlain {
		text = withPrefixes(text)
	}
	change, err := parseFile(text)
	if err != nil {
		return change, err
	}
	if isPlain {
		second, _, _ := strings.Cut(rest, "\n")
		change.Path = plainPath(headerName(first), headerName(second), change.Path)
	}
	if change.Content != policy.Binary && addedLines(text) != change.Additions {
		return change, errors.New("this file has added lines that its @@ headers do not count")
	}
	return change, nil
}

// addedLines counts the + lines from the first hunk to the first line that belongs to none.
func addedLines(text string) int {
	_, hunks, _ := strings.Cut(text, "\n@@")
	count := 0
	for line := range strings.Lines(hunks) {
		if !strings.ContainsRune("+- @\\\n", rune(line[0])) {
			break
		}
		if line[0] == '+' {
			count++
		}
	}
	return count
}

// withPrefixes gives a diff made with diff.noprefix its a/ and b/, or else the
// first directory of each path would be taken for them.
func withPrefixes(text string) string {
	header, _, _ := strings.Cut(text, "\n@@ -")
	lines := strings.Split(header, "\n")
	names := strings.TrimPrefix(lines[0], gitHeader)
	half := len(names) / 2
	_, renamed, _ := strings.Cut(header, "\nrename from ")
	renamed, _, _ = strings.Cut(renamed, "\n")
	prefixed := func(prefix, name string) string {
		if unquoted, quoted := strings.CutPrefix(name, `"`); quoted {
			return `"` + prefix + unquoted
		}
		return prefix + name
	}
	switch {
	case half > 0 && names[:half] == names[half+1:]:
		lines[0] = gitHeader + prefixed("a/", names[:half]) + " " + prefixed("b/", names[:half])
	case renamed == "" || !strings.HasPrefix(names, renamed+" "):
		return text
	}
	for i, line := range lines {
		if (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) && line[4:] != "/dev/null" {
			lines[i] = line[:4] + prefixed("a/", line[4:])
		}
	}
	return strings.Join(lines, "\n") + text[len(header):]
}

func headerName(line string) string {
	name, _, _ := strings.Cut(line[len("--- "):], "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		return unquoted
	}
	return name
}

// plainPath finds a file's path in the two names that diff -u gives it: what follows
// the one directory they differ in, as with old/ and new/, or else the chosen name.
func plainPath(oldName, newName, chosen string) string {
	before, after := strings.Split(path.Clean(oldName), "/"), strings.Split(path.Clean(newName), "/")
	if oldName == "/dev/null" || newName == "/dev/null" {
		if strings.HasPrefix(chosen, "a/") || strings.HasPrefix(chosen, "b/") {
			chosen = chosen[len("a/"):]
		}
	} else if len(before) == len(after) {
		for len(after) > 1 && before[0] == after[0] {
			before, after = before[1:], after[1:]
		}
		if len(after) > 1 && slices.Equal(before[1:], after[1:]) {
			return path.Join(after[1:]...)
		}
	}
	return strings.TrimPrefix(path.Clean(chosen), "/")
}
