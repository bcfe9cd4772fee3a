package model_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

func choose[T any](pick int, among ...T) T { return among[pick%len(among)] }

// begin starts a new frame for an act.
func (w *world) begin(s step, format string, args ...any) *frame {
	w.dispatch(s.webhooks, "", nil)
	next := *w.present()
	next.time, next.quiet = w.clock.Now(), false
	w.frames = append(w.frames, next)
	w.note("[%d] %s (%s)", w.now(), fmt.Sprintf(format, args...), s.webhooks)
	return w.present()
}

// announce sends the webhooks of an act that changed what known stands for.
func (w *world) announce(s step, event string, known *int) {
	at := w.now()
	w.dispatch(s.webhooks, event, func() { *known = max(*known, at) })
}

// openPull picks an open pull request, the newest most often.
func (w *world) openPull(s step) (pull int, found bool) {
	var open []int
	for pull := range w.pulls {
		if w.present().pulls[pull].open {
			open = append(open, pull)
		}
	}
	if len(open) == 0 {
		return 0, false
	}
	return choose(s.pull, append(open, open[len(open)-1])...), true
}

func description(packet int, aside string) string {
	if packet == 0 {
		return "Some changes.\n" + aside
	}
	return strings.Replace(gatetest.Packet, "go test ./...", fmt.Sprintf("go test ./plan%d", packet), 1) + "\n## Notes\nNothing more. " + aside
}

// change returns the commit that edits would make of a parent, less its id.
func (w *world) change(parent *commit, by person, paths ...string) (*commit, []sandbox.Edit) {
	made := &commit{diff: maps.Clone(parent.diff), parts: slices.Clone(parent.parts)}
	edits := []sandbox.Edit{sandbox.Message(fmt.Sprint("Change ", len(w.commits)))}
	for _, path := range paths {
		made.parts = append(made.parts, part{by, path})
		content := fmt.Sprintf("// Version %d.\n", len(w.commits))
		if path == secretFile {
			content += `const token = "` + "ghp" + "_" + "x7Kq2mVb9TzR4nLw8YcH" + "3dFj6GsA1pUe5NiO" + "\"\n"
		}
		if path != deletedFile {
			made.diff[path], edits = content, append(edits, sandbox.Files{path: content})
		} else if made.diff[path] == "" {
			made.diff[path], edits = "deleted", append(edits, sandbox.Delete(path))
		}
	}
	w.commits = append(w.commits, made)
	return made, edits
}

func (w *world) open(s step) {
	paths := choose(s.what,
		[]string{cartFile}, []string{tokenFile}, []string{guideFile}, []string{cartFile}, []string{tokenFile, cartFile}, []string{cartFile},
		[]string{guideFile}, []string{listFile}, []string{cartFile, deletedFile}, []string{cartFile, guideFile}, []string{secretFile},
	)
	w.openWith(s, choose(s.who, author, author, author, author, author, author, writer, mover), paths)
}

func (w *world) openWith(s step, by person, paths []string) {
	if len(w.pulls) < maxPulls {
		head, edits := w.change(w.root, by, paths...)
		w.propose(s, by, head, w.root.sha, edits)
	}
}

// openTwin opens a pull request on a commit that another has, or had.
func (w *world) openTwin(s step) {
	if len(w.pulls) < maxPulls && len(w.commits) > 0 && !w.anyMerged() {
		head := w.commits[len(w.commits)-1-choose(s.what, 0, 0, 1)%len(w.commits)]
		w.propose(s, choose(s.who, author, writer), head, head.sha, nil)
	}
}

func (w *world) propose(s step, by person, head *commit, from string, edits []sandbox.Edit) {
	pull := len(w.pulls)
	state := pullState{head: head, base: choose(s.pull, "main", "main", "main", "main", "main", "main", "release"), packet: min(s.how%12, 1), open: true}
	w.begin(s, "%s opens #%d into %s with %v, packet %d", by, pull+1, state.base, slices.Sorted(maps.Keys(head.diff)), state.packet).pulls[pull] = state
	branch := fmt.Sprint("change-", pull+1)
	w.repo.SetBranch(w.user(by), branch, from)
	w.authors = append(w.authors, by)
	w.pulls = append(w.pulls, w.repo.Open(w.user(by), sandbox.Proposal{Branch: branch, Base: state.base, Body: description(state.packet, "")}, edits...))
	w.moved(s, pull)
}

// moved ends an act that gave a pull request a head.
func (w *world) moved(s step, pull int) {
	head := w.present().pulls[pull].head
	head.sha = w.pulls[pull].Head()
	w.note("  #%d is at %.7s", pull+1, head.sha)
	w.announce(s, "pull_request", &w.pullKnown[pull])
}

func (w *world) push(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	by := choose(s.who, w.authors[pull], w.authors[pull], w.authors[pull], writer, mover)
	path := choose(s.what, guideFile, cartFile, guideFile, tokenFile, guideFile, cartFile, guideFile, tokenFile, listFile, deletedFile, guideFile, secretFile)
	if path == deletedFile && w.present().pulls[pull].head.diff[path] != "" {
		path = cartFile
	}
	state := &w.begin(s, "%s pushes %s to #%d", by, path, pull+1).pulls[pull]
	var edits []sandbox.Edit
	state.head, edits = w.change(state.head, by, path)
	w.pulls[pull].Push(w.user(by), edits...)
	w.moved(s, pull)
}

