package web_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestADecisionOffersEachViewerOnlyWhatTheyCanDo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	owner, author := w.signedIn("security-owner"), w.signedIn("author")
	approved := func(source decision.Source, from pr.DecisionID) func(*decision.Decision, *store.Pull) {
		return func(d *decision.Decision, _ *store.Pull) {
			d.Status, d.Approvals = decision.StatusApproved, []decision.Answer{{By: person(w.owner), Source: source, FromDecision: from}}
		}
	}
	const all, afterApproving = "approve reject request-smaller-plan", "revoke reject request-smaller-plan"
	for _, test := range []struct {
		change              func(*decision.Decision, *store.Pull)
		says, owner, author string
	}{
		{func(*decision.Decision, *store.Pull) {}, "@acme/security The code owners of these files answer.", all, ""},
		{approved(decision.SourceCarried, "DQ-2026-009"), "security-owner carried over a push, from DQ-2026-009", afterApproving, ""},
		{approved(decision.SourceStanding, "DQ-2026-009"), "security-owner by standing approval", afterApproving, ""},
		{func(d *decision.Decision, _ *store.Pull) {
			d.Approvers.Barred = d.Approvers.Barred.With(person(w.owner))
		}, "worked on this change: author, security-owner (you)", "reject request-smaller-plan", ""},
		{func(d *decision.Decision, _ *store.Pull) {
			d.Status, d.Block = decision.StatusRejected, &decision.Answer{By: person(w.owner), Source: decision.SourceComment, Note: "No tests"}
		}, "Rejected: security-owner by command No tests", "reopen", ""},
		{func(d *decision.Decision, _ *store.Pull) { d.Status = decision.StatusExpired }, "Nobody answered in time.", "reopen", "reopen"},
		{func(_ *decision.Decision, p *store.Pull) { p.Outcome = pr.Rejected }, "This commit is already rejected", all, ""},
		{func(_ *decision.Decision, p *store.Pull) { p.Outcome = pr.BrokeGlass }, "passed by break-glass", all, ""},
		{func(d *decision.Decision, _ *store.Pull) {
			d.Status, d.Ended, d.ReplacedBy = decision.StatusSuperseded, decision.EndedByPush, "DQ-2027-099"
		}, "A new commit was pushed. It is now DQ-2027-099.", "", ""},
		{func(_ *decision.Decision, p *store.Pull) { p.State = pr.Closed }, "Closed unanswered", "", ""},
		{func(d *decision.Decision, _ *store.Pull) {
			d.Kind, d.Files, d.Approvers = plan.KindQuestion, nil, approvers.Approvers{Tier: approvers.TierNobody}
			d.Ask = &command.Ask{Question: "Which queue?", Options: []string{"Redis", "SQS"}, Summary: "Jobs get lost."}
		}, "An admin can give another person write access", "", ""},
	} {
		d := w.ask(w.shop, "Rotate keys", test.change)
		path := "/r/acme/shop/decisions/" + strings.ToLower(string(d.ID))
		offered := func(page reply) string {
			return strings.Join(append(page.buttons(), page.find(`<code>/(reopen) `+string(d.ID))...), " ")
		}
		assert.Contains(t, owner.get(path).text(), test.says)
		assert.Equal(t, test.owner, offered(owner.get(path)), test.says)
		assert.Equal(t, test.author, offered(author.get(path)), test.says)
		assert.NotContains(t, author.get(path).body, "/approve", test.says)
	}
	for _, id := range []string{"DQ-2027-999", "%00", "%ff"} {
		assert.Equal(t, http.StatusNotFound, owner.get("/r/acme/shop/decisions/"+id).status)
	}
}

func TestEachTeamIsLedToItsOwnDecision(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	pull := g.open("Charge on sign-in", sandbox.Files{"auth/keys.go": "package auth\n", "billing/charge.go": "package billing\n"})
	seen := map[string]bool{}
	for _, login := range []string{"security-owner", "billing-owner"} {
		v := g.signedIn(login)
		own := v.get(pull.Check("approval-gate").DetailsURL).location()
		seen[own] = true
		assert.Contains(t, v.get(own).buttons(), "approve", login)

		other := g.url + firstDecision
		if own == other {
			other = g.url + secondDecision
		}
		page := v.get(other)
		assert.Empty(t, page.buttons(), login)
		assert.Equal(t, []string{strings.TrimPrefix(own, g.url)}, page.find(`Yours on this pull request is <a href="([^"]*)"`), login)
	}
	assert.Len(t, seen, 2)

	g.shop.Archive()
	g.settle()
	v := g.signedIn("security-owner")
	page := v.get(v.get("/r/acme/shop/pull/1").location())
	assert.Contains(t, page.text(), "This repository is archived")
	assert.Empty(t, page.buttons())
}

func TestADamagedLedgerEntryDoesNotKeepAnOwnerFromAnswering(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	g.open("Rotate keys", rotation)
	require.NoError(t, g.db.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(t.Context(), `UPDATE ledger SET data = '{'`)
		return err
	}))
	page := g.signedIn("security-owner").get(firstDecision)
	assert.Equal(t, http.StatusOK, page.status)
	assert.Contains(t, page.text(), "Approve")
}

