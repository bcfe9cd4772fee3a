package templates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

// This file shows what an owner decides on: reasons, files, lines and the packet.

const mostReasons = 8

// fileFinding is a finding with the file it is in.
type fileFinding struct {
	policy.Finding

	path string
}

// triggers are the findings that a decision is about.
func triggers(need plan.Need) []fileFinding {
	found := make([]fileFinding, 0, len(need.Files))
	for _, file := range need.Files {
		for _, finding := range file.Findings {
			if (need.Rule == "" || finding.Rule == need.Rule) && finding.Risk.Rank() >= min(need.Risk.Rank(), file.Risk.Rank()) {
				found = append(found, fileFinding{finding, file.Path})
			}
		}
	}
	return found
}

// reason names the rule that fired, and says why.
func (w writer) reason(finding policy.Finding) markdown {
	return w.say("why.rule", args{"rule": w.code(string(finding.Rule)), "why": w.text(w.Why(finding))})
}

// withoutPlace is a finding less its place, so that equal reasons are given once.
func withoutPlace(finding policy.Finding) policy.Finding {
	finding.Line, finding.Excerpt = 0, ""
	return finding
}

func reasonsOf(found []fileFinding) []policy.Finding {
	var reasons []policy.Finding
	seen := map[policy.Finding]bool{}
	for _, s := range found {
		reason := withoutPlace(s.Finding)
		if reason.OldLine, reason.More = 0, 0; !seen[reason] {
			seen[reason], reasons = true, append(reasons, reason)
		}
	}
	return reasons
}

func (w writer) why(need plan.Need, reasons []policy.Finding) markdown {
	cause := markdown(w.Cause(need.Cause))
	switch {
	case len(reasons) > 1:
		return join([]markdown{w.word("decision.why"), cause}, " ") + "\n" + someBullets(w.catalogue, reasons, mostReasons, w.reason)
	case cause != "":
		return w.word("decision.why") + " " + cause
	case len(reasons) == 1:
		return w.word("decision.why") + " " + w.reason(reasons[0])
	default:
		return ""
	}
}

// change is a file's name and what happened to it.
func (w writer) change(file policy.FileChange) markdown {
	var operation markdown
	switch {
	case len(file.Paths()) > 1:
		operation = w.say("file.renamed", args{"path": w.code(file.OldPath)})
	case file.Operation == policy.Create || file.Operation == policy.Delete:
		operation = w.word("file." + string(file.Operation))
	}
	return dotted(w.path(file.Path), operation, lineCounts(file.Additions, file.Deletions))
}

func lineCounts(additions, deletions int) markdown {
	if additions+deletions == 0 {
		return ""
	}
	return markdown(fmt.Sprintf("+%d −%d", additions, deletions))
}

// fileList shows a decision's files, after what they do to dependencies.
func (w writer) fileList(need plan.Need) markdown {
	return join([]markdown{w.obstacleList(need.Obstacles), w.moveList(need.Files), w.changedFiles(need)}, "\n\n")
}

// changedFiles folds a long list, to keep what to type in view.
func (w writer) changedFiles(need plan.Need) markdown {
	const unfolded = 5
	if len(need.Files) == 0 {
		return ""
	}
	additions, deletions := 0, 0
	for _, file := range need.Files {
		additions, deletions = additions+file.Additions, deletions+file.Deletions
	}
	total := max(need.FileCount, len(need.Files))
	items := each(first(need.Files, w.detail.files), func(file policy.FileRisk) markdown {
		if len(file.Edit.Moves) > 0 { // a lock file's line count says nothing
			file.Additions, file.Deletions = 0, 0
		}
		return w.change(file.FileChange)
	})
	if total > len(items) {
		items = append(items, w.count("cut.files", total-len(items)))
	}
	list := dotted(bold(w.count("count.files", total)), lineCounts(additions, deletions)) + "\n" + bullets(first(items, unfolded)...)
	if len(items) <= unfolded {
		return list
	}
	return list + "\n\n" + folded(w.count("cut.files", total-unfolded), bullets(items[unfolded:]...))
}

// excerpts show the lines that triggered a decision, the worst first.
// Where one reason covers them all, it is not repeated.
func (w writer) excerpts(found []fileFinding, oneReason bool) []markdown {
	found = slices.DeleteFunc(found, func(s fileFinding) bool { return s.Excerpt == "" && s.Line == 0 })
	slices.SortStableFunc(found, func(a, b fileFinding) int { return cmp.Compare(severity(b.Finding), severity(a.Finding)) })
	var blocks []markdown
	for _, s := range first(found, w.detail.excerpts) {
		if s.More = 0; oneReason && s.OldLine == 0 { // the count is given below
			blocks = append(blocks, dotted(w.path(s.path), w.lineNumber(s.Line)))
		} else {
			blocks = append(blocks, w.place(s))
		}
		if s.Excerpt != "" {
			blocks = append(blocks, w.excerpt(s.Excerpt, s.Line, w.detail.excerptLength))
		}
	}
	left := max(0, len(found)-w.detail.excerpts)
	for _, s := range found {
		left += s.More
	}
	if left > 0 {
		blocks = append(blocks, w.count("cut.excerpts", left))
	}
	return blocks
}

// severity orders findings of one risk. Within a file they are in order already.
func severity(finding policy.Finding) int {
	return slices.Index([]policy.Detail{
		policy.DetailRewritten, policy.DetailAdded, policy.DetailWeakened, policy.DetailRemoved, policy.DetailMissingWhere,
	}, finding.Detail)
}

// place says where a finding is, and what was found there.
func (w writer) place(s fileFinding) markdown {
	return dotted(w.path(s.path), w.lineNumber(s.Line), w.text(w.Why(s.Finding)))
}

func (w writer) lineNumber(line int) markdown {
	if line == 0 {
		return ""
	}
	return w.say("file.at", args{"line": number(line)})
}

// packet shows what the author wrote, in the order an owner wants it.
func (w writer) packet(fields map[policy.Field]string) []markdown {
	return each([]policy.Field{
		policy.Summary, policy.UserVisibleChange, policy.RiskReason, policy.TestPlan,
		policy.RollbackPlan, policy.Alternatives, policy.RelatedIssue,
	}, func(field policy.Field) markdown {
		quoted := w.quote(fields[field], w.detail.proseLength)
		if quoted == "" {
			return ""
		}
		return bold(markdown(w.Field(field))) + "\n" + quoted
	})
}
