package packet_test

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/internal/outsidedata"
	"github.com/approval-gate/approval-gate/policy/packet"
)

type packetFields = map[policy.Field]string

const (
	prTitle      = "Add a timezone column"
	revertAdvice = "Revert the commit and redeploy."
)

func everyField() []policy.Field {
	return []policy.Field{
		policy.Summary, policy.AffectedFiles, policy.RiskReason, policy.Alternatives, policy.TestPlan,
		policy.RollbackPlan, policy.OwnerReview, policy.UserVisibleChange, policy.RelatedIssue,
	}
}

func TestPacketKnowsTheNamesPeopleUse(t *testing.T) {
	t.Parallel()
	const answer = "Revert #12, as agreed."
	for field, names := range map[policy.Field]string{
		policy.Summary: "Summary|Description|Overview|Purpose|Context|Background|Why|Changes|What Changed|Change Summary|" +
			"Summary of the changes|Description and Impact|Problem Statement|What does this PR do?|What this PR does / why we need it:|" +
			"What changes did you make?|Motivation and Context|TL;DR|概要|機能概要|変更内容|変更点|対応内容・変更点|実装内容|やったこと|:memo: 変更内容|概要 :eyeglasses:",
		policy.TestPlan: "Test plan|Testing|Tests|Validation|Verification|How to Test|How Has This Been Tested?|How was this patch tested?|Testing Procedure|Test Evidence|" +
			"Testing / Validation|QA Plan|QA Notes|QA Instructions|🧪 TEST PLAN (optional)|Test results|テスト|動作確認|動作確認方法|変更確認方法|" +
			"Review & Testing Checklist for Human|How did you verify your code works?|E2E tests|Test coverage|実施したテスト|動作確認 Operation check|テストについて|" +
			"手動テスト内容|テスト結果とテスト項目|3.テスト|Test Case/動作確認|テスト（任意の注記）",
		policy.RollbackPlan: "Rollback|Rollback Plan|Rollback instructions|Rollback notes/link|Rollback steps|Roll-back plan|How to revert|" +
			"Feature flag / rollback|If this breaks, how do we revert?|Rollback considerations|障害時の切り戻し|元に戻す方法|" +
			"Rollout and rollback|[optional] Backout plan|**Rollback plan**|Rollback手順|ロールバック方法|切り戻し手順",
		policy.RiskReason: "Risk|Risks|Risk Level|Risk reason|Risk Assessment|Risks/Mitigations|Safety story|Side Effects|Scope of Impact|" +
			"リスク|主要リスク|影響範囲|影響範囲(ユーザ)|影響範囲 / Scope of Impact",
		policy.Alternatives:      "Alternatives|Alternatives considered|Tradeoffs|Trade-offs|Why this approach|検討した代替案|案の比較|Alternate Designs|採用しなかった案",
		policy.UserVisibleChange: "User-visible change|User-facing changes|ユーザーへの影響",
		policy.RelatedIssue: "Related issue|Linked Issues|Related PRs or Issues|Related Tickets & Documents|Fixes|Issue|Ticket|References|" +
			"Links|URLs|関連Issue|関連課題|チケット|対象チケット / 対象 Issue|リンク",
		"": "Rollout plan|Deploy Plan|Out of Scope|やらないこと|Type of change|Checklist|Add rollback support to the migrator|Latest|Fix login and tests|Add retries and rollback|Account recovery flow",
	} {
		for name := range strings.SplitSeq(names, "|") {
			want := packetFields{policy.Summary: prTitle}
			if field != "" {
				want[field] = answer
			}
			assert.Equal(t, want, packet.Parse(prTitle, "## "+name+"\n"+answer, "").Fields, name)
		}
	}
}