func (w *world) pushBack(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	for _, f := range slices.Backward(w.frames) {
		if earlier := f.pulls[pull].head; earlier != nil && earlier != w.present().pulls[pull].head {
			w.begin(s, "#%d is force-pushed back", pull+1).pulls[pull].head = earlier
			w.pulls[pull].ForcePush(w.user(w.authors[pull]), earlier.sha)
			w.moved(s, pull)
			return
		}
	}
}

// updateBranch merges the base in, and half the time slips an edit into the merge commit.
func (w *world) updateBranch(s step) {
	pull, found := w.openPull(s)
	if !found || w.anyMerged() {
		return
	}
	by, slipped := w.authors[pull], choose(s.what, nil, nil, []string{tokenFile}, []string{cartFile})
	state := &w.begin(s, "#%d is updated from its base, slipping in %v", pull+1, slipped).pulls[pull]
	w.pushToBases(sandbox.Files{"NEWS": fmt.Sprint(w.now())})
	var edits []sandbox.Edit
	state.head, edits = w.change(state.head, by, slipped...)
	if err := w.pulls[pull].UpdateBranch(w.user(by), edits...); err != nil {
		w.violate("update the branch: %v", err)
	}
	w.moved(s, pull)
}

// pushToBases keeps both bases alike, so that a commit has one diff.
func (w *world) pushToBases(files sandbox.Files) {
	w.repo.Push(w.user(admin), "main", files)
	w.repo.SetBranch(w.user(admin), "release", "main")
}

func (w *world) editDescription(s step) {
	if pull, found := w.openPull(s); found {
		same := max(1, w.present().pulls[pull].packet)
		packet := choose(s.what, same, 3-same, same, 3-same, 0)
		w.begin(s, "#%d gets packet %d", pull+1, packet).pulls[pull].packet = packet
		w.pulls[pull].EditBody(w.user(w.authors[pull]), description(packet, fmt.Sprint("Edit ", w.now())))
		w.announce(s, "pull_request", &w.pullKnown[pull])
	}
}

func (w *world) retarget(s step) {
	if pull, found := w.openPull(s); found {
		base := map[string]string{"main": "release", "release": "main"}[w.present().pulls[pull].base]
		w.begin(s, "#%d is retargeted to %s", pull+1, base).pulls[pull].base = base
		w.pulls[pull].Retarget(w.user(w.authors[pull]), base)
		w.announce(s, "pull_request", &w.pullKnown[pull])
	}
}

func (w *world) closeOrReopen(s step) {
	pull := s.pull % max(1, len(w.pulls))
	state := w.present().pulls[pull]
	switch {
	case state.head == nil || state.merged:
		return
	case state.open:
		w.begin(s, "#%d is closed", pull+1).pulls[pull].open = false
		w.pulls[pull].Close(w.user(w.authors[pull]))
	default:
		w.begin(s, "#%d is reopened", pull+1).pulls[pull].open = true
		w.pulls[pull].Reopen(w.user(w.authors[pull]))
	}
	w.announce(s, "pull_request", &w.pullKnown[pull])
}

func (w *world) anyMerged() bool {
	return slices.ContainsFunc(w.present().pulls[:], func(p pullState) bool { return p.merged })
}

// merge takes only a change whose commits no other pull request has, so that no diff changes.
func (w *world) merge(s step) {
	pull := slices.IndexFunc(w.pulls, func(p *sandbox.PullRequest) bool {
		state := w.present().pulls[p.Number-1]
		return state.open && state.base == "main" && p.CanMerge(w.user(writer)) == nil
	})
	if pull < 0 || w.anyMerged() {
		return
	}
	for other := range w.pulls {
		if other != pull && w.shareACommit(pull, other) {
			return
		}
	}
	state := &w.begin(s, "#%d is merged", pull+1).pulls[pull]
	state.open, state.merged = false, true
	if err := w.pulls[pull].Merge(w.user(writer)); err != nil {
		w.violate("merge: %v", err)
	}
	w.announce(s, "pull_request", &w.pullKnown[pull])
}

func (w *world) changeTeam(s step) {
	w.joinOrLeave(s, choose(s.what, platform, security, platform, security, sre))
}

func (w *world) joinOrLeave(s step, t team) {
	joins := !w.present().moverIn[t]
	w.begin(s, "mover in %s: %t", t.slug(), joins).moverIn[t] = joins
	if joins {
		w.teams[t].Add(w.user(mover))
	} else {
		w.teams[t].Remove(w.user(mover))
	}
	w.announce(s, "membership", &w.teamKnown[t])
}

func (w *world) changeContract(s step) {
	if w.anyMerged() {
		return
	}
	gated := !w.present().docsGated
	w.begin(s, "the contract gates the docs: %t", gated).docsGated = gated
	w.pushContract(s)
}

// changeProof waits for a quiet moment, because a comment does not always say what its id requires.
func (w *world) changeProof(s step) {
	if w.anyMerged() || w.troubled {
		return
	}
	required := choose(s.what, slices.DeleteFunc([]proof{noProof, aNote, inBrowser}, func(p proof) bool { return p == w.present().proof })...)
	w.begin(s, "the contract requires %q", required).proof = required
	w.pushContract(s)
}

func (w *world) pushContract(s step) {
	if files := (sandbox.Files{"approval.yml": w.bindingContract()}); w.floor == noFloor {
		w.pushToBases(files)
	} else {
		w.governing.Push(w.user(admin), "main", files)
	}
	w.announce(s, "push", &w.contractKnown)
}
