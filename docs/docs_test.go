// Package docs_test keeps the manual true: it runs what the pages show.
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
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/approval-gate/approval-gate/app/gatetest"
	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
)

var (
	link     = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInID  = regexp.MustCompile(`[^\w -]`)
	ourShell = regexp.MustCompile(`^(?:\$ )?((?:\w+=\S+ )*(?:source <\()?approval-gate [^&|]*)`)
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("*.md")
	require.NoError(t, err)
	texts := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		texts[path] = string(content)
	}
	return texts
}

// blocks returns the fenced blocks in some languages, from every page.
func blocks(t *testing.T, languages ...string) []string {
	t.Helper()
	var found []string
	for _, page := range pages(t) {
		source := []byte(page)
		require.NoError(t, ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if block, ok := node.(*ast.FencedCodeBlock); ok && entering && slices.Contains(languages, string(block.Language(source))) {
				found = append(found, string(block.Lines().Value(source)))
			}
			return ast.WalkContinue, nil
		}))
	}
	require.NotEmpty(t, found)
	return found
}

func TestContractsLoad(t *testing.T) {
	t.Parallel()
	for _, block := range blocks(t, "yaml") {
		_, problems := policy.ParseContract([]byte(block))
		assert.Empty(t, problems, block)
	}
}

func TestCommentCommandsParse(t *testing.T) {
	t.Parallel()
	for _, block := range blocks(t, "text", "markdown") {
		if !strings.HasPrefix(block, "/") {
			continue
		}
		commands := checks.ParseCommands(block)
		require.Len(t, commands, 1, block)
		assert.Empty(t, commands[0].BadOption, block)
		assert.Empty(t, commands[0].AskFaults, block)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for path, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), match[1])
			if match[1] == "" {
				target = path
			}
			if _, err := os.Stat(target); !assert.NoError(t, err, path) || match[2] == "" {
				continue
			}
			content, err := os.ReadFile(target)
			require.NoError(t, err)
			var ids []string
			for _, title := range heading.FindAllStringSubmatch(string(content), -1) {
				ids = append(ids, strings.ReplaceAll(notInID.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			assert.Contains(t, ids, match[2], "%s links to %s", path, target)
		}
	}
}

func TestReadmeNamesEveryEvent(t *testing.T) {
	t.Parallel()
	for _, event := range github.Events() {
		assert.Contains(t, pages(t)["../README.md"], "`"+string(event)+"`")
	}
}

// Every command line runs in a checkout of a gated repository, and must get as
// far as an answer: exit status 2 is for one that could not do its job.
func TestCommandLinesRun(t *testing.T) {
	t.Parallel()
	w := gatetest.Live(t, gatetest.Options{})
	server := w.Start()
	var pull *sandbox.PullRequest
	for i := range 12 {
		pull = w.Repo.Open(w.Author, sandbox.Proposal{}, sandbox.Files{"docs/page.md": strconv.Itoa(i)})
	}
	require.NoError(t, w.GitHub.WaitFor(t.Context(), func() bool { return pull.Check(gatetest.Check).Conclusion == sandbox.Success }))

	checkout := t.TempDir()
	run := func(line string) (string, error) {
		command := exec.Command("bash", "-c", line)
		command.Dir = checkout
		command.Env = append(slices.Clone(server.Command.Env), "GH_TOKEN="+w.Author.Token(), "GIT_CONFIG_GLOBAL="+os.DevNull,
			"PATH="+filepath.Dir(gatetest.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
		output, err := command.CombinedOutput()
		return string(output), err
	}
	output, err := run(`set -e; git init -q -b main; git config user.name author; git config user.email author@example.com
		for n in 1 2; do echo $n > README.md; git add .; git commit -qm "Change $n"; done
		git remote add origin ` + w.GitHub.URL() + `/acme/shop.git; git checkout -qb ` + pull.Branch)
	require.NoError(t, err, output)

	ran := 0
	for _, block := range blocks(t, "sh", "console") {
		for line := range strings.Lines(block) {
			match := ourShell.FindStringSubmatch(strings.TrimSpace(line))
			// serve does not end by itself; it is the server above.
			if match == nil || strings.Contains(line, "approval-gate serve") {
				continue
			}
			ran++
			output, err := run(strings.ReplaceAll(match[1], "OWNER/REPO", "acme/shop"))
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
				assert.NoError(t, err, "%s\n%s", line, output)
			}
		}
	}
	assert.Greater(t, ran, 10)
}
