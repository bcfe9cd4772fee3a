package reconcile

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// checkLabels refuses a read that is behind a webhook on a label that the contracts look at.
func (e *evaluation) checkLabels() error {
	read, told := e.snapshot.Pull, pr.Pull{Labels: e.stored.Hint.Labels}
	differs := func(label string) bool { return read.HasLabel(label) != told.HasLabel(label) }
	if e.stored.Hint.Digest == "" || !slices.ContainsFunc(e.snapshot.Contracts.Labels(), differs) {
		return nil
	}
	return e.checkAgainstHint()
}
