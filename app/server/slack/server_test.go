package slack_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestAMessageFollowsItsDecisionThroughTheServer(t *testing.T) {
	t.Parallel()
	w := gatetest.New(t, gatetest.Options{Files: sandbox.Files{"approval.yml": "slack: {channel: \"#reviews\"}\n"}})
	workspace := &fakeSlack{now: w.Clock.Now, faults: map[string]fault{"chat.postMessage": {answer: status(http.StatusServiceUnavailable)}}}
	server := httptest.NewServer(workspace)
	t.Cleanup(server.Close)
	w.Settings.SlackToken, w.Settings.SlackAPIURL = botToken, server.URL+"/api"
	w.Restart()
	message := func() (text string) {
		w.Wait(time.Minute)
		workspace.with(func() {
			require.Len(t, workspace.messages, 1)
			text = strings.Join(append(workspace.messages[0].texts("plain_text"), workspace.messages[0].texts("mrkdwn")...), "\n")
		})
		return strings.ToLower(text)
	}

	pull := w.Open(sandbox.Files{"src/auth/token.go": "package auth\n"})
	assert.Equal(t, sandbox.ActionRequired, pull.Check(gatetest.Check).Conclusion, "the check does not wait for Slack")
	assert.Empty(t, workspace.messages)
	assert.Contains(t, message(), "waiting")

	pull.Close(w.Author)
	assert.Contains(t, message(), "closed")

	pull.Reopen(w.Author)
	w.Say(pull, w.SecurityOwner, "/approve DQ-2026-001")
	assert.Contains(t, message(), "approved")
}
