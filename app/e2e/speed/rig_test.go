package speed_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	latency  = 50 * time.Millisecond
	patience = 10 * time.Minute
)

var decisionID = regexp.MustCompile(`DQ-\d+-\d+`)

// Three path rules, each approved by a team member.
const (
	contract = `version: 1
rules:
  - {name: pricing, risk: high, paths: [/zone/pricing/]}
  - {name: search, risk: high, paths: [/zone/search/]}
  - {name: shipping, risk: high, paths: [/zone/shipping/]}
`
	codeowners = "* @acme/platform\n"
)

// rig is the built server, warmed up, behind an API that takes 50 ms a call.
type rig struct {
	*gatetest.World

	b       *testing.B
	process *gatetest.Process
	db      *store.DB
	// verdicts has the time at which each check run was stored.
	verdicts chan time.Time
	changes  int
}

func newRig(b *testing.B, options gatetest.Options) *rig {
	b.Helper()
	files := sandbox.Files{"approval.yml": contract, ".github/CODEOWNERS": codeowners}
	maps.Copy(files, options.Files)
	options.Files = files
	r := &rig{World: gatetest.Live(b, options), b: b, verdicts: make(chan time.Time, 100_000)}
	r.GitHub.After(sandbox.REST("POST", "/check-runs"), func(sandbox.Call) { r.verdicts <- time.Now() })
	r.process = r.Start()
	var err error
	r.db, err = store.OpenToRead(b.Context(), r.Settings.Database)
	require.NoError(b, err)
	b.Cleanup(func() { _ = r.db.Close() })

	r.measure(func() { r.open(5) })
	r.GitHub.SetLatency(latency)
	return r
}

// change is ten-line files never seen before. The last in path order matches a rule.
func (r *rig) change(count int) sandbox.Files {
	r.changes++
	files := sandbox.Files{}
	for i := range count {
		path := fmt.Sprintf("src/part%d/file%d.go", i/50, i)
		if i == count-1 {
			path = "zone/pricing/rates.go"
		}
		var text strings.Builder
		for line := range 10 {
			fmt.Fprintf(&text, "var total%d = lookup(cache, key%d) + %d\n", line, i, r.changes)
		}
		files[path] = text.String()
	}
	return files
}

func (r *rig) open(files int) *sandbox.PullRequest {
	return r.Repo.Open(r.Author, sandbox.Proposal{Title: "A change", Body: gatetest.Packet}, r.change(files))
}

// sample is what one event cost.
type sample struct {
	took          time.Duration
	reads, writes int
}

// measure times from the action's webhooks leaving to the verdict being stored,
// and counts the calls until all is quiet.
func (r *rig) measure(action func()) sample {
	r.b.Helper()
	r.GitHub.Hold()
	action()
	r.GitHub.ResetCalls()
	start := time.Now()
	r.GitHub.Release()

	var s sample
	select {
	case at := <-r.verdicts:
		s.took = at.Sub(start)
	case <-time.After(time.Minute):
		require.FailNow(r.b, "no verdict", r.process.Log())
	}
	r.quiet()
	s.reads, s.writes = len(r.GitHub.Calls(sandbox.Reads)), len(r.GitHub.Calls(sandbox.Writes))
	return s
}

// quiet waits until the server has nothing due. Only its database can tell, so it is polled.
func (r *rig) quiet() {
	r.b.Helper()
	ctx, cancel := context.WithTimeout(r.b.Context(), patience)
	defer cancel()
	for poll := time.Tick(25 * time.Millisecond); ; <-poll {
		backlog, err := r.db.Backlog(ctx, time.Now())
		require.NoError(r.b, err)
		if backlog.Count == 0 {
			break
		}
	}
	for len(r.verdicts) > 0 {
		<-r.verdicts
	}
}

// approve answers every decision that the pull request's check names.
func (r *rig) approve(pull *sandbox.PullRequest) {
	ids := decisionID.FindAllString(pull.Check(gatetest.Check).Text, -1)
	pull.Comment(r.PlatformOwner, "/approve "+strings.Join(ids, " "))
}

func median(samples []sample) sample {
	return slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return int(a.took - b.took) })[len(samples)/2]
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// storePast fills the server's database with approved and merged pull requests.
func (r *rig) storePast(count int) {
	r.b.Helper()
	const firstNumber, perTransaction = 1_000_000, 1000
	ctx := r.b.Context()
	add := func(tx *store.Tx, number int) error {
		id, head := store.PullID{Repository: r.Repo.ID, Number: number}, pr.SHA(fmt.Sprintf("%040x", number))
		_, err := tx.SQL.ExecContext(ctx, `INSERT INTO work (kind, repository_id, subject, done, woken_at) VALUES ('pull', $1, $2, 1, 1)`,
			id.Repository, strconv.Itoa(number))
		return errors.Join(err,
			tx.SavePull(ctx, store.Pull{PullSummary: store.PullSummary{PullID: id, State: pr.Merged, Head: head}, Judged: 1}, store.Output{}),
			tx.SaveAnswer(ctx, id.Repository, decision.Answer{Key: decision.AnswerKey(head), Pull: number, Head: head}))
	}
	db := storetest.Open(r.b, r.Settings.Database)
	for start := 0; start < count; start += perTransaction {
		require.NoError(r.b, db.Write(ctx, func(tx *store.Tx) (err error) {
			for i := start; i < start+perTransaction && err == nil; i++ {
				err = add(tx, firstNumber+i)
			}
			return err
		}))
	}
}
