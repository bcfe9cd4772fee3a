package web_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	benchEntries      = 1_000_000
	benchRepositories = 200
	benchWaiting      = 1000
	benchAnswered     = 50_000
)

// BenchmarkMillionEntries serves the pages from a year of a large organization:
// security-owner reads every repository, and author one. Filling takes minutes.
func BenchmarkMillionEntries(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkAtScale(b, newWorld(b, storetest.SQLite(b))) })
	b.Run("postgres", func(b *testing.B) { benchmarkAtScale(b, newWorld(b, storetest.Postgres(b))) })
}

func benchmarkAtScale(b *testing.B, w *world) {
	b.Helper()
	w.fill()
	for _, login := range []string{"security-owner", "author"} {
		v := w.signedIn(login)
		for _, path := range []string{
			"/", firstDecision, "/audit", "/audit?before=500000", "/audit?repository=acme/shop", "/audit?risk=high", "/audit?risk=deny",
			"/audit?kind=bypassed", "/audit?person=coding-agent[bot]", "/audit?person=nobody", "/audit?person=author&kind=refused",
			"/audit?person=admin&repository=acme/shop", "/audit?since=2026-06-01&until=2026-06-02",
			"/audit?person=security-owner&risk=high&until=2026-06-02", "/audit?pull=77",
			"/audit?kind=all_merges", "/audit?kind=no_owner_approved", "/audit?kind=break_glass", "/audit?kind=break_glass&person=author",
			"/audit?kind=merged_by_reviewer", "/audit?kind=merged_by_reviewer&person=author",
			"/report", "/report?since=92d", "/report?since=365d",
		} {
			b.Run(login+strings.ReplaceAll(path, "/", " "), func(b *testing.B) {
				for b.Loop() {
					require.Equal(b, http.StatusOK, v.get(path).status)
				}
			})
		}
	}
	reader := ledger.Reader{DB: w.db.Reader}
	all, err := reader.Repositories(b.Context())
	require.NoError(b, err)
	for _, format := range []ledger.Format{ledger.JSONLines, ledger.CSV} {
		b.Run("export "+string(format), streaming(func(b *testing.B) {
			require.NoError(b, reader.Export(b.Context(), io.Discard, ledger.Filter{Repositories: all}, format))
		}))
	}
	b.Run("verify", streaming(func(b *testing.B) {
		result, err := reader.Verify(b.Context())
		require.NoError(b, err)
		require.Empty(b, result.Fault)
		require.GreaterOrEqual(b, result.Entries, int64(benchEntries))
	}))
	b.Run("append", func(b *testing.B) {
		entry := samplePull(rand.New(rand.NewPCG(1, 1)), w.shop, 1, w.clock.Now())[1]
		for b.Loop() {
			w.log(entry)
		}
	})
}

// streaming also reports the largest heap that it sees.
func streaming(run func(*testing.B)) func(*testing.B) {
	return func(b *testing.B) {
		runtime.GC()
		done, peak := make(chan struct{}), make(chan uint64, 1)
		defer func() {
			close(done)
			b.ReportMetric(float64(<-peak)/1e6, "peak-heap-MB")
		}()
		go func() {
			var most uint64
			var stats runtime.MemStats
			for tick := time.Tick(50 * time.Millisecond); ; {
				select {
				case <-tick:
					runtime.ReadMemStats(&stats)
					most = max(most, stats.HeapInuse)
				case <-done:
					peak <- most
					return
				}
			}
		}()
		for b.Loop() {
			run(b)
		}
	}
}

func (w *world) fill() {
	ctx, random, repos := w.tb.Context(), rand.New(rand.NewPCG(7, 8)), []*sandbox.Repository{w.shop, w.vault}
	for len(repos) < benchRepositories {
		repos = append(repos, w.repository(fmt.Sprint("service-", len(repos))))
		repos[len(repos)-1].GrantTeam(w.security, sandbox.Write)
	}
	const year = 365 * 24 * time.Hour
	var batch []ledger.Entry
	for done, pull := 0, 0; done < benchEntries; pull++ {
		opened := w.clock.Now().Add(-year + year/benchEntries*time.Duration(done))
		entries := samplePull(random, pick(random, repos...), pull/benchRepositories+1, opened)
		if batch, done = append(batch, entries...), done+len(entries); len(batch) >= 50_000 || done >= benchEntries {
			w.log(batch...)
			batch = nil
		}
	}
	var d decision.Decision
	for i := range benchWaiting {
		d = w.ask(repos[i%len(repos)], "Rotate keys", func(d *decision.Decision, _ *store.Pull) {
			d.Files, d.Packet.Fields = slices.Repeat(d.Files, 8), map[policy.Field]string{policy.Summary: strings.Repeat("Some words. ", 100)}
		})
	}
	w.write(func(tx *store.Tx) (err error) {
		for i := 0; i < benchAnswered && err == nil; i++ {
			d.ID, d.Status = pr.NewDecisionID(2026, i), decision.StatusApproved
			err = tx.AddDecision(ctx, repos[i%len(repos)].ID, d)
		}
		return err
	})
	if w.db.Shared { // A running server has done this by itself.
		_, err := w.db.Reader.ExecContext(ctx, "VACUUM ANALYZE")
		require.NoError(w.tb, err)
	}
}
