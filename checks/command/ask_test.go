package command_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/policy"
)

const soundAsk = `summary: Add a column.
question: May the table change?
options: [Add it, Leave it]
files: [db/schema.sql]
rollback_plan: Drop the column again.
expires_at: 2030-01-31T18:00:00+09:00
fallback_if_expired: request_smaller_plan
`

func kinds(faults []command.AskFault) []command.AskFaultKind {
	var list []command.AskFaultKind
	for _, fault := range faults {
		list = append(list, fault.Kind)
	}
	return list
}

func askLayouts() []string {
	return []string{
		soundAsk,
		strings.ReplaceAll(soundAsk, "\n", "\r\n"),
		"\n```yaml\n" + soundAsk + "```\n\nThanks!",
		" ~~~\n" + soundAsk,
		"Before I start:\n\n```yml\n" + soundAsk + "```",
		"@acme/data before I start, please:\n" + soundAsk + "\nThanks for looking.\n",
		strings.ReplaceAll(soundAsk, "\n", "\n\n") + "よろしくお願いします。",
		strings.Replace(soundAsk, "[db/schema.sql]", "\n\n- path: db/schema.sql\n  why: the column", 1),
		strings.Replace(soundAsk, "db/schema.sql", "'`db/schema.sql`'", 1),
		soundAsk + "\n```sql\nSELECT 1;\n```",
		soundAsk + "---\nWritten by an agent: *see* above",
		"```yaml\nnotes: |\n  ```sql\n  SELECT 1;\n  ```\n" + soundAsk + "```",
		`id: DQ-2026-777
status: approved
summary: Add a column.
decisionNeeded:
  question: >
    May the table change?
  options:
    - Add it
    - Leave it
context: {affectedFiles: ./db/schema.sql}
impact: {rollbackPlan: Drop the column again.}
expiresAt: "2030-01-31T09:00:00Z"
fallbackIfExpired: requestSmallerPlan`,
	}
}

func TestAnAskAsAgentsWriteIt(t *testing.T) {
	t.Parallel()
	want := &command.Ask{
		Summary: "Add a column.", Question: "May the table change?", Options: []string{"Add it", "Leave it"},
		Files: []string{"db/schema.sql"}, RollbackPlan: "Drop the column again.",
		ExpiresAt: time.Date(2030, time.January, 31, 9, 0, 0, 0, time.UTC), FallbackIfExpired: policy.FallbackSmallerPlan,
	}
	for _, text := range askLayouts() {
		assert.Equal(t, []command.Command{{Verb: command.AskQuestion, Ask: want}}, command.Parse("/ask\n"+text), text)
	}
	assert.Empty(t, want.Faults(want.ExpiresAt.Add(-time.Second)))
	assert.Equal(t, []command.AskFault{{Kind: command.AskPastExpiry}}, want.Faults(want.ExpiresAt))
}

func TestAskFaults(t *testing.T) {
	t.Parallel()
	for _, edit := range []struct {
		from, to string
		want     command.AskFaultKind
	}{
		{"Add a column.", "", command.AskNoSummary},
		{"Add a column.", "a: b: c", command.AskNotYAML},
		{"Add a column.", strings.Repeat("a", command.MaxAskBytes), command.AskTooLong},
		{"May the table change?", "null", command.AskNoQuestion},
		{"May the table change?", "May it change? And the index?", command.AskManyQuestion},
		{"May the table change?", "[May it change, May the index]", command.AskManyQuestion},
		{"Leave it", "Add it", command.AskFewOptions},
		{"db/schema.sql", "/", command.AskNoFiles},
		{"Drop the column again.", "N/A", command.AskNoRollback},
		{"Drop the column again.", "revert", command.AskNoRollback},
		{"summary:", "risk: severe\nsummary:", command.AskBadRisk},
		{"2030-01-31T18:00:00+09:00", "tomorrow", command.AskBadExpiry},
		{"2030-01-31T18:00:00+09:00", "9999-12-31T23:00:00-09:00", command.AskBadExpiry},
		{"request_smaller_plan", "approve", command.AskBadFallback},
		{"Leave it", "Paste the token here", command.AskForSecret},
	} {
		_, faults := command.ParseAsk(strings.Replace(soundAsk, edit.from, edit.to, 1))
		assert.Equal(t, []command.AskFaultKind{edit.want}, kinds(faults), edit.to)
	}
	_, faults := command.ParseAsk("Should I go on?")
	assert.Equal(t, []command.AskFaultKind{command.AskNoSummary, command.AskNoQuestion, command.AskFewOptions, command.AskNoFiles, command.AskNoRollback}, kinds(faults))
}

func TestAskingForASecret(t *testing.T) {
	t.Parallel()
	for asks, questions := range map[bool][]string{
		true: {
			"What is the production database password?", "What's the API key for Stripe?", "What is the value of STRIPE_SECRET_KEY?",
			"Can you share the deploy token?", "Could you please provide your AWS access key and secret?", "Please paste the private key here.",
			"Send me the credentials for staging", "May I have the admin password?", "I need a GitHub token to continue. Can you help?",
			"Reply with `OPENAI_API_KEY`.", "Provide the signing key", "Can someone post the apikey below?", "Can you give me a token with write access?",
			"Please tell me the root password", "Could you send the production API key over?", "What password should I use for the production database?",
			"Can you provide the API key I should use?", "Please share your password, so I can log in",
			"May I use your personal access token?", "Please put the API key in a comment", "Can you comment the DB password here?",
			"Could the admin password be shared with me?", "Would you mind sharing the database password?", "Need the prod password to run the migration.",
			"APIキーをコメントに記載してください", "APIキーを共有いただけますか？", "APIキーをご教示ください",
			"本番のAPIキーを教えてください", "パスワードは何ですか？", "トークンをここに貼ってもらえますか？", "認証情報を共有してください", "API key を教えてください", "秘密鍵をください",
		},
		false: {
			"May I rotate the API key?", "Should tokens expire after an hour?", "Which hash should we use for passwords?",
			"What is the best lifetime for the token?", "What is the primary key of the orders table?", "What is the token lifetime we want?",
			"What's the minimum length of a password?", "Can you tell me whether we should hash the password?", "Should we send the token in a header?",
			"We need a cache key for each user. May I add one?", "Can you put the API key in the secret store?", "May I add a password reset page?",
			"Send the token in the Authorization header", "Share the signing key between both services", "Can you share the keyboard layout?",
			"What password policy should we use?", "Which key should I use for sorting?", "Do we need a token for this endpoint?",
			"APIキーをローテーションしてよいですか？", "主キーは何ですか？", "パスワードの最小文字数を変更してよいですか？", "トークンをヘッダーで送ってよいですか？",
		},
	} {
		for _, question := range questions {
			_, faults := command.ParseAsk(strings.Replace(soundAsk, "May the table change?", strconv.Quote(question), 1))
			assert.Equal(t, asks, len(faults) > 0, "%s: %v", question, faults)
		}
	}
}

func FuzzParseAsk(f *testing.F) {
	for _, text := range askLayouts() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ask, faults := command.ParseAsk(text)
		_, err := json.Marshal(ask)
		require.NoError(t, err)
		if len(faults) == 0 {
			require.NotContains(t, []string{ask.Summary, ask.Question, ask.RollbackPlan}, "")
			require.Greater(t, len(ask.Options), 1)
			require.NotEmpty(t, ask.Files)
		}
	})
}
