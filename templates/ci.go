package templates

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

const mostRuns = 10

// requiredChecks lists the required checks that have not passed, and the way out.
func (w writer) requiredChecks(v verdict.Verdict) markdown {
	if len(v.RequiredChecks) == 0 {
		return ""
	}
	list := someBullets(w.catalogue, v.RequiredChecks, mostProblems, func(check ci.Check) markdown {
		state := string(cmp.Or(check.State, ci.Pending))
		switch {
		case check.Name == policy.NoProductionConfigChange:
			state = "production"
		case v.Preview != "":
			state = "preview"
		}
		said := w.say("required."+state, args{"name": w.path(string(check.Name))})
		if len(check.Runs) > 0 {
			said = w.sentences(said, w.say("required.runs", args{"runs": enumerate(w.catalogue, check.Runs, mostRuns, w.code)}))
		}
		if check.Note != "" {
			said = w.sentences(said, w.word("required.note."+string(check.Note)))
		}
		return said
	})
	switch {
	case v.Preview != "":
		return list
	case slices.ContainsFunc(v.RequiredChecks, func(check ci.Check) bool { return check.Escapable }):
		return list + "\n\n" + w.sentences(w.word("required.next"), w.word("required.escape"))
	default:
		return list + "\n\n" + w.word("required.next")
	}
}
