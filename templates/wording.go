package templates

import (
	"cmp"
	"time"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Wording gives other interfaces the phrases that checks and comments use. They
// are plain text, apart from `backticks`, and may hold users' text unescaped.
type Wording struct{ catalogue }

// In returns the wording of a language. The zero language is English.
func In(language policy.Language) Wording { return Wording{catalogueFor(language)} }

// Risk names a level, such as "High risk".
func (w Wording) Risk(risk policy.Risk) string {
	return string(w.word("risk." + string(cmp.Or(risk, policy.Low))))
}

// Status names a status, such as "waiting for an answer".
func (w Wording) Status(status decision.Status) string {
	return string(w.word("status." + string(status)))
}

// Outcome names an outcome, such as "needs an owner's approval". A closed pull
// request has none.
func (w Wording) Outcome(outcome pr.Outcome) string {
	return string(w.word("outcome." + cmp.Or(string(outcome), "closed")))
}

// Field names a field of the packet by its heading in a description.
func (w Wording) Field(field policy.Field) string { return string(w.word("field." + string(field))) }

// Sections returns the fields as empty sections, ready to paste into a description.
func (w Wording) Sections(fields []policy.Field) string {
	return string(join(each(fields, func(field policy.Field) markdown {
		if !w.has("hint." + string(field)) {
			return "" // not the author's to write
		}
		return "## " + markdown(w.Field(field)) + "\n<!-- " + w.word("hint."+string(field)) + " -->\n"
	}), "\n"))
}

// Question is what the owners are asked.
func (w Wording) Question(need plan.Need) string {
	switch key := "question." + string(need.Rule); {
	case need.Ask != nil:
		return need.Ask.Question
	case need.Cause == plan.CauseBreakGlass:
		return string(w.word("asks.break_glass"))
	case need.Kind == plan.KindReview:
		return string(w.word("asks.review"))
	case need.Question != "":
		return need.Question
	case w.has(key):
		return string(w.word(key))
	case need.Rule != "":
		return string(w.say("asks.custom", args{"rule": markdown(need.Rule)}))
	default:
		return string(w.word("asks.files"))
	}
}

// Cause says why a person is asked although the files' risk is not the reason.
// It is empty for the zero cause.
func (w Wording) Cause(cause plan.Cause) string {
	if cause == "" {
		return ""
	}
	return string(w.word("cause." + string(cause)))
}

// Reason says why a command was refused or an approval does not count.
func (w Wording) Reason(reason command.Reason) string {
	return string(w.word("reason." + string(reason)))
}

// Ending says why a decision was superseded.
func (w Wording) Ending(ending decision.Ending) string {
	return string(w.word("ending." + string(ending)))
}

// Tier says whose turn it is to answer, and why.
func (w Wording) Tier(tier approvers.Tier) string { return string(w.word("tier." + string(tier))) }

// AskFault says how to mend an /ask.
func (w Wording) AskFault(fault command.AskFault) string {
	return string(w.say("ask."+string(fault.Kind), args{"text": markdown(fault.Text), "n": number(command.MaxAskBytes >> 10)}))
}

// CodeSpan is a line of users' text as Markdown in which nothing is a mention, a link or formatting.
func CodeSpan(line string) string { return string(span(Visible(line))) }

func timestamp(t time.Time) markdown { return markdown(t.UTC().Format("2006-01-02 15:04 UTC")) }
