package model_test

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

// opening is a run's first acts. Left to chance, the edge of a rule that takes
// several acts in order would seldom be reached.
type opening struct {
	// needs is turned on, whatever else was drawn.
	needs *bool
	acts  []func(step)
}

// openings lists one for each edge. The steps that play them still bring their own trouble.
func (w *world) openings() []opening {
	opens := func(by person, paths ...string) func(step) {
		return func(s step) { w.openWith(step{fate: s.fate, how: 1}, by, paths) }
	}
	risky := func(s step) { opens(author, choose(s.what, cartFile, tokenFile))(s) }
	cart, docs := opens(author, cartFile), opens(author, guideFile)
	grants := func(uses int) func(step) {
		return func(s step) { w.grantStanding(step{fate: s.fate, who: s.who, what: uses}) }
	}
	// plainly does an act in its most usual form: by the right person, about the current id.
	plainly := func(act func(step)) func(step) { return func(s step) { act(step{fate: s.fate}) } }
	unheard := func(act func(step)) func(step) {
		return func(s step) {
			s.fate, w.troubled, w.settleNext = dropped, true, true
			act(s)
		}
	}
	begins := func(needs *bool, acts ...func(step)) opening { return opening{needs, acts} }
	return []opening{
		begins(nil, w.open, w.approveAll),
		begins(nil, docs, w.changeContract),
		begins(&w.sample, docs, w.merge, w.open),
		begins(nil, risky, w.pushAndGuess),
		begins(nil, risky, w.approveAndRegret),
		begins(nil, risky, w.approveAll, unheard(plainly(w.amend))),
		begins(nil, risky, w.approveAndLeave),
		begins(nil, risky, plainly(w.reject), w.openTwin, plainly(w.closeOrReopen), w.approveAll),
		begins(nil, risky, w.ask, w.approveAll, w.openTwin),
		begins(&w.standing, cart, grants(0), opens(author, listFile), cart),
		begins(&w.standing, cart, grants(0), opens(writer, cartFile), opens(author, cartFile, doomedFile)),
		begins(&w.standing, cart, grants(1), cart, cart),
		begins(&w.strikes, func(s step) { opens(author, choose(s.what, cartFile, secretFile))(s) }, plainly(w.reject), docs),
		begins(&w.acceptReviews, risky, plainly(w.submitReview), w.push),
		begins(&w.carryOver, risky, w.approveAll, w.updateBranch, w.push),
		begins(&w.breakGlass, risky, w.smashGlass, w.pushAndSmashOld),
	}
}

// pushAndGuess has an owner approve the id that a push is about to get: at once,
// or in the same second as the App posts it.
func (w *world) pushAndGuess(s step) {
	pull, found := w.openPull(s)
	if !found {
		return
	}
	w.push(s)
	guess := func() {
		w.say(s, &remark{verb: approve, by: w.present().view(pull).questions()[0].owners().mainstay(), pull: pull}, "/approve "+w.nextID())
	}
	if s.how%4 == 0 {
		guess()
		return
	}
	w.troubled = true
	w.interruption = &interruption{do: guess, among: func(call sandbox.Call) bool { return call.Write && strings.HasSuffix(call.Route, "/comments") }}
}

// approveAndRegret takes an approval back between the App's read of it and its green.
func (w *world) approveAndRegret(s step) {
	w.approveAll(s)
	w.troubled = true
	w.interruption = &interruption{
		do:    func() { choose(s.what, w.revoke, w.reject, w.amend)(step{}) },
		among: func(call sandbox.Call) bool { return call.Route == "/graphql" && call.Status != 0 },
	}
}

// approveAndLeave has the rover approve, and leave the team with the next step.
func (w *world) approveAndLeave(s step) {
	if pull, found := w.openPull(s); found && len(w.current(pull)) > 0 {
		d := w.current(pull)[0]
		w.say(s, &remark{verb: approve, by: rover, pull: pull, decision: d}, "/approve "+d.id)
		w.opening = slices.Insert(w.opening, 0, func(s step) { w.moveRover(s, d.question.owners()) })
	}
}

// pushAndSmashOld breaks the glass for the commit that a push has just left behind.
func (w *world) pushAndSmashOld(s step) {
	if pull, found := w.openPull(s); found {
		old := w.present().pulls[pull].head
		w.push(s)
		w.say(s, &remark{verb: breakGlass, by: onCall, pull: pull, commit: old}, "/break-glass "+old.sha+" The checkout is down.")
	}
}
