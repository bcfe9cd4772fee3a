package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
)

const firstDecision = "/r/acme/shop/decisions/DQ-2027-001"

// inboxOf returns the titles in the two lists.
func inboxOf(v visitor) (forMe, forOthers []string) {
	first, second, _ := strings.Cut(v.get("/").body, `id="for-others"`)
	const title = `<bdi>([^<]*)</bdi>`
	return reply{body: first}.find(title), reply{body: second}.find(title)
}

func TestTheInboxHoldsWhatAPersonCanAnswer(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		w := newWorld(t, location)
		junior, admin := w.gh.User("junior-owner"), w.gh.User("admin")
		w.security.CreateChild("on-call", junior)
		w.shop.Grant(admin, sandbox.Admin)
		w.ask(w.shop, "team")
		w.ask(w.vault, "by name, and soonest", func(d *checks.Decision, _ *store.Pull) {
			d.Approvers.Owners, d.ExpiresAt = []policy.Owner{"@Security-Owner"}, d.AskedAt.Add(time.Hour)
		})
		w.ask(w.shop, "barred", func(d *checks.Decision, _ *store.Pull) { d.Approvers.Barred = d.Approvers.Barred.With(person(w.owner)) })
		w.ask(w.shop, "one of two", func(d *checks.Decision, _ *store.Pull) { d.Approvals = []checks.Answer{{By: person(w.owner)}} })
		w.ask(w.shop, "review", func(d *checks.Decision, p *store.Pull) { d.Kind, p.State = checks.KindReview, checks.Merged })
		w.ask(w.shop, "admins", func(d *checks.Decision, _ *store.Pull) {
			d.Approvers.Tier, d.Approvers.Owners = checks.TierAdmins, []policy.Owner{"@first-admin", "@acme/gone"}
		})
		w.ask(w.shop, "closed", func(_ *checks.Decision, p *store.Pull) { p.State = checks.Closed })
		w.ask(w.shop, "answered", func(d *checks.Decision, _ *store.Pull) { d.Status = checks.StatusApproved })
		w.ask(w.shop, "overdue", func(d *checks.Decision, _ *store.Pull) { d.ExpiresAt = d.AskedAt })

		for login, want := range map[string][2][]string{
			"security-owner": {{"by name, and soonest", "team", "review"}, {"barred"}},
			"junior-owner":   {{"team", "barred", "one of two", "review"}, nil},
			"admin":          {{"admins"}, nil},
			"author":         {nil, {"team", "barred", "one of two", "review", "admins"}},
			"stranger":       {nil, nil},
		} {
			forMe, forOthers := inboxOf(w.signedIn(login))
			assert.Equal(t, want, [2][]string{forMe, forOthers}, login)
		}
	})
}

func TestADecisionSaysHowItStandsAndWhatToType(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	v := w.signedIn("author")
	approved := func(source checks.Source, from checks.DecisionID) func(*checks.Decision, *store.Pull) {
		return func(d *checks.Decision, _ *store.Pull) {
			d.Status, d.Approvals = checks.StatusApproved, []checks.Answer{{By: person(w.owner), Source: source, FromDecision: from}}
		}
	}
	for _, test := range []struct {
		change   func(*checks.Decision, *store.Pull)
		says     string
		commands []string
	}{
		{func(*checks.Decision, *store.Pull) {}, "@acme/security The code owners of these files answer.", []string{"approve", "reject", "request-smaller-plan"}},
		{approved(checks.SourceCarried, "DQ-2026-009"), "security-owner carried over a push, from DQ-2026-009", []string{"revoke"}},
		{approved(checks.SourceStanding, "DQ-2026-009"), "security-owner by standing approval", []string{"revoke"}},
		{approved(checks.SourceReview, ""), "security-owner by review", []string{"revoke"}},
		{func(d *checks.Decision, _ *store.Pull) {
			d.Status, d.Block = checks.StatusRejected, &checks.Answer{By: person(w.owner), Source: checks.SourceComment, Note: "No tests"}
		}, "Rejected security-owner by command No tests", []string{"reopen"}},
		{func(d *checks.Decision, _ *store.Pull) { d.Status = checks.StatusExpired }, "The author or an owner can comment", []string{"reopen"}},
		{func(d *checks.Decision, _ *store.Pull) {
			d.Status, d.Ended, d.ReplacedBy = checks.StatusSuperseded, checks.EndedByPush, "DQ-2027-099"
		}, "A new commit was pushed. It is now DQ-2027-099.", nil},
		{func(_ *checks.Decision, p *store.Pull) { p.State = checks.Closed }, "Closed unanswered", nil},
		{func(d *checks.Decision, _ *store.Pull) {
			d.Kind, d.Files, d.Approvers = checks.KindQuestion, nil, checks.Approvers{Tier: checks.TierNobody}
			d.Ask = &checks.Ask{Question: "Which queue?", Options: []string{"Redis", "SQS"}, Summary: "Jobs get lost."}
		}, "An admin can give another person write access", []string{"approve", "reject", "request-smaller-plan"}},
	} {
		d := w.ask(w.shop, "Rotate keys", test.change)
		page := v.get("/r/acme/shop/decisions/" + strings.ToLower(string(d.ID)))
		assert.Contains(t, page.text(), test.says)
		assert.Equal(t, test.commands, page.find(`<code>/([a-z-]+) `+string(d.ID)+`</code>`), test.says)
	}
	for _, id := range []string{"DQ-2027-999", "%00", "%ff"} {
		assert.Equal(t, http.StatusNotFound, v.get("/r/acme/shop/decisions/"+id).status)
	}
}

