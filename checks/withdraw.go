package checks

import (
	"slices"
	"time"
)

// revoke withdraws the person's approval of a decision, with all that rests on it.
func (e *evaluation) revoke(r Submission, d *Decision) Refusal {
	if e.access(r.Author) >= Write {
		e.Memory.Revocations = append(e.Memory.Revocations, Revocation{d.ID, r.Author, r.At, r.Ref})
	}
	origins := map[AnswerKey]bool{}
	// A review of its commit that does not count now could come to count later.
	answers := func(a Answer) bool {
		return a.Decision == d.ID || (a.Source == SourceReview && a.From == "" && a.Head == d.Head && d.Kind == KindChange)
	}
	for _, a := range e.answersWhere(answers) {
		if origin := e.origin(a); a.By.Is(r.Author) && !precedes(r.At, r.Ref, origin.At, origin.Comment) {
			origins[origin.Key] = true
		}
	}
	if !e.withdraw(func(a Answer) bool { return origins[a.Key] }) {
		return Refusal{Reason: ReasonNothingToRevoke}
	}
	return Refusal{}
}

// revoked reports whether a /revoke written after this approval arrived before it.
func (e *evaluation) revoked(r Submission, id DecisionID) bool {
	return slices.ContainsFunc(e.Memory.Revocations, func(v Revocation) bool {
		return v.Decision == id && v.By.Is(r.Author) && !precedes(v.At, v.Comment, r.At, r.Ref)
	})
}

// withdraw takes back the matching approvals that people gave, and reports
// whether there were any. Those derived from them stop counting with them.
func (e *evaluation) withdraw(matches func(Answer) bool) bool {
	found := false
	for i, a := range e.Answers {
		if a.Verb == Approve && !a.Withdrawn && a.From == "" && matches(a) {
			e.Answers[i].Withdrawn, found = true, true
			e.logAnswer(EventWithdrawn, a)
		}
	}
	return found
}

// applyAmendments withdraws approvals whose comment no longer gives them, and
// completes those confirmed in the browser.
func (e *evaluation) applyAmendments() {
	e.withdraw(func(a Answer) bool {
		return a.Pull == e.Pull.Number && e.inUse(a) && (e.amendedAway(a) || !stillGiven(a, e.current(a.Comment)))
	})
	for i, a := range e.Answers {
		if a.Unconfirmed && !a.Withdrawn && e.confirmedInTime(a) {
			e.Answers[i].Unconfirmed = false
			e.logAnswer(EventConfirmed, a)
			e.logAnswer(EventApproved, a)
		}
	}
}

func (e *evaluation) confirmedInTime(a Answer) bool {
	d := e.decision(a.Decision)
	return d != nil && d.Ended == "" && slices.ContainsFunc(e.Signals.Confirmations, func(c Confirmation) bool {
		return c.Answer == a.Key && c.By.Is(a.By) && (c.At.Before(d.ExpiresAt) || d.Status == StatusApproved)
	})
}

// inUse reports whether an approval can still bear on anything.
func (e *evaluation) inUse(a Answer) bool {
	if a.Scope != nil && e.now.Before(a.Scope.Until) {
		return true
	}
	return slices.ContainsFunc(e.Answers, func(use Answer) bool {
		if use.Key != a.Key && use.From != a.Key {
			return false
		}
		d := e.decision(use.Decision)
		if d == nil {
			return e.Pull.State == Open && use.Head == e.Pull.Head
		}
		// One superseded by a push may be about to be carried.
		return e.answerable(d) && (d.Ended == "" || slices.Contains(e.Memory.Pushed, d.ID))
	})
}

// changesRequestedSince reports whether the reviewer has changed their mind.
func (e *evaluation) changesRequestedSince(review Answer) bool {
	later := func(state ReviewState, by Person, at time.Time, ref CommentRef) bool {
		return state == ReviewChanges && by.Is(review.By) && !precedes(at, ref, review.At, review.Comment)
	}
	return slices.ContainsFunc(e.Signals.Submissions, func(r Submission) bool { return later(r.Review, r.Author, r.At, r.Ref) }) ||
		slices.ContainsFunc(e.Thread.Comments, func(c Comment) bool { return later(c.Review, c.Author, c.CreatedAt, c.Ref) })
}

func (e *evaluation) amendedAway(a Answer) bool {
	if a.Source == SourceReview && e.changesRequestedSince(a) {
		return true
	}
	return slices.ContainsFunc(e.Signals.Edits, func(m Edit) bool {
		if m.Ref != a.Comment {
			return false
		}
		if a.Source == SourceReview {
			return m.Dismissed
		}
		return m.Deleted || m.Dismissed || !gives(m.Commands, a)
	})
}

func stillGiven(a Answer, comment *Comment) bool {
	if comment == nil || comment.Review == ReviewDismissed {
		return false
	}
	return a.Source == SourceReview || gives(ParseCommands(comment.Body), a)
}

func gives(commands []Command, a Answer) bool {
	return slices.ContainsFunc(commands, func(c Command) bool {
		if a.Source == SourceBreakGlass {
			return c.Verb == BreakGlass
		}
		return c.Verb == Approve && slices.Contains(c.IDs, a.Decision) && (a.Scope == nil || c.For > 0)
	})
}
