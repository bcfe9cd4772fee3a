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

// reader sorts a file's text into its contents.
type reader func(c *contents, text string) error

// Format is one sort of manifest or lock file.
type Format struct {
	read   reader
	isLock bool
	// NeedsWholeFile is false where the changed lines and their context say enough.
	NeedsWholeFile bool
	// Mixed is set for files that are mostly about other things, such as gradle.properties.
	Mixed bool
}

// formats are by a file's name in lower case, or by how it ends.
var formats = map[string]Format{
	"package.json":                  manifest(parseJSON, (*contents).takePackageJSON),
	"package-lock.json":             lock(parsed(parseJSON, (*contents).readNpmLock)),
	"npm-shrinkwrap.json":           lock(parsed(parseJSON, (*contents).readNpmLock)),
	"pnpm-workspace.yaml":           manifest(parseYAML, (*contents).takePnpmWorkspace),
	"pnpm-lock.yaml":                lock(parsed(parseYAML, (*contents).readPnpmLock)),
	"yarn.lock":                     lock((*contents).readYarnLock),
	"go.mod":                        lock((*contents).readGoMod),
	"go.sum":                        {read: (*contents).readGoSum, isLock: true},
	"go.work.sum":                   {read: (*contents).readGoSum, isLock: true},
	"pyproject.toml":                manifest(parseTOML, (*contents).takePythonProject),
	"pipfile":                       manifest(parseTOML, (*contents).takePythonProject),
	"poetry.lock":                   lock(parsed(parseTOML, (*contents).readPoetryLock)),
	"uv.lock":                       lock(parsed(parseTOML, (*contents).readUvLock)),
	"setup.py":                      byLine(assignedVersion, setupRequirement),
	"setup.cfg":                     byLine(assignedVersion, setupRequirement),
	"gemfile":                       byLine(gemDeclaration, gemVersion),
	"gems.rb":                       byLine(gemDeclaration, gemVersion),
	"*.gemfile":                     byLine(gemDeclaration, gemVersion),
	"*.gemspec":                     byLine(gemDeclaration, gemVersion),
	"gemfile.lock":                  lock((*contents).readGemfileLock),
	"gems.locked":                   lock((*contents).readGemfileLock),
	"cargo.toml":                    manifest(parseTOML, (*contents).takeCargoManifest),
	"cargo.lock":                    lock(parsed(parseTOML, (*contents).readCargoLock)),
	"composer.json":                 manifest(parseJSON, (*contents).takeComposerJSON),
	"composer.lock":                 lock(parsed(parseJSON, (*contents).readComposerLock)),
	"pom.xml":                       {read: (*contents).readPom, NeedsWholeFile: true},
	"*.versions.toml":               manifest(parseTOML, (*contents).takeVersionCatalogue),
	"*.gradle":                      mixed(gradleCoordinates, gradleNamed, gradlePlugin, gradleOwn, gradleVariable),
	"*.gradle.kts":                  mixed(gradleCoordinates, gradleNamed, gradlePlugin, gradleOwn, gradleVariable),
	"gradle.properties":             mixed(gradleOwn, gradleVariable),
	"gradle.lockfile":               byLine(gradleLocked, gradleWrapper),
	"gradle-wrapper.properties":     byLine(gradleLocked, gradleWrapper),
	"*.csproj":                      mixed(nugetReference, dotnetVersion),
	"*.fsproj":                      mixed(nugetReference, dotnetVersion),
	"directory.packages.props":      mixed(nugetReference, dotnetVersion),
	"directory.build.props":         mixed(nugetReference, dotnetVersion),
	".release-please-manifest.json": mixed(releasedVersion),
	".pre-commit-config.yaml":       {read: (*contents).readPreCommitConfig},
	".pre-commit-config.yml":        {read: (*contents).readPreCommitConfig},
	".tool-versions":                byLine(toolVersion),
	"mise.toml":                     mixed(toolVersion),
	".mise.toml":                    mixed(toolVersion),
	"rust-toolchain.toml":           byLine(toolVersion),
}

// FormatOf returns the format of the file at a path.
func FormatOf(file string) (Format, bool) {
	directory, name := path.Split(strings.ToLower(file))
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for _, key := range []string{name, "*" + extension, "*" + path.Ext(stem) + extension} {
		if format, known := formats[key]; known {
			return format, true
		}
	}
	switch {
	case (extension == ".txt" || extension == ".in") &&
		(strings.Contains(name, "requirements") || strings.HasPrefix(name, "constraints") || path.Base(directory) == "requirements"):
		return Format{read: (*contents).readRequirements}, true
	case name == "__init__.py" || strings.Trim(stem, "_") == "version":
		return mixed(assignedVersion, bareVersion), true
	}
	switch name {
	case ".nvmrc", ".node-version", ".bun-version", ".python-version", ".ruby-version", ".go-version", ".java-version",
		".swift-version", ".terraform-version", ".bazelversion", "rust-toolchain":
		return byLine(bareToolVersion), true
	case "dotnet-tools.json", "maven-wrapper.properties", "buf.lock", "brewfile", "deno.jsonc", "pixi.toml", "pixi.lock",
		"pylock.toml", "devbox.json", "devbox.lock", "mise.lock", "shard.yml", "shard.lock", "elm.json", "requirements.yml":
		// These name dependencies and have no reader, so no change to them is a small one.
		return Format{read: func(*contents, string) error { return errUnknownLayout }}, true
	}
	return Format{}, false
}

func lock(read reader) Format { return Format{read: read, isLock: true, NeedsWholeFile: true} }

// manifest is the format of a document from which the versions can be taken out. All that is left must stay the same.
func manifest(parse func(string) (table, error), take func(*contents, table)) Format {
	return Format{NeedsWholeFile: true, read: parsed(parse, func(c *contents, document table) error {
		take(c, document)
		c.keepRest(document)
		return nil
	})}
}

func parsed(parse func(string) (table, error), read func(*contents, table) error) reader {
	return func(c *contents, text string) error {
		document, err := parse(text)
		if err != nil {
			return err
		}
		return read(c, document)
	}
}

// Compare says what a change from one text to the other does. It leaves Lines unset.
func (f Format) Compare(before, after string) policy.Edit {
	old, now := newContents(), newContents()
	if f.read(old, strings.TrimPrefix(before, policy.ByteOrderMark)) != nil || f.read(now, strings.TrimPrefix(after, policy.ByteOrderMark)) != nil {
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
		edit.Kinds = kinds(edit.Moves, ownMoved, f.isLock)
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
