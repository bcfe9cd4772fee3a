package speed_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

const rounds = 15

var events = [...]string{"opened", "approval to green", "push to not green"}

// figures are one for each of the events.
type figures [len(events)]struct{ milliseconds, reads int }

// policyBot is palantir/policy-bot v1.36.2 as recorded by the same method.
func policyBot(files int) figures {
	return map[int]figures{
		5:    {{282, 5}, {334, 6}, {282, 5}},
		250:  {{385, 7}, {436, 8}, {385, 7}},
		2500: {{1522, 29}, {1572, 30}, {1524, 29}},
	}[files]
}

// play opens, approves and pushes to pull requests, and returns each event's median.
func (r *rig) play(files int, beforeApproval func(*sandbox.PullRequest)) (medians [len(events)]sample) {
	r.b.Helper()
	var samples [len(events)][]sample
	for range rounds {
		var pull *sandbox.PullRequest
		samples[0] = append(samples[0], r.measure(func() { pull = r.open(files) }))
		beforeApproval(pull)
		samples[1] = append(samples[1], r.measure(func() { r.approve(pull) }))
		require.Equal(r.b, sandbox.Success, pull.Check(gatetest.Check).Conclusion)
		samples[2] = append(samples[2], r.measure(func() { pull.Push(r.Author, r.change(1)) }))
		require.Equal(r.b, sandbox.ActionRequired, pull.Check(gatetest.Check).Conclusion)
	}
	for i := range events {
		medians[i] = median(samples[i])
	}
	return medians
}

func newTable(header string) *tabwriter.Writer {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(table, header)
	return table
}

// BenchmarkVerdict prints our times and reads beside policy-bot's.
func BenchmarkVerdict(b *testing.B) {
	for b.Loop() {
		table := newTable("files\tevent\tapproval-gate\tpolicy-bot\tfaster")
		for _, files := range []int{5, 250, 2500} {
			r := newRig(b, gatetest.Options{})
			for i, ours := range r.play(files, func(*sandbox.PullRequest) {}) {
				theirs := policyBot(files)[i]
				_, _ = fmt.Fprintf(table, "%d\t%s\t%.0f ms, %d reads\t%d ms, %d reads\t%.1fx\n", files, events[i],
					milliseconds(ours.took), ours.reads, theirs.milliseconds, theirs.reads, float64(theirs.milliseconds)/milliseconds(ours.took))
			}
			r.process.Kill()
		}
		require.NoError(b, table.Flush())
	}
}

// BenchmarkLargeSurroundings times a five-file pull request where something else is large.
func BenchmarkLargeSurroundings(b *testing.B) {
	var owners strings.Builder
	for i := 0; owners.Len() < 2_900_000; i++ {
		fmt.Fprintf(&owners, "/services/service%d/internal/ @acme/security\n", i)
	}
	for b.Loop() {
		table := newTable("with\t" + strings.Join(events[:], "\t"))
		row := func(name string, r *rig, beforeApproval func(*sandbox.PullRequest)) {
			_, _ = fmt.Fprint(table, name)
			for _, s := range r.play(5, beforeApproval) {
				_, _ = fmt.Fprintf(table, "\t%.0f ms, %d reads", milliseconds(s.took), s.reads)
			}
			_, _ = fmt.Fprintln(table)
			r.process.Kill()
		}
		row("a 2.9 MB CODEOWNERS", newRig(b, gatetest.Options{Files: sandbox.Files{".github/CODEOWNERS": codeowners + owners.String()}}),
			func(*sandbox.PullRequest) {})

		crowd := newRig(b, gatetest.Options{})
		for i := range 2000 {
			crowd.Platform.Add(crowd.GitHub.User(fmt.Sprintf("member-%d", i)))
		}
		crowd.quiet()
		row("a team of 2,000", crowd, func(*sandbox.PullRequest) {})

		old := newRig(b, gatetest.Options{})
		old.storePast(100_000)
		row("100,000 merged pull requests", old, func(*sandbox.PullRequest) {})

		chatty := newRig(b, gatetest.Options{})
		row("1,000 comments before the approval", chatty, func(pull *sandbox.PullRequest) {
			for i := range 1000 {
				pull.Comment(chatty.Writer, fmt.Sprintf("Remark %d: see src/part0/file1.go for the reason.", i))
			}
		})
		require.NoError(b, table.Flush())
	}
}
