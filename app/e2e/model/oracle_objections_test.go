package model_test

import "slices"

// This file is the oracle's rules for /reject, /request-smaller-plan and Request changes.

func (r *answer) objects() bool { return r.verb == reject || r.verb == requestChanges }

func (h *history) someObjection(holds func(*answer) truth) truth {
	return max(h.some(reject, holds), h.some(requestChanges, holds))
}

func (h *history) rejected(c *commit) truth {
	return h.someObjection(func(r *answer) truth { return h.holds(r, c) })
}

// holds says whether an objection blocks the commit now.
func (h *history) holds(r *answer, c *commit) truth {
	if stopped := h.stops(r, c); stopped != no {
		return min(stopped, not(h.reopened(r)), not(h.approvedSince(r, c)), not(h.dismissed(r, c)))
	}
	return no
}

// stops says whether an objection blocked the commit, lifted since or not.
func (h *history) stops(r *answer, c *commit) truth {
	if heads := h.heads(r); slices.Contains(heads, c) {
		return min(h.counts(r), surely(len(heads) == 1))
	}
	return no
}

// heads are the commits that an objection may be about. One with no id is about the head when it is judged.
func (h *history) heads(r *answer) []*commit {
	heads := []*commit{r.commit}
	for _, f := range h.frames[r.at : h.end(r)+1] {
		if head := f.pulls[r.pull].head; r.whole && !slices.Contains(heads, head) {
			heads = append(heads, head)
		}
	}
	return heads
}

// counts says whether an objection is an owner's, and reached the App before the merge.
func (h *history) counts(r *answer) truth {
	inTime := min(heard(r), h.over(r.at, h.end(r), func(f frame) bool { return !f.pulls[r.pull].merged }))
	// Once a review is dismissed, only its webhook says that it requested changes.
	if !r.told && h.some(retract, func(o *answer) truth { return is(o.target == r && !judgedBefore(r, o)) }) == yes {
		inTime = min(inTime, maybe)
	}
	return min(inTime, h.fromOwner(r))
}

func (h *history) fromOwner(r *answer) truth {
	owner := func(t team) truth { return h.member(r.by, t, r.at, h.end(r)) }
	if !r.whole {
		return max(owner(r.decision.question.owners()), min(maybe, max(owner(security), owner(platform))))
	}
	owns := func(t team) truth {
		return min(owner(t), h.over(r.at, h.end(r), func(f frame) bool { return f.pulls[r.pull].head.ownedBy(t) }))
	}
	return max(owns(security), owns(platform))
}

// reopened says whether the objection was lifted by its writer's, or an admin's, /reopen.
func (h *history) reopened(r *answer) truth {
	heads := h.heads(r)
	return h.some(reopen, func(o *answer) truth {
		if o.at < r.at || o.by != r.by && o.by != admin {
			return no
		}
		onCommit := h.over(o.at, h.done(o), func(f frame) bool { return f.pulls[o.pull].open && slices.Contains(heads, f.pulls[o.pull].head) })
		namesIt := !r.whole && o.decision == r.decision && o.latest || o.whole && o.pull == r.pull && judgedBefore(r, o)
		// A /reopen lifts nothing if it finds an objection that it cannot be shown to follow.
		overtaken := h.someObjection(func(later *answer) truth {
			return is(later.at > o.at && later.at <= h.done(o) || later.verb == requestChanges && h.sameSecond(later, o))
		})
		confirmed := max(h.proves(o, inBrowser), h.over(o.at, h.end(o), func(f frame) bool { return f.proof != inBrowser }))
		if o.decision != nil && o.decision.proof == inBrowser {
			confirmed = min(confirmed, max(maybe, h.proves(o, inBrowser)))
		}
		exact := namesIt && o.by != mover && onCommit == yes && len(heads) == 1 && overtaken == no
		return min(heard(o), confirmed, is(onCommit != no || slices.Contains(heads, o.commit)), surely(exact))
	})
}

