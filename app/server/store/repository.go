package store

import (
	"context"
	"fmt"
	"time"
)

// Repository is a repository the App is or was installed on.
type Repository struct {
	ID           int64
	Installation int64
	NodeID       string
	Owner        string
	Name         string
	// Active is cleared when the App can no longer work in it.
	Active bool
	// GatedSince is when the App was given the repository, until its first survey.
	GatedSince time.Time
	// WatchedSince is since when every pull request that merges is known; zero until its first survey.
	WatchedSince time.Time
	// IDYear and IDNumber are the last decision id issued.
	IDYear     int
	IDNumber   int
	NumberedAt time.Time
	// GatedBranches are the contracts' patterns of gated branches, besides the default; nil until they are read.
	GatedBranches []string
}

// FullName is owner/name.
func (r Repository) FullName() string { return r.Owner + "/" + r.Name }

// Surveyed reports whether it has had a survey since the App was last given it.
func (r Repository) Surveyed() bool { return r.GatedSince.IsZero() && !r.WatchedSince.IsZero() }

const repositoryFields = `id, installation_id, node_id, owner, name, active, gated_since, watched_since, id_year, id_number, numbered_at, gated_branches`

func repositoryColumns(r *Repository) []any {
	return []any{
		&r.ID, &r.Installation, &r.NodeID, &r.Owner, &r.Name, &r.Active, asTime(&r.GatedSince), asTime(&r.WatchedSince),
		&r.IDYear, &r.IDNumber, asTime(&r.NumberedAt), asJSON(&r.GatedBranches),
	}
}

// Repository returns one repository, or ErrNotFound.
func (q Queries) Repository(ctx context.Context, id int64) (Repository, error) {
	return one(ctx, q, repositoryColumns, `SELECT `+repositoryFields+` FROM repositories WHERE id = $1`, id)
}

// ActiveRepositories returns those that an installation can work in.
func (q Queries) ActiveRepositories(ctx context.Context, installation int64) ([]Repository, error) {
	return list(ctx, q, repositoryColumns,
		`SELECT `+repositoryFields+` FROM repositories WHERE installation_id = $1 AND active ORDER BY id`, installation)
}

// LockRepository returns the repository, and makes every other transaction that
// issues ids or uses up approvals in it wait for this one.
func (tx *Tx) LockRepository(ctx context.Context, id int64) (Repository, error) {
	return one(ctx, tx.Queries, repositoryColumns, `UPDATE repositories SET id_year = id_year WHERE id = $1 RETURNING `+repositoryFields, id)
}

// SaveRepository records a repository's name and installation, and makes it active.
// GatedSince counts only for one that was not active in that installation.
func (tx *Tx) SaveRepository(ctx context.Context, r Repository) error {
	// Reading first spares each webhook a wait for the lock on the row.
	known, err := tx.Repository(ctx, r.ID)
	if orZero(err) != nil || (known.Active && known.Installation == r.Installation && known.FullName() == r.FullName()) {
		return err
	}
	if err == nil && !known.Active {
		if err := tx.resumeParked(ctx, r.ID); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `
		INSERT INTO repositories (id, installation_id, node_id, owner, name, gated_since) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id) DO UPDATE SET installation_id = $2, node_id = $3, owner = $4, name = $5, active = TRUE,
			gated_since = CASE WHEN repositories.active AND repositories.installation_id = $2 THEN repositories.gated_since ELSE $6 END`,
		r.ID, r.Installation, r.NodeID, r.Owner, r.Name, millis(r.GatedSince))
}

// Rename records a repository's present owner and name.
func (tx *Tx) Rename(ctx context.Context, r Repository) error {
	return tx.exec(ctx, `UPDATE repositories SET owner = $2, name = $3 WHERE id = $1`, r.ID, r.Owner, r.Name)
}

// SharesName reports whether another active repository of the installation is stored under the same name.
func (q Queries) SharesName(ctx context.Context, r Repository) (bool, error) {
	return one(ctx, q, oneColumn[bool], `SELECT EXISTS (SELECT 1 FROM repositories
		WHERE installation_id = $1 AND active AND id <> $2 AND LOWER(name) = LOWER($3))`, r.Installation, r.ID, r.Name)
}

