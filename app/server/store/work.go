package store

import (
	"context"
	"errors"
	"strconv"
	"time"
)

// Kind is a sort of work.
type Kind string

// The kinds, with what their Key's Subject is.
const (
	KindPull         Kind = "pull"         // its number
	KindCheck        Kind = "check"        // a commit and a check name
	KindOutbox       Kind = "outbox"       // a pull request's number
	KindGroup        Kind = "merge_group"  // its commit
	KindSlack        Kind = "slack"        // a decision's id and a channel
	KindReviewer     Kind = "reviewer"     // a diff's digest
	KindRepository   Kind = "repository"   // a branch, or none for the default
	KindPush         Kind = "push"         // a gated branch
	KindInstallation Kind = "installation" // its id
	KindSweep        Kind = "sweep"        // none
)

// Key names one piece of work, which one worker at a time may do.
type Key struct {
	Kind       Kind   `json:"kind"`
	Repository int64  `json:"repository,omitempty"`
	Subject    string `json:"subject,omitempty"`
}

// PullID identifies a pull request.
type PullID struct {
	Repository int64
	Number     int
}

// Key is the work of that kind for the pull request.
func (p PullID) Key(kind Kind) Key { return Key{kind, p.Repository, strconv.Itoa(p.Number)} }

// Pull is the inverse of PullID.Key.
func (k Key) Pull() PullID {
	number, _ := strconv.Atoi(k.Subject)
	return PullID{k.Repository, number}
}

// RepositoryKey is the work of checking one repository's contract and CODEOWNERS for changes.
func RepositoryKey(id int64) Key { return Key{Kind: KindRepository, Repository: id} }

// BranchKey is RepositoryKey for the CODEOWNERS of another base branch.
func BranchKey(repository int64, branch string) Key { return Key{KindRepository, repository, branch} }

// InstallationKey is the work of sweeping one installation.
func InstallationKey(id int64) Key {
	return Key{Kind: KindInstallation, Subject: strconv.FormatInt(id, 10)}
}

// Cause is when work was called for, by which webhook delivery if any, and how urgently.
type Cause struct {
	At       time.Time
	Delivery string
	Priority Priority
}

// With returns the cause at another priority.
func (c Cause) With(priority Priority) Cause {
	c.Priority = priority
	return c
}

// Lease is the right to do one piece of work, for the generation it saw.
type Lease struct {
	Key
	Cause

	Holder     string
	Generation int64
	// Failures counts the tries in a row that failed.
	Failures int
}

var (
	// ErrLeaseHeld means that another worker is doing the work.
	ErrLeaseHeld = errors.New("another worker holds the lease")
	// ErrLeaseLost means that another worker has taken the work over.
	ErrLeaseLost = errors.New("the lease has passed to another worker")
)

const byKey = ` WHERE kind = $1 AND repository_id = $2 AND subject = $3`

func keyColumns(k *Key) []any { return []any{&k.Kind, &k.Repository, &k.Subject} }

