// Package docs_test keeps the manual true: it runs what the pages show.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/policy/contractfile"
)

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInID = regexp.MustCompile(`[^\w -]`)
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
		_, problems := contractfile.Parse([]byte(block))
		assert.Empty(t, problems, block)
	}
}

func TestCommentCommandsParse(t *testing.T) {
	t.Parallel()
	for _, block := range blocks(t, "text", "markdown") {
		if !strings.HasPrefix(block, "/") {
			continue
		}
		commands := command.Parse(block)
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
