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
		browser.Inspect("demo-welcome")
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

		for range 3 {
			browser.Follow("#next")
			assert.NotContains(t, browser.Text("#outcome"), "differently")
		}
		browser.Inspect("demo-protection")
		browser.Follow(`.guide a[href="/"]`)
		browser.Follow("#signin")
		browser.Follow("#as-maintainer")
		assert.Contains(t, browser.Text("main"), "acme/platform")
		browser.Inspect("demo-inbox")
		browser.Follow(`.item[href*="/shop/"]`)
		assert.Contains(t, browser.Text(".lines .found"), "InsecureSkipVerify: true")
		browser.Inspect("demo-decision")
		browser.Follow("#reject")
		browser.Follow("#receipt a")
		browser.Await("#status", "Rejected")
		browser.Follow(`nav a[href="/audit"]`)
		assert.Contains(t, browser.Text("main"), "acme/shop#4")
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
		browser.Resize(browsertest.Phone)
		browser.Visit(d.URL())
		require.True(t, browser.InReach("#next"))
		browsertest.Run(browser, chromedp.Click(chromedp.CSS(".fold")))
		assert.False(t, browser.InReach("#next"), "the guide folds away")
		browser.Follow(`button[value="migration"]`)
		assert.Contains(t, browser.Text(".timeline"), "DELETE FROM carts;")
		assert.False(t, browser.InReach("#next"), "and stays away while the visitor acts alone")
		browser.Inspect("demo-alone")

		browser.Follow(`.reply button[value="maintainer"]`)
		assert.Contains(t, browser.Text("#verdict"), "approved by @maintainer")
		assert.Contains(t, browser.Text(".reactions"), "👍")
		browser.Follow("#merge")
		assert.Equal(t, "Merged", browser.Text("#state"))
	})
}
