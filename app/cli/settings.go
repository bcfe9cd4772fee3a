package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/sjson"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	hookSettings = ".claude/settings.json"
	mcpServer    = `{"command": "approval-gate", "args": ["mcp"]}`
	hookEntry    = `{"matcher": "*", "hooks": [{"type": "command", "command": "approval-gate hook"}]}`
)

// withMCPServer adds the server to a .mcp.json, unless one has its name already.
func withMCPServer(old string) (string, error) {
	var settings struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if err := decodeSettings(old, &settings); err != nil || settings.Servers["approval-gate"] != nil {
		return old, err
	}
	return setInSettings(old, "mcpServers.approval-gate", mcpServer)
}

// withHook adds the hook to Claude Code's settings, unless some hook runs it already.
func withHook(old string) (string, error) {
	var settings struct {
		Hooks struct {
			PreToolUse []struct {
				Hooks []struct{ Command string }
			}
		}
	}
	if err := decodeSettings(old, &settings); err != nil {
		return old, err
	}
	for _, entry := range settings.Hooks.PreToolUse {
		for _, hook := range entry.Hooks {
			if strings.Contains(hook.Command, "approval-gate") && strings.HasSuffix(hook.Command, " hook") {
				return old, nil
			}
		}
	}
	if len(settings.Hooks.PreToolUse) == 0 {
		return setInSettings(old, "hooks.PreToolUse", "["+hookEntry+"]")
	}
	return setInSettings(old, "hooks.PreToolUse.-1", hookEntry)
}

func settingsJSON(text string) string {
	return cmp.Or(strings.TrimSpace(strings.TrimPrefix(text, policy.ByteOrderMark)), "{}")
}

func decodeSettings[Settings any](text string, settings *Settings) error {
	if err := json.Unmarshal([]byte(settingsJSON(text)), settings); err != nil {
		return fmt.Errorf("cannot add to this file, as it is not the JSON expected (%w)", err)
	}
	return nil
}

// setInSettings keeps every other key, their order and the file's indentation.
func setInSettings(old, path, value string) (string, error) {
	changed, err := sjson.SetRaw(settingsJSON(old), path, value)
	if err != nil {
		return old, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, []byte(changed), "", cmp.Or(regexp.MustCompile(`(?m)^[ \t]+`).FindString(old), "  "))
	return withLineEndingsOf(old, indented.String()+"\n"), err
}
