package templates

import (
	"cmp"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	mostRefusals       = 10
	mostReplyDecisions = 10
	week               = 7 * 24 * time.Hour
)

// reply lays out the answer to a comment: why each command was refused, what to
// type instead, and the ids that can be answered now.
func (w writer) reply(doc *document, reply notice.Reply) {
	var verdict verdict.Verdict
	if reply.Verdict != nil {
		verdict = *reply.Verdict
	}
	if verdict.Outcome == "" {
		// Once a pull request is closed, only its reviews can still be answered.
		verdict.Blocks, verdict.RequiredChecks = nil, nil
		verdict.Decisions = slices.DeleteFunc(slices.Clone(verdict.Decisions), func(d decision.Decision) bool { return d.Kind != plan.KindReview })
	}
	var said []markdown
	for _, refusal := range first(reply.Refusals, mostRefusals) {
		if text := w.refusal(refusal, verdict); !slices.Contains(said, text) {
			said = append(said, text)
		}
	}
	if len(said) > 0 && reply.To.Login != "" {
		said[0] = w.mention(reply.To) + " " + said[0]
	}
	doc.add(said...)
	if left := len(reply.Refusals) - mostRefusals; left > 0 {
		doc.add(w.count("cut.items", left))
	}
	if reply.Verdict != nil && slices.ContainsFunc(reply.Refusals, needsTheState) {
		var state document
		w.obstacles(&state, verdict)
		state.add(w.briefs(verdict, mostReplyDecisions), w.requiredChecks(verdict))
		doc.add(bold(w.word("reply.now")), cmp.Or(join(state.blocks, "\n\n"), w.word("reply.nothing")))
	}
}

// needsTheState is false where the refusal says all there is to do.
func needsTheState(r command.Refusal) bool {
	return !slices.Contains([]command.Reason{command.ReasonClosed, command.ReasonMerged, command.ReasonBadAsk, command.ReasonUnconfirmed}, r.Reason)
}

func (w writer) refusal(r command.Refusal, v verdict.Verdict) markdown {
	lead := "refused." + string(r.Reason)
	if !w.has(lead) {
		lead = "refused"
	}
	parts := []markdown{w.say(lead, args{"command": typed(r.Verb, typedID(r, v))}), markdown(w.Reason(r.Reason))}
	if len(r.Owners) > 0 && r.Reason != command.ReasonBlocked {
		parts = append(parts, w.say("refused.who", args{"owners": w.owners(r.Owners)}))
	}
	if r.Reason == command.ReasonBadAsk {
		faults := each(r.Faults, func(fault command.AskFault) markdown { return w.text(w.AskFault(fault)) })
		return join([]markdown{
			w.sentences(parts...), bullets(faults...), w.word("instead.ask"), fenced("yaml", string(w.word("ask.example"))),
		}, "\n\n")
	}
	return w.sentences(append(parts, w.instead(r, v))...)
}

// typedID repeats the id that was typed, as users' text unless the App issued it.
func typedID(r command.Refusal, v verdict.Verdict) markdown {
	issued := slices.Contains([]command.Reason{command.ReasonSuperseded, command.ReasonOldCommit, command.ReasonClosed, command.ReasonMerged, command.ReasonNotBlocker}, r.Reason) ||
		slices.ContainsFunc(v.Decisions, func(d decision.Decision) bool { return d.ID == r.ID })
	if issued {
		return markdown(r.ID)
	}
	return markdown(withoutIDs(string(r.ID)))
}

