package web_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/answer"
)

var postingComments = sandbox.REST("POST", "/comments")

func (g gate) presses() []answer.Press {
	signals, err := g.db.Signals(g.tb.Context(), store.PullID{Repository: g.shop.ID, Number: 1})
	require.NoError(g.tb, err)
	return signals.Presses
}

func TestAnAnswerIsTheViewersCommentAndLeadsToTheNextDecision(t *testing.T) {
	t.Parallel()
	g := newGate(t, confirmingContract)
	first, second, third := g.open("First", rotation), g.open("Second", rotation), g.open("Third", rotation)
	v := g.signedIn("security-owner")

	next := v.get(v.press(v.get(firstDecision), "approve", "Read it").location())
	assert.Contains(t, next.text(), "#2 Second")
	assert.Contains(t, next.text(), "Your approval of DQ-2027-001 is posted on #1.")
	assert.Equal(t, []string{"/approve DQ-2027-001 " + first.Head() + " Read it"}, said(first))
	assert.Equal(t, g.owner, first.Comments()[1].Author)

	waiting := v.get(firstDecision)
	assert.Contains(t, waiting.text(), "Approval posted")
	assert.Empty(t, waiting.buttons())
	assert.NotEmpty(t, waiting.header.Get("Refresh"))

	next = v.get(v.press(next, "reject", "").location())
	inbox := v.get(v.press(next, "request-smaller-plan", "One key first").location())
	assert.Contains(t, inbox.text(), "Nothing needs your answer", "before the gate has read any of them")
	assert.Equal(t, sandbox.Failure, g.conclusion(second))
	assert.Equal(t, sandbox.Failure, g.conclusion(third))
	assert.Equal(t, sandbox.Success, g.conclusion(first), "a press is a confirmation in the browser")
	assert.Contains(t, g.signedIn("author").get("/").section("stopped").body, ">One key first<", "the commit is no part of the note")

	v.press(v.get(firstDecision), "revoke", "")
	assert.Equal(t, sandbox.ActionRequired, g.conclusion(first))
	first.CommentThrough(g.gh.App(), g.owner, "/approve DQ-2027-001 "+first.Head())
	assert.Equal(t, sandbox.ActionRequired, g.conclusion(first), "the press is spent")
	v.press(v.get(firstDecision), "approve", "")
	assert.Equal(t, sandbox.Success, g.conclusion(first))
}

func TestADoublePressPostsOnce(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		g := newGateAt(t, location, plainContract)
		pull, v := g.open("Rotate keys", rotation), g.signedIn("security-owner")
		page := v.get(firstDecision)
		var presses sync.WaitGroup
		for range 4 {
			presses.Go(func() { assert.Equal(t, http.StatusSeeOther, v.press(page, "approve", "").status) })
		}
		presses.Wait()
		require.Equal(t, sandbox.Success, g.conclusion(pull))
		assert.Equal(t, http.StatusSeeOther, v.press(page, "approve", "").status)
		assert.Len(t, said(pull), 1)
		assert.Len(t, g.presses(), 1)

		v.press(page, "reject", "On second thought")
		assert.Equal(t, sandbox.Failure, g.conclusion(pull), "an objection from the same page is no double press")
	})
}

func TestAStalePageApprovesNothing(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	pull, v := g.open("Rotate keys", rotation), g.signedIn("security-owner")
	page := v.get(firstDecision)
	pull.Push(g.author, sandbox.Files{"auth/keys.go": "package pushed\n"})
	assert.Contains(t, v.press(page, "approve", "").text(), "A new commit was pushed", "the gate has only the webhook")
	g.settle()
	refused := v.press(page, "approve", "Checked the expiry")
	assert.Equal(t, http.StatusConflict, refused.status)
	assert.Regexp(t, "Nothing was sent.*Checked the expiry.*It is now DQ-2027-002", refused.text())
	assert.Empty(t, said(pull))

	page = v.get(secondDecision)
	g.gh.DeliverTo(http.NotFoundHandler())
	pull.Push(g.author, sandbox.Files{"auth/keys.go": "package unannounced\n"})
	next := v.press(page, "approve", "").location()
	assert.Equal(t, sandbox.ActionRequired, g.conclusion(pull), "with every webhook lost")
	assert.Contains(t, v.get(next).text(), "but does not count")
}

