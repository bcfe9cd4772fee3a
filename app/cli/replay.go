package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

// ReplayOptions are the flags of replay.
type ReplayOptions struct {
	localgit.Sources
	Dir string
	// Last is how many merges to go back.
	Last int
	// Progress, if set, is called after each merge.
	Progress func(done, total int)
}

// Replay judges a branch's latest merges by the working tree's contract and CODEOWNERS.
func Replay(ctx context.Context, options ReplayOptions) (terminal.Replay, error) {
	if options.Last < 1 {
		return terminal.Replay{}, fmt.Errorf("--last %d: give a number of merges from 1 up", options.Last)
	}
	w, err := localgit.Open(ctx, options.Dir)
	if err != nil {
		return terminal.Replay{}, err
	}
	rules, err := w.DraftGovernance(ctx, options.Sources)
	if err != nil {
		return terminal.Replay{}, err
	}
	if rules.Contract.Fault != nil {
		return terminal.Replay{}, InvalidContractError{rules.Contract.Fault}
	}
	branch, merges, err := w.Merges(ctx, options.Base, options.Last)
	if err != nil {
		return terminal.Replay{}, err
	}
	if len(merges) == 0 {
		return terminal.Replay{}, fmt.Errorf("%s has no history to replay; in a shallow clone, run git fetch --unshallow", branch)
	}
	result := terminal.Replay{Branch: branch, Contract: rules.ContractFile.Path, Total: len(merges)}
	err = w.EachChange(ctx, merges, func(merge localgit.Merge, changes []policy.Change) error {
		if err := w.ReadBefore(ctx, changes, rules.InForce()); err != nil {
			return err
		}
		result.Merges = append(result.Merges, replayMerge(rules, merge, changes))
		if options.Progress != nil {
			options.Progress(len(result.Merges), len(merges))
		}
		return nil
	})
	summarize(&result)
	return result, err
}

func replayMerge(rules localgit.Governance, merge localgit.Merge, changes []policy.Change) terminal.ReplayedMerge {
	snapshot := rules.Snapshot(changes, "", "")
	if len(merge.Commits) > 0 {
		snapshot.Diff.Commits, snapshot.Pull.Author = merge.Commits, merge.Commits[0].Author
	}
	verdict := checks.Forecast(snapshot)
	names, owners := []policy.RuleName{}, []policy.Owner{}
	blame := func(file policy.FileRisk) {
		for _, finding := range file.Findings {
			if finding.Risk == file.Risk {
				names = append(names, finding.Rule)
			}
		}
	}
	for _, file := range verdict.Files {
		if file.Risk == policy.Deny {
			blame(file.FileRisk)
		}
	}
	for _, decision := range verdict.Decisions {
		for _, file := range decision.Files {
			if file.Risk != policy.Low || verdict.Risk == policy.Low { // else it only rides along
				blame(file)
			}
		}
		for _, owner := range decision.Owners {
			owners = append(owners, owner.Key())
		}
		if len(decision.Owners) == 0 {
			owners = append(owners, terminal.FallbackOwners)
		}
	}
	slices.Sort(names)
	slices.Sort(owners)
	return terminal.ReplayedMerge{
		Commit: checks.SHA(merge.Commit), Subject: policy.Redact(merge.Subject), At: merge.At, Files: len(changes),
		Risk: verdict.Risk, Outcome: verdict.Outcome, Rules: slices.Compact(names), Owners: slices.Compact(owners),
	}
}

func summarize(result *terminal.Replay) {
	byRule, byOwner := map[string]int{}, map[string]int{}
	for _, merge := range result.Merges {
		switch {
		case merge.Outcome.Passes():
			result.Unattended++
		case merge.Outcome == checks.Denied:
			result.Denied++
		default:
			result.Stopped++
		}
		for _, rule := range merge.Rules {
			byRule[string(rule)]++
		}
		for _, owner := range merge.Owners {
			byOwner[string(owner)]++
		}
	}
	result.Rules, result.Owners = mostFirst(byRule), mostFirst(byOwner)
}

func mostFirst(counts map[string]int) []terminal.Tally {
	tallies := make([]terminal.Tally, 0, len(counts))
	for name, merges := range counts {
		tallies = append(tallies, terminal.Tally{Name: name, Merges: merges})
	}
	slices.SortFunc(tallies, func(a, b terminal.Tally) int { return cmp.Or(b.Merges-a.Merges, strings.Compare(a.Name, b.Name)) })
	return tallies
}