func TestPacketReadsEveryShapeOfHeadingAndLabel(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{
		"# Rollback\n%", "#### Rollback plan:  \n\n%", "# Pull Request\n## 記入項目\n### ロールバック方法\n%", "##Rollback\n%", "##　ロールバック方法\n%",
		"Rollback plan\n-------\n%", "Rollback\n====\n\n%\n\nThanks\n---\nfor reading", "<h2> Rollback plan </h2>\n%", "<h3>\nRollback\n</h3>%",
		"**Rollback plan** (how to undo it)\n%", "**Rollback plan:**\n\n%", "**Rollback plan:** %", "> quoted\n## Rollback\n%",
		"- Rollback plan: %", "* **Rollback plan**: %", "- **Rollback plan:** %\n- Owner: the platform team", "1. Rollback plan: %",
		"Rollback notes/link:\n%", "- Rollback plan:\n  %", "- Rollback plan:\n\n%", "- ロールバック方法：%", "【ロールバック方法】\n%", "■ロールバック方法\n%",
		"<details><summary>Rollback plan</summary>\n\n%\n</details>\nThanks", "<details>\n<summary><b>Rollback</b></summary>\n%\n</details>",
		"## Rollback: %", "| Q | A |\n|---|---|\n| Rollback plan | % |\n| License | MIT |", "## Rollback\n---\n%",
		"## Rollback\n<!-- say\nhow -->\n% <!-- thanks -->", "## Rollback\n-->\n%", "\uFEFF## Rollback\r\n%\r\n",
		"---\nrisk: high\nrollback: something else entirely\n---\n## Rollback\n%",
		"## Rollback\n\n## Notes\nx\n\n---\n🤖 Generated with [Claude Code](https://claude.com/claude-code)\n\n## Rollback plan\n<!-- How is it undone? -->\n%",
		"## Rollback\nRevert\n## Rollback plan\n%", "- Rollback plan: N/A\n\n<!-- greptile_comment -->\n## Rollback plan\n%",
		"## Risk & Rollback\n- Risk: low\n- Rollback: %", "## Risks/Rollback\n%", "## リスクとロールバック\n- 主要リスク：特になし\n- Rollback手順: %",
		"Summary\nAdds it.\n\nRollback plan\n%", "◆ロールバック方法\n%", "🔄 **Rollback**\n%", "🔄 **Rollback:** %", "*Rollback:* %",
		"**Rollback plan** %", "Rollback plan — %",
		"<!-- rollback:start -->\n## Rollback\n<!-- rollback:body -->\n%\n<!-- rollback:end -->",
	} {
		packet := packet.Parse(prTitle, strings.Replace(shape, "%", revertAdvice, 1), "")
		assert.Equal(t, revertAdvice, packet.Fields[policy.RollbackPlan], shape)
	}
}

func TestPacketSeesWhatIsNotFilledIn(t *testing.T) {
	t.Parallel()
	const template = "## Test plan\nTell us what you ran, and where.\n> Be specific about it.\n- [ ] Unit tests were added\n\n| Area | Command |\n|--|--|\n" +
		"## Rollback\nRevert the merge commit.\n"
	required := []policy.Field{policy.TestPlan, policy.RollbackPlan, policy.Alternatives}
	for _, filler := range []string{
		"", "<!-- Describe it,\nat length -->", "-", "*", "…", "1.\n2.", "- Command:", "___", "TBD", "TODO: write this down later", "N/A", "_n/a_", "- None.",
		"_No response_", "Will add later", "検討中", "Not applicable", "No", "なし", "無い", "影響無し", "対象外", "該当なし", "〇〇", "1. Step 1\n2. Step 2", "Low/Med/High", "High | Medium | Low", "Yes/No",
		"[Describe how this is undone]", "<merge-commit>", "（ここに手順を書く）", "Please describe the steps that you took.", "手順を記載してください",
		"Fixes # (issue)", "```sh\n```", "Tell us what you ran, and where.", "> Be specific about it.", "Revert the merge commit.", "- [ ] Unit tests were added",
		"| Area | Command |\n|--|--|\n| | |", "### Steps\n### Outcome", "<!-- never closed\nRevert the commit", "<br>", "\u200B\u3000",
		"\n---\nGenerated by a tool of some kind", "🤖 Generated with a tool", "> [!NOTE]\n> **Low Risk**\n> It only touches the docs.",
	} {
		body := "## Test plan\n" + filler + "\n## Rollback\n" + filler + "\n## Alternatives\n" + filler
		assert.Equal(t, required, packet.Parse(prTitle, body, template).Missing(required), filler)
	}
	for _, body := range []string{
		"## Rollback\nRevert it", "## Rollback\n戻します", "## Risk & Rollback\nLow risk: it only touches the settings page.",
		"## Risk & Rollback\nWe could revert, in theory.\n- Rollback:", "```md\n## Rollback\nRevert the commit\n```", "> Rollback plan: revert the commit",
		"- Rollback plan:\n- Owner: the platform team", "## Rollback\n- [ ] This PR can be reverted safely",
	} {
		assert.Empty(t, packet.Parse(prTitle, body, "").Fields[policy.RollbackPlan], body)
	}
}

