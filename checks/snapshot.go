package checks

import (
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/decision"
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
	// Nonce and Lot are fresh randomness, for markers and for sampling (0 to 1).
	Nonce string
	Lot   float64
}

func (s Snapshot) authorsInput() authors.Input {
	in := authors.Input{
		Pull: s.Pull, MergeBase: s.Diff.MergeBase, Commits: s.Diff.Commits, Pushes: s.Pushes, Lines: s.Diff.Lines,
		Assignees: s.Signals.Assignees, Facts: s.Facts,
		// A floor comes last, and a repository must not be able to call an agent a dependency bot.
		DependencyBots: s.Contracts.Assessments[len(s.Contracts.Assessments)-1].Contract.DependencyBots,
	}
	if !s.Diff.Incomplete {
		in.Paths = map[string]bool{}
		for _, file := range s.Contracts.Assessments[0].Files {
			in.Paths[file.Path], in.Paths[file.OldPath] = true, true
		}
	}
	return in
}

// context plans the commit, and returns what its decisions are judged against.
func (s Snapshot) context(in plan.Input) decision.Context {
	in.Pull, in.Contracts, in.Codeowners, in.Diff, in.Facts = s.Pull, s.Contracts, s.Codeowners, s.Diff, s.Facts
	in.Reviewer = s.Reviewer
	return decision.Context{
		Pull: s.Pull, MergeBase: s.Diff.MergeBase, Packet: in.Packet, Contracts: s.Contracts, Plan: plan.Make(in),
		Authors: in.Authors, Facts: s.Facts, Idle: s.Idle, Queued: s.Queued, Now: in.Now,
	}
}
