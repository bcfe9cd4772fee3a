// Package reconcile makes GitHub show what the contract implies. Whatever woke
// it, the way is the same: read a snapshot, call checks.Evaluate, store the
// result with its ledger entries, then write to GitHub what differs.
package reconcile

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/templates"
)

// Config is what reconciling needs.
type Config struct {
	DB  *store.DB
	App *github.App
	Now func() time.Time
	// WebURL is GitHub's site, and PagesURL ours, or empty if there are no pages.
	WebURL, PagesURL string
	// Version is the program's: another's analyses are not trusted.
	Version string
	// SweepInterval is the time between sweeps.
	SweepInterval time.Duration
	// OnPublish is told of each check run written.
	OnPublish func(verdict.Conclusion, store.Cause, time.Time)
	// Reviewer is nil if there is none. OnReply is told of each request to it.
	Reviewer *reviewer.Client
	OnReply  func(reviewer.Reply)
}

type reconciler struct {
	Config

	// started separates what this process confirmed from what a restored database claims.
	started time.Time
	files   *fileCache
	// numbered has, by repository id, the *counter that this process checked against GitHub.
	numbered sync.Map
}

// Handlers returns the handler for each kind of work that concerns GitHub.
func Handlers(config Config) map[store.Kind]queue.Handler {
	r := &reconciler{Config: config, started: config.Now().Truncate(time.Millisecond), files: newFileCache()}
	return map[store.Kind]queue.Handler{
		store.KindPull:         r.inRepository(r.evaluatePull),
		store.KindCheck:        r.inRepository(r.publish),
		store.KindOutbox:       r.inRepository(r.sendOutbox),
		store.KindGroup:        r.inRepository(r.readGroup),
		store.KindReviewer:     r.inRepository(r.answerDiff),
		store.KindRepository:   r.inRepository(r.checkRules),
		store.KindPush:         r.inRepository(r.recordPushes),
		store.KindInstallation: r.sweepInstallation,
		store.KindSweep:        r.sweep,
	}
}

// job is one try at work in a repository.
type job struct {
	lease  store.Lease
	repo   store.Repository
	github *github.Client
	// green is set once the work is known to bear on a green check.
	green bool
}

// inRepository parks work in a repository that is gone, and pauses it under a rate limit.
func (r *reconciler) inRepository(work func(context.Context, *job) (queue.Result, error)) queue.Handler {
	return func(ctx context.Context, lease store.Lease) (queue.Result, error) {
		repo, err := r.DB.Repository(ctx, lease.Repository)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return queue.Result{}, nil
		case err != nil:
			return queue.Result{}, err
		case !repo.Active:
			return queue.Result{Parked: true}, nil
		}
		ctx = zerolog.Ctx(ctx).With().Str("repository", repo.FullName()).Logger().WithContext(ctx)
		j := &job{lease: lease, repo: repo, github: r.App.Repository(onGitHub(repo))}
		result, err := work(ctx, j)
		if errors.Is(err, github.ErrGone) && keepsFailing(lease) {
			zerolog.Ctx(ctx).Info().Err(err).Msg("repository set aside until it is seen again")
			// The next try parks the work, or finds that the repository was transferred.
			return queue.Result{Due: r.Now()}, r.DB.Write(ctx, func(tx *store.Tx) error { return deactivate(ctx, tx, repo) })
		}
		return pause(ctx, result, err, j.resumeAfter())
	}
}

// keepsFailing reports whether GitHub's "no" has been tried often enough to be taken
// as final. It also says 403, 404 and 422 of things that are only new or moving.
func keepsFailing(lease store.Lease) bool { return lease.Failures >= 3 }

// unavailable reports whether the work has to do without a call, which GitHub keeps denying.
func unavailable(lease store.Lease, err error) bool {
	return errors.Is(err, github.ErrUnavailable) && keepsFailing(lease)
}

// deactivate deactivates a repository, unless it is another installation's by now.
func deactivate(ctx context.Context, tx *store.Tx, repo store.Repository) error {
	now, err := tx.LockRepository(ctx, repo.ID)
	if err != nil || now.Installation != repo.Installation {
		return err
	}
	return tx.Deactivate(ctx, repo.ID)
}

func onGitHub(repo store.Repository) github.Repo {
	return github.Repo{ID: repo.ID, InstallationID: repo.Installation, NodeID: repo.NodeID, Owner: repo.Owner, Name: repo.Name}
}

func (r *reconciler) links(repo store.Repository) templates.Links {
	return templates.NewLinks(r.WebURL, r.PagesURL, repo.FullName(), repo.ID)
}

// nextTry spaces out the tries at something that began at since and should end shortly.
func (r *reconciler) nextTry(since time.Time) time.Time {
	now := r.Now()
	return now.Add(min(max(now.Sub(since)/2, time.Second/4), 30*time.Second))
}

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}
