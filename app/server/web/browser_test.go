package web_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/browsertest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

const (
	sessionsBefore = `package auth

import (
	"errors"
	"time"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 8 * time.Hour

// Verify returns the user of a session that is still good.
func (s *Store) Verify(token string, now time.Time) (User, error) {
	session, found := s.sessions[hash(token)]
	if !found {
		return User{}, errors.New("no such session")
	}
	if now.After(session.Started.Add(SessionLifetime)) {
		return User{}, ErrExpired
	}
	return session.User, nil
}
`
	sessionsAfter = `package auth

import (
	"errors"
	"time"
)

// IdleLimit is how long a sign-in lasts without use.
const IdleLimit = 24 * time.Hour

// Verify returns the user of a session that is still good.
func (s *Store) Verify(token string, now time.Time) (User, error) {
	session, found := s.sessions[hash(token)]
	if !found {
		return User{}, errors.New("no such session")
	}
	if now.After(session.LastUsed.Add(IdleLimit)) {
		return User{}, ErrExpired
	}
	session.LastUsed = now
	return session.User, nil
}
`
	description = `Sessions now end after a day without use, because people are signed out in the middle of their work.

## Risk reason
A stolen session stays usable for as long as it is used.

## Test plan
go test ./auth/... passes, with two new cases for the limit.

## Rollback plan
Revert the commit. Longer sessions end at their next request.`
)

// furnish gives the ledger a month of history.
func (w *world) furnish() {
	random := rand.New(rand.NewPCG(5, 6))
	for day := range 30 {
		opened := w.clock.Now().AddDate(0, 0, day-29).Add(-11 * time.Hour)
		for i := range (12 + day/3 + random.IntN(9)) / map[bool]int{false: 1, true: 4}[opened.Weekday()%6 == 0] {
			w.log(samplePull(random, w.shop, 100+40*day+i, opened.Add(time.Duration(i)*10*time.Minute))...)
		}
	}
}

// openSamples opens three pull requests that wait for @acme/security, DQ-2027-001 first.
func (g gate) openSamples() []*sandbox.PullRequest {
	g.shop.Push(g.owner, "main", sandbox.Files{"auth/session.go": sessionsBefore})
	agent := g.gh.Bot("coding-agent[bot]")
	open := func(title, body string, files sandbox.Files) *sandbox.PullRequest {
		defer g.settle()
		return g.shop.Open(agent, sandbox.Proposal{Title: title, Body: body, Assignees: []*sandbox.Account{g.author}}, files)
	}
	return []*sandbox.PullRequest{
		open("Keep active people signed in", description, sandbox.Files{"auth/session.go": sessionsAfter}),
		open("Remove legacy session tokens", description, sandbox.Files{
			"db/migrations/0042_expire_sessions.sql":   "-- Everyone signs in again.\nUPDATE sessions\n   SET expires_at = now();\n",
			"db/migrations/0043_drop_legacy_token.sql": "ALTER TABLE users DROP COLUMN legacy_token;\n",
			"billing/refund.py":                        "def refund(order):\n    return round(order.total, 2)\n",
		}),
		open("Sort search results by relevance", description, sandbox.Files{"search/rank.ts": "export const exactMatchWeight = 2;\n"}),
	}
}

func (g gate) signInAsOwner(b *browsertest.Browser) {
	b.Visit(g.url)
	b.Follow("#signin")
	b.Follow("#as-security-owner")
}

func TestInChromiumAnAnswerIsTwoTapsWithoutJavaScript(t *testing.T) {
	t.Parallel()
	b, g := browsertest.Start(t), newGate(t, confirmingContract)
	pulls := g.openSamples()
	b.Resize(browsertest.Phone)
	b.DisableJavaScript()
	g.signInAsOwner(b)

	require.True(t, b.InReach("#for-me .item"))
	b.Follow("#for-me .item")
	for _, part := range []string{"#approve", "#reject", "#smaller", "#answer textarea", ".lines del"} {
		assert.True(t, b.InReach(part), part)
	}
	b.Follow("#approve")
	assert.Contains(t, b.Text("main"), "#2 Remove legacy session tokens")
	assert.Equal(t, sandbox.Success, g.conclusion(pulls[0]))

	assert.Equal(t, "arriving", browsertest.Run(b, chromedp.Evaluate[string](`getComputedStyle(document.querySelector(".buttons")).animationName`)))
	require.Eventually(t, func() bool { return b.InReach("#reject") }, time.Minute, 50*time.Millisecond)
	b.Inspect("next")
	b.Follow("#reject")
	assert.Equal(t, sandbox.Failure, g.conclusion(pulls[1]))
}

