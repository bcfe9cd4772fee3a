// Package browsertest gives tests a real, headless Chromium.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// patience ends a test that waits for something that never appears.
const patience = 5 * time.Minute

// Browser is one tab. A step that fails ends the test.
type Browser struct {
	tb  testing.TB
	tab context.Context // how chromedp names a tab.
}

// Start starts Chromium, with an empty profile, until the test ends. It skips
// the test where there is none on PATH.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(tb)), chromedp.WindowSize(1200, 800), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Tests reach loopback only, whatever a page links to.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-proxy-server", true),
	)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	tb.Cleanup(cancel)
	allocator, stop := chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(allocator)
	tb.Cleanup(closeTab)
	return &Browser{tb, tab}
}

func find(tb testing.TB) string {
	tb.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	tb.Skip("Chromium is not installed: no chromium on PATH")
	return ""
}

// Run performs any chromedp action and returns its result.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.tb.Helper()
	result, err := chromedp.Run(b.tab, action)
	require.NoError(b.tb, err)
	return result
}

// Visit opens an address and waits for the page.
func (b *Browser) Visit(address string) {
	b.tb.Helper()
	Run(b, chromedp.Navigate(address))
}

// Follow clicks what the CSS selector names and waits for the page it leads to.
func (b *Browser) Follow(selector string) {
	b.tb.Helper()
	b.Load(chromedp.Click(chromedp.CSS(selector)))
}

// Load performs an action that leads to another page, and waits for that page.
func (b *Browser) Load(action chromedp.Action[chromedp.Void]) {
	b.tb.Helper()
	_, err := chromedp.RunResponse(b.tab, action)
	require.NoError(b.tb, err)
}

// Text waits for what the CSS selector names, and returns its visible text.
func (b *Browser) Text(selector string) string {
	b.tb.Helper()
	return Run(b, chromedp.Text(chromedp.CSS(selector)))
}

// Screenshot saves the whole page as NAME.png in the directory that
// APPROVAL_GATE_SCREENSHOTS names, if it is set.
func (b *Browser) Screenshot(name string) {
	b.tb.Helper()
	if dir := os.Getenv("APPROVAL_GATE_SCREENSHOTS"); dir != "" {
		require.NoError(b.tb, os.WriteFile(filepath.Join(dir, name+".png"), Run(b, chromedp.FullScreenshot(100)), 0o600))
	}
}
