package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/secrets"
)

// Redact replaces the values of secrets in any text.
func Redact(text string) string { return secrets.Redact(text) }

// A line like this may be the middle of a key whose first line the hunk does not show.
var opaqueLine = regexp.MustCompile(`^\s*["']?[A-Za-z0-9+/]{60,}={0,2}(?:\\n)?["']?[\s,+\\]*$`)

// Redacted returns the hunk without its secrets. Each side is read whole, because a private key spans lines.
func (h Hunk) Redacted() Hunk {
	safe := slices.Clone(h)
	for _, side := range h.Sides() {
		lines := side.Texts(h)
		redacted := strings.Split(Redact(strings.Join(lines, "\n")), "\n")
		if len(redacted) != len(lines) {
			redacted = maskChanged(lines, redacted)
		}
		for i, at := range side {
			if opaqueLine.MatchString(lines[i]) {
				safe[at].Text = secrets.Mask
			} else if redacted[i] != lines[i] {
				safe[at].Text = redacted[i]
			}
		}
	}
	return safe
}

// maskChanged masks whole each line that is not among the redacted ones.
func maskChanged(lines, redacted []string) []string {
	kept := map[string]string{}
	for _, line := range redacted {
		kept[line] = line
	}
	safe := make([]string, len(lines))
	for i, line := range lines {
		var found bool
		if safe[i], found = kept[line]; !found {
			safe[i] = secrets.Mask
		}
	}
	return safe
}
