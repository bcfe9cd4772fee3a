package storetest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

func TestAServerKeepsItsDataAcrossAStop(t *testing.T) {
	t.Parallel()
	server := storetest.NewServer(t)
	db := storetest.Open(t, server.URL())
	require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error { return tx.SetFloor(t.Context(), 1, true) }))

	server.Stop(t)
	_, err := db.HasFloor(t.Context(), 1)
	require.Error(t, err)

	server.Start(t)
	has, err := storetest.Open(t, server.URL()).HasFloor(t.Context(), 1)
	require.NoError(t, err)
	require.True(t, has)
}
