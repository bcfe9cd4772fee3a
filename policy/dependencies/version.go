package dependencies

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

// versionText matches a version's numbers, and then any suffix such as -rc.1, .post2 or .Final.
const versionText = `(\d+(?:\.\d+)*)((?:[.+_-]?[A-Za-z]|[+-]\d)[\w.+-]*)?`

var (
	anyVersion  = lazy.Regexp(versionText)
	onlyVersion = lazy.Regexp(`^v?` + versionText + `$`)
	// preRelease matches the suffixes of versions that their makers do not call finished.
	preRelease = lazy.Regexp(`(?i)^[._-]?(a|b|c|m|rc|cr|alpha|beta|pre|preview|dev|next|canary|nightly|snapshot|experimental|\d+)([\d._-]|$)`)
)

func isVersion(text string) bool { return onlyVersion().MatchString(text) }

// size orders steps from the smallest to those that are no step up at all.
func size(step policy.Step) int {
	order := []policy.Step{policy.StepPatch, policy.StepMinor, policy.StepMajor, policy.StepUnordered, policy.StepDowngrade}
	if at := slices.Index(order, step); at >= 0 {
		return at
	}
	return len(order)
}

// StepBetween compares two versions, or two ranges that differ only in their
// versions, such as ">=1.2,<2" and ">=1.3,<2". A range's step is its largest.
func StepBetween(from, to string) policy.Step {
	if strings.ContainsAny(from+to, "/:@#") {
		return aliasStep(from, to)
	}
	old, now := anyVersion().FindAllStringSubmatch(from, -1), anyVersion().FindAllStringSubmatch(to, -1)
	if len(old) == 0 || len(old) != len(now) {
		return policy.StepUnordered
	}
	largest := policy.StepPatch
	for i := range old {
		if step := versionStep(old[i], now[i]); old[i][0] != now[i][0] && size(step) > size(largest) {
			largest = step
		}
	}
	if largest.IsUpdate() && operators(from) != operators(to) {
		return policy.StepUnordered
	}
	return largest
}

// aliasStep compares what holds more than a range. Only npm's aliases, such as npm:name@^1.2.3, can be updates.
func aliasStep(from, to string) policy.Step {
	alias := from[:strings.LastIndexByte(from, '@')+1]
	rest, same := strings.CutPrefix(to, alias)
	if !strings.HasPrefix(alias, "npm:") || !same {
		return policy.StepSource
	}
	return StepBetween(from[len(alias):], rest)
}

func operators(constraint string) string {
	return without(" v", anyVersion().ReplaceAllString(constraint, "0"))
}

func without(characters, text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(characters, r) }), "")
}

// versionStep takes two matches of versionText.
func versionStep(from, to []string) policy.Step {
	old, oldErr := version.NewVersion(from[1])
	now, nowErr := version.NewVersion(to[1])
	if oldErr != nil || nowErr != nil {
		return policy.StepUnordered
	}
	oldNumbers, numbers := old.Segments64(), now.Segments64()
	switch {
	case now.LessThan(old):
		return policy.StepDowngrade
	case numbers[0] != oldNumbers[0] || numbers[0] == 0 && numbers[1] != oldNumbers[1]:
		return policy.StepMajor
	case !isFinished(from[2], to[2], now.Equal(old)):
		return policy.StepUnordered
	case numbers[1] != oldNumbers[1]:
		return policy.StepMinor
	}
	return policy.StepPatch
}

// isFinished reports whether a new suffix leaves a step up what its numbers make it.
func isFinished(old, now string, sameNumbers bool) bool {
	switch {
	case now == "":
		return !sameNumbers || preRelease().MatchString(old)
	case strings.HasPrefix(now, ".post"):
		return !sameNumbers || old < now
	}
	return old == now && !preRelease().MatchString(now)
}
