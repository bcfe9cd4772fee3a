package localgit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/unidiff"
	"github.com/approval-gate/approval-gate/policy"
)

// ErrOutside means that a planned path does not lie in the workspace.
var ErrOutside = errors.New("outside the repository")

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

// Planned returns changes, without content, for files that someone means to write.
// A directory stands for the files in it, and a symbolic link also for its target.
func (w *Workspace) Planned(ctx context.Context, names []string) ([]policy.Change, error) {
	var paths []string
	for _, name := range names {
		found, err := w.plannedPaths(ctx, name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	slices.Sort(paths)
	var changes []policy.Change
	for _, path := range slices.Compact(paths) {
		change := policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Planned}
		if _, err := os.Lstat(filepath.Join(w.Root, path)); err != nil {
			change.Operation = policy.Create
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (w *Workspace) plannedPaths(ctx context.Context, name string) ([]string, error) {
	absolute := w.absolute(name)
	var paths []string
	for _, resolved := range []string{filepath.Join(realPath(filepath.Dir(absolute)), filepath.Base(absolute)), realPath(absolute)} {
		if relative, err := filepath.Rel(w.Root, resolved); err == nil && filepath.IsLocal(relative) {
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s is %w", name, ErrOutside)
	}
	if info, err := os.Stat(absolute); (err != nil || !info.IsDir()) && !strings.HasSuffix(name, "/") {
		return paths, nil
	}
	directory := paths[len(paths)-1]
	files, err := w.listFiles(ctx, "--cached", "--others", "--", directory)
	if len(files) == 0 && (err == nil || errors.Is(err, ErrNoRepository)) {
		return []string{path.Join(directory, "*")}, nil
	}
	return files, err
}

func (w *Workspace) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(w.dir, name)
}

// realPath resolves symbolic links in as much of an absolute path as exists.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}
