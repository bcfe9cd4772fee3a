package web_test

import (
	"net/http/httptest"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/browsertest"
	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

const confirmingContract = `version: 1
require_human_approval:
  - {risk: high, required_packet: [summary], confirm: browser}
`

// gate replaces the pages with the whole server, and returns what lets it catch up.
func (w *world) gate() (settle func()) {
	listener, settings := httptest.NewUnstartedServer(nil), gatetest.Settings(w.gh)
	w.url = "http://" + listener.Listener.Addr().String()
	settings.PublicURL, settings.App.ClientID, settings.App.ClientSecret = w.url, w.gh.App().ClientID, w.gh.App().ClientSecret
	gate, err := server.New(settings, w.db, server.Options{Now: w.clock.Now})
	require.NoError(w.tb, err)
	listener.Config.Handler = gate
	listener.Start()
	w.tb.Cleanup(listener.Close)
	w.gh.DeliverTo(gate)
	return func() {
		w.clock.Advance(5 * time.Second)
		require.NoError(w.tb, gate.Drain(w.tb.Context()))
		w.clock.Advance(5 * time.Second)
	}
}

func TestConfirmInTheBrowserFromWebhookToGreen(t *testing.T) {
	t.Parallel()
	b := browsertest.Start(t)
	w := newWorld(t, storetest.SQLite(t))
	w.shop.Push(w.owner, "main", sandbox.Files{"approval.yml": confirmingContract, "CODEOWNERS": "* @acme/security\n"})
	settle := w.gate()
	pull := w.shop.Open(w.author, sandbox.Proposal{Title: "Rotate keys"}, sandbox.Files{"auth/keys.go": "package auth\n"})
	says := func(command string) sandbox.Conclusion {
		pull.Comment(w.owner, command+" DQ-2027-001")
		settle()
		return pull.Check("approval-gate").Conclusion
	}
	confirms := func() sandbox.Conclusion {
		b.Follow("#confirm button")
		settle()
		return pull.Check("approval-gate").Conclusion
	}
	settle()
	require.Equal(t, sandbox.ActionRequired, says("/approve"))
	link, comments := pull.Check("approval-gate").DetailsURL, pull.AppComments()
	require.Equal(t, w.url+firstDecision, link)
	assert.Contains(t, comments[len(comments)-1].Body(), link)

	b.Visit(w.url)
	b.Follow("#signin")
	b.Follow("#as-security-owner")
	assert.Contains(t, b.Text("#for-me"), "Confirm your approval")
	b.Follow("#for-me a")
	require.Equal(t, sandbox.Success, confirms())
	b.Visit(link)
	b.Screenshot("approved")
	assert.Equal(t, "Approved", b.Text("#status"))
	assert.Contains(t, b.Text("#history"), "Confirmed")

	require.Equal(t, sandbox.ActionRequired, says("/revoke"))
	require.Equal(t, sandbox.ActionRequired, says("/approve"), "a confirmation is good for one approval")
	b.Visit(link)
	require.Equal(t, sandbox.Success, confirms())

	check := pull.Check("approval-gate")
	hash := regexp.MustCompile(`Ledger entry: \W*([0-9a-f]{64})`).FindStringSubmatch(check.Summary + check.Text)
	require.NotNil(t, hash)
	result, err := ledger.Reader{DB: w.db.Reader}.Verify(t.Context(), hash[1])
	require.NoError(t, err)
	assert.Empty(t, result.Fault)
}
