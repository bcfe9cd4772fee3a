package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
	"github.com/approval-gate/approval-gate/policy/contractfile"
)

// readDiff fills in the snapshot's diff and inForce, from the stored analysis if it still holds.
func (e *evaluation) readDiff(ctx context.Context, contracts plan.ContractFiles, guess *github.Comparison) error {
	pull := e.snapshot.Pull
	inForce, holds := e.storedContracts(contracts)
	if pull.State != pr.Open || (holds && e.stored.BaseTip == e.read.BaseTip) {
		e.snapshot.Contracts = inForce
		if holds {
			e.snapshot.Diff = e.analysis.Diff
		}
		return nil
	}

	query := github.CompareQuery{Base: string(e.read.BaseTip), Head: pull.Head}
	if pull.Base == e.read.OwnBase {
		query.Pull = e.id.Number
	}
	if !holds {
		query.ChangedFilesHint = e.read.ChangedFiles
	}
	comparison := guess
	if !guess.Answers(query) {
		var err error
		if comparison, err = e.github.Compare(ctx, query); err != nil {
			return fmt.Errorf("compare the commits: %w", err)
		}
	}
	if holds && comparison.MergeBase == e.analysis.Diff.MergeBase {
		e.snapshot.Contracts, e.snapshot.Diff = inForce, e.analysis.Diff
		return nil
	}
	// A merge shows in the base before it does in the pull request, which is not empty for that.
	inBase := comparison.MergeBase == pull.Head && e.analysis.Head == pull.Head && len(e.analysis.Diff.Commits) > 0
	if inBase && pull.Base == e.analysis.Base && e.Now().Sub(e.lease.At) < likelyBehind {
		return errLagging
	}
	return e.analyse(ctx, contracts, comparison)
}

// storedContracts returns those in force with the stored analysis's files, and whether
// that analysis is of this head and these contracts. A closed pull request's
// files are only shown, so any contract's will do.
func (e *evaluation) storedContracts(contracts plan.ContractFiles) (plan.Contracts, bool) {
	a, pull := e.analysis, e.snapshot.Pull
	if a.Head != pull.Head || a.Base != pull.Base {
		return contracts.InForce(nil), false
	}
	files := make([]policy.FileChange, len(a.Assessments[0].Files))
	for i, file := range a.Assessments[0].Files {
		files[i] = file.FileChange
	}
	inForce := contracts.InForce(files)
	holds := a.Program == e.Version && slices.EqualFunc(inForce.Assessments, a.Assessments, func(now, then plan.Assessment) bool { return now.Blob == then.Blob })
	for i := range inForce.Assessments {
		inForce.Assessments[i].Files = a.Assessments[min(i, len(a.Assessments)-1)].Files
	}
	return inForce, holds
}

func (e *evaluation) analyse(ctx context.Context, contracts plan.ContractFiles, comparison *github.Comparison) error {
	s := &e.snapshot
	s.Diff = plan.Diff{MergeBase: comparison.MergeBase, Commits: comparison.Commits}
	for i, commit := range s.Diff.Commits {
		s.Diff.Commits[i].CoAuthors = slices.DeleteFunc(e.read.CoAuthors[commit.SHA], commit.Author.Is)
	}
	details, err := e.github.Details(ctx, comparison, e.likelyFacts(contracts, comparison))
	if err != nil {
		return fmt.Errorf("read the changed files: %w", err)
	}
	s.Facts.Add(details.Facts)
	if err := e.readBefore(ctx, contracts, details.Changes); err != nil {
		return err
	}
	s.Contracts = contracts.Assess(details.Changes)
	s.Diff.Incomplete, s.Diff.Lines = details.Incomplete, policy.ChangedLinesDigest(details.Changes)
	s.Diff.InvalidContract, err = plan.ProposedFault(details.Changes, func(c policy.Change) ([]byte, error) { return e.readProposed(ctx, c) })
	if err != nil {
		return fmt.Errorf("read the proposed contract: %w", err)
	}
	e.analysis = store.Analysis{Program: e.Version, Head: s.Pull.Head, Base: s.Pull.Base, Diff: s.Diff, Assessments: s.Contracts.Assessments}
	e.analysed = true
	return nil
}

// readBefore gives changes the old files that the verdict can depend on.
func (e *evaluation) readBefore(ctx context.Context, contracts plan.ContractFiles, changes []policy.Change) error {
	var inForce []*policy.Contract
	for _, assessment := range contracts.InForce(nil).Assessments {
		inForce = append(inForce, assessment.Contract)
	}
	texts, err := e.github.Texts(ctx, changekind.WantedBlobs(changes, inForce...), changekind.MaxFileBytes, changekind.MaxBytes)
	if err != nil {
		return fmt.Errorf("read the files before the change: %w", err)
	}
	changekind.Supply(changes, texts)
	return nil
}

// readProposed returns a contract's text as a change leaves it.
func (e *evaluation) readProposed(ctx context.Context, change policy.Change) ([]byte, error) {
	if change.NewMode == policy.ModeSubmodule || change.Content == policy.Unscanned {
		return make([]byte, contractfile.MaxBytes+1), nil // it is not fetched, and is refused as too large
	}
	return e.github.Blob(ctx, change.NewBlob)
}

// firstCommits returns the commits whose parents are all outside the pull request.
func firstCommits(commits []pr.Commit) []pr.SHA {
	inside := make(map[pr.SHA]bool, len(commits))
	for _, commit := range commits {
		inside[commit.SHA] = true
	}
	var first []pr.SHA
	for _, commit := range commits {
		if !slices.ContainsFunc(commit.Parents, func(parent pr.SHA) bool { return inside[parent] }) {
			first = append(first, commit.SHA)
		}
	}
	return first
}
