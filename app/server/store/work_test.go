package store_test

import (
	"errors"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

const (
	repository   = 1
	installation = 10
	day          = 24 * time.Hour
)

// at is so long after the tests' time begins.
func at(d time.Duration) time.Time {
	return time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC).Add(d)
}

func pull(number int) store.PullID { return store.PullID{Repository: repository, Number: number} }

func shop() store.Repository {
	return store.Repository{ID: repository, Installation: installation, Owner: "acme", Name: "shop"}
}

// onBoth runs a test on each engine, inside a transaction that knows one repository.
func onBoth(t *testing.T, test func(t *testing.T, tx *store.Tx)) {
	t.Helper()
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		require.NoError(t, storetest.Open(t, location).Write(t.Context(), func(tx *store.Tx) error {
			require.NoError(t, tx.SaveRepository(t.Context(), shop()))
			test(t, tx)
			return nil
		}))
	})
}

// must unwraps a query that is not expected to fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// claim takes the lease as the work's present job would.
func claim(t *testing.T, tx *store.Tx, key store.Key, holder string, now time.Time) (store.Lease, error) {
	t.Helper()
	return tx.Claim(t.Context(), key, jobOf(t, tx, key), holder, now, now.Add(time.Minute))
}

func jobOf(t *testing.T, tx *store.Tx, key store.Key) (job int64) {
	t.Helper()
	must(tx.FlushJobs(t.Context()))
	require.NoError(t, tx.SQL.QueryRow(`SELECT job FROM work WHERE kind = $1 AND subject = $2`, key.Kind, key.Subject).Scan(&job))
	return job
}

func due(t *testing.T, tx *store.Tx, by time.Time) (keys []store.Key) {
	t.Helper()
	must(tx.FlushJobs(t.Context()))
	for _, job := range must(tx.Due(t.Context(), by)) {
		keys = append(keys, job.Work)
	}
	return keys
}

func countJobs(t *testing.T, tx *store.Tx) (count int) {
	t.Helper()
	must(tx.FlushJobs(t.Context()))
	require.NoError(t, tx.SQL.QueryRow(`SELECT COUNT(*) FROM river_job`).Scan(&count))
	return count
}

func TestALeaseExcludesOthersUntilItRunsOut(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, key := t.Context(), pull(1).Key(store.KindPull)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0), Delivery: "d1"}, key))
		first := must(claim(t, tx, key, "first", at(0)))
		assert.Equal(t, store.Cause{At: at(0), Delivery: "d1"}, first.Cause)
		require.NoError(t, tx.Renew(ctx, first, at(2*time.Minute)))

		_, err := claim(t, tx, key, "second", at(time.Minute))
		require.ErrorIs(t, err, store.ErrLeaseHeld)
		assert.Equal(t, store.Backlog{Count: 1, Oldest: at(0)}, must(tx.Backlog(ctx, at(time.Minute))))

		must(claim(t, tx, key, "second", at(2*time.Minute)))
		_, err = tx.CheckLease(ctx, first)
		for _, err := range []error{err, tx.Release(ctx, first, store.Ending{}), tx.Renew(ctx, first, at(time.Hour))} {
			assert.ErrorIs(t, err, store.ErrLeaseLost)
		}
	})
}

func TestWorkHasOneJobHoweverOftenItIsWoken(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, key := t.Context(), pull(1).Key(store.KindPull)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0), Priority: store.PriorityBulk}, key, key))
		bulk := jobOf(t, tx, key)
		for _, priority := range []store.Priority{store.PriorityEvent, store.PriorityObjection, store.PriorityBulk} {
			require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0), Priority: priority}, key))
		}
		assert.Equal(t, 1, countJobs(t, tx))
		_, err := tx.Claim(ctx, key, bulk, "replaced", at(0), at(time.Minute))
		require.ErrorIs(t, err, store.ErrNotFound)
		assert.Equal(t, store.PriorityObjection, must(claim(t, tx, key, "a", at(0))).Priority)
	})
}

func TestATransactionGivesEachPieceOfWorkOneJobAtItsMostUrgent(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, first, second := t.Context(), pull(1).Key(store.KindPull), pull(2).Key(store.KindPull)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0), Priority: store.PriorityBulk}, first, second))
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0)}, first))
		assert.Equal(t, 2, must(tx.FlushJobs(ctx)))
		assert.Equal(t, 2, countJobs(t, tx))
		assert.Equal(t, store.PriorityEvent, must(claim(t, tx, first, "a", at(0))).Priority)
	})
}

func TestWorkWokenWhileItRunsIsDoneAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, key := t.Context(), pull(1).Key(store.KindPull)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0)}, key))
		lease := must(claim(t, tx, key, "a", at(0)))
		assert.False(t, must(tx.CheckLease(ctx, lease)))
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(time.Second), Priority: store.PriorityObjection}, key))
		assert.True(t, must(tx.CheckLease(ctx, lease)))
		require.NoError(t, tx.Release(ctx, lease, store.Ending{Failed: true, Due: at(time.Hour)}))
		assert.Equal(t, []store.Key{key}, due(t, tx, at(0)), "neither the timer nor a clock that is behind puts it off")

		lease = must(claim(t, tx, key, "b", at(time.Second)))
		assert.Equal(t, 1, lease.Failures)
		assert.Equal(t, store.PriorityObjection, lease.Priority)
		require.NoError(t, tx.Release(ctx, lease, store.Ending{Due: at(time.Hour)}))
		assert.Empty(t, due(t, tx, at(time.Minute)))
		assert.Zero(t, must(tx.Backlog(ctx, at(time.Minute))).Count)
		assert.Equal(t, store.Backlog{Count: 1, Oldest: at(time.Hour)}, must(tx.Backlog(ctx, at(time.Hour))))
		assert.True(t, must(tx.Unfinished(ctx, key)))

		require.NoError(t, tx.Release(ctx, must(claim(t, tx, key, "c", at(time.Hour))), store.Ending{}))
		assert.False(t, must(tx.Unfinished(ctx, key)))
	})
}

