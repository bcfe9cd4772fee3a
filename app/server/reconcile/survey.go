package reconcile

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// digestActivity digests what a survey shows of a pull request. A comment moves its time.
func digestActivity(head pr.SHA, ownBase string, updatedAt time.Time) string {
	return store.Digest(string(head), ownBase, strconv.FormatInt(updatedAt.Unix(), 10))
}

// surveyRepository does for one repository what the sweep does for all.
func (j *job) surveyRepository(ctx context.Context) error {
	surveys, err := j.App.Installation(j.repo.Installation).Survey(ctx, []github.Repo{onGitHub(j.repo)})
	if err == nil && len(surveys) == 1 {
		_, err = j.compare(ctx, surveys[0])
	}
	return err
}

// fewPulls is as many pull requests as a sweep wakes like webhooks. More are bulk work.
const fewPulls = 8

// differences is how a survey differs from the store.
type differences struct {
	changed []store.PullSummary
	// rules is the work of checking the branches whose contract or CODEOWNERS may have changed.
	rules []store.Key
	// sharing are pull requests that have come to share their commit with another.
	sharing  []github.OpenPull
	revisits []store.PullSummary
	// queues are those that a green pull request could have joined.
	queues []mergeQueue
}

func findDifferences(survey github.Survey, tracked []store.PullSummary) (d differences) {
	unlisted := make(map[int]store.PullSummary, len(tracked))
	for _, stored := range tracked {
		unlisted[stored.Number] = stored
	}
	onHead := make(map[pr.SHA]int, len(survey.Pulls))
	for _, pull := range survey.Pulls {
		onHead[pull.Head]++
	}
	for _, pull := range survey.Pulls {
		stored := unlisted[pull.Number]
		stored.PullID = store.PullID{Repository: survey.Repo.ID, Number: pull.Number}
		delete(unlisted, pull.Number)
		if onHead[pull.Head] > 1 && stored.Head != pull.Head {
			d.sharing = append(d.sharing, pull)
		}
		d.addOpen(survey, pull, stored)
	}
	for _, stored := range tracked {
		if _, gone := unlisted[stored.Number]; gone && stored.State == pr.Open {
			d.changed = append(d.changed, stored)
		} else if gone {
			d.revisits = append(d.revisits, stored)
		}
	}
	d.rules, d.queues = pr.Distinct(d.rules), pr.Distinct(d.queues)
	return d
}

func (d *differences) addOpen(survey github.Survey, pull github.OpenPull, stored store.PullSummary) {
	if stored.Green() {
		d.queues = append(d.queues, mergeQueue{survey.Repo, stored.Base})
	}
	if stored.State != pr.Open || stored.ActivityDigest != digestActivity(pull.Head, pull.Base, pull.UpdatedAt) {
		d.changed = append(d.changed, stored)
		return
	}
	if stored.Rules.Files != digestFiles(survey.Governance, stored.Base, survey.DefaultBranch) {
		d.rules = append(d.rules, store.RepositoryKey(stored.Repository))
	}
	// In a stack the survey shows another base than the one that counts.
	if stored.Base == pull.Base && pull.Base != survey.DefaultBranch && stored.Rules.OwnersTip != pull.BaseTip {
		d.rules = append(d.rules, store.BranchKey(stored.Repository, pull.Base))
	}
	if stored.Revisit || (stored.Green() && stored.Base == pull.Base && stored.BaseTip != pull.BaseTip) {
		d.revisits = append(d.revisits, stored)
	}
}

// compare wakes the work that a survey shows to be needed, and returns what it found.
func (r *reconciler) compare(ctx context.Context, survey github.Survey) (differences, error) {
	repo, repoErr := r.DB.Repository(ctx, survey.Repo.ID)
	tracked, err := r.DB.TrackedPulls(ctx, survey.Repo.ID)
	if err = errors.Join(repoErr, err, r.findLostPushes(ctx, survey)); err != nil {
		return differences{}, err
	}
	d := findDifferences(survey, tracked)
	unseen, err := r.unseenMerges(ctx, repo, survey.Merged)
	if d.changed = append(d.changed, unseen...); err != nil || (len(d.changed)+len(d.rules)+len(d.sharing) == 0 && repo.Surveyed()) {
		return d, err
	}
	return d, r.DB.Write(ctx, func(tx *store.Tx) error {
		cause := store.Cause{At: r.Now()}
		if err := r.markFirstSurvey(ctx, tx, repo, survey.Pulls); err != nil {
			return err
		}
		if err := r.hintSharedCommits(ctx, tx, repo.ID, d.sharing); err != nil {
			return err
		}
		if err := tx.Wake(ctx, cause.With(store.PriorityBulkGreen), d.rules...); err != nil {
			return err
		}
		if len(d.changed) > fewPulls {
			return tx.WakePulls(ctx, cause, d.changed)
		}
		return tx.Wake(ctx, cause, pullKeys(d.changed)...)
	})
}

func pullKeys(pulls []store.PullSummary) []store.Key {
	keys := make([]store.Key, len(pulls))
	for i, pull := range pulls {
		keys[i] = pull.Key(store.KindPull)
	}
	return keys
}

// hintSharedCommits stands in for the webhooks of pull requests that have come to share a
// commit, so that none of them turns it green before the others are judged.
func (r *reconciler) hintSharedCommits(ctx context.Context, tx *store.Tx, repository int64, pulls []github.OpenPull) error {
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

// unseenMerges returns the pull requests that were opened and merged
// with no webhook delivered, as an urgent fix is while the App is down.
func (r *reconciler) unseenMerges(ctx context.Context, repo store.Repository, merged []github.MergedPull) ([]store.PullSummary, error) {
	var unseen []store.PullSummary
	for _, pull := range merged {
		if repo.WatchedSince.IsZero() || !pull.MergedAt.After(repo.WatchedSince) {
			continue
		}
		stored, err := r.DB.Pull(ctx, store.PullID{Repository: repo.ID, Number: pull.Number})
		if err != nil {
			return nil, err
		}
		if stored.State != pr.Merged && stored.State != pr.Open {
			unseen = append(unseen, stored.PullSummary)
		}
	}
	return unseen, nil
}

// markFirstSurvey notes a repository's first survey, and the pull requests that were
// idle when gating began.
func (r *reconciler) markFirstSurvey(ctx context.Context, tx *store.Tx, repo store.Repository, pulls []github.OpenPull) error {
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
