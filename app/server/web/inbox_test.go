package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func (r reply) titles(list string) []string { return r.section(list).find(`<bdi>([^<]*)</bdi>`) }

func (r reply) ids() []string { return r.section("for-me").find(`<code>(DQ-[^<]*)</code>`) }

func TestTheInboxHoldsWhatAPersonCanAnswer(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		w := newWorld(t, location)
		junior, admin := w.gh.User("junior-owner"), w.gh.User("admin")
		w.security.CreateChild("on-call", junior)
		w.shop.Grant(admin, sandbox.Admin)
		w.ask(w.shop, "team")
		w.ask(w.vault, "by name, and soonest", func(d *decision.Decision, _ *store.Pull) {
			d.Approvers.Owners, d.ExpiresAt = []policy.Owner{"@Security-Owner"}, d.AskedAt.Add(time.Hour)
		})
		w.ask(w.shop, "barred", func(d *decision.Decision, _ *store.Pull) {
			d.Approvers.Barred = d.Approvers.Barred.With(person(w.owner))
		})
		w.ask(w.shop, "one of two", func(d *decision.Decision, _ *store.Pull) { d.Approvals = []decision.Answer{{By: person(w.owner)}} })
		w.ask(w.shop, "review", func(d *decision.Decision, p *store.Pull) { d.Kind, p.State = plan.KindReview, pr.Merged })
		w.ask(w.shop, "admins", func(d *decision.Decision, _ *store.Pull) {
			d.Approvers.Tier, d.Approvers.Owners = approvers.TierAdmins, []policy.Owner{"@first-admin", "@acme/gone"}
		})
		w.ask(w.shop, "closed", func(_ *decision.Decision, p *store.Pull) { p.State = pr.Closed })
		w.ask(w.shop, "answered", func(d *decision.Decision, _ *store.Pull) { d.Status = decision.StatusApproved })
		w.ask(w.shop, "overdue", func(d *decision.Decision, _ *store.Pull) { d.ExpiresAt = d.AskedAt })
		w.ask(w.shop, "expired", func(d *decision.Decision, _ *store.Pull) { d.Status = decision.StatusExpired })
		w.ask(w.shop, "rejected", func(d *decision.Decision, p *store.Pull) { d.Status, p.Outcome = decision.StatusRejected, pr.Rejected })
		w.ask(w.shop, "rejected, and closed", func(d *decision.Decision, p *store.Pull) { d.Status, p.State = decision.StatusRejected, pr.Closed })
		w.ask(w.shop, "rejected with no id", func(d *decision.Decision, p *store.Pull) {
			d.Status, p.Outcome = decision.StatusSuperseded, pr.Rejected
		})

		for login, want := range map[string][3][]string{
			"security-owner": {{"by name, and soonest", "team", "review"}, {"barred"}},
			"junior-owner":   {{"team", "barred", "one of two", "review"}, nil},
			"admin":          {{"admins"}, nil},
			"author":         {nil, {"team", "barred", "one of two", "review", "admins"}, {"expired", "rejected", "rejected with no id"}},
			"stranger":       {nil, nil},
		} {
			page := w.signedIn(login).get("/")
			assert.Equal(t, want, [3][]string{page.titles("for-me"), page.titles("for-others"), page.titles("stopped")}, login)
		}
	})
}

func TestTheInboxGroupsFiltersAndPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	onFirst := func(d *decision.Decision, p *store.Pull) { d.Pull, p.Number = 1, 1 }
	w.ask(w.shop, "Release")
	w.ask(w.vault, "Tidy", func(d *decision.Decision, _ *store.Pull) {
		d.Risk, d.ExpiresAt = policy.Medium, d.ExpiresAt.Add(time.Hour)
	})
	for range 104 {
		w.ask(w.shop, "Release", onFirst, func(d *decision.Decision, _ *store.Pull) { d.ExpiresAt = d.ExpiresAt.Add(2 * time.Hour) })
	}
	v := w.signedIn("security-owner")

	first := v.get("/")
	assert.Equal(t, []string{"Release"}, first.titles("for-me"))
	assert.Len(t, first.ids(), 100)
	second := v.get("/" + first.find(`rel="next" href="([^"]*)"`)[0])
	assert.Equal(t, []string{"Release", "Tidy"}, second.titles("for-me"))
	assert.Equal(t, []string{"DQ-2027-102", "DQ-2027-103", "DQ-2027-104", "DQ-2027-105", "DQ-2027-106", "DQ-2027-002"}, second.ids())
	assert.Contains(t, second.text(), "101 to 106 of 106")
	assert.Equal(t, second.ids(), v.get("/?page=9").ids(), "a page that answers have emptied")

	for _, filter := range []string{"risk=Medium", "repository=acme/vault", "repository=acme/vault&risk=&page=x"} {
		assert.Equal(t, []string{"DQ-2027-002"}, v.get("/?"+filter).ids(), filter)
	}
	assert.Equal(t, []string{"?page=2&risk=high"}, v.get("/?risk=high").find(`rel="next" href="([^"]*)"`))
	assert.Contains(t, v.get("/?repository=acme/vault&risk=high").text(), "Nothing under this filter")
	assert.Equal(t, http.StatusBadRequest, v.get("/?risk=hihg").status)
}

func TestARefusedTeamLookupHidesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.ask(w.shop, "Rotate keys")
	v := w.signedIn("security-owner")
	refusal := w.gh.Fail(sandbox.REST("GET", "/memberships/"), sandbox.Status(http.StatusForbidden))
	const warning = "GitHub would not say whether you are in @acme/security"
	assert.Contains(t, v.get("/").text(), warning)
	assert.Equal(t, []string{"Rotate keys"}, v.get("/").titles("for-me"))
	assert.Contains(t, v.get(firstDecision).text(), warning)

	refusal.Remove()
	assert.NotContains(t, v.get("/").text(), warning, "a refusal is not remembered")
}
