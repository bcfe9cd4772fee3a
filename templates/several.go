package templates

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// This file lays out a question comment that holds several decisions, by who must answer.

const (
	// mostBlocks is how many sets of owners get a command to copy of their own.
	mostBlocks = 8
	// mostUnfolded is how many decisions are shown in full without a tap.
	mostUnfolded = 3
	// mostRanges keeps a command short. Past it, one range spans them all.
	mostRanges = 10
)

func (w writer) several(doc *document, live []decision.Decision) {
	waiting := slices.DeleteFunc(slices.Clone(live), func(d decision.Decision) bool { return !answerable(d) })
	others := slices.DeleteFunc(openFirst(live), answerable)
	groups := notice.ByOwner(waiting)
	doc.add("### " + dotted(idRanges(live, 1), w.count("count.decisions", len(live)), w.count("count.waiting", len(waiting))))
	if len(groups) > mostBlocks {
		doc.add(w.word("several.everyone"), toCopy(command.Approve, idRanges(waiting, 1), w.placeholder(waiting...)))
	} else {
		for _, group := range groups {
			doc.add(w.say("several.call", args{"owners": w.asked(group.Owners), "n": number(len(group.Decisions))}))
			doc.add(w.approvalToCopy(group.Decisions...), someBullets(w.catalogue, group.Decisions, w.detail.listed, w.oneLine))
		}
	}
	if len(waiting) > 0 {
		doc.add(w.word("several.others") + "\n" + w.otherAnswers(decision.Decision{ID: "ID"}, w.links.Pull(live[0].Pull)))
	}
	if len(groups) > mostBlocks {
		doc.add(someBullets(w.catalogue, groups, w.detail.listed, w.groupLine))
	}
	if w.detail.files == 0 {
		doc.add(someBullets(w.catalogue, others, mostPeople, w.brief))
		return
	}
	for _, d := range live {
		var part document
		part.add(bold(w.text(w.Question(d.Need))))
		part.add(w.state(d)...)
		if w.evidence(&part, d); len(live) <= mostUnfolded {
			doc.add(append([]markdown{"### " + w.heading(d)}, part.blocks...)...)
		} else {
			doc.add(folded(w.heading(d), part.blocks...))
		}
	}
}

// oneLine is a decision in a list: what it is about, and where.
func (w writer) oneLine(d decision.Decision) markdown {
	var rule markdown
	if d.Rule != "" {
		rule = w.code(string(d.Rule))
	}
	return dotted(markdown(d.ID), markdown(w.Risk(d.Risk)), rule, w.firstFile(d))
}

// groupLine is all that one set of owners is asked, in a line.
func (w writer) groupLine(group notice.Group) markdown {
	return dotted(w.asked(group.Owners), typed(command.Approve, idRanges(group.Decisions, mostRanges)), w.firstFile(group.Decisions...))
}

func (w writer) firstFile(decisions ...decision.Decision) markdown {
	files := 0
	for _, d := range decisions {
		files += max(d.FileCount, len(d.Files))
	}
	switch first := decisions[0].Files; {
	case len(first) == 0:
		return ""
	case files == 1:
		return w.code(first[0].Path)
	default:
		return w.say("list.more", args{"list": w.code(first[0].Path), "n": number(files - 1)})
	}
}

// idRanges writes ids as a command takes them. If that needs too many ranges, it writes
// one that spans them all, which answers only what its writer may answer.
func idRanges(decisions []decision.Decision, most int) markdown {
	var ranges []command.Range
	for _, d := range decisions {
		year, n := d.ID.Parts()
		if last := len(ranges) - 1; last >= 0 && ranges[last].Last == n-1 {
			ranges[last].Last = n
		} else {
			ranges = append(ranges, command.Range{Year: year, First: n, Last: n})
		}
	}
	if len(ranges) > most {
		ranges = []command.Range{{Year: ranges[0].Year, First: ranges[0].First, Last: ranges[len(ranges)-1].Last}}
	}
	return join(each(ranges, func(r command.Range) markdown {
		first := markdown(pr.NewDecisionID(r.Year, r.First))
		switch {
		case r.First == r.Last:
			return first
		case r.First+1 == r.Last && most > 1:
			return first + " " + markdown(pr.NewDecisionID(r.Year, r.Last))
		default:
			return markdown(r.String())
		}
	}), " ")
}
