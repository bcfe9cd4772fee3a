package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

// DefaultReplayedMerges is how far back replay and init look.
const DefaultReplayedMerges = 200

// ReplayOptions are the flags of replay.
type ReplayOptions struct {
	localgit.Sources
	Dir string
	// Last is how many merges to go back.
	Last int
	// Passed keeps only the merges that would have merged unattended in the result's list.
	Passed bool
	// Reviewer is nil unless the model is to be asked.
	Reviewer *Reviewer
	// Progress, if set, is called after each merge.
	Progress func(done, total int)
}

// Replay judges a branch's latest merges by the working tree's contract and CODEOWNERS.
func Replay(ctx context.Context, options ReplayOptions) (terminal.Replay, error) {
	if options.Last < 1 {
		return terminal.Replay{}, fmt.Errorf("--last %d: give a number of merges from 1 up", options.Last)
	}
	rules, err := localgit.ReadDraftGovernance(ctx, options.Dir, options.Sources)
	if err != nil {
		return terminal.Replay{}, err
	}
	if rules.Contract.Fault != nil {
		return terminal.Replay{}, InvalidContractError{rules.Contract.Fault}
	}
	w := rules.Workspace
	branch, merges, err := w.Merges(ctx, options.Base, options.Last)
	if err != nil {
		return terminal.Replay{}, err
	}
	if len(merges) == 0 {
		return terminal.Replay{}, fmt.Errorf("%s has no history to replay; in a shallow clone, run git fetch --unshallow", branch)
	}
	result := terminal.Replay{
		Branch: branch, Contract: rules.ContractFile.Path, Total: len(merges), From: merges[len(merges)-1].At, To: merges[0].At,
	}
	trials, withEveryKind := trialsOf(rules.InForce()), widened(rules.InForce(), policy.ChangeKinds(), 0)
	err = w.EachChange(ctx, merges, func(merge localgit.Merge, changes []policy.Change) error {
		if err := w.ReadBefore(ctx, changes, withEveryKind); err != nil {
			return err
		}
		snapshot := rules.Snapshot(changes, "", "")
		if len(merge.Commits) > 0 {
			snapshot.Diff.Commits, snapshot.Pull.Author = merge.Commits, merge.Commits[0].Author
		}
		verdict, err := options.Reviewer.forecast(ctx, w, snapshot, changes)
		if err != nil {
			return err
		}
		if failure := verdict.Reviewer.Result; failure == opinion.Unreachable || failure == opinion.Unauthorized {
			return fmt.Errorf("--reviewer: %s", templates.In(policy.English).Reviewer(verdict.Reviewer))
		}
		for i := range trials {
			if !verdict.Outcome.Passes() && trials[i].passes(snapshot) {
				trials[i].Merges++
			}
		}
		result.Merges = append(result.Merges, replayed(merge, verdict, rules.InForce()))
		if options.Progress != nil {
			options.Progress(len(result.Merges), len(merges))
		}
		return nil
	})
	result.Advice, result.Reviewer = adviceFrom(trials), options.Reviewer.Usage()
	summarize(&result)
	if options.Passed {
		result.Merges = slices.DeleteFunc(result.Merges, func(m terminal.ReplayedMerge) bool { return !m.Outcome.Passes() })
	}
	return result, err
}

func replayed(merge localgit.Merge, verdict verdict.Verdict, contract *policy.Contract) terminal.ReplayedMerge {
	result := terminal.ReplayedMerge{
		Commit: pr.SHA(merge.Commit), Subject: policy.Redact(merge.Subject), At: merge.At, Files: len(verdict.Files),
		Risk: verdict.Risk, Outcome: verdict.Outcome, Decisions: len(verdict.Decisions), PathsByRule: stoppedBy(verdict),
		Rules: []policy.RuleName{}, Owners: []policy.Owner{}, Changes: []policy.ChangeKind{}, Reviewer: verdict.Reviewer,
	}
	for _, decision := range verdict.Decisions {
		for _, owner := range decision.Owners {
			result.Owners = append(result.Owners, owner.Key())
		}
		if len(decision.Owners) == 0 {
			result.Owners = append(result.Owners, terminal.FallbackOwners)
		}
	}
	for _, file := range verdict.Files {
		switch kinds := file.Edit.Kinds; {
		case file.Risk == policy.Low:
		case len(kinds) == 0 || slices.ContainsFunc(kinds, func(kind policy.ChangeKind) bool { return !contract.Lists(kind) }):
			result.Lines += file.Edit.Lines
		default:
			result.Changes = append(result.Changes, kinds...)
		}
	}
	result.Rules = slices.AppendSeq(result.Rules, maps.Keys(result.PathsByRule))
	result.Rules, result.Owners, result.Changes = sortedOnce(result.Rules), sortedOnce(result.Owners), sortedOnce(result.Changes)
	return result
}

// stoppedBy returns the paths that keep a merge from passing, by the rules that gave them their risk.
func stoppedBy(verdict verdict.Verdict) map[policy.RuleName][]string {
	paths := map[policy.RuleName][]string{}
	for _, file := range verdict.BlockingFiles() {
		for _, finding := range file.Findings {
			if finding.Risk == file.Risk {
				paths[finding.Rule] = append(paths[finding.Rule], file.Path)
			}
		}
	}
	return paths
}

func sortedOnce[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

func summarize(result *terminal.Replay) {
	const mostFiles = 5
	byRule, byOwner, byFile := map[string]int{}, map[string]int{}, map[string]map[string]int{}
	result.Risks = map[policy.Risk]int{policy.Low: 0, policy.Medium: 0, policy.High: 0, policy.Deny: 0}
	for _, merge := range result.Merges {
		switch {
		case merge.Outcome.Passes():
			result.Unattended++
		case merge.Outcome == pr.Denied:
			result.Denied++
		default:
			result.Stopped++
		}
		result.Risks[merge.Risk]++
		result.Decisions += merge.Decisions
		for rule, paths := range merge.PathsByRule {
			if byRule[string(rule)]++; byFile[string(rule)] == nil {
				byFile[string(rule)] = map[string]int{}
			}
			for _, path := range sortedOnce(paths) {
				byFile[string(rule)][path]++
			}
		}
		for _, owner := range merge.Owners {
			byOwner[string(owner)]++
		}
	}
	result.Rules, result.Owners = mostFirst(byRule), mostFirst(byOwner)
	for i, rule := range result.Rules {
		files := mostFirst(byFile[rule.Name])
		result.Rules[i].Files = files[:min(len(files), mostFiles)]
	}
}

func mostFirst(counts map[string]int) []terminal.Tally {
	tallies := make([]terminal.Tally, 0, len(counts))
	for name, merges := range counts {
		tallies = append(tallies, terminal.Tally{Name: name, Merges: merges})
	}
	slices.SortFunc(tallies, func(a, b terminal.Tally) int { return cmp.Or(b.Merges-a.Merges, strings.Compare(a.Name, b.Name)) })
	return tallies
}
