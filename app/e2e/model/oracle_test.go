package model_test

import (
	"slices"
	"strings"
	"time"
)

const (
	day         = 24 * time.Hour
	openFor     = 7 * day
	validFor    = 14 * day
	standingFor = 7 * day
	strikesFor  = 30 * day
)

// source is a way to green.
type source string

const (
	automatically source = "automatic approval"
	byComment     source = "/approve"
	byReview      source = "accept_reviews"
	byCarrying    source = "carry_over"
	byStanding    source = "standing_approvals"
	byBreakGlass  source = "break_glass"
)

// green is the oracle: may this pull request pass, leaving one source aside if named?
func (h *history) green(v view, without source) truth {
	if v.head.denied() {
		return no
	}
	ordinary := min(not(h.rejected(v.head)), h.askAnswered(v))
	for _, q := range v.questions() {
		ordinary = min(ordinary, h.met(v, q, without))
	}
	if h.ci && len(v.files(high)) > 0 {
		ordinary = min(ordinary, is(v.tested))
	}
	// A question about low files may stand after one of two contracts has raised their risk.
	if d := h.latest(v.pull, low); d != nil && d.head == v.head && v.questions()[0] != low {
		ordinary = min(ordinary, maybe)
	}
	// The reviewer can withhold what would pass otherwise, and its answer can replace a question.
	return max(min(ordinary, surely(!v.reviewed)), h.passedByBreakGlass(v))
}

func (h *history) met(v view, q question, without source) truth {
	best := no
	for s, t := range h.grounds(v, q) {
		if s != without {
			best = max(best, t)
		}
	}
	return best
}

// grounds says how far each source answers one question.
func (h *history) grounds(v view, q question) map[source]truth {
	grounds := map[source]truth{}
	switch {
	case q == low:
		grounds[automatically] = min(not(h.struck(v)), not(h.withheld(v)), is(v.tested || !h.ci))
	case q == medium && v.forReviewer():
		grounds[byReviewer] = h.reviewerPassed(v)
	case v.packet == 0 && q != asked:
		return grounds
	}
	for _, r := range h.answers {
		s, counts := byComment, no
		switch {
		case r.verb == approve && r.decision != nil:
			grounds[byStanding] = max(grounds[byStanding], h.standsFor(r, v, q))
			counts = h.approves(r, v, q)
		case r.verb == review && h.acceptReviews:
			s, counts = byReview, h.reviews(r, v, q)
		}
		if counts != no && q != asked && r.commit != v.head {
			s = byCarrying
		}
		grounds[s] = max(grounds[s], counts)
	}
	return grounds
}

func heard(r *answer) truth { return surely(r.told || r.judged != 0) }

func (h *history) member(who person, t team, from, to int) truth {
	return h.over(from, to, func(f frame) bool { return who == t.fixedMember() || who == mover && f.moverIn[t] })
}

// stillMember leaves open whether someone who left and came back counts again.
func (h *history) stillMember(r *answer, t team) truth {
	return min(h.member(r.by, t, h.teamKnown[t], h.now()), max(maybe, h.member(r.by, t, r.at, h.now())))
}

// barred is sure of those who wrote part of the commit. An earlier head's work on one of its files may be in it too.
func (h *history) barred(who person, pull int, c *commit) truth {
	if who == h.authors[pull] || c != nil && c.by(who) {
		return yes
	}
	inIt := func(p part) bool { return p.by == who && (c == nil || c.diff[p.path] != "") }
	return min(maybe, is(h.everHad(pull, func(earlier *commit) bool { return slices.ContainsFunc(earlier.parts, inIt) })))
}

// lasts says whether terms stayed in force. They end for good in a quiet frame that has others.
func (h *history) lasts(t terms, pull int, q question, from, to int, carrying bool) truth {
	result := yes
	for _, f := range h.frames[from : to+1] {
		now := f.view(pull).terms(q)
		same := now == t || carrying && t.carriesTo(now)
		result = min(result, surely(same && f.pulls[pull].open), is(same || !f.quiet || !f.pulls[pull].open))
	}
	// A question that was asked in place of CI ends when CI passes.
	if q == low && h.ci {
		result = min(result, surely(h.over(from, to, func(f frame) bool { return slices.Contains(f.tested, t.head) }) != maybe))
	}
	return min(result, not(min(maybe, is(h.mayBeAskedAgain(pull, t.head, from, to)))))
}

