package unidiff

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

const noFile = "/dev/null"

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
		if (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) && line[4:] != noFile {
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

// plainPaths finds a file's path in the two names that diff -u gives it. Where
// either could be meant it returns both, as for a rename.
func plainPaths(oldName, newName string) (file, oldFile string) {
	before, after := path.Clean(oldName), path.Clean(newName)
	if oldRoot, _, found := roots(before, after); found {
		return strings.TrimPrefix(before, oldRoot), ""
	}
	if (before == noFile || strings.HasPrefix(before, "a/")) && (after == noFile || strings.HasPrefix(after, "b/")) {
		before, after = strings.TrimPrefix(before, "a/"), strings.TrimPrefix(after, "b/")
		if before != noFile && after != noFile {
			return after, before
		}
	}
	// The other name is a copy if it is elsewhere, has a suffix such as .orig, or is compared with ./ itself.
	isOriginal := func(typed, name, other string) bool {
		return other == noFile || filepath.IsLocal(name) && !filepath.IsLocal(other) || strings.HasPrefix(other, name) ||
			strings.HasPrefix(typed, "./") && strings.HasSuffix(other, "/"+name)
	}
	switch {
	case isOriginal(newName, after, before):
		before = ""
	case isOriginal(oldName, before, after):
		before, after = "", before
	}
	return strings.TrimPrefix(after, "/"), strings.TrimPrefix(before, "/")
}

// roots returns the two trees that were compared, if a file's names differ in just one directory, as with old/ and new/.
func roots(oldName, newName string) (oldRoot, newRoot string, found bool) {
	before, after := strings.SplitAfter(oldName, "/"), strings.SplitAfter(newName, "/")
	for i := range min(len(before), len(after)) - 1 {
		if before[i] != after[i] {
			return strings.Join(before[:i+1], ""), strings.Join(after[:i+1], ""), slices.Equal(before[i+1:], after[i+1:])
		}
	}
	return "", "", false
}

// dropRoots takes the two directories of git diff --no-index off every path. They
// show in a file that has two names and is no rename.
func dropRoots(pieces []piece, changes []policy.Change) {
	for i, sample := range changes {
		oldRoot, newRoot, found := roots(sample.OldPath, sample.Path)
		if !found || strings.Contains(pieces[i].text, "\nrename from ") {
			continue
		}
		for i := range changes {
			change, root := &changes[i], newRoot
			if change.Operation == policy.Delete {
				root = oldRoot
			}
			change.Path, change.OldPath = strings.TrimPrefix(change.Path, root), strings.TrimPrefix(change.OldPath, oldRoot)
			if change.OldPath == change.Path {
				change.OldPath = ""
			}
		}
		return
	}
}