// instead says what to type. Where it is empty, someone else has to act, and
// the state that follows says who.
func (w writer) instead(r command.Refusal, v verdict.Verdict) markdown {
	id, meant := typedID(r, v), cmp.Or(r.Commit, v.Head)
	write := func(key string, verb command.Verb, words ...markdown) markdown {
		return w.say(key, args{"command": typed(verb, words...), "sha": commit(meant), "option": w.code(r.Text)})
	}
	emergency := []markdown{markdown(v.Head.Short()), w.word("type.reason")}
	var named decision.Decision
	if at := slices.IndexFunc(v.Decisions, func(d decision.Decision) bool { return d.ID == r.ID && d.ID != "" }); at >= 0 {
		named = v.Decisions[at]
	}
	// What is offered must meet all of the decision's requirements, not only the one that was missed.
	note, longest := w.placeholder(named), named.Requirements.StandingMax
	switch r.Reason {
	case command.ReasonMisspelled, command.ReasonMisplaced:
		switch r.Verb {
		case command.BreakGlass:
			return write("instead.alone", r.Verb, emergency...)
		case command.Recheck:
			return write("instead.alone", r.Verb)
		default:
		}
		if named.ID != "" || r.Verb.Objects() || r.Verb == command.Reopen {
			return w.say("instead.alone", args{"command": w.about(r.Verb, named)})
		}
		return w.liveID(r.Verb, v)
	case command.ReasonTooMany:
		return w.word("instead.fewer")
	case command.ReasonMerged:
		return w.word("instead.merged")
	case command.ReasonNoID, command.ReasonBadID, command.ReasonEmptyRange, command.ReasonRangeOverPush, command.ReasonUnknownID,
		command.ReasonSuperseded, command.ReasonOldCommit, command.ReasonReviewOnly, command.ReasonReviewUnfit:
		return w.liveID(cmp.Or(r.Verb, command.Approve), v)
	case command.ReasonTooEarly, command.ReasonEdited, command.ReasonWithdrawn:
		return w.word("instead.again")
	case command.ReasonViaApp:
		return w.word("instead.in_person")
	case command.ReasonWrongSHA:
		if r.Verb == command.BreakGlass {
			return write("instead.sha", r.Verb, emergency...)
		}
		return write("instead.sha", r.Verb, id, markdown(meant.Short()), note)
	case command.ReasonNoReason:
		return write("instead.id", command.BreakGlass, emergency...)
	case command.ReasonNoteRequired:
		return write("instead.id", command.Approve, id, w.word("type.note"))
	case command.ReasonBadOption:
		return write("instead.option", command.Approve, cmp.Or(id, "ID"), "--for", markdown(policy.FormatDuration(min(cmp.Or(longest, week), week))), "--paths src/ --uses 3", note)
	case command.ReasonStandingOff, command.ReasonStandingScope:
		return write("instead.id", command.Approve, id, note)
	case command.ReasonStandingLong:
		return write("instead.shorter", command.Approve, id, "--for", markdown(policy.FormatDuration(r.Max)), note)
	case command.ReasonUnconfirmed:
		if r.Verb != command.Approve {
			return w.confirmation("instead.confirm", w.links.Confirm(v.Pull))
		}
		return w.confirmation("instead.confirm", w.links.Decision(r.ID))
	case command.ReasonClosed:
		return w.word("instead.closed")
	default:
		return ""
	}
}

// liveID gives the whole command where only one decision can be meant.
func (w writer) liveID(verb command.Verb, v verdict.Verdict) markdown {
	meant := slices.DeleteFunc(slices.Clone(v.Decisions), func(d decision.Decision) bool {
		switch verb {
		case command.Revoke:
			return len(d.Approvals) == 0
		case command.Reopen:
			return d.Block == nil && d.Status != decision.StatusExpired
		case command.Approve:
			return !approvable(d)
		default:
			return d.ID == "" || d.Block != nil
		}
	})
	switch {
	case len(meant) == 0:
		return ""
	case len(meant) > 1:
		return w.say("instead.live", args{"command": typed(verb, "ID")})
	default:
		return w.say("instead.id", args{"command": w.about(verb, meant[0])})
	}
}

// about is a command about a decision, with a placeholder for what it should say.
func (w writer) about(verb command.Verb, d decision.Decision) markdown {
	switch {
	case verb == command.Approve:
		return w.offers(d)["approve"]
	case verb.Blocks():
		return typed(verb, markdown(d.ID), w.word("type.reason"))
	default:
		return typed(verb, markdown(d.ID))
	}
}