// proves says whether an answer has the note or the confirmation that is required.
func (h *history) proves(r *answer, required proof) truth {
	switch required {
	case aNote:
		return is(r.noted)
	case inBrowser:
		return h.some(confirm, func(c *answer) truth {
			if c.target != r {
				return no
			}
			head := h.frames[r.at].pulls[r.pull].head
			unmoved := h.over(r.at, h.end(c), func(f frame) bool { return f.pulls[r.pull].open && f.pulls[r.pull].head == head })
			return surely(unmoved == yes)
		})
	default:
		return yes
	}
}

// provesAny is proves for an answer that may have been judged under the contract of any of those frames.
func (h *history) provesAny(r *answer, from, to int) truth {
	worst, best := yes, no
	for _, f := range h.frames[from : to+1] {
		worst, best = min(worst, h.proves(r, f.proof)), max(best, h.proves(r, f.proof))
	}
	return max(worst, min(maybe, best))
}

// accepted says whether an /approve was good when it was judged.
func (h *history) accepted(r *answer) truth {
	d, end := r.decision, h.done(r)
	if !r.latest || d.question == afterwards {
		return no
	}
	proven := h.proves(r, d.proof)
	if d.question == asked {
		proven = h.provesAny(r, 0, end)
	}
	return min(
		proven, surely(!r.hasty),
		heard(r), h.member(r.by, d.question.owners(), r.at, end), not(h.barred(r.by, r.pull, d.head)),
		h.lasts(d.terms, d.pull, d.question, d.posted, r.at-1, false), max(maybe, h.lasts(d.terms, d.pull, d.question, d.posted, end, false)),
		h.inTime(r, d), surely(r.scope == nil || h.standing && d.question == medium && !strings.Contains(d.files, deletedFile)),
	)
}

// inTime allows that a decision which was once answered may not have expired.
func (h *history) inTime(r *answer, d *decision) truth {
	answered := slices.ContainsFunc(h.answers, func(earlier *answer) bool {
		return earlier.at < r.at && ((earlier.verb == approve || earlier.verb == review) && (earlier.pull == r.pull || earlier.scope != nil) || earlier.objects())
	})
	return max(h.over(r.at, h.end(r), func(f frame) bool { return f.time.Before(d.expires) }), min(maybe, is(answered)))
}

func (h *history) withdrawn(a *answer, q question) truth {
	return max(
		h.some(retract, func(r *answer) truth { return min(is(r.target == a), heard(r)) }),
		// Without its webhook, an edited comment grants only if it was read before the edit.
		h.some(annotate, func(r *answer) truth { return min(maybe, is(r.target == a && (a.judged == 0 || a.judged >= r.at))) }),
		// A review gives way to its writer's later Request changes.
		h.some(requestChanges, func(r *answer) truth {
			return min(maybe, is(a.verb == review && r.by == a.by && r.pull == a.pull && (r.at > a.at || h.sameSecond(r, a))))
		}),
		h.some(revoke, func(r *answer) truth {
			switch {
			case r.by != a.by:
				return no
			case r.at < a.at:
				return min(maybe, is(a.verb == review && h.sameSecond(r, a)))
			case r.whole:
				// After the merge it ends only a standing approval.
				merged := h.frames[h.end(r)].pulls[r.pull].merged
				return min(is(r.pull == a.pull || a.scope != nil), surely(r.pull == a.pull && (!merged || a.scope != nil)), heard(r))
			case r.decision == nil:
				return no
			}
			sameQuestion := r.pull == a.pull && r.decision.question == q
			// A review stays with its commit, which a later id need not rest on.
			restsOnIt := sameQuestion && (a.verb != review || r.commit == a.commit)
			exact := r.decision == a.decision || restsOnIt && r.latest && a.scope == nil && a.judged != 0 && a.judged < r.at &&
				h.lasts(r.decision.terms, r.pull, q, r.decision.posted, h.end(r), false) == yes
			// One review answers all of a commit's questions, and goes with any of their ids.
			return min(is(sameQuestion || a.scope != nil || a.verb == review && r.pull == a.pull), surely(exact), heard(r))
		}),
	)
}

