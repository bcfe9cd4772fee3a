// Package store keeps the gate's state, with one set of queries for SQLite and
// PostgreSQL.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // registers "pgx"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"golang.org/x/sync/semaphore"
)

const (
	postgresConnections = 20
	sqliteReaders       = 4
	// Only so many background transactions run at once, so that an urgent one waits behind few.
	sqliteTurns   = 1
	postgresTurns = 10
)

// DB is an open database. Its queries run outside any transaction.
type DB struct {
	Queries

	// Reader serves reads, also those of the ledger. On SQLite it cannot write.
	Reader *sql.DB
	// Shared is set for PostgreSQL, which other replicas may be using too.
	Shared bool

	writer *sql.DB
	turns  *semaphore.Weighted
	driver localDriver
	river  *river.Client[*sql.Tx]
}

// Open opens a postgres:// URL or an SQLite file, creating and migrating it.
func Open(ctx context.Context, location string) (*DB, error) {
	db, err := connect(location)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	if err := db.migrate(ctx, latestFormat); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("prepare the database: %w", err)
	}
	return db, nil
}

// OpenScratch is Open for a database that is thrown away, as in a test: SQLite does not wait for the disk.
func OpenScratch(ctx context.Context, location string) (*DB, error) {
	db, err := Open(ctx, location)
	if err == nil && !db.Shared {
		_, err = db.writer.ExecContext(ctx, `PRAGMA synchronous = OFF`)
	}
	return db, err
}

// IsPostgres reports whether the location is a URL rather than a file's path.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// connect opens the database without migrating it.
func connect(location string) (db *DB, err error) {
	if IsPostgres(location) {
		db, err = connectPostgres(location)
	} else {
		db, err = connectSQLite(location)
	}
	if err == nil {
		db.river, err = newInserter(db.driver)
	}
	return db, err
}

func connectPostgres(location string) (*DB, error) {
	pool, err := sql.Open("pgx", location)
	if err != nil {
		return nil, err
	}
	return &DB{
		Queries: Queries{pool}, Reader: pool, Shared: true, writer: sized(pool, postgresConnections),
		turns: semaphore.NewWeighted(postgresTurns), driver: withLocalNotifications(riverdatabasesql.New(pool)),
	}, nil
}

func connectSQLite(path string) (*DB, error) {
	// Made here for its mode, and because SQLite's own error does not name the cause.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !os.IsExist(err) {
		return nil, err
	}
	writer, err := openSQLite(sqliteDSN(path) + "&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	reader, err := openSQLite(sqliteDSN(path) + "&_pragma=query_only(1)")
	if err != nil {
		return nil, err
	}
	return &DB{
		Queries: Queries{reader}, Reader: sized(reader, sqliteReaders), writer: sized(writer, 1),
		turns: semaphore.NewWeighted(sqliteTurns), driver: withLocalNotifications(riversqlite.New(writer)),
	}, nil
}

func sqliteDSN(path string) string {
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?_pragma=busy_timeout(5000)"
}

func sized(pool *sql.DB, connections int) *sql.DB {
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool
}

// Driver lets a River client work the database's jobs.
func (db *DB) Driver() riverdriver.Driver[*sql.Tx] { return db.driver }

// Close closes the database.
func (db *DB) Close() error {
	if !db.Shared {
		_ = db.Reader.Close()
	}
	return db.writer.Close()
}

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

// Probe writes more than a webhook would, to find out whether one could be stored.
func (tx *Tx) Probe(ctx context.Context) error {
	const size = 64 << 10
	if err := tx.exec(ctx, `DELETE FROM probe`); err != nil {
		return err
	}
	// SQLite leaves a page alone if its content is the same.
	return tx.exec(ctx, `INSERT INTO probe (data) VALUES ($1)`, strings.Repeat(rand.Text(), size/len(rand.Text())))
}
