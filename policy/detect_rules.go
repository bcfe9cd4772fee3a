package policy

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy/pathkind"
)

// findings applies one of the contract's own rules.
func (r *Rule) findings(s *subject) []Finding {
	if !r.coversPath(s.path) || !r.coversOperation(s) {
		return nil
	}
	if r.Adds == nil {
		return []Finding{{Risk: r.Risk}}
	}
	var findings []Finding
	for line := range s.lines(Added) {
		if len(findings) < maxFindings && r.Adds.MatchString(line.Text) {
			findings = append(findings, line.finding(r.Risk))
		}
	}
	movedIn := s.isMovedHere() && !r.coversPath(s.OldPath)
	if len(findings) > 0 || r.Risk == Low || !s.hidesText() && !movedIn {
		return findings
	}
	// Text that was not read may match. A person can look, so it is never denied.
	if r.Risk == Deny {
		return []Finding{{Risk: High, Remark: RemarkUnread}}
	}
	return []Finding{{Risk: r.Risk, Remark: RemarkUnread}}
}

func (r *Rule) coversPath(path string) bool {
	return (len(r.Paths) == 0 || matchesAnyPattern(r.Paths, path)) && !matchesAnyPattern(r.Exclude, path)
}

// coversOperation counts a rename as deleting one path and creating the other,
// except where that would lower the risk.
func (r *Rule) coversOperation(s *subject) bool {
	if len(r.Operations) == 0 || slices.Contains(r.Operations, s.Operation) {
		return true
	}
	return r.Risk != Low &&
		(s.isMovedHere() && slices.Contains(r.Operations, Create) || s.isMovedAway() && slices.Contains(r.Operations, Delete))
}

// hidesText reports whether the change may add text that its hunks do not show.
func (s *subject) hidesText() bool {
	return s.isUnscanned() || s.Content == Binary && !s.isDeleted() && !s.kind.Is(pathkind.Media)
}
