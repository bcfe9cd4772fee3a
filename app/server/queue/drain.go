package queue

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/approval-gate/approval-gate/app/server/store"
)

// Drain works River's jobs one at a time, in the caller's goroutine, until none is due.
// It stands in for Run where time is simulated, as in tests and the demo's history.
func (q *Queue) Drain(ctx context.Context) error {
	if q.SweepInterval > 0 && !q.Now().Before(q.nextSweep) {
		q.nextSweep = q.Now().Add(q.SweepInterval)
		if err := q.Sweep(ctx); err != nil {
			return err
		}
	}
	if err := q.rescue(ctx); err != nil {
		return err
	}
	for jobs := q.DB.Driver().GetExecutor(); ; {
		row, err := q.fetchOne(ctx, jobs)
		if err != nil || row == nil {
			return err
		}
		if err := q.workOne(ctx, jobs, row); err != nil {
			return err
		}
	}
}

// fetchOne returns the next job of the most urgent queue that has one; nil if none has.
func (q *Queue) fetchOne(ctx context.Context, jobs riverdriver.Executor) (*rivertype.JobRow, error) {
	now := q.Now()
	due, err := q.DB.QueuesDue(ctx, now)
	at := slices.IndexFunc(q.queues, func(queue store.Queue) bool { return slices.Contains(due, queue.Name) })
	if err != nil || at < 0 {
		return nil, err
	}
	params := &riverdriver.JobGetAvailableParams{Queue: q.queues[at].Name, MaxToLock: 1, MaxAttemptedBy: 1, Now: &now}
	fetched, err := jobs.JobGetAvailable(ctx, params)
	if err == nil && len(fetched.Jobs) == 0 {
		// The job is a timer that River's scheduler has yet to make available.
		if _, err = jobs.JobSchedule(ctx, &riverdriver.JobScheduleParams{Max: math.MaxInt32, Now: &now}); err == nil {
			fetched, err = jobs.JobGetAvailable(ctx, params)
		}
	}
	if err != nil || len(fetched.Jobs) == 0 {
		return nil, err
	}
	return fetched.Jobs[0], nil
}

// workOne stores a job's outcome as River's client would.
func (q *Queue) workOne(ctx context.Context, jobs riverdriver.Executor, row *rivertype.JobRow) error {
	w, job := &worker{Queue: q}, &river.Job[store.Job]{JobRow: row}
	if err := json.Unmarshal(row.EncodedArgs, &job.Args); err != nil {
		return err
	}
	failure := w.Work(ctx, job)
	next := riverdriver.JobSetStateCompleted(row.ID, q.Now(), nil)
	if snooze, ok := errors.AsType[*river.JobSnoozeError](failure); ok {
		next = riverdriver.JobSetStateSnoozedAvailable(row.ID, q.Now().Add(snooze.Duration), row.Attempt-1, nil)
	} else if failure != nil {
		next = riverdriver.JobSetStateErrorAvailable(row.ID, w.NextRetry(job), nil, nil)
	}
	_, err := jobs.JobSetStateIfRunningMany(ctx, &riverdriver.JobSetStateIfRunningManyParams{
		ID: []int64{row.ID}, State: []rivertype.JobState{next.State}, Attempt: []*int{next.Attempt},
		ScheduledAt: []*time.Time{next.ScheduledAt}, FinalizedAt: []*time.Time{next.FinalizedAt},
		ErrData: [][]byte{nil}, MetadataDoMerge: []bool{false}, MetadataUpdates: [][]byte{nil},
	})
	return err
}
