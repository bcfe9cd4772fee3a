// Package hook is the PreToolUse hook of Claude Code. It stops an agent before it
// does what the gate would stop later. It asks or denies, and never allows.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/policy/secrets"
	"github.com/approval-gate/approval-gate/templates/agent"
)

// maxInputBytes leaves room for a file at the scan limit, escaped.
const maxInputBytes = 4 * policy.MaxFileScanBytes

// call is what Claude Code is about to do.
type call struct {
	Event string          `json:"hook_event_name"`
	Dir   string          `json:"cwd"`
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
}

// permission has no "allow", which would skip Claude Code's own prompts.
type permission string

const (
	ask  permission = "ask"
	deny permission = "deny"
)

// decision is the hook's answer. The zero decision is no opinion.
type decision struct {
	Event      string     `json:"hookEventName"`
	Permission permission `json:"permissionDecision"`
	Reason     string     `json:"permissionDecisionReason"`
}

const preToolUse = "PreToolUse"

func decide(p permission, reason string) decision { return decision{preToolUse, p, reason} }

// or keeps the first of the strictest decisions.
func (d decision) or(other decision) decision {
	if d.Permission == "" || d.Permission == ask && other.Permission == deny {
		return other
	}
	return d
}

// unsure asks a person about a call that could not be judged.
func unsure(err error) decision {
	if err == nil {
		return decision{}
	}
	return decide(ask, agent.Unsure(err))
}

// Run reads one tool call and writes the decision on it, if there is one.
func Run(ctx context.Context, in io.Reader, out io.Writer) error {
	d := judge(ctx, in)
	if d.Permission == "" {
		return nil
	}
	return json.NewEncoder(out).Encode(map[string]decision{"hookSpecificOutput": d})
}

func judge(ctx context.Context, in io.Reader) decision {
	var c call
	if err := json.NewDecoder(io.LimitReader(in, maxInputBytes)).Decode(&c); err != nil {
		return unsure(fmt.Errorf("expected PreToolUse JSON of at most %d MiB: %w", maxInputBytes>>20, err))
	}
	switch {
	case cmp.Or(c.Event, preToolUse) != preToolUse:
		return decision{}
	case c.Tool == "":
		return unsure(errors.New("the input has no tool_name"))
	case c.Tool == "Write", c.Tool == "Edit", c.Tool == "MultiEdit", c.Tool == "NotebookEdit":
		return judgeEdit(ctx, c)
	case c.Tool == "Bash", c.Tool == "PowerShell", c.Tool == "Monitor":
		return judgeCommand(ctx, c)
	case strings.HasPrefix(c.Tool, "mcp__"), strings.HasPrefix(c.Tool, "Web"):
		return judgeRemote(ctx, c)
	}
	return decision{}
}

// stringsIn returns the keys and strings of as much of a text as is JSON.
func stringsIn(text string) []string {
	var found []string
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if err != nil {
			return found
		}
		if value, ok := token.(string); ok {
			found = append(found, value)
		}
	}
}

func judgeSecrets(text string) decision {
	found := secrets.Find("", text)
	switch {
	case len(found) == 0:
		return decision{}
	case strings.Contains(text, secrets.AllowMark):
		return decide(ask, agent.Secret(found[0].Kind))
	}
	return decide(deny, agent.Secret(found[0].Kind))
}

// rules are what governs a directory.
type rules struct{ localgit.Governance }

// rulesAt fails on an invalid contract. Its rules are then the built-in ones,
// which can still deny.
func rulesAt(ctx context.Context, dir string) (r rules, err error) {
	if r.Governance, err = localgit.ReadGovernance(ctx, dir, localgit.Sources{}); err == nil && r.Contract.Fault != nil {
		err = fmt.Errorf("%s is invalid: %s", r.ContractFile, r.Contract.Fault.Problems[0])
	}
	return r, err
}

// judgeChanges does not ask about a file that git ignores, as no pull request will
// hold it, unless it governs the agent itself.
func (r rules) judgeChanges(ctx context.Context, changes []policy.Change) decision {
	if len(changes) == 0 {
		return decision{}
	}
	asked := make(chan map[string]bool, 1)
	go func() { asked <- r.Workspace.Ignored(ctx, changes) }()
	files, ignored := risk.Assess(r.InForce(), changes), <-asked
	var d decision
	for _, file := range files {
		switch {
		case file.Risk == policy.Deny:
			return decide(deny, agent.Edit(file, nil))
		case file.Risk == policy.High && d.Permission == "" && (!ignored[file.Path] || file.Has(policy.RuleAgentRules)):
			d = decide(ask, agent.Edit(file, r.Codeowners.Owners(file.Path)))
		}
	}
	return d
}
