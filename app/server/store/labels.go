package store

import (
	"context"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// WatchesLabel reports whether a label may change an open pull request's verdict.
func (q Queries) WatchesLabel(ctx context.Context, id PullID, label string) (bool, error) {
	var last LastEvaluation
	var busy bool
	err := q.sql.QueryRowContext(ctx, `SELECT data, `+underWay+` FROM pulls p`+byPull+` AND state = 'open'`, id.Repository, id.Number).
		Scan(asJSON(&last), &busy)
	return busy || pr.Pull{Labels: last.WatchedLabels}.HasLabel(label), orZero(err)
}
