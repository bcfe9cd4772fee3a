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
	"github.com/approval-gate/approval-gate/app/server/store"
)

// An installation spends on revisits, and on reading merge queues, one read for
// each revisitCost of the sweep's interval: 300 an hour.
const (
	revisitCost = 12 * time.Second
	minRevisits = 3
)

// fewRepositories is the size up to which a sweep checks an installation's numbering ahead of need.
const fewRepositories = 10

// sweep makes up for webhooks that never came: it has every installation swept.
func (j *job) sweep(ctx context.Context) error {
	installations, err := j.App.Installations(ctx)
	if j.unavailable(err) {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("only the installations that webhooks told of are swept")
	} else if err != nil {
		return fmt.Errorf("list the installations: %w", err)
	}
	ids, err := j.DB.Installations(ctx)
	if err != nil {
		return err
	}
	for _, installation := range installations {
		if !installation.Suspended() {
			ids = append(ids, installation.ID)
		}
	}
	slices.Sort(ids)
	return j.DB.Write(ctx, func(tx *store.Tx) error {
		for _, installation := range installations {
			if err := tx.AddInstallation(ctx, installation.ID, installation.CreatedAt); err != nil {
				return err
			}
		}
		for _, id := range slices.Compact(ids) {
			if err := tx.Wake(ctx, j.lease.Cause, store.InstallationKey(id)); err != nil {
				return err
			}
		}
		return tx.Prune(ctx, j.Now())
	})
}

func (j *job) sweepInstallation(ctx context.Context) error {
	id, err := strconv.ParseInt(j.lease.Subject, 10, 64)
	if err != nil {
		return err
	}
	client := j.App.Installation(id)
	known, err := j.DB.ActiveRepositories(ctx, id)
	if err != nil {
		return err
	}
	repos, err := client.Repositories(ctx)
	if gone := j.keepsFailing() && errors.Is(err, github.ErrGone); err != nil && !gone {
		return fmt.Errorf("list the repositories: %w", err)
	}
	if err := j.syncRepositories(ctx, id, known, repos); err != nil || len(repos) == 0 {
		return err
	}
	surveys, unread := client.Survey(ctx, repos)
	var revisits []store.PullSummary
	var queues []mergeQueue
	for _, survey := range surveys {
		found, err := j.compare(ctx, survey)
		if err != nil {
			return err
		}
		revisits, queues = append(revisits, found.revisits...), append(queues, found.queues...)
	}
	if unread != nil && (len(surveys) == 0 || !j.keepsFailing()) {
		return unread
	}
	if unread != nil {
		zerolog.Ctx(ctx).Warn().Err(unread).Msg("some repositories are left to the next sweep")
	}
	if j.checkReserve(ctx, repos[0], true) != nil {
		return nil //nolint:nilerr // the rest can be left to a later sweep
	}
	allowance := max(minRevisits, int(j.SweepInterval/revisitCost))
	return errors.Join(j.sweepQueues(ctx, queues, allowance), j.revisit(ctx, revisits, allowance), j.checkNumberingEarly(ctx, id, len(repos)))
}

// checkNumberingEarly spares the first evaluation in each of a small installation's repositories one read.
func (j *job) checkNumberingEarly(ctx context.Context, installation int64, size int) error {
	if size > fewRepositories {
		return nil
	}
	repos, err := j.DB.ActiveRepositories(ctx, installation)
	for _, repo := range repos {
		_ = j.checkNumbering(ctx, repo) // whichever evaluation needs it tries again
	}
	return err
}

// syncRepositories makes the store agree with what the installation holds.
func (j *job) syncRepositories(ctx context.Context, installation int64, known []store.Repository, repos []github.Repo) error {
	installedAt, err := j.DB.InstalledAt(ctx, installation)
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
	return j.DB.Write(ctx, func(tx *store.Tx) error {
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
func (j *job) revisit(ctx context.Context, pulls []store.PullSummary, allowance int) error {
	slices.SortStableFunc(pulls, func(a, b store.PullSummary) int { return a.EvaluatedAt.Compare(b.EvaluatedAt) })
	return j.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.Wake(ctx, store.Cause{At: j.Now(), Priority: store.PriorityBulk}, pullKeys(pulls[:min(len(pulls), allowance)])...)
	})
}

// sweepQueues reads some merge queues: first in repositories known to use one, then others at random.
func (j *job) sweepQueues(ctx context.Context, queues []mergeQueue, allowance int) error {
	using, err := j.DB.UsingQueues(ctx)
	if err != nil {
		return err
	}
	rank := func(q mergeQueue) int { return min(slices.Index(using, q.repo.ID), 0) }
	rand.Shuffle(len(queues), func(i, j int) { queues[i], queues[j] = queues[j], queues[i] })
	slices.SortStableFunc(queues, func(a, b mergeQueue) int { return rank(b) - rank(a) })
	for _, q := range queues[:min(len(queues), allowance)] {
		// Failing the sweep would repeat all of it; the next one tries again.
		if err := j.findGroups(ctx, q); err != nil {
			zerolog.Ctx(ctx).Warn().Err(err).Stringer("repository", q.repo).Msg("merge queue not read")
		}
	}
	return nil
}
