package slack_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/slack"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// world is the real queue worker and store, with Slack on loopback.
type world struct {
	t       *testing.T
	db      *store.DB
	clock   *sandbox.Clock
	slack   *fakeSlack
	server  *httptest.Server
	queue   *queue.Queue
	log     bytes.Buffer
	channel string
}

func newWorld(t *testing.T, location string) *world {
	t.Helper()
	w := &world{t: t, db: storetest.Open(t, location), clock: sandbox.NewClock(time.Date(2027, 3, 15, 12, 0, 0, 0, time.UTC)), channel: "#reviews"}
	w.slack = &fakeSlack{now: w.clock.Now, faults: map[string]fault{}}
	w.server = httptest.NewServer(w.slack)
	t.Cleanup(w.server.Close)
	w.start(w.server.URL)
	w.write(func(tx *store.Tx) error {
		return tx.SaveRepository(t.Context(), store.Repository{ID: 1, Installation: 1, Owner: "acme", Name: "shop"})
	})
	return w
}

// start is a new process, which remembers only what is in the database.
func (w *world) start(url string) {
	notifier := slack.New(slack.Config{
		DB: w.db, Token: botToken, APIURL: url + "/api", WebURL: "https://github.example", PublicURL: "https://gate.example/",
		Now: w.clock.Now, Logger: zerolog.New(&w.log),
	})
	w.queue = queue.New(queue.Config{
		DB: w.db, Now: w.clock.Now, OnTry: func(store.Kind, error) {}, Handlers: map[store.Kind]queue.Handler{store.KindSlack: notifier.Handle},
	})
}

func (w *world) write(write func(*store.Tx) error) {
	require.NoError(w.t, w.db.Write(w.t.Context(), write))
}

func (w *world) add(number int, title string) decision.Decision {
	d := decision.Decision{
		ID: pr.NewDecisionID(2027, number), Pull: number, AskedAt: w.clock.Now(), ExpiresAt: w.clock.Now().AddDate(0, 0, 7),
		Need: plan.Need{
			Kind: plan.KindChange, Risk: policy.High, Rule: policy.RuleAuth, FileCount: 5,
			Files: []policy.FileRisk{{FileChange: policy.FileChange{Path: "src/auth/token.go"}}},
		},
		State: decision.State{Status: decision.StatusWaiting, Approvers: approvers.Approvers{Owners: []policy.Owner{"@acme/security"}}},
	}
	w.write(func(tx *store.Tx) error {
		return tx.SavePull(w.t.Context(), store.Pull{
			PullSummary: store.PullSummary{PullID: store.PullID{Repository: 1, Number: number}, State: pr.Open},
			Title:       title, Author: pr.Person{Login: "author"},
		}, store.Output{})
	})
	w.write(func(tx *store.Tx) error { return tx.AddDecision(w.t.Context(), 1, d) })
	return d
}

// announce stores the decision as it stands, wakes its work, and does what is due.
func (w *world) announce(d decision.Decision) {
	w.write(func(tx *store.Tx) error { return tx.UpdateDecision(w.t.Context(), 1, d) })
	w.write(func(tx *store.Tx) error {
		return tx.Wake(w.t.Context(), store.Cause{At: w.clock.Now()}, store.Key{Kind: store.KindSlack, Repository: 1, Subject: string(d.ID) + " " + w.channel})
	})
	w.wait(0)
}

func (w *world) wait(d time.Duration) {
	w.clock.Advance(d)
	require.NoError(w.t, w.queue.Drain(w.t.Context()))
}

func (w *world) failOnce(method string, f fault) { w.slack.with(func() { w.slack.faults[method] = f }) }

func (w *world) seen() (messages []posted, calls []string) {
	w.slack.with(func() { messages, calls = slices.Clone(w.slack.messages), slices.Clone(w.slack.calls) })
	return messages, calls
}

// headlines are those of the messages that have blocks, which people's do not.
func (w *world) headlines() []string {
	var headlines []string
	messages, _ := w.seen()
	for _, message := range messages {
		if len(message.Blocks) > 0 {
			headlines = append(headlines, message.Text)
		}
	}
	return headlines
}

func (w *world) assertSettled() {
	due, err := w.db.Due(w.t.Context(), w.clock.Now().AddDate(1, 0, 0))
	require.NoError(w.t, err)
	assert.Empty(w.t, due)
}

func approved(d decision.Decision, source decision.Source) decision.Decision {
	d.Status, d.Approvals = decision.StatusApproved, []decision.Answer{{By: pr.Person{Login: "security-owner"}, Source: source}}
	return d
}

const (
	waitingHeadline  = "DQ-2027-001 in acme/shop: waiting for an answer (high risk)"
	approvedHeadline = "DQ-2027-001 in acme/shop: approved (high risk)"
)

func TestADecisionIsPostedOnceAndFollowed(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		w := newWorld(t, location)
		d := w.add(1, "Rotate keys")
		w.announce(d)
		w.announce(d)
		messages, calls := w.seen()
		require.Equal(t, []string{"chat.postMessage"}, calls)
		assert.Equal(t, []string{
			"Question: May this change to authentication or access control merge?", "Pull request #1 by author: Rotate keys",
			"Files: src/auth/token.go, 4 more", "Waiting for @acme/security", "Expires 2027-03-22 12:00 UTC",
		}, messages[0].texts("plain_text"))
		assert.Equal(t, []string{
			"*" + waitingHeadline + "*",
			"<https://gate.example/repositories/1/decisions/DQ-2027-001|Read the change and answer> · <https://github.example/acme/shop/pull/1|Pull request>",
		}, messages[0].texts("mrkdwn"))

		w.announce(approved(d, decision.SourceReview))
		messages, _ = w.seen()
		assert.Equal(t, []string{approvedHeadline}, w.headlines())
		assert.Contains(t, messages[0].texts("plain_text"), "Approved by security-owner (by review)")
		w.assertSettled()
	})
}

