package intake

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
)

// listedCommits is the most that a push's payload lists.
const listedCommits = 2048

func (d *delivery) stored(r repository, gatedSince time.Time) store.Repository {
	owner, _, _ := strings.Cut(r.FullName, "/")
	return store.Repository{ID: r.ID, Installation: d.Installation.ID, NodeID: r.NodeID, Owner: owner, Name: r.Name, GatedSince: gatedSince}
}

// saveRepository records a repository that is new or back. It leaves a known one
// alone, since a late delivery may carry an old name or installation.
func (d *delivery) saveRepository(ctx context.Context, tx *store.Tx) error {
	known, err := tx.Repository(ctx, d.Repository.ID)
	if errors.Is(err, store.ErrNotFound) || (err == nil && (!known.Active || known.Installation < d.Installation.ID)) {
		return tx.SaveRepository(ctx, d.stored(d.Repository, time.Time{}))
	}
	return err
}

// inKnownRepository is for a payload without an installation, which GitHub does not promise to name.
func (d *delivery) inKnownRepository(w write) write {
	return func(ctx context.Context, tx *store.Tx) error {
		known, err := tx.Repository(ctx, d.Repository.ID)
		if err == nil && known.Active {
			d.Installation.ID = known.Installation
			return w(ctx, tx)
		}
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		return err
	}
}

func (d *delivery) push() write {
	name, isBranch := strings.CutPrefix(d.Ref, "refs/heads/")
	if !isBranch || strings.HasPrefix(name, "gh-readonly-queue/") {
		return nil
	}
	return func(ctx context.Context, tx *store.Tx) error {
		keys, err := d.movedUnder(ctx, tx, name)
		if err != nil {
			return err
		}
		if err := tx.Wake(ctx, d.cause, keys...); err != nil {
			return err
		}
		if len(keys) > 0 || name == d.Repository.DefaultBranch {
			return tx.SaveBranchMove(ctx, d.Repository.ID, store.BranchMove{Name: name, Before: d.Before, After: d.After, SeenAt: d.cause.At})
		}
		// Whoever pushes to a branch contributes to the pull request opened from it later.
		push := checks.Push{Before: d.Before, After: d.After, By: d.Sender.person()}
		return tx.AddPush(ctx, store.PullID{Repository: d.Repository.ID}, push, d.cause.At)
	}
}

// movedUnder returns the work that a push to a base branch calls for.
func (d *delivery) movedUnder(ctx context.Context, tx *store.Tx, branch string) ([]store.Key, error) {
	isDefault := branch == d.Repository.DefaultBranch
	pulls, err := tx.OpenInto(ctx, d.Repository.ID, branch)
	if err != nil {
		return nil, err
	}
	pushed := map[checks.SHA]bool{}
	for _, commit := range d.Commits {
		pushed[commit.ID] = true
	}
	var keys []store.Key
	for _, pull := range pulls {
		// On the default branch one survey tells whether the governing files changed, so
		// only a pull request whose diff may have moved needs a look of its own.
		moved := d.Forced || len(d.Commits) >= listedCommits || slices.ContainsFunc(pull.FirstCommits, func(c checks.SHA) bool { return pushed[c] })
		if moved || !isDefault {
			keys = append(keys, pull.Key(store.KindPull))
		}
	}
	if !isDefault {
		return keys, nil
	}
	surveys, err := tx.WithOpenPulls(ctx, d.Installation.ID, d.reach())
	return append(keys, surveys...), err
}

// reach is the repository whose contract this one holds, or 0 for all the installation's.
func (d *delivery) reach() int64 {
	if d.Repository.Name == github.OrganizationRepository {
		return 0
	}
	return d.Repository.ID
}

func (d *delivery) rights() write {
	if d.Action == "member_invited" {
		return nil
	}
	return d.wake(func(ctx context.Context, tx *store.Tx) ([]store.Key, error) {
		return tx.WatchingRights(ctx, d.Installation.ID, d.Repository.ID)
	})
}

func (d *delivery) repositoryChange() write {
	survey := d.wake(func(ctx context.Context, tx *store.Tx) ([]store.Key, error) {
		keys, err := tx.WithOpenPulls(ctx, d.Installation.ID, d.reach())
		return append(keys, store.RepositoryKey(d.Repository.ID)), err
	})
	return inOrder(func(ctx context.Context, tx *store.Tx) error {
		if d.Action == "deleted" && d.Repository.Name == github.OrganizationRepository {
			// Deleting it is the one way for a floor to end unseen.
			if err := tx.SetFloor(ctx, d.Installation.ID, false); err != nil {
				return err
			}
		}
		if d.Action == "deleted" || d.Action == "archived" {
			return tx.Deactivate(ctx, d.Repository.ID)
		}
		return tx.SaveRepository(ctx, d.stored(d.Repository, d.cause.At))
	}, survey, d.rights())
}

// installation has the installation swept: that, not the payload, says what it holds now.
func (d *delivery) installation() write {
	return func(ctx context.Context, tx *store.Tx) error {
		added := d.Added
		if d.Action == "created" {
			added = d.Repositories
		}
		for _, r := range added {
			if err := tx.SaveRepository(ctx, d.stored(r, d.cause.At)); err != nil {
				return err
			}
		}
		return tx.Wake(ctx, d.cause, store.InstallationKey(d.Installation.ID))
	}
}
