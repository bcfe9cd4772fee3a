// Package verdict says whether a commit may merge. It is red unless every file has a ground to pass.
package verdict

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Conclusion is a completed check run's result.
type Conclusion string

// The conclusions. Neutral passes branch protection, so only a preview has it.
const (
	Success        Conclusion = "success"
	ActionRequired Conclusion = "action_required"
	Failure        Conclusion = "failure"
	Neutral        Conclusion = "neutral"
)

// Verdict is the answer for one commit, with its reasons as data.
type Verdict struct {
	Check    plan.CheckName
	Language policy.Language
	Pull     int
	Head     pr.SHA
	Base     string

	Risk    policy.Risk
	Outcome pr.Outcome
	Preview plan.Preview
	// Floor is set when the organization's contract binds as well.
	Floor bool
	// Files have the highest risk first.
	Files []plan.File

	// Decisions are the live ones; while Hold is set, drafts are among them.
	Decisions     []decision.Decision
	Hold          decision.Hold
	MissingPacket []policy.Field
	PacketFaults  []policy.AnswerFault
	// Blocks hold for this commit, wherever they were given.
	Blocks []decision.Answer
	// RequiredChecks are those about CI that have not passed yet.
	RequiredChecks []ci.Check
	Reviewer       opinion.Status
	// BreakGlass is the /break-glass that passes this commit.
	BreakGlass *decision.Answer
	// Unjudged are the rules that a forecast had to leave out.
	Unjudged []plan.Unjudged
	// Fault is set for InvalidContract.
	Fault *plan.Fault
}

// Conclusion is what the check run says.
func (v Verdict) Conclusion() Conclusion {
	switch {
	case v.Preview != "":
		return Neutral
	case v.Outcome.Passes():
		return Success
	case v.Outcome == pr.NeedsApproval || v.Outcome == pr.WaitingForChecks:
		return ActionRequired
	default:
		return Failure
	}
}

// OtherBlocks are the blocks on the commit that no live decision shows.
func (v Verdict) OtherBlocks() []decision.Answer {
	return slices.DeleteFunc(slices.Clone(v.Blocks), func(block decision.Answer) bool {
		return slices.ContainsFunc(v.Decisions, func(d decision.Decision) bool { return d.Block != nil && d.Block.Key == block.Key })
	})
}

// Of returns the verdict on the head. A closed pull request's has no outcome, and so does not pass.
func Of(c decision.Context, q *decision.Queue, defaultBranch string) Verdict {
	p := c.Plan
	v := Verdict{
		Check: c.Contracts.CheckName(c.Pull.Base, defaultBranch), Language: c.Contracts.Contract().Language,
		Pull: c.Pull.Number, Head: c.Pull.Head, Base: c.Pull.Base, Preview: c.Contracts.Preview, Floor: c.Contracts.Floor,
		Risk: p.Risk, Files: p.Files, Fault: p.Fault, Unjudged: p.Unjudged, RequiredChecks: p.Checks, Reviewer: p.Reviewer, Blocks: q.Blocks(c.Pull.Head),
	}
	for _, d := range q.Live() {
		v.Decisions = append(v.Decisions, *d)
	}
	if c.Pull.State != pr.Open {
		return v
	}
	if v.BreakGlass = c.BreakGlass(q); !c.Decided(q) {
		v.Hold, v.MissingPacket, v.PacketFaults = c.Hold(q), p.MissingPacket(), p.PacketFaults()
		for _, need := range c.Unasked(q) {
			v.Decisions = append(v.Decisions, c.Draft(need.Need))
		}
	}
	v.Outcome = outcome(v, p, q)
	return v
}

// Forecast returns the verdict before anyone has answered, supposing that CI passes.
func Forecast(c decision.Context, defaultBranch string) Verdict {
	c.Pull.State, c.Pull.Draft, c.Idle = pr.Open, false, false
	v := Of(c, &decision.Queue{}, defaultBranch)
	if v.Outcome == pr.WaitingForChecks && len(v.Decisions) == 0 && !awaitsReviewer(c.Plan) {
		v.Outcome = pr.AutoApproved
	}
	return v
}

// outcome is the one place where a verdict becomes green.
func outcome(v Verdict, p plan.Plan, q *decision.Queue) pr.Outcome {
	expired := func(d decision.Decision) bool { return d.Kind != plan.KindReview && d.Status == decision.StatusExpired }
	switch {
	case v.Risk == policy.Deny:
		return pr.Denied
	case v.Fault != nil:
		return pr.InvalidContract
	case v.BreakGlass != nil:
		return pr.BrokeGlass
	case slices.ContainsFunc(v.Blocks, func(a decision.Answer) bool { return a.Verb == command.Reject }):
		return pr.Rejected
	case len(v.Blocks) > 0:
		return pr.SmallerPlanAsked
	case slices.ContainsFunc(v.Decisions, expired):
		return pr.Expired
	}
	switch proven := everyFileHasGround(v, p) && everyQuestionAnswered(q); {
	case proven && (len(p.Checks) > 0 || awaitsReviewer(p)):
		return pr.WaitingForChecks
	case proven && len(p.Needs) > 0:
		return pr.Approved
	case proven:
		return pr.AutoApproved
	default:
		return pr.NeedsApproval
	}
}

func awaitsReviewer(p plan.Plan) bool { return p.NeedsReviewer && p.Reviewer.Result != opinion.Pass }

// everyFileHasGround reports whether each need has an approved decision for this
// commit, and each file is in such a decision or is exempt under the contracts.
func everyFileHasGround(v Verdict, p plan.Plan) bool {
	approved := map[string]bool{}
	for _, d := range v.Decisions {
		if d.Status == decision.StatusApproved && d.Head == v.Head && d.Base == v.Base {
			approved[d.Fingerprint] = true
		}
	}
	covered := map[string]bool{}
	for _, need := range p.Needs {
		if !approved[need.Fingerprint] {
			return false
		}
		for _, file := range need.Files {
			covered[file.Path] = true
		}
	}
	return p.Made && !slices.ContainsFunc(p.Files, func(f plan.File) bool { return !covered[f.Path] && !p.Exempt[f.Path] })
}

// everyQuestionAnswered reports whether each /ask has an answer, or goes on under another id.
// A no blocks the commit it was given on, and the plan asks an owner about later ones.
func everyQuestionAnswered(q *decision.Queue) bool {
	open := func(d *decision.Decision) bool {
		return d == nil || (d.Kind == plan.KindQuestion && d.Live() && d.Status != decision.StatusApproved && d.Block == nil)
	}
	return !slices.ContainsFunc(q.Live(), open) && !slices.ContainsFunc(q.Asks, func(id pr.DecisionID) bool { return open(q.Find(id)) })
}