func TestAFailedPostEndsInExactlyOneMessage(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		fault
		channel   string
		writeOnly bool
		want      string
	}{
		"the answer is lost":           {fault: fault{true, cutConnection}, channel: "#reviews", want: approvedHeadline},
		"lost, in a channel by id":     {fault: fault{true, cutConnection}, channel: reviewsID, want: approvedHeadline},
		"the request is lost":          {fault: fault{false, cutConnection}, channel: "#reviews", want: approvedHeadline},
		"an error after it was posted": {fault: fault{true, errorCode("fatal_error")}, channel: "#reviews", want: approvedHeadline},
		"a 502 after it was posted":    {fault: fault{true, status(http.StatusBadGateway)}, channel: "#reviews", want: approvedHeadline},
		"a 429 with no Retry-After":    {fault: fault{false, status(http.StatusTooManyRequests)}, channel: "#reviews", want: approvedHeadline},
		"a 503, and it cannot look":    {fault{false, status(http.StatusServiceUnavailable)}, "#reviews", true, approvedHeadline},
		"lost, and it cannot look":     {fault{true, cutConnection}, "#reviews", true, waitingHeadline},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, storetest.SQLite(t))
			w.channel, w.slack.writeOnly = test.channel, test.writeOnly
			w.failOnce("chat.postMessage", test.fault)
			d := w.add(1, "Rotate keys")
			w.announce(d)
			w.slack.with(func() { w.slack.messages = append(w.slack.messages, posted{TS: "1905112000.000001", Text: "Lunch?"}) })
			w.start(w.server.URL)
			w.wait(time.Hour)
			assert.Equal(t, []string{waitingHeadline}, w.headlines())

			w.announce(approved(d, decision.SourceComment))
			assert.Equal(t, []string{test.want}, w.headlines())
			w.assertSettled()
		})
	}
}

func TestAMessageFollowsAfterAnUpdateWhoseAnswerWasLost(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	d := w.add(1, "Rotate keys")
	w.announce(d)
	w.failOnce("chat.update", fault{true, cutConnection})
	w.announce(approved(d, decision.SourceComment))
	require.Equal(t, []string{approvedHeadline}, w.headlines())

	w.announce(d) // revoked
	w.wait(time.Hour)
	assert.Equal(t, []string{waitingHeadline}, w.headlines())
}

func TestAfterAnOutageOnlyWhatStillMattersIsPosted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.slack.writeOnly = true
	down := httptest.NewServer(nil)
	down.Close()
	w.start(down.URL)
	w.announce(w.add(1, "Rotate keys"))
	superseded := w.add(2, "Pushed to since")
	w.announce(superseded)
	superseded.Status, superseded.Ended = decision.StatusSuperseded, decision.EndedByPush
	w.announce(superseded)
	w.announce(approved(w.add(3, "Nobody was asked"), decision.SourceCarried))

	w.start(w.server.URL)
	w.wait(time.Hour)
	assert.Equal(t, []string{waitingHeadline}, w.headlines())
	w.assertSettled()
}

func TestRetryAfterHoldsEveryMessageBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	for number := 1; number <= 3; number++ {
		w.announce(w.add(number, "Rotate keys"))
	}
	w.wait(29 * time.Second)
	_, calls := w.seen()
	assert.Len(t, calls, 2, "one posted, one refused, one held back")

	w.wait(time.Second)
	w.wait(30 * time.Second)
	assert.Len(t, w.headlines(), 3)
	w.assertSettled()
}

func TestARefusalIsLoggedAndNotRepeated(t *testing.T) {
	t.Parallel()
	for _, code := range []string{"channel_not_found", "not_in_channel", "is_archived", "invalid_auth", "missing_scope"} {
		w := newWorld(t, storetest.SQLite(t))
		w.failOnce("chat.postMessage", fault{false, errorCode(code)})
		d := w.add(1, "Rotate keys")
		w.announce(d)
		w.assertSettled()
		assert.Contains(t, w.log.String(), code)
		assert.NotContains(t, w.log.String(), botToken)

		w.announce(approved(d, decision.SourceComment))
		assert.Equal(t, []string{approvedHeadline}, w.headlines(), "the next change tries again")

		w.slack.with(func() { w.slack.messages = nil })
		w.announce(d)
		w.assertSettled()
		assert.Empty(t, w.headlines(), "a message that someone deleted stays deleted")
	}
}

func TestUsersTextStaysTextWithinSlacksLimits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	markup := "<!channel> *bold*\nDQ-2027-009: approved " + strings.Repeat("&", 4000)
	d := w.add(1, markup)
	d.Question, d.Files[0].Path, d.Approvals = markup, markup, slices.Repeat([]decision.Answer{{Note: markup}}, 60)
	w.announce(d)

	messages, _ := w.seen()
	require.Len(t, messages, 1)
	assert.NotContains(t, messages[0].Text+strings.Join(messages[0].texts("mrkdwn"), ""), "channel")
	for _, text := range messages[0].texts("plain_text") {
		assert.NotRegexp(t, "[<\n]", text)
	}
	assert.Regexp(t, `^Question: &lt;!channel&gt; \*bold\* DQ.*\(cut here\)$`, messages[0].texts("plain_text")[0])
}
