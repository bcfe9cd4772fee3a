package templates

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/policy"
)

// titleLength leaves room for the notice of a cut, and for BlockedBy, within 255 characters.
const titleLength = 200

// Title is the verdict in one line, starting with the risk.
func (w Wording) Title(v checks.Verdict) string {
	state := w.titleState(v)
	if v.Preview != "" {
		state = w.previewState(v)
	}
	return w.clip(Visible(string(w.say("title", args{"risk": markdown(w.Risk(v.Risk)), "state": state}))), titleLength)
}

func (w Wording) previewState(v checks.Verdict) markdown {
	switch {
	case v.Reviewer.Wait != "":
		return w.reviewerState(v)
	case v.Outcome.Passes() && len(v.RequiredChecks) == 0:
		return w.word("title.preview.passes")
	case v.Outcome.Passes() || v.Outcome == checks.WaitingForChecks:
		return w.word("title.preview.checks")
	case v.Outcome == checks.NeedsApproval:
		return w.word("title.preview.asks")
	default:
		return w.word("title.preview.blocked")
	}
}

func (w Wording) titleState(v checks.Verdict) markdown {
	switch v.Outcome {
	case checks.Approved:
		if approvers := v.Approvers(); len(approvers) > 0 {
			return w.say("title.approved_by", args{"people": enumerate(w.catalogue, approvers, 3, handle)})
		}
	case checks.BrokeGlass:
		if v.BreakGlass != nil {
			return w.say("title.break_glass_by", args{"by": handle(v.BreakGlass.By)})
		}
	case checks.WaitingForChecks:
		if slices.ContainsFunc(v.RequiredChecks, func(c ci.Check) bool { return c.State == ci.Failed }) {
			return w.word("title.check_failed")
		}
		if state := w.reviewerState(v); state != "" {
			return state
		}
	case checks.NeedsApproval:
		if state := w.waitingState(v); state != "" {
			return state
		}
	case checks.Denied:
		if len(v.Files) > 0 && len(v.Files[0].Findings) > 0 {
			return w.deniedState(v.Files[0].Findings)
		}
	case checks.Expired:
		if expired := withStatus(v.Decisions, checks.StatusExpired); len(expired) > 0 {
			return w.andMore(w.say("title.expired_id", args{"id": markdown(expired[0].ID)}), expired)
		}
	case checks.Rejected, checks.SmallerPlanAsked:
		if block, ok := decisiveBlock(v); ok {
			return w.say("title."+blockKind(block), args{"id": cmp.Or(markdown(block.Decision), w.word("title.commit")), "by": handle(block.By)})
		}
	}
	return markdown(w.Outcome(v.Outcome))
}

func (w Wording) waitingState(v checks.Verdict) markdown {
	waiting := withStatus(v.Decisions, checks.StatusWaiting)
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

func (w Wording) andMore(state markdown, decisions []checks.Decision) markdown {
	if len(decisions) == 1 {
		return state
	}
	return w.say("title.more", args{"state": state, "n": number(len(decisions) - 1)})
}

// decisiveBlock finds the answer that gave the verdict its outcome.
func decisiveBlock(v checks.Verdict) (checks.Answer, bool) {
	blocks := slices.Clone(v.Blocks)
	for _, d := range v.Decisions {
		if d.Block != nil && d.Kind != checks.KindReview {
			blocks = append(blocks, *d.Block)
		}
	}
	for _, block := range blocks {
		if (block.Verb == checks.Reject) == (v.Outcome == checks.Rejected) {
			return block, true
		}
	}
	return checks.Answer{}, false
}

// withStatus leaves out reviews, which hold nothing back.
func withStatus(decisions []checks.Decision, status checks.Status) []checks.Decision {
	return slices.DeleteFunc(slices.Clone(decisions), func(d checks.Decision) bool { return d.Status != status || d.Kind == checks.KindReview })
}

// handle is for titles, which are plain text and notify nobody.
func handle(person checks.Person) markdown { return markdown(person.Handle()) }
