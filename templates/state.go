package templates

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// This file says where a decision stands and who can do what next. The question
// comment, the check and replies all use it.

// offers are the three commands that answer a decision.
func (w writer) offers(d decision.Decision) args {
	id, reason := markdown(d.ID), w.word("type.reason")
	return args{
		"owners":  w.asked(d.Approvers.Owners),
		"approve": typed(command.Approve, id, w.placeholder(d)),
		"reject":  typed(command.Reject, id, reason),
		"smaller": typed(command.SmallerPlan, id, reason),
	}
}

// placeholder stands for what an approval of the decisions must say, if anything.
func (w writer) placeholder(decisions ...decision.Decision) markdown {
	switch {
	case decisions[0].Ask != nil:
		return w.word("type.choice")
	case slices.ContainsFunc(decisions, func(d decision.Decision) bool { return d.Requirements.RequireNote }):
		return w.word("type.note")
	default:
		return ""
	}
}

func answerable(d decision.Decision) bool {
	return d.Status == decision.StatusWaiting && d.Approvers.Tier != approvers.TierNobody
}

// approvable is also true under Request changes, which an approval can lift.
func approvable(d decision.Decision) bool {
	return answerable(d) || d.ApprovalLifts
}

// state is the decision's answers and next steps, a few sentences each.
func (w writer) state(d decision.Decision) []markdown {
	var items []markdown
	if d.Status == decision.StatusWaiting {
		items = w.conditions(d)
	}
	items = append(items, each(first(d.Approvals, mostPeople), w.approval)...)
	for _, uncounted := range first(d.Uncounted, mostPeople) {
		items = append(items, w.say("approval.uncounted", args{"by": w.person(uncounted.By), "reason": markdown(w.Reason(uncounted.Reason))}))
	}
	switch {
	case d.Block != nil:
		items = append(items, w.block(*d.Block), w.afterBlock(*d.Block, d))
	case d.Status == decision.StatusExpired:
		items = append(items, w.expiry(d))
	case d.Status == decision.StatusApproved:
		items = append(items, w.say("answer.revoke", args{"command": typed(command.Revoke, markdown(d.ID))}))
	}
	return items
}

// conditions are what an owner must know before answering, beyond the usual.
func (w writer) conditions(d decision.Decision) []markdown {
	var conditions []markdown
	switch who := d.Approvers; {
	case who.Tier == approvers.TierNobody:
		return []markdown{w.sentences(markdown(w.Tier(who.Tier)), w.barred(who), w.word("approvers.ways_out"))}
	case who.Tier != "" && who.Tier != approvers.TierOwners:
		conditions = append(conditions, markdown(w.Tier(who.Tier)))
	}
	switch needed := d.Requirements.Approvals; {
	case d.Approvers.Short:
		conditions = append(conditions, w.sentences(w.count("approvers.short", needed), w.word("approvers.ways_out")))
	case needed > 1 && len(d.Approvers.Quorums) == 0:
		conditions = append(conditions, w.say("answer.quorum", args{"needed": number(needed), "given": number(len(d.Approvals))}))
	}
	conditions = append(conditions, w.quorums(d))
	if d.Requirements.RequireNote {
		conditions = append(conditions, w.word("answer.note"))
	}
	if d.Requirements.Confirm == policy.ConfirmBrowser {
		conditions = append(conditions, w.confirmation("answer.confirm", w.links.Decision(d.ID)))
	}
	return append(conditions, w.barred(d.Approvers))
}

func (w writer) barred(who approvers.Approvers) markdown {
	if len(who.Barred) == 0 || who.Tier == approvers.TierSelf {
		return ""
	}
	return w.say("approvers.barred", args{"people": enumerate(w.catalogue, who.Barred, mostPeople, w.person)})
}

func (w writer) confirmation(key string, page string) markdown {
	if page == "" {
		return w.word("answer.confirm.no_pages")
	}
	return w.say(key, args{"url": markdown(page)})
}

func (w writer) approval(a decision.Answer) markdown {
	said := w.say("source."+string(a.Source), args{"by": w.person(a.By), "from": cmp.Or(markdown(a.FromDecision), w.word("source.earlier"))})
	if a.SelfApproved {
		said = w.sentences(said, w.word("approval.self"))
	}
	if a.Scope != nil {
		said = w.sentences(said, w.scope(*a.Scope))
	}
	return w.noted(said, a.Note)
}