// Wake raises the generation of each piece of work, and sees that a job will do it soon.
func (tx *Tx) Wake(ctx context.Context, cause Cause, keys ...Key) error {
	for _, key := range keys {
		var held, waiting bool
		var oldJob int64
		var priority Priority
		job := Job{Work: key, Priority: cause.Priority, At: placeInQueue(cause, len(tx.jobs))}
		if err := tx.sql.QueryRowContext(ctx, `
			INSERT INTO work (kind, repository_id, subject, woken_at, delivery) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (kind, repository_id, subject) DO UPDATE SET generation = work.generation + 1, woken_at = $4, delivery = $5
			RETURNING lease_holder <> '', generation > done + 1, job, priority, failures`,
			key.Kind, key.Repository, key.Subject, millis(cause.At), cause.Delivery,
		).Scan(&held, &waiting, &oldJob, &priority, &job.Failures); err != nil {
			return err
		}
		var err error
		switch _, added := tx.jobAt[key]; {
		case added:
			tx.addJobs(job)
		case (held || waiting) && priority <= cause.Priority:
			// The job that waits, or the one that Release adds, will see this generation.
		case held:
			err = tx.exec(ctx, `UPDATE work SET priority = $4`+byKey, key.Kind, key.Repository, key.Subject, cause.Priority)
		default:
			if job.Failures > 0 {
				job.Priority = min(job.Priority, priority)
			}
			tx.addJobs(job)
			err = tx.deleteJob(ctx, oldJob)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Claim leases the work to its job. It returns ErrNotFound to a job that was replaced, or else ErrLeaseHeld.
func (tx *Tx) Claim(ctx context.Context, key Key, job int64, holder string, now, until time.Time) (Lease, error) {
	lease := Lease{Key: key}
	err := tx.sql.QueryRowContext(ctx, `UPDATE work SET
		lease_holder = CASE WHEN lease_until <= $6 THEN $5 ELSE lease_holder END,
		lease_until = CASE WHEN lease_until <= $6 THEN $7 ELSE lease_until END`+byKey+` AND job = $4
		RETURNING lease_holder, generation, failures, woken_at, delivery, priority`,
		key.Kind, key.Repository, key.Subject, job, holder, millis(now), millis(until),
	).Scan(&lease.Holder, &lease.Generation, &lease.Failures, asTime(&lease.At), &lease.Delivery, &lease.Priority)
	if err == nil && lease.Holder != holder {
		return Lease{}, ErrLeaseHeld
	}
	return lease, err
}

// Renew extends a lease, or returns ErrLeaseLost.
func (tx *Tx) Renew(ctx context.Context, lease Lease, until time.Time) error {
	_, err := tx.updateLeased(ctx, lease, `lease_until = $5`, millis(until))
	return err
}

// CheckLease returns ErrLeaseLost unless the lease stands, which it then does until the
// transaction ends. It reports whether the work has been woken since it was claimed.
func (tx *Tx) CheckLease(ctx context.Context, lease Lease) (woken bool, err error) {
	now, err := tx.updateLeased(ctx, lease, `lease_holder = $4`)
	return now.Generation > lease.Generation, err
}

// Ending is how a try at a piece of work ended.
type Ending struct {
	// Failed leaves the work to the same job, which River tries again.
	Failed bool
	// Parked leaves it undone, with no job, until its repository is active again.
	Parked bool
	// Due is when to do it again without being woken; zero for never.
	Due time.Time
}

// Release gives a lease up. Work that was woken meanwhile gets a new job at once.
func (tx *Tx) Release(ctx context.Context, lease Lease, ending Ending) error {
	next := Job{Work: lease.Key, At: ending.Due}
	if ending.Failed {
		next.Failures, next.At = lease.Failures+1, time.Time{}
	} else if ending.Parked {
		next.Failures = 1
	}
	now, err := tx.updateLeased(ctx, lease, `lease_holder = '', lease_until = 0, done = $5, failures = $6,
		job = CASE WHEN $7 THEN job ELSE 0 END`, lease.Generation, next.Failures, ending.Failed)
	if now.Generation > lease.Generation {
		next.At = placeInQueue(now.Cause, 0)
	}
	if err == nil && !next.At.IsZero() {
		next.Priority = now.Priority
		tx.addJobs(next)
	}
	return err
}

// updateLeased changes the work's row if the lease stands, and returns its present generation and cause.
func (tx *Tx) updateLeased(ctx context.Context, lease Lease, set string, args ...any) (now Lease, err error) {
	err = tx.sql.QueryRowContext(ctx, `UPDATE work SET `+set+byKey+` AND lease_holder = $4 RETURNING generation, woken_at, priority`,
		append([]any{lease.Kind, lease.Repository, lease.Subject, lease.Holder}, args...)...,
	).Scan(&now.Generation, asTime(&now.At), &now.Priority)
	if errors.Is(err, ErrNotFound) {
		err = ErrLeaseLost
	}
	return now, err
}

// Unfinished reports whether the work is waiting, running or to be tried again.
func (q Queries) Unfinished(ctx context.Context, key Key) (bool, error) {
	return oneOrZero(ctx, q, oneColumn[bool], `SELECT job > 0 FROM work`+byKey, key.Kind, key.Repository, key.Subject)
}

// resumeParked gives a job to each piece of the repository's parked work.
func (tx *Tx) resumeParked(ctx context.Context, repository int64) error {
	jobs, err := list(ctx, tx.Queries, func(j *Job) []any { return append(keyColumns(&j.Work), &j.Priority, asTime(&j.At)) },
		`SELECT kind, repository_id, subject, priority, woken_at - $2 FROM work WHERE repository_id = $1 AND failures > 0 AND job = 0`,
		repository, backdating.Milliseconds())
	tx.addJobs(jobs...)
	return err
}
