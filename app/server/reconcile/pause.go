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

// Work that waited for a rate limit resumes this long after its end. River starts jobs of one priority in order of time.
const (
	resumeUrgent   = time.Millisecond
	resumeChecks   = 2 * time.Millisecond
	resumeComments = 2 * time.Second
	resumeSweep    = 3 * time.Second
)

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
	if j.urgent {
		return pause(ctx, result, err, resumeUrgent)
	}
	return pause(ctx, result, err, resumeChecks)
}
