package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// Job is a River job's arguments. A piece of work has at most one job that may claim it.
type Job struct {
	Work Key `json:"work"`
	// Failures counts the failed tries before this job's, so that waking does not reset the backoff.
	Failures int `json:"failures,omitempty"`

	// Priority and At decide the job's queue and time, and are kept in River's columns.
	Priority Priority  `json:"-"`
	At       time.Time `json:"-"`
}

// Kind is River's name for the job.
func (Job) Kind() string { return "work" }

// shortTimer is the longest timer that does not depend on River's leader, whom a crash removes for a while.
const shortTimer = 30 * time.Second

// newInserter returns a River client that only inserts and deletes jobs.
func newInserter(driver riverdriver.Driver[*sql.Tx]) (*river.Client[*sql.Tx], error) {
	// River fetches an available job once its time has come. A scheduled one waits for the leader's next round too.
	skipScheduler := river.HookInsertBeginFunc(func(_ context.Context, job *rivertype.JobInsertParams) error {
		if time.Until(*job.ScheduledAt) <= shortTimer {
			job.State = rivertype.JobStateAvailable
		}
		return nil
	})
	return river.NewClient(driver, &river.Config{
		Hooks: []rivertype.Hook{skipScheduler}, MaxAttempts: math.MaxInt16, Logger: slog.New(slog.DiscardHandler),
	})
}

// addJobs notes jobs for FlushJobs. A piece of work gets one, the most urgent.
func (tx *Tx) addJobs(jobs ...Job) {
	for _, job := range jobs {
		if at, added := tx.jobAt[job.Work]; added {
			tx.jobs[at].Priority = min(tx.jobs[at].Priority, job.Priority)
		} else {
			tx.jobAt[job.Work], tx.jobs = len(tx.jobs), append(tx.jobs, job)
		}
	}
}

// FlushJobs gives River the jobs that the transaction has called for, in one statement, and makes each the
// one that may claim its work. It returns how many they are. A commit does it too.
func (tx *Tx) FlushJobs(ctx context.Context) (int, error) {
	jobs := tx.jobs
	if len(jobs) == 0 {
		return 0, nil
	}
	tx.jobs, tx.jobAt = nil, map[Key]int{}
	params := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		queue, priority := QueueOf(job.Work.Kind, job.Priority)
		params[i] = river.InsertManyParams{Args: job, InsertOpts: &river.InsertOpts{Queue: queue.Name, Priority: priority, ScheduledAt: job.At}}
		if time.Until(job.At) < -time.Second {
			job.At = time.Time{} // one fetch serves all that are due
		}
		tx.fetches[fetch{queue.Name, job.At}] = true
	}
	inserted, err := tx.river.InsertManyTx(ctx, tx.SQL, params)
	for i := 0; i < len(inserted) && err == nil; i++ {
		key := jobs[i].Work
		err = tx.exec(ctx, `UPDATE work SET job = $4, priority = $5`+byKey, key.Kind, key.Repository, key.Subject, inserted[i].Job.ID, jobs[i].Priority)
	}
	return len(jobs), err
}

// insertJobs is for a transaction that Write does not commit, or that reads its jobs back.
func (tx *Tx) insertJobs(ctx context.Context, jobs []Job) error {
	tx.addJobs(jobs...)
	_, err := tx.FlushJobs(ctx)
	return err
}

// deleteJob removes a job that is being replaced. One that has started will find that it cannot claim its work.
func (tx *Tx) deleteJob(ctx context.Context, id int64) error {
	if id == 0 {
		return nil
	}
	_, err := tx.river.JobDeleteTx(ctx, tx.SQL, id)
	if errors.Is(err, rivertype.ErrJobRunning) || errors.Is(err, rivertype.ErrNotFound) {
		return nil
	}
	return err
}

// riverTime is a time that both engines can compare with River's columns.
func riverTime(t time.Time) string {
	return t.UTC().Round(time.Millisecond).Format("2006-01-02 15:04:05.000-07")
}

// RescueJobs lets River start again the jobs that began before a time and hold no lease now:
// their process has died. River's own rescuer needs a leader and takes minutes.
func (db *DB) RescueJobs(ctx context.Context, begunBefore, now time.Time) error {
	queues, err := list(ctx, Queries{db.writer}, oneColumn[string], `UPDATE river_job SET state = 'available'
		WHERE state = 'running' AND attempted_at <= $1
			AND NOT EXISTS (SELECT 1 FROM work WHERE job > 0 AND job = river_job.id AND lease_until > $2)
		RETURNING queue`, riverTime(begunBefore), millis(now))
	for _, queue := range pr.Distinct(queues) {
		db.FetchAt(queue, time.Time{})
	}
	return err
}

// ForgetLeader spares an SQLite database's one process the wait for a dead predecessor's term to end.
func (db *DB) ForgetLeader(ctx context.Context) error {
	_, err := db.writer.ExecContext(ctx, `DELETE FROM river_leader`)
	return err
}

// QueuesDue returns the names of the queues that have a job to start.
func (q Queries) QueuesDue(ctx context.Context, now time.Time) ([]string, error) {
	return list(ctx, q, oneColumn[string], `SELECT DISTINCT queue FROM river_job
		WHERE state IN ('available', 'scheduled', 'retryable') AND scheduled_at <= $1`, riverTime(now))
}

// Jobs returns every job that is running, waiting or on a timer.
func (q Queries) Jobs(ctx context.Context) ([]Job, error) {
	return q.Due(ctx, time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC))
}

// Due returns the jobs that are running or are to start by a time, with the time that each is due from.
func (q Queries) Due(ctx context.Context, by time.Time) ([]Job, error) {
	type row struct {
		Job

		wokenAt time.Time
	}
	rows, err := list(ctx, q, func(r *row) []any {
		return append(keyColumns(&r.Work), &r.Failures, &r.Priority, &r.At, asTime(&r.wokenAt))
	}, `SELECT w.kind, w.repository_id, w.subject, w.failures, w.priority, j.scheduled_at, w.woken_at
		FROM work w CROSS JOIN river_job j WHERE w.job > 0 AND j.id = w.job AND j.scheduled_at <= $1 ORDER BY w.job`, riverTime(by))
	jobs := make([]Job, len(rows))
	for i, r := range rows {
		if jobs[i] = r.Job; r.At.Before(r.wokenAt) {
			jobs[i].At = r.wokenAt // the job was backdated
		}
	}
	return jobs, err
}

// Backlog is the work that is due or running.
type Backlog struct {
	Count  int
	Oldest time.Time
}

// Backlog measures the work that is due or running. It leaves out Slack's, which waits for a server that has a token.
func (q Queries) Backlog(ctx context.Context, now time.Time) (Backlog, error) {
	jobs, err := q.Due(ctx, now)
	if jobs = slices.DeleteFunc(jobs, func(j Job) bool { return j.Work.Kind == KindSlack }); len(jobs) == 0 {
		return Backlog{}, err
	}
	return Backlog{len(jobs), slices.MinFunc(jobs, func(a, b Job) int { return a.At.Compare(b.At) }).At.UTC()}, err
}