func TestInChromiumTheKeyboardIsEnough(t *testing.T) {
	t.Parallel()
	b, g := browsertest.Start(t), newGate(t, plainContract)
	pulls := g.openSamples()
	g.signInAsOwner(b)

	b.Load(chromedp.KeyEvent("jjk" + kb.Enter))
	// chromedp types the n even though the page has taken that key.
	browsertest.Run(b, chromedp.KeyEvent("arln"+kb.Backspace+"All staff first"+kb.Enter+kb.Escape+"l"))
	assert.Empty(t, said(pulls[0]), "no letter answers, nor Enter in the note")
	b.Load(chromedp.KeyEvent(kb.Enter))
	assert.Equal(t, []string{"/request-smaller-plan DQ-2027-001 " + pulls[0].Head() + " All staff first"}, said(pulls[0]))

	// With Tab alone: the skip link, the repository, the pull request, the receipt's two links, the note, Approve.
	browsertest.Run(b, chromedp.Poll[bool](`document.getAnimations().length == 0`))
	browsertest.Run(b, chromedp.KeyEvent(kb.Tab+kb.Enter))
	b.Load(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.Enter))
	assert.Len(t, said(pulls[1]), 1)
	assert.Contains(t, said(pulls[1])[0], "/approve")
}

func TestInChromiumConfirmingOutlastsTheSession(t *testing.T) {
	t.Parallel()
	b, g := browsertest.Start(t), newGate(t, confirmingContract)
	pull := g.openSamples()[0]
	says := func(command string) sandbox.Conclusion {
		pull.Comment(g.owner, command)
		return g.conclusion(pull)
	}
	require.Equal(t, sandbox.ActionRequired, says("/approve DQ-2027-001"))
	link, comments := pull.Check("approval-gate").DetailsURL, pull.AppComments()
	assert.Contains(t, comments[len(comments)-1].Body(), link)
	g.signInAsOwner(b)
	assert.Contains(t, b.Text("#for-me"), "Confirm your approval")
	b.Visit(link)
	b.Inspect("confirm")

	g.clock.Advance(9 * time.Hour)
	b.Follow("#confirm-approval")
	b.Inspect("session-ended")
	b.Follow("#way-on")
	b.Follow("#as-security-owner")
	b.Follow("#confirm button")
	b.Await("#status", "Confirmed")
	assert.NotRegexp(t, "Waiting|Does not count", browsertest.Run(b, chromedp.Evaluate[string](`document.body.innerText`)))
	require.Equal(t, sandbox.Success, g.conclusion(pull))
	b.Await("#status", "Approved")
	b.Inspect("approved")

	require.Equal(t, sandbox.ActionRequired, says("/revoke DQ-2027-001"))
	require.Equal(t, sandbox.ActionRequired, says("/approve DQ-2027-001"), "a confirmation is good for one approval")
	b.Visit(g.url + "/r/acme/shop/pull/1/confirm")
	b.Inspect("confirm-command")
	b.Follow(".confirm button")
	require.Equal(t, sandbox.Success, g.conclusion(pull))
}

func TestInChromiumEveryPageFitsAPhone(t *testing.T) {
	t.Parallel()
	b, g := browsertest.Start(t), newGate(t, plainContract)
	g.furnish()
	pulls := g.openSamples()
	visit := func(name, path string) {
		b.Visit(g.url + path)
		b.Inspect(name)
	}
	visit("welcome", "/")
	g.signInAsOwner(b)
	for name, path := range map[string]string{
		"inbox": "/", "queue": "/r/acme/shop", "decision": firstDecision, "migration": "/r/acme/shop/pull/2",
		"audit": "/audit?risk=high&since=1d&until=1d", "report": "/report", "missing": "/r/acme/nothing",
	} {
		visit(name, path)
	}

	pulls[0].Comment(g.owner, "/request-smaller-plan DQ-2027-001 A day is too long.")
	g.settle()
	pulls[0].Push(pulls[0].Author, sandbox.Files{"auth/session.go": strings.Replace(sessionsAfter, "24 * time.Hour", "2 * time.Hour // \u202e"+strings.Repeat("x", 200), 1)})
	pulls[1].Comment(g.gh.User("billing-owner"), "/reject DQ-2027-002 DQ-2027-003 Refunds round half to even.")
	pulls[2].Comment(g.author, "/ask\nsummary: Results come in no order.\nquestion: Should sold-out products be ranked last, or hidden?\n"+
		"options: [Rank them last, Hide them]\nfiles: [search/rank.ts]\nrollback_plan: Revert the commit and deploy again.")
	g.settle()
	visit("since", "/r/acme/shop/pull/1")
	visit("rejected-elsewhere", "/r/acme/shop/pull/2")
	visit("question", "/r/acme/shop/decisions/DQ-2027-006")
	visit("superseded", firstDecision)

	// The filter's form is sent after the session has ended.
	b.Visit(g.url + "/audit")
	g.clock.Advance(9 * time.Hour)
	b.Follow(".filters button")
	b.Follow("#as-author")
	visit("inbox-of-author", "/")
	b.Follow("#stopped .item")
	b.Inspect("rejected")
	b.Follow(".account button")
	assert.Equal(t, "Sign in with GitHub", b.Text("#signin"))
}
