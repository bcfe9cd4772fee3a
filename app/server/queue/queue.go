// Package queue does the store's work on River. River starts each job, and holds its
// priority, its timer and its retries. A job then takes its work's lease, so that
// one worker at a time does that work, across replicas.
package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	fetchCooldown = 5 * time.Millisecond
	// pollInterval bounds how late a long timer, or another replica's job, is found. Any other job wakes the fetch when it is due.
	pollInterval   = time.Second
	rescueInterval = 2 * time.Second
	stopLimit      = 20 * time.Second
	// workTimeout ends a try that hangs.
	workTimeout = 5 * time.Minute
)

// Result is what a try leaves to do.
type Result struct {
	// Due is when to do the work again without being woken; zero for never.
	Due time.Time
	// Parked leaves the work undone until its repository is within reach again.
	Parked bool
}

// Handler does one kind of work. After an error it is tried again, ever later.
type Handler func(context.Context, store.Lease) (Result, error)

// Config is what a Queue needs.
type Config struct {
	DB *store.DB
	// Handlers are for the kinds that this replica can do. Other work is left to other replicas.
	Handlers map[store.Kind]Handler
	// SweepInterval is the time between sweeps; zero for none.
	SweepInterval time.Duration
	Now           func() time.Time
	Log           zerolog.Logger
	// OnTry is told how each try ended.
	OnTry func(store.Kind, error)
}

// Queue does work in Run, or in Drain.
type Queue struct {
	Config

	// queues are River's, for the kinds that have a handler, the most urgent first.
	queues []store.Queue
	// yieldUntil is in Unix nanoseconds.
	yieldUntil atomic.Int64
	// nextSweep is used only by Drain.
	nextSweep time.Time
}

// New returns a queue that does nothing until Run or Drain.
func New(config Config) *Queue {
	q := &Queue{Config: config, nextSweep: config.Now().Add(config.SweepInterval)}
	for priority := store.PriorityObjection; priority <= store.PriorityBulk; priority++ {
		for _, kind := range slices.Sorted(maps.Keys(q.Handlers)) {
			if queue, _ := store.QueueOf(kind, priority); !slices.Contains(q.queues, queue) {
				q.queues = append(q.queues, queue)
			}
		}
	}
	return q
}

// Sweep makes a sweep due now.
func (q *Queue) Sweep(ctx context.Context) error {
	return q.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.Wake(ctx, store.Cause{At: q.Now(), Priority: store.PriorityBulk}, store.Key{Kind: store.KindSweep})
	})
}

// sweepTimer is the periodic job that calls Sweep.
type sweepTimer struct{}

func (sweepTimer) Kind() string { return "sweep_timer" }

func (q *Queue) newClient() (*river.Client[*sql.Tx], error) {
	config := &river.Config{
		Queues: map[string]river.QueueConfig{}, Workers: river.NewWorkers(),
		FetchCooldown: fetchCooldown, FetchPollInterval: pollInterval, JobTimeout: workTimeout, SoftStopTimeout: stopLimit,
		CompletedJobRetentionPeriod: time.Minute, DiscardedJobRetentionPeriod: time.Hour,
		Logger: slog.New(slog.DiscardHandler), // Run logs a database fault once, where River would at every poll
	}
	for _, queue := range q.queues {
		config.Queues[queue.Name] = river.QueueConfig{MaxWorkers: queue.Workers}
	}
	river.AddWorker(config.Workers, &worker{Queue: q})
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[sweepTimer]) error { return q.Sweep(ctx) }))
	if q.SweepInterval > 0 {
		queue, _ := store.QueueOf(store.KindSweep, store.PriorityEvent)
		config.PeriodicJobs = []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(q.SweepInterval), func() (river.JobArgs, *river.InsertOpts) {
			return sweepTimer{}, &river.InsertOpts{Queue: queue.Name, MaxAttempts: 1}
		}, nil)}
	}
	return river.NewClient(q.DB.Driver(), config)
}

// Run works until ctx ends, then lets what is under way finish.
func (q *Queue) Run(ctx context.Context) error {
	client, err := q.newClient()
	if err == nil && !q.DB.Shared {
		err = q.DB.ForgetLeader(ctx)
	}
	if err == nil {
		err = client.Start(ctx)
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("start the job queue: %w", err)
	}
	if err == nil {
		q.rescueUntil(ctx)
		<-client.Stopped()
	}
	return nil
}

func (q *Queue) rescueUntil(ctx context.Context) {
	for failing, ticks := false, time.Tick(rescueInterval); ctx.Err() == nil; {
		err := q.rescue(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			q.Log.Error().Err(err).Msg("cannot use the database; waiting for it")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
}

// rescue hands the jobs of dead processes back to River.
func (q *Queue) rescue(ctx context.Context) error {
	return q.DB.RescueJobs(ctx, q.Now().Add(-leaseLength), q.Now())
}
