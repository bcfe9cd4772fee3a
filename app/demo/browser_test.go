package demo

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/browsertest"
)

func TestANewcomerClicksThroughTheStoryAndTheProductsPages(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	withDemo(t, Options{History: true}, func(d *Demo) {
		browser.Visit(d.URL())
		browser.Screenshot("demo-0")
		for i, verdict := range []string{
			"Low risk", "Low risk", "Test plan", "-001 is waiting", "-001 is waiting", "approved by", "-002 is waiting", "-002 is waiting", "approved by", "approved by",
		} {
			browser.Follow("#next")
			require.Contains(t, browser.Text("#verdict"), verdict)
			assert.NotContains(t, browser.Text("#outcome"), "differently")
			browser.Screenshot(fmt.Sprint("demo-", i+1))
		}
		assert.Equal(t, "Merged", browser.Text("#state"))
		browser.Follow(`.comment a[href*="/compare/"]`)
		assert.Contains(t, browser.Text(".diff"), "+const SessionLifetime = 24 * time.Hour")

		browser.Follow(`.guide a[href="/"]`)
		browser.Follow("#signin")
		browser.Follow("#as-security-owner")
		assert.Contains(t, browser.Text("main"), "acme/platform")
		browser.Screenshot("demo-inbox")
		browser.Follow(`nav a[href="/audit"]`)
		assert.Contains(t, browser.Text("main"), "acme/shop#2")
		browser.Screenshot("demo-audit")
		browser.Follow(`nav a[href="/report"]`)
		assert.Contains(t, browser.Text("main"), "dependabot[bot]", "the history earns a suggestion")
		browser.Screenshot("demo-report")
		browser.Follow(`nav a[href="/demo"]`)
		assert.Contains(t, browser.Text("#ending"), "ledger")
	})
}

func TestAVisitorAnswersOnAPhone(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	withDemo(t, Options{}, func(d *Demo) {
		browsertest.Run(browser, chromedp.EmulateViewport(375, 700))
		browser.Visit(d.URL())
		browser.Screenshot("demo-phone-welcome")
		browser.Follow(`button[value="migration"]`)
		assert.Contains(t, browser.Text(".comment pre"), "DELETE FROM carts;")
		assert.Equal(t, 375, browsertest.Run(browser, chromedp.Evaluate[int]("document.documentElement.scrollWidth")))
		browser.Screenshot("demo-phone")

		browser.Follow(`.reply button[value="maintainer"]`)
		assert.Contains(t, browser.Text("#verdict"), "approved by @maintainer")
		assert.Contains(t, browser.Text(".reactions"), "👍")
		browser.Follow("#merge")
		assert.Equal(t, "Merged", browser.Text("#state"))
	})
}
