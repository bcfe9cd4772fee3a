package checks

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

// This file hands each stage its part of the snapshot and the history.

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

func (h History) planInput(s Snapshot, people authors.Authors, queue *decision.Queue, now time.Time) plan.Input {
	m := h.Memory
	return plan.Input{
		Packet: m.Packet, Authors: people, CI: s.Facts.CI, Wait: m.CIWait, HeadSince: m.HeadSince, WasGreen: m.Outcome.Passes(),
		Conduct: m.Conduct, OtherConduct: h.OtherConduct, Withheld: h.withheld(s, queue), Now: now,
	}
}

// withheld says why earlier answers let nothing merge unattended, or returns "".
func (h History) withheld(s Snapshot, queue *decision.Queue) plan.Cause {
	// The approval that ends an author's strikes must not end its own decision.
	if h.Memory.StrikesEndedOn != "" && h.Memory.StrikesEndedOn == s.Pull.Head {
		return plan.CauseStrikes
	}
	return queue.Withheld(s.Pull)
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

// replan plans again if an objection or a /reopen has changed what must be asked.
func (h History) replan(s Snapshot, before decision.Context, asked plan.Input, answers answer.Result) decision.Context {
	withheld := h.withheld(s, answers.Queue)
	if withheld == asked.Withheld && !answers.AskInsteadOfCI {
		return before
	}
	if asked.Withheld = withheld; answers.AskInsteadOfCI {
		asked.Wait.ChecksAsked = plan.CauseChecksAsked
	}
	return s.context(asked)
}

func (s Snapshot) verdict(c decision.Context, queue *decision.Queue, asked plan.Input) verdict.Verdict {
	if s.Contracts.Preview != "" {
		return s.forecast(asked)
	}
	return verdict.Of(c, queue, s.DefaultBranch)
}
