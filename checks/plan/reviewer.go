package plan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// The causes that concern the reviewer. Need.Reviewer says more.
const (
	CauseReviewerAsked  Cause = "reviewer_asked"
	CauseReviewerFailed Cause = "reviewer_failed"
	CauseNoWriteAccess  Cause = "no_write_access"
)

// UseReviewer reports whether any of them has an entry with reviewer: true.
func (c Contracts) UseReviewer() bool {
	return slices.ContainsFunc(c.Assessments, func(a Assessment) bool {
		return slices.ContainsFunc(a.Contract.AutoApprove, func(entry policy.AutoApproval) bool { return entry.Reviewer })
	})
}

// withReviewer is withNeeds for contracts that use the reviewer. Where it is not
// needed, or withholds, the plan is the one that they would give without its entries.
func (p Plan) withReviewer() Plan {
	in := p.in
	relying, obstacles := p.relyingOnReviewer()
	request := in.reviewerRequest(relying)
	ask := in.Reviewer.FirstAsk(request.Diff)
	if len(relying) == 0 {
		if ask.Result != "" {
			p.in.Withheld = cmp.Or(in.Withheld, CauseReviewerAsked)
		}
		p = p.withNeeds()
		p.explain(obstacles)
		for i, need := range p.Needs {
			if need.Cause == CauseReviewerAsked {
				p.Needs[i].Reviewer, p.Reviewer.Answer = ask, ask
			}
		}
		return p
	}
	if ask.Result != "" {
		return p.withheldByReviewer(ask, CauseReviewerAsked)
	}
	if !in.Forecast {
		byWriters, uses := in.Reviewer.ByWriters(in.Authors, in.Facts)
		if p.Uses = pr.Join(p.Uses, uses); !byWriters {
			return p.withheldByReviewer(opinion.Answer{Result: opinion.NoWriteAccess}, CauseNoWriteAccess)
		}
	}

	passed := p.supposingPass(relying)
	if len(passed.Needs) > 0 {
		return passed
	}
	status := in.Reviewer.Status(request, passed.waitBeforeReviewer(), in.Now)
	if status.Withholds() {
		return p.withheldByReviewer(status.Answer, CauseReviewerFailed)
	}
	passed.NeedsReviewer, passed.Reviewer, passed.NextLook = true, status, pr.Soonest(in.Now, passed.NextLook, status.NextLook)
	return passed
}

// relyingOnReviewer returns the contracts that pass the files only by an entry with the reviewer.
// It returns none, and what stops the files, if any contract asks for a person even then.
func (p Plan) relyingOnReviewer() (relying []*policy.Contract, obstacles []policy.Obstacle) {
	asks := func(own contractPlan) bool { return len(own.needs)+len(own.unlisted) > 0 }
	stopped := false
	for _, assessment := range p.in.Contracts.Assessments {
		if !asks(p.forContract(assessment)) {
			continue
		}
		with := p
		with.in.reviewed = []*policy.Contract{assessment.Contract}
		own := with.forContract(assessment)
		relying, obstacles, stopped = append(relying, assessment.Contract), append(obstacles, own.obstacles...), stopped || asks(own)
	}
	if stopped {
		return nil, obstacles
	}
	return relying, nil
}

// reviewerRequest names the diff by its blobs, so it stays the same through a rebase that leaves these files alone.
func (in Input) reviewerRequest(contracts []*policy.Contract) opinion.Request {
	words, hash := opinion.WordsOf(contracts...), sha256.New()
	writeParts(hash, fmt.Sprintf("%q", words))
	writeFiles(hash, in.Contracts.Assessments[0].Files)
	return opinion.Request{Diff: fmt.Sprintf("%x", hash.Sum(nil)), Words: words}
}

// supposingPass plans as if the reviewer had passed the change. Strikes, an objection
// or CI can still call for an owner, and the reviewer is then asked under no contract.
func (p Plan) supposingPass(relying []*policy.Contract) Plan {
	p.in.reviewed = relying
	passed := p.withNeeds()
	if len(passed.Needs) == 0 {
		return passed
	}
	p.in.Withheld = passed.Needs[0].Cause
	asked := p.withNeeds()
	asked.Wait, asked.Uses, asked.NextLook = passed.Wait, passed.Uses, passed.NextLook
	return asked
}

func (p Plan) waitBeforeReviewer() opinion.Wait {
	switch {
	case p.in.Forecast:
		return opinion.NotAsked
	case p.in.Pull.Draft:
		return opinion.ForReady // an Ask about unfinished work would hold for the finished work too
	case len(p.Checks) > 0:
		return opinion.ForChecks
	default:
		return ""
	}
}

func (p Plan) withheldByReviewer(answer opinion.Answer, cause Cause) Plan {
	p = p.withNeeds()
	p.Reviewer.Answer = answer
	for i, planned := range p.Needs {
		need := planned.Need
		if need.Cause, need.Reviewer = cmp.Or(need.Cause, cause), answer; cause != CauseNoWriteAccess {
			// The author had no reason to write a packet, and the other entries' limits are not why an owner is asked.
			need.Requirements.Packet, need.Obstacles = nil, nil
		}
		p.Needs[i] = Planned{need, p.in.fingerprint(need)}
	}
	return p
}
