package unidiff

import (
	"bytes"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/approval-gate/approval-gate/policy"
)

// Between returns the hunks that turn one text into another, without a file header, as GitHub
// sends a patch. The anchored diff takes O(n log n) time on any input, and keeps scattered changes apart.
func Between(before, after []byte) string {
	_, hunks, _ := bytes.Cut(diff.Diff("before", before, "after", after), []byte("+++ after\n"))
	return string(bytes.TrimSuffix(hunks, []byte("\n")))
}

// HunksBetween is Between, parsed.
func HunksBetween(before, after string) ([]policy.Hunk, error) {
	if before == after {
		return nil, nil
	}
	change, err := parseFile("--- a/file\n+++ b/file\n" + Between([]byte(before), []byte(after)) + "\n")
	return change.Hunks, err
}
