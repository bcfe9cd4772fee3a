// Package packet reads the packet from a pull request's title and description.
package packet

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	// MaxDescriptionBytes is GitHub's own limit: 65,536 characters of four bytes.
	MaxDescriptionBytes = 256 << 10
	minRollbackWidth    = 10
)

// Parse reads the packet from a pull request's title and description.
// Text left as it stands in the repository's template, which may be empty, is no answer.
func Parse(title, body, template string) policy.Packet {
	description := readOutline(body, template)
	packet := policy.Packet{Fields: description.answers(), StatedRisk: description.statedRisk}
	if packet.Fields[policy.Summary] == "" && !description.asksFor(policy.Summary) && isAnswer(title) {
		packet.Fields[policy.Summary] = strings.TrimSpace(title)
	}
	packet.Faults = description.faults(packet.Fields)
	for field, text := range packet.Fields {
		packet.Fields[field] = policy.Redact(text)
	}
	return packet
}

// TemplateLacks returns the fields that a pull request template has no heading or label for.
func TemplateLacks(template string, fields []policy.Field) []policy.Field {
	lines := readOutline(template, "").lines
	return slices.DeleteFunc(slices.Clone(fields), func(field policy.Field) bool {
		return slices.ContainsFunc(lines, func(line outlineLine) bool { return line.section.is(field) || line.section.mentions == field })
	})
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
