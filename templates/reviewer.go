package templates

import (
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

// Reviewer says what the reviewer answered, why it did not, or what it waits for. The model's own words are not in it.
func (w Wording) Reviewer(status opinion.Status) string {
	var http markdown
	if status.HTTPStatus != 0 {
		http = w.say("reviewer.http", args{"status": number(status.HTTPStatus)})
	}
	with := args{"model": w.code(status.Model), "prompt": w.code(status.Prompt), "http": http}
	switch {
	case status.Wait != "":
		return string(w.word("reviewer.wait." + string(status.Wait)))
	case status.Earlier:
		return string(w.say("reviewer.earlier", with))
	case status.Result != "":
		return string(w.say("reviewer.result."+string(status.Result), with))
	default:
		return ""
	}
}

// reviewer adds the reviewer's part in a verdict. The model's reason is shown only where it asks for a person.
func (w writer) reviewer(doc *document, status opinion.Status) {
	doc.add(markdown(w.Reviewer(status)))
	if status.Result != opinion.Ask {
		return
	}
	doc.add(w.quote(status.Reason, w.detail.proseLength))
	for _, line := range first(status.Lines, w.detail.excerpts) {
		doc.add(w.path(line.Path) + "\n" + w.excerpt(line.Text, line.Number, w.detail.excerptLength))
	}
}

// reviewerState is for the title, and is empty unless only the reviewer is waited for.
func (w Wording) reviewerState(v verdict.Verdict) markdown {
	if wait := v.Reviewer.Wait; wait != "" && wait != opinion.ForChecks {
		return w.word("reviewer.title." + string(wait))
	}
	return ""
}
