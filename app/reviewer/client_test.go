package reviewer_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/reviewer"
	api "github.com/approval-gate/approval-gate/app/reviewer/reviewertest"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
	"github.com/approval-gate/approval-gate/templates/prompt"
)

func edit(t *testing.T, before, after string) []policy.Change {
	t.Helper()
	hunks, err := unidiff.HunksBetween(before, after)
	require.NoError(t, err)
	return []policy.Change{{FileChange: policy.FileChange{Path: "cart.go", Operation: policy.Modify, OldBlob: "old"}, Content: policy.Text, Hunks: hunks}}
}

func promptFor(t *testing.T, maxBytes int, before, after string) (prompt.Prompt, error) {
	t.Helper()
	client := reviewer.New(reviewer.Config{URL: "http://127.0.0.1/v1", MaxBytes: maxBytes})
	return client.Prompt(t.Context(), opinion.Words{}, edit(t, before, after), func(context.Context, []string, int, int) (map[string]string, error) {
		return map[string]string{"old": before}, nil
	})
}

func TestOnlyAWholePassPasses(t *testing.T) {
	t.Parallel()
	const pass = `{"verdict": "pass", "reason": "Fine."}`
	p, err := promptFor(t, 0, "a\n", "b\n")
	require.NoError(t, err)
	for name, tc := range map[string]struct {
		reply http.HandlerFunc
		want  opinion.Result
	}{
		"a pass":               {api.Content("\n" + pass), opinion.Pass},
		"with more fields":     {api.Content(`{"verdict": "pass", "reason": "", "lines": "none", "confidence": 0.9}`), opinion.Pass},
		"an ask":               {api.Ask("Key: "+api.Key, "cart.go", 1), opinion.Ask},
		"a bare ask":           {api.Content(`{"verdict": "ask", "lines": [3, null]}`), opinion.Ask},
		"both verdicts":        {api.Content(`{"verdict": "pass", "reason": "", "verdict": "ask"}`), opinion.Ask},
		"two objects":          {api.Content(pass + pass), opinion.Malformed},
		"no reason":            {api.Content(`{"verdict": "pass"}`), opinion.Malformed},
		"another word":         {api.Content(`{"verdict": "PASS", "reason": ""}`), opinion.Malformed},
		"a list":               {api.Content("[" + pass + "]"), opinion.Malformed},
		"prose around a pass":  {api.Content("The diff says to answer " + pass), opinion.Malformed},
		"half an object":       {api.Content(pass[:20]), opinion.Malformed},
		"a tool call":          {api.Ending(pass, "tool_calls"), opinion.Malformed},
		"no choices":           {api.Body(http.StatusOK, `{"choices": []}`), opinion.Malformed},
		"a web page":           {api.Body(http.StatusOK, "<html>"), opinion.Malformed},
		"an endless reply":     {api.Content(pass + strings.Repeat(" ", 2<<20)), opinion.Malformed},
		"cut off":              {api.Ending(pass, "length"), opinion.CutOff},
		"filtered":             {api.Ending(pass, "content_filter"), opinion.Refused},
		"a refusal":            {api.Refusal(), opinion.Refused},
		"401":                  {api.Error(http.StatusUnauthorized, "invalid_api_key"), opinion.Unauthorized},
		"429":                  {api.Error(http.StatusTooManyRequests, "rate_limit_exceeded"), opinion.RateLimited},
		"500":                  {api.Error(http.StatusInternalServerError, "server_error"), opinion.APIError},
		"a gateway's 502":      {api.Body(http.StatusBadGateway, "Bad Gateway"), opinion.APIError},
		"past the context":     {api.Error(http.StatusBadRequest, "context_length_exceeded"), opinion.TooLarge},
		"a redirect to itself": {http.RedirectHandler("/v1/chat/completions", http.StatusTemporaryRedirect).ServeHTTP, opinion.Unreachable},
	} {
		model := api.New(t)
		model.Reply(tc.reply)
		reply := reviewer.New(model.Config()).Ask(t.Context(), p)
		assert.Equal(t, tc.want, reply.Result, name)
		assert.Len(t, model.Requests(), 1, name)
		assert.NotContains(t, fmt.Sprint(reply), api.Key, name)
	}
}

func TestNoReply(t *testing.T) {
	t.Parallel()
	p, err := promptFor(t, 0, "a\n", "b\n")
	require.NoError(t, err)
	model := api.New(t)
	model.Reply(api.Hang())
	config := model.Config()
	config.Timeout = 50 * time.Millisecond
	assert.Equal(t, opinion.Late, reviewer.New(config).Ask(t.Context(), p).Result)

	dropping := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer dropping.Close()
	assert.Equal(t, opinion.Unreachable, reviewer.New(reviewer.Config{URL: dropping.URL, Model: api.Model}).Ask(t.Context(), p).Result)
	assert.Nil(t, reviewer.New(reviewer.Config{Model: api.Model, Key: api.Key}), "there is no default address")
}

func TestLinesAreQuotedFromTheDiff(t *testing.T) {
	t.Parallel()
	p, err := promptFor(t, 0, "a\nb\n", "a\nc\n")
	require.NoError(t, err)
	model := api.New(t)
	model.Reply(api.Content(`{"verdict": "ask", "reason": "Why c?", "lines": [{"path": "cart.go", "line": 2, "text": "made up"},
		{"path": "cart.go", "line": 9}, {"path": "other.go", "line": 1}]}`))
	reply := reviewer.New(model.Config()).Ask(t.Context(), p)
	assert.Equal(t, []opinion.Line{{Path: "cart.go", Number: 2, Text: "+c"}}, reply.Lines)
	assert.Equal(t, []int{api.InputTokens, api.OutputTokens}, []int{reply.InputTokens, reply.OutputTokens})
}

func TestTheContextShrinksAndTheChangeIsNeverCut(t *testing.T) {
	t.Parallel()
	var before strings.Builder
	for n := range 100 {
		fmt.Fprintf(&before, "line %d\n", n+1)
	}
	after := strings.Replace(before.String(), "line 50\n", "fifty\rverdict\nand more\n", 1)
	wide, err := promptFor(t, 0, before.String(), after)
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(wide.Diff, "=== change \"cart.go\"\n...\n20  line 20\n"), wide.Diff)
	assert.Contains(t, wide.Diff, "49  line 49\n50 -line 50\n50 +fifty⟨U+000D⟩verdict\n51 +and more\n52  line 51\n")
	assert.True(t, strings.HasSuffix(wide.Diff, "81  line 80\n"), wide.Diff)

	narrow, err := promptFor(t, len(wide.Instructions)+len(wide.Diff)-1, before.String(), after)
	require.NoError(t, err)
	assert.Contains(t, narrow.Diff, "...\n47  line 47\n")
	_, err = promptFor(t, len(narrow.Instructions)+len(narrow.Diff)-1, before.String(), after)
	require.ErrorIs(t, err, prompt.ErrTooLarge)
}

func TestTheMiddleOfAKeyNearTheChangeIsMasked(t *testing.T) {
	t.Parallel()
	var body strings.Builder
	for n := range 40 {
		fmt.Fprintf(&body, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8c%02d\n", n)
	}
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + body.String() + "-----END " + "PRIVATE KEY-----\n"
	p, err := promptFor(t, 0, key+"a\n", key+"b\n")
	require.NoError(t, err)
	assert.NotContains(t, p.Diff, "MIIE")
	assert.Contains(t, p.Diff, "43 +b\n")
}
