package gatetest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

// build compiles the program once, into the repository's ignored .cache, where
// the next run finds it up to date.
var build = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	binary := filepath.Join(root, ".cache", filepath.Base(os.Args[0]), "approval-gate")
	command := exec.Command("go", "build", "-o", binary, "./cmd/approval-gate")
	command.Dir = root
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return binary, nil
})

// Binary returns the path of the built program.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := build()
	require.NoError(t, err)
	return binary
}

// Live returns a World on the real clock whose sandbox listens on loopback. It
// has no Server, DB or Clock: Start runs the real program against it.
func Live(t testing.TB, options Options) *World {
	t.Helper()
	w := &World{T: t, GitHub: sandbox.New(sandbox.Options{Key: Key(), Quirks: options.Quirks})}
	t.Cleanup(w.GitHub.Listen(w.GitHub))
	options.Database = cmp.Or(options.Database, storetest.SQLite(t)) // The program migrates it.
	w.populate(options)
	return w
}

// Process is a running `approval-gate serve`.
type Process struct {
	// URL is its root.
	URL     string
	Command *exec.Cmd

	t      testing.TB
	exited chan struct{}
	mu     sync.Mutex
	log    strings.Builder
}

// Start runs the program, with more NAME=value settings, and sends the
// sandbox's webhooks to it. It is killed when the test ends.
func (w *World) Start(settings ...string) *Process {
	w.T.Helper()
	app := w.Settings.App
	p := &Process{t: w.T, exited: make(chan struct{}), Command: exec.CommandContext(w.T.Context(), Binary(w.T), "serve")}
	p.Command.Env = append([]string{
		"GITHUB_APP_INTEGRATION_ID=" + strconv.FormatInt(app.AppID, 10), "GITHUB_APP_PRIVATE_KEY=" + app.PrivateKey,
		"GITHUB_APP_WEBHOOK_SECRET=" + app.WebhookSecret, "GITHUB_WEB_URL=" + app.WebURL, "GITHUB_V3_API_URL=" + app.V3URL,
		"GITHUB_V4_API_URL=" + app.V4URL, "APPROVAL_GATE_ADDR=127.0.0.1:0", "APPROVAL_GATE_DATABASE=" + w.Settings.Database,
	}, settings...)
	stderr, err := p.Command.StderrPipe()
	require.NoError(w.T, err)
	require.NoError(w.T, p.Command.Start())

	listening := make(chan string, 1)
	go func() {
		defer close(p.exited)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			p.mu.Lock()
			p.log.WriteString(lines.Text() + "\n")
			p.mu.Unlock()
			var entry struct{ Address, Message string }
			if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Message == "listening" {
				listening <- entry.Address
			}
		}
		_ = p.Command.Wait()
	}()
	w.T.Cleanup(p.Kill)
	select {
	case address := <-listening:
		p.URL = "http://" + address
	case <-p.exited:
		require.FailNow(w.T, "the server did not start", p.Log())
	}
	w.GitHub.DeliverToURL(p.HookURL())
	return p
}

// HookURL is where it takes webhooks.
func (p *Process) HookURL() string { return p.URL + "/api/github/hook" }

// Log returns what it has logged so far.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Kill is kill -9. It returns once the process is gone.
func (p *Process) Kill() {
	_ = p.Command.Process.Kill()
	<-p.exited
}

// Terminate sends SIGTERM, waits, and returns the exit status.
func (p *Process) Terminate() int {
	_ = p.Command.Process.Signal(syscall.SIGTERM)
	<-p.exited
	return p.Command.ProcessState.ExitCode()
}

// PeakMegabytes returns the most memory it has held so far. It needs Linux.
func (p *Process) PeakMegabytes() float64 {
	p.t.Helper()
	process, err := procfs.NewProc(p.Command.Process.Pid)
	if err != nil {
		p.t.Skip("measuring memory needs Linux's /proc")
	}
	status, err := process.NewStatus()
	require.NoError(p.t, err)
	return float64(status.VmHWM) / (1 << 20)
}
