package templates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

// changedLines shows a decision's change: all of a small one, and otherwise the
// lines that triggered it or, where a path did, the start of its riskiest files.
func (w writer) changedLines(need plan.Need, found []fileFinding, oneReason bool) []markdown {
	total, kept := 0, 0
	for _, file := range need.Files {
		if len(file.Edit.Moves) == 0 {
			total, kept = total+file.Additions+file.Deletions, kept+file.ShownLines()
		}
	}
	whole := total <= w.detail.lines && kept >= total
	if whole {
		found = slices.Clone(found)
		for i := range found {
			found[i].Excerpt = "" // it is in the diff below
		}
	}
	blocks := w.excerpts(found, oneReason)
	if len(blocks) > 0 && !whole {
		return blocks
	}
	files := slices.Clone(need.Files)
	slices.SortStableFunc(files, func(a, b policy.FileRisk) int { return b.Risk.Rank() - a.Risk.Rank() })
	shown := 0
	for _, file := range files {
		if lines := file.ShownLines(); lines > 0 && shown+lines <= w.detail.lines {
			if shown += lines; len(files) > 1 {
				blocks = append(blocks, w.path(file.Path))
			}
			blocks = append(blocks, w.diff(file.Shown))
		}
	}
	if shown > 0 && shown < total {
		blocks = append(blocks, w.count("cut.lines", total-shown))
	}
	return blocks
}

// diff shows hunks behind a gutter, so that none of their text starts a line.
func (w writer) diff(hunks []policy.Hunk) markdown {
	var lines strings.Builder
	for i, hunk := range hunks {
		if i > 0 {
			lines.WriteString("  ⋮\n")
		}
		for _, line := range hunk {
			fmt.Fprintf(&lines, "%c%3d | %s\n", line.Kind, line.Number, codeLine(w.clip(line.Text, lineLength)))
		}
	}
	return fenced("diff", lines.String())
}
