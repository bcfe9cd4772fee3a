package cli

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestChecksAreNamedAsGitHubNamesThem(t *testing.T) {
	t.Parallel()
	const goTest = "steps: [{run: go test ./...}]"
	for name, tc := range map[string]struct {
		workflows []string
		want      []string
		runs      frequency
	}{
		"id or name": {
			[]string{"on: [push, pull_request]\njobs: {build: {" + goTest + "}, b: {name: Unit tests}, lint: {steps: [{run: pip install pytest}]}}"},
			[]string{"Unit tests", "build"}, always,
		},
		"matrix": {
			[]string{"on: pull_request\njobs:\n  test: {strategy: {matrix: {go: [1, 2]}}}\n  e: {name: 'Test on ${{ matrix.os }}', strategy: {matrix: {os: [a]}}}"},
			[]string{"Test on *", "test (*)"}, always,
		},
		"reusable": {
			[]string{"on: {pull_request: , schedule: [{cron: x}]}\njobs: {ci: {uses: ./.github/workflows/b.yml}, tests: {uses: acme/ci/a.yml@v1}}", "on: workflow_call\njobs: {go: {" + goTest + "}, docs: {}}"},
			[]string{"ci / go", "tests / *"}, always,
		},
		"what always runs comes first": {
			[]string{"on: push\njobs: {test: {}, slow-test: {if: github.ref == 'refs/heads/main'}}", "on: {pull_request: {paths: [web/]}}\njobs: {web-test: {}}"},
			[]string{"test"}, always,
		},
		"ignored paths": {[]string{"on: {pull_request: {paths-ignore: [docs/]}}\njobs: {test: {}}"}, []string{"test"}, mostly},
		"each for its own paths": {
			[]string{"on: {pull_request: {paths: [a/]}}\njobs: {test-a: {}}", "on: {pull_request: {paths: [b/]}}\njobs: {test-b: {}}"},
			[]string{"test-a", "test-b"}, never,
		},
		"not on pull requests": {
			[]string{"on: {push: {branches: [main]}}\njobs: {test: {}}", "on: pull_request_target\njobs: {test: {}}", "on: {pull_request: {types: [closed]}}\njobs: {test: {}}", "{"},
			nil, never,
		},
		"a name that would match anything": {[]string{"on: pull_request\njobs: {test: {name: '${{ matrix.name }}'}}"}, nil, never},
	} {
		tree := fstest.MapFS{}
		for i, text := range tc.workflows {
			tree[".github/workflows/"+string(rune('a'+i))+".yml"] = &fstest.MapFile{Data: []byte(text)}
		}
		patterns, runs := testChecks(tree.ReadFile, slices.Sorted(maps.Keys(tree)))
		assert.Equal(t, tc.want, patterns, name)
		assert.Equal(t, tc.runs, runs, name)
	}
}
