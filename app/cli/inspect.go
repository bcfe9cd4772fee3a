package cli

import (
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/templates/starter"
)

const mostPlaces = 4

// inspectTree finds what a starter contract should mention.
func inspectTree(ctx context.Context, w *localgit.Workspace, read fileReader) (starter.Contract, error) {
	contract := starter.Contract{Project: filepath.Base(w.Root)}
	files, err := w.Files(ctx)
	if err != nil && !errors.Is(err, localgit.ErrNoRepository) {
		return contract, err
	}
	patterns, runs := testChecks(read, files)
	if runs == never {
		contract.PossibleTestChecks = patterns
	} else {
		contract.TestChecks = patterns
	}
	contract.RunsCI = runs == always || slices.ContainsFunc(files, func(file string) bool {
		return slices.Contains([]string{".circleci/config.yml", ".travis.yml", "azure-pipelines.yml", "Jenkinsfile", ".buildkite/pipeline.yml"}, file)
	})
	places := map[policy.RuleName][]string{}
	for _, file := range assessPaths(contractfile.Default(), files) {
		// What a migration does decides its risk, not where it is.
		if rule := file.Findings[0].Rule; file.Risk == policy.High && rule != policy.RuleSchema {
			places[rule] = append(places[rule], placeOf(file.Path, rule))
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(places)) {
		found := sortedOnce(places[rule])
		contract.Detected = append(contract.Detected,
			starter.Detected{Rule: rule, Places: found[:min(len(found), mostPlaces)], More: len(found) > mostPlaces})
	}
	for _, directory := range []string{"example/", "examples/", "samples/"} {
		if slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, directory) }) {
			contract.Examples = append(contract.Examples, "/"+directory)
		}
	}
	return contract, nil
}

// placeOf returns the shortest directory whose name alone sets a detector off, for code and settings alike, or else the file.
func placeOf(file string, rule policy.RuleName) string {
	place := file
	for directory := path.Dir(file); directory != "."; directory = path.Dir(directory) {
		probes := assessPaths(contractfile.Default(), []string{directory + "/x" + path.Ext(file), directory + "/x.yml"})
		if !probes[0].Has(rule) || !probes[1].Has(rule) {
			break
		}
		place = directory + "/"
	}
	return place
}
