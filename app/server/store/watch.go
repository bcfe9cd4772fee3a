package store

import (
	"context"

	"github.com/approval-gate/approval-gate/checks"
)

const (
	// With OR or a plain UNION, SQLite reads all the repository's pull requests.
	withHead = `SELECT number FROM pulls WHERE repository_id = $1 AND head = $2
		UNION ALL SELECT number FROM pulls WHERE repository_id = $1 AND hinted_head = $2`
	onCommit = `p.repository_id = $1 AND p.number IN (` + withHead + `)`
	inReach  = `installation_id = $1 AND active AND (id = $2 OR $2 = 0)`
	// A look under way may have read the world before the change, whatever it watched until now.
	// As a join it would let the planner start from all the work that the repository ever had.
	underWay = `COALESCE((SELECT generation FROM work
		WHERE kind = 'pull' AND repository_id = p.repository_id AND subject = CAST(p.number AS TEXT)) > p.judged, TRUE)`
)

func (q Queries) pullKeys(ctx context.Context, where string, args ...any) ([]Key, error) {
	return list(ctx, q, keyColumns, `SELECT 'pull', p.repository_id, CAST(p.number AS TEXT) FROM pulls p WHERE `+where+`
		ORDER BY p.repository_id, p.number`, args...)
}

// OpenOnCommit returns the work of the open pull requests with that head.
func (q Queries) OpenOnCommit(ctx context.Context, repository int64, head checks.SHA) ([]Key, error) {
	return q.pullKeys(ctx, onCommit+` AND p.state = 'open'`, repository, head)
}

// WatchingCI returns the work of the pull requests whose verdict CI on that commit may change.
func (q Queries) WatchingCI(ctx context.Context, repository int64, head checks.SHA) ([]Key, error) {
	return q.pullKeys(ctx, onCommit+` AND p.state = 'open' AND (p.watches_ci OR `+underWay+`)`, repository, head)
}

// WatchingRights returns the work of the pull requests whose verdict a change of
// teams or access may change: in one repository, or with 0 in the whole installation.
func (q Queries) WatchingRights(ctx context.Context, installation, repository int64) ([]Key, error) {
	return q.pullKeys(ctx, `p.state = 'open' AND (p.watches_rights OR `+underWay+`) AND p.repository_id IN
		(SELECT id FROM repositories WHERE `+inReach+`)`, installation, repository)
}

// TrackedPulls returns a repository's open pull requests, and closed ones worth a revisit.
func (q Queries) TrackedPulls(ctx context.Context, repository int64) ([]PullSummary, error) {
	return list(ctx, q, summaryColumns,
		`SELECT `+summaryFields+` FROM pulls WHERE repository_id = $1 AND number IN (
		SELECT number FROM pulls WHERE repository_id = $1 AND state = 'open'
		UNION ALL SELECT number FROM pulls WHERE repository_id = $1 AND revisit = TRUE) ORDER BY number`, repository)
}

// OpenInto returns the open pull requests that are, or are said to be, into a branch.
func (q Queries) OpenInto(ctx context.Context, repository int64, base string) ([]PullSummary, error) {
	return list(ctx, q, summaryColumns, `SELECT `+summaryFields+` FROM pulls
		WHERE repository_id = $1 AND state = 'open' AND (base = $2 OR hinted_base = $2) ORDER BY number`, repository, base)
}

// WithOpenPulls returns the work of surveying one repository, or with 0 each of
// the installation's, if it has an open pull request.
func (q Queries) WithOpenPulls(ctx context.Context, installation, repository int64) ([]Key, error) {
	return list(ctx, q, keyColumns, `SELECT 'repository', id, '' FROM repositories r WHERE `+inReach+`
		AND EXISTS (SELECT 1 FROM pulls WHERE repository_id = r.id AND state = 'open') ORDER BY id`, installation, repository)
}
