package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/cli"
	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

func TestInitAsksOnlyWhatNoFlagSettled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var prompts strings.Builder
	result, err := cli.Init(t.Context(), cli.InitOptions{
		Dir: dir, Chosen: map[terminal.Offer]bool{terminal.OfferMCP: false},
		Answers: strings.NewReader("Yes\ny\n"), Prompts: terminal.Screen{Out: &prompts},
	})
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(prompts.String(), "[y/N]"))
	assert.Empty(t, result.Untaken)
	assert.FileExists(t, filepath.Join(dir, ".claude", "settings.json"))
	assert.NoFileExists(t, filepath.Join(dir, ".mcp.json"))

	validation, err := cli.Validate(t.Context(), dir, localgit.Sources{})
	require.NoError(t, err)
	assert.True(t, validation.InForce.CarryOver)
	assert.Len(t, validation.InForce.AutoApprove, 2)
}

func TestInitKeepsWindowsLineEndings(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	files := map[string]string{"AGENTS.md": "\uFEFFOne.\r\nTwo.", ".mcp.json": "\uFEFF{\r\n\t\"mcpServers\": {\"other\": {}}\r\n}\r\n"}
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	_, err := cli.Init(t.Context(), cli.InitOptions{Dir: dir, Chosen: map[terminal.Offer]bool{terminal.OfferMCP: true}})
	require.NoError(t, err)
	for name, want := range map[string]string{"AGENTS.md": files["AGENTS.md"] + "\r\n\r\n<!--", ".mcp.json": "\t\t\"other\": {},\r\n\t\t\"approval-gate\""} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Contains(t, string(text), want)
		assert.NotRegexp(t, "[^\r]\n", string(text))
	}
}

func TestCheckReadsADiffThatPowerShellSaved(t *testing.T) {
	t.Parallel()
	saved := []byte{0xFF, 0xFE}
	for _, char := range []byte("--- a/src/auth/token.go\r\n+++ b/src/auth/token.go\r\n@@ -1 +1 @@\r\n-a\r\n+b\r\n") {
		saved = append(saved, char, 0)
	}
	result, err := cli.Check(t.Context(), cli.CheckOptions{Dir: t.TempDir(), DiffFile: cli.StandardInput, Stdin: strings.NewReader(string(saved))})
	require.NoError(t, err)

	var coloured strings.Builder
	require.NoError(t, terminal.Screen{Out: &coloured, Colour: true}.Check(result))
	assert.Contains(t, coloured.String(), "\x1b[31mhigh\x1b[0m  src/auth/token.go  auth")
}
