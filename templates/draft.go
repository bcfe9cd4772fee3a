package templates

import (
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/policy"
)

// draft lays out the comment that asks the author for the packet.
func (w writer) draft(doc *document, notice notice.Draft) {
	if len(notice.Missing) == 0 {
		doc.add(w.word("draft.done"))
		return
	}
	doc.add("### " + w.say("draft.title", args{"risk": markdown(w.Risk(notice.Risk))}))
	if len(notice.To) > 0 {
		doc.add(w.say("draft.call", args{"people": enumerate(w.catalogue, notice.To, mostPeople, w.mention)}))
	}
	doc.add(w.answerFaults(notice.Faults), w.word("draft.body"), fenced("markdown", w.Sections(notice.Missing)))
}

// answerFaults lists why the answers that the author gave do not count.
func (w writer) answerFaults(faults []policy.AnswerFault) markdown {
	return bullets(each(faults, func(fault policy.AnswerFault) markdown { return w.answerFault(fault, w.code(fault.Text)) })...)
}

// AnswerFault says why an answer does not count, such as "Rollback plan: `Revert.` is too short."
func (w Wording) AnswerFault(fault policy.AnswerFault) string {
	return string(w.answerFault(fault, markdown("`"+fault.Text+"`")))
}

func (w Wording) answerFault(fault policy.AnswerFault, quoted markdown) markdown {
	return w.say("unanswered."+string(fault.Kind), args{"field": markdown(w.Field(fault.Field)), "text": quoted})
}