func TestADecisionLinksToWhatChangedSinceTheLastAnswer(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.log(ledger.Entry{At: w.clock.Now(), RepositoryID: w.shop.ID, Pull: 1, Event: checks.Event{Kind: checks.EventApproved, Head: "abc1234"}})
	d := w.ask(w.shop, "Rotate keys")
	assert.Equal(t, []string{w.gh.URL() + "/acme/shop/compare/abc1234.." + string(d.Head)},
		w.signedIn("author").get(firstDecision).find(`href="([^"]*)">What changed since`))
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	const markup = `<img src=x>"'` + "\u202e"
	w.ask(w.shop, markup, func(d *checks.Decision, _ *store.Pull) {
		d.Base, d.Question, d.Rule = markup, markup, markup
		d.Packet.Fields = map[policy.Field]string{policy.Summary: markup}
		d.Files = []policy.FileRisk{file(markup, policy.Finding{Rule: markup, Risk: policy.High, Excerpt: markup, Subject: markup})}
		d.Approvals = []checks.Answer{{By: checks.Person{Login: "second-owner"}, Note: markup, Scope: &checks.Scope{Patterns: []string{markup}}}}
	})
	for range 10 {
		w.log(ledger.Entry{At: w.clock.Now(), RepositoryID: w.shop.ID, Pull: 1, Title: markup, Event: checks.Event{
			Kind: checks.EventApproved, Risk: policy.High, Rule: markup, Note: markup, Files: []string{markup}, AskedAt: w.clock.Now(),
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

func TestOnlyOnesOwnPendingApprovalCanBeConfirmed(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		w := newWorld(t, location)
		d, owner, author := w.ask(w.shop, "Rotate keys"), w.signedIn("security-owner"), w.signedIn("author")
		const confirm = "POST " + firstDecision + "/confirm"
		pull := store.PullID{Repository: w.shop.ID, Number: d.Pull}
		confirmations := func() []checks.Confirmation {
			signals, err := w.db.Signals(t.Context(), pull)
			require.NoError(t, err)
			return signals.Confirmations
		}
		assert.Equal(t, http.StatusConflict, owner.visit(confirm, owner.get(firstDecision).form()).status, "before /approve")

		w.approveUnconfirmed(d, w.owner, "first")
		seen := owner.get(firstDecision).form()
		borrowed := author.get(firstDecision).form()
		assert.NotContains(t, borrowed, "approvals")
		borrowed["approvals"] = seen["approvals"]
		assert.Equal(t, http.StatusConflict, author.visit(confirm, borrowed).status, "somebody else's")
		assert.Equal(t, http.StatusForbidden, owner.visit(confirm, borrowed).status, "with another session's form")
		assert.Equal(t, http.StatusNotFound, owner.get(firstDecision+"/confirm?"+seen.Encode()).status, "by a link")
		w.approveUnconfirmed(d, w.owner, "second")
		assert.Equal(t, http.StatusConflict, owner.visit(confirm, seen).status, "one that the page did not show")
		require.Empty(t, confirmations())

		seen = owner.get(firstDecision).form()
		for range 2 {
			assert.Equal(t, w.url+firstDecision, owner.visit(confirm, seen).location())
		}
		assert.Contains(t, owner.get(firstDecision).text(), "Your confirmation is recorded")
		require.Len(t, confirmations(), 2)
		assert.Equal(t, person(w.owner), confirmations()[0].By)
		due, err := w.db.Due(t.Context(), w.clock.Now())
		require.NoError(t, err)
		assert.Equal(t, []store.Key{pull.Key(store.KindPull)}, due)

		w.approveUnconfirmed(d, w.owner, "third")
		seen = owner.get(firstDecision).form()
		d.Status, d.Ended = checks.StatusSuperseded, checks.EndedByPush
		w.write(func(tx *store.Tx) error { return tx.UpdateDecision(t.Context(), w.shop.ID, d) })
		assert.Equal(t, http.StatusConflict, owner.visit(confirm, seen).status, "after a push")
	})
}

func TestTheAuditIsPagedAndExportedUnderItsFilter(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	for i := range 120 {
		w.log(ledger.Entry{
			At: w.clock.Now(), RepositoryID: w.shop.ID, Repository: "acme/old-name", Pull: i + 1, Title: fmt.Sprint("=", i),
			Event: checks.Event{Kind: checks.EventMerged, Outcome: []checks.Outcome{checks.AutoApproved, checks.Approved}[i%2]},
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
