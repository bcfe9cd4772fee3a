package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/policy/unidiff"
	"github.com/approval-gate/approval-gate/templates/agent"
)

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

// edit is the input of any of the tools that write a file.
type edit struct {
	replacement

	Path     string        `json:"file_path"`
	Content  *string       `json:"content"`
	Edits    []replacement `json:"edits"`
	Notebook string        `json:"notebook_path"`
	Cell     string        `json:"new_source"`
}

// copilotEdit is the input of Copilot CLI's Write and Edit, which runs Claude Code's hooks too.
type copilotEdit struct {
	Path    string  `json:"path"`
	Content *string `json:"file_text"`
	Old     string  `json:"old_str"`
	New     string  `json:"new_str"`
}

func readEdit(input json.RawMessage) (e edit, err error) {
	var other copilotEdit
	err = errors.Join(json.Unmarshal(input, &e), json.Unmarshal(input, &other))
	e.Path, e.Content, e.Old, e.New = cmp.Or(e.Path, other.Path), cmp.Or(e.Content, other.Content), cmp.Or(e.Old, other.Old), cmp.Or(e.New, other.New)
	return e, err
}

var errTooLarge = fmt.Errorf("the file is over %d MiB", policy.MaxFileScanBytes>>20)

func judgeEdit(ctx context.Context, c call) decision {
	e, err := readEdit(c.Input)
	if err != nil {
		return unsure(fmt.Errorf("read tool_input: %w", err))
	}
	path := cmp.Or(e.Path, e.Notebook)
	if path == "" {
		return unsure(errors.New("the input has no file_path"))
	}
	path = within(c.Dir, path)
	var hunks []policy.Hunk
	var diffing errgroup.Group // while git is asked for the rules
	diffing.Go(func() (err error) {
		hunks, err = e.hunks(path)
		return err
	})
	r, changes, err := locate(ctx, c.Dir, path)
	if err := diffing.Wait(); err != nil {
		return unsure(err)
	}
	if len(changes) == 0 {
		return judgeLooseFile(path, hunks).or(unsure(err))
	}
	return unsure(err).or(r.judgeChanges(ctx, withHunks(changes, hunks)))
}

func withHunks(changes []policy.Change, hunks []policy.Hunk) []policy.Change {
	for i := range changes {
		changes[i].Content, changes[i].Hunks = policy.Text, hunks
	}
	return changes
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// locate finds the rules for a file, and its paths under them. They are those of
// its own checkout, which may be a worktree other than the session's. A file in
// no checkout, and outside the session's directory, has no paths.
func locate(ctx context.Context, sessionDir, path string) (rules, []policy.Change, error) {
	dir := filepath.Dir(path)
	for !isDirectory(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	r, err := rulesAt(ctx, dir)
	if r.Workspace != nil && !r.Workspace.IsRepository() {
		r, err = rulesAt(ctx, sessionDir)
	}
	if r.Workspace == nil {
		return r, nil, err
	}
	changes, planErr := r.planned(ctx, path)
	return r, changes, errors.Join(err, planErr)
}

func (r rules) planned(ctx context.Context, path string) ([]policy.Change, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	changes, err := r.Workspace.Planned(ctx, []string{path})
	if errors.Is(err, localgit.ErrOutside) {
		return nil, nil
	}
	return changes, err
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// judgeLooseFile looks at a file that no pull request will hold. Only a secret matters there.
func judgeLooseFile(path string, hunks []policy.Hunk) decision {
	change := policy.Change{FileChange: policy.FileChange{Path: filepath.Base(path)}, Content: policy.Text, Hunks: hunks}
	for _, finding := range risk.Assess(contractfile.Default(), []policy.Change{change})[0].Findings {
		switch {
		case finding.Rule != policy.RuleSecret && finding.Rule != policy.RulePossibleSecret:
		case finding.Risk == policy.Deny:
			return decide(deny, agent.Secret(finding.Subject))
		default:
			return decide(ask, agent.Secret(finding.Subject))
		}
	}
	return decision{}
}

// hunks is the diff that the edit would make to the file as it is now.
func (e edit) hunks(path string) ([]policy.Hunk, error) {
	if e.Notebook != "" {
		return diff("", e.Cell)
	}
	before, err := readText(path)
	if err != nil {
		return nil, err
	}
	if e.Content != nil {
		return diff(before, *e.Content)
	}
	after := before
	for _, r := range append(e.Edits, e.replacement) {
		switch count := strings.Count(after, r.Old); {
		case r.Old == "":
			after += r.New
		case count == 0:
			// Claude Code matches more loosely than this, so the edit may still be made.
			before, after = before+"\n"+r.Old, after+"\n"+r.New
		case !r.All:
			after = strings.Replace(after, r.Old, r.New, 1)
		case count*len(r.New) > policy.MaxFileScanBytes:
			return nil, errTooLarge
		default:
			after = strings.ReplaceAll(after, r.Old, r.New)
		}
	}
	return diff(before, after)
}

// readText returns "" for anything but a regular file: opening a pipe would hang.
func readText(path string) (string, error) {
	if !isFile(path) {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, policy.MaxFileScanBytes+1))
	return string(text), err
}

func diff(before, after string) ([]policy.Hunk, error) {
	if max(len(before), len(after)) > policy.MaxFileScanBytes {
		return nil, errTooLarge
	}
	return unidiff.HunksBetween(strings.ReplaceAll(before, "\r\n", "\n"), strings.ReplaceAll(after, "\r\n", "\n"))
}
