package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestWatchesLabel(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		t.Helper()
		db, id, ctx := storetest.Open(t, location), store.PullID{Repository: 1, Number: 1}, t.Context()
		watches := func(label string) bool {
			watched, err := db.WatchesLabel(ctx, id, label)
			require.NoError(t, err)
			return watched
		}
		require.False(t, watches("hold"), "a pull request that was never seen")

		require.NoError(t, db.Write(ctx, func(tx *store.Tx) error { return tx.WakePull(ctx, store.Cause{At: time.Now()}, id) }))
		require.True(t, watches("bug"), "one whose contract is yet to be read")

		judged := store.Pull{PullSummary: store.PullSummary{PullID: id, State: pr.Open}, Judged: 1, Last: store.LastEvaluation{WatchedLabels: []string{"hold"}}}
		require.NoError(t, db.Write(ctx, func(tx *store.Tx) error { return tx.SavePull(ctx, judged, store.Output{}) }))
		require.True(t, watches("Hold"))
		require.False(t, watches("bug"))
	})
}
