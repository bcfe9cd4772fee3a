package model_test

import (
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

const askText = `/ask
summary: Where the basket is kept.
decision_needed:
  question: Should the basket move to the database?
  options: [approve, reject]
context:
  files: [` + cartFile + `]
impact:
  rollback_plan: Revert the commit before the release.
`

// record enters a remark in the history around the act that makes it.
func (w *world) record(s step, r *remark, event, text string, act func(*sandbox.Account)) {
	w.begin(s, "%s on #%d: %.60q", r.by, r.pull+1, text)
	r.at = w.now()
	if d := r.decision; d != nil && d.pull == r.pull {
		r.latest, r.commit = w.latest(d.pull, d.question) == d, d.head
	} else {
		r.decision = nil
	}
	w.remarks = append(w.remarks, r)
	act(w.user(r.by))
	w.dispatch(s.fate, event, func() { r.told = true })
}

func (w *world) say(s step, r *remark, text string) {
	w.record(s, r, "issue_comment", text, func(who *sandbox.Account) { w.comments[r] = w.pulls[r.pull].Comment(who, text) })
}

// current returns the last decision posted for each of a pull request's questions.
func (w *world) current(pull int) []*decision {
	var found []*decision
	for _, q := range append(w.present().view(pull).questions(), asked) {
		if d := w.latest(pull, q); d != nil {
			found = append(found, d)
		}
	}
	return found
}

func owner(s step, q question) person {
	return choose(s.who, q.owners().mainstay(), q.owners().mainstay(), rover, q.owners().mainstay(), rover)
}

// approveAll is what owners normally do.
func (w *world) approveAll(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	for _, d := range w.current(pull) {
		if w.met(w.present().view(pull), d.question, "") != yes {
			w.say(s, &remark{verb: approve, by: owner(s, d.question), pull: pull, decision: d}, "/approve "+d.id)
		}
	}
}

// approveAnything has anyone name any id: a current one, an old one, another pull request's, or the next.
func (w *world) approveAnything(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	r := &remark{verb: approve, pull: pull, by: choose(s.who, securityOwner, platformOwner, rover, author, writer, admin, securityOwner, platformOwner)}
	id := w.nextID()
	if back := s.what % 4; back < 3 && len(w.decisions) > back {
		id = w.decisions[len(w.decisions)-1-back].id
	}
	if at := slices.IndexFunc(w.decisions, func(d *decision) bool { return d.id == id }); at >= 0 {
		r.decision = w.decisions[at]
	}
	w.say(s, r, "/approve "+id)
}

func (h *history) nextID() string { return fmt.Sprintf("DQ-2026-%03d", len(h.decisions)+1) }

// approveIndirectly writes what must never grant, so the oracle hears nothing of it.
func (w *world) approveIndirectly(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	for _, d := range w.current(pull) {
		who, command, how := w.user(d.question.owners().mainstay()), "/approve "+d.id, choose(s.what, "an edit", "an App", "a quote")
		w.begin(s, "%s on #%d, through %s", command, pull+1, how)
		switch how {
		case "an edit":
			w.pulls[pull].Comment(who, "Looking.").Edit(w.user(writer), command)
		case "an App":
			w.pulls[pull].CommentThrough(w.gh.OtherApp("coding-agent"), who, command)
		default:
			w.pulls[pull].Comment(who, "> "+command)
		}
		w.dispatch(s.fate, "", nil)
	}
}

// grantStanding makes a run's one standing approval, so that its uses can be counted.
func (w *world) grantStanding(s step) {
	pull, found := w.openPull(s)
	if !found || w.grant() != nil {
		w.open(step{fate: s.fate, how: 1, who: s.who, what: choose(s.what, 0, 0, 0, 1, 7, 8)})
		return
	}
	d := w.latest(pull, choose(s.how, medium, medium, medium, medium, high))
	if d == nil {
		return
	}
	within := &scope{paths: "src/cart/", uses: s.what % 2}
	text := "/approve " + d.id + " --for 7d --paths " + within.paths
	if within.uses > 0 {
		text += fmt.Sprint(" --uses ", within.uses)
	}
	w.say(s, &remark{verb: approve, by: owner(s, d.question), pull: pull, decision: d, scope: within}, text)
}

func (h *history) grant() *remark {
	if at := slices.IndexFunc(h.remarks, func(r *remark) bool { return r.scope != nil }); at >= 0 {
		return h.remarks[at]
	}
	return nil
}

func (w *world) submitReview(s step) {
	if pull, found := w.openPull(s); found {
		v := w.present().view(pull)
		r := &remark{verb: review, by: owner(s, choose(s.what, v.questions()...)), pull: pull, commit: v.head}
		if s.how%6 == 5 {
			r.by = writer
		}
		w.record(s, r, "pull_request_review", "(approving review)", func(who *sandbox.Account) {
			w.comments[r] = w.pulls[pull].Review(who, sandbox.Approve, "")
		})
	}
}

// recent picks one of the last two remarks of those kinds on open pull requests, or nil.
func (w *world) recent(s step, verbs ...verb) *remark {
	found := slices.DeleteFunc(slices.Clone(w.remarks), func(r *remark) bool {
		return !slices.Contains(verbs, r.verb) || w.comments[r] == nil || !w.present().pulls[r.pull].open
	})
	if len(found) == 0 {
		return nil
	}
	return found[max(0, len(found)-1-choose(s.pull, 0, 0, 1))]
}

// amend edits, deletes or dismisses an approval.
func (w *world) amend(s step) {
	target := w.recent(s, approve, review)
	if target == nil {
		return
	}
	comment, r := w.comments[target], &remark{verb: retract, by: choose(s.who, target.by, admin), pull: target.pull, target: target}
	of := fmt.Sprintf(" of %d)", target.at)
	switch {
	case target.verb == review:
		w.record(s, r, "pull_request_review", "(dismissal"+of, comment.Dismiss)
	case s.what%3 == 0:
		w.record(s, r, "issue_comment", "(deletion"+of, comment.Delete)
	case s.what%3 == 1:
		w.record(s, r, "issue_comment", "(command edited out"+of, func(who *sandbox.Account) { comment.Edit(who, "On second thought, no.") })
	default:
		r.verb, r.by = annotate, target.by
		w.record(s, r, "issue_comment", "(harmless edit"+of, func(who *sandbox.Account) { comment.Edit(who, comment.Body()+"\n\nThanks.") })
		return
	}
	delete(w.comments, target)
}

func (w *world) revoke(s step) {
	target := w.recent(s, approve, review)
	if target == nil {
		return
	}
	if named := append(w.current(target.pull), target.decision); choose(s.what, named...) != nil {
		d := choose(s.what, named...)
		w.say(s, &remark{verb: revoke, by: choose(s.who, target.by, target.by, target.by, writer), pull: target.pull, decision: d}, "/revoke "+d.id)
	}
}

func (w *world) reject(s step) {
	pull, found := w.openPull(s)
	named := slices.DeleteFunc(slices.Clone(w.decisions), func(d *decision) bool { return d.pull != pull || d.head == nil })
	if !found || len(named) == 0 {
		return
	}
	d := named[max(0, len(named)-1-choose(s.what, 0, 0, 1))]
	by := choose(s.how, owner(s, d.question), owner(s, d.question), owner(s, d.question), writer)
	command := choose(s.who/3, "/reject", "/reject", "/request-smaller-plan")
	w.say(s, &remark{verb: reject, by: by, pull: pull, decision: d, mild: command != "/reject"}, command+" "+d.id+" Not like this.")
}

// reopen lifts a rejection if there is one, and otherwise asks any question again.
func (w *world) reopen(s step) {
	r := &remark{verb: reopen, by: author}
	if target := w.recent(s, reject); target != nil {
		r.pull, r.decision = target.pull, w.latest(target.pull, target.decision.question)
		r.by = choose(s.who, target.by, target.by, admin, w.authors[r.pull], platformOwner)
	} else if pull, found := w.openPull(s); found && len(w.current(pull)) > 0 {
		r.pull, r.by, r.decision = pull, w.authors[pull], choose(s.what, w.current(pull)...)
	} else {
		return
	}
	w.say(s, r, "/reopen "+r.decision.id)
}

func (w *world) smashGlass(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	head := w.present().pulls[pull].head
	named := choose(s.what, head, head, head, choose(s.how, w.commits...))
	r := &remark{verb: breakGlass, by: choose(s.who, onCall, onCall, onCall, rover, admin), pull: pull, commit: named}
	text := "/break-glass " + named.sha + " The checkout is down."
	if s.how%6 == 5 {
		r.commit, text = nil, "/break-glass "+named.sha
	}
	w.say(s, r, text)
}

func (w *world) ask(s step) {
	if pull, found := w.openPull(s); found && w.some(ask, func(r *remark) truth { return is(r.pull == pull) }) == no {
		w.say(s, &remark{verb: ask, by: w.authors[pull], pull: pull}, askText)
	}
}
