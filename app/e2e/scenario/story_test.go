package scenario_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

func TestApprovalIsGoodForOneCommit(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, database string) {
		w := gatetest.New(t, gatetest.Options{Database: database})
		pull := w.Open(sandbox.Files{"src/auth/token.go": "package auth\n"})
		require.Equal(t, "High risk: DQ-2026-001 is waiting for @acme/security", pull.Check(gatetest.Check).Title)
		require.Len(t, pull.AppComments(), 1)

		w.Say(pull, w.Writer, "/approve DQ-2026-001")
		require.ErrorIs(t, pull.CanMerge(w.Author), sandbox.ErrRefused)

		approval := w.Say(pull, w.SecurityOwner, "/approve DQ-2026-001")
		require.NoError(t, pull.CanMerge(w.Author))
		require.Equal(t, []string{"+1"}, approval.Reactions())

		approved := pull.Head()
		pull.Push(w.Author, sandbox.Files{"src/auth/token.go": "package auth\n\nconst ttl = 1\n"})
		w.Settle()
		require.Equal(t, sandbox.ActionRequired, pull.Check(gatetest.Check).Conclusion)
		require.Equal(t, sandbox.ActionRequired, w.Repo.Check(approved, gatetest.Check).Conclusion)

		w.Say(pull, w.SecurityOwner, "/approve DQ-2026-002")
		require.NoError(t, pull.Merge(w.Author))
		w.Settle()
		require.Equal(t, sandbox.Success, pull.Check(gatetest.Check).Conclusion)
	})
}
