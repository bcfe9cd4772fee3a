package setup_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/browsertest"
	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/setup"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

func TestInBrowserAnAdminWhoLeftIsLedOn(t *testing.T) {
	t.Parallel()
	browser, w := browsertest.Start(t), gatetest.Live(t, gatetest.Options{})
	w.Installation.Uninstall()
	app, err := github.NewApp(w.Settings.GitHub())
	require.NoError(t, err)
	var log strings.Builder
	clock := sandbox.NewClock(time.Now())
	guide := &setup.Guide{DB: storetest.Open(t, w.Settings.Database), App: app, Now: clock.Now, Log: zerolog.New(&log).Level(zerolog.InfoLevel)}
	server := httptest.NewServer(guide)
	t.Cleanup(server.Close)

	guide.Announce(t.Context())
	assert.Contains(t, log.String(), "Next step: install the App")
	browsertest.Run(browser, chromedp.EmulateViewport(360, 700))
	browser.Visit(server.URL + "/setup?token=old")
	browser.Screenshot("setup-steps")
	assert.LessOrEqual(t, browsertest.Run(browser, chromedp.Evaluate[int](`document.documentElement.scrollWidth`)), 360)
	browser.Follow("#install")
	assert.Equal(t, "acme", browser.Text("#as-acme"))

	w.Acme.Install()
	clock.Advance(time.Minute)
	browser.Visit(server.URL + "/setup")
	assert.Equal(t, "Require the check", browser.Text("[aria-current]"))

	w.GitHub.Fail(sandbox.Any, sandbox.Status(http.StatusBadGateway))
	clock.Advance(time.Minute)
	assert.Contains(t, guide.Notice(t.Context()), "require the check", "the last answer stands while GitHub is down")
}
