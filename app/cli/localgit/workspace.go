// Package localgit reads a checkout as the server reads a pull request: the
// contract, CODEOWNERS and the changes, into a checks.Snapshot.
//
// It runs git's plumbing only, so that neither a user's configuration nor
// .gitattributes can change or hide what it sees, and it writes nothing to the repository.
package localgit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoRepository means that the job needs git, and the directory is not a checkout.
var ErrNoRepository = errors.New("not in a git repository")

// Workspace is the checkout that a directory lies in, or else just that directory.
type Workspace struct {
	// Root is absolute, and free of symbolic links.
	Root string
	// dir is what relative paths start from.
	dir string
	// index is the path of git's index; empty outside a repository.
	index string
}

// Open finds the workspace of a directory. It works without a repository, and without git.
func Open(ctx context.Context, dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	w := &Workspace{Root: dir, dir: dir}
	output, err := run(w.git(ctx, "rev-parse", "--show-toplevel", "--git-path", "index"))
	switch {
	case err == nil:
		root, index, _ := strings.Cut(output, "\n")
		if w.Root, w.index = filepath.FromSlash(root), index; !filepath.IsAbs(index) {
			w.index = filepath.Join(dir, index)
		}
	case !errors.Is(err, exec.ErrNotFound) && !strings.Contains(err.Error(), "not a git repository"):
		return nil, err
	}
	return w, nil
}

// IsRepository reports whether the workspace is a git checkout.
func (w *Workspace) IsRepository() bool { return w.index != "" }

// Files lists the tracked files, and the untracked ones that are not ignored.
func (w *Workspace) Files(ctx context.Context) ([]string, error) {
	return w.listFiles(ctx, "--cached", "--others")
}

func (w *Workspace) listFiles(ctx context.Context, selection ...string) ([]string, error) {
	if !w.IsRepository() {
		return nil, ErrNoRepository
	}
	output, err := run(w.git(ctx, append([]string{"ls-files", "-z", "--exclude-standard"}, selection...)...))
	var paths []string
	for path := range strings.SplitSeq(output, "\x00") {
		// A nested repository is listed as a directory, and a conflict more than once.
		if path != "" && !strings.HasSuffix(path, "/") && (len(paths) == 0 || paths[len(paths)-1] != path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

func (w *Workspace) git(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr = w.Root, &bytes.Buffer{}
	cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_DIFF_OPTS=", "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0",
		"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0")
	return cmd
}

func run(cmd *exec.Cmd) (string, error) {
	output, err := cmd.Output()
	return strings.TrimSuffix(string(output), "\n"), gitError(cmd, err)
}

// stream runs a command and hands its output to read, which may stop early with errEnough.
func stream(cmd *exec.Cmd, read func(io.Reader) error) error {
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return gitError(cmd, err)
	}
	readErr := read(output)
	_ = output.Close() // ends git if it has more to say
	waitErr := cmd.Wait()
	if errors.Is(readErr, errEnough) {
		return nil
	} else if readErr != nil && cmd.ProcessState.ExitCode() <= 0 {
		return readErr
	}
	return gitError(cmd, waitErr)
}

var errEnough = errors.New("enough was read")

func gitError(cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	if said := strings.TrimSpace(fmt.Sprint(cmd.Stderr)); said != "" {
		return fmt.Errorf("git: %s (%w)", strings.TrimPrefix(said, "fatal: "), err)
	}
	return fmt.Errorf("git: %w", err)
}
