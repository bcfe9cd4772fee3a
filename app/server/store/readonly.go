package store

import (
	"context"
	"database/sql"
	"fmt"
	"os"
)

// OpenToRead opens a database that exists, and neither creates nor migrates it,
// so that a backup or a role that may only read will do. It must not be written to.
func OpenToRead(ctx context.Context, location string) (*DB, error) {
	driver, dsn := "pgx", location
	if !IsPostgres(location) {
		// SQLite's own error does not name the cause.
		if _, err := os.Stat(location); err != nil {
			return nil, fmt.Errorf("open the database: %w", err)
		}
		driver, dsn = "sqlite", sqliteDSN(location)+"&mode=ro"
	}
	pool, err := sql.Open(driver, dsn)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	db := &DB{Queries: Queries{pool}, Reader: sized(pool, 1), writer: pool, Shared: IsPostgres(location)}
	if _, err := list(ctx, db.Queries, oneColumn[int64], `SELECT seq FROM ledger_head`); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("no ledger of approval-gate can be read there: %w", err)
	}
	return db, nil
}
