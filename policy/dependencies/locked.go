package dependencies

import (
	"maps"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// maxReleases bounds the copies of one package that are compared, each with each.
const maxReleases = 200

// lockedMoves compares the packages of two lock files. It leaves out those that
// only go, and the moves that are already among the direct ones.
func lockedMoves(old, now *contents, direct []policy.DependencyMove) []policy.DependencyMove {
	origins := map[string]bool{}
	for _, releases := range old.locked {
		for _, locked := range releases {
			origins[locked.origin()] = true
		}
	}
	var moves []policy.DependencyMove
	for _, name := range slices.Sorted(maps.Keys(now.locked)) {
		if len(old.locked[name])+len(now.locked[name]) > 2*maxReleases {
			return []policy.DependencyMove{{Name: name, Step: policy.StepUnordered}}
		}
		for _, locked := range now.locked[name] {
			if move := moveTo(locked, old.locked[name], now.locked[name], origins); move.Step != "" {
				move.Name = name
				moves = append(moves, move)
			}
		}
	}
	isDirect := map[policy.DependencyMove]bool{}
	for _, move := range direct {
		isDirect[move] = true
	}
	moves = slices.DeleteFunc(moves, func(move policy.DependencyMove) bool { return isDirect[move] })
	markIndirect(moves, direct, now)
	return moves
}

// moveTo says how a package came to have a release. The step is empty if it had it before.
func moveTo(locked release, old, now []release, origins map[string]bool) policy.DependencyMove {
	move := policy.DependencyMove{To: locked.version}
	same := withVersion(old, locked.version)
	if len(same) > 0 {
		old, move.From = same, locked.version
	} else {
		move.From, move.Step = predecessor(locked.version, old, now)
	}
	sameSource := slices.ContainsFunc(old, func(earlier release) bool { return earlier.source == locked.source })
	switch {
	case !sameSource && (len(old) > 0 || !origins[locked.origin()]):
		move.Step = policy.StepSource
	case locked.installScript && !slices.ContainsFunc(old, func(earlier release) bool { return earlier.installScript }):
		move.Step = policy.StepInstallScript
	case locked.hasOtherContents(same):
		move.Step = policy.StepChecksum
	}
	return move
}

func withVersion(releases []release, version string) []release {
	var found []release
	for _, locked := range releases {
		if locked.version == version {
			found = append(found, locked)
		}
	}
	return found
}

// predecessor finds the old version that a new one is the smallest step from. An
// older copy that comes in beside the others is an addition, not a downgrade.
func predecessor(version string, old, now []release) (from string, step policy.Step) {
	step = policy.StepAdded
	for _, earlier := range old {
		candidate := StepBetween(earlier.version, version)
		if candidate == policy.StepDowngrade && len(withVersion(now, earlier.version)) > 0 {
			continue
		}
		if size(candidate) < size(step) {
			from, step = earlier.version, candidate
		}
	}
	// A version that gave way to a lower one of its own series went down, whatever other copies there are.
	for _, earlier := range old {
		if StepBetween(version, earlier.version).IsUpdate() && !slices.ContainsFunc(now, func(later release) bool {
			return later.version == earlier.version || StepBetween(earlier.version, later.version).IsUpdate()
		}) {
			return earlier.version, policy.StepDowngrade
		}
	}
	return from, step
}

// markIndirect marks the moves that a patch or minor update pulls along. It starts from
// the direct updates, and then from those that nothing has pulled yet.
func markIndirect(moves, direct []policy.DependencyMove, now *contents) {
	unexplained := map[string][]int{}
	for i, move := range moves {
		if size(move.Step) <= size(policy.StepUnordered) || move.Step == policy.StepAdded {
			unexplained[move.Name] = append(unexplained[move.Name], i)
		}
	}
	pullFrom := func(start policy.DependencyMove) {
		for pending := []policy.DependencyMove{start}; len(pending) > 0; pending = pending[1:] {
			for _, locked := range withVersion(now.locked[pending[0].Name], pending[0].To) {
				needs := locked.needs
				if slices.Equal(needs, []string{anyPackage}) {
					needs = slices.Collect(maps.Keys(unexplained))
				}
				for _, name := range needs {
					for _, i := range unexplained[name] {
						moves[i].Indirect, pending = true, append(pending, moves[i])
					}
					delete(unexplained, name)
				}
			}
		}
	}
	for _, move := range direct {
		if move.Step.IsUpdate() {
			pullFrom(move)
		}
	}
	// Minor steps go first: an indirect patch is no reason to pass a minor update as a patch.
	for _, step := range []policy.Step{policy.StepMinor, policy.StepPatch} {
		for i := range moves {
			if move := moves[i]; move.Step == step && !move.Indirect {
				unexplained[move.Name] = slices.DeleteFunc(unexplained[move.Name], func(other int) bool { return other == i })
				pullFrom(move)
			}
		}
	}
}
