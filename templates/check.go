package templates

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// Check returns the check run for a verdict. Its text ends with the verdict as JSON.
func Check(v verdict.Verdict, links Links) verdict.Output {
	w := writer{Wording: In(v.Language), links: links}
	output := verdict.Output{
		Conclusion:  v.Conclusion(),
		Title:       w.Title(v),
		Summary:     w.fitted(func(w writer, doc *document) { w.summary(doc, v) }),
		Text:        w.reportText(v.Report()),
		Annotations: w.annotations(v),
		Language:    v.Language,
	}
	if open := slices.IndexFunc(v.Decisions, isOpen); open >= 0 {
		output.DetailsURL = links.Decision(v.Decisions[open].ID)
		if slices.ContainsFunc(v.Decisions[open+1:], isOpen) {
			output.DetailsURL = links.Pull(v.Pull)
		}
	}
	return output
}

func isOpen(d decision.Decision) bool { return d.ID != "" && d.Status != decision.StatusApproved }

// WithLedger adds the hash of the ledger entry that records the verdict.
func WithLedger(o verdict.Output, hash string) verdict.Output {
	w := In(o.Language)
	o.Summary += "\n\n" + string(w.say("check.ledger", args{"hash": w.code(hash)}))
	return o
}

// BlockedBy says that the output is the worse verdict of another open pull
// request on the same commit.
func BlockedBy(o verdict.Output, pull int) verdict.Output {
	w := In(o.Language)
	with := args{"title": markdown(o.Title), "pull": pullNumber(pull)}
	o.Title = string(w.say("title.blocked_by", with))
	o.Summary = string(w.say("check.blocked_by", with)) + "\n\n" + o.Summary
	return o
}

// Ungated is the required check for a pull request into a base that the contract does not list. Its verdict is under another name.
func Ungated(language policy.Language, base string, judgedUnder plan.CheckName) verdict.Output {
	w := In(language)
	return standalone(language, verdict.ActionRequired, "ungated", args{"base": w.code(base), "check": w.code(string(judgedUnder))})
}

// Withdrawn is the check for a commit that no open pull request stands behind.
func Withdrawn(language policy.Language) verdict.Output {
	return standalone(language, verdict.ActionRequired, "withdrawn", nil)
}

// Objection is the check after a rejection or withdrawal, while GitHub cannot be read.
func Objection(language policy.Language) verdict.Output {
	return standalone(language, verdict.ActionRequired, "objection", nil)
}

// Unreadable is the check for a commit whose evaluation has been failing for a while.
func Unreadable(language policy.Language) verdict.Output {
	return standalone(language, verdict.ActionRequired, "unreadable", nil)
}

// Group is the check for a merge group. It passes when no pull request blocks.
func Group(language policy.Language, pulls, blocking []int) verdict.Output {
	const mostPulls = 15
	c := catalogueFor(language)
	with := args{"pulls": enumerate(c, pulls, mostPulls, pullNumber), "blocking": enumerate(c, blocking, mostPulls, pullNumber)}
	if len(blocking) > 0 {
		return standalone(language, verdict.Failure, "group.blocked", with)
	}
	return standalone(language, verdict.Success, "group.passes", with)
}

// GroupUnknown is the check for a merge group that the queue does not list.
func GroupUnknown(language policy.Language) verdict.Output {
	return standalone(language, verdict.Failure, "group.unknown", nil)
}

func standalone(language policy.Language, conclusion verdict.Conclusion, key string, with args) verdict.Output {
	w := In(language)
	return verdict.Output{
		Conclusion: conclusion, Language: language,
		Title: string(w.say(key+".title", with)), Summary: string(w.say(key+".summary", with)),
	}
}
