package checks

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// Besides a command, three sources can answer a decision. Each offers answers
// that rest on one a person gave; from adopt on, they count like any other.

// adopt records the offered answers that are new and would count.
func (e *evaluation) adopt(d *Decision, offered []Answer) {
	for _, answer := range offered {
		if e.answer(answer.Key) == nil && e.discount(answer, d) == "" {
			e.record(answer, d)
		}
	}
}

func derive(from Answer, source Source, d *Decision) Answer {
	answer := from
	if from.From == "" {
		answer.From, answer.FromDecision = from.Key, from.Decision
	}
	answer.Key = AnswerKey(string(d.ID) + "<" + string(answer.From))
	answer.Source, answer.Scope = source, nil
	answer.Decision, answer.Pull, answer.Head, answer.Base = d.ID, d.Pull, d.Head, d.Base
	return answer
}

// carriedTo offers the approvals of the same change before the push.
func (e *evaluation) carriedTo(d *Decision, sameChange []DecisionID) []Answer {
	var offered []Answer
	for _, id := range sameChange {
		old := e.decision(id)
		blocked := slices.ContainsFunc(e.Answers, func(a Answer) bool { return a.Blocks() && a.Head == old.Head && !e.besideIt(a, old) })
		if !d.Requirements.CarryOver || blocked || (d.Riders != "" && d.Riders != old.Riders) {
			continue
		}
		for _, answer := range e.answersTo(id) {
			if answer.Verb == Approve && answer.Source != SourceStanding {
				offered = append(offered, derive(answer, SourceCarried, d))
			}
		}
	}
	return offered
}

// besideIt reports whether a block was given on another decision of the same
// comment. That one is asked again, so carrying this one gets round nothing.
func (e *evaluation) besideIt(block Answer, d *Decision) bool {
	other := e.decision(block.Decision)
	return other != nil && other.ID != d.ID && other.Ended == EndedByPush && other.Posted.CommentID == d.Posted.CommentID
}

// reviewsFor offers the approving reviews of the decision's commit.
func (e *evaluation) reviewsFor(d *Decision) []Answer {
	r := d.Requirements
	// A token can submit a review, so none stands in for the browser.
	if !r.AcceptReviews || r.Confirm == policy.ConfirmBrowser {
		return nil
	}
	var offered []Answer
	for _, review := range e.answersTo("") {
		if review.Source == SourceReview && review.Pull == d.Pull && review.Head == d.Head && review.Base == d.Base &&
			review.At.After(e.Memory.ReviewsAfter) && (review.Note != "" || !r.RequireNote) &&
			(d.Status != StatusExpired || review.At.Before(d.ExpiresAt)) {
			offered = append(offered, derive(review, SourceReview, d))
		}
	}
	return offered
}

// standingFor offers the standing approvals that cover a new decision, no more
// of them than it needs, so that none loses a use for nothing.
func (e *evaluation) standingFor(d *Decision) []Answer {
	if d.Requirements.StandingMax == 0 || !d.suitsStanding() || e.contested() {
		return nil
	}
	var offered []Answer
	var granters People
	for _, grant := range e.answersWhere(func(a Answer) bool { return a.Scope != nil }) {
		if granters.Has(grant.By) || len(granters) == d.Requirements.Approvals || !e.covers(grant, d) {
			continue
		}
		answer := derive(grant, SourceStanding, d)
		answer.At = e.now
		if e.discount(answer, d) == "" {
			granters, offered = granters.With(grant.By), append(offered, answer)
		}
	}
	return offered
}

// contested reports whether someone has called for a person to look at this
// pull request, so that a push cannot get round a rejection.
func (e *evaluation) contested() bool {
	return e.Memory.Reopened == e.Pull.Head || e.authorStruckOut() || e.objectedTo()
}

// objectedTo reports whether a block stands on any commit of this pull request.
func (e *evaluation) objectedTo() bool {
	return slices.ContainsFunc(e.Answers, func(a Answer) bool { return a.Blocks() && a.Pull == e.Pull.Number })
}

func (n Need) suitsStanding() bool {
	return n.Kind == KindChange && n.Risk == policy.Medium && n.Cause == "" &&
		!slices.ContainsFunc(n.Files, func(f policy.FileRisk) bool {
			return f.Operation == policy.Delete || f.Has(policy.RuleUnscanned)
		})
}

func (e *evaluation) covers(grant Answer, d *Decision) bool {
	scope, uses := grant.Scope, e.Uses[grant.Key]
	if !e.writtenOnlyBy(scope.Author.Is) || (scope.Uses > 0 && len(uses) >= scope.Uses && !slices.Contains(uses, d.Pull)) {
		return false
	}
	inScope := make(map[string]bool, len(scope.Files))
	for _, path := range scope.Files {
		inScope[path] = true
	}
	var patterns []policy.Pattern
	for _, text := range scope.Patterns {
		if pattern, err := policy.ParsePattern(text); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	outside := func(path string) bool {
		return !inScope[path] && !slices.ContainsFunc(patterns, func(p policy.Pattern) bool { return p.Match(path) })
	}
	return !slices.ContainsFunc(slices.Concat(d.Files, e.plan.riders), func(f policy.FileRisk) bool { return slices.ContainsFunc(f.Paths(), outside) })
}
