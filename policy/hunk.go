package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/secrets"
)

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

// Side is the places in a hunk of the old file's lines, or of the new one's.
type Side []int

// Sides returns the old side, unless it is all context, and then the new one.
func (h Hunk) Sides() []Side {
	var before, after Side
	for i, line := range h {
		if line.Kind != Added {
			before = append(before, i)
		}
		if line.Kind != Removed {
			after = append(after, i)
		}
	}
	switch {
	case len(after) == len(h):
		return []Side{after}
	case len(after) == 0:
		return []Side{before}
	default:
		return []Side{before, after}
	}
}

// Texts returns its lines.
func (s Side) Texts(h Hunk) []string {
	texts := make([]string, len(s))
	for i, at := range s {
		texts[i] = h[at].Text
	}
	return texts
}

// Changed counts its added and removed lines.
func (h Hunk) Changed() int {
	changed := 0
	for _, line := range h {
		if line.Kind != Context {
			changed++
		}
	}
	return changed
}
