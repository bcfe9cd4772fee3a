package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/agent"
)

// maxCommandBytes is far above what a shell is handed in practice.
const maxCommandBytes = 256 << 10

func judgeCommand(ctx context.Context, c call) decision {
	var input struct{ Command string }
	if err := json.Unmarshal(c.Input, &input); err != nil {
		return unsure(fmt.Errorf("read tool_input: %w", err))
	}
	if len(input.Command) > maxCommandBytes {
		return unsure(fmt.Errorf("the command is over %d KiB", maxCommandBytes>>10))
	}
	s := parseScript(input.Command)
	if s.postsApproval(c.Dir) {
		return decide(deny, agent.Approval())
	}
	r, err := rulesAt(ctx, c.Dir)
	d := unsure(err).or(judgeSecrets(input.Command))
	switch {
	case err != nil:
		return d
	case r.InForce().DenyDestructive && policy.DestructiveCommand(input.Command):
		return decide(deny, agent.Destructive())
	case deniesBypass(r.InForce()) && slices.ContainsFunc(s.commands, r.bypassesProtection):
		return decide(deny, agent.Bypass())
	}
	var changes []policy.Change
	for _, path := range s.changedFiles(c.Dir) {
		planned, planErr := r.planned(ctx, path)
		changes, err = append(changes, planned...), errors.Join(err, planErr)
	}
	return d.or(r.judgeChanges(changes)).or(unsure(err))
}

// postsApproval reports whether the script talks to GitHub and has an approval
// among its texts, or in a file that it sends.
func (s script) postsApproval(dir string) bool {
	posts, files := false, s.read
	for _, c := range s.commands {
		if c.is("gh") && c.has("review") && c.has("--approve", "-a") {
			return true
		}
		if c.is("gh", "hub") && c.has("comment", "review", "api", "--comment", "-c") ||
			c.is("curl", "wget", "http", "https", "xh", "Invoke-RestMethod", "Invoke-WebRequest") {
			posts = true
			files = append(files, c.sentFiles()...)
		} else if c.is("cat") {
			files = append(files, c.operands()...)
		}
	}
	if !posts {
		return false
	}
	texts := s.texts
	for _, file := range files {
		if text, err := readText(within(dir, file)); err == nil {
			texts = append(texts, text)
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		_, value, _ := strings.Cut(text, "=")
		return slices.ContainsFunc(append(stringsIn(text), text, value, strings.TrimPrefix(text, "-b")), approves)
	})
}

// sentFiles are the files that gh or curl is told to take a body from.
func (c command) sentFiles() []string {
	var files []string
	for i, arg := range c[1:] {
		if _, file, ok := strings.Cut(arg, "@"); ok {
			files = append(files, file)
		}
		option, file, _ := strings.Cut(arg, "=")
		if slices.Contains([]string{"-F", "--body-file", "--input"}, c[i]) {
			files = append(files, arg)
		} else if option == "--body-file" || option == "--input" {
			files = append(files, file)
		}
	}
	return files
}

// approves reports whether the text, as a comment or as a review's event, could turn the check green.
func approves(text string) bool {
	return text == "APPROVE" || slices.ContainsFunc(checks.ParseCommands(strings.ReplaceAll(text, `\n`, "\n")), func(c checks.Command) bool {
		return c.Verb == checks.Approve || c.Verb == checks.BreakGlass
	})
}

func deniesBypass(contract *policy.Contract) bool {
	return slices.ContainsFunc(contract.Operations, func(operation policy.NamedOperation) bool {
		return operation.Treatment == policy.TreatDeny && operation.Name == "bypass_branch_protection"
	})
}

func (r rules) bypassesProtection(c command) bool {
	switch {
	case c.is("gh") && c.has("merge"):
		return c.has("--admin")
	case c.is("gh", "curl"):
		changes := c.mentions("DELETE") || c.mentions("PUT") || c.mentions("PATCH")
		return changes && (c.mentions("/protection") || c.mentions("/rulesets"))
	case c.is("git") && c.has("push"):
		forced := c.has("-f") || c.mentions("--force")
		return slices.ContainsFunc(c.operands(), func(ref string) bool {
			target := strings.TrimPrefix(ref[strings.LastIndexAny(ref, ":+")+1:], "refs/heads/")
			isDefault := target == "main" || target == "master" || target == strings.TrimPrefix(r.Base.Name, "origin/")
			return isDefault && (forced || ref[0] == '+')
		})
	}
	return false
}

// changedFiles returns the files that the script plainly writes, moves or removes.
func (s script) changedFiles(dir string) []string {
	var files []string
	for _, c := range s.commands {
		operands := c.operands()
		if c.is("git") && len(operands) > 0 {
			c, operands = operands, operands[1:]
		}
		inPlace := slices.ContainsFunc(c[1:], func(arg string) bool {
			return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") || strings.HasPrefix(arg, "--in-place")
		})
		switch {
		case len(operands) == 0:
		case c.is("cd"):
			dir = within(dir, operands[0])
		case c.is("rm", "tee", "touch", "unlink"):
			files = append(files, expanded(dir, operands)...)
		case c.is("sed", "perl") && inPlace:
			files = append(files, expanded(dir, operands[1:])...)
		case c.is("mv"):
			files = slices.Concat(files, expanded(dir, operands[:len(operands)-1]), destinations(dir, operands))
		case c.is("cp", "ln"):
			files = append(files, destinations(dir, operands)...)
		}
	}
	return append(files, expanded(dir, s.written)...)
}

// destinations returns where the operands of cp or mv end up.
func destinations(dir string, operands []string) []string {
	last := len(operands) - 1
	target := within(dir, operands[last])
	if !isDirectory(target) {
		return expanded(dir, operands[last:])
	}
	files := expanded(dir, operands[:last])
	for i, source := range files {
		files[i] = filepath.Join(target, filepath.Base(source))
	}
	return files
}

func expanded(dir string, patterns []string) []string {
	var files []string
	for _, pattern := range patterns {
		if pattern == "" || pattern[0] == '~' {
			continue
		}
		matches, _ := filepath.Glob(within(dir, pattern)) // a malformed pattern is a plain name
		if len(matches) == 0 {
			matches = []string{within(dir, pattern)}
		}
		files = append(files, matches...)
	}
	return files
}
