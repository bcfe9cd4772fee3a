package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks"
)

// Group is a merge queue's trial commit.
type Group struct {
	Head checks.SHA `json:"head"`
	Base string     `json:"base"`
	// Last is the pull request that its branch is named after.
	Last int `json:"last"`
	// Members are all that it holds; none until they are read from the queue.
	Members []Member `json:"members,omitempty"`
	// Unknown is set when the queue does not show it.
	Unknown bool `json:"unknown,omitempty"`
}

// Member is a pull request in a merge group.
type Member struct {
	Pull int        `json:"pull"`
	Head checks.SHA `json:"head"`
}

// GroupKey is the work of finding out what a merge group holds.
func GroupKey(repository int64, head checks.SHA) Key { return Key{KindGroup, repository, string(head)} }

// AddGroup records a merge group, unless it is known or already destroyed.
func (tx *Tx) AddGroup(ctx context.Context, repository int64, group Group, now time.Time) error {
	return tx.exec(ctx, `INSERT INTO merge_groups (repository_id, head, live, seen_at, data) VALUES ($1, $2, TRUE, $3, $4)
		ON CONFLICT DO NOTHING`, repository, group.Head, millis(now), asJSON(&group))
}

// UpdateGroup stores what a known merge group holds.
func (tx *Tx) UpdateGroup(ctx context.Context, repository int64, group Group) error {
	return tx.exec(ctx, `UPDATE merge_groups SET data = $3 WHERE repository_id = $1 AND head = $2`, repository, group.Head, asJSON(&group))
}

// DestroyGroup records that a merge group is over.
func (tx *Tx) DestroyGroup(ctx context.Context, repository int64, head checks.SHA, now time.Time) error {
	return tx.exec(ctx, `INSERT INTO merge_groups (repository_id, head, live, seen_at, data) VALUES ($1, $2, FALSE, $3, '{}')
		ON CONFLICT (repository_id, head) DO UPDATE SET live = FALSE`, repository, head, millis(now))
}

// Groups returns a repository's live merge groups.
func (q Queries) Groups(ctx context.Context, repository int64) ([]Group, error) {
	return list(ctx, q, oneDocument[Group], `SELECT data FROM merge_groups WHERE repository_id = $1 AND live ORDER BY head`, repository)
}

// UsingQueues returns the repositories in which a merge group was seen lately.
func (q Queries) UsingQueues(ctx context.Context) ([]int64, error) {
	return list(ctx, q, oneColumn[int64], `SELECT DISTINCT repository_id FROM merge_groups`)
}
