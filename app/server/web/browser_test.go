package web_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/app/e2e/browsertest"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
)

// furnish gives the world a month of history and a few waiting decisions.
func (w *world) furnish() checks.Decision {
	random := rand.New(rand.NewPCG(5, 6))
	for day := range 30 {
		opened := w.clock.Now().AddDate(0, 0, day-29).Add(-11 * time.Hour)
		pulls := 12 + day/3 + random.IntN(9)
		if opened.Weekday()%6 == 0 {
			pulls /= 4
		}
		for i := range pulls {
			w.log(samplePull(random, w.shop, 100+40*day+i, opened.Add(time.Duration(i)*10*time.Minute))...)
		}
	}
	agent := checks.Person{ID: 1, Login: "coding-agent[bot]"}
	first := w.ask(w.shop, "Remove legacy session tokens", func(d *checks.Decision, p *store.Pull) {
		p.Author, d.Rule, d.FileCount, d.ExpiresAt = agent, policy.RuleSchema, 2, d.AskedAt.Add(5*time.Hour)
		d.Requirements.Confirm = policy.ConfirmBrowser
		d.Files = []policy.FileRisk{
			file("db/migrations/0042_expire_sessions.sql", policy.Finding{
				Rule: policy.RuleSchema, Risk: policy.High, Detail: policy.DetailMissingWhere, Line: 3,
				Excerpt: "UPDATE sessions\n   SET expires_at = now();",
			}),
			file("db/migrations/0043_drop_legacy_token.sql", policy.Finding{
				Rule: policy.RuleSchema, Risk: policy.High, Line: 1, Excerpt: "ALTER TABLE users DROP COLUMN legacy_token;",
			}),
		}
		d.Packet.Fields = map[policy.Field]string{
			policy.Summary:      "Drops the legacy token column, now that every client uses signed sessions.",
			policy.RiskReason:   "Everyone is signed out once, and the dropped values cannot be recomputed.",
			policy.Alternatives: "Keep the column and stop reading it. That leaves old tokens in backups.",
			policy.TestPlan:     "Ran both migrations on a copy of staging, then go test ./...",
			policy.RollbackPlan: "Restore the column from the snapshot taken before the deploy.",
		}
	})
	w.ask(w.vault, "Shorten the life of refresh tokens", func(d *checks.Decision, p *store.Pull) {
		p.Author, d.ExpiresAt, d.Requirements.Approvals = agent, d.AskedAt.Add(72*time.Hour), 2
	})
	w.ask(w.shop, "Move order emails to a queue", func(d *checks.Decision, _ *store.Pull) {
		d.Kind, d.Risk, d.Rule, d.FileCount, d.Files = checks.KindQuestion, policy.Medium, "", 0, nil
		d.Ask = &checks.Ask{Question: "Should failed emails be retried for a day, or dropped after an hour?", Options: []string{"A day", "An hour"}}
	})
	w.ask(w.shop, "Round refunds half to even", func(d *checks.Decision, p *store.Pull) {
		p.Author, d.Rule, d.Approvers.Owners, d.Approvers.Barred = person(w.owner), policy.RulePayments, []policy.Owner{"@acme/billing"}, nil
	})
	return first
}

func TestInChromium(t *testing.T) {
	t.Parallel()
	b := browsertest.Start(t)
	w := newWorld(t, storetest.SQLite(t))
	d := w.furnish()

	b.Visit(w.url)
	b.Screenshot("welcome")
	b.Follow("#signin")
	b.Follow("#as-security-owner")
	assert.Contains(t, b.Text("#for-me"), "Remove legacy session tokens")
	assert.Contains(t, b.Text("#for-others"), "Round refunds half to even")

	// By keyboard: the skip link, then the first decision.
	browsertest.Run(b, chromedp.KeyEvent(kb.Tab+kb.Enter))
	b.Load(chromedp.KeyEvent(kb.Tab + kb.Enter))
	assert.Contains(t, b.Text("#files"), "ALTER TABLE users DROP COLUMN legacy_token;")

	// The content security policy lets the page's own script and style run.
	browsertest.Run(b, chromedp.Click(chromedp.CSS("[data-copy]")))
	browsertest.Run(b, chromedp.Poll[bool](`document.querySelector("[data-copy]").textContent == "Copied"`))
	assert.Equal(t, "grid", browsertest.Run(b, chromedp.Evaluate[string](`getComputedStyle(document.querySelector(".decision")).display`)))

	for _, look := range []struct {
		name, scheme string
		width        int64
	}{{"", "light", 1200}, {"-phone", "dark", 360}} {
		browsertest.Run(b, chromedp.EmulateViewport(look.width, 700))
		browsertest.Run(b, colorScheme(look.scheme))
		for name, path := range map[string]string{
			"inbox": "/", "queue": "/r/acme/shop", "decision": firstDecision, "audit": "/audit?risk=high&since=1d&until=1d", "report": "/report", "missing": "/r/acme/nothing",
		} {
			b.Visit(w.url + path)
			b.Screenshot(name + look.name)
			assert.LessOrEqual(t, browsertest.Run(b, chromedp.Evaluate[int64](`document.documentElement.scrollWidth`)), look.width, name)
		}
	}

	w.approveUnconfirmed(d, w.owner, "comment/1")
	b.Visit(w.url + firstDecision)
	b.Screenshot("confirm-phone")
	b.Follow("#confirm button")
	assert.Contains(t, b.Text("#confirmed"), "Your confirmation is recorded")
	b.Follow(".account button")
	assert.Equal(t, "Sign in with GitHub", b.Text("#signin"))
}

func colorScheme(name string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}},
		})
		return err
	})
}
