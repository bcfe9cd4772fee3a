package reconcile

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
)

// An installation spends on revisits, and on reading merge queues, one read for
// each revisitCost of the sweep's interval: 300 an hour.
const (
	revisitCost = 12 * time.Second
	minRevisits = 3
)

const fewRepositories = 10

// sweep makes up for webhooks that never came: it has every installation swept.
func (r *reconciler) sweep(ctx context.Context, lease store.Lease) (queue.Result, error) {
	var result queue.Result
	installations, err := r.App.Installations(ctx)
	if unavailable(lease, err) {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("only the installations that webhooks told of are swept")
	} else if err != nil {
		return pause(ctx, result, fmt.Errorf("list the installations: %w", err), 0)
	}
	ids, err := r.DB.Installations(ctx)
	if err != nil {
		return result, err
	}
	for _, installation := range installations {
		if !installation.Suspended() {
			ids = append(ids, installation.ID)
		}
	}
	slices.Sort(ids)
	return result, r.DB.Write(ctx, func(tx *store.Tx) error {
		for _, installation := range installations {
			if err := tx.AddInstallation(ctx, installation.ID, installation.CreatedAt); err != nil {
				return err
			}
		}
		for _, id := range slices.Compact(ids) {
			if err := tx.Wake(ctx, lease.Cause, store.InstallationKey(id)); err != nil {
				return err
			}
		}
		return tx.Prune(ctx, r.Now())
	})
}

func (r *reconciler) sweepInstallation(ctx context.Context, lease store.Lease) (queue.Result, error) {
	id, err := strconv.ParseInt(lease.Subject, 10, 64)
	if err != nil {
		return queue.Result{}, err
	}
	return pause(ctx, queue.Result{}, r.surveyInstallation(ctx, id, lease), resumeSweep)
}

func (r *reconciler) surveyInstallation(ctx context.Context, id int64, lease store.Lease) error {
	client := r.App.Installation(id)
	known, err := r.DB.ActiveRepositories(ctx, id)
	if err != nil {
		return err
	}
	repos, err := client.Repositories(ctx)
	if gone := keepsFailing(lease) && errors.Is(err, github.ErrGone); err != nil && !gone {
		return fmt.Errorf("list the repositories: %w", err)
	}
	if err := r.syncRepositories(ctx, id, known, repos); err != nil || len(repos) == 0 {
		return err
	}
	surveys, unread := client.Survey(ctx, repos)
	var revisits []store.PullSummary
	var queues []mergeQueue
	for _, survey := range surveys {
		found, err := r.compare(ctx, survey)
		if err != nil {
			return err
		}
		revisits, queues = append(revisits, found.revisits...), append(queues, found.queues...)
	}
	if unread != nil && (len(surveys) == 0 || !keepsFailing(lease)) {
		return unread
	}
	if unread != nil {
		zerolog.Ctx(ctx).Warn().Err(unread).Msg("some repositories are left to the next sweep")
	}
	if r.checkReserve(ctx, repos[0], true) != nil {
		return nil //nolint:nilerr // the rest can be left to a later sweep
	}
	allowance := max(minRevisits, int(r.SweepInterval/revisitCost))
	return errors.Join(r.sweepQueues(ctx, queues, allowance), r.revisit(ctx, revisits, allowance), r.checkNumberingEarly(ctx, id, len(repos)))
}

// checkNumberingEarly spares the first evaluation in each of a small installation's repositories one read.
func (r *reconciler) checkNumberingEarly(ctx context.Context, installation int64, size int) error {
	if size > fewRepositories {
		return nil
	}
	repos, err := r.DB.ActiveRepositories(ctx, installation)
	for _, repo := range repos {
		_ = r.checkNumbering(ctx, repo) // whichever evaluation needs it tries again
	}
	return err
}

// syncRepositories makes the store agree with what the installation holds.
func (r *reconciler) syncRepositories(ctx context.Context, installation int64, known []store.Repository, repos []github.Repo) error {
	installedAt, err := r.DB.InstalledAt(ctx, installation)
	if err != nil {
		return err
	}
	unlisted := make(map[int64]store.Repository, len(known))
	for _, repo := range known {
		unlisted[repo.ID] = repo
	}
	var changed []store.Repository
	for _, repo := range repos {
		if onGitHub(unlisted[repo.ID]) != repo {
			changed = append(changed, store.Repository{
				ID: repo.ID, Installation: installation, NodeID: repo.NodeID, Owner: repo.Owner, Name: repo.Name, GatedSince: installedAt,
			})
		}
		delete(unlisted, repo.ID)
	}
	return r.DB.Write(ctx, func(tx *store.Tx) error {
		for _, repo := range changed {
			if err := tx.SaveRepository(ctx, repo); err != nil {
				return err
			}
		}
		for _, repo := range unlisted {
			if err := deactivate(ctx, tx, repo); err != nil {
				return err
			}
		}
		return nil
	})
}

// revisit wakes the pull requests that have gone longest without an evaluation.
func (r *reconciler) revisit(ctx context.Context, pulls []store.PullSummary, allowance int) error {
	slices.SortStableFunc(pulls, func(a, b store.PullSummary) int { return a.EvaluatedAt.Compare(b.EvaluatedAt) })
	return r.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.Wake(ctx, store.Cause{At: r.Now(), Priority: store.PriorityBulk}, pullKeys(pulls[:min(len(pulls), allowance)])...)
	})
}

// sweepQueues reads some merge queues: first in repositories known to use one, then others at random.
func (r *reconciler) sweepQueues(ctx context.Context, queues []mergeQueue, allowance int) error {
	using, err := r.DB.UsingQueues(ctx)
	if err != nil {
		return err
	}
	rank := func(q mergeQueue) int { return min(slices.Index(using, q.repo.ID), 0) }
	rand.Shuffle(len(queues), func(i, j int) { queues[i], queues[j] = queues[j], queues[i] })
	slices.SortStableFunc(queues, func(a, b mergeQueue) int { return rank(b) - rank(a) })
	for _, q := range queues[:min(len(queues), allowance)] {
		// Failing the sweep would repeat all of it; the next one tries again.
		if err := r.findGroups(ctx, q); err != nil {
			zerolog.Ctx(ctx).Warn().Err(err).Stringer("repository", q.repo).Msg("merge queue not read")
		}
	}
	return nil
}
