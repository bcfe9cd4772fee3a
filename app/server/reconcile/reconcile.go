// Package reconcile makes GitHub show what the contract implies. Whatever woke
// it, the way is the same: read a snapshot, call checks.Evaluate, store the
// result with its ledger entries, then write to GitHub what differs.
package reconcile

import (
	"context"
	"errors"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy/codeowners"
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

	contractCache   *fileCache[parsedContract]
	codeownersCache *fileCache[*codeowners.File]
	templateCache   *fileCache[string]
	// recentOwners has the owners that each repository's recent pull requests needed. Its files are then likely cached too.
	recentOwners *lru.Cache[int64, pr.Wanted]
	// numbered has, by repository id, the *counter that this process checked against GitHub.
	numbered sync.Map
}

// Handlers returns the handler for each kind of work that concerns GitHub.
func Handlers(config Config) map[store.Kind]queue.Handler {
	r := &reconciler{
		Config: config, started: config.Now().Truncate(time.Millisecond),
		contractCache: newFileCache[parsedContract](), codeownersCache: newFileCache[*codeowners.File](), templateCache: newFileCache[string](),
	}
	r.recentOwners, _ = lru.New[int64, pr.Wanted](cachedFiles / 2)
	return map[store.Kind]queue.Handler{
		store.KindPull:         r.inRepository((*job).evaluatePull),
		store.KindCheck:        r.inRepository((*job).publish),
		store.KindOutbox:       r.inRepository((*job).sendOutbox),
		store.KindGroup:        r.inRepository((*job).readGroup),
		store.KindReviewer:     r.inRepository((*job).answerDiff),
		store.KindRepository:   r.inRepository((*job).checkRules),
		store.KindPush:         r.inRepository((*job).recordPushes),
		store.KindInstallation: r.acrossRepositories((*job).sweepInstallation),
		store.KindSweep:        r.acrossRepositories((*job).sweep),
	}
}

// job is one try at a piece of work.
type job struct {
	*reconciler

	lease store.Lease
	// repo and github are zero in a sweep.
	repo   store.Repository
	github *github.Client
	// green is set once the work is known to bear on a green check.
	green bool
	// due is when to do the work again without being woken; zero for never.
	due time.Time
}

func (r *reconciler) acrossRepositories(work func(*job, context.Context) error) queue.Handler {
	return func(ctx context.Context, lease store.Lease) (queue.Result, error) {
		j := &job{reconciler: r, lease: lease}
		return j.finish(ctx, work(j, ctx))
	}
}

// inRepository parks work in a repository that is gone.
func (r *reconciler) inRepository(work func(*job, context.Context) error) queue.Handler {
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
		j := &job{reconciler: r, lease: lease, repo: repo, github: r.App.Repository(onGitHub(repo))}
		err = work(j, ctx)
		if errors.Is(err, github.ErrGone) && j.keepsFailing() {
			zerolog.Ctx(ctx).Info().Err(err).Msg("repository set aside until it is seen again")
			// The next try parks the work, or finds that the repository was transferred.
			return queue.Result{Due: r.Now()}, r.DB.Write(ctx, func(tx *store.Tx) error { return deactivate(ctx, tx, repo) })
		}
		return j.finish(ctx, err)
	}
}

// finish turns a rate limit or a read that lags, which are no failures, into a timer.
func (j *job) finish(ctx context.Context, err error) (queue.Result, error) {
	if limit, limited := errors.AsType[*github.RateLimitError](err); limited {
		zerolog.Ctx(ctx).Info().Time("until", limit.Until).Msg("paused by GitHub's rate limit")
		return queue.Result{Due: limit.Until.Add(j.resumeAfter())}, nil
	}
	if errors.Is(err, errLagging) {
		return queue.Result{Due: j.nextTry(j.lease.At)}, nil
	}
	return queue.Result{Due: j.due}, err
}

// repeatBy has the work done again at that time or sooner. The zero time asks for nothing.
func (j *job) repeatBy(at time.Time) {
	if !at.IsZero() && (j.due.IsZero() || at.Before(j.due)) {
		j.due = at
	}
}

// writeLeased runs a transaction only if no other worker has taken the work over.
func (j *job) writeLeased(ctx context.Context, write func(*store.Tx) error) error {
	return j.DB.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.CheckLease(ctx, j.lease); err != nil {
			return err
		}
		return write(tx)
	})
}

// keepsFailing reports whether GitHub's "no" has been tried often enough to be taken
// as final. It also says 403, 404 and 422 of things that are only new or moving.
func (j *job) keepsFailing() bool { return j.lease.Failures >= 3 }

// unavailable reports whether the work has to do without a call, which GitHub keeps denying.
func (j *job) unavailable(err error) bool {
	return errors.Is(err, github.ErrUnavailable) && j.keepsFailing()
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

func (j *job) pullID(number int) store.PullID {
	return store.PullID{Repository: j.repo.ID, Number: number}
}

func (j *job) links() templates.Links {
	return templates.NewLinks(j.WebURL, j.PagesURL, j.repo.FullName(), j.repo.ID)
}

// nextTry spaces out the tries at something that began at since and should end shortly.
func (r *reconciler) nextTry(since time.Time) time.Time {
	now := r.Now()
	return now.Add(min(max(now.Sub(since)/2, time.Second/4), 30*time.Second))
}

func (r *reconciler) now() time.Time { return r.Now().UTC().Truncate(time.Millisecond) }
