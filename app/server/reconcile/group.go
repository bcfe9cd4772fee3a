package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// groupAppears is how long the queue gets to show a group that a webhook announced.
const groupAppears = time.Minute

// readGroup finds the pull requests in a merge group and has each evaluated
// afresh. Their evaluations then publish the group's check.
func (j *job) readGroup(ctx context.Context) error {
	group, err := j.DB.Group(ctx, j.repo.ID, pr.SHA(j.lease.Subject))
	if err != nil || (!group.Live && !group.Requeued) {
		return err
	}
	entries, err := j.github.MergeQueue(ctx, group.Base)
	if err != nil && !j.unavailable(err) {
		return fmt.Errorf("read the merge queue: %w", err)
	}
	entries = entries[:position(group, entries)+1]
	var departed []store.Member
	accounted := len(entries) > 0
	if accounted {
		if departed, accounted, err = j.findDeparted(ctx, group, entries); err != nil {
			return err
		}
	}
	if !accounted && j.Now().Sub(j.lease.At) < groupAppears {
		return errLagging
	}

	// A commit never loses a pull request, so members that have left the queue stay.
	group.Members = slices.Concat(group.Members, departed)
	for _, entry := range entries {
		group.Members = slices.DeleteFunc(group.Members, func(m store.Member) bool { return m.Pull == entry.Pull && m.Head == "" })
		group.Members = append(group.Members, store.Member{Pull: entry.Pull, Head: entry.PullHead})
	}
	group.Members = pr.Distinct(group.Members)
	group.Live, group.Requeued, group.Unknown = group.Live || len(entries) > 0, false, !accounted
	return j.DB.Write(ctx, func(tx *store.Tx) error { return j.saveGroup(ctx, tx, group, entries) })
}

func (j *job) saveGroup(ctx context.Context, tx *store.Tx, group store.Group, entries []github.QueueEntry) error {
	if woken, err := tx.CheckLease(ctx, j.lease); err != nil || woken {
		return err
	}
	var keys []store.Key
	if group.Unknown {
		keys = append(keys, store.CheckID{Repository: j.repo.ID, Head: group.Head, Name: plan.GateCheck}.Key())
	} else {
		for _, member := range group.Members {
			keys = append(keys, j.pullID(member.Pull).Key(store.KindPull))
		}
	}
	if err := tx.Wake(ctx, j.lease.Cause, keys...); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := tx.SetQueued(ctx, j.pullID(entry.Pull), true); err != nil {
			return err
		}
	}
	return tx.SaveGroup(ctx, j.repo.ID, group, j.Now())
}

// findDeparted returns the pull requests that are in the group's commit, but no longer ahead of it in
// the queue. It reports false if the group is built on a commit that nothing accounts for.
func (j *job) findDeparted(ctx context.Context, group store.Group, entries []github.QueueEntry) (departed []store.Member, accounted bool, err error) {
	ancestors := []pr.SHA{group.Parent}
	comparison, err := j.github.Compare(ctx, github.CompareQuery{Base: group.Base, Head: group.Head})
	if err == nil {
		ancestors = nil
		for _, commit := range comparison.Commits {
			ancestors = append(ancestors, commit.SHA)
		}
	} else if isRateLimit(err) || !j.keepsFailing() {
		return nil, false, fmt.Errorf("read the merge group's commits: %w", err)
	}
	accounted = true
	for _, ancestor := range ancestors {
		if ancestor == group.Head || slices.ContainsFunc(entries, func(e github.QueueEntry) bool { return e.GroupHead == ancestor }) {
			continue
		}
		earlier, err := j.DB.Group(ctx, j.repo.ID, ancestor)
		switch {
		case err != nil:
			return nil, false, err
		case len(earlier.Members) > 0:
			departed = append(departed, earlier.Members...)
		case earlier.Last != 0:
			departed = append(departed, store.Member{Pull: earlier.Last})
		case ancestor == group.Parent && comparison != nil && !hidesPrevious(entries):
			accounted = false
		}
	}
	return departed, accounted, nil
}

// hidesPrevious reports whether the queue does not show the commit of the entry before the last.
func hidesPrevious(entries []github.QueueEntry) bool {
	return len(entries) > 1 && entries[len(entries)-2].GroupHead == ""
}

// position returns where in the queue the group ends, or -1 if it is not there.
func position(group store.Group, entries []github.QueueEntry) int {
	return slices.IndexFunc(entries, func(e github.QueueEntry) bool {
		return e.GroupHead == group.Head || (group.Live && e.GroupHead == "" && e.Pull == group.Last)
	})
}

// mergeQueue names a branch's merge queue.
type mergeQueue struct {
	repo github.Repo
	base string
}

// findGroups makes up for merge group webhooks that never came.
func (r *reconciler) findGroups(ctx context.Context, q mergeQueue) error {
	repository, cause := q.repo.ID, store.Cause{At: r.Now()}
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
			if err := tx.RequestGroup(ctx, cause, repository, store.Group{Head: entry.GroupHead, Base: q.base, Last: entry.Pull}); err != nil {
				return err
			}
		}
		for _, group := range known {
			if position(group, entries) < 0 && group.Base == q.base && len(group.Members) > 0 {
				if err := endGroup(ctx, tx, cause, repository, group); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// endGroup records that a group has left the queue.
func endGroup(ctx context.Context, tx *store.Tx, cause store.Cause, repository int64, group store.Group) error {
	last, err := tx.Judged(ctx, repository, group.Members[len(group.Members)-1].Pull)
	if err != nil || last.Stale {
		return err // the next sweep will know whether it merged
	}
	return tx.DestroyGroup(ctx, cause, repository, group, last.State == pr.Merged)
}
