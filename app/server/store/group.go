package store

import (
	"cmp"
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// Group is a merge queue's trial commit.
type Group struct {
	Head pr.SHA `json:"head"`
	Base string `json:"base"`
	// Parent is the commit that it is built on; empty if no webhook said.
	Parent pr.SHA `json:"parent,omitempty"`
	// Last is the pull request that its branch is named after.
	Last int `json:"last"`
	// Members are all that it holds; none until they are read from the queue.
	Members []Member `json:"members,omitempty"`
	// Unknown is set when the queue does not account for it.
	Unknown bool `json:"unknown,omitempty"`
	// Live is cleared when it is destroyed.
	Live bool `json:"-"`
	// Requeued is set when checks were requested after that: the webhook came late, or the same commit is queued again.
	Requeued bool `json:"requeued,omitempty"`
}

// Member is a pull request in a merge group.
type Member struct {
	Pull int    `json:"pull"`
	Head pr.SHA `json:"head"`
}

// GroupKey is the work of finding out what a merge group holds.
func GroupKey(repository int64, head pr.SHA) Key { return Key{KindGroup, repository, string(head)} }

func groupColumns(g *Group) []any { return []any{asJSON(g), &g.Head, &g.Live} }

// Group returns a merge group; zero if the commit is not known as one.
func (q Queries) Group(ctx context.Context, repository int64, head pr.SHA) (Group, error) {
	return oneOrZero(ctx, q, groupColumns, `SELECT data, head, live FROM merge_groups WHERE repository_id = $1 AND head = $2`, repository, head)
}

// Groups returns a repository's live merge groups.
func (q Queries) Groups(ctx context.Context, repository int64) ([]Group, error) {
	return list(ctx, q, groupColumns, `SELECT data, head, live FROM merge_groups WHERE repository_id = $1 AND live ORDER BY head`, repository)
}

// SaveGroup stores a merge group.
func (tx *Tx) SaveGroup(ctx context.Context, repository int64, group Group, now time.Time) error {
	return tx.exec(ctx, `INSERT INTO merge_groups (repository_id, head, live, seen_at, data) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (repository_id, head) DO UPDATE SET live = $3, seen_at = $4, data = $5`,
		repository, group.Head, group.Live, millis(now), asJSON(&group))
}

// RequestGroup records that a merge group wants its check, and wakes its work.
func (tx *Tx) RequestGroup(ctx context.Context, cause Cause, repository int64, group Group) error {
	return tx.changeGroup(ctx, cause, repository, group, true)
}

// DestroyGroup records that a merge group is over. Unless it merged, its commit loses
// its greens: it could be pushed to a branch, and must not bring one along.
func (tx *Tx) DestroyGroup(ctx context.Context, cause Cause, repository int64, group Group, merged bool) error {
	if err := tx.changeGroup(ctx, cause, repository, group, false); err != nil || merged {
		return err
	}
	greens, err := tx.greens(ctx, repository, group.Head)
	if err != nil {
		return err
	}
	return tx.Wake(ctx, cause, greens...)
}

// changeGroup wakes the group's work first. That orders it with other changes, and stops a worker from saving an older read.
func (tx *Tx) changeGroup(ctx context.Context, cause Cause, repository int64, group Group, requested bool) error {
	if err := tx.Wake(ctx, cause, GroupKey(repository, group.Head)); err != nil {
		return err
	}
	stored, err := tx.Group(ctx, repository, group.Head)
	if err != nil {
		return err
	}
	group.Parent, group.Members, group.Unknown = cmp.Or(group.Parent, stored.Parent), stored.Members, stored.Unknown
	group.Live = requested && (stored.Live || stored.Head == "")
	group.Requeued = requested && !group.Live
	return tx.SaveGroup(ctx, repository, group, cause.At)
}

// UsingQueues returns the repositories in which a merge group was seen lately.
func (q Queries) UsingQueues(ctx context.Context) ([]int64, error) {
	return list(ctx, q, oneColumn[int64], `SELECT DISTINCT repository_id FROM merge_groups`)
}
