package unidiff

import (
	"bytes"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/approval-gate/approval-gate/policy"
)

// Between returns the hunks that turn one text into another, without a file header, as GitHub
// sends a patch. The anchored diff takes O(n log n) time on any input, and keeps scattered changes apart.
func Between(before, after []byte) string {
	_, hunks, _ := bytes.Cut(diff.Diff("before", before, "after", after), []byte("+++ after\n"))
	var patch strings.Builder
	for line := range strings.Lines(string(hunks)) {
		if line[0] == '@' {
			line = strings.ReplaceAll(line, ",1 ", " ") // git leaves out a count of one
		}
		patch.WriteString(line)
	}
	return strings.TrimSuffix(patch.String(), "\n")
}

// HunksBetween is Between, parsed.
func HunksBetween(before, after string) ([]policy.Hunk, error) {
	if before == after {
		return nil, nil
	}
	change, err := parseFile("--- a/file\n+++ b/file\n" + Between([]byte(before), []byte(after)) + "\n")
	return change.Hunks, err
}
