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
	"github.com/approval-gate/approval-gate/app/queue"
	"github.com/approval-gate/approval-gate/app/store"
	"github.com/approval-gate/approval-gate/checks"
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
	// OnPublish hears of each check run written.
	OnPublish func(checks.Conclusion, store.Cause, time.Time)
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
		store.KindPull:         r.inRepository(r.look),
		store.KindCheck:        r.inRepository(r.publish),
		store.KindOutbox:       r.inRepository(r.flush),
		store.KindGroup:        r.inRepository(r.readGroup),
		store.KindRepository:   r.inRepository(r.surveyRepository),
		store.KindInstallation: r.sweepInstallation,
		store.KindSweep:        r.sweep,
	}
}

// job is one try at work in a repository.
type job struct {
	lease  store.Lease
	repo   store.Repository
	github *github.Client
	// urgent is set once the work is known to bear on a green check.
	urgent bool
}

// inRepository ends work in a repository that is gone, and pauses it under a rate limit.
func (r *reconciler) inRepository(work func(context.Context, *job) (queue.Result, error)) queue.Handler {
	return func(ctx context.Context, lease store.Lease) (queue.Result, error) {
		repo, err := r.DB.Repository(ctx, lease.Repository)
		if errors.Is(err, store.ErrNotFound) || (err == nil && !repo.Active) {
			return queue.Result{}, nil
		}
		if err != nil {
			return queue.Result{}, err
		}
		ctx = zerolog.Ctx(ctx).With().Str("repository", repo.FullName()).Logger().WithContext(ctx)
		j := &job{lease: lease, repo: repo, github: r.App.Repository(onGitHub(repo))}
		result, err := work(ctx, j)
		if errors.Is(err, github.ErrGone) {
			zerolog.Ctx(ctx).Info().Err(err).Msg("repository set aside until it is seen again")
			return queue.Result{}, r.DB.Write(ctx, func(tx *store.Tx) error { return tx.Deactivate(ctx, repo.ID) })
		}
		return pause(ctx, result, err, j.place())
	}
}

// place orders the work that waits for a rate limit to end: taking a green away
// goes first, other checks next, comments last.
func (j *job) place() time.Duration {
	switch {
	case j.urgent:
		return 0
	case j.lease.Kind == store.KindOutbox:
		return 2 * time.Second
	default:
		return time.Second
	}
}

// pause turns a rate limit, which is no failure, into a timer.
func pause(ctx context.Context, result queue.Result, err error, place time.Duration) (queue.Result, error) {
	limit, limited := errors.AsType[*github.RateLimitError](err)
	if !limited {
		return result, err
	}
	zerolog.Ctx(ctx).Info().Time("until", limit.Until).Msg("paused by GitHub's rate limit")
	result.Due = limit.Until.Add(place)
	return result, nil
}

func onGitHub(repo store.Repository) github.Repo {
	return github.Repo{ID: repo.ID, InstallationID: repo.Installation, NodeID: repo.NodeID, Owner: repo.Owner, Name: repo.Name}
}

func (r *reconciler) links(repo store.Repository) templates.Links {
	links := templates.Links{Repository: r.WebURL + "/" + repo.FullName()}
	if r.PagesURL != "" {
		links.Pages = r.PagesURL + "/r/" + repo.FullName()
	}
	return links
}

// soon spaces out the tries at something that began at since and should end shortly.
func (r *reconciler) soon(since time.Time) time.Time {
	now := r.Now()
	return now.Add(min(max(now.Sub(since)/2, time.Second/4), 30*time.Second))
}

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}
