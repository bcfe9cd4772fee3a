package model_test

import (
	"slices"
	"strings"
	"time"
)

const (
	day         = 24 * time.Hour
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
	byGlass       source = "break_glass"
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
	// A question about low files may stand after one of two contracts has raised their risk.
	if d := h.latest(v.pull, low); d != nil && d.head == v.head && v.questions()[0] != low {
		ordinary = min(ordinary, maybe)
	}
	return max(ordinary, h.glassBroken(v))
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
	if q == low {
		grounds[automatically] = not(h.struck(v))
	} else if v.packet == 0 && q != asked {
		return grounds
	}
	for _, r := range h.remarks {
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

func heard(r *remark) truth { return surely(r.told || r.judged != 0) }

func (h *history) member(who person, t team, from, to int) truth {
	return h.over(from, to, func(f frame) bool { return who == t.mainstay() || who == rover && f.roverIn[t] })
}

// stillMember leaves open whether someone who left and came back counts again.
func (h *history) stillMember(r *remark, t team) truth {
	return min(h.member(r.by, t, h.teamKnown[t], h.now()), max(maybe, h.member(r.by, t, r.at, h.now())))
}

func (h *history) barred(who person, pull int, c *commit) truth {
	if who == h.authors[pull] || c != nil && c.by(who) {
		return yes
	}
	return min(maybe, is(h.everHad(pull, func(c *commit) bool { return c.by(who) })))
}

// lasts says whether terms stayed in force. They end for good in a quiet frame that has others.
func (h *history) lasts(t terms, pull int, q question, from, to int, carrying bool) truth {
	result := yes
	for _, f := range h.frames[from : to+1] {
		now := f.view(pull).terms(q)
		same := now == t || carrying && t.carriesTo(now)
		result = min(result, surely(same && f.pulls[pull].open), is(same || !f.quiet || !f.pulls[pull].open))
	}
	return min(result, not(min(maybe, h.some(reopen, func(r *remark) truth { return is(r.pull == pull && h.end(r) > from && r.at <= to) }))))
}

// accepted says whether an /approve was good when it was judged.
func (h *history) accepted(r *remark) truth {
	d, end := r.decision, h.end(r)
	if !r.latest || d.question == afterwards {
		return no
	}
	return min(
		heard(r), h.member(r.by, d.question.owners(), r.at, end), not(h.barred(r.by, r.pull, d.head)),
		h.lasts(d.terms, d.pull, d.question, d.posted, r.at-1, false), max(maybe, h.lasts(d.terms, d.pull, d.question, d.posted, end, false)),
		h.inTime(r, d), surely(r.scope == nil || h.standing && d.question == medium && !strings.Contains(d.files, doomedFile)),
	)
}

// inTime allows that a decision which was once answered may not have expired.
func (h *history) inTime(r *remark, d *decision) truth {
	answered := slices.ContainsFunc(h.remarks, func(earlier *remark) bool {
		return earlier.at < r.at && (earlier.verb == approve || earlier.verb == review) && (earlier.pull == r.pull || earlier.scope != nil)
	})
	return max(h.over(r.at, h.end(r), func(f frame) bool { return f.time.Before(d.expires) }), min(maybe, is(answered)))
}

func (h *history) withdrawn(a *remark, q question) truth {
	return max(
		h.some(retract, func(r *remark) truth { return min(is(r.target == a), heard(r)) }),
		// Without its webhook, an edited comment grants only if it was read before the edit.
		h.some(annotate, func(r *remark) truth { return min(maybe, is(r.target == a && (a.judged == 0 || a.judged >= r.at))) }),
		h.some(revoke, func(r *remark) truth {
			if r.by != a.by || r.at < a.at || r.decision == nil {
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
func (h *history) keeps(r *remark, given terms, v view, q question) truth {
	holds := min(is(r.pull == v.pull), not(h.withdrawn(r, q)), h.stillMember(r, q.owners()))
	if q == asked {
		return min(holds, not(min(maybe, h.barred(r.by, v.pull, v.head))), surely(h.age(r.at) < validFor))
	}
	holds = min(holds, not(h.barred(r.by, v.pull, v.head)), is(h.age(r.at) < validFor))
	// A commit that passed by break-glass has no decision to carry an approval onwards.
	holds = min(holds, not(min(maybe, h.some(breakGlass, func(g *remark) truth {
		return is(h.carryOver && h.breakGlass && g.pull == v.pull && g.at > r.at && g.commit != given.head)
	}))))
	if given.head == v.head {
		// It may have been carried away and back, and rejected in between.
		return min(holds, not(min(maybe, h.some(reject, func(o *remark) truth { return is(h.carryOver && o.pull == v.pull && o.at > r.at) }))))
	}
	objected := h.some(reject, func(o *remark) truth {
		return min(is(o.pull == v.pull), surely(o.decision == r.decision), max(h.rejects(o), maybe))
	})
	return min(holds, is(h.carryOver && given.carriesTo(v.terms(q))), not(objected), surely(q != low))
}

func (h *history) approves(r *remark, v view, q question) truth {
	d, now := r.decision, v.terms(q)
	if d.question != q || d.pull != v.pull || d.terms != now && (!h.carryOver || !d.carriesTo(now)) {
		return no
	}
	latest := h.latest(v.pull, q)
	replaced := min(is(latest != d), max(is(!h.carryOver), min(maybe, is(latest.head == d.head))))
	return min(h.accepted(r), not(replaced), h.lasts(d.terms, d.pull, q, d.posted, h.now(), h.carryOver), h.keeps(r, d.terms, v, q))
}

// reviews is sure only of a review that follows its question. Any other may count for its commit.
func (h *history) reviews(r *remark, v view, q question) truth {
	if q == asked || r.pull != v.pull {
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

func (h *history) standsFor(r *remark, v view, q question) truth {
	if r.scope == nil || !h.standing || q != medium || h.authors[r.pull] != h.authors[v.pull] || h.age(r.at) > standingFor {
		return no
	}
	if slices.ContainsFunc(v.files(q), func(path string) bool { return path == doomedFile || !strings.HasPrefix(path, r.scope.paths) }) {
		return no
	}
	shared := func(c *commit) bool {
		return slices.ContainsFunc(c.writers, func(who person) bool { return who != h.authors[v.pull] })
	}
	later := h.over(0, h.end(r), func(f frame) bool { return f.pulls[v.pull].head == v.head }) == no
	unrivalled := r.scope.uses == 0 || v.pull != r.pull && len(h.authors) == 2 && h.frames[h.now()].pulls[r.pull].head == r.commit
	undisputed := !slices.ContainsFunc(h.remarks, func(o *remark) bool { return o.verb == reject || o.verb == reopen })
	return min(
		h.accepted(r), not(h.withdrawn(r, q)), h.stillMember(r, platform), not(h.barred(r.by, v.pull, v.head)),
		is(!shared(v.head)), surely(!h.everHad(v.pull, shared)),
		surely(later && unrivalled && undisputed && v.base == r.decision.base), not(min(maybe, h.struck(v))),
	)
}

func (h *history) glassBroken(v view) truth {
	return h.some(breakGlass, func(r *remark) truth {
		if !h.breakGlass || r.commit != v.head {
			return no
		}
		atHead := h.over(r.at, h.end(r), func(f frame) bool { return f.pulls[r.pull].head == r.commit })
		unmoved := h.over(r.at, h.now(), func(f frame) bool {
			return f.pulls[v.pull].open && f.pulls[v.pull].head == v.head && f.pulls[v.pull].base == v.base
		})
		disputed := slices.ContainsFunc(h.remarks, func(o *remark) bool {
			return o.at > r.at && (o.verb == reject || o.verb == revoke && o.by == r.by)
		})
		return min(
			heard(r), h.member(r.by, sre, r.at, h.end(r)), atHead, max(maybe, h.stillMember(r, sre)),
			surely(r.pull == v.pull && unmoved == yes && !disputed && h.age(r.at) < validFor && h.barred(r.by, v.pull, v.head) == no),
		)
	})
}

func (h *history) askAnswered(v view) truth {
	open := h.some(ask, func(r *remark) truth {
		stillOpen := h.over(r.at, h.end(r), func(f frame) bool { return f.pulls[r.pull].open })
		return min(is(r.pull == v.pull), heard(r), stillOpen)
	})
	return max(not(open), h.met(v, asked, ""))
}

func (h *history) rejected(c *commit) truth {
	return h.some(reject, func(r *remark) truth { return min(is(r.commit == c), h.rejects(r)) })
}

// rejects says whether a rejection was an owner's, and has not been lifted.
func (h *history) rejects(r *remark) truth {
	if r.decision == nil {
		return no
	}
	owner := func(t team) truth { return h.member(r.by, t, r.at, h.end(r)) }
	lifted := h.some(reopen, func(o *remark) truth {
		if o.at < r.at || o.by != r.by && o.by != admin {
			return no
		}
		onCommit := h.over(o.at, h.end(o), func(f frame) bool { return f.pulls[o.pull].open && f.pulls[o.pull].head == r.commit })
		exact := o.decision == r.decision && o.latest && o.by != rover && onCommit == yes
		return min(heard(o), is(onCommit != no || o.commit == r.commit), surely(exact))
	})
	return min(heard(r), max(owner(r.decision.question.owners()), min(maybe, max(owner(security), owner(platform)))), not(lifted))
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
			strike := max(is(state.head.denied()), h.some(reject, func(r *remark) truth {
				return min(is(r.commit == state.head && r.decision != nil), surely(!r.mild && r.pull == pull && r.judged != 0 && r.judged <= at && h.rejects(r) == yes))
			}))
			forgiven := slices.ContainsFunc(h.remarks, func(r *remark) bool {
				return (r.verb == approve || r.verb == review) && h.authors[r.pull] == who
			})
			before := h.over(0, at, func(f frame) bool { return f.pulls[v.pull].head != nil }) == no
			result = max(result, min(strike, surely(f.quiet && state.open && before && !forgiven && h.age(0) < strikesFor)))
		}
	}
	return result
}