func (w writer) scope(scope decision.Scope) markdown {
	said := w.say("approval.scope", args{
		"author": w.person(scope.Author), "until": timestamp(scope.Until),
		"paths": cmp.Or(enumerate(w.catalogue, scope.Patterns, 10, w.code), w.word("approval.scope.files")),
	})
	if scope.Uses > 0 {
		return w.sentences(said, w.count("approval.scope.uses", scope.Uses))
	}
	return said
}

// noted puts a person's own words under their answer, set apart as a quotation.
func (w writer) noted(answer markdown, note string) markdown {
	return join([]markdown{answer, w.quote(note, w.detail.proseLength)}, "\n")
}

func (w writer) block(a decision.Answer) markdown {
	return w.noted(w.say("block."+blockKind(a), args{"by": w.person(a.By)}), a.Note)
}

// blockKind is the last part of the keys of a block's sentences.
func blockKind(a decision.Answer) string {
	if a.RequestsChanges() {
		return "changes"
	}
	return string(a.Verb)
}

// afterBlock names the ways out of a block. The decision is zero if no live one shows it.
func (w writer) afterBlock(a decision.Answer, d decision.Decision) markdown {
	key := "block.next." + blockKind(a)
	switch {
	case d.Kind == plan.KindReview:
		return w.word("block.next.review")
	case d.Kind == plan.KindQuestion:
		key = "block.next.question"
	case a.RequestsChanges() && !d.ApprovalLifts:
		key = "block.next.reject"
	}
	return w.say(key, args{
		"by": w.person(a.By), "command": typed(command.Reopen, markdown(cmp.Or(d.ID, a.Decision))), "approve": w.offers(d)["approve"],
	})
}

func (w writer) expiry(d decision.Decision) markdown {
	with := args{"time": timestamp(d.ExpiresAt), "command": typed(command.Reopen, markdown(d.ID))}
	key := "expired." + string(cmp.Or(d.Requirements.FallbackIfExpired, policy.FallbackSmallerPlan))
	if d.Kind == plan.KindReview {
		key = "expired.review"
	}
	return w.sentences(w.say(key, with), w.say("expired.next", with))
}

// brief is a decision as one item of a list, with what to type.
func (w writer) brief(d decision.Decision) markdown {
	head := dotted(markdown(w.Risk(d.Risk)), w.text(w.Question(d.Need)))
	var items []markdown
	switch {
	case d.Status == decision.StatusDraft:
		items = append(items, w.say("check.draft", args{"owners": cmp.Or(w.owners(d.Owners), w.word("approvers.unowned"))}))
	case answerable(d):
		key := "answer.inline"
		if d.Kind == plan.KindReview {
			key = "answer.inline.review"
		}
		items = append(items, w.say(key, w.offers(d)))
	}
	if d.ID != "" {
		head = dotted(bold(markdown(d.ID)), markdown(w.Status(d.Status)), head)
	}
	if w.detail.files == 0 && len(items) > 0 {
		return dotted(markdown(d.ID), markdown(w.Risk(d.Risk)), items[0])
	}
	items = slices.Concat(items, []markdown{markdown(w.Cause(d.Cause))}, w.state(d))
	return join([]markdown{head, bullets(items...)}, "\n")
}

// briefs lists the verdict's decisions, those that hold the merge back first.
func (w writer) briefs(v verdict.Verdict, most int) markdown {
	return someBullets(w.catalogue, openFirst(v.Decisions), most, w.brief)
}

// openFirst puts approved decisions last, so that where a list is cut, each
// answer brings another decision into view.
func openFirst(decisions []decision.Decision) []decision.Decision {
	var open, settled []decision.Decision
	for _, d := range decisions {
		if d.Status == decision.StatusApproved {
			settled = append(settled, d)
		} else {
			open = append(open, d)
		}
	}
	return append(open, settled...)
}

// otherBlocks are the blocks on the commit that no live decision shows.
func (w writer) otherBlocks(v verdict.Verdict) markdown {
	return someBullets(w.catalogue, v.OtherBlocks(), mostPeople, func(block decision.Answer) markdown {
		var elsewhere markdown
		if block.Pull != v.Pull {
			elsewhere = w.say("block.elsewhere", args{"pull": pullNumber(block.Pull)})
		}
		return bold(cmp.Or(markdown(block.Decision), commit(block.Head))) + "\n" + bullets(w.block(block), elsewhere, w.afterBlock(block, decision.Decision{}))
	})
}
