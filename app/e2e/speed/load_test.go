package speed_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

// BenchmarkBurst opens 1,000 pull requests at once, from 50 senders.
func BenchmarkBurst(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { burst(b, storetest.SQLite, 1) })
	b.Run("postgres", func(b *testing.B) { burst(b, storetest.Postgres, 1) })
	b.Run("postgres-3-replicas", func(b *testing.B) { burst(b, storetest.Postgres, 3) })
}

func burst(b *testing.B, database func(testing.TB) string, replicas int) {
	b.Helper()
	const pulls, senders = 1000, 50
	for b.Loop() {
		r := newRig(b, gatetest.Options{Database: database(b)})
		processes := []*gatetest.Process{r.process}
		for len(processes) < replicas {
			processes = append(processes, r.Start())
			r.measure(func() { r.open(5) })
		}
		r.GitHub.Hold()
		opened := make([]*sandbox.PullRequest, pulls)
		for i := range opened {
			opened[i] = r.open(5)
		}
		deliveries := slices.DeleteFunc(r.GitHub.TakeHeld(), func(d *sandbox.Delivery) bool { return d.Event != "pull_request" })
		r.GitHub.Release()
		r.GitHub.ResetCalls()

		start, acks := time.Now(), make([]time.Duration, len(deliveries))
		var sending errgroup.Group
		sending.SetLimit(senders)
		for i, delivery := range deliveries {
			sending.Go(func() error {
				sent := time.Now()
				status := delivery.SendTo(processes[i%replicas].HookURL())
				if acks[i] = time.Since(sent); status != 200 {
					return fmt.Errorf("a delivery got %d", status)
				}
				return nil
			})
		}
		require.NoError(b, sending.Wait())
		var judged time.Time
		for range pulls {
			judged = <-r.verdicts
		}
		r.quiet()
		commented := time.Now()

		for _, pull := range opened {
			require.Len(b, pull.AppComments(), 1)
		}
		slices.Sort(acks)
		peak, cpu := 0.0, time.Duration(0)
		for _, process := range processes {
			peak = max(peak, process.PeakMegabytes())
			process.Kill()
			cpu += process.Command.ProcessState.UserTime() + process.Command.ProcessState.SystemTime()
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(milliseconds(acks[len(acks)*99/100]), "ms-ack-p99")
		b.ReportMetric(judged.Sub(start).Seconds(), "s-checks")
		b.ReportMetric(commented.Sub(start).Seconds(), "s-comments")
		b.ReportMetric(cpu.Seconds(), "s-server-cpu")
		b.ReportMetric(peak, "MB-peak")
		b.ReportMetric(float64(r.GitHub.PeakConcurrency()), "calls-at-once")
	}
}

// BenchmarkIdle watches a server with nothing to do for half a minute.
func BenchmarkIdle(b *testing.B) {
	const span = 30 * time.Second
	for b.Loop() {
		r := newRig(b, gatetest.Options{})
		process, err := procfs.NewProc(r.process.Command.Process.Pid)
		require.NoError(b, err)
		before, err := process.Stat()
		require.NoError(b, err)
		time.Sleep(span)
		after, err := process.Stat()
		require.NoError(b, err)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(100*(after.CPUTime()-before.CPUTime())/span.Seconds(), "%-core")
		b.ReportMetric(float64(after.ResidentMemory())/(1<<20), "MB")
	}
}

// BenchmarkSweep counts what a sweep of 1,000 repositories with 10,000 unchanged
// open pull requests costs. One in ten is green on an approval.
func BenchmarkSweep(b *testing.B) {
	const repositories, pullsEach, sweepsAnHour = 1000, 10, 12
	w := gatetest.New(b, gatetest.Options{})
	w.Settings.SweepInterval = 0
	w.Restart()
	repos := make([]*sandbox.Repository, repositories)
	for i := range repos {
		repo := w.Acme.CreateRepository("service-"+strconv.Itoa(i), sandbox.Files{"approval.yml": contract, "CODEOWNERS": codeowners})
		repo.Grant(w.Author, sandbox.Write)
		repo.GrantTeam(w.Platform, sandbox.Write)
		repos[i] = repo
	}
	w.Settle()
	for _, repo := range repos {
		var last *sandbox.PullRequest
		for n := range pullsEach {
			last = repo.Open(w.Author, sandbox.Proposal{Title: "A change", Body: gatetest.Packet}, sandbox.Files{"main.go": strconv.Itoa(n)})
		}
		w.Settle()
		w.Say(last, w.PlatformOwner, "/approve "+decisionID.FindString(last.Check(gatetest.Check).Title))
	}
	for range 2 {
		w.Wait(time.Minute)
		w.Sweep()
	}
	for b.Loop() {
		w.GitHub.ResetCalls()
		w.Sweep()
	}
	points, rest := 0, 0
	for _, call := range w.GitHub.Calls(sandbox.Any) {
		if points += call.Points; call.Route != "/graphql" && call.Status != 304 && call.Installation != 0 {
			rest++
		}
	}
	require.Empty(b, w.GitHub.Calls(sandbox.Writes))
	b.ReportMetric(float64(points*sweepsAnHour), "points/hour")
	b.ReportMetric(float64(rest*sweepsAnHour), "REST/hour")
}
