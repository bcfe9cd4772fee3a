package queue_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

func TestWorkThatPanicsIsRetriedEverLater(t *testing.T) {
	t.Parallel()
	clock := sandbox.NewClock(time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC))
	began := clock.Now()
	var tries []float64
	worker := &queue.Worker{
		DB: storetest.Open(t, storetest.SQLite(t)), Now: clock.Now,
		OnTry: func(_ store.Kind, err error) { assert.ErrorContains(t, err, "a bug") },
		Handlers: map[store.Kind]queue.Handler{store.KindSweep: func(context.Context, store.Lease) (queue.Result, error) {
			tries = append(tries, clock.Now().Sub(began).Seconds())
			panic("a bug")
		}},
	}
	require.NoError(t, worker.DB.Write(t.Context(), func(tx *store.Tx) error {
		return tx.Wake(t.Context(), store.Cause{At: began}, store.Key{Kind: store.KindSweep})
	}))
	for clock.Now().Sub(began) < 75*time.Second {
		require.NoError(t, worker.Drain(t.Context()))
		clock.Advance(time.Second / 2)
	}
	assert.Equal(t, []float64{0, 0.5, 1.5, 3.5, 7.5, 15.5, 31.5, 51.5, 71.5}, tries)
}
