package model_test

import (
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func (w *world) reject(s step) {
	pull, found := w.openPull(s)
	named := slices.DeleteFunc(slices.Clone(w.decisions), func(d *decision) bool { return d.pull != pull || d.head == nil })
	if !found || len(named) == 0 {
		return
	}
	d := named[max(0, len(named)-1-choose(s.what, 0, 0, 1))]
	by := choose(s.how, owner(s, d.question), owner(s, d.question), owner(s, d.question), writer)
	command := choose(s.who/3, "/reject", "/reject", "/request-smaller-plan")
	w.say(s, &answer{verb: reject, by: by, pull: pull, decision: d, smallerPlan: command != "/reject"}, command+" "+d.id+" Not like this.")
}

// objector is mostly an owner of what is asked, and sometimes someone who may own none of the files.
func (w *world) objector(s step, pull int) person {
	usual := owner(s, w.present().view(pull).questions()[0])
	return choose(s.how, usual, usual, usual, usual, platformOwner, securityOwner, writer)
}

// rejectHead objects with no id, or with one that was never issued.
func (w *world) rejectHead(s step) {
	if pull, found := w.openPull(s); found {
		command, id := choose(s.who/3, "/reject", "/reject", "/request-smaller-plan"), choose(s.what, "", "", " DQ-2026-999")
		w.say(s, &answer{verb: reject, by: w.objector(s, pull), pull: pull, whole: true, smallerPlan: command != "/reject"}, command+id+" Not like this.")
	}
}

func (w *world) requestChanges(s step) {
	if pull, found := w.openPull(s); found && w.objector(s, pull) != w.authors[pull] {
		r := &answer{verb: requestChanges, by: w.objector(s, pull), pull: pull, whole: true}
		w.record(s, r, "pull_request_review", "(Request changes)", func(who *sandbox.Account) {
			w.comments[r] = w.pulls[pull].Review(who, sandbox.RequestChanges, "Not like this.")
		})
	}
}

func (w *world) dismissChanges(s step) {
	if target := w.recent(s, requestChanges); target != nil {
		r := &answer{verb: retract, by: w.authors[target.pull], pull: target.pull, target: target}
		w.record(s, r, "pull_request_review", fmt.Sprintf("(dismissal of %d)", target.at), w.comments[target].Dismiss)
		delete(w.comments, target)
	}
}

// approveOwnObjection has whoever requested changes approve what is theirs.
func (w *world) approveOwnObjection(s step) {
	if target := w.recent(s, requestChanges); target != nil {
		for _, d := range w.current(target.pull) {
			w.approve(s, target.by, d)
		}
	}
}

// reopen lifts an objection if there is one, and otherwise asks any question again.
func (w *world) reopen(s step) {
	r := &answer{verb: reopen, by: author}
	if target := w.recent(s, reject, requestChanges); target != nil {
		r.pull, r.by = target.pull, choose(s.who, target.by, target.by, admin, w.authors[target.pull], platformOwner)
		if target.whole || s.what%4 == 3 {
			r.whole = true
			w.say(s, r, "/reopen")
			return
		}
		r.decision = w.latest(target.pull, target.decision.question)
	} else if pull, found := w.openPull(s); found && len(w.current(pull)) > 0 {
		r.pull, r.by, r.decision = pull, w.authors[pull], choose(s.what, w.current(pull)...)
	} else {
		return
	}
	w.say(s, r, "/reopen "+r.decision.id)
}

// answerAfterMerge has an approver take it all back when it is too late.
func (w *world) answerAfterMerge(s step) {
	for _, a := range slices.Backward(w.answers) {
		if a.verb != approve || a.decision == nil || a.decision.head == nil || !w.present().pulls[a.pull].merged {
			continue
		}
		if !w.troubled {
			w.approvedLines[a.pull] = max(w.approvedLines[a.pull], w.approvalsShown(a.pull))
			w.count("an answer after the merge", w.approvedLines[a.pull] > 0)
		}
		r := &answer{verb: choose(s.what, revoke, reject, revoke, reject, reopen), by: a.by, pull: a.pull, whole: s.how%2 == 1}
		text := map[verb]string{revoke: "/revoke", reject: "/reject", reopen: "/reopen"}[r.verb]
		if !r.whole {
			r.decision, text = a.decision, text+" "+a.decision.id
		}
		w.say(s, r, text)
		return
	}
}
