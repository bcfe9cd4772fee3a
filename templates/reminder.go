package templates

import (
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
)

// reminder lays out the comment about decisions that have waited long.
func (w writer) reminder(doc *document, reminder notice.Reminder) {
	const mostDecisions = 10
	key := "reminder"
	if reminder.Escalated {
		key = "escalation"
	}
	doc.add(w.word(key + ".lead"))
	for _, group := range first(reminder.Groups, mostPeople) {
		doc.add(enumerate(w.catalogue, group.Owners, mostPeople, w.notify) + "\n" + someBullets(w.catalogue, group.Decisions, mostDecisions, w.reminded))
	}
}

func (w writer) reminded(d decision.Decision) markdown {
	var page markdown
	if url := w.links.Decision(d.ID); url != "" {
		page = w.say("decision.page", args{"url": markdown(url)})
	}
	with := w.offers(d)
	with["time"] = timestamp(d.ExpiresAt)
	return dotted(bold(markdown(d.ID)), w.text(w.Question(d.Need)), page) + "\n" + w.say("reminder.answer", with)
}
