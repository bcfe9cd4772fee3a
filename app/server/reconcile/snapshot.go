package reconcile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

var errNoPull = errors.New("GitHub does not have the pull request")

// readSnapshot reads all that the verdict can depend on, except facts that only
// the evaluation can name.
func (e *evaluation) readSnapshot(ctx context.Context) error {
	comparison, err := e.readFirstRound(ctx)
	if err != nil {
		return err
	}
	if err := e.checkFreshness(); err != nil {
		return err
	}
	s := &e.snapshot
	s.Pull, s.DefaultBranch, s.Thread, s.Facts = e.read.Pull, e.read.DefaultBranch, e.read.Thread, e.read.Facts
	s.Nonce, s.Random, s.Idle = rand.Text()[:16], mathrand.Float64(), e.idle()

	if err := e.followRename(ctx); err != nil {
		return err
	}
	if err := e.readGovernance(ctx); err != nil {
		return err
	}
	if err := e.readDiff(ctx, e.contracts.ContractFiles, comparison); err != nil {
		return err
	}
	switch s.Pull.State {
	case pr.Open:
		if err := e.checkLabels(); err != nil {
			return err
		}
		return errors.Join(e.readPushes(ctx), e.readQueue(ctx))
	case pr.Merged:
		return e.readMergedCheck(ctx)
	default:
		return nil
	}
}

// readFirstRound reads the pull request, and beside it whatever the last evaluation
// and the webhooks suggest will be needed.
func (e *evaluation) readFirstRound(ctx context.Context) (comparison *github.Comparison, err error) {
	reads, _ := github.NewGroup(ctx)
	if query, likely := e.likelyComparison(); likely {
		// A wrong guess is harmless: readDiff checks it, and asks again.
		reads.Go(func() error {
			comparison, _ = e.github.Compare(ctx, query)
			return nil
		})
	}
	reads.Go(func() (err error) {
		e.analysis, err = e.DB.Analysis(ctx, e.id)
		return err
	})
	reads.Go(func() error { return e.checkNumberingIfPossible(ctx) })

	e.read, err = e.github.ReadPull(ctx, github.PullQuery{
		Number: e.id.Number, CommentsAfter: e.history.Memory.LastComment, WithText: !e.recentOwners.Contains(e.repo.ID),
		Wanted: e.factsAhead(),
	})
	readsErr := reads.Wait()
	if errors.Is(err, github.ErrNotFound) {
		return nil, errNoPull
	}
	if err != nil {
		return nil, fmt.Errorf("read the pull request: %w", err)
	}
	return comparison, readsErr
}

// followRename stores the repository's present name, in case its webhook was lost.
func (e *evaluation) followRename(ctx context.Context) error {
	if e.repo.Owner == e.read.RepoOwner && e.repo.Name == e.read.RepoName {
		return nil
	}
	e.repo.Owner, e.repo.Name = e.read.RepoOwner, e.read.RepoName
	return e.DB.Write(ctx, func(tx *store.Tx) error { return tx.Rename(ctx, e.repo) })
}

// idle reports whether nothing has happened on the pull request since before gating began.
func (e *evaluation) idle() bool {
	last := e.stored.Last
	return last.Idle && last.Webhooks == e.stored.Webhooks && last.UpdatedAt.Equal(e.read.Pull.UpdatedAt) &&
		!slices.ContainsFunc(e.read.Thread.Comments, func(c pr.Comment) bool { return c.Own })
}

// readPushes finds who pushed. GitHub is asked only about pushes that no webhook told of.
func (e *evaluation) readPushes(ctx context.Context) error {
	s, seen := &e.snapshot, e.history.Memory.Head
	if seen == s.Pull.Head {
		seen = "" // its own push may be the one to find
	}
	pushes, err := e.DB.Pushes(ctx, e.id, s.Diff.Commits)
	if err != nil {
		return err
	}
	if e.mayHaveMissedPush(pushes) {
		newestFirst, err := e.github.Pushes(ctx, e.read.HeadRepo, e.read.HeadRef)
		if err != nil {
			return fmt.Errorf("read who pushed: %w", err)
		}
		for _, push := range newestFirst {
			ours := slices.ContainsFunc(s.Diff.Commits, func(c pr.Commit) bool { return c.SHA == push.After })
			if push.After == seen {
				break
			}
			if ours || seen != "" {
				e.foundPushes = append(e.foundPushes, push)
			}
		}
	}
	// A push past the head that was read waits for the evaluation that can see what it changed.
	s.Pushes = slices.DeleteFunc(slices.Concat(pushes, e.foundPushes), func(p pr.Push) bool {
		return p.After != s.Pull.Head && connects(pushes, s.Pull.Head, p.After) && !connects(pushes, p.After, s.Pull.Head)
	})
	return nil
}

// mayHaveMissedPush reports whether the head got where it is by a push other than those known.
func (e *evaluation) mayHaveMissedPush(known []pr.Push) bool {
	head, hint, memory := e.snapshot.Pull.Head, e.stored.Hint, e.history.Memory
	if memory.Head != "" && memory.Head != head {
		return !connects(known, memory.Head, head)
	}
	// GitHub's list of pushes may have been behind when the head was first seen.
	if memory.Head == head && (e.stored.EvaluatedAt.Sub(memory.HeadSince) > pr.ReadsCatchUp ||
		slices.ContainsFunc(known, func(p pr.Push) bool { return p.After == head })) {
		return false
	}
	// The read is spared if a webhook other than a push's named this head.
	return hint.Head != head || hint.Digest == "" || hint.Left != ""
}

// connects reports whether the pushes form a chain from one commit to another.
func connects(pushes []pr.Push, from, to pr.SHA) bool {
	reached := []pr.SHA{from}
	for i := 0; i < len(reached) && !slices.Contains(reached, to); i++ {
		for _, push := range pushes {
			if push.Before == reached[i] && !slices.Contains(reached, push.After) {
				reached = append(reached, push.After)
			}
		}
	}
	return slices.Contains(reached, to)
}

// readQueue confirms that a pull request said to be in the merge queue still is.
func (e *evaluation) readQueue(ctx context.Context) error {
	if !e.stored.Queued {
		return nil
	}
	entries, err := e.github.MergeQueue(ctx, e.snapshot.Pull.Base)
	if err != nil && !e.unavailable(err) {
		return fmt.Errorf("read the merge queue: %w", err)
	}
	e.snapshot.Queued = slices.ContainsFunc(entries, func(entry github.QueueEntry) bool { return entry.Pull == e.id.Number })
	return nil
}

// readMergedCheck asks GitHub, not the store, whether the merge was green.
func (e *evaluation) readMergedCheck(ctx context.Context) error {
	s := &e.snapshot
	if e.history.Memory.MergeLogged {
		return nil
	}
	name := e.stored.Check
	if name == "" || e.stored.Base != s.Pull.Base {
		name = s.Contracts.CheckName(s.Pull.Base, s.DefaultBranch)
	}
	run, err := e.github.LatestCheck(ctx, s.Pull.Head, name, e.read.MergedAt)
	if err != nil {
		return fmt.Errorf("read the merged commit's check: %w", err)
	}
	s.MergedGreen = run != nil && run.Conclusion == verdict.Success
	return nil
}
