package localgit

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// ErrNoBase means that no base was given and no default branch was found.
var ErrNoBase = errors.New("cannot tell which branch is the base; name it with --base")

// Revision is a commit and the name it was found by. The zero Revision is none.
type Revision struct {
	Name   string
	Commit string
}

// bases are the two revisions that govern a change.
type bases struct {
	// base is what the change would merge into; its CODEOWNERS applies.
	base Revision
	// contract is the default branch when the base is another branch, else the base.
	contract Revision
}

// findBases resolves --base, which may be empty. It finds none outside a repository.
func (w *Workspace) findBases(ctx context.Context, asked string) (bases, error) {
	switch {
	case !w.IsRepository() && asked != "":
		return bases{}, fmt.Errorf("--base %s: %w", asked, ErrNoRepository)
	case !w.IsRepository():
		return bases{}, nil
	case strings.ContainsAny(asked, "\r\n"):
		return bases{}, fmt.Errorf("--base %q is not a revision", asked)
	}
	defaults := []string{"origin/HEAD", "origin/main", "origin/master", "main", "master", "origin/trunk", "trunk"}
	askedAs := []string{asked, "origin/" + asked}
	asBranch := []string{"refs/heads/" + asked, "refs/remotes/" + asked, "refs/remotes/origin/" + asked}
	found, err := w.resolve(ctx, slices.Concat(defaults, askedAs, asBranch))
	if err != nil {
		return bases{}, err
	}
	defaultBranch := found.first(defaults)
	if asked == "" {
		if defaultBranch.Commit == "" {
			defaultBranch, err = w.onlyBranch(ctx)
		}
		return bases{defaultBranch, defaultBranch}, err
	}
	base := found.first(askedAs)
	if base.Commit == "" {
		return bases{}, fmt.Errorf("--base %s: no such branch or commit; fetch it first", asked)
	}
	isOtherBranch := found.first(asBranch).Commit != "" && !strings.ContainsAny(asked, "~^@") &&
		!slices.Contains(defaults, "origin/"+path.Base(asked))
	if isOtherBranch && defaultBranch.Commit != "" {
		return bases{base, defaultBranch}, nil
	}
	return bases{base, base}, nil
}

// commits maps names to the commits they stand for.
type commits map[string]string

func (c commits) first(names []string) Revision {
	for _, name := range names {
		if c[name] != "" {
			return Revision{name, c[name]}
		}
	}
	return Revision{}
}

func (w *Workspace) resolve(ctx context.Context, names []string) (commits, error) {
	peeled := make([]string, len(names))
	for i, name := range names {
		peeled[i] = name + "^{commit}"
	}
	objects, err := w.objects(ctx, 0, peeled...)
	found := commits{}
	for i, object := range objects {
		found[names[i]] = object.id
	}
	return found, err
}

// onlyBranch returns the repository's branch if it has just one, whatever its name.
func (w *Workspace) onlyBranch(ctx context.Context) (Revision, error) {
	output, err := run(w.git(ctx, "for-each-ref", "--count=2", "--format=%(refname:short) %(objectname)", "refs/heads"))
	if fields := strings.Fields(output); len(fields) == 2 {
		return Revision{fields[0], fields[1]}, err
	}
	return Revision{}, err
}

// forkPoint returns the commit where HEAD left the base, or the empty tree before the first commit.
func (w *Workspace) forkPoint(ctx context.Context, base Revision) (string, error) {
	if base.Commit == "" {
		head, err := w.resolve(ctx, []string{"HEAD"})
		if err != nil {
			return "", err
		}
		if head["HEAD"] != "" {
			return "", ErrNoBase
		}
		return run(w.git(ctx, "hash-object", "-t", "tree", "--stdin"))
	}
	cmd := w.git(ctx, "merge-base", base.Commit, "HEAD")
	commit, err := run(cmd)
	if err != nil && cmd.ProcessState.ExitCode() == 1 {
		return "", fmt.Errorf("HEAD shares no history with %s; in a shallow clone, run git fetch --unshallow", base.Name)
	}
	return commit, err
}
