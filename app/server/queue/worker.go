package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/riverqueue/river"
	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	// A dead process's work is taken over once its lease runs out.
	leaseLength = 12 * time.Second
	heartbeat   = leaseLength / 4
	// otherWorker is how long a job waits when its work is held by, or known only to, another worker.
	otherWorker = 2 * time.Second
	// A burst of webhooks gets the processor first, but delays no work by more than yieldLimit.
	yieldLength = 250 * time.Millisecond
	yieldLimit  = 2 * time.Second
)

// worker is River's worker for every kind of work.
type worker struct {
	river.WorkerDefaults[store.Job]
	*Queue
}

// Work makes one try. It returns nil only if the work no longer depends on this job.
func (w *worker) Work(ctx context.Context, job *river.Job[store.Job]) error {
	key := job.Args.Work
	handler, known := w.Handlers[key.Kind]
	if !known {
		return river.JobSnooze(otherWorker)
	}
	if objections, _ := store.QueueOf(store.KindPull, store.PriorityObjection); job.Queue == objections.Name {
		ctx = store.Urgent(ctx)
	} else {
		w.waitForWebhooks()
	}

	var lease store.Lease
	err := w.DB.Write(ctx, func(tx *store.Tx) (err error) {
		lease, err = tx.Claim(ctx, key, job.ID, rand.Text(), w.Now(), w.Now().Add(leaseLength))
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err == nil {
		err = w.try(ctx, handler, lease, w.NextRetry(job))
	}
	if errors.Is(err, store.ErrLeaseHeld) || errors.Is(err, store.ErrLeaseLost) {
		return river.JobSnooze(otherWorker)
	}
	if err != nil {
		w.DB.FetchAt(job.Queue, w.NextRetry(job))
	}
	return err
}

// NextRetry doubles from half a second, stays short enough to end soon after an
// outage does, and slows down only for what keeps failing.
func (w *worker) NextRetry(job *river.Job[store.Job]) time.Time {
	const persistent = 30
	failures := job.Args.Failures + job.Attempt
	if failures > persistent {
		return w.Now().Add(5 * time.Minute)
	}
	return w.Now().Add(min(time.Second/4<<failures, 20*time.Second))
}

// try runs the handler and releases the lease. It returns the store's error, or else the handler's.
func (q *Queue) try(ctx context.Context, handler Handler, lease store.Lease, retryAt time.Time) error {
	log := q.logger(lease)
	result, failure := q.runLeased(log.WithContext(ctx), handler, lease)
	q.OnTry(lease.Kind, failure)
	if failure != nil {
		log.Warn().Err(failure).Int("failures", lease.Failures+1).Time("retry_at", retryAt).Msg("work failed")
	}
	// Also when stopping, so that the next process need not wait for the lease.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseLength)
	defer cancel()
	return cmp.Or(q.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.Release(ctx, lease, store.Ending{Failed: failure != nil, Parked: result.Parked, Due: result.Due})
	}), failure)
}

// runLeased runs the handler for as long as the lease can be renewed.
func (q *Queue) runLeased(ctx context.Context, handler Handler, lease store.Lease) (result Result, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		q.renewUntil(ctx, lease)
	}()
	// River would recover too, but would leave the lease held.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return handler(ctx, lease)
}

func (q *Queue) renewUntil(ctx context.Context, lease store.Lease) {
	for beats := time.Tick(heartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-beats:
		}
		// Giving up before the lease ends keeps a late write from following a successor's.
		renewal, cancel := context.WithTimeout(ctx, leaseLength/2)
		err := q.DB.WriteFirst(renewal, func(tx *store.Tx) error { return tx.Renew(renewal, lease, q.Now().Add(leaseLength)) })
		cancel()
		if err != nil {
			return
		}
	}
}

// YieldToWebhooks holds new work back for a moment, while webhooks are waiting for an answer.
func (q *Queue) YieldToWebhooks() { q.yieldUntil.Store(time.Now().Add(yieldLength).UnixNano()) }

func (q *Queue) waitForWebhooks() {
	for waited := time.Duration(0); waited < yieldLimit && time.Now().UnixNano() < q.yieldUntil.Load(); waited += yieldLength {
		time.Sleep(yieldLength)
	}
}

func (q *Queue) logger(lease store.Lease) zerolog.Logger {
	fields := q.Log.With().Str("work", string(lease.Kind)).Int64("repository_id", lease.Repository).Str("delivery", lease.Delivery)
	if lease.Kind == store.KindPull || lease.Kind == store.KindOutbox {
		return fields.Int("pull", lease.Pull().Number).Logger()
	}
	return fields.Str("subject", lease.Subject).Logger()
}
