//go:build linux

package server_test

import (
	"context"
	"flag"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

var burstSize = flag.Int("burst", 100, "how many pull requests the crash tests open at once")

var decisionID = regexp.MustCompile(`DQ-\d{4}-\d+`)

// together runs tests side by side however few cores there are: they spend
// most of their time waiting for leases and timeouts to run out.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	t.Helper()
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func TestRealProcesses(t *testing.T) {
	t.Parallel()
	gatetest.Binary(t)
	together(t, map[string]func(*testing.T){
		"kill": killedHalfway, "replicas": oneReplicaKilled, "sigterm": terminated, "hangs": callsHang,
		"outage": postgresStopped, "disk": diskFull,
	})
}

// prepareBurst opens pull requests, and returns them with their webhooks unsent.
func prepareBurst(w *gatetest.World, size int) ([]*sandbox.PullRequest, []*sandbox.Delivery) {
	w.GitHub.Hold()
	defer w.GitHub.Release()
	pulls := make([]*sandbox.PullRequest, size)
	for i := range pulls {
		pulls[i] = propose(w)
	}
	return pulls, w.GitHub.TakeHeld()
}

// deliver sends webhooks fifty at a time, and counts those not acknowledged.
func deliver(deliveries []*sandbox.Delivery, to ...*gatetest.Process) (lost int64) {
	var failed atomic.Int64
	var sending errgroup.Group
	sending.SetLimit(50)
	for i, delivery := range deliveries {
		sending.Go(func() error {
			if delivery.SendTo(to[i%len(to)].HookURL()) != http.StatusOK {
				failed.Add(1)
			}
			return nil
		})
	}
	_ = sending.Wait()
	return failed.Load()
}

// killAtComment kills the process when GitHub has taken the nth comment and not yet answered.
func killAtComment(w *gatetest.World, process *gatetest.Process, n int) <-chan struct{} {
	var posted atomic.Int64
	killed := make(chan struct{})
	w.GitHub.After(postsComment, func(sandbox.Call) {
		if posted.Add(1) == int64(n) {
			process.Kill()
			close(killed)
		}
	})
	return killed
}

// requireAskedOnce waits for every pull request's check and question, stops the
// servers, and makes sure that nothing was done twice.
func requireAskedOnce(t *testing.T, w *gatetest.World, pulls []*sandbox.PullRequest, servers ...*gatetest.Process) {
	t.Helper()
	began := time.Now()
	awaitQuestions(t, w, pulls...)
	t.Logf("all %d asked after %.1f s", len(pulls), time.Since(began).Seconds())
	db := storetest.Open(t, w.Settings.Database)
	// The post whose answer was never read is settled last, when its lease has run out.
	require.Eventually(t, func() bool {
		backlog, err := db.Backlog(t.Context(), time.Now().Add(30*time.Second))
		return err == nil && backlog.Count == 0
	}, patience, 50*time.Millisecond)
	t.Logf("nothing left to do after %.1f s", time.Since(began).Seconds())
	for _, server := range servers {
		peak := server.PeakMegabytes()
		t.Logf("peak memory %.0f MB", peak)
		assert.Less(t, peak, 150.0)
		require.Zero(t, server.Terminate(), server.Log())
	}

	ids := map[string]bool{}
	for _, pull := range pulls {
		require.Len(t, pull.AppComments(), 1, "comments on #%d", pull.Number)
		id := decisionID.FindString(pull.AppComments()[0].Body())
		require.Contains(t, pull.Check(gatetest.Check).Title, id)
		ids[id] = true
	}
	assert.Len(t, ids, len(pulls), "distinct ids")
	verification, err := ledger.Reader{DB: db.Reader}.Verify(t.Context())
	require.NoError(t, err)
	assert.Empty(t, verification.Fault)
	assert.EqualValues(t, len(pulls), verification.Entries)
}

// startSwept starts a server and waits for its first sweep, so that only webhooks tell it of more.
func startSwept(t *testing.T, w *gatetest.World) *gatetest.Process {
	t.Helper()
	server := w.Start()
	await(t, w, func() bool { return len(w.GitHub.Calls(sandbox.GraphQL("query Survey"))) > 0 })
	return server
}

func killedHalfway(t *testing.T) {
	w := gatetest.Live(t, gatetest.Options{})
	first := startSwept(t, w)
	w.GitHub.SetLatency(50 * time.Millisecond)
	pulls, deliveries := prepareBurst(w, *burstSize)
	var peak atomic.Int64
	acknowledged, release := context.WithCancel(t.Context())
	defer release()
	var posts atomic.Int64
	w.GitHub.Before(postsComment, func(sandbox.Call) {
		if n := int(posts.Add(1)); n >= len(pulls)/2 {
			<-acknowledged.Done()
		} else if n == len(pulls)/2-1 {
			peak.Store(int64(first.PeakMegabytes()))
		}
	})
	killed := killAtComment(w, first, len(pulls)/2)
	require.Zero(t, deliver(deliveries, first))
	release()
	<-killed
	t.Logf("peak memory before the kill %d MB", peak.Load())
	assert.Less(t, peak.Load(), int64(150))

	// With no sweep to fall back on, only what was stored can save them.
	blind := w.GitHub.Fail(sandbox.GraphQL("query Survey"), sandbox.Status(http.StatusServiceUnavailable))
	second := w.Start()
	began := time.Now()
	awaitQuestions(t, w, pulls...)
	t.Logf("all asked %.1f s after the restart", time.Since(began).Seconds())
	blind.Remove()
	requireAskedOnce(t, w, pulls, second)
}

func oneReplicaKilled(t *testing.T) {
	w := gatetest.Live(t, gatetest.Options{Database: storetest.NewServer(t).URL()})
	replicas := []*gatetest.Process{startSwept(t, w), w.Start(), w.Start()}
	w.GitHub.SetLatency(50 * time.Millisecond)
	pulls, deliveries := prepareBurst(w, *burstSize)
	killed := killAtComment(w, replicas[0], len(pulls)/2)
	lost := deliver(deliveries, replicas...)
	<-killed
	t.Logf("%d webhooks went to the dead replica", lost)
	// Sending all of them again is what a load balancer's retries amount to.
	if lost > 0 {
		require.Zero(t, deliver(deliveries, replicas[1:]...))
	}
	requireAskedOnce(t, w, pulls, replicas[1:]...)
}

func terminated(t *testing.T) {
	w := gatetest.Live(t, gatetest.Options{})
	server := startSwept(t, w)
	arrived, release := w.GitHub.Block(postsCheck)
	defer release()
	pull := propose(w)
	<-arrived
	await(t, w, func() bool { return len(pull.AppComments()) == 1 })

	status := make(chan int)
	go func() { status <- server.Terminate() }()
	awaitStatus(t, server.URL+"/healthz", 0)
	release()
	assert.Zero(t, <-status, server.Log())
	assert.Equal(t, sandbox.ActionRequired, pull.Check(gatetest.Check).Conclusion)
}

func callsHang(t *testing.T) {
	w := gatetest.Live(t, gatetest.Options{})
	server := startSwept(t, w)
	hung := func(match sandbox.Match) *sandbox.PullRequest {
		hang := w.GitHub.Fail(match, sandbox.Hang()).Times(1)
		pull := propose(w)
		await(t, w, func() bool { return hang.Hits() == 1 })
		return pull
	}
	// The read hangs first, while no other pull request could make it.
	unread := hung(sandbox.GraphQL("query Pull"))
	unhindered := propose(w)
	awaitQuestions(t, w, unhindered)
	assert.Empty(t, unread.AppComments())
	requireAskedOnce(t, w, []*sandbox.PullRequest{unread, unhindered, hung(postsComment), hung(postsCheck)}, server)
}

func postgresStopped(t *testing.T) {
	postgres := storetest.NewServer(t)
	w := gatetest.Live(t, gatetest.Options{Database: postgres.URL()})
	server := startSwept(t, w)
	requireRecovery(t, w, server, func() { postgres.Stop(t) }, func() { postgres.Start(t) })
}

func diskFull(t *testing.T) {
	w := gatetest.Live(t, gatetest.Options{})
	server := startSwept(t, w)
	limitFiles := func(size uint64) {
		require.NoError(t, unix.Prlimit(server.Command.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	requireRecovery(t, w, server, func() { limitFiles(0) }, func() { limitFiles(unix.RLIM_INFINITY) })
}

// requireRecovery checks that a server owns up to a broken database, and makes up for it afterwards.
func requireRecovery(t *testing.T, w *gatetest.World, server *gatetest.Process, breakIt, mend func()) {
	t.Helper()
	before := propose(w)
	awaitQuestions(t, w, before)
	awaitStatus(t, server.URL+"/readyz", http.StatusOK)

	breakIt()
	during, deliveries := prepareBurst(w, 1)
	opened := deliveries[slices.IndexFunc(deliveries, func(d *sandbox.Delivery) bool { return d.Event == "pull_request" })]
	assert.Equal(t, http.StatusServiceUnavailable, opened.Send())
	assert.Equal(t, http.StatusServiceUnavailable, statusOf(server.URL+"/readyz"))
	assert.Equal(t, http.StatusOK, statusOf(server.URL+"/healthz"))

	mend()
	awaitStatus(t, server.URL+"/readyz", http.StatusOK)
	requireAskedOnce(t, w, append(during, before, propose(w)), server)
	assert.Contains(t, server.Log(), opened.GUID)
}
