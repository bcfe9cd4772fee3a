package templates

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

// This file words what a contract's rules say about the pull request and its approvers.

// quorums says how many approvals each list of people has given, where a rule names approvers.
func (w writer) quorums(d decision.Decision) markdown {
	if len(d.Approvers.Quorums) == 0 {
		return ""
	}
	var short []markdown
	progress := each(d.Approvers.Quorums, func(q approvers.Quorum) markdown {
		return w.say("quorum.progress", args{"owners": w.owners(q.Owners), "given": number(min(q.Given, q.Needed)), "needed": number(q.Needed)})
	})
	// The first is the code owners', whose ways out are others.
	for _, q := range d.Approvers.Quorums[1:] {
		if q.Short && !q.Met() {
			short = append(short, w.say("quorum.short", args{"owners": w.owners(q.Owners)}))
		}
	}
	if len(short) > 0 {
		short = append(short, w.word("quorum.ways_out"))
	}
	return w.sentences(w.say("quorum.lead", args{"list": join(progress, w.word("quorum.join"))}), w.sentences(short...))
}

// deniedConditions names, once each, the conditions on the pull request that deny it, with the way out.
func (w writer) deniedConditions(files []plan.File) []markdown {
	var said []markdown
	for _, file := range files {
		for _, f := range file.Findings {
			if f.Risk != policy.Deny || !f.IsAboutPull() {
				continue
			}
			with := args{"rule": w.code(string(f.Rule)), "subject": w.code(f.Subject)}
			if sentence := w.say("denied.condition."+string(f.Detail), with); !slices.Contains(said, sentence) {
				said = append(said, sentence)
			}
		}
	}
	return said
}

// deniedState is the title of a denial. It names a hold only if nothing else denies the file.
func (w Wording) deniedState(findings []policy.Finding) markdown {
	lasting := slices.IndexFunc(findings, func(f policy.Finding) bool { return f.Risk == policy.Deny && !f.IsAboutLabelOrTitle() })
	f := findings[max(lasting, 0)]
	with := args{"rule": markdown(f.Rule), "subject": markdown(f.Subject)}
	if f.IsAboutLabelOrTitle() {
		return w.say("title.held."+string(f.Detail), with)
	}
	return w.say("title.denied_by", with)
}
