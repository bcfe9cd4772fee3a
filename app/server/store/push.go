package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// matchedCommits bounds how many of a pull request's last commits are looked up.
const matchedCommits = 500

// AddPush records who pushed: to a pull request, or with Number 0 to any branch.
func (tx *Tx) AddPush(ctx context.Context, id PullID, push pr.Push, now time.Time) error {
	return tx.exec(ctx, `INSERT INTO pushes (repository_id, pull, before_sha, after_sha, pusher_id, pusher, bot, seen_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
		id.Repository, id.Number, push.Before, push.After, push.By.ID, push.By.Login, push.By.Bot, millis(now))
}

// Pushes returns the pushes to a pull request, and those that first brought one
// of its commits to any branch. Copying a commit to another branch adds nothing to it.
func (q Queries) Pushes(ctx context.Context, id PullID, commits []pr.Commit) ([]pr.Push, error) {
	args := []any{id.Repository, id.Number, ""} // IN takes no empty list
	for _, commit := range commits[max(0, len(commits)-matchedCommits):] {
		args = append(args, commit.SHA)
	}
	const from = `SELECT before_sha, after_sha, pusher_id, pusher, bot FROM pushes p WHERE repository_id = $1 AND `
	return list(ctx, q, func(p *pr.Push) []any { return []any{&p.Before, &p.After, &p.By.ID, &p.By.Login, &p.By.Bot} },
		from+`pull = $2 UNION `+from+`after_sha IN (`+placeholders(3, len(args)-2)+`)
		AND seen_at = (SELECT MIN(seen_at) FROM pushes WHERE repository_id = $1 AND after_sha = p.after_sha) ORDER BY 3, 2, 1`, args...)
}

// BranchMove is the last push seen to a base branch.
type BranchMove struct {
	Name          string
	Before, After pr.SHA
	SeenAt        time.Time
}

// SaveBranchMove records a push to a base branch.
func (tx *Tx) SaveBranchMove(ctx context.Context, repository int64, move BranchMove) error {
	// Of two deliveries out of order, the earlier push ends where the stored one began.
	return tx.exec(ctx, `INSERT INTO branches (repository_id, name, before_sha, after_sha, seen_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (repository_id, name) DO UPDATE SET before_sha = $3, after_sha = $4, seen_at = $5
		WHERE branches.before_sha <> $4 OR branches.after_sha = $3`,
		repository, move.Name, move.Before, move.After, millis(move.SeenAt))
}

// BranchMoves returns the last push seen to each of a repository's base branches.
func (q Queries) BranchMoves(ctx context.Context, repository int64) ([]BranchMove, error) {
	return list(ctx, q, func(m *BranchMove) []any { return []any{&m.Name, &m.Before, &m.After, asTime(&m.SeenAt)} },
		`SELECT name, before_sha, after_sha, seen_at FROM branches WHERE repository_id = $1 ORDER BY name`, repository)
}

// PushedSince reports whether a push has come after a time to a branch of the repository that was at
// a tip and is not known as a base, or to a base branch of the installation's repository with that name.
func (q Queries) PushedSince(ctx context.Context, since time.Time, repo Repository, tip pr.SHA, name string) (bool, error) {
	return one(ctx, q, oneColumn[bool], `SELECT EXISTS (SELECT 1 FROM branches WHERE seen_at > $1 AND repository_id IN (
			SELECT id FROM repositories WHERE installation_id = $2 AND name = $5))
		OR EXISTS (SELECT 1 FROM pushes WHERE seen_at > $1 AND repository_id = $3 AND pull = 0 AND before_sha = $4)`,
		millis(since), repo.Installation, repo.ID, tip, name)
}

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
