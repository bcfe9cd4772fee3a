package scenario_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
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

// releasedDumps were written by commit 1500a91, with the program that lies beside them.
const releasedDumps = "../../../testdata/databases/1500a91"

// released is the pull requests of a dump. Each has the decision with its own number.
type released struct {
	waiting, approved, rejected, granting, covered pull
	// An approval is stored for each of these two: no worker has begun the first, and the second's was killed.
	unread, held pull
	// unposted has a question whose post failed.
	unposted pull
}

func (w world) readReleased(name string) []byte {
	text, err := os.ReadFile(filepath.Join(releasedDumps, name))
	w.NoError(err)
	return text
}

// upgrade makes GitHub show what it did at the dump, and starts the server on the dump.
func (w world) upgrade(location string) released {
	engine, driver := "sqlite", "sqlite"
	if store.IsPostgres(location) {
		engine, driver = "postgres", "pgx"
	}
	var record struct {
		Files    []string
		Comments []struct {
			ID           int64
			Pull         int
			Author, Body string
			At           time.Time
		}
		EndedAt time.Time
	}
	w.NoError(json.Unmarshal(w.readReleased(engine+"-github.json"), &record))
	var p []pull
	w.unheard(func() {
		for _, path := range record.Files {
			opened := w.Repo.Open(w.Author, sandbox.Proposal{Title: "A change", Body: gatetest.Packet}, files{path: "package shop\n"})
			p = append(p, pull{opened, w, gatetest.Check})
		}
		for _, c := range record.Comments {
			w.Clock.Advance(c.At.Sub(w.Clock.Now()))
			p[c.Pull-1].CommentWithID(c.ID, w.GitHub.User(c.Author), c.Body)
		}
	})
	w.Clock.Advance(record.EndedAt.Sub(w.Clock.Now()))

	db, err := sql.Open(driver, location)
	w.NoError(err)
	_, err = db.ExecContext(w.T.Context(), string(w.readReleased(engine+".sql")))
	w.NoError(err)
	w.NoError(db.Close())
	w.Settings.Database = location
	w.Restart()
	return released{p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]}
}

func TestADatabaseOfTheReleasedFormatCarriesOn(t *testing.T) {
	t.Parallel()
	for name, play := range map[string]func(world, released){
		"unfinished work is done without a webhook or a sweep": func(w world, r released) {
			for range 3 {
				w.Wait(5 * time.Second)
			}
			r.unread.is(pr.Approved, "DQ-2026-006")
			r.held.is(pr.Approved, "DQ-2026-007")
			w.Len(r.unposted.AppComments(), 1)
			w.says(r.unposted.last(), "DQ-2026-008")

			w.Wait(8 * day)
			w.Len(r.waiting.logged(decision.EventExpired), 1, "its timer was carried over")
		},
		"decisions stand, and can be answered": func(w world, r released) {
			for _, p := range []pull{r.waiting, r.approved, r.rejected, r.granting, r.covered} {
				before := len(p.AppComments())
				p.EditTitle(w.Author, "A better title")
				w.Settle()
				w.Len(p.AppComments(), before, "#%d is not asked again", p.Number)
			}
			r.waiting.is(pr.NeedsApproval, "DQ-2026-001")
			r.approved.is(pr.Approved, "DQ-2026-002")
			r.rejected.is(pr.Rejected, "DQ-2026-003")
			r.covered.is(pr.Approved, "standing approval", "DQ-2026-004")

			r.waiting.do(w.SecurityOwner, "/approve DQ-2026-001")
			r.waiting.is(pr.Approved)
			r.approved.do(w.SecurityOwner, "/revoke DQ-2026-002")
			r.approved.is(pr.NeedsApproval)
			later := w.open(files{"src/cart/later.go": "package shop\n"})
			later.is(pr.Approved, "standing approval", "DQ-2026-009")
			r.granting.do(w.PlatformOwner, "/revoke DQ-2026-004")
			r.covered.is(pr.NeedsApproval)
			r.waiting.merge()
			w.Len(r.waiting.logged(decision.EventMerged), 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			storetest.Both(t, func(t *testing.T, location string) {
				w := newWorld(t, gatetest.Options{Files: contract("standing_approvals: {max: 30d}")})
				play(w, w.upgrade(location))
				verification, err := ledger.Reader{DB: w.DB.Reader}.Verify(t.Context())
				w.NoError(err)
				w.Empty(verification.Fault)
			})
		})
	}
}
