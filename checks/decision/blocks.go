package decision

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// InForce reports whether the answer is a rejection, smaller-plan request or
// Request changes that has not been lifted.
func (q *Queue) InForce(a Answer) bool { return a.Verb.Blocks() && !a.Withdrawn && !q.approvedSince(a) }

// approvedSince reports whether whoever requested changes has approved that commit since.
func (q *Queue) approvedSince(review Answer) bool {
	return review.RequestsChanges() && slices.ContainsFunc(q.answers, func(a Answer) bool {
		if a.Verb != command.Approve || !a.By.Is(review.By) || a.Pull != review.Pull || a.Head != review.Head || a.Decision == "" {
			return false
		}
		given := (a.Source == SourceComment || a.Source == SourceReview) && !a.Unconfirmed && !q.Origin(a).Withdrawn
		// A review's id and a comment's share no order, so within one second the order of arrival decides.
		later := review.Precedes(a) || (review.At.Equal(a.At) && review.Comment.ID <= a.AfterReview)
		return given && later && q.aboutFiles(a)
	})
}

// aboutFiles is false for an answer to an /ask, or to a review after the fact.
func (q *Queue) aboutFiles(a Answer) bool {
	d := q.Find(a.Decision)
	return d == nil || d.Kind == plan.KindChange
}

// Blocks returns the blocks in force on a commit, oldest first.
func (q *Queue) Blocks(head pr.SHA) []Answer {
	return q.Broad(func(a Answer) bool { return a.Head == head && q.InForce(a) })
}

// BlocksOn returns the blocks in force on a live decision: those given with its
// id, and those on its commit that name no live decision.
func (q *Queue) BlocksOn(d *Decision) []Answer {
	return q.Broad(func(a Answer) bool {
		if !a.Verb.Blocks() {
			return false
		}
		named := q.Find(a.Decision)
		wholeCommit := d.Kind == plan.KindChange && a.Head == d.Head && (named == nil || (!named.Live() && named.Kind == plan.KindChange))
		return (a.Decision == d.ID || wholeCommit) && q.InForce(a)
	})
}

// Decided reports whether the head needs no question: it is rejected, or passed by
// break-glass. Request changes decides nothing, because its giver can still approve.
func (c Context) Decided(q *Queue) bool {
	return c.BreakGlass(q) != nil || slices.ContainsFunc(q.Blocks(c.Pull.Head), func(a Answer) bool { return !a.RequestsChanges() })
}

// objects reports whether the answer keeps a pull request's later commits from
// passing without a new approval. Any writer can dismiss a review, so a dismissed one still does.
func (q *Queue) objects(a Answer) bool { return q.InForce(a) || (a.RequestsChanges() && a.Withdrawn) }

// Withheld says why earlier answers let nothing in the pull request merge unattended, or returns "".
func (q *Queue) Withheld(pull pr.Pull) plan.Cause {
	var cause plan.Cause
	for _, a := range q.answers {
		if !a.Verb.Blocks() {
			continue
		}
		switch d := q.Find(a.Decision); {
		case d != nil && d.Kind == plan.KindQuestion && a.Head != pull.Head && q.InForce(a):
			// An agent asks before it writes, so the push that follows a no must not pass by itself.
			return plan.CauseAskRefused
		case !q.aboutFiles(a):
		case a.Head == pull.Head && (a.Withdrawn || a.RequestsChanges()),
			a.Head != pull.Head && a.Pull == pull.Number && (!a.Withdrawn || a.RequestsChanges()):
			cause = plan.CauseObjected
		}
	}
	return cause
}
