package templates

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// spareLimit is GitHub's byte limit with 1 KB to spare.
const spareLimit = 65535 - 1024

func largeVerdict(decisions, filesEach int, filler string) verdict.Verdict {
	list := []decision.Decision{authDecision()}
	for n := range decisions {
		files := make([]policy.FileRisk, filesEach)
		for i := range files {
			files[i] = changed(fmt.Sprintf("src/package%d/file%d%s.go", n, i, filler), policy.Finding{Rule: policy.RuleOther, Risk: policy.Medium})
			if filler != "" {
				files[i].Findings[0].Line, files[i].Findings[0].Excerpt = 1, filler
			}
		}
		d := waiting(n+2, policy.Owner(fmt.Sprintf("@acme/team%d", n)), files...)
		d.Packet.Fields[policy.Summary] += filler
		list = append(list, d)
	}
	return verdictOf(pr.NeedsApproval, list...)
}

func TestOutputFitsGitHubsLimits(t *testing.T) {
	for name, test := range map[string]struct {
		verdict verdict.Verdict
		everyID bool
	}{
		"many files":            {largeVerdict(1, 3000, ""), true},
		"many decisions":        {largeVerdict(200, 5, ""), true},
		"600 sets of owners":    {largeVerdict(600, 1, ""), true},
		"a decision for a file": {largeVerdict(3000, 1, ""), false},
		"long text":             {largeVerdict(3, 60, strings.Repeat("語<\u202e`\n", 3000)), true},
	} {
		for _, language := range languages() {
			t.Run(name+" in "+string(language), func(t *testing.T) {
				output := WithLedger(BlockedBy(checkIn(test.verdict, language), 123456), strings.Repeat("5e", 32))
				body := mustComment(t, questionOf(test.verdict.Decisions...), language)

				for _, text := range []string{output.Summary, output.Text, body} {
					assert.LessOrEqual(t, len(text), spareLimit)
					assert.True(t, utf8.ValidString(text))
					assert.Regexp(t, `(?i)\bcut\b|more file|省略|ほか\d+ファイル`, text)
				}
				assert.LessOrEqual(t, utf8.RuneCountInString(output.Title), 255)
				assert.LessOrEqual(t, len(output.Annotations), 50)
				assert.Contains(t, body, "/approve DQ-2026-001")
				if last := test.verdict.Decisions[len(test.verdict.Decisions)-1]; test.everyID {
					assert.Contains(t, body, "/approve "+string(last.ID))
					assert.Contains(t, body, last.Files[0].Path[:12])
				}

				report := reportIn(t, output)
				assert.True(t, report.Truncated)
				assert.Equal(t, pr.NeedsApproval, report.Outcome)
				assert.Equal(t, "src/auth/token.go", report.Files[0].Path)
				assert.Equal(t, pr.DecisionID("DQ-2026-001"), report.Decisions[0].ID)
			})
		}
	}
}

func TestAnswersBringTheRestOfACutQuestionIntoView(t *testing.T) {
	decisions := largeVerdict(1000, 1, "").Decisions
	last := "`/approve " + string(decisions[1000].ID) + "`"
	assert.NotContains(t, mustComment(t, questionOf(decisions...), policy.English), last)
	for i := range 900 {
		decisions[i].Status = decision.StatusApproved
	}
	assert.Contains(t, mustComment(t, questionOf(decisions...), policy.English), last)
}

func TestOneTeamThatCanAnswerMostIsAskedWithOneCommand(t *testing.T) {
	decisions := largeVerdict(199, 1, "").Decisions
	for i := range decisions[1:] {
		decisions[i+1].Approvers.Owners = append(decisions[i+1].Approvers.Owners, "@acme/release")
	}
	question := questionOf(decisions...)
	question.Question.Mentions = []policy.Owner{"@acme/security", "@acme/release"}
	body := mustComment(t, question, policy.English)
	assert.Contains(t, body, "@acme/release, to approve these 199, post:\n\n```text\n/approve DQ-2026-002..200\n```")
	assert.Contains(t, body, "```text\n/approve DQ-2026-001\n```")
	assert.Contains(t, body, "src/package198/file0.go")
}

func TestAReportThatFitsIsWhole(t *testing.T) {
	verdict := largeVerdict(2, 100, "")
	report := reportIn(t, checkIn(verdict, policy.English))
	assert.False(t, report.Truncated)
	assert.Len(t, report.Files, len(verdict.Files))
}

func BenchmarkCheck(b *testing.B) {
	for _, files := range []int{5, 250, 3000} {
		verdict := largeVerdict(1, files, "")
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			for b.Loop() {
				checkIn(verdict, policy.English)
			}
		})
	}
}

func BenchmarkQuestion(b *testing.B) {
	notice := questionOf(largeVerdict(1, 3000, "").Decisions...)
	for b.Loop() {
		mustComment(b, notice, policy.English)
	}
}

func BenchmarkFirstSentence(b *testing.B) {
	for b.Loop() {
		parseCatalogue(policy.Japanese)
	}
}
