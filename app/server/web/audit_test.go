package web_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/browsertest"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func TestAnAuditorsQuestions(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	on := func(pull int, event decision.Event) ledger.Entry {
		event.Head = "9f2c41d"
		return ledger.Entry{At: w.clock.Now(), RepositoryID: w.shop.ID, Repository: "acme/shop", Pull: pull, Base: "main", Event: event}
	}
	late := on(11, decision.Event{Kind: decision.EventMerged, Outcome: pr.AutoApproved})
	late.At, late.RecordedAt = late.At.Add(-72*time.Hour), late.At
	w.log(
		on(9, decision.Event{Kind: decision.EventApproved, About: plan.KindChange, Decision: "DQ-2027-001", Actor: person(w.owner)}),
		on(9, decision.Event{Kind: decision.EventMerged, Outcome: pr.Approved, Actor: person(w.author)}),
		on(10, decision.Event{Kind: decision.EventApproved, Source: decision.SourceBreakGlass, Actor: person(w.owner)}),
		on(10, decision.Event{Kind: decision.EventMerged, Outcome: pr.BrokeGlass}),
		on(0, decision.Event{Kind: decision.EventBypassed, Actor: person(w.author)}), late,
	)
	v := w.signedIn("author")
	for query, want := range map[string][]string{
		"pull=%239":                 {"2", "1"},
		"kind=all_merges":           {"6", "5", "4", "2"},
		"kind=break_glass":          {"4"},
		"kind=no_owner_approved":    {"6", "5", "4"},
		"kind=all_merges&until=3d":  {"6"},
		"kind=all_merges&risk=high": nil,
	} {
		assert.Equal(t, want, v.get("/audit?"+query).find(`<summary>Entry (\d+)`), query)
	}
	page := v.get("/audit?kind=all_merges").text()
	assert.Contains(t, page, "by author · approved by security-owner")
	assert.Contains(t, page, "Break-glass used by security-owner")
	assert.Contains(t, page, "Pushed directly acme/shop:main by author")
	assert.Contains(t, v.get("/audit/export?format=csv&pull=9&kind=merged").body, ",security-owner,")

	result, err := ledger.ExportCheck{}.Verify(strings.NewReader(v.get("/audit/export?kind=no_owner_approved").body))
	require.NoError(t, err)
	assert.Empty(t, result.Fault)
	assert.EqualValues(t, 1, result.FirstLeftOut)
}

func TestADeletedRepositoryIsMentionedAndNotNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.ask(w.vault, "Rotate keys")
	v := w.signedIn("author")
	assert.NotContains(t, v.get("/audit").body, `id="gone"`)

	w.write(func(tx *store.Tx) error { return tx.Deactivate(t.Context(), w.vault.ID) })
	for _, path := range []string{"/audit", "/report"} {
		assert.Contains(t, v.get(path).text(), "1 repository was deleted or removed")
		assert.NotContains(t, v.get(path).body, "vault")
		assert.NotContains(t, w.signedIn("stranger").get(path).body, `id="gone"`)
	}
}

// approveAtOnce has ten changes to one file approved within seconds, under a stored contract.
func (w *world) approveAtOnce() {
	contract := store.Contract{Path: "approval.yml", Blob: "5d1c7a9", Text: []byte("version: 1\ncarry_over: true\n")}
	require.NoError(w.tb, w.db.KeepContract(w.tb.Context(), w.shop.ID, contract))
	for range 10 {
		d := w.ask(w.shop, "Add a country", func(d *decision.Decision, _ *store.Pull) {
			d.Rule, d.Status = policy.RulePersonalData, decision.StatusApproved
			d.Files = []policy.FileRisk{file("src/gdpr/countries.go", policy.Finding{Rule: d.Rule, Risk: d.Risk})}
		})
		w.log(ledger.Entry{At: d.AskedAt.Add(9 * time.Second), RepositoryID: w.shop.ID, Pull: d.Pull, Contracts: []string{contract.Blob}, Event: decision.Event{
			Kind: decision.EventApproved, Decision: d.ID, Risk: d.Risk, Rule: d.Rule, AskedAt: d.AskedAt, Actor: person(w.owner),
		}})
	}
}

func TestTheEvidencePagesFitAPhone(t *testing.T) {
	t.Parallel()
	b, w := browsertest.Start(t), newWorld(t, storetest.SQLite(t))
	random := rand.New(rand.NewPCG(5, 6))
	var entries []ledger.Entry
	for pull := range 450 {
		opened := w.clock.Now().Add(-time.Duration(random.IntN(29*24)+12) * time.Hour)
		entries = append(entries, samplePull(random, w.shop, 100+pull, opened)...)
	}
	w.log(entries...)
	w.approveAtOnce()
	b.Visit(w.url + "/auth/signin")
	b.Follow("#as-security-owner")
	for _, width := range []int64{1200, 360} {
		browsertest.Run(b, chromedp.EmulateViewport(width, 700))
		for name, path := range map[string]string{"merges": "/audit?kind=all_merges&since=2d", "suggestion": "/report"} {
			b.Visit(w.url + path)
			b.Screenshot(fmt.Sprint(name, "-", width))
			assert.LessOrEqual(t, browsertest.Run(b, chromedp.Evaluate[int64](`document.documentElement.scrollWidth`)), width, name)
		}
	}
	b.Visit(w.url + "/report")
	link := browsertest.Run(b, chromedp.Evaluate[string](`atob(document.querySelector("#suggestions a[download]").href.split(",")[1])`))
	assert.Contains(t, link, "+++ b/approval.yml\n")
	assert.Equal(t, strings.TrimSpace(link), strings.TrimSpace(b.Text("#suggestions .command code")))
}
