package packet

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// maxQuoted bounds the characters of an answer that a fault repeats.
const maxQuoted = 60

// faults explains each field that has a section in the description, and no answer.
func (o *outline) faults(answered map[policy.Field]string) map[policy.Field]policy.AnswerFault {
	faults := map[policy.Field]policy.AnswerFault{}
	for _, field := range policy.AuthorFields() {
		lines := slices.DeleteFunc(slices.Clone(o.lines), func(line outlineLine) bool {
			owner := line.section.named()
			return (owner == nil || !owner.offers(field)) && line.section.headingAbout(field) == nil
		})
		if answered[field] == "" && len(lines) > 0 {
			faults[field] = faultIn(lines, field)
		}
	}
	return faults
}

func faultIn(lines []outlineLine, field policy.Field) policy.AnswerFault {
	if said := answerText(lines); said != "" {
		switch {
		case field == policy.RelatedIssue:
			return quoting(policy.AnswerNoReference, said)
		case field == policy.RollbackPlan && displayWidth(plainWords(said)) < minRollbackWidth:
			return quoting(policy.AnswerTooShort, said)
		case field == policy.RollbackPlan:
			return quoting(policy.AnswerOnlyRisk, said)
		}
	}
	for _, line := range lines {
		if refused := line.section.refused; refused.Kind != "" {
			return quoting(refused.Kind, refused.Text)
		}
	}
	return policy.AnswerFault{Kind: policy.AnswerEmpty}
}

func quoting(kind policy.AnswerFaultKind, text string) policy.AnswerFault {
	quoted := []rune(policy.Redact(collapseSpace(text)))
	if len(quoted) > maxQuoted {
		quoted = append(quoted[:maxQuoted], '…')
	}
	return policy.AnswerFault{Kind: kind, Text: string(quoted)}
}
