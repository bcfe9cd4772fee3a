package changekind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/dependencies"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

// Each matches a whole line, and gives its start, a name, a version, a digest, its end and a comment.
var (
	actionPin = lazy.Regexp(`^(\s*(?:- +)?uses: +["']?)([\w.-]+/[\w./-]+)@(v?\d[\w.-]{0,30})?([0-9a-f]{40})?(["']?)(?: +# *(\S.*))?\s*$`)
	imagePin  = lazy.Regexp(`^((?i:FROM) +(?:--platform=\S+ +)?|COPY +--from=|\s*(?:- +)?(?:image: +["']?|container: +["']?|uses: +["']?docker://))` +
		`((?:[\w.-]+:\d+/)?[\w./-]+)(?::(\w[\w.-]*))?(?:@sha256:([0-9a-f]{64}))?(["']?| [^#]*)(?: +# *(\S.*))?\s*$`)
)

// pin is a line that names an action or an image at some version.
type pin struct{ frame, name, version, digest string }

func readPin(line string) (pin, bool) {
	parts := actionPin().FindStringSubmatch(line)
	if parts == nil {
		parts = imagePin().FindStringSubmatch(line)
	}
	if parts == nil || parts[3]+parts[4] == "" {
		return pin{}, false
	}
	// Bots write the version of a pinned commit in a comment.
	commented := parts[6][strings.LastIndexAny(parts[6], " /@=")+1:]
	return pin{frame: parts[1] + "\x00" + parts[5], name: parts[2], version: cmp.Or(parts[3], commented), digest: parts[4]}, true
}

// describePins finds a change in which each line gives way, in place, to the same pin at another version.
func describePins(change *policy.Change) policy.Edit {
	if change.Operation != policy.Modify || change.OldPath != "" || len(change.Hunks) == 0 {
		return policy.Edit{}
	}
	edit := is(policy.PinUpdate)
	for _, hunk := range change.Hunks {
		var removed []pin
		for _, line := range hunk {
			if line.Kind == policy.Context && len(removed) == 0 {
				continue
			}
			now, isPin := readPin(line.Text)
			if isPin && line.Kind == policy.Removed {
				removed = append(removed, now)
				continue
			}
			if !isPin || line.Kind == policy.Context || len(removed) == 0 {
				return policy.Edit{}
			}
			move, isUpdate := removed[0].moveTo(now)
			if removed = removed[1:]; !isUpdate {
				return policy.Edit{}
			}
			if move.From != move.To && len(edit.Moves) < maxMoves && !slices.Contains(edit.Moves, move) {
				edit.Moves = append(edit.Moves, move)
			}
		}
		if len(removed) > 0 {
			return policy.Edit{}
		}
	}
	return edit
}

// moveTo refuses a step down, a version that becomes a name such as latest, and the loss of a digest.
func (p pin) moveTo(now pin) (move policy.DependencyMove, isUpdate bool) {
	move = policy.DependencyMove{Name: p.name, From: p.version, To: now.version, Step: dependencies.StepBetween(p.version, now.version)}
	stillNumbered := p.version == now.version || strings.ContainsAny(now.version, "0123456789")
	return move, p.frame == now.frame && p.name == now.name && move.Step != policy.StepDowngrade && stillNumbered && (p.digest == "" || now.digest != "")
}
