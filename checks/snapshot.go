package checks

import (
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
)

// Snapshot is everything Evaluate may know about the world.
type Snapshot struct {
	Pull          pr.Pull
	DefaultBranch string
	Contracts     plan.Contracts
	Codeowners    *codeowners.File
	Packet        policy.Packet
	Diff          plan.Diff
	Pushes        []pr.Push
	Thread        pr.Thread
	Signals       answer.Signals
	Facts         pr.Facts
	Reviewer      opinion.Facts

	// Idle is set for a pull request nobody has touched since gating began.
	Idle bool
	// Queued is set while the pull request is in the merge queue.
	Queued bool
	// MergedGreen says whether the check was green on a merged head.
	MergedGreen bool
	// Nonce and Random are fresh randomness, for markers and for sampling (0 to 1).
	Nonce  string
	Random float64
}
