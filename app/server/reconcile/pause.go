package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
)

// Work that waited for a rate limit resumes in this order, so long after its end.
const (
	resumeUrgent time.Duration = iota * time.Second
	resumeChecks
	resumeComments
	resumeSweep
)

// checksFirst bounds how long comments wait for the checks that a limit held up.
const checksFirst = time.Minute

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

// pauseJob is pause, with taking a green away first, other checks next and comments last.
func (r *reconciler) pauseJob(ctx context.Context, j *job, result queue.Result, err error) (queue.Result, error) {
	if j.lease.Kind == store.KindOutbox {
		return pause(ctx, result, err, resumeComments)
	}
	if limit, limited := errors.AsType[*github.RateLimitError](err); limited {
		r.limitEnds.Store(j.repo.Installation, limit.Until)
	}
	if j.urgent {
		return pause(ctx, result, err, resumeUrgent)
	}
	return pause(ctx, result, err, resumeChecks)
}

// yieldToChecks returns how long comments have to wait for checks; zero for not at all.
func (r *reconciler) yieldToChecks(ctx context.Context, j *job) (time.Duration, error) {
	if scarce := j.github.ScarceFor(); scarce > 0 {
		return scarce + resumeComments, nil
	}
	stored, _ := r.limitEnds.Load(j.repo.Installation)
	ended, _ := stored.(time.Time)
	if since := r.Now().Sub(ended); since < 0 || since > checksFirst {
		return 0, nil
	}
	if owes, err := r.DB.OwesChecks(ctx, j.repo.Installation, ended, ended.Add(resumeChecks)); err != nil || !owes {
		return 0, err
	}
	return resumeComments, nil
}
