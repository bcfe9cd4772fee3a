package dependencies_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/dependencies"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

func samples(tb testing.TB) map[string]string {
	tb.Helper()
	archive, err := txtar.ParseFile("../../testdata/dependencies.txtar")
	require.NoError(tb, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// outcome is the kinds of a change to a sample, or else its concern, with the step that needs a person.
func outcome(t *testing.T, file, before string, replacements ...string) string {
	t.Helper()
	format, known := dependencies.FormatOf(file)
	require.True(t, known, file)
	for i := 0; i < len(replacements); i += 2 {
		require.Contains(t, before, replacements[i], file)
	}
	edit := format.Compare(before, strings.NewReplacer(replacements...).Replace(before))
	switch edit.Concern {
	case "":
		return strings.Trim(fmt.Sprint(edit.Kinds), "[]")
	case policy.ConcernDependency:
		return string(edit.Moves[0].Step)
	}
	return string(edit.Concern)
}

func TestEveryFormatTellsTheSizeOfAStep(t *testing.T) {
	t.Parallel()
	for file, before := range samples(t) {
		if file == "go.sum" || file == "go.mod" {
			continue
		}
		for to, want := range map[string]string{
			"4.17.21": "patch_update", "4.18.0": "minor_update", "5.0.0": "major", "4.17.19": "downgrade", "4.18.0.rc1": "unordered",
		} {
			assert.Equal(t, want, outcome(t, file, before, "4.17.20", to), "%s to %s", file, to)
		}
		if strings.Contains(before, "1.4.0") {
			assert.Equal(t, "own_version", outcome(t, file, before, "1.4.0", "2.0.1"), file)
			assert.Equal(t, "own_version patch_update", outcome(t, file, before, "1.4.0", "1.4.1", "4.17.20", "4.17.21"), file)
		}
	}
}

func TestLockFilesPassWhatAnUpdatePullsAlong(t *testing.T) {
	t.Parallel()
	for file, before := range samples(t) {
		if !strings.Contains(file, "lock") {
			continue
		}
		assert.Equal(t, "patch_update", outcome(t, file, before, "4.17.20", "4.17.21", "2.0.0", "3.0.0"), file)
		assert.Equal(t, "patch_update", outcome(t, file, before, "4.17.20", "4.17.21", "inner", "other"), file)
		assert.Equal(t, "major", outcome(t, file, before, "2.0.0", "3.0.0"), "%s: nothing pulls it", file)
		assert.Equal(t, "added", outcome(t, file, before, "inner", "other"), "%s: nothing pulls it", file)
		assert.Equal(t, "downgrade", outcome(t, file, before, "4.17.20", "4.17.21", "2.0.0", "1.9.0"), file)
		assert.Equal(t, "unreadable", outcome(t, file, before+"\n<<<<<<< HEAD\n     = [", "4.17.20", "4.17.21"), file)
	}
}

func TestWhatIsMoreThanAnUpdate(t *testing.T) {
	t.Parallel()
	files := samples(t)
	for _, tc := range []struct {
		want, file   string
		replacements []string
	}{
		{"major", "package.json", []string{"0.3.1", "0.4.0"}},
		{"patch_update", "package.json", []string{"1.2.0", "1.2.1"}},
		{"source", "package.json", []string{"left-pad@1.2.0", "right-pad@1.2.1"}},
		{"source", "package.json", []string{"^4.17.20", "github:someone/lodash#4.17.21"}},
		{"unordered", "package.json", []string{"^4.17.20", ">=4.17.21"}},
		{"unordered", "package.json", []string{"^4.17.20", "latest"}},
		{"added", "package.json", []string{`"tiny"`, `"new": "1.0.0", "tiny"`}},
		{"removed", "package.json", []string{`"lodash": "^4.17.20",`, ""}},
		{"other_lines", "package.json", []string{"4.17.20", "4.17.21", `"jest"`, `"true"`}},
		{"other_lines", "package.json", []string{`"1.4.0"`, `"$(id)"`}},

		{"major", "package-lock.json", []string{"4.17.20", "4.17.21", "0.3.1", "0.4.0"}}, // direct, though web needs it too
		{"source", "package-lock.json", []string{"registry.npmjs.org/web", "registry.example/web"}},
		{"source", "package-lock.json", []string{"/web/-/web-4.17.20", "/other/-/other-4.17.21", "4.17.20", "4.17.21"}},
		{"source", "package-lock.json", []string{`"resolved": "https://registry.npmjs.org/tiny`, `"resolved": "https://x.example/t.tgz", "Resolved": "https://registry.npmjs.org/tiny`}},
		{"checksum", "package-lock.json", []string{"sha512-web", "sha512-other"}},
		{"checksum", "package-lock.json", []string{`, "integrity": "sha512-tiny"`, ""}},
		{"install_script", "package-lock.json", []string{"4.17.20", "4.17.21", `"sha512-inner"`, `"sha512-inner", "hasInstallScript": true`}},
		{"lock_upkeep", "package-lock.json", []string{`"sha512-inner"`, `"sha512-inner", "license": "MIT"`}},
		{"source", "pnpm-lock.yaml", []string{"{integrity: sha512-web}", "{integrity: sha512-web, tarball: https://x.example/web.tgz}"}},
		{"install_script", "pnpm-lock.yaml", []string{"{integrity: sha512-web}", "{integrity: sha512-web}\n    requiresBuild: true"}},
		{"unreadable", "pnpm-lock.yaml", []string{"\npackages:\n", "\npackages:\n  <<: {}\n"}},
		{"other_lines", "pnpm-lock.yaml", []string{"autoInstallPeers: true", "autoInstallPeers: false"}},
		{"source", "classic/yarn.lock", []string{"registry.yarnpkg.com/web", "x.example/web"}},
		{"lock_upkeep", "classic/yarn.lock", []string{"registry.yarnpkg.com", "registry.npmjs.org"}},
		{"source", "berry/yarn.lock", []string{`resolution: "inner@npm:2.0.0"`, `resolution: "other@npm:2.0.0"`}},
		{"source", "berry/yarn.lock", []string{`"inner@npm:2.0.0"`, `"inner@https://x.example/inner.tgz"`}},

		{"patch_update", "go.mod", []string{"v1.17.20", "v1.17.21", "v0.2.0", "v0.3.0"}},
		{"major", "go.mod", []string{"v0.2.0", "v0.3.0"}},
		{"added", "go.mod", []string{"v1.17.20", "v1.17.21\n\texample.com/new v1.0.0"}},
		{"patch_update", "go.mod", []string{"v1.17.20", "v1.17.21\n\texample.com/new v1.0.0 // indirect"}},
		{"added", "go.mod", []string{" // indirect", ""}},
		{"other_lines", "go.mod", []string{"v1.3.0", "v1.3.1"}},
		{"lock_upkeep", "go.sum", []string{"v1.17.20", "v1.17.21", "h1:", "h1:new"}},
		{"checksum", "go.sum", []string{"h1:web", "h1:other"}},

		{"other_lines", "requirements.txt", []string{"# pinned", "--extra-index-url https://x.example"}},
		{"unreadable", "requirements.txt", []string{"# pinned", "# pinned\fnew==1.0"}},
		{"added", "requirements.txt", []string{"# pinned", "new==1.0"}},
		{"checksum", "requirements.txt", []string{"sha256:web", "sha256:web --hash=sha256:other"}},
		{"major", "requirements.txt", []string{"<3", "<4"}},
		{"minor_update", "pyproject.toml", []string{"^2.0.0", "^2.1.0"}},
		{"other_lines", "pyproject.toml", []string{"6.1.0", "6.1.1"}},
		{"other_lines", "pyproject.toml", []string{`extras = ["x"]`, `source = "other"`}},
		{"source", "poetry.lock", []string{"[package.dependencies]", "[package.source]\nurl = \"https://x.example\"\n[package.dependencies]"}},
		{"source", "uv.lock", []string{"files.example/web", "x.example/web"}},

		{"other_lines", "Gemfile", []string{"require: false", `git: "https://x.example"`}},
		{"other_lines", "Gemfile.lock", []string{"gems.example/\n  specs:", "gems.example/\n  specs:\n\nPLUGIN SOURCE\n  remote: x\n\nGEM\n  remote: https://gems.example/\n  specs:"}},
		{"source", "Gemfile.lock", []string{"gems.example", "x.example"}},
		{"checksum", "Gemfile.lock", []string{"sha256=web", "sha256=other"}},
		{"other_lines", "Cargo.toml", []string{`features = ["tls"]`, `git = "https://x.example"`}},
		{"unreadable", "Cargo.toml", []string{`["tls"]`, strings.Repeat("[", 1<<20)}},
		{"minor_update", "Cargo.toml", []string{"2.0.0", "2.1.0"}},
		{"source", "Cargo.lock", []string{"crates.example", "x.example"}},
		{"other_lines", "composer.json", []string{`"scripts": {}`, `"scripts": {"post-install-cmd": "x"}`}},
		{"source", "composer.lock", []string{"acme/web/zipball", "someone/web/zipball"}},
		{"unreadable", "composer.lock", []string{`"content-hash"`, `"packages-dev": {"0": {"name": "new"}}, "content-hash"`}},
		{"checksum", "composer.lock", []string{"aaa", "ccc"}},
		{"install_script", "composer.lock", []string{"library", "composer-plugin"}},
		{"patch_update", "pom.xml", []string{"2.0.0.Final", "2.0.1.Final"}},
		{"other_lines", "pom.xml", []string{"false", "true"}},
		{"minor_update", "build.gradle.kts", []string{"2.0.0", "2.1.0"}},
		{"added", "build.gradle.kts", []string{"acme:web", "acme:other"}},
		{"other_lines", "gradle/libs.versions.toml", []string{"acme:inner:2.0.0", "someone:inner:2.0.1"}},
	} {
		assert.Equal(t, tc.want, outcome(t, tc.file, files[tc.file], tc.replacements...), "%s: %q", tc.file, tc.replacements)
	}
}

func TestStepBetween(t *testing.T) {
	t.Parallel()
	for versions, want := range map[string]policy.Step{
		"1.9.0 1.10.0": policy.StepMinor, "7.0.8 7.0.8.1": policy.StepPatch, "0.0.3 0.0.4": policy.StepPatch, "v3 v4": policy.StepMajor,
		"1.0.0-rc.1 1.0.0": policy.StepPatch, "1.0.0 1.0.0-rc.1": policy.StepUnordered, "2.9.0 2.9.0.post1": policy.StepPatch,
		"32.1.2-jre 32.1.3-jre": policy.StepPatch, "32.1.2-jre 32.1.3-android": policy.StepUnordered, "1.2.3 1.2.4-SNAPSHOT": policy.StepUnordered,
		"v0.0.0-20240101000000-aaaaaaaaaaaa v0.0.0-20230101000000-bbbbbbbbbbbb": policy.StepUnordered,
		"1.2.3 1.2.99999999999999999999":                                        policy.StepUnordered,
	} {
		from, to, _ := strings.Cut(versions, " ")
		assert.Equal(t, want, dependencies.StepBetween(from, to), versions)
	}
}

func TestHunksAloneShowAMove(t *testing.T) {
	t.Parallel()
	files := samples(t)
	files["one line"] = `{"dependencies": {"a": "1.0.0", "web": "4.17.20"}}`
	for file, name := range map[string]string{
		"one line":     "web",
		"package.json": "lodash", "package-lock.json": "web", "classic/yarn.lock": "web", "pnpm-lock.yaml": "web", "uv.lock": "web",
		"Cargo.toml": "web", "Gemfile.lock": "web",
	} {
		hunks, err := unidiff.HunksBetween(files[file], strings.ReplaceAll(files[file], "4.17.20", "5.0.0"))
		require.NoError(t, err)
		moves := dependencies.MovesShown(hunks)
		require.NotEmpty(t, moves, file)
		assert.Equal(t, []string{name, "major"}, []string{moves[0].Name, string(moves[0].Step)}, file)
	}
}

// FuzzCompare holds that no text breaks a reader, that the result never varies, and that nothing with a concern has a kind.
func FuzzCompare(f *testing.F) {
	for file, before := range samples(f) {
		f.Add(file, before, strings.ReplaceAll(before, "4.17.20", "4.17.21"))
	}
	f.Fuzz(func(t *testing.T, file, before, after string) {
		format, known := dependencies.FormatOf(file)
		if !known {
			return
		}
		edit := format.Compare(before, after)
		require.Equal(t, edit, format.Compare(before, after))
		require.False(t, edit.Concern != "" && len(edit.Kinds) > 0)
		require.NotContains(t, format.Compare(after, after).Kinds, policy.PatchUpdate)
	})
}
