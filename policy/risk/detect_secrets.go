package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/secrets"
)

func detectSecrets(s *subject) []policy.Finding { return ofRule(s.leaks, policy.RuleSecret) }

func detectPossibleSecrets(s *subject) []policy.Finding {
	// A contract that narrowed secret did so for its guesses too.
	if s.isNarrowed(policy.RuleSecret) {
		return nil
	}
	return slices.DeleteFunc(ofRule(s.leaks, policy.RulePossibleSecret), func(finding policy.Finding) bool {
		isMadeUp := s.kind.Is(pathkind.Test | pathkind.Fixture | pathkind.Presentation | pathkind.Docs | pathkind.Sample)
		return isMadeUp && finding.Subject == secrets.PasswordSetting
	})
}

// findSecrets reads context lines too: they can hold a key's first line, or end
// up in an excerpt. A finding has no excerpt, since what stands beside one secret
// is often a second that no rule knows.
func (f *scannedFile) findSecrets() {
	for _, hunk := range f.after {
		for _, match := range secrets.Find(f.Path, hunk.Text) {
			f.rememberSecret(hunk.Text[match.Start:match.End])
			line, changed := hunk.FirstChanged(match.Start, match.End)
			if !changed {
				continue
			}
			finding := policy.Finding{Rule: policy.RuleSecret, Risk: policy.Deny, Line: line.Number, Subject: match.Kind}
			if match.IsGuess {
				finding.Rule, finding.Risk = policy.RulePossibleSecret, policy.High
			}
			if last := len(f.leaks) - 1; last >= 0 && f.leaks[last].Line == finding.Line && (f.leaks[last].Rule == policy.RuleSecret || match.IsGuess) {
				continue
			}
			if strings.Contains(hunk.WholeLines(match.Start, match.End), secrets.AllowMark) {
				finding.Risk, finding.Detail = policy.High, policy.DetailAllowedSecret
			}
			f.leaks = append(f.leaks, finding)
		}
	}
}

// findRemovedSecrets notes the secrets of the old text, so that a removed line can be shown.
func (f *scannedFile) findRemovedSecrets() {
	if f.searchedRemoved {
		return
	}
	f.searchedRemoved = true
	for _, hunk := range side(f.Change, policy.Removed) {
		for _, match := range secrets.Find(f.Path, hunk.Text) {
			f.rememberSecret(hunk.Text[match.Start:match.End])
		}
	}
}

func (f *scannedFile) rememberSecret(value string) {
	for part := range strings.Lines(value) {
		if part = strings.TrimSpace(part); len(part) >= len("1234") {
			f.secretValues = append(f.secretValues, part)
		}
	}
}
