package store

import (
	"context"
	"database/sql"
)

// contractsFormat is the migration that added the table of contracts.
const contractsFormat = 7

// Contract is a repository's own approval.yml. It is zero if there is no valid one.
type Contract struct {
	Path string `json:"path"`
	Blob string `json:"blob"`
	Text []byte `json:"text"`
}

// KeepContract stores the contract that a repository has now. It writes only if that has changed.
func (db *DB) KeepContract(ctx context.Context, repository int64, contract Contract) error {
	var kept string
	err := db.sql.QueryRowContext(ctx, `SELECT version FROM contracts WHERE repository_id = $1`, repository).Scan(&kept)
	version := contract.Blob + contract.Path
	if err = orZero(err); err != nil || kept == version {
		return err
	}
	return db.Write(ctx, func(tx *Tx) error {
		return tx.exec(ctx, `INSERT INTO contracts (repository_id, version, data) VALUES ($1, $2, $3)
			ON CONFLICT (repository_id) DO UPDATE SET version = $2, data = $3`, repository, version, asJSON(&contract))
	})
}

// QueriesOn returns the reads of an open pool.
func QueriesOn(pool *sql.DB) Queries { return Queries{pool} }

// Contract returns what KeepContract last stored. A database that was opened
// without being migrated may have none.
func (q Queries) Contract(ctx context.Context, repository int64) (Contract, error) {
	var contract Contract
	if format, err := q.format(ctx); err != nil || format < contractsFormat {
		return contract, err
	}
	err := q.sql.QueryRowContext(ctx, `SELECT data FROM contracts WHERE repository_id = $1`, repository).Scan(asJSON(&contract))
	return contract, orZero(err)
}

// format is the number of the last migration that the database has had.
func (q Queries) format(ctx context.Context) (format int64, err error) {
	err = q.sql.QueryRowContext(ctx, `SELECT MAX(version_id) FROM goose_db_version`).Scan(&format)
	return format, err
}
