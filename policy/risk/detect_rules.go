package risk

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// ruleFindings applies one of the contract's own rules.
func ruleFindings(r *policy.Rule, s *subject) []policy.Finding {
	if !coversPath(r, s.path) || !coversOperation(r, s) {
		return nil
	}
	if r.Adds == nil {
		return []policy.Finding{{Risk: r.Risk}}
	}
	var findings []policy.Finding
	for line := range s.Lines(policy.Added) {
		if r.Adds.MatchString(line.Text) {
			findings = append(findings, findingOn(line, r.Risk))
		}
	}
	movedIn := s.isMovedHere() && !coversPath(r, s.OldPath)
	if len(findings) > 0 || r.Risk == policy.Low || !s.hidesText() && !movedIn {
		return findings
	}
	// Text that was not read may match. A person can look, so it is never denied.
	if r.Risk == policy.Deny {
		return []policy.Finding{{Risk: policy.High, Detail: policy.DetailUnread}}
	}
	return []policy.Finding{{Risk: r.Risk, Detail: policy.DetailUnread}}
}

func coversPath(r *policy.Rule, path string) bool {
	return (len(r.Paths) == 0 || matchesAnyPattern(r.Paths, path)) && !matchesAnyPattern(r.Exclude, path)
}

// coversOperation counts a rename as deleting one path and creating the other,
// except where that would lower the risk.
func coversOperation(r *policy.Rule, s *subject) bool {
	if len(r.Operations) == 0 || slices.Contains(r.Operations, s.Operation) {
		return true
	}
	return r.Risk != policy.Low &&
		(s.isMovedHere() && slices.Contains(r.Operations, policy.Create) || s.isMovedAway() && slices.Contains(r.Operations, policy.Delete))
}

// hidesText reports whether the change may add text that its hunks do not show.
func (s *subject) hidesText() bool {
	return s.isUnscanned() || s.Content == policy.Binary && !s.isDeleted() && !s.kind.Is(pathkind.Media)
}
