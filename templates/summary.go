package templates

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

const mostProblems = 20

// summary lays out the check's summary: what is in the way and who can act,
// then each decision, then each file.
func (w writer) summary(doc *document, v verdict.Verdict) {
	switch {
	case v.Preview != "":
		doc.add(w.word("preview." + string(v.Preview)))
	case v.Outcome == pr.AutoApproved || v.Outcome == pr.Approved:
		doc.add(w.say("check."+string(v.Outcome), args{"sha": commit(v.Head)}))
	}
	w.obstacles(doc, v)
	w.reviewer(doc, v.Reviewer)
	if v.Floor {
		doc.add(w.word("check.floor"))
	}
	doc.section(w.word("check.decisions"), w.briefs(v, len(v.Decisions)))
	doc.section(w.word("check.required"), w.requiredChecks(v))
	doc.section(w.word("check.files"), w.fileRisks(v.Files, maxBytes-doc.size))
}

// obstacles are what bears on the whole commit, whatever its decisions say.
func (w writer) obstacles(doc *document, v verdict.Verdict) {
	if v.Fault != nil {
		doc.add(w.say("fault."+string(v.Fault.Place), args{"path": w.code(cmp.Or(v.Fault.Path, policy.ContractPaths()[0]))}),
			someBullets(w.catalogue, v.Fault.Problems, mostProblems, func(p policy.Problem) markdown { return w.text(p.String()) }))
	}
	if v.Outcome == pr.Denied {
		w.denial(doc, v)
	}
	if v.BreakGlass != nil && v.Outcome == pr.BrokeGlass {
		doc.add(w.approval(*v.BreakGlass))
	}
	doc.add(w.otherBlocks(v))

	missing := args{"fields": w.fields(v.MissingPacket)}
	switch {
	case v.Preview != "" && len(v.MissingPacket) > 0:
		doc.add(w.say("preview.missing", missing), w.answerFaults(v.PacketFaults))
	case v.Preview != "" || v.Hold == "" || v.Outcome.Passes():
	case len(v.MissingPacket) > 0:
		if v.Hold != decision.HoldPacket {
			doc.add(w.word("hold." + string(v.Hold)))
		}
		doc.add(w.say("hold.packet", missing), w.answerFaults(v.PacketFaults), fenced("markdown", w.Sections(v.MissingPacket)))
	default:
		doc.add(w.say("hold."+string(v.Hold), missing))
	}
}

func (w writer) denial(doc *document, v verdict.Verdict) {
	var found []fileFinding
	for _, file := range v.Files {
		for _, finding := range file.Findings {
			if finding.Risk == policy.Deny && !finding.IsAboutLabelOrTitle() {
				found = append(found, fileFinding{finding, file.Path})
			}
		}
	}
	if doc.add(w.deniedConditions(v.Files)...); len(found) == 0 {
		return
	}
	doc.add(w.word("denied.lead"), someBullets(w.catalogue, found, mostProblems, w.place))
	if slices.ContainsFunc(found, func(s fileFinding) bool { return s.Rule == policy.RuleSecret }) {
		doc.add(w.word("denied.secret"))
	}
	if slices.ContainsFunc(found, func(s fileFinding) bool { return s.Rule != policy.RuleSecret }) {
		doc.add(w.word("denied.rule"))
	}
}

// fileRisks explains as many files as there is room for, highest risk first.
func (w writer) fileRisks(files []plan.File, room int) markdown {
	const closing = 200 // the heading, and the line that counts the rest
	if len(files) == 0 {
		return w.word("check.no_files")
	}
	reasons := map[policy.Finding]markdown{} // few, however many the files
	var items []markdown
	for i, file := range files {
		item := bullets(w.fileRisk(file, reasons))
		if room -= len(item) + len("\n"); room < closing {
			items = append(items, bullets(w.count("cut.files", len(files)-i)))
			break
		}
		items = append(items, item)
	}
	return join(items, "\n")
}

func (w writer) fileRisk(file plan.File, reasons map[policy.Finding]markdown) markdown {
	var owners markdown
	if len(file.Owners) > 0 {
		owners = w.say("file.owners", args{"owners": w.owners(file.Owners)})
	}
	head := dotted(w.change(file.FileChange), bold(markdown(w.Risk(file.Risk))), owners)
	return head + "\n" + someBullets(w.catalogue, file.Findings, mostReasons, func(finding policy.Finding) markdown {
		key := withoutPlace(finding)
		if reasons[key] == "" {
			reasons[key] = w.reason(finding)
		}
		return dotted(w.lineNumber(finding.Line), reasons[key])
	})
}
