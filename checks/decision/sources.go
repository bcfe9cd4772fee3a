package decision

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Besides a command, three sources can answer a decision. This file finds the
// approvals that are about the decision; WhyUncounted says whether each counts.

// derive returns an answer to the decision that rests on one that a person gave.
func derive(from Answer, source Source, d *Decision) Answer {
	a := from
	if from.From == "" {
		a.From, a.FromDecision = from.Key, from.Decision
	}
	a.Key = AnswerKey(string(d.ID) + "<" + string(a.From))
	a.Source, a.Scope = source, nil
	a.Decision, a.Pull, a.Head, a.Base = d.ID, d.Pull, d.Head, d.Base
	return a
}

// adopt records a derived answer if it is new and counts, and reports whether it did.
func (q *Queue) adopt(c Context, a Answer, d *Decision) bool {
	counts := q.Answer(a.Key) == nil && c.WhyUncounted(q, a, d) == ""
	if counts {
		q.Record(c, a)
	}
	return counts
}

// AdoptReviews applies the approving reviews of the decision's commit to it.
func (q *Queue) AdoptReviews(c Context, d *Decision) {
	for _, review := range q.Broad(func(a Answer) bool { return a.isApprovingReviewOf(d) }) {
		q.adopt(c, derive(review, SourceReview, d), d)
	}
}

func (a Answer) isApprovingReviewOf(d *Decision) bool {
	return a.Source == SourceReview && a.Verb == command.Approve && a.From == "" && a.Pull == d.Pull && a.Head == d.Head && a.Base == d.Base
}

// carried returns the approvals of the same change before the push.
func (q *Queue) carried(d, before *Decision) []Answer {
	// A block on another decision of the same comment is asked about again, so carrying this one gets round nothing.
	blocksIt := func(block Answer) bool {
		other := q.Find(block.Decision)
		return other == nil || other.ID == before.ID || other.Ended != EndedByPush || other.Posted.CommentID != before.Posted.CommentID
	}
	if slices.ContainsFunc(q.Blocks(before.Head), blocksIt) || (d.Reserved != "" && d.Reserved != before.Reserved) {
		return nil
	}
	var answers []Answer
	for _, a := range q.AnswersTo(before.ID) {
		if a.Verb == command.Approve && a.Source != SourceStanding {
			answers = append(answers, derive(a, SourceCarried, d))
		}
	}
	return answers
}

// adoptStanding applies the standing approvals that cover a new decision, no more
// of them than it needs, so that none loses a use for nothing.
func (q *Queue) adoptStanding(c Context, d *Decision) {
	var granters pr.People
	for _, grant := range c.standingApprovals(q, d) {
		a := derive(grant, SourceStanding, d)
		a.At = c.Now
		if !granters.Has(grant.By) && !c.Rights(q).Enough(granters, d.Need) && q.adopt(c, a, d) {
			granters = granters.With(grant.By)
		}
	}
}

// standingApprovals returns those that cover the decision. None does once someone has called for a person to look.
func (c Context) standingApprovals(q *Queue, d *Decision) []Answer {
	if d.Requirements.StandingMax == 0 || !d.SuitsStanding() || q.Reopened == c.Pull.Head || c.Plan.AtStrikeLimit() {
		return nil
	}
	return q.Broad(func(grant Answer) bool {
		scope, uses := grant.Scope, q.Covered[grant.Key]
		return scope != nil && c.Authors.AllAre(scope.Author.Is) && (scope.Uses == 0 || len(uses) < scope.Uses || slices.Contains(uses, d.Pull)) &&
			scope.covers(slices.Concat(d.Files, c.Plan.Reserved))
	})
}

// SuitsStanding reports whether a standing approval can be given on the decision, or cover it.
func (d *Decision) SuitsStanding() bool {
	return d.Kind == plan.KindChange && d.Risk == policy.Medium && d.Cause == "" &&
		!slices.ContainsFunc(d.Files, func(f policy.FileRisk) bool { return f.Operation == policy.Delete || f.Has(policy.RuleUnscanned) })
}

func (s *Scope) covers(files []policy.FileRisk) bool {
	listed := make(map[string]bool, len(s.Files))
	for _, path := range s.Files {
		listed[path] = true
	}
	var patterns []policy.Pattern
	for _, text := range s.Patterns {
		if pattern, err := policy.ParsePattern(text); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	outside := func(path string) bool {
		return !listed[path] && !slices.ContainsFunc(patterns, func(p policy.Pattern) bool { return p.Match(path) })
	}
	return !slices.ContainsFunc(files, func(f policy.FileRisk) bool { return slices.ContainsFunc(f.Paths(), outside) })
}
