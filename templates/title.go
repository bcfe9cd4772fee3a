package templates

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// titleLength leaves room for the notice of a cut, and for BlockedBy, within 255 characters.
const titleLength = 200

// Title is the verdict in one line, starting with the risk.
func (w Wording) Title(v verdict.Verdict) string {
	state := w.titleState(v)
	if v.Preview != "" {
		state = w.previewState(v)
	}
	return w.clip(Visible(string(w.say("title", args{"risk": markdown(w.Risk(v.Risk)), "state": state}))), titleLength)
}

func (w Wording) previewState(v verdict.Verdict) markdown {
	switch {
	case v.Reviewer.Wait != "":
		return w.reviewerState(v)
	case v.Outcome.Passes() && len(v.RequiredChecks) == 0:
		return w.word("title.preview.passes")
	case v.Outcome.Passes() || v.Outcome == pr.WaitingForChecks:
		return w.word("title.preview.checks")
	case v.Outcome == pr.NeedsApproval:
		return w.word("title.preview.asks")
	default:
		return w.word("title.preview.blocked")
	}
}

func (w Wording) titleState(v verdict.Verdict) markdown {
	switch v.Outcome {
	case pr.Approved:
		if approvers := v.Approvers(); len(approvers) > 0 {
			return w.say("title.approved_by", args{"people": enumerate(w.catalogue, approvers, 3, handle)})
		}
	case pr.BrokeGlass:
		if v.BreakGlass != nil {
			return w.say("title.break_glass_by", args{"by": handle(v.BreakGlass.By)})
		}
	case pr.WaitingForChecks:
		if slices.ContainsFunc(v.RequiredChecks, func(c ci.Check) bool { return c.State == ci.Failed }) {
			return w.word("title.check_failed")
		}
		if state := w.reviewerState(v); state != "" {
			return state
		}
	case pr.NeedsApproval:
		if state := w.waitingState(v); state != "" {
			return state
		}
	case pr.Denied:
		if len(v.Files) > 0 && len(v.Files[0].Findings) > 0 {
			return w.deniedState(v.Files[0].Findings)
		}
	case pr.Expired:
		if expired := withStatus(v.Decisions, decision.StatusExpired); len(expired) > 0 {
			return w.andMore(w.say("title.expired_id", args{"id": markdown(expired[0].ID)}), expired)
		}
	case pr.Rejected, pr.SmallerPlanAsked:
		if block, ok := decisiveBlock(v); ok {
			return w.say("title."+blockKind(block), args{"id": cmp.Or(markdown(block.Decision), w.word("title.commit")), "by": handle(block.By)})
		}
	}
	return markdown(w.Outcome(v.Outcome))
}

func (w Wording) waitingState(v verdict.Verdict) markdown {
	waiting := withStatus(v.Decisions, decision.StatusWaiting)
	switch {
	case v.Hold != "":
		return w.say("title.hold."+string(v.Hold), args{"fields": w.fields(v.MissingPacket)})
	case len(waiting) == 0:
		return ""
	case !answerable(waiting[0]):
		return w.andMore(w.say("title.nobody", args{"id": markdown(waiting[0].ID)}), waiting)
	}
	owners := enumerate(w.catalogue, waiting[0].Approvers.Owners, 3, func(owner policy.Owner) markdown { return markdown(owner) })
	return w.andMore(w.say("title.waiting", args{"id": markdown(waiting[0].ID), "owners": cmp.Or(owners, w.word("approvers.anyone"))}), waiting)
}

func (w Wording) andMore(state markdown, decisions []decision.Decision) markdown {
	if len(decisions) == 1 {
		return state
	}
	return w.say("title.more", args{"state": state, "n": number(len(decisions) - 1)})
}

// decisiveBlock finds the answer that gave the verdict its outcome.
func decisiveBlock(v verdict.Verdict) (decision.Answer, bool) {
	blocks := slices.Clone(v.Blocks)
	for _, d := range v.Decisions {
		if d.Block != nil && d.Kind != plan.KindReview {
			blocks = append(blocks, *d.Block)
		}
	}
	for _, block := range blocks {
		if (block.Verb == command.Reject) == (v.Outcome == pr.Rejected) {
			return block, true
		}
	}
	return decision.Answer{}, false
}

// withStatus leaves out reviews, which hold nothing back.
func withStatus(decisions []decision.Decision, status decision.Status) []decision.Decision {
	return slices.DeleteFunc(slices.Clone(decisions), func(d decision.Decision) bool { return d.Status != status || d.Kind == plan.KindReview })
}

// handle is for titles, which are plain text and notify nobody.
func handle(person pr.Person) markdown { return markdown(person.Handle()) }
