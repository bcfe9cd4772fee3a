package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/templates/agent"
)

// maxCommandBytes is far above what a shell is handed in practice.
const maxCommandBytes = 256 << 10

func judgeCommand(ctx context.Context, c call) decision {
	var input struct{ Command string }
	if err := json.Unmarshal(c.Input, &input); err != nil {
		return unsure(fmt.Errorf("read tool_input: %w", err))
	}
	return judgeScript(ctx, c.Dir, input.Command)
}

func judgeScript(ctx context.Context, dir, text string) decision {
	if len(text) > maxCommandBytes {
		return unsure(fmt.Errorf("the command is over %d KiB", maxCommandBytes>>10))
	}
	s := parseScript(dir, text)
	if s.postsApproval() {
		return decide(deny, agent.Approval())
	}
	r, err := rulesAt(ctx, dir)
	d := unsure(err).or(judgeSecrets(text))
	switch {
	case err != nil:
		return d
	case r.InForce().DenyDestructive && risk.DestructiveCommand(text):
		return decide(deny, agent.Destructive())
	case r.InForce().TreatmentOf(policy.BypassBranchProtection) == policy.TreatDeny && slices.ContainsFunc(s.commands, r.bypassesProtection):
		return decide(deny, agent.Bypass())
	}
	return d.or(r.judgeWrites(ctx, s.writes))
}

// judgeWrites judges files by their paths, and by their new text where it is known.
func (r rules) judgeWrites(ctx context.Context, writes []edit) decision {
	var changes []policy.Change
	var faults []error
	for _, write := range writes {
		planned, err := r.planned(ctx, write.Path)
		if faults = append(faults, err); len(planned) > 0 && (write.Content != nil || write.New != "") {
			hunks, err := write.hunks(write.Path)
			planned, faults = withHunks(planned, hunks), append(faults, err)
		}
		changes = append(changes, planned...)
	}
	return r.judgeChanges(ctx, changes).or(unsure(errors.Join(faults...)))
}

func (r rules) bypassesProtection(c command) bool {
	switch {
	case c.is("gh") && c.has("merge"):
		return c.has("--admin")
	case c.is("gh", "curl"):
		changes := c.mentions("DELETE") || c.mentions("PUT") || c.mentions("PATCH")
		return changes && (c.mentions("/protection") || c.mentions("/rulesets"))
	case c.is("git") && c.has("push"):
		rewrites := c.hasLetter('f') || c.mentions("--force") || c.hasLetter('d') || c.has("--delete")
		return slices.ContainsFunc(c.operands(), func(ref string) bool {
			target := strings.TrimPrefix(ref[strings.LastIndexAny(ref, ":+")+1:], "refs/heads/")
			isDefault := target == "main" || target == "master" || target != "" && target == r.Base.Branch()
			return isDefault && (rewrites || ref[0] == '+' || ref[0] == ':')
		})
	}
	return false
}
