package risk

import (
	"regexp"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// ruleFindings applies those conditions of one of the contract's own rules that are about a file.
func ruleFindings(r *policy.Rule, s *subject) []policy.Finding {
	if !r.Covers(s.path) || !coversOperation(r, s) {
		return nil
	}
	if r.Adds == nil && r.Removes == nil {
		return []policy.Finding{{Risk: r.Risk}}
	}
	var findings []policy.Finding
	unread := false
	for _, condition := range []struct {
		kind       policy.LineKind
		expression *regexp.Regexp
		// hidden is set when the hunks may not show every such line. A move adds and removes them all.
		hidden bool
	}{
		{policy.Added, r.Adds, s.hidesText() || s.isMovedHere() && !r.Covers(s.OldPath)},
		{policy.Removed, r.Removes, s.hidesRemovedText() || s.isMovedAway() && !r.Covers(s.Path)},
	} {
		if condition.expression == nil {
			continue
		}
		found := s.matchingLines(condition.kind, condition.expression, r.Risk)
		if len(found) == 0 && (r.Risk == policy.Low || !condition.hidden) {
			return nil
		}
		findings, unread = append(findings, found...), unread || len(found) == 0
	}
	switch {
	case !unread:
		return findings
	case r.Risk == policy.Deny:
		// Text that was not read may match. A person can look, so it is never denied.
		return []policy.Finding{{Risk: policy.High, Detail: policy.DetailUnread}}
	default:
		return []policy.Finding{{Risk: r.Risk, Detail: policy.DetailUnread}}
	}
}

// matchingLines returns a finding for each added or removed line that matches.
func (s *subject) matchingLines(kind policy.LineKind, expression *regexp.Regexp, risk policy.Risk) []policy.Finding {
	var findings []policy.Finding
	for _, hunk := range s.Hunks {
		// A removed line is placed at the nearest line of the new file.
		near := 1
		if at := slices.IndexFunc(hunk, func(line policy.Line) bool { return line.Kind != policy.Removed }); at >= 0 {
			near = hunk[at].Number
		}
		for _, line := range hunk {
			if line.Kind != policy.Removed {
				near = line.Number
			}
			if line.Kind == kind && expression.MatchString(line.Text) {
				findings = append(findings, findingOn(line, near, risk))
			}
		}
	}
	return findings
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

// hidesRemovedText reports whether the change may remove text that its hunks do not show.
func (s *subject) hidesRemovedText() bool {
	return s.Operation != policy.Create && (s.Content == policy.Unscanned || s.Content == policy.Binary && !s.kind.Is(pathkind.Media))
}
