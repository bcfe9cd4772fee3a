package checks

import (
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

// answerEach applies /approve, /reject, /request-smaller-plan or /revoke to each id.
func (e *evaluation) answerEach(r Submission, c Command) []Refusal {
	if len(c.IDs) == 0 {
		return []Refusal{{Reason: ReasonNoID}}
	}
	outcomes := make([]Refusal, len(c.IDs))
	for i, id := range c.IDs {
		switch d := e.decision(id); {
		case d == nil:
			outcomes[i].Reason = ReasonUnknownID
		case c.Verb == Approve:
			outcomes[i] = e.approve(r, c, d)
		case c.Verb == Revoke:
			outcomes[i] = e.revoke(r, d)
		default:
			outcomes[i] = e.block(r, c, d)
		}
		outcomes[i].ID = id
	}
	return outcomes
}

func (e *evaluation) approve(r Submission, c Command, d *Decision) Refusal {
	if d.Ended != "" {
		return Refusal{Reason: ReasonSuperseded}
	}
	standing, ineligible := e.standing(d), e.ineligible(r.Author, d.Need)
	switch {
	case !e.answerable(d):
		return Refusal{Reason: ReasonClosed}
	case ineligible != "":
		return Refusal{Reason: ineligible, Owners: standing.Approvers.Owners}
	case r.ViaApp:
		return Refusal{Reason: ReasonViaApp}
	case !r.follows(d):
		return Refusal{Reason: ReasonTooEarly}
	case !strings.HasPrefix(string(d.Head), c.SHA) && (d.Kind != KindQuestion || !strings.HasPrefix(string(e.Pull.Head), c.SHA)):
		return Refusal{Reason: ReasonWrongSHA, Commit: d.Head}
	case standing.Block != nil:
		return Refusal{Reason: ReasonBlocked, Owners: handles(People{standing.Block.By})}
	case standing.Status == StatusExpired && !r.At.Before(d.ExpiresAt):
		return Refusal{Reason: ReasonExpired}
	case d.Requirements.RequireNote && c.Note == "":
		return Refusal{Reason: ReasonNoteRequired}
	case e.revoked(r, d.ID):
		return Refusal{Reason: ReasonWithdrawn}
	}
	answer := e.answerFrom(r, Approve, d.ID)
	scope, refusal := e.scope(r, c, d)
	if refusal.Reason != "" {
		return refusal
	}
	answer.Note, answer.Scope, answer.Unconfirmed = c.Note, scope, d.Requirements.Confirm == policy.ConfirmBrowser
	e.record(answer, d)
	if answer.Unconfirmed {
		return Refusal{Reason: ReasonUnconfirmed}
	}
	return Refusal{}
}

// follows reports whether the remark was written after the decision was posted.
// Within that second, a review has no id to compare with the comment's. But one
// older than the decision was in the thread when that was read, and was refused then.
func (r Submission) follows(d *Decision) bool {
	switch posted := d.Posted; {
	case posted.CommentID == 0:
		return false
	case r.Ref.Kind != IssueComment && r.At.Equal(posted.At):
		return r.Commit == "" || r.Commit == d.Head
	default:
		return precedes(posted.At, CommentRef{IssueComment, posted.CommentID}, r.At, r.Ref)
	}
}

// scope reads the options that make an approval a standing one.
func (e *evaluation) scope(r Submission, c Command, d *Decision) (*Scope, Refusal) {
	switch {
	case c.BadOption != "":
		return nil, Refusal{Reason: ReasonBadOption, Text: c.BadOption}
	case c.For == 0 && (c.Uses > 0 || len(c.Paths) > 0):
		return nil, Refusal{Reason: ReasonBadOption, Text: "--for"}
	case c.For == 0:
		return nil, Refusal{}
	case d.Kind == KindChange && d.Requirements.StandingMax == 0:
		return nil, Refusal{Reason: ReasonStandingOff}
	case !d.suitsStanding():
		return nil, Refusal{Reason: ReasonStandingScope}
	case c.For > d.Requirements.StandingMax:
		return nil, Refusal{Reason: ReasonStandingLong, Max: d.Requirements.StandingMax}
	}
	scope := &Scope{Author: e.Pull.Author, Until: r.At.Add(c.For), Patterns: c.Paths, Uses: c.Uses}
	if len(c.Paths) == 0 {
		scope.Files = paths(d.Files)
	}
	return scope, Refusal{}
}

// block records a rejection or smaller-plan request, which any id of a commit can carry.
func (e *evaluation) block(r Submission, c Command, d *Decision) Refusal {
	if reason := e.disowned(r.Author, d.Need); reason != "" {
		return Refusal{Reason: reason, Owners: e.panel(d.Need).Owners}
	}
	// The check shows an id before its comment does, and objecting early is safe.
	if r.At.Before(d.Posted.At) && r.At.Before(d.AskedAt.Truncate(time.Second)) {
		return Refusal{Reason: ReasonTooEarly}
	}
	answer := e.answerFrom(r, c.Verb, d.ID)
	answer.Note = c.Note
	if d.Kind != KindQuestion {
		answer.Head = d.Head
	}
	e.record(answer, d)
	// A standing approval does not outlive the objection to the change it was given on.
	e.withdraw(func(a Answer) bool { return a.Decision == d.ID && a.Scope != nil })
	if answer.Head != e.Pull.Head && d.Kind == KindChange {
		return Refusal{Reason: ReasonOldCommit}
	}
	return Refusal{}
}

// hearReview takes an approving review as an answer to its commit where the
// contract allows, and otherwise tells an owner what to type.
func (e *evaluation) hearReview(r Submission) []Refusal {
	// GitHub can move a review to a later commit, so one found without its webhook
	// counts only if it is newer than the head.
	trusted := !r.found() || (r.Commit == e.Pull.Head && r.At.After(e.Memory.HeadSince))
	if trusted && r.Commit != "" && !r.ViaApp && e.Contracts.acceptsReviews() && e.access(r.Author) >= Write {
		review := e.answerFrom(r, Approve, "")
		review.Source, review.Head = SourceReview, r.Commit
		if comment := e.thread[r.Ref]; comment != nil && !comment.Edited {
			review.Note = note(comment.Body)
		}
		if len(r.Commands) > 0 && review.Note != "" {
			review.Note = r.Commands[0].Note
		}
		revoked := slices.ContainsFunc(e.Decisions, func(d Decision) bool { return d.Kind == KindChange && d.Head == r.Commit && e.revoked(r, d.ID) })
		if e.answer(review.Key) == nil && !revoked && !e.changesRequestedSince(review) {
			e.Answers = append(e.Answers, review)
		}
	}
	for _, d := range e.live() {
		e.adopt(d, e.reviewsFor(d))
		standing := e.standing(d)
		answered := slices.ContainsFunc(standing.Approvals, func(a Answer) bool { return a.By.Is(r.Author) })
		if d.Kind == KindChange && e.answerable(d) && standing.Status == StatusWaiting && !answered && e.ineligible(r.Author, d.Need) == "" {
			reason := ReasonReviewOnly
			if d.Requirements.AcceptReviews {
				reason = ReasonReviewUnfit
			}
			return []Refusal{{Verb: Approve, Reason: reason, ID: d.ID}}
		}
	}
	return nil
}

func (e *evaluation) answerFrom(r Submission, verb Verb, id DecisionID) Answer {
	return Answer{
		Key: AnswerKey(r.Ref.String() + "/" + string(verb) + "/" + string(id)), Verb: verb, Source: SourceComment,
		By: r.Author, At: r.At, Decision: id, Pull: e.Pull.Number, Head: e.Pull.Head, Base: e.Pull.Base, Comment: r.Ref,
	}
}

// record keeps an answer and logs it. The decision is nil for an answer to the whole commit.
func (e *evaluation) record(a Answer, d *Decision) {
	if e.answer(a.Key) != nil {
		return
	}
	a.SelfApproved = d != nil && a.Verb == Approve && e.panel(d.Need).Tier == TierSelf
	e.Answers = append(e.Answers, a)
	if !a.Unconfirmed {
		e.logAnswer(map[Verb]EventKind{Approve: EventApproved, Reject: EventRejected, SmallerPlan: EventSmallerPlan}[a.Verb], a)
	}
}
