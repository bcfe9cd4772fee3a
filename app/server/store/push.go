package store

import (
	"context"
	"strconv"
	"strings"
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
	args, marks := []any{id.Repository, id.Number}, []string{"''"}
	for _, commit := range commits[max(0, len(commits)-matchedCommits):] {
		args = append(args, commit.SHA)
		marks = append(marks, "$"+strconv.Itoa(len(args)))
	}
	const from = `SELECT before_sha, after_sha, pusher_id, pusher, bot FROM pushes p WHERE repository_id = $1 AND `
	return list(ctx, q, func(p *pr.Push) []any { return []any{&p.Before, &p.After, &p.By.ID, &p.By.Login, &p.By.Bot} },
		from+`pull = $2 UNION `+from+`after_sha IN (`+strings.Join(marks, ", ")+`)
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
		`SELECT name, before_sha, after_sha, seen_at FROM branches WHERE repository_id = $1`, repository)
}
