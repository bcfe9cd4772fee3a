package model_test

import (
	"net/http"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

// opening is a run's first acts. Left to chance, the edge of a rule that takes
// several acts in order would seldom be reached.
type opening struct {
	name string
	// needs is turned on, whatever else was drawn.
	needs *bool
	acts  []func(step)
	// plain turns CI off unless it is needed, and has the contract require proof, whatever was drawn.
	plain bool
	proof proof
}

// openings lists one for each edge.
func (w *world) openings() []opening {
	opens := func(by person, paths ...string) func(step) {
		return func(s step) { w.openWith(step{webhooks: s.webhooks, how: 1}, by, paths) }
	}
	risky := func(s step) { opens(author, choose(s.what, cartFile, tokenFile))(s) }
	cart, docs := opens(author, cartFile), opens(author, guideFile)
	grants := func(uses int) func(step) {
		return func(s step) { w.grantStanding(step{webhooks: s.webhooks, who: s.who, what: uses}) }
	}
	// plainly does an act in its most usual form: by the right person, about the current id.
	plainly := func(act func(step)) func(step) { return func(s step) { act(step{webhooks: s.webhooks}) } }
	unheard := func(act func(step)) func(step) {
		return func(s step) {
			s.webhooks, w.troubled, w.settleNext = dropped, true, true
			act(s)
		}
	}
	begins := func(name string, needs *bool, acts ...func(step)) opening {
		return opening{name: name, needs: needs, acts: acts}
	}
	under := func(name string, required proof, needs *bool, acts ...func(step)) opening {
		return opening{name, needs, acts, true, required}
	}
	// with does an act in the usual form but for its first choice.
	with := func(what int, act func(step)) func(step) {
		return func(s step) { act(step{webhooks: s.webhooks, what: what}) }
	}
	approves, pushesDocs, pushesCart, pushesToken := plainly(w.approveAll), plainly(w.push), with(1, w.push), with(3, w.push)
	objects := func(s step) { plainly(choose(s.what, w.rejectHead, w.requestChanges))(s) }
	passesJob, failsJob := plainly(w.advanceCI), func(s step) { with(choose(s.what, 2, 5), w.advanceCI)(s) }
	byMover := func(act func(step)) func(step) { return func(s step) { act(step{webhooks: s.webhooks, who: 4}) } }
	afterMerge := func(s step) { w.answerAfterMerge(step{webhooks: s.webhooks, what: s.what % 2, how: s.how}) }
	return []opening{
		begins("approve", nil, w.open, w.approveAll),
		begins("contract change", nil, docs, w.changeContract),
		begins("sample", &w.sample, docs, w.merge, w.open),
		begins("guessed id", nil, risky, plainly(w.approveIndirectly), w.pushAndGuess),
		begins("approve and withdraw", nil, risky, w.approveAndWithdraw),
		begins("unheard deletion", nil, risky, w.approveAll, unheard(plainly(w.amend))),
		begins("approver leaves", nil, risky, w.approveAndLeave),
		begins("rejected twin", nil, risky, plainly(w.reject), w.openTwin, plainly(w.closeOrReopen), w.approveAll),
		begins("ask", nil, risky, w.ask, w.approveAll, w.openTwin),
		begins("standing paths", &w.standing, cart, grants(0), opens(author, listFile), cart),
		begins("standing author", &w.standing, cart, grants(0), opens(writer, cartFile), opens(author, cartFile, deletedFile)),
		begins("standing uses", &w.standing, cart, grants(1), cart, cart),
		begins("strikes", &w.strikes, func(s step) { opens(author, choose(s.what, cartFile, secretFile))(s) }, plainly(w.reject), docs),
		begins("review", &w.acceptReviews, risky, plainly(w.submitReview), w.push),
		begins("carry over", &w.carryOver, risky, w.approveAll, w.updateBranch, w.push),
		begins("break-glass", &w.breakGlass, risky, w.useBreakGlass, w.pushAndBreakGlassOnOld),

		under("request changes", noProof, &w.strikes, risky, plainly(w.requestChanges), byMover(w.approveAll), docs, plainly(w.approveOwnObjection)),
		under("dismissal", noProof, nil, risky, approves, plainly(w.requestChanges), w.dismissChanges, approves, w.revokeAll),
		under("dismissal after break-glass", noProof, &w.breakGlass, risky, plainly(w.useBreakGlass), plainly(w.requestChanges), w.dismissChanges),
		under("revoke after a push", noProof, &w.carryOver, risky, approves, w.pushAndRevoke),
		under("stop unattended", noProof, nil, docs, objects, pushesDocs, approves),
		under("quick pushes", noProof, nil, risky, pushesCart, pushesToken, pushesCart, approves),
		under("pushed away", noProof, nil, cart, byMover(w.push), plainly(w.pushBack), byMover(w.approveAll)),
		under("standing base", noProof, &w.standing, cart, grants(0), cart, func(s step) { w.retarget(step{webhooks: s.webhooks, pull: 1}) }),
		under("standing terms", noProof, &w.standing, cart, grants(0), cart, with(1, w.changeProof), with(1, w.changeProof)),
		under("after the merge", noProof, &w.standing, cart, grants(0), w.merge, afterMerge, opens(author, cartFile)),
		under("CI", noProof, &w.ci, docs, failsJob, passesJob, passesJob),
		under("confirm reopen", inBrowser, nil, risky, plainly(w.reject), plainly(w.reopen), w.confirm, approves, w.confirm),
		under("confirm break-glass", inBrowser, &w.breakGlass, risky, plainly(w.useBreakGlass), w.confirm),
		under("second worker", noProof, nil, risky, approves, plainly(w.openTwin), w.approveTwinAndObject),
		begins("the reviewer passes, then withholds", &w.reviewed, cart, passesJob, passesJob, pushesCart, approves, pushesDocs),
		begins("the reviewer and what it cannot pass", &w.reviewed, cart, w.openTwin, pushesToken, opens(author, cartFile, deletedFile), objects),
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
	id := w.nextID()
	guess := func() {
		w.say(s, &answer{verb: approve, by: w.present().view(pull).questions()[0].owners().fixedMember(), pull: pull, decision: w.find(id)}, "/approve "+id)
	}
	if s.how%4 == 0 {
		guess()
		return
	}
	w.troubled = true
	w.interruption = &interruption{do: guess, among: func(call sandbox.Call) bool { return call.Write && strings.HasSuffix(call.Route, "/comments") }}
}

// approveAndWithdraw takes an approval back between the App's read of it and its green.
func (w *world) approveAndWithdraw(s step) {
	w.approveAll(s)
	w.troubled = true
	w.interruption = &interruption{
		do:    func() { choose(s.what, w.revoke, w.reject, w.amend)(step{}) },
		among: func(call sandbox.Call) bool { return call.Route == "/graphql" && call.Status != 0 },
	}
}

// approveTwinAndObject has a second worker judge an objection on one pull request,
// while the first is sending a success for another on the same commit.
func (w *world) approveTwinAndObject(s step) {
	w.approveAll(step{webhooks: s.webhooks, pull: 1})
	w.troubled, w.settleNext = true, true
	w.interruption = &interruption{among: sandbox.REST(http.MethodPost, "/check-runs"), do: func() {
		choose(s.what, w.rejectHead, w.requestChanges)(step{})
		w.letSecondWorkerIn()
	}}
}

// pushAndRevoke takes back an approval before the App has carried it to the new commit.
func (w *world) pushAndRevoke(s step) {
	w.push(step{webhooks: s.webhooks})
	w.revokeAll(s)
}

// approveAndLeave has the mover approve, and leave the team with the next step.
func (w *world) approveAndLeave(s step) {
	if pull, found := w.openPull(s); found && len(w.current(pull)) > 0 {
		d := w.current(pull)[0]
		w.say(s, &answer{verb: approve, by: mover, pull: pull, decision: d}, "/approve "+d.id)
		w.opening = slices.Insert(w.opening, 0, func(s step) { w.joinOrLeave(s, d.question.owners()) })
	}
}

// pushAndBreakGlassOnOld breaks the glass for the commit that a push has just left behind.
func (w *world) pushAndBreakGlassOnOld(s step) {
	if pull, found := w.openPull(s); found {
		old := w.present().pulls[pull].head
		w.push(s)
		w.say(s, &answer{verb: breakGlass, by: onCall, pull: pull, commit: old}, "/break-glass "+old.sha+" The checkout is down.")
	}
}