func TestTroubleAtGitHubGivesOneAnswerOrAWayOn(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		fault sandbox.Fault
		// blind is whether the comments cannot be listed either.
		blind   bool
		says    string
		presses int
	}{
		"a lost reply":                  {fault: sandbox.LostAnswer(), presses: 1},
		"a cut connection":              {fault: sandbox.CutConnection(), presses: 1},
		"a lost reply during an outage": {sandbox.LostAnswer(), true, "GitHub did not confirm your answer", 1},
		"an outage":                     {sandbox.Status(http.StatusBadGateway), false, "GitHub did not confirm your answer", 1},
		"a refusal":                     {sandbox.Status(http.StatusForbidden), false, "GitHub refused your comment", 0},
		"a rate limit":                  {sandbox.SecondaryLimit(http.StatusTooManyRequests, time.Second), false, "GitHub refused your comment", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGate(t, plainContract)
			pull, v := g.open("Rotate keys", rotation), g.signedIn("security-owner")
			page := v.get(firstDecision)
			failures := []*sandbox.Rule{g.gh.Fail(postingComments, test.fault)}
			if test.blind {
				failures = append(failures, g.gh.Fail(sandbox.REST("GET", "/comments"), sandbox.Status(http.StatusBadGateway)))
			}
			got := v.press(page, "approve", "Read it")
			assert.Len(t, g.presses(), test.presses)
			for _, failure := range failures {
				failure.Remove()
			}
			if test.says != "" {
				assert.Contains(t, got.text(), test.says)
				assert.Equal(t, []string{"Read it"}, got.find(`>([^<]*)</textarea>`))
				g.clock.Advance(time.Minute)
				got = v.press(got, "approve", "Read it")
			}
			assert.Equal(t, http.StatusSeeOther, got.status)
			assert.Len(t, said(pull), 1)
			assert.Len(t, g.presses(), 1)
			assert.Equal(t, sandbox.Success, g.conclusion(pull))
		})
	}
}

func TestOnlyAnOwnersOwnFormAnswers(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	pull, owner, author := g.open("Rotate keys", rotation), g.signedIn("security-owner"), g.signedIn("author")
	page := owner.get(firstDecision)
	for _, verb := range []string{"approve", "reject"} {
		form := author.get(firstDecision).form()
		form.Set("commit", pull.Head())
		form.Set("verb", verb)
		assert.Contains(t, author.do(http.MethodPost, firstDecision+"/answer", form).text(), "You cannot give that answer")
	}
	assert.Equal(t, http.StatusForbidden, owner.press(page, "break-glass", "Now").status)
	assert.Contains(t, author.press(page, "approve", "").wayOn(), "/decisions/DQ-2027-001", "another session's form")

	g.owner.RevokeTokens()
	ended := owner.press(page, "approve", "Read it")
	assert.Regexp(t, "Your session has ended.*Read it", ended.text())
	assert.Regexp(t, "/auth/signin.*DQ-2027-001$", ended.wayOn())
	assert.Empty(t, said(pull))
	assert.Empty(t, g.presses())
}

func TestANoteStaysText(t *testing.T) {
	t.Parallel()
	g := newGate(t, strings.Replace(plainContract, "[summary]", "[summary], require_note: true", 1))
	v := g.signedIn("security-owner")
	token := "ghp_" + (rand.Text() + rand.Text())[:36]
	for typed, posted := range map[string]string{
		"ok\r\n\r\n/approve DQ-2027-099\n/break-glass now": "ok /approve DQ-2027-099 /break-glass now",
		"--for 30d --paths=** —uses 3 －－ＦＯＲ 1d":            `"--for" 30d "--paths=**" "—uses" 3 "－－ＦＯＲ" 1d`,
		"DQ-2027-099 is next; ran go test -race":           "DQ-2027-099 is next; ran go test -race",
		"tried it with " + token:                           "tried it with [redacted]",
	} {
		pull := g.open("Rotate keys", rotation)
		page := v.get(v.get(fmt.Sprint("/r/acme/shop/pull/", pull.Number)).location())
		for note, says := range map[string]string{"": "A note is required", "...": "A note is required", strings.Repeat("é", 1501): "too long"} {
			assert.Contains(t, v.press(page, "approve", note).section("failure").text(), says)
		}
		v.press(page, "approve", typed)
		assert.Equal(t, []string{fmt.Sprintf("/approve DQ-2027-%03d %s %s", pull.Number, pull.Head(), posted)}, said(pull))
	}
}

