package packet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/packet"
)

func TestPacketSaysWhyAnAnswerDoesNotCount(t *testing.T) {
	t.Parallel()
	const template = "## Rollback\nSay how to get back to where we were.\n"
	rollback := func(kind policy.AnswerFaultKind, text string) []policy.AnswerFault {
		return []policy.AnswerFault{{Field: policy.RollbackPlan, Kind: kind, Text: text}}
	}
	for body, want := range map[string][]policy.AnswerFault{
		"## Rollback\nRevert.":                           rollback(policy.AnswerTooShort, "Revert."),
		"- Rollback plan: Revert.":                       rollback(policy.AnswerTooShort, "Revert."),
		"## Undoing it in production\nRevert.":           rollback(policy.AnswerTooShort, "Revert."),
		"## Rollback\n- N/A":                             rollback(policy.AnswerPlaceholder, "N/A"),
		"Rollback plan: TODO":                            rollback(policy.AnswerPlaceholder, "TODO"),
		"## Rollback\n<!-- later -->\n\n## Notes\nHello": rollback(policy.AnswerEmpty, ""),
		template: rollback(policy.AnswerFromTemplate, "Say how to get back to where we were."),
		"## Risk & Rollback\nOnly admins see it.": rollback(policy.AnswerOnlyRisk, "Only admins see it."),
		"## Related issue\nThe one from Monday":   {{Field: policy.RelatedIssue, Kind: policy.AnswerNoReference, Text: "The one from Monday"}},
		"## Rollback\n" + revertAdvice:            nil,
		"Nothing about it.":                       nil,
	} {
		assert.Equal(t, want, packet.Parse(prTitle, body, template).FaultsIn([]policy.Field{policy.RollbackPlan, policy.RelatedIssue}), body)
	}
}

func TestPacketReadsHeadingsInTheAuthorsOwnWords(t *testing.T) {
	t.Parallel()
	for field, headings := range map[policy.Field][]string{
		policy.TestPlan: {
			"How I tested this on staging", "Testing done on macOS", "Steps to verify the new behaviour", "Tests I ran",
			"Manual QA in Safari", "What was tested, and what was not", "Pre-deploy testing", "ステージングでの動作確認の記録",
		},
		policy.RollbackPlan: {
			"Rollback plan for production", "How to undo this quickly", "Rolling back after deploy", "Emergency revert", "Backing out",
			"Deployment rollback",
		},
	} {
		for _, heading := range headings {
			assert.Equal(t, revertAdvice, packet.Parse(prTitle, "Adds it.\n\n## "+heading+"\n"+revertAdvice, "").Fields[field], heading)
		}
	}

	named := packet.Parse(prTitle, "## Remove flaky tests\nGone.\n## Tested on my phone\nLooks fine.\n## Test plan\nmake test", "")
	assert.Equal(t, "make test", named.Fields[policy.TestPlan], "a section with the field's name comes first")
	assert.Empty(t, packet.Parse(prTitle, "## Remove flaky tests\nThey are gone.", "").Fields[policy.TestPlan])
}
