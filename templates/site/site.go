// Package site holds the pages that signed-in people see, and the data each shows.
package site

import (
	"embed"
	"html/template"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
	"github.com/approval-gate/approval-gate/templates/audit"
	"github.com/approval-gate/approval-gate/templates/pages"
)

var (
	//go:embed *.html
	files embed.FS
	//go:embed site.css
	style string
)

// Titles of pages.
const (
	SignInTitle = "Sign in"
	AuditTitle  = "Audit"
	ReportTitle = "Report"
)

// Parse returns the pages, with links below root and to GitHub at webURL.
func Parse(root, webURL string, now func() time.Time) (*pages.Set, error) {
	funcs := template.FuncMap{
		"root":   func() string { return root },
		"github": func() string { return webURL },
		"now":    now,
		"say":    func() templates.Wording { return templates.In(policy.English) },
		"prose":  prose,
		"spans":  func(text string) []string { return strings.Split(templates.Visible(text), "`") },
		"odd":    func(n int) bool { return n%2 == 1 },
		"minus":  func(a, b int) int { return a - b },
		"tone":   tone,
	}
	maps.Copy(funcs, audit.Funcs())
	return pages.Parse(files, funcs)
}

// Style is what these pages add to the shared stylesheet.
func Style() template.CSS { return template.CSS(style) }

// Nav returns the top links, on the named page.
func Nav(root, page string) []pages.Link {
	return []pages.Link{
		{Label: "Inbox", URL: root + "/", Current: page == "inbox"},
		{Label: AuditTitle, URL: root + "/audit", Current: page == "audit"},
		{Label: ReportTitle, URL: root + "/report", Current: page == "report"},
	}
}

// prose keeps the lines of users' text, but nothing that could hide part of it:
// no control characters, and no run of empty lines.
func prose(text string) string {
	var lines []string
	for line := range strings.Lines(strings.Trim(text, "\r\n")) {
		lines = append(lines, templates.Visible(strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    ")))
	}
	return strings.Join(slices.CompactFunc(lines, func(a, b string) bool { return a == "" && b == "" }), "\n")
}

// Problem is a page that says why a request was not served.
type Problem string

// The problems, by their titles.
const (
	NotFound         Problem = "Not found"
	PagesOff         Problem = "The pages are off"
	SignInFailed     Problem = "Sign-in did not finish"
	StaleForm        Problem = "That page was out of date"
	NothingToConfirm Problem = "Nothing to confirm"
	GitHubDown       Problem = "GitHub did not answer"
	Broken           Problem = "Something went wrong"
)

// Title is the page's heading.
func (p Problem) Title() string { return string(p) }

// Advice says what to do about it.
func (p Problem) Advice() string {
	return map[Problem]string{
		NotFound: "There is no such page, or GitHub does not list you as having access to its repository.",
		PagesOff: "The gate works without them. To switch them on, its operator sets `APPROVAL_GATE_PUBLIC_URL`, " +
			"`GITHUB_OAUTH_CLIENT_ID` and `GITHUB_OAUTH_CLIENT_SECRET`.",
		SignInFailed:     "It was cancelled, took more than ten minutes, or began in another browser. Please sign in again.",
		StaleForm:        "Nothing was changed. Go back, reload the page and try again.",
		NothingToConfirm: "You have no approval waiting on this decision, or it can no longer be answered. Write `/approve` with its id on GitHub first.",
		GitHubDown:       "Nothing is shown until GitHub says what you can read. Reload in a moment.",
		Broken:           "The cause is in the server's log. Reload in a moment.",
	}[p]
}
