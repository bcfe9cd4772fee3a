package templates

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// Why says in a few words what a rule found, such as "removes an access check".
// Every interface words its findings with it, and shows their line beside it.
func (w Wording) Why(finding policy.Finding) string {
	why := w.found(finding)
	if finding.OldLine > 0 && finding.OldLine != finding.Line {
		why = w.say("why.old_line", args{"why": why, "line": number(finding.OldLine)})
	}
	if finding.More > 0 {
		why = w.say("why.more", args{"why": why, "n": number(finding.More)})
	}
	return string(why)
}

func (w Wording) found(finding policy.Finding) markdown {
	if finding.IsAboutPull() {
		return w.say("detail."+string(finding.Detail), args{"subject": markdown(finding.Subject)})
	}
	if topic := "topic." + finding.Subject; finding.Detail != "" && w.has(topic) {
		return w.say("detail."+string(finding.Detail), args{"topic": w.word(topic)})
	}
	key := "rule." + string(finding.Rule)
	switch {
	case w.has(key + "." + string(finding.Risk)):
		key += "." + string(finding.Risk)
	case !w.has(key):
		key = "why.custom"
	}
	details := []markdown{markdown(finding.Subject)}
	if finding.Detail != "" {
		details = append(details, w.word("detail."+string(finding.Detail)))
	}
	if detail := join(details, w.word("join.list")); detail != "" {
		return w.say("why.detail", args{"why": w.word(key), "detail": detail})
	}
	return w.word(key)
}

// firstFindings cuts a list, and counts what it leaves out on the first finding.
func firstFindings(findings []policy.Finding, most int) []policy.Finding {
	kept := slices.Clone(first(findings, most))
	for _, finding := range findings[len(kept):] {
		kept[0].More += 1 + finding.More
	}
	return kept
}
