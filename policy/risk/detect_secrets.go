package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
	"github.com/approval-gate/approval-gate/policy/secrets"
)

func detectPossibleSecrets(s *subject) []policy.Finding {
	// A contract that narrowed secret did so for its guesses too.
	if s.isNarrowed(policy.RuleSecret) {
		return nil
	}
	return slices.DeleteFunc(s.foundAs(policy.RulePossibleSecret), func(finding policy.Finding) bool {
		isMadeUp := s.kind.Is(pathkind.Test | pathkind.Fixture | pathkind.Presentation | pathkind.Docs | pathkind.Sample)
		return isMadeUp && finding.Subject == secrets.PasswordSetting
	})
}

// findSecrets reads context lines too: they can hold a key's first line, or end
// up in an excerpt. A finding has no excerpt, since what stands beside one secret
// is often a second that no rule knows.
func findSecrets(path string, hunks []snippet.Snippet) (leaks []policy.Finding, values secretValues) {
	for _, hunk := range hunks {
		for _, match := range secrets.Find(path, hunk.Text) {
			values = values.with(hunk.Text[match.Start:match.End])
			line, changed := hunk.FirstChanged(match.Start, match.End)
			if !changed {
				continue
			}
			finding := policy.Finding{Rule: policy.RuleSecret, Risk: policy.Deny, Line: line.Number, Subject: match.Kind}
			if match.IsGuess {
				finding.Rule, finding.Risk = policy.RulePossibleSecret, policy.High
			}
			if last := len(leaks) - 1; last >= 0 && leaks[last].Line == finding.Line && (leaks[last].Rule == policy.RuleSecret || match.IsGuess) {
				continue
			}
			if strings.Contains(hunk.WholeLines(match.Start, match.End), secrets.AllowMark) {
				finding.Risk, finding.Detail = policy.High, policy.DetailAllowedSecret
			}
			leaks = append(leaks, finding)
		}
	}
	return leaks, values
}
