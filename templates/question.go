package templates

import (
	"maps"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
)

// question lays out the comment that puts decisions to their owners: for each,
// what is asked and what to type; then the packet, once.
func (w writer) question(doc *document, notice checks.QuestionNotice) {
	w.mentions = notice.Mentions
	var live []checks.Decision
	var superseded []markdown
	for _, d := range notice.Decisions {
		if d.Status == checks.StatusSuperseded {
			superseded = append(superseded, w.superseded(d))
		} else {
			live = append(live, d)
		}
	}
	if len(live) > 1 && w.detail.files > 0 {
		w.index(doc, live)
	}
	packet := packetOf(live)
	var summary markdown
	if len(live) == 1 && w.detail.files > 0 && isShort(packet[policy.Summary]) {
		summary = w.quote(packet[policy.Summary], w.detail.proseLength)
		delete(packet, policy.Summary)
	}
	if w.detail.files == 0 {
		live = openFirst(live)
	}
	if notice.BreakGlass != nil && len(live) > 0 {
		doc.add(w.approval(*notice.BreakGlass))
	}
	for _, d := range live {
		if w.detail.files == 0 {
			doc.add(bullets(w.brief(d)))
		} else {
			w.decision(doc, d, summary)
		}
	}
	if len(live) > 0 {
		w.history(doc, notice, live[0])
		doc.section(w.word("decision.packet"), w.packet(packet)...)
		doc.add(w.footer(live))
	}
	doc.add(superseded...)
}

// isShort reports whether a summary can stand under the question without
// pushing what to type off a phone's screen.
func isShort(summary string) bool {
	return len(summary) <= 300 && strings.Count(summary, "\n") < 3
}

func (w writer) superseded(d checks.Decision) markdown {
	parts := []markdown{w.say("decision.superseded", args{"id": markdown(d.ID)})}
	if d.Ended != "" {
		parts = append(parts, markdown(w.Ending(d.Ended)))
	}
	if d.ReplacedBy != "" {
		parts = append(parts, w.say("decision.replaced", args{"id": markdown(d.ReplacedBy)}))
	}
	return w.sentences(parts...)
}

// index lets an owner find their own among several decisions.
func (w writer) index(doc *document, live []checks.Decision) {
	var panels []markdown
	plain := map[markdown][]markdown{}
	doc.add(w.count("decision.index", len(live)) + "\n" + bullets(each(live, func(d checks.Decision) markdown {
		owners := w.owners(d.Approvers.Owners)
		if answerable(d) && owners != "" && d.Ask == nil && !d.Requirements.RequireNote {
			if plain[owners] = append(plain[owners], markdown(d.ID)); len(plain[owners]) == 2 {
				panels = append(panels, owners)
			}
		}
		return dotted(w.heading(d), owners)
	})...))
	for _, owners := range panels {
		doc.add(w.say("answer.together", args{"owners": owners, "command": command(checks.Approve, plain[owners]...)}))
	}
}

func (w writer) heading(d checks.Decision) markdown {
	return dotted(markdown(d.ID), markdown(w.Risk(d.Risk)), markdown(w.Status(d.Status)))
}

func (w writer) decision(doc *document, d checks.Decision, summary markdown) {
	doc.add("### " + w.heading(d))
	if d.Ask != nil {
		w.ask(doc, *d.Ask)
	} else {
		found := triggers(d.Need)
		reasons := reasonsOf(found)
		doc.add(bold(w.text(w.Question(d.Need))), summary, w.why(d.Need, reasons), w.fileList(d.Need))
		doc.add(w.excerpts(found, len(reasons) == 1)...)
	}
	if d.Kind == checks.KindQuestion || d.Kind == checks.KindReview {
		doc.add(w.word("decision.kind." + string(d.Kind)))
	}
	doc.add(w.facts(d))
	if answerable(d) {
		offers := w.offers(d)
		answers := []markdown{w.say("answer.approve", offers), w.say("answer.reject", offers)}
		if d.Kind != checks.KindReview {
			answers = append(answers, w.say("answer.smaller", offers))
		}
		doc.add(w.say("answer.call", offers) + "\n" + bullets(answers...))
	}
	doc.add(w.state(d)...)
}

func (w writer) ask(doc *document, ask checks.Ask) {
	const mostOptions = 20
	doc.add(w.quote(ask.Question, w.detail.proseLength))
	doc.add(bold(w.word("decision.options")) + "\n" + someBullets(w.catalogue, ask.Options, mostOptions, w.text))
	doc.add(w.packet(map[policy.Field]string{
		policy.Summary: ask.Summary, policy.UserVisibleChange: ask.UserVisibleChange,
		policy.RollbackPlan: ask.RollbackPlan, policy.RelatedIssue: ask.RelatedIssue,
	})...)
	doc.add(bold(w.count("count.files", len(ask.Files))) + "\n" + someBullets(w.catalogue, ask.Files, w.detail.files, w.path))
}

// facts say which commit is meant, and until when.
func (w writer) facts(d checks.Decision) markdown {
	var facts []markdown
	if d.Kind != checks.KindQuestion {
		facts = append(facts, w.commitFacts(d))
	}
	if d.Status == checks.StatusWaiting && !d.ExpiresAt.IsZero() {
		facts = append(facts, w.say("decision.expires", args{"time": timestamp(d.ExpiresAt)}))
	}
	if page := w.links.Decision(d.ID); page != "" {
		facts = append(facts, w.say("decision.page", args{"url": markdown(page)}))
	}
	return dotted(facts...)
}

func (w writer) commitFacts(d checks.Decision) markdown {
	return dotted(
		w.say("decision.diff", args{"url": markdown(w.links.Diff(d))}),
		w.say("decision.commit", args{"sha": commit(d.Head), "base": w.code(d.Base)}))
}

// history shows what was answered on earlier commits, and what changed since.
func (w writer) history(doc *document, notice checks.QuestionNotice, d checks.Decision) {
	var since markdown
	switch d.AnsweredAt {
	case "":
	case d.Head:
		since = w.word("decision.since.same")
	default:
		since = w.say("decision.since", args{"url": markdown(w.links.between(d.AnsweredAt, d.Head)), "sha": commit(d.AnsweredAt)})
	}
	doc.section(w.word("decision.earlier"), since, someBullets(w.catalogue, notice.Earlier, mostPeople, func(a checks.Answer) markdown {
		return w.say("decision.earlier.item", args{"on": dotted(markdown(a.Decision), commit(a.Head)), "answer": w.block(a)})
	}))
}

// packetOf gathers the fields, since each decision need only hold those it requires.
func packetOf(live []checks.Decision) map[policy.Field]string {
	fields := map[policy.Field]string{}
	for _, d := range live {
		if d.Ask == nil {
			maps.Copy(fields, d.Packet.Fields)
		}
	}
	return fields
}

func (w writer) footer(live []checks.Decision) markdown {
	var footer []markdown
	if w.detail.files == 0 {
		footer = append(footer, w.commitFacts(live[0]), w.word("cut.document"))
	}
	if slices.ContainsFunc(live, func(d checks.Decision) bool { return answerable(d) && d.Kind == checks.KindChange }) {
		footer = append(footer, "<sub>"+w.word("decision.binding")+"</sub>")
	}
	return join(footer, "\n\n")
}
