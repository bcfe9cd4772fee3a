// Package queue runs the work that the store says is due: one worker at a time
// for each thing, across replicas, until it succeeds.
//
// The store's work table is the truth about what is due. River carries jobs to
// whichever replica has room, and a job that finds its work done ends at once.
package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	// A dead process's work is taken over once its lease runs out.
	leaseLength = 12 * time.Second
	heartbeat   = leaseLength / 4
	// workTimeout ends a try that hangs.
	workTimeout = 5 * time.Minute
)

// Result is what a try leaves to do.
type Result struct {
	// Due is when to do the work again without being woken; zero for never.
	Due time.Time
	// Then is work that the handler raised, to be done straight after it, in order.
	Then []store.Key
	// Parked leaves the work undone until its repository is within reach again.
	Parked bool
}

// Handler does one kind of work. After an error it is tried again, ever later.
type Handler func(context.Context, store.Lease) (Result, error)

// Worker does work under a lease.
type Worker struct {
	DB       *store.DB
	Handlers map[store.Kind]Handler
	Now      func() time.Time
	Log      zerolog.Logger
	// OnTry hears how each try ended.
	OnTry func(store.Kind, error)
}

// Do does the work if it is due and nobody holds it, and again for as long as
// it is woken meanwhile. Its error is the store's: a handler's is retried.
func (w *Worker) Do(ctx context.Context, key store.Key) error {
	var later []store.Key
	for again := true; again && ctx.Err() == nil; {
		var lease store.Lease
		err := w.DB.Write(ctx, func(tx *store.Tx) (err error) {
			lease, err = tx.Claim(ctx, key, rand.Text(), w.Now(), w.Now().Add(leaseLength))
			return err
		})
		if errors.Is(err, store.ErrNotFound) {
			break
		}
		if err != nil {
			return err
		}
		var then []store.Key
		if then, again, err = w.try(ctx, lease); err != nil {
			return err
		}
		// A check goes out at once; comments wait for the look that is already due.
		for _, next := range then {
			if next.Kind != store.KindCheck {
				later = append(later, next)
			} else if err := w.Do(ctx, next); err != nil {
				return err
			}
		}
	}
	for _, next := range later {
		if err := w.Do(ctx, next); err != nil {
			return err
		}
	}
	return nil
}

// Drain does all the work that is due, one piece at a time, until none is.
func (w *Worker) Drain(ctx context.Context) error {
	for {
		due, err := w.DB.Due(ctx, w.Now())
		if err != nil || len(due) == 0 {
			return err
		}
		for _, key := range due {
			if err := w.Do(ctx, key); err != nil {
				return err
			}
		}
	}
}

func (w *Worker) try(ctx context.Context, lease store.Lease) (then []store.Key, again bool, err error) {
	log := w.logger(lease)
	result, failure := w.handle(log.WithContext(ctx), lease)
	w.OnTry(lease.Kind, failure)
	failures := 0
	if result.Parked {
		failures = 1
	}
	if failure != nil {
		failures = lease.Failures + 1
		result.Due = w.Now().Add(backoff(failures))
		log.Warn().Err(failure).Int("failures", failures).Time("retry_at", result.Due).Msg("work failed")
	}
	// Also when stopping, so that the next process need not wait for the lease.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseLength)
	defer cancel()
	err = w.DB.Write(ctx, func(tx *store.Tx) (err error) {
		again, err = tx.Release(ctx, lease, result.Due, failures)
		return err
	})
	if errors.Is(err, store.ErrLeaseLost) {
		err = nil
	}
	return result.Then, again, err
}

// handle runs the handler for as long as the lease can be kept.
func (w *Worker) handle(ctx context.Context, lease store.Lease) (result Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	go w.keep(ctx, cancel, lease)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	handler, ok := w.Handlers[lease.Kind]
	if !ok {
		return Result{}, nil // Slack, on a server without a token
	}
	return handler(ctx, lease)
}

func (w *Worker) keep(ctx context.Context, lost context.CancelFunc, lease store.Lease) {
	defer lost()
	beats := time.NewTicker(heartbeat)
	defer beats.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-beats.C:
		}
		// Giving up before the lease ends keeps a late write from following a successor's.
		renewal, cancel := context.WithTimeout(ctx, leaseLength/2)
		err := w.DB.WriteFirst(renewal, func(tx *store.Tx) error { return tx.Renew(renewal, lease, w.Now().Add(leaseLength)) })
		cancel()
		if err != nil {
			return
		}
	}
}

func (w *Worker) logger(lease store.Lease) zerolog.Logger {
	fields := w.Log.With().Str("work", string(lease.Kind)).Int64("repository_id", lease.Repository).Str("delivery", lease.Delivery)
	if lease.Kind == store.KindPull || lease.Kind == store.KindOutbox {
		return fields.Int("pull", lease.Pull().Number).Logger()
	}
	return fields.Str("subject", lease.Subject).Logger()
}

// backoff doubles from half a second, stays short enough to end soon after an
// outage does, and slows down only for what keeps failing.
func backoff(failures int) time.Duration {
	const persistent = 30
	if failures > persistent {
		return 5 * time.Minute
	}
	return min(time.Second/4<<failures, 20*time.Second)
}