// approvedSince says whether whoever requested changes has approved the commit since.
func (h *history) approvedSince(r *answer, c *commit) truth {
	follows := func(a *answer) truth {
		return min(is(r.verb == requestChanges && a.by == r.by && a.pull == r.pull && a.commit == c && a.at > r.at), surely(!h.sameSecond(a, r)))
	}
	return max(
		h.some(review, func(a *answer) truth { return min(maybe, follows(a), is(h.acceptReviews)) }),
		h.some(approve, func(a *answer) truth {
			if a.decision == nil || follows(a) == no {
				return no
			}
			d := a.decision
			// The App stops following the comment behind a superseded id.
			followed := h.lasts(d.terms, d.pull, d.question, d.posted, h.now(), false) == yes && h.latest(d.pull, d.question) == d
			return min(follows(a), h.accepted(a), max(not(h.withdrawn(a, d.question)), min(maybe, is(!followed))))
		}),
	)
}

func (h *history) dismissed(r *answer, c *commit) truth {
	return h.some(retract, func(o *answer) truth {
		if o.target != r {
			return no
		}
		inPlace := h.over(o.at, max(h.end(o), h.end(r)), func(f frame) bool { return f.pulls[r.pull].open && f.pulls[r.pull].head == c })
		return min(heard(o), surely(inPlace == yes))
	})
}

// endedByDismissal says whether an approval came before the dismissal of an owner's Request changes on the commit.
func (h *history) endedByDismissal(a *answer, c *commit) truth {
	return h.some(retract, func(o *answer) truth {
		if r := o.target; r.verb == requestChanges && r.pull == a.pull && (a.at < o.at || h.sameSecond(a, o)) {
			return min(h.stops(r, c), not(h.approvedSince(r, c)), not(h.reopened(r)), surely(a.at < o.at && (a.commit == c || a.at < r.at)))
		}
		return no
	})
}

// mayBeAskedAgain reports whether a /reopen or a dismissal may have ended a question within those frames.
func (h *history) mayBeAskedAgain(pull int, head *commit, from, to int) bool {
	return slices.ContainsFunc(h.answers, func(r *answer) bool {
		last := h.done(r)
		switch {
		case r.at > to || r.pull != pull && !h.everHad(r.pull, func(c *commit) bool { return c == head }):
			return false
		case r.verb == retract && r.target.verb == requestChanges:
			// A dismissal has no effect while an approval lifts the review, or while its commit is not the head.
			approved := slices.ContainsFunc(h.answers, func(a *answer) bool {
				return (a.verb == approve || a.verb == review) && a.by == r.target.by && a.at > r.target.at && a.at <= last
			})
			if approved || h.stops(r.target, head) != no && h.dismissed(r.target, head) != yes {
				last = h.now() + 1
			}
			return last > from
		default:
			return r.verb == reopen && last > from
		}
	})
}

// withheld says whether an objection keeps the commit from merging unattended.
func (h *history) withheld(v view) truth {
	return h.someObjection(func(r *answer) truth {
		// Whether /reopen clears the record of a Request changes is left open.
		remains := max(not(h.reopened(r)), min(maybe, is(r.verb == requestChanges)))
		return max(h.stops(r, v.head), min(is(r.pull == v.pull), h.counts(r), remains))
	})
}

// objectionStandsIn says whether an objection to any of a pull request's commits has not been lifted by its writer.
func (h *history) objectionStandsIn(pull int) truth {
	return h.someObjection(func(r *answer) truth {
		standing := min(is(r.pull == pull), h.counts(r), not(h.reopened(r)))
		for _, head := range h.heads(r) {
			standing = min(standing, not(h.approvedSince(r, head)))
		}
		return standing
	})
}

// endedByObjection says whether the change that a standing approval was given on has been rejected, even after its merge.
func (h *history) endedByObjection(grant *answer) truth {
	return h.some(reject, func(r *answer) truth {
		if r.pull != grant.pull || !judgedBefore(grant, r) {
			return no
		}
		aboutIt := r.decision == grant.decision || r.whole && slices.Equal(h.heads(r), []*commit{grant.commit})
		return min(is(aboutIt), heard(r), h.fromOwner(r))
	})
}
