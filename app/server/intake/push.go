package intake

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// listedCommits is the most that a push's payload lists.
const listedCommits = 2048

func (d *delivery) push() write {
	branch, isBranch := strings.CutPrefix(d.Ref, "refs/heads/")
	if !isBranch || strings.HasPrefix(branch, "gh-readonly-queue/") {
		return nil
	}
	return func(ctx context.Context, tx *store.Tx) error {
		if err := d.noteGatedPush(ctx, tx, branch); err != nil {
			return err
		}
		pulls, err := tx.OpenPulls(ctx, d.Repository.ID, branch)
		if err != nil {
			return err
		}
		if len(pulls) > 0 || branch == d.Repository.DefaultBranch {
			return d.moveBase(ctx, tx, branch, pulls)
		}
		// Whoever pushes to a branch contributes to the pull request opened from it later.
		push := pr.Push{Before: d.Before, After: d.After, By: d.Sender.person()}
		return tx.AddPush(ctx, store.PullID{Repository: d.Repository.ID}, push, d.cause.At)
	}
}

// moveBase records a push to a base branch. One read tells whether its rules have
// changed, so only a pull request whose diff may have moved is woken here.
func (d *delivery) moveBase(ctx context.Context, tx *store.Tx, branch string, pulls []store.PullSummary) error {
	pushed := map[pr.SHA]bool{}
	for _, commit := range d.Commits {
		pushed[commit.ID] = true
	}
	if !d.Forced && len(d.Commits) < listedCommits {
		pulls = slices.DeleteFunc(pulls, func(pull store.PullSummary) bool {
			return !slices.ContainsFunc(pull.FirstCommits, func(c pr.SHA) bool { return pushed[c] })
		})
	}
	if err := tx.WakePulls(ctx, d.cause, pulls); err != nil {
		return err
	}
	if err := tx.SaveBranchMove(ctx, d.Repository.ID, store.BranchMove{Name: branch, Before: d.Before, After: d.After, SeenAt: d.cause.At}); err != nil {
		return err
	}
	if branch == d.Repository.DefaultBranch {
		return d.checkRules(ctx, tx)
	}
	return tx.Wake(ctx, d.cause, store.BranchKey(d.Repository.ID, branch))
}

// noteGatedPush keeps a push to a gated branch until it is known whether it was a merge.
// Until the repository's contract has been read, any branch may be gated.
func (d *delivery) noteGatedPush(ctx context.Context, tx *store.Tx, branch string) error {
	repo, err := tx.Repository(ctx, d.Repository.ID)
	if errors.Is(err, store.ErrNotFound) || isNoCommit(d.Before) || isNoCommit(d.After) {
		return nil
	}
	if err != nil || (branch != d.Repository.DefaultBranch && repo.GatedBranches != nil &&
		!slices.ContainsFunc(repo.GatedBranches, func(pattern string) bool { return policy.MatchBranch(pattern, branch) })) {
		return err
	}
	title, _, _ := strings.Cut(d.HeadCommit.Message, "\n")
	if err := tx.SaveGatedPush(ctx, repo.ID, branch, store.GatedPush{
		Before: d.Before, After: d.After, At: d.cause.At, By: d.Sender.person(), Forced: d.Forced, Title: policy.Redact(title), Pending: true, SeenAt: d.cause.At,
	}); err != nil {
		return err
	}
	return tx.Wake(ctx, d.cause.With(store.PriorityBulk), store.PushKey(repo.ID, branch))
}

// isNoCommit reports whether a push's SHA is the zeros of a branch that is created or deleted.
func isNoCommit(sha pr.SHA) bool { return strings.Trim(string(sha), "0") == "" }