func TestParkedWorkOutlastsPruningAndResumesWithItsRepository(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, parked, done := t.Context(), pull(1).Key(store.KindOutbox), pull(2).Key(store.KindOutbox)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0)}, parked, done, store.Key{Kind: store.KindSlack}))
		for _, key := range []store.Key{done, parked} {
			require.NoError(t, tx.Release(ctx, must(claim(t, tx, key, "a", at(0))), store.Ending{Parked: key == parked}))
		}
		require.NoError(t, tx.Deactivate(ctx, repository))
		require.NoError(t, tx.Prune(ctx, at(9*day)))
		assert.Empty(t, due(t, tx, at(9*day)))
		assert.Empty(t, must(tx.Installations(ctx)))
		require.NoError(t, tx.SaveRepository(ctx, shop()))
		assert.Equal(t, []store.Key{parked}, due(t, tx, at(9*day)))
	})
}

func TestPruningKeepsWorkThatItsOwnTransactionWoke(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		key := store.InstallationKey(installation)
		require.NoError(t, tx.Wake(t.Context(), store.Cause{At: at(0)}, key))
		require.NoError(t, tx.Prune(t.Context(), at(2*day)))
		assert.Equal(t, []store.Key{key}, due(t, tx, at(2*day)))
	})
}

func TestAShortTimerWakesRiversFetchWhenItIsDue(t *testing.T) {
	t.Parallel()
	ctx, db, key := t.Context(), storetest.Open(t, storetest.SQLite(t)), pull(1).Key(store.KindPull)
	timer := time.Now().Add(300 * time.Millisecond)
	require.NoError(t, db.Write(ctx, func(tx *store.Tx) error {
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0)}, key))
		return tx.Release(ctx, must(claim(t, tx, key, "a", at(0))), store.Ending{Due: timer})
	}))
	listener := db.Driver().GetListener(nil)
	must(listener.WaitForNotification(ctx))
	must(listener.WaitForNotification(ctx))
	assert.False(t, time.Now().Before(timer))
}

func TestReplicasNeverShareALeaseOrANumber(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		const rivals = 16
		ctx, key := t.Context(), store.RepositoryKey(repository)
		replicas := []*store.DB{storetest.Open(t, location), storetest.Open(t, location)}
		require.NoError(t, replicas[0].Write(ctx, func(tx *store.Tx) error {
			return errors.Join(tx.SaveRepository(ctx, shop()), tx.Wake(ctx, store.Cause{At: at(0)}, key))
		}))
		var leases atomic.Int32
		var group errgroup.Group
		for i := range rivals {
			group.Go(func() error {
				return replicas[i%2].Write(ctx, func(tx *store.Tx) error {
					if _, err := claim(t, tx, key, strconv.Itoa(i), at(0)); err == nil {
						leases.Add(1)
					}
					return tx.SetCounter(ctx, repository, 2026, must(tx.LockRepository(ctx, repository)).IDNumber+1, at(0))
				})
			})
		}
		require.NoError(t, group.Wait())
		assert.EqualValues(t, 1, leases.Load())
		assert.Equal(t, rivals, must(replicas[0].Repository(ctx, repository)).IDNumber)
	})
}

func TestOnlyACommitWakesRiversFetch(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		ctx, db := t.Context(), storetest.Open(t, location)
		for id, failure := range []error{assert.AnError, nil} {
			require.ErrorIs(t, db.Write(ctx, func(tx *store.Tx) error {
				return errors.Join(tx.Wake(ctx, store.Cause{At: at(0), Priority: store.Priority(id - 1)}, store.RepositoryKey(int64(id))), failure)
			}), failure)
		}
		jobs := must(db.Due(ctx, at(0)))
		require.Len(t, jobs, 1)
		assert.Equal(t, store.RepositoryKey(1), jobs[0].Work)
		assert.JSONEq(t, `{"queue": "events"}`, must(db.Driver().GetListener(nil).WaitForNotification(ctx)).Payload)
	})
}

func TestSQLiteWaitsForTheDiskAtEachCommit(t *testing.T) {
	t.Parallel()
	const full = 2
	var synchronous int
	db := must(store.Open(t.Context(), storetest.SQLite(t)))
	defer db.Close()
	require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error {
		return tx.SQL.QueryRow(`PRAGMA synchronous`).Scan(&synchronous)
	}))
	assert.Equal(t, full, synchronous)
}

func TestADatabaseFromANewerProgramIsRefused(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		require.NoError(t, storetest.Open(t, location).Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.SQL.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)`)
			return err
		}))
		_, err := store.Open(t.Context(), location)
		assert.ErrorContains(t, err, "run a newer approval-gate")
	})
}
