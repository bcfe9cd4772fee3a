package localgit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// ErrOutside means that a planned path does not lie in the workspace.
var ErrOutside = errors.New("outside the repository")

// Planned returns changes, without content, for files that someone means to write.
// A directory stands for the files in it, a pattern also for those it matches, and a
// symbolic link also for its target.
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
	if name == "" {
		return nil, errors.New("a path is empty")
	}
	paths := w.PathsOf(name)
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s is %w", name, ErrOutside)
	}
	info, err := os.Stat(w.absolute(name))
	if err != nil && strings.Contains(name, "*") {
		return w.matching(ctx, paths[0])
	}
	if (err != nil || !info.IsDir()) && !strings.HasSuffix(name, "/") {
		return paths, nil
	}
	directory := paths[len(paths)-1]
	files, err := w.listFiles(ctx, "--cached", "--others", "--", directory)
	if len(files) == 0 && (err == nil || errors.Is(err, ErrNoRepository)) {
		return []string{path.Join(directory, "*")}, nil
	}
	return files, err
}

// PathsOf returns a file's path from the root, then that of what it links to, leaving out any outside the workspace.
func (w *Workspace) PathsOf(name string) []string {
	absolute := w.absolute(name)
	var paths []string
	for _, resolved := range []string{filepath.Join(realPath(filepath.Dir(absolute)), filepath.Base(absolute)), realPath(absolute)} {
		if relative, err := filepath.Rel(w.Root, resolved); err == nil && filepath.IsLocal(relative) {
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	return paths
}

// matching returns the files that a pattern from the root matches, or failing any the pattern itself.
func (w *Workspace) matching(ctx context.Context, text string) ([]string, error) {
	pattern, err := policy.ParsePattern("/" + text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text, err)
	}
	files, err := w.Files(ctx)
	files = slices.DeleteFunc(files, func(file string) bool { return !pattern.Match(file) })
	if len(files) == 0 && (err == nil || errors.Is(err, ErrNoRepository)) {
		return []string{text}, nil
	}
	return files, err
}

// Ignored returns those of the changes' paths that git would not commit. In doubt it returns none.
func (w *Workspace) Ignored(ctx context.Context, changes []policy.Change) map[string]bool {
	var paths strings.Builder
	for _, change := range changes {
		paths.WriteString("./" + change.Path + "\x00")
	}
	cmd := w.git(ctx, "check-ignore", "-z", "--stdin")
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0") // which this command refuses
	cmd.Stdin = strings.NewReader(paths.String())
	output, _ := run(cmd) // it also fails when none is ignored
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(output, "\x00") {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored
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
