package web_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/decision"
)

func TestOnlyOnesOwnShownApprovalCanBeConfirmed(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		w := newWorld(t, location)
		d, owner, author := w.ask(w.shop, "Rotate keys"), w.signedIn("security-owner"), w.signedIn("author")
		const confirm = "POST " + firstDecision + "/confirm"
		pull := store.PullID{Repository: w.shop.ID, Number: d.Pull}
		confirmations := func() []answer.Confirmation {
			signals, err := w.db.Signals(t.Context(), pull)
			require.NoError(t, err)
			return signals.Confirmations
		}
		assert.Equal(t, http.StatusConflict, owner.visit(confirm, owner.get(firstDecision).form()).status, "before /approve")

		w.approveUnconfirmed(d, w.owner, "first")
		seen := owner.get(firstDecision).form()
		borrowed := author.get(firstDecision).form()
		assert.NotContains(t, borrowed, "answer")
		borrowed["answer"] = seen["answer"]
		assert.Equal(t, http.StatusConflict, author.visit(confirm, borrowed).status, "somebody else's")
		assert.Equal(t, http.StatusConflict, author.visit("POST /r/acme/shop/pull/1/confirm", borrowed).status, "on the pull request's page")
		assert.Equal(t, http.StatusForbidden, owner.visit(confirm, borrowed).status, "with another session's form")
		assert.Equal(t, http.StatusNotFound, owner.get(firstDecision+"/confirm?"+seen.Encode()).status, "by a link")
		require.Empty(t, confirmations())

		w.approveUnconfirmed(d, w.owner, "not shown")
		for range 2 {
			assert.Equal(t, w.url+firstDecision, owner.visit(confirm, seen).location())
		}
		assert.Equal(t, []answer.Confirmation{{Answer: "first", By: person(w.owner), At: w.clock.Now()}}, confirmations())
		due, err := w.db.Due(t.Context(), w.clock.Now())
		require.NoError(t, err)
		require.Len(t, due, 1)
		assert.Equal(t, pull.Key(store.KindPull), due[0].Work)

		seen = owner.get(firstDecision).form()
		require.Equal(t, []string{"not shown"}, seen["answer"])
		d.Status, d.Ended = decision.StatusSuperseded, decision.EndedByPush
		w.write(func(tx *store.Tx) error { return tx.UpdateDecision(t.Context(), w.shop.ID, d) })
		assert.Equal(t, http.StatusConflict, owner.visit(confirm, seen).status, "after a push")
		assert.Equal(t, http.StatusConflict, owner.visit("POST /r/acme/shop/pull/1/confirm", seen).status, "after a push")
	})
}

func TestBreakGlassAndLiftingARejectionAreConfirmedOnThePullRequestsPage(t *testing.T) {
	t.Parallel()
	g := newGate(t, confirmingContract)
	pull, v := g.open("Rotate keys", rotation), g.signedIn("security-owner")
	confirms := func(command, says string) {
		before := g.conclusion(pull)
		pull.Comment(g.owner, command)
		require.Equal(t, before, g.conclusion(pull))
		link := fmt.Sprintf("%s/repositories/%d/pull/1/confirm", g.url, g.shop.ID)
		require.Contains(t, pull.AppComments()[len(pull.AppComments())-1].Body(), link)
		assert.Contains(t, g.signedIn("author").get(link).text(), "Nothing of yours awaits confirmation")

		page := v.get(link)
		require.Contains(t, page.text(), says)
		for range 2 {
			assert.Equal(t, link, v.do(http.MethodPost, link, page.form()).location())
			assert.Contains(t, v.get(link).text(), "Confirmed. Your account")
			g.settle()
		}
	}
	pull.Comment(g.owner, "/reject DQ-2027-001")
	confirms("/reopen", "asked to lift the rejection")
	assert.Equal(t, sandbox.ActionRequired, g.conclusion(pull))
	confirms("/break-glass "+pull.Head()+" The site is down", "The site is down")
	assert.Equal(t, sandbox.Success, g.conclusion(pull))

	check := pull.Check("approval-gate")
	hash := regexp.MustCompile(`Ledger entry: \W*([0-9a-f]{64})`).FindStringSubmatch(check.Summary + check.Text)
	require.NotNil(t, hash)
	result, err := ledger.Reader{DB: g.db.Reader}.Verify(t.Context(), hash[1])
	require.NoError(t, err)
	assert.Empty(t, result.Fault)
	assert.Empty(t, result.Missing)
}
