package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"math"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrations embed.FS

const latestFormat = math.MaxInt64

// migrate applies River's migrations, and ours up to a format.
func (db *DB) migrate(ctx context.Context, upTo int64) error {
	dialect := goose.DialectSQLite3
	if db.Shared {
		dialect = goose.DialectPostgres
		unlock, err := db.lockMigrations(ctx)
		if err != nil {
			return err
		}
		defer unlock()
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	ours, err := goose.NewProvider(dialect, db.writer, files,
		goose.WithGoMigrations(goose.NewGoMigration(4, &goose.GoFunc{RunTx: db.moveTimersToRiver}, nil)))
	if err != nil {
		return err
	}
	current, known, err := ours.GetVersions(ctx)
	if err != nil {
		return err
	}
	if upTo != latestFormat {
		current = max(current, upTo)
	}
	if current > known {
		return fmt.Errorf("its format (%d) is newer than this program knows (%d): run a newer approval-gate", current, known)
	}
	rivers, err := rivermigrate.New(db.driver.Driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := rivers.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = ours.UpTo(ctx, upTo)
	return err
}

// moveTimersToRiver is migration 004. It is in Go because River's columns differ between the engines.
func (db *DB) moveTimersToRiver(ctx context.Context, sqlTx *sql.Tx) error {
	tx := db.newTx(sqlTx)
	jobs, err := list(ctx, tx.Queries, func(j *Job) []any { return append(keyColumns(&j.Work), &j.Failures, asTime(&j.At)) },
		`SELECT kind, repository_id, subject, failures, due_at FROM work WHERE due_at > 0 AND kind <> 'sweep' ORDER BY due_at`)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `
		DELETE FROM river_job;
		DELETE FROM work WHERE kind = 'sweep';
		DROP INDEX work_by_due;
		ALTER TABLE work DROP COLUMN due_at;
		ALTER TABLE work DROP COLUMN queued_until;
		-- The River job that may claim the work, 0 for none, and how urgent it is.
		ALTER TABLE work ADD COLUMN job BIGINT NOT NULL DEFAULT 0;
		ALTER TABLE work ADD COLUMN priority INTEGER NOT NULL DEFAULT 0;
		CREATE INDEX work_by_job ON work (job) WHERE job > 0;

		-- What a change to the contract, CODEOWNERS or teams is compared with. Empty: the pull request is read again.
		ALTER TABLE pulls ADD COLUMN contracts_digest TEXT NOT NULL DEFAULT '';
		ALTER TABLE pulls ADD COLUMN owners_digest TEXT NOT NULL DEFAULT '';
		ALTER TABLE pulls ADD COLUMN owners_tip TEXT NOT NULL DEFAULT '';
		ALTER TABLE pulls ADD COLUMN rights TEXT NOT NULL DEFAULT 'null';

		-- The patterns of the branches that the contracts gate; null until they are read.
		ALTER TABLE repositories ADD COLUMN gated_branches TEXT NOT NULL DEFAULT 'null';
		-- Pushes to gated branches. A pending one is yet to be told from a merge.
		CREATE TABLE gated_pushes (
			repository_id BIGINT NOT NULL,
			branch        TEXT NOT NULL,
			after_sha     TEXT NOT NULL,
			before_sha    TEXT NOT NULL,
			pending       BOOLEAN NOT NULL,
			seen_at       BIGINT NOT NULL,
			data          TEXT NOT NULL,
			PRIMARY KEY (repository_id, branch, after_sha, before_sha)
		);

		-- Detectors have changed, and two builds from source can have the same version.
		UPDATE analyses SET data = REPLACE(data, '{"program":"', '{"program":"format 3 ')`); err != nil {
		return err
	}
	return tx.insertJobs(ctx, jobs)
}

// lockMigrations makes replicas that start together take turns.
func (db *DB) lockMigrations(ctx context.Context) (unlock func(), err error) {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return nil, err
	}
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if err := locker.SessionLock(ctx, conn); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return func() {
		_ = locker.SessionUnlock(ctx, conn)
		_ = conn.Close()
	}, nil
}

// format is the number of the last migration that the database has had.
func (q Queries) format(ctx context.Context) (int64, error) {
	return one(ctx, q, oneColumn[int64], `SELECT MAX(version_id) FROM goose_db_version`)
}