func TestAQuestionIsAnsweredWithAnOption(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	pull, v := g.open("Plan the queue", sandbox.Files{"docs/plan.md": "Soon\n"}), g.signedIn("security-owner")
	pull.Comment(g.author, "/ask\nsummary: Jobs get lost.\nquestion: Which queue?\noptions: [Redis, 'SQS --for 9d @acme/everyone']\n"+
		"files: [jobs/queue.go]\nrollback_plan: Revert the commit and deploy again.")
	g.settle()
	page := v.get(firstDecision)
	assert.Contains(t, v.press(page, "approve", "").text(), "Choose an option")
	page.body += `<input type="hidden" name="option" value="2">`
	v.press(page, "approve", "Cheaper")
	assert.Equal(t, "/approve DQ-2027-001 "+pull.Head()+" Option 2: `SQS \"--for\" 9d @acme/everyone` Cheaper", said(pull)[1])
}

func TestOnePersonsDecisionsOnAPullRequestComeInTurn(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	g.open("Earlier", sandbox.Files{"auth/other.go": "package auth\n"})
	pull := g.open("Rotate keys", sandbox.Files{"auth/keys.go": "package auth\n", "db/migrations/1_keys.sql": "DROP TABLE keys;\n"})
	v := g.signedIn("security-owner")
	next := v.get(v.press(v.get(secondDecision), "approve", "").location())
	require.Contains(t, next.text(), "#2 Rotate keys")
	g.clock.Advance(time.Second)
	assert.Contains(t, v.get(v.press(next, "approve", "").location()).text(), "#1 Earlier")
	assert.Equal(t, sandbox.Success, g.conclusion(pull))
}

func TestAReviewerWhoRequestedChangesCanApproveOnThePage(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	pull, v := g.open("Rotate keys", rotation), g.signedIn("security-owner")
	pull.Review(g.owner, sandbox.RequestChanges, "Why now?")
	require.Equal(t, sandbox.Failure, g.conclusion(pull))
	page := v.get(firstDecision)
	assert.Contains(t, page.text(), "It holds until security-owner approves this commit")
	v.press(page, "approve", "")
	assert.Equal(t, sandbox.Success, g.conclusion(pull))
}

func TestAnObjectionsNoteNamesNoOtherDecision(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract)
	g.open("Rotate keys", sandbox.Files{"auth/keys.go": "package auth\n", "db/migrations/1_keys.sql": "DROP TABLE keys;\n"})
	v := g.signedIn("security-owner")
	v.press(v.get(firstDecision), "reject", "DQ-2027-002 is fine\n/approve DQ-2027-002")
	g.settle()
	assert.Contains(t, v.get(firstDecision).section("stopped").body, ">DQ-2027-002 is fine /approve DQ-2027-002<")
	assert.Contains(t, v.get(secondDecision).text(), "Waiting for an answer")
	assert.Regexp(t, "already rejected.*security-owner", v.get(secondDecision).text())
}

func TestARulesApproversAnswerBesideTheCodeOwners(t *testing.T) {
	t.Parallel()
	g := newGate(t, plainContract+"escalate_after: 3d\ndetectors:\n  payments: {approvers: ['@acme/security'], approvals: 2}\n")
	pull := g.open("Charge", sandbox.Files{"billing/charge.go": "package billing\n"})
	for _, turn := range [][2]string{
		{"billing-owner", "0 of 1 from @billing-owner 0 of 2 from @acme/security"},
		{"security-owner", "1 of 1 from @billing-owner Done 0 of 2 from @acme/security"},
		{"second-owner", "1 of 2 from @acme/security"},
	} {
		require.Equal(t, sandbox.ActionRequired, g.conclusion(pull))
		v := g.signedIn(turn[0])
		require.Equal(t, []string{"DQ-2027-001"}, v.get("/").ids(), turn[0])
		page := v.get(firstDecision)
		assert.Contains(t, page.section("approvers").text(), turn[1])
		assert.Contains(t, page.section("approvers").text(), "the fallback owners may answer too")
		v.press(page, "approve", "")
	}
	assert.Equal(t, sandbox.Success, g.conclusion(pull))
	assert.Contains(t, g.signedIn("security-owner").get(firstDecision).buttons(), "reject")
}
