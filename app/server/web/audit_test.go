package web_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks"
)

func TestAnAuditorsQuestions(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	on := func(pull int, event checks.Event) ledger.Entry {
		event.Head = "9f2c41d"
		return ledger.Entry{At: w.clock.Now(), RepositoryID: w.shop.ID, Repository: "acme/shop", Pull: pull, Base: "main", Event: event}
	}
	late := on(11, checks.Event{Kind: checks.EventMerged, Outcome: checks.AutoApproved})
	late.At, late.RecordedAt = late.At.Add(-72*time.Hour), late.At
	w.log(
		on(9, checks.Event{Kind: checks.EventApproved, About: checks.KindChange, Decision: "DQ-2027-001", Actor: person(w.owner)}),
		on(9, checks.Event{Kind: checks.EventMerged, Outcome: checks.Approved, Actor: person(w.author)}),
		on(10, checks.Event{Kind: checks.EventApproved, Source: checks.SourceBreakGlass, Actor: person(w.owner)}),
		on(10, checks.Event{Kind: checks.EventMerged, Outcome: checks.BrokeGlass}),
		on(0, checks.Event{Kind: checks.EventBypassed, Actor: person(w.author)}), late,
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
