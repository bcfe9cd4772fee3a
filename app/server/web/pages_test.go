package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const firstDecision = "/r/acme/shop/decisions/DQ-2027-001"

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	const markup = `<img src=x>"'` + "\u202e"
	w.ask(w.shop, markup, func(d *decision.Decision, _ *store.Pull) {
		d.Base, d.Question, d.Rule = markup, markup, markup
		d.Packet.Fields = map[policy.Field]string{policy.Summary: markup}
		d.Files = []policy.FileRisk{file(markup, policy.Finding{Rule: markup, Risk: policy.High, Excerpt: markup, Subject: markup})}
		d.Approvals = []decision.Answer{{By: pr.Person{Login: "second-owner"}, Note: markup, Scope: &decision.Scope{Patterns: []string{markup}}}}
	})
	for range 10 {
		w.log(ledger.Entry{At: w.clock.Now(), RepositoryID: w.shop.ID, Pull: 1, Title: markup, Event: decision.Event{
			Kind: decision.EventApproved, Risk: policy.High, Rule: markup, Note: markup, Files: []string{markup}, AskedAt: w.clock.Now(),
		}})
	}
	v := w.signedIn("security-owner")
	for _, path := range []string{"/", "/r/acme/shop", firstDecision, "/audit", "/report"} {
		page := v.get(path)
		assert.Contains(t, page.text(), `<img src=x>"'⟨U+202E⟩`, path)
		assert.NotContains(t, page.body, "<img", path)
		assert.NotContains(t, page.body, "\u202e", path)
		assert.Contains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'", path)
	}
}

func TestTheAuditIsPagedAndExportedUnderItsFilter(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	for i := range 120 {
		w.log(ledger.Entry{
			At: w.clock.Now(), RepositoryID: w.shop.ID, Repository: "acme/old-name", Pull: i + 1, Title: fmt.Sprint("=", i),
			Event: decision.Event{Kind: decision.EventMerged, Outcome: []pr.Outcome{pr.AutoApproved, pr.Approved}[i%2]},
		})
	}
	v := w.signedIn("author")
	first := v.get("/r/acme/shop/audit?kind=merged_unattended&since=2027-03-15")
	second := v.get(first.find(`rel="next" href="([^"]*)"`)[0])
	titles := append(first.find(`<bdi>=(\d+)`), second.find(`<bdi>=(\d+)`)...)
	require.Len(t, titles, 60)
	assert.Equal(t, []string{"118", "20", "18", "0"}, []string{titles[0], titles[49], titles[50], titles[59]})
	assert.NotContains(t, second.body, `rel="next"`)
	assert.Contains(t, second.text(), "Merged unattended acme/shop#19")

	export := v.get(second.find(`href="([^"]*)">Export CSV`)[0])
	assert.Equal(t, "text/csv; charset=utf-8", export.header.Get("Content-Type"))
	assert.Equal(t, 60, strings.Count(export.body, ",'="))

	for _, path := range []string{"/audit?since=soon", "/report?since=soon", "/audit/export?since=soon", "/audit/export?format=soon"} {
		got := v.get(path)
		assert.Equal(t, http.StatusBadRequest, got.status, path)
		assert.Contains(t, got.text(), `"soon" is n`, path)
	}
	assert.Contains(t, v.get("/report").text(), "50% 60 of 120 merges")
}
