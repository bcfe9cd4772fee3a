// Package storetest gives tests fresh, real databases of both kinds.
package storetest

import (
	"crypto/rand"
	"database/sql"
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

// Postgres returns the URL of an empty database on a server that the tests of
// this process share. It skips the test where PostgreSQL is not installed.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server, err := sharedServer()
	requireLaunched(tb, err)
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
	db, err := store.Open(tb.Context(), location)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	return db
}
