package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/secrets"
)

func detectSecrets(s *subject) []policy.Finding { return slices.Clone(s.leaks) }

// findSecrets reads context lines too: they can hold a key's first line, or end
// up in an excerpt. A finding has no excerpt, since what stands beside one secret
// is often a second that no rule knows.
func (f *scannedFile) findSecrets() {
	for _, hunk := range f.after {
		judged := -1
		for _, match := range secrets.Find(f.Path, hunk.Text) {
			f.rememberSecret(hunk.Text[match.Start:match.End])
			line, changed := hunk.FirstChanged(match.Start, match.End)
			if !changed || line.Start == judged {
				continue
			}
			judged = line.Start
			finding := policy.Finding{Risk: policy.Deny, Line: line.Number, Subject: match.Kind}
			if strings.Contains(hunk.WholeLines(match.Start, match.End), secrets.AllowMark) {
				finding.Risk, finding.Detail = policy.High, policy.DetailAllowedSecret
			}
			f.leaks = append(f.leaks, finding)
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
