package docs_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/reviewer/reviewertest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

// shown returns what the pattern's first group matches in each command line of the manual.
func shown(t *testing.T, pattern string) []string {
	t.Helper()
	var found []string
	lines := regexp.MustCompile(`(?m)^(?:\$ )?` + pattern)
	for _, match := range lines.FindAllStringSubmatch(strings.Join(blocks(t, "sh", "console"), ""), -1) {
		found = append(found, match[1])
	}
	require.NotEmpty(t, found, pattern)
	return found
}

// shell is a terminal with the server's settings and the program on its PATH.
type shell struct {
	directory string
	env       []string
}

func newShell(t *testing.T, directory string, server *gatetest.Process, more ...string) shell {
	t.Helper()
	return shell{directory, slices.Concat(server.Command.Env, more, []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "PATH=" + filepath.Dir(gatetest.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH"),
	})}
}

func (s shell) run(line string) (string, error) {
	command := exec.Command("bash", "-c", line)
	command.Dir, command.Env = s.directory, s.env
	output, err := command.CombinedOutput()
	return string(output), err
}

func (s shell) must(t *testing.T, line string) string {
	t.Helper()
	output, err := s.run(line)
	require.NoError(t, err, "%s\n%s", line, output)
	return output
}

func openGreen(t *testing.T, w *gatetest.World) *sandbox.PullRequest {
	t.Helper()
	pull := w.Repo.Open(w.Author, sandbox.Proposal{}, sandbox.Files{"docs/page.md": strconv.Itoa(len(w.Repo.PullRequests()))})
	require.NoError(t, w.GitHub.WaitFor(t.Context(), func() bool { return pull.Check(gatetest.Check).Conclusion == sandbox.Success }))
	return pull
}

// Every command line runs in a checkout of a gated repository, and must get as
// far as an answer: exit status 2 is for one that could not do its job.
func TestCommandLinesRun(t *testing.T) {
	t.Parallel()
	w := gatetest.Live(t, gatetest.Options{})
	// serve does not end by itself, so its line is the server that the others use.
	serve := shown(t, `((?:\w+=\S+ )*)approval-gate serve\n`)
	require.Len(t, serve, 1)
	server := w.Start(strings.Fields(serve[0])...)
	var pull *sandbox.PullRequest
	for range 12 {
		pull = openGreen(t, w)
	}
	sh := newShell(t, t.TempDir(), server, "GH_TOKEN="+w.Author.Token(), "APPROVAL_GATE_REVIEWER_URL="+reviewertest.New(t).URL,
		"APPROVAL_GATE_REVIEWER_MODEL="+reviewertest.Model, "APPROVAL_GATE_REVIEWER_KEY="+reviewertest.Key)
	sh.must(t, `set -e; git init -q -b main; git config user.name author; git config user.email author@example.com
		for n in 1 2; do echo $n > README.md; git add .; git commit -qm "Change $n"; done
		git remote add origin `+w.GitHub.URL()+`/acme/shop.git; git checkout -qb `+pull.Branch)

	lines := shown(t, `((?:\w+=\S+ )*(?:source <\()?approval-gate [^&|\n]*)`)
	assert.Greater(t, len(lines), 10)
	for _, line := range lines {
		if strings.HasSuffix(line, "approval-gate serve") {
			continue
		}
		output, err := sh.run(strings.ReplaceAll(line, "OWNER/REPO", "acme/shop"))
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
			assert.NoError(t, err, "%s\n%s", line, output)
		}
	}
}

func TestABackupOfARunningServerRestores(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		tool, restore, directory := "sqlite3", "rm", filepath.Dir(location)
		if store.IsPostgres(location) {
			tool, restore, directory = "pg_dump", "pg_restore", t.TempDir()
		}
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
		w := gatetest.Live(t, gatetest.Options{Database: location})
		server := w.Start()
		sh := newShell(t, directory, server)
		openGreen(t, w)
		before := sh.must(t, "approval-gate audit")

		sh.must(t, shown(t, "("+tool+" .*)")[0])
		openGreen(t, w)
		require.NotEqual(t, before, sh.must(t, "approval-gate audit"))
		server.Kill()
		sh.must(t, shown(t, "("+restore+" .*)")[0])

		assert.Equal(t, before, sh.must(t, "approval-gate audit"))
		w.Start()
		openGreen(t, w)
		sh.must(t, "approval-gate audit verify")
	})
}
