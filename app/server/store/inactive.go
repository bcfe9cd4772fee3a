package store

import "context"

// InactiveWithEntries returns the repositories in the ledger that the App can no longer work in.
func (q Queries) InactiveWithEntries(ctx context.Context) ([]Repository, error) {
	return list(ctx, q, repositoryColumns, `SELECT `+repositoryFields+` FROM repositories
		WHERE NOT active AND EXISTS (SELECT 1 FROM ledger WHERE repository_id = repositories.id)`)
}
