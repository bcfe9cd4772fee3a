package templates

import (
	"maps"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

// question lays out the comment that puts decisions to their owners: what is asked
// and what to type, then the change, then the packet. It starts with an id and a
// dot, by which a copy of it in an email reply is recognised.
func (w writer) question(doc *document, notice notice.Question) {
	w.mentions = first(notice.Mentions, mostMentions)
	var live []decision.Decision
	var superseded []markdown
	for _, d := range notice.Decisions {
		if d.Status == decision.StatusSuperseded {
			superseded = append(superseded, w.superseded(d))
		} else {
			live = append(live, d)
		}
	}
	if len(live) > 0 {
		packet := packetOf(live)
		switch {
		case len(live) == 1 && isShort(packet[policy.Summary]):
			w.decision(doc, live[0], w.quote(packet[policy.Summary], w.detail.proseLength))
			delete(packet, policy.Summary)
		case len(live) == 1 || (live[0].Ask != nil && w.detail.files > 0):
			for _, d := range live {
				w.decision(doc, d, "")
			}
		default:
			w.several(doc, live)
		}
		if notice.BreakGlass != nil {
			doc.add(w.approval(*notice.BreakGlass))
		}
		w.history(doc, notice.Earlier)
		doc.section(w.word("decision.packet"), w.packet(packet)...)
		doc.add(w.footer(live))
	}
	if len(superseded) > mostUnfolded {
		superseded = []markdown{folded(w.count("count.superseded", len(superseded)), someBullets(w.catalogue, superseded, w.detail.listed, same))}
	}
	doc.add(superseded...)
}

// isShort reports whether a summary can stand under the question without
// pushing what to type off a phone's screen.
func isShort(summary string) bool {
	return len(summary) <= 300 && strings.Count(summary, "\n") < 3
}

func (w writer) superseded(d decision.Decision) markdown {
	parts := []markdown{w.say("decision.superseded", args{"id": markdown(d.ID)})}
	if d.Ended != "" {
		parts = append(parts, markdown(w.Ending(d.Ended)))
	}
	if d.ReplacedBy != "" {
		parts = append(parts, w.say("decision.replaced", args{"id": markdown(d.ReplacedBy)}))
	}
	return w.sentences(parts...)
}

func (w writer) heading(d decision.Decision) markdown {
	return dotted(markdown(d.ID), markdown(w.Risk(d.Risk)), markdown(w.Status(d.Status)))
}

func (w writer) decision(doc *document, d decision.Decision, summary markdown) {
	doc.add("### " + w.heading(d))
	if d.Ask != nil {
		w.ask(doc, *d.Ask)
	} else {
		doc.add(bold(w.text(w.Question(d.Need))), summary)
	}
	if answerable(d) {
		doc.add(w.say("answer.call", args{"owners": w.asked(d.Approvers.Owners)}), w.approvalToCopy(d), w.otherAnswers(d, w.links.Decision(d.ID)))
	}
	doc.add(w.state(d)...)
	w.evidence(doc, d)
}

// approvalToCopy is the command that approves the decisions.
func (w writer) approvalToCopy(decisions ...decision.Decision) markdown {
	return toCopy(command.Approve, idRanges(decisions, mostRanges), w.placeholder(decisions...))
}

// otherAnswers are the ways to answer besides the command to copy.
func (w writer) otherAnswers(d decision.Decision, page string) markdown {
	offers := w.offers(d)
	var answers []markdown
	if page != "" {
		answers = append(answers, w.say("answer.page", args{"url": markdown(page)}))
	}
	if answers = append(answers, w.say("answer.reject", offers)); d.Kind != plan.KindReview {
		answers = append(answers, w.say("answer.smaller", offers))
	}
	return bullets(answers...)
}

// evidence is what an owner decides on.
func (w writer) evidence(doc *document, d decision.Decision) {
	if d.Ask != nil {
		doc.add(w.packet(map[policy.Field]string{
			policy.Summary: d.Ask.Summary, policy.UserVisibleChange: d.Ask.UserVisibleChange,
			policy.RollbackPlan: d.Ask.RollbackPlan, policy.RelatedIssue: d.Ask.RelatedIssue,
		})...)
		doc.add(bold(w.count("count.files", len(d.Ask.Files))) + "\n" + someBullets(w.catalogue, d.Ask.Files, w.detail.files, w.path))
	} else {
		found := triggers(d.Need)
		reasons := reasonsOf(found)
		doc.add(w.why(d.Need, reasons))
		w.reviewer(doc, opinion.Status{Answer: d.Reviewer})
		doc.add(w.fileList(d.Need))
		doc.add(w.changedLines(d.Need, found, len(reasons) == 1)...)
	}
	if d.Kind == plan.KindQuestion || d.Kind == plan.KindReview {
		doc.add(w.word("decision.kind." + string(d.Kind)))
	}
	doc.add(w.facts(d), w.since(d))
}

func (w writer) ask(doc *document, ask command.Ask) {
	const mostOptions = 20
	doc.add(w.quote(ask.Question, w.detail.proseLength))
	doc.add(bold(w.word("decision.options")) + "\n" + someBullets(w.catalogue, ask.Options, mostOptions, w.text))
}

// facts say which commit is meant, and until when.
func (w writer) facts(d decision.Decision) markdown {
	var facts []markdown
	if d.Kind != plan.KindQuestion {
		facts = append(facts, w.commitFacts(d))
	}
	if d.Status == decision.StatusWaiting && !d.ExpiresAt.IsZero() {
		facts = append(facts, w.say("decision.expires", args{"time": timestamp(d.ExpiresAt)}))
	}
	if page := w.links.Decision(d.ID); page != "" && !answerable(d) {
		facts = append(facts, w.say("decision.page", args{"url": markdown(page)}))
	}
	return dotted(facts...)
}

func (w writer) commitFacts(d decision.Decision) markdown {
	return dotted(
		w.say("decision.diff", args{"url": markdown(w.links.Diff(d))}),
		w.say("decision.commit", args{"sha": commit(d.Head), "base": w.code(d.Base)}))
}

// since links to what changed after the last answer to this question, if it had one.
func (w writer) since(d decision.Decision) markdown {
	switch d.AnsweredAt {
	case "":
		return ""
	case d.Head:
		return w.word("decision.since.same")
	default:
		return w.say("decision.since", args{"url": markdown(w.links.between(d.AnsweredAt, d.Head)), "sha": commit(d.AnsweredAt)})
	}
}

// history shows the objections to earlier commits.
func (w writer) history(doc *document, earlier []decision.Answer) {
	doc.section(w.word("decision.earlier"), someBullets(w.catalogue, earlier, mostPeople, func(a decision.Answer) markdown {
		return w.say("decision.earlier.item", args{"on": dotted(markdown(a.Decision), commit(a.Head)), "answer": w.block(a)})
	}))
}

// packetOf gathers the fields, since each decision need only hold those it requires.
func packetOf(live []decision.Decision) map[policy.Field]string {
	fields := map[policy.Field]string{}
	for _, d := range live {
		if d.Ask == nil {
			maps.Copy(fields, d.Packet.Fields)
		}
	}
	return fields
}

func (w writer) footer(live []decision.Decision) markdown {
	var footer []markdown
	if w.detail.files == 0 {
		footer = append(footer, w.commitFacts(live[0]), w.word("cut.document"))
	}
	if slices.ContainsFunc(live, func(d decision.Decision) bool { return answerable(d) && d.Kind == plan.KindChange }) {
		footer = append(footer, "<sub>"+w.word("decision.binding")+"</sub>")
	}
	return join(footer, "\n\n")
}
