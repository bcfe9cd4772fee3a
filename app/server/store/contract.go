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
	kept, err := oneOrZero(ctx, db.Queries, oneColumn[string], `SELECT version FROM contracts WHERE repository_id = $1`, repository)
	version := contract.Blob + contract.Path
	if err != nil || kept == version {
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
	if format, err := q.format(ctx); err != nil || format < contractsFormat {
		return Contract{}, err
	}
	return oneOrZero(ctx, q, oneDocument[Contract], `SELECT data FROM contracts WHERE repository_id = $1`, repository)
}
