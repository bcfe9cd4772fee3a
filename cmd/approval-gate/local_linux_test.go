package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/cli"
)

// benchRepository is a real repository on which the whole program is timed, start-up included.
type benchRepository struct {
	b   *testing.B
	dir string
}

func newBenchRepository(b *testing.B, ownerLines int) benchRepository {
	b.Helper()
	r := benchRepository{b, b.TempDir()}
	var owners strings.Builder
	shapes := []string{"/services/s%d/", "*.e%d", "**/module%d", "/apps/*/feature%d/**/*.go"}
	for i := range ownerLines {
		fmt.Fprintf(&owners, shapes[i%len(shapes)]+" @acme/team%[1]d\n", i)
	}
	r.write("CODEOWNERS", owners.String())
	r.write("approval.yml", "version: 1\nhigh_risk_files: [infra/]\n")
	r.git("init", "--quiet", "--initial-branch=main")
	return r
}

func (r benchRepository) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), isolatedGit()...)
	return cmd
}

func (r benchRepository) git(args ...string) {
	output, err := r.command("git", append([]string{"-c", "gc.auto=0"}, args...)...).CombinedOutput()
	require.NoError(r.b, err, string(output))
}

func (r benchRepository) write(name, text string) {
	name = filepath.Join(r.dir, name)
	require.NoError(r.b, os.MkdirAll(filepath.Dir(name), 0o777))
	require.NoError(r.b, os.WriteFile(name, []byte(text), 0o666))
}

// commit writes files of forty lines, ten of which differ from one version to the next.
func (r benchRepository) commit(files, version int) {
	for i := range files {
		var text strings.Builder
		for line := range 40 {
			fmt.Fprintf(&text, "\ttotal%d := price(items[%d], %d)\n", line, i, line/30*version)
		}
		r.write(fmt.Sprintf("services/s%d/cart%d.go", i/10*4, i), text.String())
	}
	r.git("add", "--all")
	r.git("commit", "--quiet", "--message", "Change")
}

func (r benchRepository) measure(want string, args ...string) {
	var peak int64
	var cpu time.Duration
	for r.b.Loop() {
		cmd := r.command("approval-gate", args...)
		output, _ := cmd.CombinedOutput() // check exits 1 for a change that needs a person
		require.Contains(r.b, string(output), want)
		usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage)
		require.True(r.b, ok)
		peak, cpu = max(peak, usage.Maxrss), cpu+cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	}
	r.b.ReportMetric(float64(peak)/1024, "peak-MB")
	r.b.ReportMetric(cpu.Seconds()*1000/float64(r.b.N), "cpu-ms/op")
}

func BenchmarkCheck(b *testing.B) {
	for _, size := range []struct{ files, ownerLines int }{{10, 20}, {300, 500}, {3000, 5000}} {
		b.Run(fmt.Sprintf("%d files, %d CODEOWNERS lines", size.files, size.ownerLines), func(b *testing.B) {
			r := newBenchRepository(b, size.ownerLines)
			r.commit(size.files, 0)
			r.git("switch", "--quiet", "--create", "topic")
			r.commit(size.files, 1)
			r.measure(fmt.Sprintf("%d files against main", size.files), "check")
		})
	}
}

func BenchmarkReplay(b *testing.B) {
	r := newBenchRepository(b, 500)
	for version := range 10*cli.DefaultReplayedMerges + 1 {
		r.commit(10, version)
	}
	for _, merges := range []string{"200", "2000"} {
		b.Run(merges+" merges", func(b *testing.B) {
			benchRepository{b, r.dir}.measure("would have merged unattended", "replay", "--last", merges)
		})
	}
}

func BenchmarkValidateAndInit(b *testing.B) {
	for _, size := range []struct{ files, ownerLines int }{{300, 500}, {30000, 50000}} {
		r := newBenchRepository(b, size.ownerLines)
		r.commit(size.files, 0)
		for _, command := range []string{"init", "validate"} {
			b.Run(fmt.Sprintf("%s, %d files, %d CODEOWNERS lines", command, size.files, size.ownerLines), func(b *testing.B) {
				benchRepository{b, r.dir}.measure("approval.yml", command)
			})
		}
	}
}
