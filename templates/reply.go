package templates

import (
	"cmp"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	mostRefusals       = 10
	mostReplyDecisions = 10
	week               = 7 * 24 * time.Hour
)

// reply lays out the answer to a comment: why each command was refused, what to
// type instead, and the ids that can be answered now.
func (w writer) reply(doc *document, reply checks.Reply) {
	var verdict checks.Verdict
	if reply.Verdict != nil {
		verdict = *reply.Verdict
	}
	if verdict.Outcome == "" {
		// Once a pull request is closed, only its reviews can still be answered.
		verdict.Blocks, verdict.RequiredChecks = nil, nil
		verdict.Decisions = slices.DeleteFunc(slices.Clone(verdict.Decisions), func(d checks.Decision) bool { return d.Kind != checks.KindReview })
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
func needsTheState(r checks.Refusal) bool {
	return !slices.Contains([]checks.Reason{checks.ReasonClosed, command.ReasonMerged, checks.ReasonBadAsk, checks.ReasonUnconfirmed}, r.Reason)
}

func (w writer) refusal(r checks.Refusal, v checks.Verdict) markdown {
	lead := "refused." + string(r.Reason)
	if !w.has(lead) {
		lead = "refused"
	}
	parts := []markdown{w.say(lead, args{"command": typed(r.Verb, typedID(r, v))}), markdown(w.Reason(r.Reason))}
	if len(r.Owners) > 0 && r.Reason != checks.ReasonBlocked {
		parts = append(parts, w.say("refused.who", args{"owners": w.owners(r.Owners)}))
	}
	if r.Reason == checks.ReasonBadAsk {
		faults := each(r.Faults, func(fault checks.AskFault) markdown { return w.text(w.AskFault(fault)) })
		return join([]markdown{
			w.sentences(parts...), bullets(faults...), w.word("instead.ask"), fenced("yaml", string(w.word("ask.example"))),
		}, "\n\n")
	}
	return w.sentences(append(parts, w.instead(r, v))...)
}

// typedID repeats the id that was typed, as users' text unless the App issued it.
func typedID(r checks.Refusal, v checks.Verdict) markdown {
	issued := slices.Contains([]checks.Reason{checks.ReasonSuperseded, checks.ReasonOldCommit, checks.ReasonClosed, command.ReasonMerged, checks.ReasonNotBlocker}, r.Reason) ||
		slices.ContainsFunc(v.Decisions, func(d checks.Decision) bool { return d.ID == r.ID })
	if issued {
		return markdown(r.ID)
	}
	return markdown(withoutIDs(string(r.ID)))
}

// instead says what to type. Where it is empty, someone else has to act, and
// the state that follows says who.
func (w writer) instead(r checks.Refusal, v checks.Verdict) markdown {
	id, meant := typedID(r, v), cmp.Or(r.Commit, v.Head)
	write := func(key string, verb checks.Verb, words ...markdown) markdown {
		return w.say(key, args{"command": typed(verb, words...), "sha": commit(meant), "option": w.code(r.Text)})
	}
	glass := []markdown{markdown(v.Head.Short()), w.word("type.reason")}
	var named checks.Decision
	if at := slices.IndexFunc(v.Decisions, func(d checks.Decision) bool { return d.ID == r.ID && d.ID != "" }); at >= 0 {
		named = v.Decisions[at]
	}
	// What is offered must meet all of the decision's requirements, not only the one that was missed.
	note, longest := w.placeholder(named), named.Requirements.StandingMax
	switch r.Reason {
	case command.ReasonMisspelled, command.ReasonMisplaced:
		switch r.Verb {
		case checks.BreakGlass:
			return write("instead.alone", r.Verb, glass...)
		case checks.Recheck:
			return write("instead.alone", r.Verb)
		default:
		}
		if named.ID != "" || r.Verb.Objects() || r.Verb == checks.Reopen {
			return w.say("instead.alone", args{"command": w.about(r.Verb, named)})
		}
		return w.liveID(r.Verb, v)
	case command.ReasonTooMany:
		return w.word("instead.fewer")
	case command.ReasonMerged:
		return w.word("instead.merged")
	case checks.ReasonNoID, command.ReasonBadID, command.ReasonEmptyRange, checks.ReasonUnknownID, checks.ReasonSuperseded, checks.ReasonOldCommit, checks.ReasonReviewOnly, checks.ReasonReviewUnfit:
		return w.liveID(cmp.Or(r.Verb, checks.Approve), v)
	case checks.ReasonTooEarly, checks.ReasonEdited, checks.ReasonWithdrawn:
		return w.word("instead.again")
	case checks.ReasonViaApp:
		return w.word("instead.in_person")
	case checks.ReasonWrongSHA:
		if r.Verb == checks.BreakGlass {
			return write("instead.sha", r.Verb, glass...)
		}
		return write("instead.sha", r.Verb, id, markdown(meant.Short()), note)
	case checks.ReasonNoReason:
		return write("instead.id", checks.BreakGlass, glass...)
	case checks.ReasonNoteRequired:
		return write("instead.id", checks.Approve, id, w.word("type.note"))
	case checks.ReasonBadOption:
		return write("instead.option", checks.Approve, cmp.Or(id, "ID"), "--for", markdown(policy.FormatDuration(min(cmp.Or(longest, week), week))), "--paths src/ --uses 3", note)
	case checks.ReasonStandingOff, checks.ReasonStandingScope:
		return write("instead.id", checks.Approve, id, note)
	case checks.ReasonStandingLong:
		return write("instead.shorter", checks.Approve, id, "--for", markdown(policy.FormatDuration(r.Max)), note)
	case checks.ReasonUnconfirmed:
		if r.Verb != checks.Approve {
			return w.confirmation("instead.confirm", w.links.Confirm(v.Pull))
		}
		return w.confirmation("instead.confirm", w.links.Decision(r.ID))
	case checks.ReasonClosed:
		return w.word("instead.closed")
	default:
		return ""
	}
}

// liveID gives the whole command where only one decision can be meant.
func (w writer) liveID(verb checks.Verb, v checks.Verdict) markdown {
	meant := slices.DeleteFunc(slices.Clone(v.Decisions), func(d checks.Decision) bool {
		switch verb {
		case checks.Revoke:
			return len(d.Approvals) == 0
		case checks.Reopen:
			return d.Block == nil && d.Status != checks.StatusExpired
		case checks.Approve:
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
func (w writer) about(verb checks.Verb, d checks.Decision) markdown {
	switch {
	case verb == checks.Approve:
		return w.offers(d)["approve"]
	case verb.Blocks():
		return typed(verb, markdown(d.ID), w.word("type.reason"))
	default:
		return typed(verb, markdown(d.ID))
	}
}
