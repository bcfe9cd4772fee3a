// Package changekind tells which harmless kind a file's change is of, if any.
package changekind

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// bytesPerLine makes a long line count as several, so that minified code is not a small change.
const bytesPerLine = 1000

// Of describes a change. A change whose text is not in hand is of no kind.
// The kind is what the change's path says.
func Of(change *policy.Change, kind pathkind.Kind) policy.Edit {
	sort := sortOf(change.Path, kind)
	var edit policy.Edit
	switch {
	case slices.ContainsFunc(change.Paths(), isVendored):
		edit.Concern = policy.ConcernVendored
	case change.Content == policy.Planned:
		edit.Concern = policy.ConcernUnwritten
	case change.Operation == policy.Delete || change.OldPath != "" && sortOf(change.OldPath, pathkind.Of(change.OldPath)) != sort:
	case sort == picture && change.Content == policy.Binary:
		edit = is(policy.Images)
	case change.Content == policy.Text:
		edit = describeText(change, kind, sort)
	}
	edit.Lines = countLines(change)
	if len(edit.Moves) > maxMoves {
		edit.Moves, edit.MoreMoves = slices.Clone(edit.Moves[:maxMoves]), len(edit.Moves)-maxMoves
	}
	for i, move := range edit.Moves {
		name := cmp.Or(move.Name, path.Base(change.Path)) // a file such as .nvmrc holds a version alone
		edit.Moves[i].Name, edit.Moves[i].From, edit.Moves[i].To = shown(name), shown(move.From), shown(move.To)
	}
	return edit
}

// fileSort is what a path says about the kinds that a change to it can be of.
type fileSort int

const (
	otherFile fileSort = iota
	manifest
	test
	catalogue
	styleSheet
	picture
	drawing // an SVG
	pipeline
)

func sortOf(file string, kind pathkind.Kind) fileSort {
	extension := strings.ToLower(path.Ext(file))
	switch {
	case kind.Is(pathkind.Test):
		return test
	case isManifest(file):
		return manifest
	case kind.Is(pathkind.CI | pathkind.Deploy):
		return pipeline
	case isDrawing(file):
		return drawing
	case kind.Is(pathkind.Image) || extension == ".icns":
		return picture
	case slices.Contains([]string{".css", ".scss", ".sass", ".less", ".styl", ".pcss"}, extension):
		return styleSheet
	case kind.Is(pathkind.Catalogue):
		return catalogue
	}
	return otherFile
}

func describeText(change *policy.Change, kind pathkind.Kind, sort fileSort) policy.Edit {
	switch sort {
	case manifest:
		return describeManifest(change)
	case test:
		return describeTest(change, kind)
	case catalogue:
		return describeCatalogue(change)
	case styleSheet:
		return describeMarkup(change, policy.Styles, plainStyle)
	case drawing:
		return describeDrawing(change)
	case pipeline:
		return describePins(change)
	}
	return policy.Edit{}
}

func is(kind policy.ChangeKind) policy.Edit { return policy.Edit{Kinds: []policy.ChangeKind{kind}} }

func isDrawing(file string) bool { return strings.EqualFold(path.Ext(file), ".svg") }

func isVendored(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(directory string) bool {
		return slices.Contains([]string{"vendor", "vendored", "_vendor", "node_modules", "third_party", "third-party", ".yarn"}, directory)
	}) && !pathkind.Of(file).Is(pathkind.Catalogue)
}

func countLines(change *policy.Change) int {
	count := 0
	for _, hunk := range change.Hunks {
		for _, line := range hunk {
			if line.Kind != policy.Context {
				count += (len(strings.TrimSpace(line.Text)) + bytesPerLine - 1) / bytesPerLine
			}
		}
	}
	// A rename is a change too, or any number of them would be a small one.
	if change.OldPath != "" {
		return max(count, 1)
	}
	return count
}

// textOf joins a change's lines of some kinds.
func textOf(hunks []policy.Hunk, kinds ...policy.LineKind) string {
	var text strings.Builder
	for _, hunk := range hunks {
		for _, line := range hunk {
			if slices.Contains(kinds, line.Kind) {
				text.WriteString(line.Text)
				text.WriteByte('\n')
			}
		}
	}
	return text.String()
}
