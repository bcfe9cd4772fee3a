package answer

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// applyEdits withdraws the approvals whose comment no longer gives them, and the
// Request changes that were dismissed. It returns the facts that it used.
func (r *run) applyEdits() pr.Wanted {
	var uses []pr.Wanted
	gone, inUse := map[decision.AnswerKey]bool{}, r.inUse(r.Queue)
	for _, a := range r.Queue.Answers() {
		if a.Verb == command.Approve && !a.Withdrawn && a.From == "" && a.Pull == r.Pull.Number && inUse[a.Key] {
			if gone[a.Key] = r.editedAway(a); !gone[a.Key] {
				gone[a.Key], uses = !stillGiven(a, r.Comments.Current(a.Comment)), append(uses, r.Comments.ToFetch(a.Comment))
			}
		}
	}
	r.Queue.Withdraw(r.Context, func(a decision.Answer) bool { return gone[a.Key] })

	for _, block := range r.Queue.Blocks(r.Pull.Head) {
		if block.RequestsChanges() && block.Pull == r.Pull.Number && r.Pull.State == pr.Open && r.dismissed(block.Comment) {
			r.withdrawBlock(block, pr.Person{})
			r.askAgain(pr.Person{}, "")
		}
	}
	return pr.Join(uses...)
}

// inUse returns the answers that can still affect anything, themselves or through one that rests on them.
func (in Input) inUse(q *decision.Queue) map[decision.AnswerKey]bool {
	used := map[decision.AnswerKey]bool{}
	for _, a := range q.Answers() {
		applies := in.Pull.State == pr.Open && a.Head == in.Pull.Head
		if d := q.Find(a.Decision); d != nil {
			// One superseded by a push may be about to be carried.
			applies = in.Answerable(d) && (d.Live() || slices.Contains(q.Pushed, d.ID))
		}
		if applies || (a.Scope != nil && in.Now.Before(a.Scope.Until)) {
			used[a.Key], used[a.From] = true, true
		}
	}
	return used
}

func (in Input) dismissed(review pr.CommentRef) bool {
	current := in.Comments.Fetched(review)
	return (current != nil && current.Review == pr.ReviewDismissed) ||
		slices.ContainsFunc(in.Signals.Edits, func(e command.Edit) bool { return e.Ref == review && e.Dismissed })
}

// changesRequestedSince reports whether the reviewer has changed their mind.
func (in Input) changesRequestedSince(review decision.Answer) bool {
	later := func(state pr.ReviewState, by pr.Person, at time.Time, ref pr.CommentRef) bool {
		return state == pr.ReviewChanges && by.Is(review.By) && !pr.Precedes(at, ref, review.At, review.Comment)
	}
	return slices.ContainsFunc(in.Signals.Submissions, func(s command.Submission) bool { return later(s.Review, s.Author, s.At, s.Ref) }) ||
		slices.ContainsFunc(in.Comments.Thread, func(c pr.Comment) bool { return later(c.Review, c.Author, c.CreatedAt, c.Ref) })
}

// editedAway reports whether a webhook has shown the approval to be taken back.
func (in Input) editedAway(a decision.Answer) bool {
	if a.Source == decision.SourceReview {
		return in.changesRequestedSince(a) || in.dismissed(a.Comment)
	}
	return slices.ContainsFunc(in.Signals.Edits, func(e command.Edit) bool {
		return e.Ref == a.Comment && (e.Deleted || e.Dismissed || !gives(e.Commands, a))
	})
}

func stillGiven(a decision.Answer, comment *pr.Comment) bool {
	if comment == nil || comment.Review == pr.ReviewDismissed {
		return false
	}
	return a.Source == decision.SourceReview || gives(command.Parse(comment.Body), a)
}

func gives(commands []command.Command, a decision.Answer) bool {
	return slices.ContainsFunc(commands, func(c command.Command) bool {
		if a.Source == decision.SourceBreakGlass {
			return c.Fault == "" && c.Verb == command.BreakGlass
		}
		return c.Fault == "" && c.Verb == command.Approve && c.Names(a.Decision) && (a.Scope == nil || c.For > 0)
	})
}

// MayObject reports whether a stored signal that no evaluation has dealt with may
// take a green away. It needs no read, so it works while GitHub cannot be read.
func MayObject(q *decision.Queue, head pr.SHA, memory Memory, signals Signals) bool {
	in := Input{Signals: signals}
	return slices.ContainsFunc(memory.Unjudged(signals, nil), func(s command.Submission) bool { return s.Objects() && !s.Author.Bot }) ||
		slices.ContainsFunc(q.Answers(), func(a decision.Answer) bool {
			return a.Verb == command.Approve && !a.Withdrawn && a.Head == head && in.editedAway(q.Origin(a))
		})
}
