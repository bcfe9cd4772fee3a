// Package browsertest gives tests a real, headless Chromium.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stepTimeout ends a step that waits for something that never appears.
const stepTimeout = 90 * time.Second

// Browser is one tab. A step that fails ends the test.
type Browser struct {
	tb     testing.TB
	tab    context.Context // how chromedp names a tab.
	screen Screen
}

// Start starts Chromium, with an empty profile, until the test ends. It skips
// the test where there is none on PATH.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(tb)), chromedp.WindowSize(int(Desk.Width), int(Desk.Height)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(stepTimeout),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Tests reach loopback only, whatever a page links to.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-proxy-server", true),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tb.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(allocator)
	tb.Cleanup(closeTab)
	require.NoError(tb, chromedp.Do(tab)) // The browser lives as long as the context that starts it.
	return &Browser{tb, tab, Desk}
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
	step, cancel := context.WithTimeout(b.tab, stepTimeout)
	defer cancel()
	result, err := chromedp.Run(step, action)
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
	step, cancel := context.WithTimeout(b.tab, stepTimeout)
	defer cancel()
	_, err := chromedp.RunResponse(step, action)
	require.NoError(b.tb, err)
}

// Text waits for what the CSS selector names, and returns its visible text.
func (b *Browser) Text(selector string) string {
	b.tb.Helper()
	return Run(b, chromedp.Text(chromedp.CSS(selector)))
}

// Await waits, across any reloads, until what the CSS selector names holds a text.
func (b *Browser) Await(selector, text string) {
	b.tb.Helper()
	holds := chromedp.Evaluate[bool](fmt.Sprintf(`document.readyState == "complete" && !!document.querySelector(%q)?.textContent.includes(%q)`, selector, text))
	require.Eventually(b.tb, func() bool {
		found, err := chromedp.Run(b.tab, holds)
		return err == nil && found
	}, stepTimeout, 50*time.Millisecond, "%s never said %q", selector, text)
}

// InReach reports whether what the CSS selector names can be tapped without scrolling.
func (b *Browser) InReach(selector string) bool {
	b.tb.Helper()
	return Run(b, chromedp.Evaluate[bool](fmt.Sprintf(`{
		const element = document.querySelector(%q), box = element.getBoundingClientRect();
		box.bottom <= innerHeight && box.right <= innerWidth && element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
	}`, selector)))
}

// Screen is a window's size.
type Screen struct{ Width, Height int64 }

// The screens that pages are made for.
var (
	Desk  = Screen{1280, 800}
	Phone = Screen{390, 664}
)

// Resize gives the window another size.
func (b *Browser) Resize(screen Screen) {
	b.tb.Helper()
	b.screen = screen
	Run(b, chromedp.EmulateViewport(screen.Width, screen.Height))
}

// DisableJavaScript stops pages' own scripts from running.
func (b *Browser) DisableJavaScript() {
	b.tb.Helper()
	_, err := chromedp.Call(b.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	require.NoError(b.tb, err)
}

// Inspect fails the test if the page is wider than a phone. If APPROVAL_GATE_SCREENSHOTS
// names a directory, it saves there the page's first screen at a desk and on a phone, light and dark.
func (b *Browser) Inspect(name string) {
	b.tb.Helper()
	defer b.Resize(b.screen)
	b.Resize(Phone)
	assert.LessOrEqual(b.tb, Run(b, chromedp.Evaluate[int64](`document.documentElement.scrollWidth`)), Phone.Width, name)
	if screenshots() == "" {
		return
	}
	for device, screen := range map[string]Screen{"desk": Desk, "phone": Phone} {
		b.Resize(screen)
		for _, scheme := range []string{"dark", "light"} {
			_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			require.NoError(b.tb, err)
			b.save(name+"-"+device+"-"+scheme, chromedp.CaptureScreenshot())
		}
		b.Screenshot(name + "-" + device + "-whole")
	}
}

// Screenshot saves the whole page as NAME.png in the directory that
// APPROVAL_GATE_SCREENSHOTS names, if it is set.
func (b *Browser) Screenshot(name string) {
	b.tb.Helper()
	b.save(name, chromedp.FullScreenshot(100))
}

func screenshots() string { return os.Getenv("APPROVAL_GATE_SCREENSHOTS") }

func (b *Browser) save(name string, capture chromedp.Action[[]byte]) {
	b.tb.Helper()
	if screenshots() != "" {
		require.NoError(b.tb, os.WriteFile(filepath.Join(screenshots(), name+".png"), Run(b, capture), 0o600))
	}
}
