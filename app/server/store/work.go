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
	KindRepository   Kind = "repository"   // none
	KindInstallation Kind = "installation" // its id
	KindSweep        Kind = "sweep"        // none
)

// Key names one thing to look at.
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

// RepositoryKey is the work of surveying one repository.
func RepositoryKey(id int64) Key { return Key{Kind: KindRepository, Repository: id} }

// InstallationKey is the work of sweeping one installation.
func InstallationKey(id int64) Key {
	return Key{Kind: KindInstallation, Subject: strconv.FormatInt(id, 10)}
}

// Cause is when work was called for, and by which webhook delivery, if any.
type Cause struct {
	At       time.Time
	Delivery string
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

// ErrLeaseLost means that another worker has taken the work over.
var ErrLeaseLost = errors.New("the lease has passed to another worker")

const byKey = ` WHERE kind = $1 AND repository_id = $2 AND subject = $3`

// Wake raises the generation of each piece of work, and has it started.
func (tx *Tx) Wake(ctx context.Context, cause Cause, keys ...Key) error {
	tx.woken = append(tx.woken, keys...)
	return tx.raise(ctx, cause, time.Time{}, keys)
}

// Woken returns what Wake was called for so far.
func (tx *Tx) Woken() []Key { return tx.woken }

// Raise is Wake for work that the caller will start itself. It gets a job only if that seems not to have happened.
func (tx *Tx) Raise(ctx context.Context, cause Cause, keys ...Key) error {
	return tx.raise(ctx, cause, cause.At.Add(time.Second), keys)
}

func (tx *Tx) raise(ctx context.Context, cause Cause, queuedUntil time.Time, keys []Key) error {
	for _, key := range keys {
		if err := tx.exec(ctx, `
			INSERT INTO work (kind, repository_id, subject, due_at, woken_at, delivery, queued_until) VALUES ($1, $2, $3, $4, $4, $5, $6)
			ON CONFLICT (kind, repository_id, subject) DO UPDATE
			SET generation = work.generation + 1, due_at = $4, woken_at = $4, delivery = $5,
				queued_until = CASE WHEN $6 > work.queued_until THEN $6 ELSE work.queued_until END`,
			key.Kind, key.Repository, key.Subject, millis(cause.At), cause.Delivery, millis(queuedUntil)); err != nil {
			return err
		}
	}
	return nil
}

// Claim leases the work if it is due and nobody holds it, or returns ErrNotFound.
func (tx *Tx) Claim(ctx context.Context, key Key, holder string, now, until time.Time) (Lease, error) {
	lease := Lease{Key: key, Holder: holder}
	err := tx.sql.QueryRowContext(ctx, `UPDATE work SET lease_holder = $4, lease_until = $6`+byKey+`
		AND lease_until <= $5 AND (generation > done OR due_at BETWEEN 1 AND $5)
		RETURNING generation, failures, woken_at, delivery`,
		key.Kind, key.Repository, key.Subject, holder, millis(now), millis(until),
	).Scan(&lease.Generation, &lease.Failures, asTime(&lease.At), &lease.Delivery)
	return lease, err
}

// Renew extends a lease, or returns ErrLeaseLost.
func (tx *Tx) Renew(ctx context.Context, lease Lease, until time.Time) error {
	_, err := tx.underLease(ctx, lease, `lease_until = $5`, millis(until))
	return err
}

// Hold makes the transaction fail with ErrLeaseLost unless the lease still
// stands, and reports whether the work has been woken again since it was claimed.
func (tx *Tx) Hold(ctx context.Context, lease Lease) (woken bool, err error) {
	return tx.underLease(ctx, lease, `lease_holder = $4`)
}

// Release gives a lease up, setting the work's timer (zero for none) and its
// count of failures. It reports whether the work was woken again meanwhile.
func (tx *Tx) Release(ctx context.Context, lease Lease, due time.Time, failures int) (woken bool, err error) {
	return tx.underLease(ctx, lease, `lease_holder = '', lease_until = 0, queued_until = 0, done = $5, failures = $7,
		due_at = CASE WHEN generation > $5 THEN woken_at ELSE $6 END`, lease.Generation, millis(due), failures)
}

func (tx *Tx) underLease(ctx context.Context, lease Lease, set string, args ...any) (woken bool, err error) {
	var generation int64
	err = tx.sql.QueryRowContext(ctx, `UPDATE work SET `+set+byKey+` AND lease_holder = $4 RETURNING generation`,
		append([]any{lease.Kind, lease.Repository, lease.Subject, lease.Holder}, args...)...).Scan(&generation)
	if errors.Is(err, ErrNotFound) {
		return false, ErrLeaseLost
	}
	return generation > lease.Generation, err
}

const overdue = ` WHERE due_at > 0 AND due_at <= $1 AND lease_until <= $1`

func keyColumns(k *Key) []any { return []any{&k.Kind, &k.Repository, &k.Subject} }

// Due returns the work that is due and that nobody holds, oldest first.
func (q Queries) Due(ctx context.Context, now time.Time) ([]Key, error) {
	return list(ctx, q, keyColumns, `SELECT kind, repository_id, subject FROM work`+overdue+`
		ORDER BY due_at, kind, repository_id, subject`, millis(now))
}

// Unqueued is the part of Due that has no job, or one trusted only until lostBy.
func (q Queries) Unqueued(ctx context.Context, now, lostBy time.Time, limit int) ([]Key, error) {
	return list(ctx, q, keyColumns, `SELECT kind, repository_id, subject FROM work`+overdue+`
		AND queued_until <= $3 ORDER BY queued_until, due_at LIMIT $2`, millis(now), limit, millis(lostBy))
}

// MarkQueued notes that a job is on its way, and is to be trusted until then.
func (tx *Tx) MarkQueued(ctx context.Context, key Key, until time.Time) error {
	return tx.exec(ctx, `UPDATE work SET queued_until = $4`+byKey, key.Kind, key.Repository, key.Subject, millis(until))
}

// Backlog is the work that is due or running.
type Backlog struct {
	Count  int
	Oldest time.Time
}

// Backlog measures the work that is due or running. Work woken after now counts
// too: it may have taken the place of work that was due when the clock was read.
func (q Queries) Backlog(ctx context.Context, now time.Time) (Backlog, error) {
	var backlog Backlog
	err := q.sql.QueryRowContext(ctx, `SELECT COUNT(*), MIN(due_at) FROM work
		WHERE due_at > 0 AND (due_at <= $1 OR generation > done)`, millis(now)).Scan(&backlog.Count, asTime(&backlog.Oldest))
	return backlog, err
}

// resumeParked makes due the repository's work that failed and was given no timer.
func (tx *Tx) resumeParked(ctx context.Context, repository int64) error {
	return tx.exec(ctx, `UPDATE work SET due_at = woken_at WHERE repository_id = $1 AND failures > 0 AND due_at = 0`, repository)
}

// OwesChecks reports whether any of an installation's looks or checks fell due
// between two times, and is not done yet.
func (q Queries) OwesChecks(ctx context.Context, installation int64, from, to time.Time) (bool, error) {
	var owes bool
	// Given a bare kind, SQLite reads all the work there ever was.
	err := q.sql.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM work w JOIN repositories r ON r.id = w.repository_id
		WHERE due_at > 0 AND due_at BETWEEN $2 AND $3 AND kind || '' IN ('pull', 'check') AND installation_id = $1)`,
		installation, millis(from), millis(to)).Scan(&owes)
	return owes, err
}
