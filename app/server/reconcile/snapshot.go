package reconcile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"sync"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks"
)

var errNoPull = errors.New("GitHub does not have the pull request")

// readSnapshot reads all that the verdict can depend on, except facts that only
// the evaluation can name.
func (l *look) readSnapshot(ctx context.Context) error {
	comparison, err := l.readFirstRound(ctx)
	if err != nil {
		return err
	}
	if err := l.checkFreshness(); err != nil {
		return err
	}
	s := &l.snapshot
	s.Pull, s.DefaultBranch, s.Thread, s.Facts = l.read.Pull, l.read.DefaultBranch, l.read.Thread, l.read.Facts
	s.Nonce, s.Lot, s.Idle = rand.Text()[:16], mathrand.Float64(), l.idle()

	contracts, err := l.readGovernance(ctx)
	if err != nil {
		return err
	}
	l.contracts = &contracts
	if err := l.readDiff(ctx, contracts, comparison); err != nil {
		return err
	}
	switch s.Pull.State {
	case checks.Open:
		return errors.Join(l.readPushes(ctx), l.readQueue(ctx))
	case checks.Merged:
		return l.readMergedCheck(ctx)
	default:
		return nil
	}
}

// readFirstRound reads the pull request, and beside it whatever the last look
// and the webhooks suggest will be needed.
func (l *look) readFirstRound(ctx context.Context) (comparison *github.Comparison, err error) {
	var analysisErr, numberingErr error
	var reads sync.WaitGroup
	if query, likely := l.likelyComparison(); likely {
		// A wrong guess is harmless: readDiff checks it, and asks again.
		reads.Go(func() { comparison, _ = l.github.Compare(ctx, query) })
	}
	reads.Go(func() { l.analysis, analysisErr = l.DB.Analysis(ctx, l.id) })
	reads.Go(func() { numberingErr = l.checkNumbering(ctx, l.repo) })

	l.read, err = l.github.ReadPull(ctx, github.PullQuery{
		Number: l.id.Number, CommentsAfter: l.history.Memory.LastComment, WithText: !l.files.warm(l.repo.ID),
		Wanted: checks.Expect(l.history, l.snapshot.Signals),
	})
	reads.Wait()
	if errors.Is(err, github.ErrNotFound) {
		return nil, errNoPull
	}
	if err != nil {
		return nil, fmt.Errorf("read the pull request: %w", err)
	}
	if unavailable(l.lease, numberingErr) {
		zerolog.Ctx(ctx).Warn().Err(numberingErr).Msg("ids follow on from the database alone")
		l.counter(l.repo.ID).trust()
		numberingErr = nil
	}
	return comparison, errors.Join(analysisErr, numberingErr)
}

// idle reports whether nothing has happened on the pull request since before gating began.
func (l *look) idle() bool {
	recall := l.stored.Recall
	return recall.Resting && recall.Touches == l.stored.Touches && recall.UpdatedAt.Equal(l.read.Pull.UpdatedAt) &&
		!slices.ContainsFunc(l.read.Thread.Comments, func(c checks.Comment) bool { return c.Own })
}

// readPushes finds who pushed. GitHub is asked only about pushes that no webhook told of.
func (l *look) readPushes(ctx context.Context) error {
	s, seen := &l.snapshot, l.history.Memory.Head
	if seen == s.Pull.Head {
		seen = "" // its own push may be the one to find
	}
	pushes, err := l.DB.Pushes(ctx, l.id, s.Diff.Commits)
	if err != nil {
		return err
	}
	if l.mayHaveMissed(pushes) {
		newestFirst, err := l.github.Pushes(ctx, l.read.HeadRepo, l.read.HeadRef)
		if err != nil {
			return fmt.Errorf("read who pushed: %w", err)
		}
		for _, push := range newestFirst {
			ours := slices.ContainsFunc(s.Diff.Commits, func(c checks.Commit) bool { return c.SHA == push.After })
			if push.After == seen {
				break
			}
			if ours || seen != "" {
				l.foundPushes = append(l.foundPushes, push)
			}
		}
	}
	// A push past the head that was read waits for the look that can see what it changed.
	s.Pushes = slices.DeleteFunc(slices.Concat(pushes, l.foundPushes), func(p checks.Push) bool {
		return p.After != s.Pull.Head && leads(pushes, s.Pull.Head, p.After) && !leads(pushes, p.After, s.Pull.Head)
	})
	return nil
}

// mayHaveMissed reports whether the head got where it is by a push other than those known.
func (l *look) mayHaveMissed(known []checks.Push) bool {
	head, hint, memory := l.snapshot.Pull.Head, l.stored.Hint, l.history.Memory
	if memory.Head != "" && memory.Head != head {
		return !leads(known, memory.Head, head)
	}
	// GitHub's list of pushes may have been behind when the head was first seen.
	if memory.Head == head && (l.stored.LookedAt.Sub(memory.HeadSince) > checks.ReadsCatchUp ||
		slices.ContainsFunc(known, func(p checks.Push) bool { return p.After == head })) {
		return false
	}
	// The read is spared if a webhook other than a push's named this head.
	return hint.Head != head || hint.Shape == "" || hint.Left != ""
}

// leads reports whether the pushes form a way from one commit to another.
func leads(pushes []checks.Push, from, to checks.SHA) bool {
	reached := []checks.SHA{from}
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
func (l *look) readQueue(ctx context.Context) error {
	if !l.stored.Queued {
		return nil
	}
	entries, err := l.github.MergeQueue(ctx, l.snapshot.Pull.Base)
	if err != nil && !unavailable(l.lease, err) {
		return fmt.Errorf("read the merge queue: %w", err)
	}
	l.snapshot.Queued = slices.ContainsFunc(entries, func(e github.QueueEntry) bool { return e.Pull == l.id.Number })
	return nil
}

// readMergedCheck asks GitHub, not the store, whether the merge was green.
func (l *look) readMergedCheck(ctx context.Context) error {
	s := &l.snapshot
	if l.history.Memory.MergeLogged {
		return nil
	}
	name := l.stored.Check
	if name == "" || l.stored.Base != s.Pull.Base {
		name = s.Contracts.CheckName(s.Pull.Base, s.DefaultBranch)
	}
	run, err := l.github.LatestCheck(ctx, s.Pull.Head, name, l.read.MergedAt)
	if err != nil {
		return fmt.Errorf("read the merged commit's check: %w", err)
	}
	s.MergedGreen = run != nil && run.Conclusion == checks.Success
	return nil
}