func TestPacketFields(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		body string
		want packetFields
	}{
		"empty": {"", packetFields{policy.Summary: prTitle}},
		"opening paragraph": {"Closes #7\n\nStores the zone\nper user.\n\nMore words.\n\nTests: Docs only.\nRollback: 元に戻します", packetFields{
			policy.Summary: "Stores the zone\nper user.", policy.RelatedIssue: "Closes #7", policy.TestPlan: "Docs only.", policy.RollbackPlan: "元に戻します",
		}},
		"empty summary section": {"## Summary\n<!-- what and why -->", packetFields{}},
		"agent": {"## Summary\n- Adds it\n- Tests: one more case\n\n## Why\nThis fixes #4 too.\n## Test plan\n- [ ] `go test ./...`\n- [] click it\n\nMade with [Cursor](https://cursor.com)", packetFields{
			policy.Summary: "- Adds it\n- Tests: one more case\n\nThis fixes #4 too.", policy.RelatedIssue: "fixes #4", policy.TestPlan: "- [ ] `go test ./...`\n- [] click it",
		}},
		"sub-headings": {"## QA Plan\n### Risk Level:\nHigh, as it touches login\n### Happy path\n1) Sign in\n## Checklist\n- [x] Done", packetFields{
			policy.Summary: prTitle, policy.RiskReason: "High, as it touches login", policy.TestPlan: "### Happy path\n1) Sign in",
		}},
		"code": {"- Test command:\n```sh\n# Rollback\nmake test <!-- x -->\n```\n- Rollback plan:\n  - revert it\n  - redeploy\n- Alternatives considered: a `<!--` flag", packetFields{
			policy.Summary: prTitle, policy.TestPlan: "```sh\n# Rollback\nmake test <!-- x -->\n```", policy.RollbackPlan: "- revert it\n- redeploy", policy.Alternatives: "a `<!--` flag",
		}},
		"table": {"## Testing\n| Area | Command |\n|---|---|\n| api | `make api` |", packetFields{
			policy.Summary: prTitle, policy.TestPlan: "| Area | Command |\n|---|---|\n| api | `make api` |",
		}},
		"labels within the summary": {"## Summary\nAdds it.\n\nIssue: users are confused\nRollback plan: " + revertAdvice, packetFields{
			policy.Summary: "Adds it.\n\nIssue: users are confused", policy.RollbackPlan: revertAdvice,
		}},
		"steps that look like labels": {"## Rollback\n- Revert it all. Data loss: none\n- Verify: the dashboard\n\nDeploy:\n- again", packetFields{
			policy.Summary: prTitle, policy.RollbackPlan: "- Revert it all. Data loss: none\n- Verify: the dashboard\n\nDeploy:\n- again",
		}},
		"bold headings": {"**Summary**\nTODO list for users\nFixes # (issue)\n\n**Rollback plan**\n\n**Notes**\nNothing to do with it.", packetFields{
			policy.Summary: "TODO list for users",
		}},
		"level beside its reason": {"## Risk\nRisk level: high\nIt touches login.", packetFields{policy.Summary: prTitle, policy.RiskReason: "It touches login."}},
		"another project's notes": {"Bumps a.\n<details>\n<summary>Release notes</summary>\n<h2>Tests</h2>\nMore of them\n</details>", packetFields{policy.Summary: "Bumps a."}},
		"a link is no heading":    {"Fixes #7\nStores the zone.", packetFields{policy.Summary: "Stores the zone.", policy.RelatedIssue: "Fixes #7"}},
		"closing words":           {"Test command: make\n\nThanks for reading.", packetFields{policy.Summary: prTitle, policy.TestPlan: "make"}},
		"joint heading": {"## Risks and Rollback\n- **Low risk:** one new column\n- **Rollback plan**: drop the column", packetFields{
			policy.Summary: prTitle, policy.RiskReason: "Low risk: one new column", policy.RollbackPlan: "drop the column",
		}},
	} {
		assert.Equal(t, test.want, packet.Parse(prTitle, test.body, "").Fields, name)
	}
}