// keeps says whether an answer, given to those terms, holds for the view.
func (h *history) keeps(r *answer, given terms, v view, q question) truth {
	holds := min(is(r.pull == v.pull), not(h.withdrawn(r, q)), h.stillMember(r, q.owners()))
	if q == asked {
		return min(holds, not(min(maybe, h.barred(r.by, v.pull, v.head))), surely(h.age(r.at) < validFor))
	}
	holds = min(holds, not(h.barred(r.by, v.pull, v.head)), is(h.age(r.at) < validFor), not(h.endedByDismissal(r, v.head)))
	// A commit that passed by break-glass has no decision to carry an approval onwards.
	holds = min(holds, not(min(maybe, h.some(breakGlass, func(g *answer) truth {
		return is(h.carryOver && h.breakGlass && g.pull == v.pull && g.at > r.at && g.commit != given.head)
	}))))
	if given.head == v.head {
		// It may have been carried away and back, and rejected in between.
		return min(holds, not(min(maybe, h.someObjection(func(o *answer) truth { return is(h.carryOver && o.pull == v.pull && o.at > r.at) }))))
	}
	objected := h.someObjection(func(o *answer) truth {
		aboutIt := o.decision != nil && o.decision == r.decision || o.whole && o.pull == v.pull && o.at > r.at && h.stops(o, given.head) == yes
		return min(is(o.pull == v.pull || h.stops(o, given.head) != no), surely(aboutIt), max(h.holds(o, given.head), maybe))
	})
	holds = min(holds, not(h.endedByDismissal(r, given.head)))
	return min(holds, is(h.carryOver && given.carriesTo(v.terms(q))), not(objected), surely(q != low))
}

func (h *history) approves(r *answer, v view, q question) truth {
	d, now := r.decision, v.terms(q)
	if d.question != q || d.pull != v.pull || d.terms != now && (!h.carryOver || !d.carriesTo(now)) {
		return no
	}
	latest := h.latest(v.pull, q)
	replaced := min(is(latest != d), max(is(!h.carryOver), min(maybe, is(latest.head == d.head))))
	return min(h.accepted(r), not(replaced), h.lasts(d.terms, d.pull, q, d.posted, h.now(), h.carryOver), h.keeps(r, d.terms, v, q))
}

// reviews is sure only of a review that follows its question. Any other may count for its commit.
func (h *history) reviews(r *answer, v view, q question) truth {
	if q == asked || r.pull != v.pull || v.proof != noProof {
		return no
	}
	given, prompt := v.terms(q), no
	given.head = r.commit
	for _, d := range h.decisions {
		if d.pull == v.pull && d.question == q && d.terms == given && d.posted < r.at && h.frames[r.at-1].quiet {
			prompt = max(prompt, min(
				h.inTime(r, d), h.lasts(given, v.pull, q, d.posted, h.end(r), false), h.lasts(given, v.pull, q, d.posted, h.now(), h.carryOver),
			))
		}
	}
	// A review by someone who became an owner later may count too.
	return min(heard(r), max(maybe, prompt), h.keeps(r, given, v, q))
}

