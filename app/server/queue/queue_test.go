package queue_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

type handlers = map[store.Kind]queue.Handler

func newClock() *sandbox.Clock {
	return sandbox.NewClock(time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC))
}

func newQueue(db *store.DB, now func() time.Time, handlers handlers) *queue.Queue {
	return queue.New(queue.Config{DB: db, Now: now, Handlers: handlers, OnTry: func(store.Kind, error) {}})
}

// run has River work the queue until the test ends.
func run(t *testing.T, q *queue.Queue) {
	t.Helper()
	stopped := make(chan error)
	go func() { stopped <- q.Run(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
}

func wake(t *testing.T, db *store.DB, cause store.Cause, keys ...store.Key) {
	t.Helper()
	require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error { return tx.Wake(t.Context(), cause, keys...) }))
}

func pulls(repository int64, count int) []store.Key {
	keys := make([]store.Key, count)
	for i := range keys {
		keys[i] = store.PullID{Repository: repository, Number: i + 1}.Key(store.KindPull)
	}
	return keys
}

// next fails the test, rather than hang, if nothing comes.
func next[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		require.FailNow(t, "the work was not started")
		panic("unreachable")
	}
}

func TestRiverStartsWorkThenItsRetryThenItsTimer(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		db, failures, tries := storetest.Open(t, location), make(chan int, 3), 0
		run(t, newQueue(db, time.Now, handlers{store.KindPull: func(_ context.Context, lease store.Lease) (queue.Result, error) {
			tries++
			defer func() { failures <- lease.Failures }()
			switch tries {
			case 1:
				panic("a bug")
			case 2:
				return queue.Result{Due: time.Now().Add(time.Millisecond)}, nil
			default:
				return queue.Result{}, nil
			}
		}}))
		wake(t, db, store.Cause{At: time.Now()}, pulls(1, 1)...)
		assert.Equal(t, []int{0, 1, 0}, []int{next(t, failures), next(t, failures), next(t, failures)})
	})
}

func TestRiverRepeatsTheSweep(t *testing.T) {
	t.Parallel()
	swept := make(chan struct{}, 100)
	q := newQueue(storetest.Open(t, storetest.SQLite(t)), time.Now, handlers{store.KindSweep: func(context.Context, store.Lease) (queue.Result, error) {
		swept <- struct{}{}
		return queue.Result{}, nil
	}})
	q.SweepInterval = 200 * time.Millisecond
	run(t, q)
	next(t, swept)
	next(t, swept)
}

func TestWorkThatHangsHoldsUpNoMoreUrgentWork(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		db, started := storetest.Open(t, location), make(chan int64, 1000)
		hang := func(_ context.Context, lease store.Lease) (queue.Result, error) {
			started <- lease.Repository
			<-t.Context().Done()
			return queue.Result{}, nil
		}
		run(t, newQueue(db, time.Now, handlers{store.KindPull: hang, store.KindSlack: hang}))
		for repository, batch := range []struct {
			kind     store.Kind
			priority store.Priority
		}{{store.KindSlack, store.PriorityEvent}, {store.KindPull, store.PriorityBulk}, {store.KindPull, store.PriorityEvent}, {store.KindPull, store.PriorityObjection}} {
			full, _ := store.QueueOf(batch.kind, batch.priority)
			keys := pulls(int64(repository), full.Workers+5)
			for i := range keys {
				keys[i].Kind = batch.kind
			}
			wake(t, db, store.Cause{At: time.Now(), Priority: batch.priority}, keys...)
			for range full.Workers {
				require.EqualValues(t, repository, next(t, started))
			}
		}
	})
}

func TestBatchesTakeTurnsAndGreensGoFirst(t *testing.T) {
	t.Parallel()
	db, clock, order := storetest.Open(t, storetest.SQLite(t)), newClock(), ""
	q := newQueue(db, clock.Now, handlers{store.KindPull: func(_ context.Context, lease store.Lease) (queue.Result, error) {
		order += strconv.FormatInt(lease.Repository, 10)
		return queue.Result{}, nil
	}})
	for repository, priority := range []store.Priority{store.PriorityBulk, store.PriorityBulk, store.PriorityBulkGreen, store.PriorityBulk} {
		wake(t, db, store.Cause{At: clock.Now(), Priority: priority}, pulls(int64(repository), 3)...)
	}
	wake(t, db, store.Cause{At: clock.Now(), Priority: store.PriorityObjection}, pulls(3, 3)...)
	require.NoError(t, q.Drain(t.Context()))
	assert.Equal(t, "333222010101", order)
}

func TestFailingWorkIsRetriedEverLaterHoweverOftenItIsWoken(t *testing.T) {
	t.Parallel()
	db, clock := storetest.Open(t, storetest.SQLite(t)), newClock()
	began := clock.Now()
	var tries []float64
	q := newQueue(db, clock.Now, handlers{store.KindPull: func(context.Context, store.Lease) (queue.Result, error) {
		tries = append(tries, clock.Now().Sub(began).Seconds())
		return queue.Result{}, assert.AnError
	}})
	for passed := time.Duration(0); passed < 75*time.Second; passed += time.Second / 2 {
		if passed == 0 || passed == 5*time.Second {
			wake(t, db, store.Cause{At: clock.Now()}, pulls(1, 1)...)
		}
		require.NoError(t, q.Drain(t.Context()))
		clock.Advance(time.Second / 2)
	}
	assert.Equal(t, []float64{0, 0.5, 1.5, 3.5, 5, 13, 29, 49, 69}, tries)
}

func TestWorkOfAnUnknownKindWaitsForAReplicaThatKnowsIt(t *testing.T) {
	t.Parallel()
	for _, kind := range []store.Kind{store.KindSlack, "of a later version"} {
		db, clock, done := storetest.Open(t, storetest.SQLite(t)), newClock(), 0
		count := func(context.Context, store.Lease) (queue.Result, error) {
			done++
			return queue.Result{}, nil
		}
		wake(t, db, store.Cause{At: clock.Now()}, store.Key{Kind: kind})
		require.NoError(t, newQueue(db, clock.Now, handlers{store.KindPull: count}).Drain(t.Context()))
		require.Zero(t, done)
		clock.Advance(time.Minute)
		require.NoError(t, newQueue(db, clock.Now, handlers{kind: count}).Drain(t.Context()))
		assert.Equal(t, 1, done, kind)
	}
}

func TestWorkThatADeadProcessHeldResumesWhenItsLeaseEnds(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		dying, clock, done := storetest.Open(t, location), newClock(), 0
		wake(t, dying, store.Cause{At: clock.Now()}, pulls(1, 1)...)
		require.Error(t, newQueue(dying, clock.Now, handlers{store.KindPull: func(context.Context, store.Lease) (queue.Result, error) {
			return queue.Result{}, dying.Close()
		}}).Drain(t.Context()))

		successor := newQueue(storetest.Open(t, location), clock.Now, handlers{store.KindPull: func(context.Context, store.Lease) (queue.Result, error) {
			done++
			return queue.Result{}, nil
		}})
		for _, want := range []int{0, 1, 1} {
			clock.Advance(7 * time.Second)
			require.NoError(t, successor.Drain(t.Context()))
			assert.Equal(t, want, done)
		}
	})
}
