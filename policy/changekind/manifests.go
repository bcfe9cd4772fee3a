package changekind

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/dependencies"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

// maxMoves bounds the dependency moves that are kept for one file.
const maxMoves = 50

func isManifest(file string) bool {
	_, known := dependencies.FormatOf(file)
	return known
}

func describeManifest(change *policy.Change) policy.Edit {
	format, _ := dependencies.FormatOf(change.Path)
	var edit policy.Edit
	switch {
	case change.Operation == policy.Create || change.OldPath != "":
		edit.Concern = policy.ConcernOtherLines
	case !format.NeedsWholeFile:
		edit = format.Compare(textOf(change.Hunks, policy.Context, policy.Removed), textOf(change.Hunks, policy.Context, policy.Added))
	default:
		edit.Concern = policy.ConcernUnreadable
		if after, fits := unidiff.Apply(change.Before, change.Hunks); fits && change.Before != "" {
			edit = format.Compare(strings.ReplaceAll(change.Before, "\r\n", "\n"), after)
		}
		if edit.Concern == policy.ConcernUnreadable {
			edit.Moves = dependencies.MovesShown(change.Hunks)
		}
	}
	if format.Mixed && len(edit.Moves) == 0 {
		edit.Concern = ""
	}
	return edit
}

// shown makes a name or a version safe to store and to show.
func shown(text string) string {
	const limit, readLimit = 120, 8 << 10
	if len(text) > readLimit {
		return "…"
	}
	if text = policy.Redact(text); len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(text, ""))
}
