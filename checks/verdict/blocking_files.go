package verdict

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

// BlockingFiles returns the files that keep the commit from merging unattended, the riskiest first.
// It leaves out those that an owner is asked about only because of the others.
func (v Verdict) BlockingFiles() []plan.File {
	asked := map[string]bool{}
	for _, d := range v.Decisions {
		for _, file := range d.Files {
			asked[file.Path] = file.Risk != policy.Low || v.Risk == policy.Low
		}
	}
	hasObstacles := slices.ContainsFunc(v.Files, func(file plan.File) bool { return file.Obstacle != nil })
	return slices.DeleteFunc(slices.Clone(v.Files), func(file plan.File) bool {
		return file.Risk != policy.Deny && (!asked[file.Path] || hasObstacles && file.Obstacle == nil)
	})
}
