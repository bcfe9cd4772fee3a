package templates

import (
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// maxAnnotations is what GitHub takes in one request.
const maxAnnotations = 50

// annotations mark the lines that findings name, and the top of a file whose
// path makes it high risk or worse. The highest risks come first.
func (w writer) annotations(v verdict.Verdict) []verdict.Annotation {
	var marks []verdict.Annotation
	mark := func(path string, line int, level, title, message string) {
		if v.Preview != "" {
			level = "notice"
		}
		marks = append(marks, verdict.Annotation{
			Path: path, Line: max(line, 1), Level: level,
			Title: w.clip(Visible(title), titleLength), Message: notCommand(Visible(w.clip(message, lineLength))),
		})
	}
	if v.Fault != nil && v.Fault.Place == plan.FaultProposed {
		for _, problem := range first(v.Fault.Problems, mostProblems) {
			mark(v.Fault.Path, problem.Line, "failure", w.Outcome(pr.InvalidContract), problem.String())
		}
	}
	for _, pass := range []struct {
		risk  policy.Risk
		level string
	}{{policy.Deny, "failure"}, {policy.High, "warning"}, {policy.Medium, "notice"}} {
		for _, file := range v.Files {
			for _, finding := range file.Findings {
				if len(marks) == maxAnnotations {
					return marks
				}
				byPath := pass.risk != policy.Medium && !finding.IsAboutPull()
				if finding.Risk == pass.risk && file.Operation != policy.Delete && (finding.Line > 0 || byPath) {
					title := w.say("title", args{"risk": markdown(w.Risk(finding.Risk)), "state": markdown(finding.Rule)})
					mark(file.Path, finding.Line, pass.level, string(title), w.Why(finding))
				}
			}
		}
	}
	return marks
}
