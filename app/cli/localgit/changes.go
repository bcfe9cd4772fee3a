package localgit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

// diffArguments ask for what GitHub shows. --text keeps .gitattributes from passing
// a file off as binary; real binaries are recognised from their bytes afterwards.
func diffArguments(command string, more ...string) []string {
	return append([]string{
		"-c", "core.fsmonitor=false", command, "--patch", "--unified=3", "--text", "--full-index", "--find-renames", "-l3000",
		"--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty", "--submodule=short", "-O" + os.DevNull,
	}, more...)
}

// workingChanges returns what a pull request would hold if everything were committed now.
func (w *Workspace) workingChanges(ctx context.Context, base Revision) (changes []policy.Change, err error) {
	untracked, err := w.listFiles(ctx, "--others")
	if errors.Is(err, ErrNoRepository) {
		return nil, fmt.Errorf("%w; give paths, or a diff with --diff", err)
	} else if err != nil {
		return nil, err
	}
	from, err := w.forkPoint(ctx, base)
	if err != nil {
		return nil, err
	}
	diff := w.git(ctx, diffArguments("diff-index", from, "--")...)
	if len(untracked) > 0 {
		scratch, err := os.MkdirTemp("", "approval-gate-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		index := filepath.Join(scratch, "index")
		if err := w.indexWith(ctx, index, untracked, from); err != nil {
			return nil, err
		}
		diff.Env = append(diff.Env, "GIT_INDEX_FILE="+index)
	}
	err = stream(diff, func(output io.Reader) (err error) {
		changes, err = unidiff.NewStream(output).Until("")
		return err
	})
	return changes, err
}

// indexWith writes a copy of the index that also lists the untracked files, so that git
// finds their renames and applies their filters. Any id will do: git reads the files.
func (w *Workspace) indexWith(ctx context.Context, index string, untracked []string, anyID string) error {
	if err := copyFile(w.index, index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var entries strings.Builder
	for _, path := range untracked {
		fmt.Fprintf(&entries, "%s %s\t%s\x00", policy.ModeRegular, anyID, path)
	}
	update := w.git(ctx, "-c", "core.splitIndex=false", "-c", "core.ignoreStat=false", "-c", "core.hooksPath="+os.DevNull,
		"update-index", "-z", "--index-info")
	update.Env, update.Stdin = append(update.Env, "GIT_INDEX_FILE="+index), strings.NewReader(entries.String())
	_, err := run(update)
	return err
}

// copyFile keeps the time, by which git knows which of an index's entries to distrust.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