func TestLinksSurviveARename(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	link := g.open("Rotate keys", rotation).Check("approval-gate").DetailsURL
	g.shop.Rename("store")
	g.settle()
	assert.Contains(t, g.signedIn("security-owner").get(firstDecision).text(), "Rotate keys", "a link by the former name")
	assert.Equal(t, http.StatusNotFound, g.signedIn("stranger").get(firstDecision).status)

	g.shop = g.acme.CreateRepository("shop", sandbox.Files{"approval.yml": plainContract, "CODEOWNERS": owners})
	g.shop.Grant(g.author, sandbox.Write)
	g.shop.GrantTeam(g.security, sandbox.Write)
	g.settle()
	g.open("Another repository's change", rotation)
	v := g.signedIn("security-owner")
	assert.Contains(t, v.get(firstDecision).text(), "Another repository's change")
	assert.Contains(t, v.get(link).text(), "acme/store / #1 Rotate keys")
}

func TestTheDiffIsTheDecisionsOwnAndReadWithTheViewersToken(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	token := "ghp_" + (rand.Text() + rand.Text())[:36]
	g.shop.Push(g.owner, "main", sandbox.Files{"auth/keys.go": "package auth\n\nconst token = \"" + token + "\"\n"})
	pull := g.open("Rotate keys", sandbox.Files{
		"auth/keys.go": "package auth\n\nvar admin = `<b>\u202e`\n", "billing/charge.go": "package billing\n",
	})
	v := g.signedIn("security-owner")
	path := v.get("/r/acme/shop/pull/1").location()
	pull.Push(g.author, sandbox.Files{"auth/keys.go": "package pushed\n"})
	g.settle()

	g.gh.ResetCalls()
	page := v.get(path)
	assert.Contains(t, page.section("files").text(), "3const token = \"[redacted]\" 3var admin = `<b>⟨U+202E⟩`")
	assert.Contains(t, page.body, `<span class="k">package</span>`)
	for _, absent := range []string{token, "\u202e", "package billing", "pushed</"} {
		assert.NotContains(t, page.section("files").body, absent)
	}
	compares := g.gh.Calls(sandbox.REST("GET", "/compare/"))
	require.Len(t, compares, 1)
	assert.Zero(t, compares[0].Installation, "the App's token")

	g.gh.Fail(sandbox.REST("GET", "/compare/"), sandbox.Status(http.StatusForbidden))
	assert.Contains(t, v.get(path).text(), "GitHub did not give the changed lines")
}

func TestWhatChangedIsSinceTheViewersOwnAnswer(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	pull := g.open("Rotate keys", sandbox.Files{"auth/keys.go": "package auth\n\nconst days = 90\n", "auth/same.go": "package auth\n"})
	pull.Comment(g.owner, "/request-smaller-plan DQ-2027-001 Too long")
	g.settle()
	pull.Push(g.author, sandbox.Files{
		"auth/keys.go": "package auth\n\nconst days = 30\n", "auth/new.go": "package auth\n", "billing/charge.go": "package billing\n",
	})
	g.settle()
	since := func(login string) string {
		v := g.signedIn(login)
		return v.get(v.get("/r/acme/shop/pull/1").location()).section("since").text()
	}
	own := since("security-owner")
	assert.Contains(t, own, "your request for less of DQ-2027-001")
	assert.Contains(t, own, "3const days = 90 3const days = 30")
	assert.Contains(t, own, "It did not hold auth/new.go: see the whole change below.")
	assert.NotContains(t, own, "same.go")
	assert.Empty(t, since("billing-owner"))
	assert.Empty(t, since("second-owner"), "a colleague's answer is not theirs")

	g.shop.Push(g.owner, "main", sandbox.Files{"README.md": "Moved on\n"})
	require.NoError(t, pull.Rebase(g.author))
	g.settle()
	assert.Equal(t, own, since("security-owner"), "a rebase changes nothing")

	g.gh.Fail(sandbox.REST("GET", "/git/blobs/"), sandbox.Status(http.StatusNotFound))
	assert.Contains(t, since("security-owner"), "cannot be shown here")
}

func TestLinesThatGitHubsComparisonLeavesOutAreShown(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	g.shop.Push(g.owner, "main", sandbox.Files{"web/auth/late.go": "package auth\n\nconst days = 90\n"})
	files := sandbox.Files{"auth/large.go": strings.Repeat("// filler\n", 5000) + "package last\n", "web/auth/late.go": "package auth\n\nconst days = 30\n"}
	for i := range 300 {
		files[fmt.Sprintf("docs/%d.md", i)] = "Text\n"
	}
	g.open("Rotate keys", files)
	v := g.signedIn("security-owner")
	shown := v.get(firstDecision).section("files").text()
	assert.Contains(t, shown, "5001package last")
	assert.Contains(t, shown, "3const days = 90 3const days = 30")
	assert.NotContains(t, shown, "Not all of this change")

	g.gh.Fail(sandbox.REST("GET", "/git/blobs/"), sandbox.Status(http.StatusForbidden))
	assert.Regexp(t, "Not all of this change is shown.*5,001 changed lines are not shown", v.get(firstDecision).text())
}

func TestAMediumChangeSaysWhyItIsAsked(t *testing.T) {
	t.Parallel()
	g := newGate(t, `version: 1
auto_approve: [{risk: medium, changes: [patch_update], max_lines: 2}]
require_human_approval: [{risk: medium, required_packet: [summary]}]
`)
	g.shop.Push(g.owner, "main", sandbox.Files{"package.json": `{"dependencies": {"lodash": "4.17.20"}}`})
	g.open("Rank results", sandbox.Files{"rank.js": "one()\ntwo()\nthree()\n"})
	g.open("Update lodash", sandbox.Files{"package.json": `{"dependencies": {"lodash": "5.0.0"}}`})
	v := g.signedIn("security-owner")
	assert.Contains(t, v.get(firstDecision).section("why").text(), "rank.js: 3 changed lines, over the limit of 2")
	assert.Contains(t, v.get(secondDecision).section("why").text(), "lodash 4.17.20 → 5.0.0, major")
}
