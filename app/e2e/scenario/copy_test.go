package scenario_test

import (
	"database/sql"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func (w world) copyDatabase(from, to string) error {
	source, err := store.OpenToRead(w.T.Context(), from)
	w.NoError(err)
	defer source.Close()
	_, err = source.CopyTo(w.T.Context(), to)
	return err
}

func TestAServerCarriesOnFromACopy(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{Files: contract("standing_approvals: {max: 30d}")})
	waiting, approved, granting := w.open(auth()), w.open(reAuth()), w.open(cart())
	approved.do(w.SecurityOwner, "/approve {id} 確認しました")
	granting.do(w.PlatformOwner, "/approve {id} --for 20d")

	for i, target := range []string{storetest.Postgres(t), storetest.Postgres(t), storetest.SQLite(t), storetest.SQLite(t)} {
		// One post waits for its retry, and one approval for a worker.
		unread := w.open(files{fmt.Sprintf("src/auth/unread%d.go", i): "package auth\n"})
		w.GitHub.Fail(sandbox.REST("POST", "/issues/{issue_number}/comments"), sandbox.Status(502)).Times(1)
		unposted := w.open(files{fmt.Sprintf("src/auth/unposted%d.go", i): "package auth\n"})
		unread.Comment(w.SecurityOwner, unread.fill("/approve {id}"))
		w.Empty(unposted.AppComments())
		before, err := ledger.Reader{DB: w.DB.Reader}.Verify(t.Context())
		w.NoError(err)

		w.NoError(w.copyDatabase(w.Settings.Database, target))
		w.ErrorContains(w.copyDatabase(w.Settings.Database, target), "it is not empty")
		w.Settings.Database = target
		w.Restart()
		w.Wait(time.Minute)
		unread.is(pr.Approved)
		w.Len(unposted.AppComments(), 1)
		after, err := ledger.Reader{DB: w.DB.Reader}.Verify(t.Context(), before.Hash)
		w.NoError(err)
		w.Empty(after.Fault)
	}

	approved.EditTitle(w.Author, "A better title")
	w.Settle()
	approved.is(pr.Approved)
	w.open(files{"src/cart.go": "package shop // again\n"}).is(pr.Approved, "standing approval", "DQ-2026-012")
	w.Wait(8 * day)
	w.Len(waiting.logged(decision.EventExpired), 1, "its timer was copied")
}

func TestADatabaseOfTheReleasedFormatIsCopiedAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{})
	from, to := storetest.SQLite(t), storetest.Postgres(t)
	db, err := sql.Open("sqlite", from)
	w.NoError(err)
	_, err = db.Exec(string(w.readReleased("sqlite.sql")))
	w.NoError(err)
	var due int
	w.NoError(db.QueryRow(`SELECT COUNT(*) FROM work WHERE due_at > 0 AND kind <> 'sweep'`).Scan(&due))
	w.NoError(db.Close())
	before, err := os.ReadFile(from)
	w.NoError(err)

	w.NoError(w.copyDatabase(from, to))
	after, err := os.ReadFile(from)
	w.NoError(err)
	w.Equal(before, after)
	jobs, err := storetest.Open(t, to).Jobs(t.Context())
	w.NoError(err)
	w.NotZero(due)
	w.Len(jobs, due)
}
