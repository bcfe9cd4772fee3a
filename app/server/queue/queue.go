package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	riverWorkers = 96
	// headStarts is how much woken work may begin without waiting for River's next fetch.
	headStarts = 32
	tick       = 250 * time.Millisecond
	tickBatch  = 200
	// A job not done by now may have died with its process, and gets a twin.
	trustJob = 15 * time.Second
	// A rush of webhooks gets the processor first, but delays no work by more than hushLimit.
	hushLength = 250 * time.Millisecond
	hushLimit  = 2 * time.Second
	drainLimit = 20 * time.Second
	// Each try has its own limit. Without this one River would keep a dead process's jobs for ever.
	jobLimit = time.Hour
)

type job struct {
	Work store.Key `json:"work"`
}

func (job) Kind() string { return "work" }

// Queue runs a Worker in the background.
type Queue struct {
	worker *Worker
	river  *river.Client[*sql.Tx]
	// carrying counts the River jobs under way.
	carrying atomic.Int32
	// hushedUntil is in Unix nanoseconds.
	hushedUntil atomic.Int64

	mu sync.Mutex
	// begin starts work at once; nil unless Run is running.
	begin   func(store.Key)
	started int
}

// New returns a queue that does nothing until Run.
func New(worker *Worker) (*Queue, error) {
	q := &Queue{worker: worker}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, j *river.Job[job]) error {
		q.carrying.Add(1)
		defer q.carrying.Add(-1)
		q.do(ctx, j.Args.Work)
		return nil
	}))
	var err error
	q.river, err = river.NewClient(worker.DB.Driver, &river.Config{
		Queues:                      map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: riverWorkers}},
		Workers:                     workers,
		FetchCooldown:               5 * time.Millisecond,
		FetchPollInterval:           time.Second / 2,
		PollOnly:                    true,
		JobTimeout:                  jobLimit,
		MaxAttempts:                 1,
		CompletedJobRetentionPeriod: time.Minute,
		DiscardedJobRetentionPeriod: time.Hour,
		Logger:                      slog.New(slog.DiscardHandler), // a database fault is logged by the tick
	})
	if err != nil {
		return nil, fmt.Errorf("set up the job queue: %w", err)
	}
	worker.DB.OnWake(q.headStart)
	return q, nil
}

// Enqueue inserts a job for each piece of work, in the transaction that calls for it.
// Outside Run it leaves that to the next tick of any replica, so that Drain leaves no jobs behind.
func (q *Queue) Enqueue(ctx context.Context, tx *store.Tx, keys []store.Key) error {
	if len(keys) == 0 || !q.running() {
		return nil
	}
	jobs := make([]river.InsertManyParams, len(keys))
	for i, key := range keys {
		jobs[i] = river.InsertManyParams{Args: job{key}, InsertOpts: &river.InsertOpts{Priority: priority(key.Kind)}}
		if err := tx.MarkQueued(ctx, key, q.worker.Now().Add(trustJob)); err != nil {
			return err
		}
	}
	_, err := q.river.InsertManyFastTx(ctx, tx.SQL, jobs)
	return err
}

func priority(kind store.Kind) int {
	switch kind {
	case store.KindCheck:
		return 1
	case store.KindOutbox, store.KindSlack:
		return 3
	default:
		return 2
	}
}

// Run works until ctx ends, then lets what is under way finish.
func (q *Queue) Run(ctx context.Context) error {
	working, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	if err := q.river.Start(working); err != nil {
		return fmt.Errorf("start the job queue: %w", err)
	}
	var running sync.WaitGroup
	q.setBegin(func(key store.Key) {
		running.Go(func() {
			q.do(working, key)
			q.mu.Lock()
			defer q.mu.Unlock()
			q.started--
		})
	})

	q.tickUntil(ctx)

	q.setBegin(nil)
	defer time.AfterFunc(drainLimit, abort).Stop()
	_ = q.river.Stop(working)
	<-q.river.Stopped()
	running.Wait()
	return nil
}

func (q *Queue) setBegin(begin func(store.Key)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.begin = begin
}

func (q *Queue) running() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.begin != nil
}

func (q *Queue) headStart(keys []store.Key) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, key := range keys {
		if q.begin != nil && q.started < headStarts {
			q.started++
			q.begin(key)
		}
	}
}

// Hush holds new work back for a moment, while webhooks are waiting for an answer.
func (q *Queue) Hush() { q.hushedUntil.Store(time.Now().Add(hushLength).UnixNano()) }

func (q *Queue) do(ctx context.Context, key store.Key) {
	for waited := time.Duration(0); waited < hushLimit && time.Now().UnixNano() < q.hushedUntil.Load(); waited += hushLength {
		time.Sleep(hushLength)
	}
	if err := q.worker.Do(ctx, key); err != nil && ctx.Err() == nil {
		q.worker.Log.Error().Err(err).Str("work", string(key.Kind)).Msg("the database failed; the work stays due")
	}
}

// tickUntil gives jobs to timers, retries and whatever a dead process left.
func (q *Queue) tickUntil(ctx context.Context) {
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	for failing := false; ; {
		err := q.enqueueDue(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			q.worker.Log.Error().Err(err).Msg("cannot use the database; waiting for it")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
	}
}

func (q *Queue) enqueueDue(ctx context.Context) error {
	now := q.worker.Now()
	lostBy := now
	if q.carrying.Load() >= riverWorkers/2 {
		lostBy = time.Time{} // behind a backlog, a late job is not a lost one
	}
	keys, err := q.worker.DB.Unqueued(ctx, now, lostBy, tickBatch)
	if err != nil || len(keys) == 0 {
		return err
	}
	if err := q.worker.DB.Write(ctx, func(tx *store.Tx) error { return q.Enqueue(ctx, tx, keys) }); err != nil {
		return err
	}
	q.headStart(keys)
	return nil
}
