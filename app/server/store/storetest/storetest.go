// Package storetest gives tests fresh, real databases of both kinds.
package storetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/store"
)

// One server for the whole test process, since starting one takes a second.
var sharedServer = sync.OnceValues(launch)

// SQLite returns the path of a database that does not exist yet.
func SQLite(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "approval-gate.db")
}

// emptySQLite is made once, since migrating takes longer than most tests.
var emptySQLite = sync.OnceValues(func() ([]byte, error) {
	folder, err := os.MkdirTemp("", "approval-gate-empty-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "empty.db")
	db, err := store.Open(context.Background(), path)
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// MigratedSQLite returns the path of an empty database that needs no migration.
func MigratedSQLite(tb testing.TB) string {
	tb.Helper()
	content, err := emptySQLite()
	require.NoError(tb, err)
	path := SQLite(tb)
	require.NoError(tb, os.WriteFile(path, content, 0o600))
	return path
}

// Postgres returns the URL of an empty database on a server that the tests of
// this process share. It skips the test where PostgreSQL is not installed.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server := started(tb, sharedServer)
	admin, err := sql.Open("pgx", server.URL())
	require.NoError(tb, err)
	defer func() { _ = admin.Close() }()
	name := "test_" + strings.ToLower(rand.Text())
	_, err = admin.ExecContext(tb.Context(), "CREATE DATABASE "+name)
	require.NoError(tb, err)
	return server.urlOf(name)
}

// Both runs the test on each kind of database, given its location.
func Both(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Open opens the database until the test ends.
func Open(tb testing.TB, location string) *store.DB {
	tb.Helper()
	db, err := store.OpenScratch(tb.Context(), location)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	return db
}
