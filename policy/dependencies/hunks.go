package dependencies

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

var (
	// namedVersion matches a line that starts with a name and goes on to a version or a range.
	namedVersion = lazy.Regexp(`^\s*(?:require )?["'<]?(@?[A-Za-z][\w./-]*)(?:\[[\w,-]+\])?["'>]?[\s:=(]*(?:\{ *version = )?["']?([~^<>=v]*\d+\.\d[\w.+-]*)`)
	// nameAlone matches a line that names the package whose version follows.
	nameAlone = lazy.Regexp(`^\s*(?:"?name"?\s*[:=]\s*"|<artifactId>)([\w@./-]+)|^\s*["']?(?:.*node_modules/)?(@?[\w./-]+)(?:@.*|["']?):(?: \{)?$`)
)

// MovesShown returns the moves that a file's hunks show, for a file that was not read
// whole. They are for an owner to read. They may be incomplete, so nothing passes on them.
func MovesShown(hunks []policy.Hunk) []policy.DependencyMove {
	var moves []policy.DependencyMove
	for _, hunk := range hunks {
		var current string
		removed := map[string]string{}
		for _, line := range oneEntryALine(hunk) {
			if names := nameAlone().FindStringSubmatch(line.Text); names != nil {
				current = names[1] + names[2]
			}
			parts := namedVersion().FindStringSubmatch(line.Text)
			if parts == nil || parts[1] == "specifier" {
				continue
			}
			name, version := parts[1], strings.TrimPrefix(parts[2], "==")
			if name == "version" {
				name = current
			}
			if from := removed[name]; line.Kind == policy.Removed {
				removed[name] = version
			} else if line.Kind == policy.Added && name != "" && from != "" && from != version {
				moves = append(moves, policy.DependencyMove{Name: name, From: from, To: version, Step: StepBetween(from, version)})
			}
		}
	}
	return inOrder(moves)
}

// oneEntryALine breaks up JSON that has several keys on a line.
func oneEntryALine(hunk policy.Hunk) policy.Hunk {
	lines := make(policy.Hunk, 0, len(hunk))
	for _, line := range hunk {
		if strings.Count(line.Text, `":`) < 2 {
			lines = append(lines, line)
			continue
		}
		for text := range strings.FieldsFuncSeq(line.Text, func(r rune) bool { return r == '{' || r == ',' }) {
			lines = append(lines, policy.Line{Kind: line.Kind, Text: strings.TrimSpace(text)})
		}
	}
	return lines
}
