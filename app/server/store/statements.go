package store

import (
	"context"
	"database/sql"
	"sync"
)

// maxStatementBytes keeps queries with long generated lists out of the cache.
const maxStatementBytes = 1024

// statements runs queries on a pool, each prepared once. SQLite would otherwise
// spend a quarter of the server's time parsing them.
type statements struct {
	pool *sql.DB

	mu       sync.Mutex
	prepared map[string]*sql.Stmt
	// missed were met while they could not be prepared.
	missed map[string]bool
}

func newStatements(pool *sql.DB) *statements {
	return &statements{pool: pool, prepared: map[string]*sql.Stmt{}, missed: map[string]bool{}}
}

func (s *statements) find(query string) *sql.Stmt {
	s.mu.Lock()
	defer s.mu.Unlock()
	statement := s.prepared[query]
	if statement == nil && len(query) <= maxStatementBytes {
		s.missed[query] = true
	}
	return statement
}

// prepareMissed needs a connection, so it must not run inside a transaction,
// which may be holding the only one.
func (s *statements) prepareMissed(ctx context.Context) {
	s.mu.Lock()
	missed := s.missed
	s.missed = map[string]bool{}
	s.mu.Unlock()
	for query := range missed {
		//nolint:sqlclosecheck // it lives as long as the pool
		if statement, err := s.pool.PrepareContext(ctx, query); err == nil {
			s.mu.Lock()
			s.prepared[query] = statement
			s.mu.Unlock()
		}
	}
}

// runner is a pool, a transaction, or either with its statements prepared.
type runner interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// preparing is a runner that uses a prepared statement where there is one.
type preparing struct {
	*statements

	// tx is nil outside a transaction.
	tx *sql.Tx
}

func (p preparing) resolve(ctx context.Context, query string) (*sql.Stmt, runner) {
	statement := p.find(query)
	switch {
	case p.tx == nil && statement == nil:
		p.prepareMissed(ctx)
		return nil, p.pool
	case p.tx == nil || statement == nil:
		return statement, p.tx
	default:
		return p.tx.StmtContext(ctx, statement), nil
	}
}

func (p preparing) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, plain := p.resolve(ctx, query) //nolint:sqlclosecheck // kept for the next use, or closed with its transaction
	if statement == nil {
		return plain.ExecContext(ctx, query, args...)
	}
	return statement.ExecContext(ctx, args...)
}

func (p preparing) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, plain := p.resolve(ctx, query) //nolint:sqlclosecheck // kept for the next use, or closed with its transaction
	if statement == nil {
		return plain.QueryContext(ctx, query, args...)
	}
	return statement.QueryContext(ctx, args...)
}

func (p preparing) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	statement, plain := p.resolve(ctx, query) //nolint:sqlclosecheck // kept for the next use, or closed with its transaction
	if statement == nil {
		return plain.QueryRowContext(ctx, query, args...)
	}
	return statement.QueryRowContext(ctx, args...)
}
