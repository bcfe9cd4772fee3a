// Package dependencies compares a manifest or lock file before and after a change.
//
// Each format has a reader that sorts a file into dependencies, the project's own
// version, and the rest. One comparison serves them all, and any difference in the
// rest makes the change more than an update.
package dependencies

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// Format is one sort of manifest or lock file.
type Format struct {
	read func(text string) (*contents, error)
	// NeedsWholeFile is false where the changed lines and their context say enough.
	NeedsWholeFile bool
	// Mixed is set for files that are mostly about other things, such as gradle.properties.
	Mixed bool
}

// FormatOf returns the format of the file at a path.
func FormatOf(file string) (Format, bool) {
	whole := func(read func(string) (*contents, error)) (Format, bool) {
		return Format{read: read, NeedsWholeFile: true}, true
	}
	directory, name := path.Split(strings.ToLower(file))
	switch name {
	case "package.json":
		return whole(readPackageJSON)
	case "package-lock.json", "npm-shrinkwrap.json":
		return whole(readNpmLock)
	case "pnpm-lock.yaml":
		return whole(readPnpmLock)
	case "pnpm-workspace.yaml":
		return whole(readPnpmWorkspace)
	case "yarn.lock":
		return whole(readYarnLock)
	case "go.mod":
		return whole(readGoMod)
	case "pyproject.toml", "pipfile":
		return whole(readPythonProject)
	case "poetry.lock":
		return whole(readPoetryLock)
	case "uv.lock":
		return whole(readUvLock)
	case "gemfile.lock", "gems.locked":
		return whole(readGemfileLock)
	case "cargo.toml":
		return whole(readCargoManifest)
	case "cargo.lock":
		return whole(readCargoLock)
	case "composer.json":
		return whole(readComposerJSON)
	case "composer.lock":
		return whole(readComposerLock)
	case "pom.xml":
		return whole(readPom)
	case "go.sum", "go.work.sum":
		return Format{read: readGoSum}, true
	}
	extension := path.Ext(name)
	switch {
	case strings.HasSuffix(name, ".versions.toml"):
		return whole(readVersionCatalogue)
	case (extension == ".txt" || extension == ".in") &&
		(strings.Contains(name, "requirements") || strings.HasPrefix(name, "constraints") || path.Base(directory) == "requirements"):
		return Format{read: readRequirements}, true
	}
	return lineFormatOf(name)
}

// Compare says what a change from one text to the other does. It leaves Lines unset.
func (f Format) Compare(before, after string) policy.Edit {
	const byteOrderMark = "\ufeff"
	old, err := f.read(strings.TrimPrefix(before, byteOrderMark))
	if err != nil {
		return policy.Edit{Concern: policy.ConcernUnreadable}
	}
	now, err := f.read(strings.TrimPrefix(after, byteOrderMark))
	if err != nil {
		return policy.Edit{Concern: policy.ConcernUnreadable}
	}
	moves := declaredMoves(old, now)
	edit := policy.Edit{Moves: inOrder(slices.Concat(moves, lockedMoves(old, now, moves), checksumMoves(old, now)))}
	ownMoved, onlyNumbers := compareOwnVersions(old, now)
	switch {
	case slices.ContainsFunc(edit.Moves, needsPerson):
		edit.Concern = policy.ConcernDependency
	case !onlyNumbers || !slices.Equal(old.rest, now.rest):
		edit.Concern = policy.ConcernOtherLines
	default:
		edit.Kinds = kinds(edit.Moves, ownMoved, now.isLock)
	}
	return edit
}

func kinds(moves []policy.DependencyMove, ownMoved, isLock bool) []policy.ChangeKind {
	has := func(step policy.Step) bool {
		return slices.ContainsFunc(moves, func(move policy.DependencyMove) bool { return move.Step == step && !move.Indirect })
	}
	var found []policy.ChangeKind
	if ownMoved {
		found = append(found, policy.OwnVersion)
	}
	switch {
	case has(policy.StepMinor):
		found = append(found, policy.MinorUpdate)
	case has(policy.StepPatch):
		found = append(found, policy.PatchUpdate)
	case isLock && !ownMoved:
		found = append(found, policy.LockUpkeep)
	}
	return found
}

func needsPerson(move policy.DependencyMove) bool { return !move.Indirect && !move.Step.IsUpdate() }

// inOrder puts first what needs a person and last what is pulled along, each move once.
func inOrder(moves []policy.DependencyMove) []policy.DependencyMove {
	rank := func(move policy.DependencyMove) int {
		switch {
		case move.Indirect:
			return 2
		case move.Step.IsUpdate():
			return 1
		}
		return 0
	}
	slices.SortFunc(moves, func(a, b policy.DependencyMove) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Step, b.Step))
	})
	return slices.Compact(moves)
}
