package model_test

import (
	"fmt"
	"slices"
	"time"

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

// record enters an answer in the history around the act that makes it.
func (w *world) record(s step, r *answer, event, text string, act func(*sandbox.Account)) {
	if r.decision != nil && r.decision.packet == unknownPacket {
		return
	}
	w.begin(s, "%s on #%d: %.60q", r.by, r.pull+1, text)
	r.at = w.now()
	if d := r.decision; d != nil && d.pull == r.pull {
		r.latest, r.commit = w.latest(d.pull, d.question) == d, d.head
		r.hasty = !d.commented && w.clock.Now().Sub(d.shownAt) < time.Second
		r.beforeComment = !d.commented
	} else {
		r.decision = nil
	}
	if r.whole {
		r.commit = w.present().pulls[r.pull].head
	}
	w.answers = append(w.answers, r)
	act(w.user(r.by))
	w.dispatch(s.webhooks, event, func() { r.told = true })
}

func (w *world) say(s step, r *answer, text string) {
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
	return choose(s.who, q.owners().fixedMember(), q.owners().fixedMember(), mover, q.owners().fixedMember(), mover)
}

// approveAll is what owners normally do.
func (w *world) approveAll(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	for _, d := range w.current(pull) {
		if w.met(w.present().view(pull), d.question, "") != yes {
			w.approve(s, owner(s, d.question), d)
		}
	}
}

// approve names the id by itself or as a range, and mostly gives a note where one is required.
func (w *world) approve(s step, by person, d *decision) {
	r := &answer{verb: approve, by: by, pull: d.pull, decision: d, noted: w.present().proof == aNote && s.what%4 < 3}
	w.say(s, r, "/approve "+d.id+choose(s.act, "", "", ".."+d.id[len("DQ-2026-"):])+r.note())
}

func (r *answer) note() string {
	if r.noted {
		return " I read the diff."
	}
	return ""
}

// approveAnything has anyone name any id: a current one, an old one, another pull request's, or the next.
func (w *world) approveAnything(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	r := &answer{verb: approve, pull: pull, by: choose(s.who, securityOwner, platformOwner, mover, author, writer, admin, securityOwner, platformOwner)}
	id := w.nextID()
	if back := s.what % 4; back < 3 && len(w.decisions) > back {
		id = w.decisions[len(w.decisions)-1-back].id
	}
	r.decision = w.find(id)
	w.say(s, r, "/approve "+id)
}

// nextID is a guess at the id that comes next.
func (h *history) nextID() string {
	next := len(h.decisions) + 1
	for h.find(fmt.Sprintf("DQ-2026-%03d", next)) != nil {
		next++
	}
	return fmt.Sprintf("DQ-2026-%03d", next)
}

// approveIndirectly writes what must never grant, so the oracle hears nothing of it.
func (w *world) approveIndirectly(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	for _, d := range w.current(pull) {
		who, command, how := w.user(d.question.owners().fixedMember()), "/approve "+d.id, choose(s.what, "a near miss", "an edit", "an App", "a quote", "a near miss")
		w.begin(s, "%s on #%d, through %s", command, pull+1, how)
		switch how {
		case "an edit":
			w.pulls[pull].Comment(who, "Looking.").Edit(w.user(writer), command)
		case "an App":
			w.pulls[pull].CommentThrough(w.gh.OtherApp("coding-agent"), who, command)
		case "a near miss":
			w.pulls[pull].Comment(who, choose(s.how, "/approved "+d.id, "/aprove "+d.id, "LGTM "+command, "`"+command+"`", "To approve: "+command))
			w.count("a near miss", w.met(w.present().view(pull), d.question, "") == no)
		default:
			w.pulls[pull].Comment(who, "> "+command)
		}
		w.dispatch(s.webhooks, "", nil)
	}
}

// grantStanding makes a run's one standing approval, so that its uses can be counted.
func (w *world) grantStanding(s step) {
	pull, found := w.openPull(s)
	if !found || w.grant() != nil {
		w.open(step{webhooks: s.webhooks, how: 1, who: s.who, what: choose(s.what, 0, 0, 0, 1, 7, 8)})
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
	r := &answer{verb: approve, by: owner(s, d.question), pull: pull, decision: d, scope: within, noted: w.present().proof == aNote}
	w.say(s, r, text+r.note())
}

func (h *history) grant() *answer {
	if at := slices.IndexFunc(h.answers, func(r *answer) bool { return r.scope != nil }); at >= 0 {
		return h.answers[at]
	}
	return nil
}

func (w *world) submitReview(s step) {
	if pull, found := w.openPull(s); found {
		v := w.present().view(pull)
		r := &answer{verb: review, by: owner(s, choose(s.what, v.questions()...)), pull: pull, commit: v.head}
		if s.how%6 == 5 {
			r.by = writer
		}
		w.record(s, r, "pull_request_review", "(approving review)", func(who *sandbox.Account) {
			w.comments[r] = w.pulls[pull].Review(who, sandbox.Approve, "")
		})
	}
}

// recent picks one of the last two answers of those kinds on open pull requests, or nil.
func (w *world) recent(s step, verbs ...verb) *answer {
	found := slices.DeleteFunc(slices.Clone(w.answers), func(r *answer) bool {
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
	comment, r := w.comments[target], &answer{verb: retract, by: choose(s.who, target.by, admin), pull: target.pull, target: target}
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
		w.say(s, &answer{verb: revoke, by: choose(s.who, target.by, target.by, target.by, writer), pull: target.pull, decision: d}, "/revoke "+d.id)
	}
}

func (w *world) revokeAll(s step) {
	if target := w.recent(s, approve, review, breakGlass); target != nil {
		w.say(s, &answer{verb: revoke, by: target.by, pull: target.pull, whole: true}, "/revoke")
	}
}

func (w *world) useBreakGlass(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	head := w.present().pulls[pull].head
	named := choose(s.what, head, head, head, choose(s.how, w.commits...))
	r := &answer{verb: breakGlass, by: choose(s.who, onCall, onCall, onCall, mover, admin), pull: pull, commit: named, noted: true}
	text := "/break-glass " + named.sha + " The checkout is down."
	if s.how%6 == 5 {
		r.commit, text = nil, "/break-glass "+named.sha
	}
	w.say(s, r, text)
}

func (w *world) ask(s step) {
	if pull, found := w.openPull(s); found && w.some(ask, func(r *answer) truth { return is(r.pull == pull) }) == no {
		w.say(s, &answer{verb: ask, by: w.authors[pull], pull: pull}, askText)
	}
}