func TestPacketStatedRisk(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]policy.Risk{
		"- Risk level: high":                                              policy.High,
		"**Risk:** Medium - touches billing":                              policy.Medium,
		"## Risk level: **HIGH**":                                         policy.High,
		"## Risk\n- [ ] Low\n- [X] Medium\n- [ ] High":                    policy.Medium,
		"## リスク\n高（認証を変更）":                                                policy.High,
		"## Risk\n**Level:** High":                                        policy.High,
		"## Risk\nOverall risk is high.":                                  policy.High,
		"<details>\n<summary>a/b (b)</summary>\n\nRisk: high\n</details>": "",
		"- **Low risk:** docs only":                                       policy.Low,
		"Risk: 🔴 high\n\nRisk: low":                                       policy.High,
		"- Risk level: low / medium / high":                               "",
		"## Risk\n- [ ] Low\n- [ ] High":                                  "",
		"## Risk\nHigh-traffic pages are not touched.":                    "",
		"## リスク\n高速化のみ":                                                   "",
		"> [!NOTE]\n> **High Risk**\n> Risk: high":                        "",
		"<!-- Risk: high -->":                                             "",
	} {
		assert.Equal(t, want, packet.Parse(prTitle, body, "").StatedRisk, body)
	}
}

func TestEssenceSurvivesWhatIsRecordedAfterApproval(t *testing.T) {
	t.Parallel()
	template := string(outsidedata.Read(t, "policies", "pull-request-template.md"))
	required := contractfile.Default().Requirements[policy.Medium].Packet
	essence := func(body string) string { return packet.Parse(prTitle, body, template).Essence(required) }
	assert.Equal(t, []policy.Field{policy.TestPlan, policy.RollbackPlan}, packet.Parse(prTitle, template, template).Missing(required))

	filled := strings.NewReplacer("command:", "command: `go test`", "plan:", "plan: "+revertAdvice).Replace(template)
	assert.Equal(t, "summary: "+prTitle+"\ntest_plan: `go test`\nrollback_plan: "+revertAdvice+"\n", essence(filled))
	for _, result := range []string{" 42 passed", "\n  - unit: ok\n  - Tests: 42 passed", "\n```\nok\n```"} {
		recorded := strings.NewReplacer("ID:", "ID: DQ-2026-001", "result:", "result:"+result, "yes / no", "yes", "low / medium / high", "medium")
		assert.Equal(t, essence(filled), essence(recorded.Replace(filled)), result)
	}
}

