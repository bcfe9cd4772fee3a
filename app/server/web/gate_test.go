package web_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server"
	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

const (
	plainContract = `version: 1
require_human_approval:
  - {risk: high, required_packet: [summary]}
`
	confirmingContract = `version: 1
break_glass: ["@security-owner"]
require_human_approval:
  - {risk: high, required_packet: [summary], confirm: browser}
`
	owners         = "* @acme/security\n/billing/ @billing-owner\n"
	secondDecision = "/r/acme/shop/decisions/DQ-2027-002"
)

var rotation = sandbox.Files{"auth/keys.go": "package auth\n"}

// gate is a world whose pages belong to a whole server, which gets signed webhooks.
type gate struct {
	*world

	server *server.Server
}

func newGate(t testing.TB, contract string, changes ...func(*config.Config)) gate {
	t.Helper()
	return newGateAt(t, storetest.SQLite(t), contract, changes...)
}

func newGateAt(t testing.TB, location, contract string, changes ...func(*config.Config)) gate {
	t.Helper()
	w := newWorld(t, location)
	w.shop.Grant(w.gh.User("billing-owner"), sandbox.Write)
	w.security.Add(w.gh.User("second-owner"))
	w.shop.Push(w.owner, "main", sandbox.Files{"approval.yml": contract, "CODEOWNERS": owners})

	listener, settings := httptest.NewUnstartedServer(nil), gatetest.Settings(w.gh)
	// To a browser the pages are then another site than the sandbox, as they are than GitHub.
	w.url = "http://" + strings.Replace(listener.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	settings.PublicURL, settings.App.ClientID, settings.App.ClientSecret = w.url, w.gh.App().ClientID, w.gh.App().ClientSecret
	for _, change := range changes {
		change(&settings)
	}
	whole, err := server.New(settings, w.db, server.Options{Now: w.clock.Now})
	require.NoError(t, err)
	listener.Config.Handler = whole
	listener.Start()
	t.Cleanup(listener.Close)
	w.gh.DeliverTo(whole)
	return gate{w, whole}
}

// settle lets the gate catch up.
func (g gate) settle() {
	g.clock.Advance(5 * time.Second)
	require.NoError(g.tb, g.server.Drain(g.tb.Context()))
	g.clock.Advance(5 * time.Second)
}

func (g gate) open(title string, files sandbox.Files) *sandbox.PullRequest {
	pull := g.shop.Open(g.author, sandbox.Proposal{Title: title}, files)
	g.settle()
	return pull
}

// conclusion is the check's, once the gate has caught up.
func (g gate) conclusion(pull *sandbox.PullRequest) sandbox.Conclusion {
	g.settle()
	return pull.Check("approval-gate").Conclusion
}

// said returns what people have written on a pull request.
func said(pull *sandbox.PullRequest) []string {
	var bodies []string
	for _, comment := range pull.Comments() {
		if !slices.Contains(pull.AppComments(), comment) {
			bodies = append(bodies, comment.Body())
		}
	}
	return bodies
}

// press sends a page's form as one of its buttons would.
func (v visitor) press(page reply, verb, note string) reply {
	form := page.form()
	form.Set("verb", verb)
	form.Set("note", note)
	return v.do(http.MethodPost, page.find(`action="([^"]*/answer)"`)[0], form)
}
