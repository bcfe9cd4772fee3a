package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/riverqueue/river"
)

// ErrNotFound means that there is no such row.
var ErrNotFound = sql.ErrNoRows

// runner is a pool or a transaction.
type runner interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Queries are the reads, which work inside and outside a transaction.
type Queries struct{ sql runner }

// Tx is a write transaction. It never spans a call to GitHub.
type Tx struct {
	Queries

	// SQL is for the ledger, which writes in the same transaction.
	SQL   *sql.Tx
	river *river.Client[*sql.Tx]
	// jobs are yet to be given to River. jobAt has each one's index.
	jobs  []Job
	jobAt map[Key]int
	// fetches are what River is told after the commit.
	fetches map[fetch]bool
}

func (db *DB) newTx(tx *sql.Tx) *Tx {
	return &Tx{Queries: Queries{tx}, SQL: tx, river: db.river, jobAt: map[Key]int{}, fetches: map[fetch]bool{}}
}

type urgentKey struct{}

// Urgent returns a context in which Write is WriteFirst.
func Urgent(ctx context.Context) context.Context { return context.WithValue(ctx, urgentKey{}, true) }

// Write runs a transaction when its turn comes. The function may run twice.
func (db *DB) Write(ctx context.Context, write func(*Tx) error) error {
	if ctx.Value(urgentKey{}) == nil {
		if err := db.turns.Acquire(ctx, 1); err != nil {
			return err
		}
		defer db.turns.Release(1)
	}
	return db.WriteFirst(ctx, write)
}

// WriteFirst is Write ahead of the background work, for when someone is waiting.
func (db *DB) WriteFirst(ctx context.Context, write func(*Tx) error) error {
	const deadlock, tries = "40P01", 3
	for try := 1; ; try++ {
		err := db.transact(ctx, write)
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != deadlock || try == tries {
			return err
		}
	}
}

func (db *DB) transact(ctx context.Context, write func(*Tx) error) error {
	sqlTx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("begin a transaction: %w", err)
	}
	defer func() { _ = sqlTx.Rollback() }()
	tx := db.newTx(sqlTx)
	if err := write(tx); err != nil {
		return err
	}
	if _, err := tx.FlushJobs(ctx); err != nil {
		return err
	}
	if err := sqlTx.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	for f := range tx.fetches {
		db.FetchAt(f.queue, f.at)
	}
	return nil
}

func (tx *Tx) exec(ctx context.Context, query string, args ...any) error {
	_, err := tx.SQL.ExecContext(ctx, query, args...)
	return err
}

// list runs a query and scans each row into the fields that columns names.
func list[T any](ctx context.Context, q Queries, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.sql.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var items []T
	for rows.Next() {
		var item T
		if err := rows.Scan(columns(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// one is list for one row, and returns ErrNotFound if there is none.
func one[T any](ctx context.Context, q Queries, columns func(*T) []any, query string, args ...any) (item T, err error) {
	err = q.sql.QueryRowContext(ctx, query, args...).Scan(columns(&item)...)
	return item, err
}

// oneOrZero is one with the zero value for a missing row.
func oneOrZero[T any](ctx context.Context, q Queries, columns func(*T) []any, query string, args ...any) (T, error) {
	item, err := one(ctx, q, columns, query, args...)
	return item, orZero(err)
}

func oneColumn[T any](item *T) []any { return []any{item} }

func oneDocument[T any](item *T) []any { return []any{asJSON(item)} }

// placeholders is "$first, …" for so many arguments.
func placeholders(first, count int) string {
	marks := make([]string, count)
	for i := range marks {
		marks[i] = "$" + strconv.Itoa(first+i)
	}
	return strings.Join(marks, ", ")
}

// orZero treats a missing row as the zero value.
func orZero(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// document is a value in a JSON column.
type document[T any] struct{ value *T }

func asJSON[T any](value *T) document[T] { return document[T]{value} }

func (d document[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(d.value)
	return string(text), err
}

func (d document[T]) Scan(column any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(column); err != nil {
		return err
	}
	return json.Unmarshal(text.V, d.value)
}

// instant is a time in a column of Unix milliseconds, where 0 is the zero time.
type instant struct{ value *time.Time }

func asTime(value *time.Time) instant { return instant{value} }

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func (i instant) Scan(column any) error {
	var number sql.NullInt64
	if err := number.Scan(column); err != nil {
		return err
	}
	*i.value = time.Time{}
	if number.Int64 != 0 {
		*i.value = time.UnixMilli(number.Int64).UTC()
	}
	return nil
}