func TestEssenceSurvivesFooters(t *testing.T) {
	t.Parallel()
	required := contractfile.Default().Requirements[policy.High].Packet
	essence := func(body string) string { return packet.Parse(prTitle, body, "").Essence(required) }
	for _, body := range []string{
		"## Test plan\n- [ ] run it\n## Rollback\n" + revertAdvice,
		"Adds it.\n\n- Test command: make\n- Rollback plan: " + revertAdvice,
		"## Summary\nAdds it.\n\n**Rollback**\n" + revertAdvice + "\n\n**Testing**\n- [ ] run it",
	} {
		for _, footer := range []string{
			"\n---\nSent from some tool", "\n\n------\n[Codex Task](https://example.com/t)", "\n\n🤖 Generated with [Claude Code](https://example.com)\n\nCo-Authored-By: x",
			"\n\nDecision Queue ID: DQ-2026-001", "\nTest result: 42 passed", "\n\n## Test results\nAll 42 passed", "\n\nApproved in DQ-2026-001.", "\n\nCloses #12",
			"\n\n<!-- This is an auto-generated comment: release notes by coderabbit.ai -->\n## Summary\n- **Tests**\n  - More\n<!-- end of auto-generated comment: release notes by coderabbit.ai -->",
			"\n\n## Summary by Sourcery\nAdds a column.\n\nTests:\n- More of them\n\nRisk: none to speak of",
			"\n\n<!-- CURSOR_SUMMARY -->\n---\n\n> [!NOTE]\n> **Low Risk**\n> Small.\n>\n> **Overview**\n> Adds it.\n<!-- /CURSOR_SUMMARY -->",
			"\n\n> [!NOTE]\n> **Medium Risk**\n> Some.", "\n\n<!-- preview:start -->\nDeployed to a preview.\n<!-- preview:end -->",
			"\n\n<details><summary>Coverage of this branch</summary>\n98%\n</details>", "\n\n## Test coverage\n98% of lines", "\n\n## Screenshots\n![after](a.png)",
		} {
			assert.Equal(t, essence(body), essence(body+footer), body+footer)
		}
		assert.Equal(t, essence(body), essence(strings.NewReplacer("[ ]", "[x]", "\n", "  \r\n", " and ", "\n  and ").Replace(body)))
		assert.NotEqual(t, essence(body), essence(strings.Replace(body, "redeploy", "hope", 1)))
		assert.NotEqual(t, essence(body), essence(strings.Replace(body, "redeploy.", "redeploy.\nThe data is lost.", 1)))
	}
}

func TestPacketHoldsNoSecret(t *testing.T) {
	t.Parallel()
	token := "ghp" + "_" + "R7x2LqP9vZk4Tn8WbY3cHs6JdF1mGa5EuX0o"
	packet := packet.Parse("Use "+token, "## Test plan\nGH_TOKEN="+token+" make test", "")
	require.Contains(t, packet.Fields[policy.TestPlan], "make test")
	assert.NotContains(t, packet.Essence(everyField()), token)
}

func FuzzParsePacket(f *testing.F) {
	f.Add("## Summary\nx\n- Rollback plan: revert the commit\n```\n<!--\n```", "- Rollback plan:")
	f.Add("<details><summary>テスト</summary>\n| a | b |\n|-|-|\n</details>\nRisk\n--\n> [!NOTE]\n**Low risk:** x", "")
	f.Fuzz(func(t *testing.T, body, template string) {
		for field, text := range packet.Parse(prTitle, body, template).Fields {
			require.NotEmpty(t, strings.TrimSpace(text), field)
			require.True(t, utf8.ValidString(text), field)
		}
	})
}

func BenchmarkParsePacket(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "Some words about the change.\n", "labels": "- Tests: x\n", "headings": "# a\n", "quotes": ">", "lists": "- ", "brackets": "[a](",
		"comments": "x <!-- ", "markers": "<!-- a_b -->\nx\n", "bots": "<!--cursor_x-->\n", "details": "<details><summary>x", "blanks": "\n", "alerts": "> [!NOTE]\n",
	} {
		for _, size := range []int{6_554, 65_536} {
			body := "## Summary\n" + strings.Repeat(unit, size/len(unit))
			b.Run(name+"/"+strconv.Itoa(size), func(b *testing.B) {
				for b.Loop() {
					packet.Parse(prTitle, body, "")
				}
			})
		}
	}
}
