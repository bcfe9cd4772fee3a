package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
)

// activity digests what a survey shows of a pull request. A comment moves its time.
func activity(head checks.SHA, ownBase string, updatedAt time.Time) string {
	return store.Digest(string(head), ownBase, strconv.FormatInt(updatedAt.Unix(), 10))
}

// surveyRepository wakes the pull requests whose governing files have changed.
func (r *reconciler) surveyRepository(ctx context.Context, j *job) (queue.Result, error) {
	j.urgent = true
	surveys, err := r.App.Installation(j.repo.Installation).Survey(ctx, []github.Repo{onGitHub(j.repo)})
	if unavailable(j.lease, err) {
		// Greens wait for this survey, so each pull request finds out for itself.
		return queue.Result{}, r.DB.Write(ctx, func(tx *store.Tx) error { return wakeAll(ctx, tx, j) })
	}
	if err != nil {
		return queue.Result{}, fmt.Errorf("survey the repository: %w", err)
	}
	if len(surveys) == 0 {
		// Renamed or gone: the installation's list says which.
		return queue.Result{}, r.DB.Write(ctx, func(tx *store.Tx) error {
			return tx.Wake(ctx, j.lease.Cause, store.InstallationKey(j.repo.Installation))
		})
	}
	moves, err := r.DB.BranchMoves(ctx, j.repo.ID)
	if err != nil {
		return queue.Result{}, err
	}
	if behind(moves, surveys[0].DefaultBranch, surveys[0].DefaultTip, r.Now()) ||
		slices.ContainsFunc(surveys[0].Pulls, func(p github.OpenPull) bool { return behind(moves, p.Base, p.BaseTip, r.Now()) }) {
		return queue.Result{Due: r.soon(j.lease.At)}, nil
	}
	_, err = r.compare(ctx, surveys[0], false)
	return queue.Result{}, err
}

func wakeAll(ctx context.Context, tx *store.Tx, j *job) error {
	watches, err := tx.TrackedPulls(ctx, j.repo.ID)
	if err != nil {
		return err
	}
	keys := make([]store.Key, len(watches))
	for i, watch := range watches {
		keys[i] = watch.Key(store.KindPull)
	}
	return tx.Wake(ctx, j.lease.Cause, keys...)
}

// findings is what a survey leaves to the rest of the sweep.
type findings struct {
	revisits []store.PullSummary
	// queues are those that a green pull request could have joined.
	queues []mergeQueue
}

// compare wakes the pull requests that are not as the last look left them. Their
// own activity counts only in a sweep: otherwise its webhooks are on their way.
func (r *reconciler) compare(ctx context.Context, survey github.Survey, sweeping bool) (findings, error) {
	var found findings
	repo, repoErr := r.DB.Repository(ctx, survey.Repo.ID)
	watches, err := r.DB.TrackedPulls(ctx, survey.Repo.ID)
	if err = errors.Join(repoErr, err); err != nil {
		return found, err
	}
	unlisted := make(map[int]store.PullSummary, len(watches))
	for _, watch := range watches {
		unlisted[watch.Number] = watch
	}

	onHead := make(map[checks.SHA]int, len(survey.Pulls))
	for _, pull := range survey.Pulls {
		onHead[pull.Head]++
	}

	var changed []store.Key
	var newcomers []github.OpenPull
	for _, pull := range survey.Pulls {
		watch := unlisted[pull.Number]
		delete(unlisted, pull.Number)
		baseMoved := watch.Base == pull.Base && watch.BaseTip != pull.BaseTip
		if joinable := (mergeQueue{survey.Repo, watch.Base}); isGreen(watch) && !slices.Contains(found.queues, joinable) {
			found.queues = append(found.queues, joinable)
		}
		if onHead[pull.Head] > 1 && watch.Head != pull.Head {
			newcomers = append(newcomers, pull)
		}
		switch {
		case watch.State != checks.Open || watch.RulesDigest != basis(survey.Governance, watch.Base, survey.DefaultBranch),
			sweeping && watch.ActivityDigest != activity(pull.Head, pull.Base, pull.UpdatedAt),
			baseMoved && pull.Base != survey.DefaultBranch:
			changed = append(changed, store.PullID{Repository: repo.ID, Number: pull.Number}.Key(store.KindPull))
		case watch.Revisit || (baseMoved && watch.Outcome.Passes()):
			found.revisits = append(found.revisits, watch)
		}
	}
	for _, watch := range watches {
		if _, gone := unlisted[watch.Number]; gone && watch.State != checks.Open {
			found.revisits = append(found.revisits, watch)
		} else if gone && sweeping {
			changed = append(changed, watch.Key(store.KindPull))
		}
	}
	if sweeping {
		unseen, err := r.unseenMerges(ctx, repo, survey.Merged)
		if err != nil {
			return found, err
		}
		changed = append(changed, unseen...)
	}
	if len(changed)+len(newcomers) == 0 && repo.Surveyed() {
		return found, nil
	}
	return found, r.DB.Write(ctx, func(tx *store.Tx) error {
		if err := r.beginWatching(ctx, tx, repo, survey.Pulls); err != nil {
			return err
		}
		if err := r.announce(ctx, tx, repo.ID, newcomers); err != nil {
			return err
		}
		return tx.Wake(ctx, store.Cause{At: r.Now()}, changed...)
	})
}

// announce stands in for the webhooks of pull requests that have come to share a
// commit, so that none of them turns it green before the others are judged.
func (r *reconciler) announce(ctx context.Context, tx *store.Tx, repository int64, pulls []github.OpenPull) error {
	for _, pull := range pulls {
		id := store.PullID{Repository: repository, Number: pull.Number}
		stored, err := tx.Pull(ctx, id)
		if err != nil {
			return err
		}
		if stored.Hint.Head == pull.Head {
			continue
		}
		if err := tx.WakePull(ctx, store.Cause{At: r.Now()}, id); err != nil {
			return err
		}
		if err := tx.SaveHint(ctx, id, store.Hint{UpdatedAt: pull.UpdatedAt, Head: pull.Head, Base: pull.Base}); err != nil {
			return err
		}
	}
	return nil
}

// unseenMerges returns the looks at pull requests that were opened and merged
// unheard, as an urgent fix is while the App is down.
func (r *reconciler) unseenMerges(ctx context.Context, repo store.Repository, merged []github.MergedPull) ([]store.Key, error) {
	var looks []store.Key
	for _, pull := range merged {
		if repo.WatchedSince.IsZero() || !pull.MergedAt.After(repo.WatchedSince) {
			continue
		}
		stored, err := r.DB.Pull(ctx, store.PullID{Repository: repo.ID, Number: pull.Number})
		if err != nil {
			return nil, err
		}
		if stored.State != checks.Merged && stored.State != checks.Open {
			looks = append(looks, stored.Key(store.KindPull))
		}
	}
	return looks, nil
}

// beginWatching notes a repository's first survey, and the pull requests that were
// idle when gating began.
func (r *reconciler) beginWatching(ctx context.Context, tx *store.Tx, repo store.Repository, pulls []github.OpenPull) error {
	if repo.Surveyed() {
		return nil
	}
	if err := tx.MarkSurveyed(ctx, repo.ID, r.Now().Add(r.App.Repository(onGitHub(repo)).ClockAhead())); err != nil {
		return err
	}
	for _, pull := range pulls {
		if !pull.UpdatedAt.Before(repo.GatedSince) {
			continue
		}
		if err := tx.SaveIdlePull(ctx, store.PullID{Repository: repo.ID, Number: pull.Number}, pull.UpdatedAt); err != nil {
			return err
		}
	}
	return nil
}
