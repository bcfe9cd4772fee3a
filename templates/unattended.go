package templates

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// This file words what keeps a change from merging unattended, and what happens to dependencies.

// Obstacle says why a file does not merge unattended, such as "84 changed lines, over the limit of 40".
func (w Wording) Obstacle(obstacle policy.Obstacle) string {
	key := "obstacle." + string(obstacle.Reason)
	switch {
	case obstacle.Reason == policy.BecauseConcern:
		key = "concern." + string(obstacle.Concern)
	case obstacle.Lines != obstacle.TotalLines:
		key = "obstacle.share_of_limit"
	}
	kind := obstacle.Kind
	if kind == policy.LockUpkeep {
		kind = policy.PatchUpdate
	}
	return string(w.say(key, args{
		"rule": markdown(obstacle.Rule), "kind": markdown(kind),
		"n": number(obstacle.Lines), "total": number(obstacle.TotalLines), "limit": number(obstacle.MaxLines),
	}))
}

// obstacleList is for a question. It leaves out what the rules that fired already say.
func (w writer) obstacleList(obstacles []policy.Obstacle) markdown {
	var items []markdown
	for _, obstacle := range obstacles {
		if obstacle.Reason != policy.BecauseRule {
			items = append(items, dotted(w.path(obstacle.Path), w.text(w.Obstacle(obstacle))))
		}
	}
	if len(items) == 0 {
		return ""
	}
	return bold(w.word("obstacle.heading")) + "\n" + someBullets(w.catalogue, items, min(w.detail.files, mostReasons), same)
}

// Moves words what files do to dependencies, such as "lodash 4.17.20 → 5.0.0, major", and counts
// those that the files no longer hold. A move that a manifest and its lock file share is given once.
func (w Wording) Moves(files []policy.FileRisk) (moves []string, more int) {
	seen := map[string]bool{}
	for _, indirect := range []bool{false, true} {
		for _, file := range files {
			for _, move := range file.Edit.Moves {
				if move.Indirect != indirect {
					continue
				}
				if text := w.move(move); !seen[text] {
					seen[text], moves = true, append(moves, text)
				}
			}
		}
	}
	for _, file := range files {
		more += file.Edit.MoreMoves
	}
	return moves, more
}

func (w Wording) move(move policy.DependencyMove) string {
	from, to := move.From, move.To
	// The operator that two ranges share says nothing about the step.
	if operator := from[:len(from)-len(strings.TrimLeft(from, "^~>= "))]; move.Step != policy.StepUnordered && strings.HasPrefix(to, operator) {
		from, to = from[len(operator):], to[len(operator):]
	}
	if from == to {
		from = ""
	}
	versions := join([]markdown{markdown(from), markdown(to)}, " → ")
	parts := []markdown{join([]markdown{markdown(move.Name), versions}, " "), w.word("step." + string(move.Step))}
	if move.Indirect {
		parts = append(parts, w.word("step.indirect"))
	}
	return string(join(parts, w.word("join.list")))
}

// moveList shows an owner what a decision's files do to dependencies.
func (w writer) moveList(files []policy.FileRisk) markdown {
	const most = 12
	moves, more := w.Moves(files)
	if len(moves) == 0 {
		return ""
	}
	items := each(first(moves, min(w.detail.files, most)), w.text)
	if more += len(moves) - len(items); more > 0 {
		items = append(items, w.count("cut.items", more))
	}
	return bold(w.word("step.heading")) + "\n" + bullets(items...)
}
