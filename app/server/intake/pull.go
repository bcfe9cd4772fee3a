package intake

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// requesterWindow is how soon after an agent opens a pull request its requester is assigned.
const requesterWindow = 10 * time.Minute

// wakePull wakes the delivery's pull request, then stores more about it.
func (d *delivery) wakePull(more ...write) write {
	if d.Repository.ID == 0 || d.pull().Number == 0 {
		return nil
	}
	return inOrder(d.saveRepository, func(ctx context.Context, tx *store.Tx) error {
		return tx.WakePull(ctx, d.cause, d.pull())
	}, inOrder(more...))
}

func inOrder(writes ...write) write {
	return func(ctx context.Context, tx *store.Tx) error {
		for _, w := range writes {
			if w == nil {
				continue
			}
			if err := w(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	}
}

func (d *delivery) signal(name string, signal answer.Signals) write {
	return func(ctx context.Context, tx *store.Tx) error { return tx.AddSignal(ctx, d.pull(), name, signal) }
}

func (d *delivery) pullRequest() write {
	switch d.Action {
	case "opened":
		return d.wakePull(d.hint(), d.firstAssignees())
	case "assigned":
		if assignees := d.firstAssignees(); assignees != nil {
			return d.wakePull(assignees)
		}
		return nil
	case "synchronize":
		return d.wakePull(d.hint(), func(ctx context.Context, tx *store.Tx) error {
			return tx.AddPush(ctx, d.pull(), pr.Push{Before: d.Before, After: d.After, By: d.Sender.person()}, d.cause.At)
		})
	case "enqueued":
		return d.wakePull(func(ctx context.Context, tx *store.Tx) error { return tx.SetQueued(ctx, d.pull(), true) })
	case "labeled", "unlabeled":
		return d.relabel()
	case "unassigned", "review_requested", "review_request_removed", "milestoned", "demilestoned",
		"auto_merge_enabled", "auto_merge_disabled", "locked":
		return nil
	default:
		// Also actions that GitHub adds later: a needless evaluation costs less than a missed one.
		return d.wakePull(d.hint())
	}
}

// relabel wakes the pull request only if its verdict may depend on the label.
func (d *delivery) relabel() write {
	return func(ctx context.Context, tx *store.Tx) error {
		watched, err := tx.WatchesLabel(ctx, d.pull(), d.Label.Name)
		if err != nil || !watched {
			return err
		}
		return inOrder(d.wakePull(d.hint()))(ctx, tx)
	}
}

func (d *delivery) hint() write {
	p := d.PullRequest
	pull := pr.Pull{Head: p.Head.SHA, State: p.State, Draft: p.Draft, Title: p.Title, Body: p.Body}
	if p.Merged {
		pull.State = pr.Merged
	}
	hint := store.Hint{
		UpdatedAt: p.UpdatedAt, Received: d.cause.At, Head: p.Head.SHA, Left: d.Before, Base: p.Base.Ref, BaseSHA: p.Base.SHA,
		ChangedFiles: p.ChangedFiles, Digest: store.DigestPull(pull, p.Base.Ref),
	}
	for _, label := range p.Labels {
		hint.Labels = append(hint.Labels, label.Name)
	}
	if p.Stack != nil {
		hint.Base, hint.BaseSHA, hint.Stacked = p.Stack.Base.Ref, p.Stack.Base.SHA, p.Stack.Base.Ref != p.Base.Ref
	}
	return func(ctx context.Context, tx *store.Tx) error { return tx.SaveHint(ctx, d.pull(), hint) }
}

// firstAssignees keeps who gave an agent its task, before they can unassign themselves.
func (d *delivery) firstAssignees() write {
	p := d.PullRequest
	var people pr.People
	for _, assignee := range p.Assignees {
		if !assignee.person().Bot {
			people = people.With(assignee.person())
		}
	}
	late := len(people) > 1 || p.UpdatedAt.Sub(p.CreatedAt) > requesterWindow
	if p.User.Type != "Bot" || len(people) == 0 || (d.Action == "assigned" && late) {
		return nil
	}
	return d.signal("assignees/"+d.Action, answer.Signals{Assignees: people})
}

// The base's name may hold slashes, so a queue's branch is read from the right.
var queueBranch = regexp.MustCompile(`/pr-(\d+)-[0-9a-f]+$`)

func (d *delivery) mergeGroup() write {
	group := store.Group{Head: d.MergeGroup.HeadSHA, Parent: d.MergeGroup.BaseSHA, Base: strings.TrimPrefix(d.MergeGroup.BaseRef, "refs/heads/")}
	if match := queueBranch.FindStringSubmatch(d.MergeGroup.HeadRef); match != nil {
		group.Last, _ = strconv.Atoi(match[1])
	}
	if d.Action == "destroyed" {
		return func(ctx context.Context, tx *store.Tx) error {
			return tx.DestroyGroup(ctx, d.cause, d.Repository.ID, group, d.Reason == "merged")
		}
	}
	return inOrder(d.saveRepository, func(ctx context.Context, tx *store.Tx) error {
		return tx.RequestGroup(ctx, d.cause, d.Repository.ID, group)
	})
}

func (d *delivery) check() write {
	switch report := cmp.Or(d.CheckRun, d.CheckSuite); {
	case report == nil:
		return nil
	case slices.Contains([]string{"rerequested", "requested_action"}, d.Action) && cmp.Or(report.App.ID, d.appID) == d.appID:
		return d.rerun(report.HeadSHA) // only its own App is sent these, and the payload need not name it
	case report.App.ID != d.appID:
		return d.ci(report.HeadSHA)
	default:
		return nil
	}
}

func (d *delivery) status() write { return d.ci(d.SHA) }

func (d *delivery) ci(head pr.SHA) write {
	return func(ctx context.Context, tx *store.Tx) error {
		keys, err := tx.WatchingCI(ctx, d.Repository.ID, head)
		if err != nil {
			return err
		}
		return tx.Wake(ctx, d.cause, keys...)
	}
}

// rerun answers the Re-run button, which leaves the suite queued until a new run comes.
func (d *delivery) rerun(head pr.SHA) write {
	return func(ctx context.Context, tx *store.Tx) error {
		pulls, err := tx.OpenOnCommit(ctx, d.Repository.ID, head)
		if err != nil {
			return err
		}
		for _, key := range pulls {
			if err := tx.WakePull(ctx, d.cause, key.Pull()); err != nil {
				return err
			}
		}
		if len(pulls) == 0 {
			// A merge group's, or one of a pull request that this database has not met.
			keys := []store.Key{store.GroupKey(d.Repository.ID, head), store.InstallationKey(d.Installation.ID)}
			if err := tx.Wake(ctx, d.cause, keys...); err != nil {
				return err
			}
		}
		return tx.Republish(ctx, d.Repository.ID, head)
	}
}
