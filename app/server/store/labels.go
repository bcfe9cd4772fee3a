package store

import (
	"context"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// WatchesLabel reports whether a label may change an open pull request's verdict.
// A stale one counts, because its contract may be read for the first time just now.
func (q Queries) WatchesLabel(ctx context.Context, id PullID, label string) (bool, error) {
	var last LastEvaluation
	var unjudged bool
	err := q.sql.QueryRowContext(ctx, `SELECT data, `+stale+` FROM pulls p`+byPull+` AND state = 'open'`, id.Repository, id.Number).
		Scan(asJSON(&last), &unjudged)
	return unjudged || pr.Pull{Labels: last.WatchedLabels}.HasLabel(label), orZero(err)
}
