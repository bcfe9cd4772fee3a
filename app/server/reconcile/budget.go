package reconcile

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
)

// Work that waited for a rate limit resumes this long after its end. River starts jobs of one priority in order of time.
const (
	resumeGreens   = time.Millisecond
	resumeChecks   = 2 * time.Millisecond
	resumeComments = 2 * time.Second
	resumeSweep    = 3 * time.Second
)

// For each green pull request, so many calls of each hourly budget are kept for taking greens away.
// Work that can wait stops at the larger reserve.
const (
	reservePerGreen     = 2
	bulkReservePerGreen = 4
)

func isRateLimit(err error) bool {
	_, limited := errors.AsType[*github.RateLimitError](err)
	return limited
}

// resumeAfter is how long after a rate limit's end the job goes on.
func (j *job) resumeAfter() time.Duration {
	switch {
	case j.lease.Kind == store.KindSweep:
		return 0
	case j.lease.Kind == store.KindInstallation:
		return resumeSweep
	case j.lease.Kind == store.KindOutbox:
		return resumeComments
	case j.green:
		return resumeGreens
	default:
		return resumeChecks
	}
}

// checkReserve returns a RateLimitError while the installation's budget is down to its reserve.
// For work that can wait, the last twentieth of the budget is reserved too.
func (r *reconciler) checkReserve(ctx context.Context, repo github.Repo, canWait bool) error {
	client := r.App.Repository(repo)
	if client.ShortFor(math.MaxInt) == 0 {
		return nil // no reserve is that large, so the greens need not be counted
	}
	greens, err := r.DB.CountGreens(ctx, repo.InstallationID)
	wait := client.ShortFor(reservePerGreen * greens)
	if canWait {
		wait = max(client.ShortFor(bulkReservePerGreen*greens), client.ScarceFor())
	}
	if err == nil && wait > 0 {
		return &github.RateLimitError{Until: r.Now().Add(wait)}
	}
	return err
}

// checkBudget lets an objection, and any news of a green pull request, spend the reserve.
func (e *evaluation) checkBudget(ctx context.Context) error {
	priority := e.lease.Priority
	if priority == store.PriorityObjection || (priority == store.PriorityEvent && e.green) {
		return nil
	}
	return e.checkReserve(ctx, onGitHub(e.repo), priority == store.PriorityBulk)
}
