package templates

import (
	"errors"

	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/policy"
)

// Comment returns the body of one of the App's comments. It starts with the marker.
func Comment(notice notice.Notice, language policy.Language, links Links) (string, error) {
	var layout func(writer, *document)
	switch {
	case notice.Question != nil:
		layout = func(w writer, doc *document) { w.question(doc, *notice.Question) }
	case notice.Draft != nil:
		layout = func(w writer, doc *document) { w.draft(doc, *notice.Draft) }
	case notice.Reply != nil:
		layout = func(w writer, doc *document) { w.reply(doc, *notice.Reply) }
	case notice.Bypass != nil:
		layout = func(w writer, doc *document) { w.bypass(doc, *notice.Bypass) }
	case notice.Reminder != nil:
		layout = func(w writer, doc *document) { w.reminder(doc, *notice.Reminder) }
	default:
		return "", errors.New("write comment: the notice has no view")
	}
	return notice.Marker.HTML() + "\n" + writer{Wording: In(language), links: links}.fitted(layout), nil
}

func (w writer) bypass(doc *document, notice notice.Bypass) {
	var by markdown
	if notice.By.Login != "" {
		by = w.say("bypass.by", args{"by": w.person(notice.By)})
	}
	doc.section(w.word("bypass.title"), w.sentences(w.say("bypass.body", args{"sha": commit(notice.Head)}), by), w.word("bypass.next"))
}
