package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
)

// groupAppears is how long the queue gets to show a group that a webhook announced.
const groupAppears = time.Minute

// readGroup finds the pull requests in a merge group and has each looked at
// afresh. Their looks then publish the group's check.
func (r *reconciler) readGroup(ctx context.Context, j *job) (queue.Result, error) {
	groups, err := r.DB.Groups(ctx, j.repo.ID)
	at := slices.IndexFunc(groups, func(g store.Group) bool { return string(g.Head) == j.lease.Subject })
	if err != nil || at < 0 {
		return queue.Result{}, err
	}
	group := groups[at]
	entries, err := j.github.MergeQueue(ctx, group.Base)
	if err != nil && !unavailable(j.lease, err) {
		return queue.Result{}, fmt.Errorf("read the merge queue: %w", err)
	}
	last := position(group, entries)
	if last < 0 && r.Now().Sub(j.lease.At) < groupAppears {
		return queue.Result{Due: r.soon(j.lease.At)}, nil
	}

	group.Members, group.Unknown = nil, last < 0
	for _, entry := range entries[:last+1] {
		group.Members = append(group.Members, store.Member{Pull: entry.Pull, Head: entry.PullHead})
	}
	return queue.Result{}, r.DB.Write(ctx, func(tx *store.Tx) error {
		if group.Unknown {
			key := store.CheckID{Repository: j.repo.ID, Head: group.Head, Name: checks.GateCheck}.Key()
			if err := tx.Wake(ctx, j.lease.Cause, key); err != nil {
				return err
			}
		}
		for _, member := range group.Members {
			id := store.PullID{Repository: j.repo.ID, Number: member.Pull}
			if err := tx.Wake(ctx, j.lease.Cause, id.Key(store.KindPull)); err != nil {
				return err
			}
			if err := tx.SetQueued(ctx, id, true); err != nil {
				return err
			}
		}
		return tx.UpdateGroup(ctx, j.repo.ID, group)
	})
}

// position returns where in the queue the group ends, or -1 if it is not there.
func position(group store.Group, entries []github.QueueEntry) int {
	return slices.IndexFunc(entries, func(e github.QueueEntry) bool {
		return e.GroupHead == group.Head || (e.GroupHead == "" && e.Pull == group.Last)
	})
}

// mergeQueue names a branch's merge queue.
type mergeQueue struct {
	repo github.Repo
	base string
}

// findGroups makes up for merge group webhooks that never came.
func (r *reconciler) findGroups(ctx context.Context, q mergeQueue) error {
	repository := q.repo.ID
	known, err := r.DB.Groups(ctx, repository)
	if err != nil {
		return err
	}
	entries, err := r.App.Repository(q.repo).MergeQueue(ctx, q.base)
	if err != nil || len(entries)+len(known) == 0 {
		return err
	}
	return r.DB.Write(ctx, func(tx *store.Tx) error {
		for _, entry := range entries {
			if entry.GroupHead == "" || slices.ContainsFunc(known, func(g store.Group) bool { return g.Head == entry.GroupHead }) {
				continue
			}
			if err := tx.AddGroup(ctx, repository, store.Group{Head: entry.GroupHead, Base: q.base, Last: entry.Pull}, r.Now()); err != nil {
				return err
			}
			if err := tx.Wake(ctx, store.Cause{At: r.Now()}, store.GroupKey(repository, entry.GroupHead)); err != nil {
				return err
			}
		}
		for _, group := range known {
			if position(group, entries) < 0 && group.Base == q.base && len(group.Members) > 0 {
				if err := r.endGroup(ctx, tx, repository, group); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// endGroup records that a group has left the queue. Unless it merged,
// its commit must not keep a green.
func (r *reconciler) endGroup(ctx context.Context, tx *store.Tx, repository int64, group store.Group) error {
	last, err := tx.Verdict(ctx, store.PullID{Repository: repository, Number: group.Members[len(group.Members)-1].Pull})
	if err != nil || last.Stale {
		return err // the next sweep will know whether it merged
	}
	if err := tx.DestroyGroup(ctx, repository, group.Head, r.Now()); err != nil || last.State == checks.Merged {
		return err
	}
	greens, err := tx.Greens(ctx, repository, group.Head)
	if err != nil {
		return err
	}
	return tx.Wake(ctx, store.Cause{At: r.Now()}, greens...)
}
