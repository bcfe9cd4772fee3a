package unidiff

import (
	"errors"
	"fmt"
	"regexp"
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
	if strings.HasPrefix(text, "\x1b[") || strings.Contains(text, "\n\x1b[") {
		text = colour.ReplaceAllString(text, "")
	}
	pieces, err := split(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		return nil, err
	}
	if len(pieces) == 0 && strings.TrimSpace(text) != "" {
		return nil, errors.New("no unified diff found; make it with git diff, or diff -ruN")
	}
	changes := make([]policy.Change, len(pieces))
	for i, piece := range pieces {
		if changes[i], err = parsePiece(piece.text); err != nil {
			return nil, piece.locate(err)
		}
	}
	dropRoots(pieces, changes)
	return combine(changes), nil
}

// locate turns gitdiff's line within the piece into a line of the whole diff.
func (p piece) locate(err error) error {
	line, message := 1, err.Error()
	if _, scanErr := fmt.Sscanf(message, "gitdiff: line %d:", &line); scanErr == nil {
		message = strings.SplitN(message, ": ", 3)[2]
	}
	return fmt.Errorf("line %d: %s (is the diff cut short, or edited?)", p.line+max(line, 1)-1, message)
}

var (
	colour        = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	plainBinary   = regexp.MustCompile(`^Binary files (.+) and (.+) differ\n?$`)
	submoduleLog  = regexp.MustCompile(`^Submodule .+ [0-9a-f]{4,}\.\.\.?[0-9a-f]{4,}(?::| \()`)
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
		file := policy.FileChange{Operation: policy.Modify}
		file.Path, file.OldPath = plainPaths(names[1], names[2])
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
		change.Path, change.OldPath = plainPaths(headerName(first), headerName(second))
	}
	// Both git and diff put a tab after a name that really ends in a space.
	if strings.HasSuffix(change.Path, " ") && !strings.Contains(text, " \t") {
		return change, errors.New("this file's name ends in a space, as when a diff is copied from a screen")
	}
	if added, removed := changedLines(text); change.Content != policy.Binary && (added != change.Additions || removed > change.Deletions) {
		return change, errors.New("this file has changed lines that its @@ headers do not count")
	}
	return change, nil
}

// changedLines counts the + and - lines from the first hunk to the first line that belongs
// to none. It leaves out those that start with --, as a mail's signature does.
func changedLines(text string) (added, removed int) {
	_, hunks, _ := strings.Cut(text, "\n@@")
	for line := range strings.Lines(hunks) {
		switch {
		case !strings.ContainsRune("+- @\\\n", rune(line[0])):
			return added, removed
		case line[0] == '+':
			added++
		case line[0] == '-' && !strings.HasPrefix(line, "--"):
			removed++
		}
	}
	return added, removed
}
