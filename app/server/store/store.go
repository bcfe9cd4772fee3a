// Package store keeps the gate's state, with one set of queries for SQLite and
// PostgreSQL.
package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // registers "pgx"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite" // registers "sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	postgresConnections = 20
	sqliteReaders       = 4
	// Background writers wait their turn here, so that a webhook, which does
	// not, never queues behind more than a few of them.
	sqliteTurns   = 1
	postgresTurns = 10
)

// DB is an open database. Its queries run outside any transaction.
type DB struct {
	Queries

	// Reader serves reads, also those of the ledger. On SQLite it cannot write.
	Reader *sql.DB
	// Driver lets River share the database and its transactions.
	Driver riverdriver.Driver[*sql.Tx]
	// Shared is set for PostgreSQL, which other replicas may be using too.
	Shared bool

	writer *sql.DB
	// statements are the writer's; nil on PostgreSQL, whose driver keeps its own.
	statements *statements
	turns      chan struct{}
	onWake     func([]Key)
}

// Open opens a postgres:// URL or an SQLite file, creating and migrating it.
func Open(ctx context.Context, location string) (*DB, error) {
	db, err := connect(location)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	if err := db.migrate(ctx); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("prepare the database: %w", err)
	}
	return db, nil
}

// IsPostgres reports whether the location is a URL rather than a file's path.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func connect(location string) (*DB, error) {
	if IsPostgres(location) {
		pool, err := openPool("pgx", location, postgresConnections)
		if err != nil {
			return nil, err
		}
		return &DB{
			Queries: Queries{pool}, Reader: pool, writer: pool, Driver: riverdatabasesql.New(pool),
			Shared: true, turns: make(chan struct{}, postgresTurns),
		}, nil
	}

	// Made here for its mode, and because SQLite's own error does not name the cause.
	file, err := os.OpenFile(location, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !os.IsExist(err) {
		return nil, err
	}
	dsn := "file:" + (&url.URL{Path: location}).EscapedPath() + "?_pragma=busy_timeout(5000)"
	writer, err := openPool("sqlite", dsn+"&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_txlock=immediate", 1)
	if err != nil {
		return nil, err
	}
	reader, err := openPool("sqlite", dsn+"&_pragma=query_only(1)", sqliteReaders)
	if err != nil {
		return nil, err
	}
	return &DB{
		Queries: Queries{preparing{statements: newStatements(reader)}}, Reader: reader, Driver: riversqlite.New(writer),
		writer: writer, statements: newStatements(writer), turns: make(chan struct{}, sqliteTurns),
	}, nil
}

func openPool(driver, dsn string, size int) (*sql.DB, error) {
	pool, err := sql.Open(driver, dsn)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool, nil
}

func (db *DB) migrate(ctx context.Context) error {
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
	ours, err := goose.NewProvider(dialect, db.writer, files)
	if err != nil {
		return err
	}
	current, known, err := ours.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("its format (%d) is newer than this program knows (%d): run a newer approval-gate", current, known)
	}
	if _, err := ours.Up(ctx); err != nil {
		return err
	}
	rivers, err := rivermigrate.New(db.Driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = rivers.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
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

// Close closes the database.
func (db *DB) Close() error {
	if !db.Shared {
		_ = db.Reader.Close()
	}
	return db.writer.Close()
}
