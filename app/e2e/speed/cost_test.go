package speed_test

import (
	"context"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

// openMany opens one-file pull requests that need an owner.
func openMany(w *gatetest.World, base string, count int) []*sandbox.PullRequest {
	pulls := make([]*sandbox.PullRequest, count)
	for i := range pulls {
		pulls[i] = w.Repo.Open(w.Author, sandbox.Proposal{Title: "A change", Body: gatetest.Packet, Base: base},
			sandbox.Files{"zone/pricing/rates.go": base + strconv.Itoa(i)})
	}
	return pulls
}

func approveMany(w *gatetest.World, pulls []*sandbox.PullRequest) {
	for _, pull := range pulls {
		pull.Comment(w.PlatformOwner, "/approve "+decisionID.FindString(pull.Check(gatetest.Check).Title))
	}
}

// BenchmarkUnrelated prints what a change costs that affects none of the approved pull requests. Half are into another base.
func BenchmarkUnrelated(b *testing.B) {
	const listed = contract + "branches: [release]\n"
	for b.Loop() {
		table := newTable("open\tchange\tcalls\ttime")
		for _, open := range []int{100, 1000} {
			w := gatetest.New(b, gatetest.Options{Files: sandbox.Files{"approval.yml": listed, ".github/CODEOWNERS": codeowners}})
			w.Repo.SetBranch(w.Admin, "release", "main")
			pulls := append(openMany(w, "main", open/2), openMany(w, "release", open/2)...)
			w.Settle()
			approveMany(w, pulls)
			w.Settle()
			push := func(branch, path, text string) func() {
				return func() { w.Repo.Push(w.Admin, branch, sandbox.Files{path: text}) }
			}
			for _, change := range []struct {
				name string
				act  func()
			}{
				{"a comment in the contract", push("main", "approval.yml", listed+"# Reviewed\n")},
				{"a CODEOWNERS line", push("main", ".github/CODEOWNERS", codeowners+"/art/ @acme/security\n")},
				{"a push to another base", push("release", "NEWS.md", "News\n")},
				{"someone joins a team", func() { w.Security.Add(w.Writer) }},
			} {
				w.GitHub.ResetCalls()
				start := time.Now()
				change.act()
				w.Settle()
				_, _ = fmt.Fprintf(table, "%d\t%s\t%d\t%.0f ms\n", open, change.name, len(w.GitHub.Calls(sandbox.Any)), milliseconds(time.Since(start)))
			}
		}
		require.NoError(b, table.Flush())
	}
}

// BenchmarkObjection times a rejection while a change of contract has another installation judge 500 approved pull requests again.
func BenchmarkObjection(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { objection(b, storetest.SQLite) })
	b.Run("postgres", func(b *testing.B) { objection(b, storetest.Postgres) })
}

func objection(b *testing.B, database func(testing.TB) string) {
	b.Helper()
	const pulls, underWay = 500, 50
	for b.Loop() {
		r := newRig(b, gatetest.Options{Database: database(b)})
		r.GitHub.SetLatency(0)
		other := r.GitHub.Organization("globex")
		site := other.CreateRepository("site", sandbox.Files{"approval.yml": contract, "CODEOWNERS": "* @platform-owner\n"})
		site.Grant(r.PlatformOwner, sandbox.Write)
		other.Install()
		rejected := site.Open(r.Author, sandbox.Proposal{Title: "A change", Body: gatetest.Packet}, r.change(1))
		opened := append(openMany(r.World, "main", pulls), rejected)
		r.await(opened, sandbox.ActionRequired)
		r.quiet()
		approveMany(r.World, opened)
		r.await(opened, sandbox.Success)
		r.quiet()

		r.GitHub.SetLatency(latency)
		start := time.Now()
		r.Repo.Push(r.Admin, "main", sandbox.Files{"approval.yml": contract + "  - {name: frozen, risk: deny, paths: [/zone/]}\n"})
		for range underWay {
			<-r.verdicts
		}
		sent := time.Now()
		rejected.Comment(r.PlatformOwner, "/reject Not now.")
		r.await([]*sandbox.PullRequest{rejected}, sandbox.Failure)
		b.ReportMetric(milliseconds(time.Since(sent)), "ms-to-red")
		r.await(opened, sandbox.Failure)
		b.ReportMetric(time.Since(start).Seconds(), "s-all-red")
		b.ReportMetric(0, "ns/op")
		r.process.Kill()
	}
}

func (r *rig) await(pulls []*sandbox.PullRequest, want sandbox.Conclusion) {
	r.b.Helper()
	ctx, cancel := context.WithTimeout(r.b.Context(), patience)
	defer cancel()
	for _, pull := range pulls {
		err := r.GitHub.WaitFor(ctx, func() bool { return pull.Check(gatetest.Check).Conclusion == want })
		require.NoError(r.b, err, pull.Check(gatetest.Check).Summary)
	}
}