// Deactivate records that the App can no longer work in the repository. Its
// pull requests lose their digests, so that each is evaluated if it comes back.
func (tx *Tx) Deactivate(ctx context.Context, repository int64) error {
	if err := tx.exec(ctx, `UPDATE repositories SET active = FALSE, watched_since = 0 WHERE id = $1`, repository); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE pulls SET activity = '' WHERE repository_id = $1 AND state = 'open'`, repository)
}

// SetCounter records the last id issued, and that none on GitHub is higher.
func (tx *Tx) SetCounter(ctx context.Context, repository int64, year, number int, now time.Time) error {
	return tx.exec(ctx, `UPDATE repositories SET id_year = $2, id_number = $3, numbered_at = $4 WHERE id = $1`,
		repository, year, number, millis(now))
}

// SetGatedBranches records the patterns of the branches that the contracts gate.
func (tx *Tx) SetGatedBranches(ctx context.Context, repository int64, patterns []string) error {
	return tx.exec(ctx, `UPDATE repositories SET gated_branches = $2 WHERE id = $1`, repository, asJSON(&patterns))
}

// Installations returns those with an active repository.
func (q Queries) Installations(ctx context.Context) ([]int64, error) {
	return list(ctx, q, oneColumn[int64], `SELECT DISTINCT installation_id FROM repositories WHERE active`)
}

// HasFloor reports whether the organization had a floor when it was last readable.
func (q Queries) HasFloor(ctx context.Context, installation int64) (bool, error) {
	return oneOrZero(ctx, q, oneColumn[bool], `SELECT has_floor FROM installations WHERE id = $1`, installation)
}

// SetFloor records whether the organization has a floor.
func (tx *Tx) SetFloor(ctx context.Context, installation int64, has bool) error {
	return tx.exec(ctx, `INSERT INTO installations (id, has_floor) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET has_floor = $2`,
		installation, has)
}

// MarkSurveyed records that the pull requests open when gating began are known.
func (tx *Tx) MarkSurveyed(ctx context.Context, repository int64, at time.Time) error {
	return tx.exec(ctx, `UPDATE repositories SET gated_since = 0, watched_since = $2 WHERE id = $1`, repository, millis(at))
}

// AddInstallation records when an installation began, unless that is known.
func (tx *Tx) AddInstallation(ctx context.Context, id int64, createdAt time.Time) error {
	return tx.exec(ctx, `INSERT INTO installations (id, created_at) VALUES ($1, $2)
		ON CONFLICT (id) DO UPDATE SET created_at = $2 WHERE installations.created_at = 0`, id, millis(createdAt))
}

// InstalledAt returns when an installation began; zero if that is not known.
func (q Queries) InstalledAt(ctx context.Context, installation int64) (time.Time, error) {
	return oneOrZero(ctx, q, func(at *time.Time) []any { return []any{asTime(at)} }, `SELECT created_at FROM installations WHERE id = $1`, installation)
}

// InactiveWithEntries returns the repositories in the ledger that the App can no longer work in.
func (q Queries) InactiveWithEntries(ctx context.Context) ([]Repository, error) {
	return list(ctx, q, repositoryColumns, `SELECT `+repositoryFields+` FROM repositories
		WHERE NOT active AND EXISTS (SELECT 1 FROM ledger WHERE repository_id = repositories.id)`)
}

// RepositoriesNamed returns those last seen as owner/name. One that was deleted
// and made again is two.
func (q Queries) RepositoriesNamed(ctx context.Context, fullName string) ([]int64, error) {
	ids, err := list(ctx, q, oneColumn[int64], `SELECT id FROM repositories WHERE LOWER(owner || '/' || name) = LOWER($1)`, fullName)
	if err == nil && len(ids) == 0 {
		err = fmt.Errorf("the database knows no repository %q: give its present OWNER/NAME", fullName)
	}
	return ids, err
}
