package answer

import (
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Replies to people without write access, for each pull request.
const (
	repliesPerOutsider = 2
	repliesToOutsiders = 6
	repliesToAuthor    = 20
)

// nearMiss answers text that was meant as a command, unless its writer was more likely talking about one.
func (in Input) nearMiss(s command.Submission, c command.Command) []command.Refusal {
	mayGive := in.Facts.Access[s.Author.Handle().Key()] >= pr.Write
	if s.Author.Is(in.Pull.Author) {
		mayGive = c.Verb == command.Reopen || c.Verb == command.Recheck || c.Verb == command.BreakGlass
	}
	if s.Author.Bot || (!mayGive && c.Fault == command.ReasonMisplaced) {
		return nil
	}
	refusal := command.Refusal{Reason: c.Fault}
	if len(c.IDs) == 1 {
		refusal.ID = c.IDs[0]
	}
	return []command.Refusal{refusal}
}

// reply logs the refusals, and answers them in one comment.
func (r *run) reply(to pr.Person, refusals []command.Refusal) {
	if len(refusals) == 0 {
		return
	}
	if r.Rights(r.Queue).Access(to) < pr.Write {
		if !r.Memory.mayReplyToOutsider(to, r.Pull.Author) {
			return
		}
		r.Memory.Outsiders = append(r.Memory.Outsiders, to)
	}
	for _, refusal := range refusals {
		if refusal.Reason != command.ReasonUnconfirmed {
			r.Queue.Events = append(r.Queue.Events, decision.Event{
				Kind: decision.EventRefused, Head: r.Pull.Head, Actor: to, Decision: refusal.ID, Reason: refusal.Reason,
			})
		}
	}
	r.Replies = append(r.Replies, command.Reply{To: to, Refusals: refusals})
}

func (m Memory) mayReplyToOutsider(p, author pr.Person) bool {
	theirs, strangers := 0, 0
	for _, other := range m.Outsiders {
		if other.Is(p) {
			theirs++
		}
		if !other.Is(author) {
			strangers++
		}
	}
	if p.Is(author) {
		return theirs < repliesToAuthor
	}
	return theirs < repliesPerOutsider && strangers < repliesToOutsiders
}