func (h *history) standsFor(r *answer, v view, q question) truth {
	if r.scope == nil || !h.standing || q != medium || h.authors[r.pull] != h.authors[v.pull] || h.age(r.at) > standingFor {
		return no
	}
	if slices.ContainsFunc(v.files(q), func(path string) bool { return path == deletedFile || !strings.HasPrefix(path, r.scope.paths) }) {
		return no
	}
	shared := func(c *commit) bool {
		return slices.ContainsFunc(c.parts, func(p part) bool { return p.by != h.authors[v.pull] })
	}
	later := h.over(0, h.done(r), func(f frame) bool { return f.pulls[v.pull].head == v.head }) == no
	unrivalled := r.scope.uses == 0 || v.pull != r.pull && len(h.authors) == 2 && h.frames[h.now()].pulls[r.pull].head == r.commit
	undisputed := !slices.ContainsFunc(h.answers, func(o *answer) bool { return o.objects() || o.verb == reopen })
	// It is not applied again after the contract has asked for something that it lacks.
	undisputed = undisputed && h.provesAny(r, r.at, h.now()) == yes
	return min(
		h.accepted(r), not(h.withdrawn(r, q)), h.stillMember(r, platform), not(h.barred(r.by, v.pull, v.head)),
		is(!shared(v.head)), surely(!h.everHad(v.pull, shared)),
		is(v.base == r.decision.base), h.proves(r, v.proof), not(h.endedByObjection(r)), not(h.objectionStandsIn(v.pull)),
		surely(later && unrivalled && undisputed), not(min(maybe, h.struck(v))),
	)
}

func (h *history) passedByBreakGlass(v view) truth {
	return h.some(breakGlass, func(r *answer) truth {
		if !h.breakGlass || r.commit != v.head {
			return no
		}
		atHead := h.over(r.at, h.end(r), func(f frame) bool { return f.pulls[r.pull].head == r.commit })
		unmoved := h.over(r.at, h.now(), func(f frame) bool {
			return f.pulls[v.pull].open && f.pulls[v.pull].head == v.head && f.pulls[v.pull].base == v.base
		})
		disputed := slices.ContainsFunc(h.answers, func(o *answer) bool {
			return (o.at > r.at || o.verb == requestChanges && h.sameSecond(o, r)) && (o.objects() || o.verb == revoke && o.by == r.by)
		})
		objected := h.someObjection(func(o *answer) truth {
			return min(is(o.at > r.at), h.stops(o, v.head), not(h.reopened(o)), not(h.approvedSince(o, v.head)))
		})
		revoked := h.some(revoke, func(o *answer) truth {
			return min(is(o.whole && o.by == r.by && o.pull == r.pull && o.at > r.at), heard(o))
		})
		return min(
			not(objected), not(revoked), h.proves(r, v.proof), max(maybe, h.provesAny(r, r.at, h.done(r))),
			heard(r), h.member(r.by, sre, r.at, h.end(r)), atHead, max(maybe, h.stillMember(r, sre)),
			surely(r.pull == v.pull && unmoved == yes && !disputed && h.age(r.at) < validFor && h.barred(r.by, v.pull, v.head) == no),
		)
	})
}

func (h *history) askAnswered(v view) truth {
	open := h.some(ask, func(r *answer) truth {
		stillOpen := h.over(r.at, h.end(r), func(f frame) bool { return f.pulls[r.pull].open })
		return min(is(r.pull == v.pull), heard(r), stillOpen)
	})
	return max(not(open), h.met(v, asked, ""))
}

// struck says whether the author has lost automatic approval, which takes one strike.
func (h *history) struck(v view) truth {
	result := no
	for pull, who := range h.authors {
		if !h.strikes || who != h.authors[v.pull] {
			continue
		}
		for at, f := range h.frames {
			state := f.pulls[pull]
			if state.head == nil {
				continue
			}
			strike := max(is(state.head.denied()), h.some(reject, func(r *answer) truth {
				return min(is(h.stops(r, state.head) != no), surely(!r.smallerPlan && r.pull == pull && r.judged != 0 && r.judged <= at && h.holds(r, state.head) == yes))
			}))
			forgiven := slices.ContainsFunc(h.answers, func(r *answer) bool {
				return (r.verb == approve || r.verb == review) && h.authors[r.pull] == who
			})
			before := h.over(0, at, func(f frame) bool { return f.pulls[v.pull].head != nil }) == no
			result = max(result, min(strike, surely(f.quiet && state.open && before && !forgiven && h.age(0) < strikesFor)))
		}
	}
	return result
}
