// Package unidiff turns unified diffs into policy changes: the output of git,
// read as a stream, and the diff files that people hand to the command line.
package unidiff

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	gitHeader = "diff --git "
	// binaryProbe is how far git looks for a NUL to call a file binary.
	binaryProbe = 8000
)

// Hunk numbers a fragment's lines and takes their line endings off.
func Hunk(fragment *gitdiff.TextFragment) policy.Hunk {
	hunk := make(policy.Hunk, len(fragment.Lines))
	oldNumber, newNumber := int(fragment.OldPosition), int(fragment.NewPosition)
	for i, line := range fragment.Lines {
		hunk[i] = policy.Line{Kind: policy.Context, Number: newNumber, Text: strings.TrimSuffix(strings.TrimSuffix(line.Line, "\n"), "\r")}
		switch line.Op {
		case gitdiff.OpAdd:
			hunk[i].Kind = policy.Added
			newNumber++
		case gitdiff.OpDelete:
			hunk[i].Kind, hunk[i].Number = policy.Removed, oldNumber
			oldNumber++
		case gitdiff.OpContext:
			oldNumber, newNumber = oldNumber+1, newNumber+1
		}
	}
	return hunk
}

// lineReader lets gitdiff take lines as substrings, so that a diff is in memory once.
type lineReader struct {
	*strings.Reader
	rest string
}

func (r *lineReader) ReadString(delimiter byte) (line string, err error) {
	end := strings.IndexByte(r.rest, delimiter) + 1
	if end == 0 {
		end, err = len(r.rest), io.EOF
	}
	line, r.rest = r.rest[:end], r.rest[end:]
	return line, err
}

// parseFile reads the part of a diff that is about one file.
func parseFile(text string) (policy.Change, error) {
	files, _, err := gitdiff.Parse(&lineReader{strings.NewReader(text), text})
	if err != nil {
		return policy.Change{}, err
	}
	if len(files) != 1 {
		return policy.Change{}, fmt.Errorf("expected one file here, found %d", len(files))
	}
	file := files[0]
	change := policy.Change{FileChange: identify(file), Content: policy.Text}
	for _, fragment := range file.TextFragments {
		change.Hunks = append(change.Hunks, Hunk(fragment))
		change.Additions += int(fragment.LinesAdded)
		change.Deletions += int(fragment.LinesDeleted)
	}
	switch {
	case file.IsBinary || holdsNUL(change):
		change.Content, change.Hunks, change.Additions, change.Deletions = policy.Binary, nil, 0, 0
	case len(change.Hunks) == 0 && contentID(file.OldOIDPrefix) != contentID(file.NewOIDPrefix):
		change.Content = policy.Unscanned // the content changed, and the diff does not show how
	}
	return change, nil
}

func identify(file *gitdiff.File) policy.FileChange {
	change := policy.FileChange{
		Path: cmp.Or(file.NewName, file.OldName), Operation: policy.Modify,
		OldBlob: file.OldOIDPrefix, NewBlob: file.NewOIDPrefix,
		OldMode: mode(file.OldMode), NewMode: mode(cmp.Or(file.NewMode, file.OldMode)),
	}
	switch {
	case file.IsNew || file.IsCopy:
		change.Operation, change.OldBlob, change.OldMode = policy.Create, "", ""
	case file.IsDelete:
		change.Operation, change.NewBlob, change.NewMode = policy.Delete, "", ""
	case file.OldName != file.NewName:
		change.OldPath = file.OldName
	}
	return change
}

func mode(bits os.FileMode) policy.FileMode {
	if bits == 0 {
		return ""
	}
	return policy.FileMode(strconv.FormatUint(uint64(bits), 8))
}

// contentID is a blob id, or "" for no file and for an empty one in either of git's hashes.
func contentID(id string) string {
	if strings.Trim(id, "0") == "" || strings.HasPrefix(id, "e69de29") || strings.HasPrefix(id, "473a0f4") {
		return ""
	}
	return id
}

// holdsNUL applies git's test for a binary file to the side that the change leaves.
func holdsNUL(change policy.Change) bool {
	room := binaryProbe
	for _, hunk := range change.Hunks {
		for _, line := range hunk {
			if line.Kind == policy.Removed && change.Operation != policy.Delete {
				continue
			}
			if strings.IndexByte(line.Text[:min(room, len(line.Text))], 0) >= 0 {
				return true
			}
			if room -= len(line.Text) + 1; room <= 0 {
				return false
			}
		}
	}
	return false
}

// combine gives each file one change, in the order of paths. A file appears more
// than once in a series of patches, and when it turns into a symlink or back.
func combine(changes []policy.Change) []policy.Change {
	combined := make([]policy.Change, 0, len(changes))
	at := make(map[string]int, len(changes))
	for _, next := range changes {
		i, seen := at[next.Path]
		if !seen {
			at[next.Path], combined = len(combined), append(combined, next)
			continue
		}
		file := &combined[i]
		switch {
		case next.Operation == policy.Delete:
			file.Operation = policy.Delete
		case file.Operation == policy.Delete:
			file.Operation = policy.Modify
		}
		file.OldPath, file.NewBlob, file.NewMode = cmp.Or(file.OldPath, next.OldPath), next.NewBlob, next.NewMode
		file.Additions, file.Deletions = file.Additions+next.Additions, file.Deletions+next.Deletions
		file.Content, file.Hunks = min(file.Content, next.Content), append(file.Hunks, next.Hunks...)
	}
	slices.SortFunc(combined, func(a, b policy.Change) int { return strings.Compare(a.Path, b.Path) })
	return combined
}
