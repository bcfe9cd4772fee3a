package store

import (
	"context"
	"database/sql"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// readsAll matches a step that reads a whole table, or all that a repository or a kind of work ever had.
var readsAll = regexp.MustCompile(`^SCAN [a-z]|\((repository_id|kind|kind=\? AND repository_id)=\?\)$`)

// explaining is a runner that checks each query's plan before it runs it.
type explaining struct {
	runner

	t *testing.T
}

func (e explaining) explain(ctx context.Context, query string, args []any) {
	steps, err := list(ctx, Queries{e.runner}, func(step *string) []any { return []any{new(int), new(int), new(int), step} },
		"EXPLAIN QUERY PLAN "+query, args...)
	require.NoError(e.t, err)
	require.NotEmpty(e.t, steps)
	for _, step := range steps {
		if step != "SCAN found" { // the few rows of foundOnce
			assert.NotRegexp(e.t, readsAll, step, query)
		}
	}
}

func (e explaining) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	e.explain(ctx, query, args)
	return e.runner.QueryContext(ctx, query, args...)
}

func (e explaining) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	e.explain(ctx, query, args)
	return e.runner.QueryRowContext(ctx, query, args...)
}

func TestWhatAnEventReadsDoesNotGrowWithTheRepositorysPast(t *testing.T) {
	t.Parallel()
	ctx, id, now := t.Context(), PullID{Repository: 1, Number: 1}, time.Now()
	db, err := Open(ctx, filepath.Join(t.TempDir(), "approval-gate.db"))
	require.NoError(t, err)
	defer db.Close()
	q := Queries{explaining{db.Reader, t}}

	for _, err := range []error{
		errOf(q.Pull(ctx, id)), errOf(q.Signals(ctx, id)), errOf(q.Decisions(ctx, id)), errOf(q.Outbox(ctx, id)),
		errOf(q.Answers(ctx, PullSummary{PullID: id}, pr.Person{})), errOf(q.Uses(ctx, 1, "grant")),
		errOf(q.Record(ctx, id, pr.Person{})), errOf(q.Pushes(ctx, id, []pr.Commit{{SHA: "a"}})),
		errOf(q.JudgedOnCommit(ctx, 1, "a")), errOf(q.Judged(ctx, 1, 1)), errOf(q.greens(ctx, 1, "a")),
		errOf(q.OpenOnCommit(ctx, 1, "a")), errOf(q.WatchingCI(ctx, 1, "a")), errOf(q.AffectedBy(ctx, 1, 0, RightsChange{})),
		errOf(q.TrackedPulls(ctx, 1)), errOf(q.OpenPulls(ctx, 1, "main")), errOf(q.WithOpenPulls(ctx, 1, 0)),
		errOf(q.CountGreens(ctx, 1)), errOf(q.SignalNames(ctx, id, "edit/")), errOf(q.Due(ctx, now)), errOf(q.Backlog(ctx, now)),
	} {
		require.NoError(t, err)
	}
}

func errOf[T any](_ T, err error) error { return err }
