package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// PushesKept is how long the record of a push to a gated branch is kept.
const PushesKept = 30 * day

// GatedPush is one move of a gated branch. Without Before it only notes that After was seen as the tip.
type GatedPush struct {
	Before pr.SHA    `json:"-"`
	After  pr.SHA    `json:"-"`
	At     time.Time `json:"at,omitzero"`
	By     pr.Person `json:"by,omitzero"`
	Forced bool      `json:"forced,omitempty"`
	// Title is the first line of the last commit's message.
	Title string `json:"title,omitempty"`
	// Pending is set until it is known whether it was a merge.
	Pending bool      `json:"-"`
	SeenAt  time.Time `json:"-"`
}

// PushKey is the work of telling direct pushes to a branch from merges.
func PushKey(repository int64, branch string) Key { return Key{KindPush, repository, branch} }

// GatedPushes returns the recorded pushes to a branch, oldest first.
func (q Queries) GatedPushes(ctx context.Context, repository int64, branch string) ([]GatedPush, error) {
	return list(ctx, q, func(p *GatedPush) []any { return []any{&p.Before, &p.After, &p.Pending, asTime(&p.SeenAt), asJSON(p)} },
		`SELECT before_sha, after_sha, pending, seen_at, data FROM gated_pushes WHERE repository_id = $1 AND branch = $2 ORDER BY seen_at`,
		repository, branch)
}

// SaveGatedPush records a push. One that is known can only stop being pending.
func (tx *Tx) SaveGatedPush(ctx context.Context, repository int64, branch string, p GatedPush) error {
	return tx.exec(ctx, `INSERT INTO gated_pushes (repository_id, branch, after_sha, before_sha, pending, seen_at, data)
		VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (repository_id, branch, after_sha, before_sha) DO UPDATE SET pending = gated_pushes.pending AND $5`,
		repository, branch, p.After, p.Before, p.Pending, millis(p.SeenAt), asJSON(&p))
}

// KnowsTip reports whether a push that ended at the commit is recorded, and whether any push to the branch is.
func (q Queries) KnowsTip(ctx context.Context, repository int64, branch string, tip pr.SHA) (known, watched bool, err error) {
	const exists = `EXISTS (SELECT 1 FROM gated_pushes WHERE repository_id = $1 AND branch = $2`
	err = q.sql.QueryRowContext(ctx, `SELECT `+exists+` AND after_sha = $3), `+exists+`)`, repository, branch, tip).Scan(&known, &watched)
	return known, watched, err
}
