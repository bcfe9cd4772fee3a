package risk

import (
	"path"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/risk/shell"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

// DestructiveCommand reports whether a shell command destroys something in
// production. The caller asks Contract.DenyDestructive whether that matters.
func DestructiveCommand(command string) bool {
	if !shell.MentionsProduction(command) {
		return false
	}
	script := snippet.Snippet{Text: command + "\n", Lines: []snippet.Line{{Number: 1}}}
	return len(shell.Destructive(script.Code("command.sh").Text)) > 0
}

func detectDestructiveCommands(s *subject) []policy.Finding {
	if !s.contract.DenyDestructive || !s.runs() {
		return nil
	}
	var findings []policy.Finding
	for _, hunk := range s.after {
		if !shell.MentionsProduction(hunk.Text) {
			continue
		}
		for _, command := range shell.Destructive(hunk.Code(s.path).Text) {
			line, changed := hunk.FirstChanged(command.Start, command.End)
			text := hunk.Text[command.Start:command.End]
			if changed && (!s.kind.Is(pathkind.Source) || executes(text)) {
				findings = append(findings, policy.Finding{Risk: policy.Deny, Line: line.Number, Excerpt: text})
			}
		}
	}
	return findings
}

// runs reports whether the file's commands get run. In a test's source or
// fixtures, a command is nearly always an input.
func (s *subject) runs() bool {
	switch {
	case s.kind.Is(pathkind.Docs | pathkind.Fixture):
		return false
	case s.kind.Is(pathkind.Test):
		return s.kind.Is(pathkind.Script)
	}
	return s.kind.Is(pathkind.Script|pathkind.Source|pathkind.SQL|pathkind.CI|pathkind.Deploy|pathkind.Tasks) ||
		s.NewMode == policy.ModeExecutable || path.Ext(s.path) == "" && len(s.after) > 0 && strings.HasPrefix(s.after[0].Text, "#!")
}

// executes tells a line of source code that runs a command from one that mentions it.
func executes(line string) bool {
	line = strings.ToLower(strings.TrimSpace(line))
	for _, call := range [...]string{"exec", "system", "spawn", "subprocess.", "popen", "query(", "raw(", "run(", "$`", "%x"} {
		if strings.Contains(line, call) {
			return true
		}
	}
	return strings.HasPrefix(line, "sh ") || strings.HasPrefix(line, "sh(") || strings.HasPrefix(line, "`")
}
