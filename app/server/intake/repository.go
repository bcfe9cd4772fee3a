package intake

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
)

func (d *delivery) stored(r repository, gatedSince time.Time) store.Repository {
	owner, _, _ := strings.Cut(r.FullName, "/")
	return store.Repository{ID: r.ID, Installation: d.Installation.ID, NodeID: r.NodeID, Owner: owner, Name: r.Name, GatedSince: gatedSince}
}

// saveRepository records a repository that is new or back. It leaves a known one
// alone, since a late delivery may carry an old name or installation.
func (d *delivery) saveRepository(ctx context.Context, tx *store.Tx) error {
	known, err := tx.Repository(ctx, d.Repository.ID)
	if errors.Is(err, store.ErrNotFound) || (err == nil && (!known.Active || known.Installation < d.Installation.ID)) {
		return d.save(ctx, tx, time.Time{})
	}
	return err
}

// save records the delivery's repository. If another is stored under its name, that one
// was renamed or deleted, and a sweep finds out which.
func (d *delivery) save(ctx context.Context, tx *store.Tx, gatedSince time.Time) error {
	repo := d.stored(d.Repository, gatedSince)
	if err := tx.SaveRepository(ctx, repo); err != nil {
		return err
	}
	if taken, err := tx.SharesName(ctx, repo); err != nil || !taken {
		return err
	}
	return tx.Wake(ctx, d.cause, store.InstallationKey(d.Installation.ID))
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

// checkRules wakes the work of checking the rules of the repositories whose contract this one holds.
// For more than one repository it is bulk work.
func (d *delivery) checkRules(ctx context.Context, tx *store.Tx) error {
	governed := d.Repository.ID
	if d.Repository.Name == github.OrganizationRepository {
		governed = 0 // all of them
	}
	keys, err := tx.WithOpenPulls(ctx, d.Installation.ID, governed)
	if err != nil {
		return err
	}
	if len(keys) > 1 {
		return tx.Wake(ctx, d.cause.With(store.PriorityBulkGreen), keys...)
	}
	return tx.Wake(ctx, d.cause, keys...)
}

func (d *delivery) repositoryChange() write {
	record := func(ctx context.Context, tx *store.Tx) error {
		if d.Action == "deleted" && d.Repository.Name == github.OrganizationRepository {
			// Deleting it is the one way for a floor to end unseen.
			if err := tx.SetFloor(ctx, d.Installation.ID, false); err != nil {
				return err
			}
		}
		if d.Action == "deleted" || d.Action == "archived" {
			return tx.Deactivate(ctx, d.Repository.ID)
		}
		if err := d.save(ctx, tx, d.cause.At); err != nil {
			return err
		}
		return tx.Wake(ctx, d.cause, store.RepositoryKey(d.Repository.ID))
	}
	if d.Action == "edited" {
		return inOrder(record, d.checkRules) // such as its description or its default branch
	}
	return inOrder(record, d.checkRules, d.rights(store.RightsChange{}))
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
