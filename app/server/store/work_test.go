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

func TestALeaseExcludesOthersUntilItRunsOut(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, key := t.Context(), pull(1).Key(store.KindPull)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0), Delivery: "d1"}, key))
		first := must(tx.Claim(ctx, key, "first", at(0), at(time.Minute)))
		assert.Equal(t, store.Cause{At: at(0), Delivery: "d1"}, first.Cause)
		require.NoError(t, tx.Renew(ctx, first, at(2*time.Minute)))

		_, err := tx.Claim(ctx, key, "second", at(time.Minute), at(time.Hour))
		require.ErrorIs(t, err, store.ErrNotFound)
		assert.Empty(t, must(tx.Due(ctx, at(time.Minute))))
		assert.Equal(t, store.Backlog{Count: 1, Oldest: at(0)}, must(tx.Backlog(ctx, at(time.Minute))))

		must(tx.Claim(ctx, key, "second", at(2*time.Minute), at(time.Hour)))
		_, holdErr := tx.Hold(ctx, first)
		_, releaseErr := tx.Release(ctx, first, time.Time{}, 0)
		for _, err := range []error{holdErr, releaseErr, tx.Renew(ctx, first, at(time.Hour))} {
			assert.ErrorIs(t, err, store.ErrLeaseLost)
		}
	})
}

func TestTheBacklogHoldsWorkWokenAfterTheClockWasReadButNoTimer(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, key := t.Context(), pull(1).Key(store.KindPull)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(time.Second)}, key))
		assert.Equal(t, 1, must(tx.Backlog(ctx, at(0))).Count)

		lease := must(tx.Claim(ctx, key, "a", at(time.Second), at(time.Minute)))
		must(tx.Release(ctx, lease, at(time.Hour), 0))
		assert.Zero(t, must(tx.Backlog(ctx, at(time.Minute))).Count)
	})
}

func TestWorkWokenWhileItRunsIsDoneAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, key := t.Context(), pull(1).Key(store.KindPull)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0)}, key))
		lease := must(tx.Claim(ctx, key, "a", at(0), at(time.Minute)))
		assert.False(t, must(tx.Hold(ctx, lease)))
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(time.Second)}, key))
		assert.True(t, must(tx.Hold(ctx, lease)))
		assert.True(t, must(tx.Release(ctx, lease, at(time.Hour), 2)))
		assert.Equal(t, []store.Key{key}, must(tx.Due(ctx, at(time.Second))), "the timer does not put it off")

		lease = must(tx.Claim(ctx, key, "b", at(time.Second), at(time.Minute)))
		assert.Equal(t, 2, lease.Failures)
		assert.False(t, must(tx.Release(ctx, lease, at(time.Hour), 0)))
		assert.Empty(t, must(tx.Due(ctx, at(time.Minute))))
		assert.True(t, must(tx.Unsettled(ctx, key)))
		assert.True(t, must(tx.OwesChecks(ctx, installation, at(time.Hour), at(day))))
		assert.False(t, must(tx.OwesChecks(ctx, installation+1, at(time.Hour), at(day))))

		must(tx.Release(ctx, must(tx.Claim(ctx, key, "c", at(time.Hour), at(day))), time.Time{}, 0))
		assert.False(t, must(tx.Unsettled(ctx, key)))
	})
}

func TestWorkGetsAnotherJobOnlyWhenItsFirstIsLost(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, queued, unqueued := t.Context(), store.RepositoryKey(repository), store.InstallationKey(installation)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0)}, queued, unqueued))
		raised := pull(1).Key(store.KindOutbox)
		require.NoError(t, tx.Raise(ctx, store.Cause{At: at(0)}, raised))
		require.NoError(t, tx.MarkQueued(ctx, queued, at(time.Minute)))
		assert.Equal(t, []store.Key{unqueued}, must(tx.Unqueued(ctx, at(0), at(0), 10)))
		assert.Equal(t, []store.Key{unqueued, raised, queued}, must(tx.Unqueued(ctx, at(time.Minute), at(time.Minute), 10)))
	})
}

func TestParkedWorkOutlastsPruningAndResumesWithItsRepository(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, parked, done := t.Context(), pull(1).Key(store.KindOutbox), pull(2).Key(store.KindOutbox)
		require.NoError(t, tx.Wake(ctx, store.Cause{At: at(0)}, parked, done))
		for failures, key := range []store.Key{done, parked} {
			must(tx.Release(ctx, must(tx.Claim(ctx, key, "a", at(0), at(time.Minute))), time.Time{}, failures))
		}
		require.NoError(t, tx.Deactivate(ctx, repository))
		require.NoError(t, tx.Prune(ctx, at(9*day)))
		assert.Empty(t, must(tx.Due(ctx, at(9*day))))
		assert.Empty(t, must(tx.Installations(ctx)))
		require.NoError(t, tx.SaveRepository(ctx, shop()))
		assert.Equal(t, []store.Key{parked}, must(tx.Due(ctx, at(9*day))))
	})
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
					if _, err := tx.Claim(ctx, key, strconv.Itoa(i), at(0), at(time.Minute)); err == nil {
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

func TestAFailedTransactionWakesNothing(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		ctx, db := t.Context(), storetest.Open(t, location)
		var told []store.Key
		db.OnWake(func(keys []store.Key) { told = append(told, keys...) })
		for id, failure := range []error{assert.AnError, nil} {
			require.ErrorIs(t, db.Write(ctx, func(tx *store.Tx) error {
				return errors.Join(tx.Wake(ctx, store.Cause{At: at(0)}, store.RepositoryKey(int64(id))), failure)
			}), failure)
		}
		assert.Equal(t, []store.Key{store.RepositoryKey(1)}, told)
		assert.Equal(t, told, must(db.Due(ctx, at(0))))
	})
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
