package sandbox

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

const noCommit = "0000000000000000000000000000000000000000"

// refUpdate is one line of a repository's activity.
type refUpdate struct {
	id            int64
	ref           string
	before, after string
	actor         *Account
	kind          string
	time          time.Time
}

// Push adds a commit to a branch, which starts from the default branch if it is new, and returns its id.
func (r *Repository) Push(who *Account, branch string, edits ...Edit) string {
	defer r.g.act()()
	made := r.commit(who, []*commit{cmp.Or(r.branches[branch], r.branches[r.defaultBranch])}, edits)
	r.move(who, branch, made, "push")
	return made.oid
}

// SetBranch creates a branch at, or force-pushes it to, a commit id or another branch's tip.
func (r *Repository) SetBranch(who *Account, branch, target string) {
	defer r.g.act()()
	r.move(who, branch, r.mustResolve(target), "push")
}

// DeleteBranch removes a branch and closes the pull requests from it or into it.
func (r *Repository) DeleteBranch(who *Account, branch string) {
	defer r.g.act()()
	into := filter(r.pulls, func(pull *PullRequest) bool { return pull.state.Open && pull.state.Base == branch })
	for _, pull := range append(into, r.openFrom(branch)...) {
		pull.close(who)
	}
	r.recordRefUpdate(who, branch, r.mustResolve(branch), nil, "branch_deletion")
	delete(r.branches, branch)
}

// Tip returns the id of a branch's last commit.
func (r *Repository) Tip(branch string) string {
	defer r.g.lock()()
	return r.mustResolve(branch).oid
}

// resolve finds the commit that a branch, full ref or commit id names.
func (r *Repository) resolve(name string) *commit {
	if name == "" || name == "HEAD" {
		name = r.defaultBranch
	}
	if c := r.objects.commits[name]; c != nil {
		return c
	}
	return r.branches[strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/")]
}

func (r *Repository) mustResolve(name string) *commit {
	c := r.resolve(name)
	if c == nil {
		panic(fmt.Sprintf("sandbox: %s has no branch or commit %q", r.fullName(), name))
	}
	return c
}

// move points a branch at a commit, with everything that follows on GitHub.
func (r *Repository) move(who *Account, branch string, to *commit, kind string) {
	from := r.branches[branch]
	if from == to {
		return
	}
	r.branches[branch] = to
	if from == nil {
		kind = "branch_creation"
	} else if mergeBase, _ := divergence(from, to); mergeBase != from {
		kind = "force_push"
	}
	r.recordRefUpdate(who, branch, from, to, kind)
	r.requestSuite(who, to)
	for _, pull := range r.openFrom(branch) {
		pull.synchronize(who, to)
	}
	r.rebuildQueue(who, branch)
}

func (r *Repository) openFrom(branch string) []*PullRequest {
	return filter(r.outgoing, func(pull *PullRequest) bool { return pull.state.Open && pull.Branch == branch })
}

// recordRefUpdate records a ref update and raises its push event. A nil commit is a branch that does not exist.
func (r *Repository) recordRefUpdate(who *Account, branch string, from, to *commit, kind string) {
	update := refUpdate{id: r.g.nextID(), ref: "refs/heads/" + branch, before: noCommit, after: noCommit, actor: who, kind: kind, time: r.g.now()}
	r.pushed, r.rendered = update.time, nil
	start := r.branches[r.defaultBranch]
	if from != nil {
		update.before, start = from.oid, from
	}
	var pushed []*commit
	if to != nil {
		update.after = to.oid
		_, pushed = divergence(start, to)
	}
	r.activity = append(r.activity, update)
	if r.sendsEvent("push") {
		r.raise("push", "", who, r.pushJSON(update, pushed, to))
	}
}
