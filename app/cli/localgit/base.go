package localgit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Revision is a commit and the name it was found by. The zero Revision is none.
type Revision struct {
	Name   string
	Commit string
}

// Branch is the revision's name without its remote.
func (r Revision) Branch() string {
	return strings.TrimPrefix(strings.TrimPrefix(r.Name, "origin/"), "upstream/")
}

// names returns git's names for some paths in the revision.
func (r Revision) names(paths []string) (names []string) {
	for _, path := range paths {
		if r.Commit != "" {
			names = append(names, r.Commit+":"+path)
		}
	}
	return names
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
	defaultBranch, err := w.defaultBranch(ctx)
	if err != nil || asked == "" {
		return bases{defaultBranch, defaultBranch}, err
	}
	base, err := w.branchNamed(ctx, asked)
	switch {
	case err != nil:
		return bases{}, err
	case base.Commit != "" && base.Branch() != defaultBranch.Branch():
		return bases{base, cmp.Or(defaultBranch, base)}, nil
	case base.Commit != "":
		return bases{base, base}, nil
	}
	commit := asked + "^{commit}"
	found, err := w.objects(ctx, 0, commit)
	if base = (Revision{asked, found[commit].id}); err == nil && base.Commit == "" {
		err = fmt.Errorf("--base %s: no such branch or commit; fetch it first", asked)
	}
	return bases{base, base}, err
}

// defaultBranch prefers a remote's word, since that is what the server reads.
func (w *Workspace) defaultBranch(ctx context.Context) (Revision, error) {
	var refs []string
	for _, place := range []string{"refs/remotes/origin/", "refs/remotes/upstream/", "refs/heads/"} {
		refs = append(refs, place+"HEAD", place+"main", place+"master", place+"trunk")
	}
	found, err := w.branches(ctx, refs...)
	if i := slices.IndexFunc(refs, func(ref string) bool { return found[ref].Commit != "" }); i >= 0 {
		return found[refs[i]], nil
	} else if err != nil {
		return Revision{}, err
	}
	// A lone branch is the default, whatever its name, unless it is all that was fetched of a remote.
	found, err = w.branches(ctx, "--count=2", "refs/heads", "refs/remotes")
	for ref, only := range found {
		if len(found) == 1 && strings.HasPrefix(ref, "refs/heads/") {
			return only, err
		}
	}
	return Revision{}, err
}

// branchNamed finds a branch, if there is one. A local branch that has fallen behind stands for origin's.
func (w *Workspace) branchNamed(ctx context.Context, name string) (Revision, error) {
	if name == "HEAD" {
		return Revision{}, nil
	}
	refs := []string{"refs/heads/" + name, "refs/remotes/origin/" + name, "refs/remotes/" + name}
	found, err := w.branches(ctx, refs...)
	local, origin := found[refs[0]], found[refs[1]]
	if local.Commit != "" && origin.Commit != "" && local.Commit != origin.Commit &&
		w.git(ctx, "merge-base", "--is-ancestor", local.Commit, origin.Commit).Run() == nil {
		return origin, err
	}
	return cmp.Or(local, origin, found[refs[2]]), err
}

// branches looks refs up by their full names. A symbolic one is named after its target.
func (w *Workspace) branches(ctx context.Context, selection ...string) (map[string]Revision, error) {
	const format = "--format=%(refname) %(objectname) %(symref:lstrip=2) %(refname:lstrip=2)"
	output, err := run(w.git(ctx, append([]string{"for-each-ref", format}, selection...)...))
	found := map[string]Revision{}
	for line := range strings.Lines(output) {
		if fields := strings.Fields(line); len(fields) > 2 {
			found[fields[0]] = Revision{fields[2], fields[1]}
		}
	}
	return found, err
}

// forkPoint returns the commit where HEAD left the base, or the empty tree before the first commit.
// A merge in progress counts as made.
func (w *Workspace) forkPoint(ctx context.Context, base Revision) (string, error) {
	heads, err := w.objects(ctx, 0, "HEAD", "MERGE_HEAD")
	switch {
	case err != nil:
		return "", err
	case heads["HEAD"].id == "":
		return run(w.git(ctx, "hash-object", "-t", "tree", "--stdin"))
	case base.Commit == "":
		return "", errors.New("cannot tell which branch is the base; fetch it, or name it with --base")
	}
	cmd := w.git(ctx, "merge-base", base.Commit, heads["HEAD"].id, cmp.Or(heads["MERGE_HEAD"].id, heads["HEAD"].id))
	commit, err := run(cmd)
	if err != nil && cmd.ProcessState.ExitCode() == 1 {
		return "", fmt.Errorf("HEAD shares no history with %s; in a shallow clone, run git fetch --unshallow", base.Name)
	}
	return commit, err
}
