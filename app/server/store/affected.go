package store

import (
	"context"

	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	// With OR or a plain UNION, SQLite reads all the repository's pull requests.
	withHead = `SELECT number FROM pulls WHERE repository_id = $1 AND head = $2
		UNION ALL SELECT number FROM pulls WHERE repository_id = $1 AND hinted_head = $2`
	inInstallation = `installation_id = $1 AND active AND (id = $2 OR $2 = 0)`
	// stale is true while a pull request has news that its verdict does not reflect.
	// As a join it would let the planner start from all the work that the repository ever had.
	stale = `COALESCE((SELECT generation FROM work
		WHERE kind = 'pull' AND repository_id = p.repository_id AND subject = CAST(p.number AS TEXT)) > p.judged, TRUE)`
)

// foundOnce is a subquery that runs once. With a plan made while a table was small, PostgreSQL would run it for each row.
func foundOnce(query string) string {
	return `(WITH found AS MATERIALIZED (` + query + `) SELECT * FROM found)`
}

// openOnCommit returns the work of the open pull requests with that head that meet a condition.
func (q Queries) openOnCommit(ctx context.Context, repository int64, head pr.SHA, condition string) ([]Key, error) {
	return list(ctx, q, keyColumns, `SELECT 'pull', repository_id, CAST(number AS TEXT) FROM pulls p
		WHERE repository_id = $1 AND number IN `+foundOnce(withHead)+` AND state = 'open' AND `+condition+` ORDER BY number`, repository, head)
}

// OpenOnCommit returns the work of the open pull requests with that head.
func (q Queries) OpenOnCommit(ctx context.Context, repository int64, head pr.SHA) ([]Key, error) {
	return q.openOnCommit(ctx, repository, head, `TRUE`)
}

// WatchingCI returns the work of the pull requests whose verdict CI on that commit may change.
// A stale one counts, because it may be in the middle of reading CI for the first time.
func (q Queries) WatchingCI(ctx context.Context, repository int64, head pr.SHA) ([]Key, error) {
	return q.openOnCommit(ctx, repository, head, `(watches_ci OR `+stale+`)`)
}

// TrackedPulls returns a repository's open pull requests, and closed ones worth a revisit.
func (q Queries) TrackedPulls(ctx context.Context, repository int64) ([]PullSummary, error) {
	return list(ctx, q, summaryColumns, `SELECT `+summaryFields+`, `+stale+` FROM pulls p WHERE repository_id = $1 AND number IN `+foundOnce(`
		SELECT number FROM pulls WHERE repository_id = $1 AND state = 'open'
		UNION ALL SELECT number FROM pulls WHERE repository_id = $1 AND revisit = TRUE`)+` ORDER BY number`, repository)
}

// OpenPulls returns the open pull requests that are, by the store or a webhook, into a branch; with "", all of them.
func (q Queries) OpenPulls(ctx context.Context, repository int64, base string) ([]PullSummary, error) {
	return list(ctx, q, summaryColumns, `SELECT `+summaryFields+`, `+stale+` FROM pulls p
		WHERE repository_id = $1 AND state = 'open' AND $2 IN ('', base, hinted_base) ORDER BY number`, repository, base)
}

// WithOpenPulls returns the work of checking the rules of one repository, or with 0
// of each of the installation's, if it has an open pull request.
func (q Queries) WithOpenPulls(ctx context.Context, installation, repository int64) ([]Key, error) {
	return list(ctx, q, keyColumns, `SELECT 'repository', id, '' FROM repositories r WHERE `+inInstallation+`
		AND EXISTS (SELECT 1 FROM pulls WHERE repository_id = r.id AND state = 'open') ORDER BY id`, installation, repository)
}

// CountGreens counts an installation's open pull requests that pass.
func (q Queries) CountGreens(ctx context.Context, installation int64) (int, error) {
	outcomes, err := list(ctx, q, oneColumn[pr.Outcome], `SELECT outcome FROM pulls
		WHERE state = 'open' AND repository_id IN (SELECT id FROM repositories WHERE `+inInstallation+`)`, installation, 0)
	greens := 0
	for _, outcome := range outcomes {
		if outcome.Passes() {
			greens++
		}
	}
	return greens, err
}

// WakePulls wakes, as bulk work, the pull requests that one change reaches. The green ones go first.
func (tx *Tx) WakePulls(ctx context.Context, cause Cause, pulls []PullSummary) error {
	for _, pull := range pulls {
		priority := PriorityBulk
		if pull.Green() {
			priority = PriorityBulkGreen
		}
		if err := tx.Wake(ctx, cause.With(priority), pull.Key(KindPull)); err != nil {
			return err
		}
	}
	return nil
}

// UpdateRules stores the pull requests' Rules, except where one was evaluated since it was read.
func (tx *Tx) UpdateRules(ctx context.Context, pulls []PullSummary) error {
	for _, p := range pulls {
		if err := tx.exec(ctx, `UPDATE pulls SET basis = $4, owners_tip = $5`+byPull+` AND looked_at = $3`,
			p.Repository, p.Number, millis(p.EvaluatedAt), p.Rules.Files, p.Rules.OwnersTip); err != nil {
			return err
		}
	}
	return nil
}

// WatchesLabel reports whether a label may change an open pull request's verdict.
// A stale one counts, because its contract may be read for the first time just now.
func (q Queries) WatchesLabel(ctx context.Context, id PullID, label string) (bool, error) {
	var last LastEvaluation
	var unjudged bool
	err := q.sql.QueryRowContext(ctx, `SELECT data, `+stale+` FROM pulls p`+byPull+` AND state = 'open'`, id.Repository, id.Number).
		Scan(asJSON(&last), &unjudged)
	return unjudged || pr.Pull{Labels: last.WatchedLabels}.HasLabel(label), orZero(err)
}
