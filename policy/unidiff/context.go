package unidiff

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// WholeFile returns one hunk with the hunks' changes and every other line of the old
// file as context. It reports false if the hunks are not of that file.
func WholeFile(before string, hunks []policy.Hunk) (policy.Hunk, bool) {
	old := linesOf(before)
	var whole policy.Hunk
	used, growth := 0, 0
	keepUntil := func(end int) {
		for ; used < min(end, len(old)); used++ {
			whole = append(whole, policy.Line{Kind: policy.Context, Number: used + 1 + growth, Text: old[used]})
		}
	}
	for _, line := range slices.Concat(hunks...) {
		if line.Kind == policy.Removed {
			keepUntil(line.Number - 1)
		} else {
			keepUntil(line.Number - 1 - growth)
		}
		whole = append(whole, line)
		if line.Kind == policy.Added {
			growth++
			continue
		}
		if used == len(old) || old[used] != line.Text {
			return nil, false
		}
		if used++; line.Kind == policy.Removed {
			growth--
		}
	}
	keepUntil(len(old))
	return whole, true
}

// Around returns the parts of a hunk that are within some lines of a changed one.
func Around(hunk policy.Hunk, context int) []policy.Hunk {
	var parts []policy.Hunk
	start, end := 0, 0
	for i, line := range hunk {
		if line.Kind == policy.Context {
			continue
		}
		if len(parts) == 0 || i-context > end {
			start, parts = max(i-context, 0), append(parts, nil)
		}
		end = min(i+context+1, len(hunk))
		parts[len(parts)-1] = hunk[start:end]
	}
	return parts
}
