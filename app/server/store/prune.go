package store

import (
	"context"
	"time"
)

const day = 24 * time.Hour

// Prune deletes what can be read again or no longer matters. Decisions, answers
// and the ledger are kept for ever.
func (tx *Tx) Prune(ctx context.Context, now time.Time) error {
	// Work that this transaction woke needs its job first, or it would pass for finished.
	if _, err := tx.FlushJobs(ctx); err != nil {
		return err
	}
	for _, rule := range []struct {
		after time.Duration
		query string
	}{
		{30 * day, `DELETE FROM analyses WHERE made_at < $1`},
		{day, `DELETE FROM analyses WHERE made_at < $1 AND NOT EXISTS (SELECT 1 FROM pulls
			WHERE repository_id = analyses.repository_id AND number = analyses.pull AND state = 'open')`},
		{180 * day, `DELETE FROM pushes WHERE seen_at < $1`},
		{PushesKept + day, `DELETE FROM gated_pushes WHERE seen_at < $1`},
		{day, `DELETE FROM branches WHERE seen_at < $1`},
		{7 * day, `DELETE FROM merge_groups WHERE seen_at < $1`},
		{30 * day, `DELETE FROM published WHERE confirmed_at BETWEEN 1 AND $1 AND NOT EXISTS (SELECT 1 FROM pulls
			WHERE repository_id = published.repository_id AND head = published.head AND state = 'open')`},
		// Slack's work waits for a server that has a token, but not for ever.
		{7 * day, `DELETE FROM river_job WHERE id IN (SELECT job FROM work WHERE kind = 'slack' AND woken_at < $1)`},
		{7 * day, `DELETE FROM work WHERE kind = 'slack' AND woken_at < $1`},
		// A pull request's row stays: its verdict is compared with the generation there.
		{day, `DELETE FROM work WHERE woken_at < $1 AND job = 0 AND failures = 0 AND kind <> 'pull'`},
	} {
		if err := tx.exec(ctx, rule.query, millis(now.Add(-rule.after))); err != nil {
			return err
		}
	}
	return nil
}
