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

//go:embed *.html *.css *.js
var files embed.FS

// Titles of pages.
const (
	SignInTitle  = "Sign in"
	AuditTitle   = "Audit"
	ReportTitle  = "Report"
	ConfirmTitle = "Confirm"
)

// Parse returns the pages, with links below root and to GitHub at webURL.
func Parse(root, webURL string, now func() time.Time) pages.Set {
	funcs := template.FuncMap{
		"root":   func() string { return root },
		"github": func() string { return webURL },
		"now":    now,
		"say":    func() templates.Wording { return templates.In(policy.English) },
		"prose":  prose,
		"spans":  func(text string) []string { return strings.Split(templates.Visible(text), "`") },
		"odd":    func(n int) bool { return n%2 == 1 },
		"minus":  func(a, b int) int { return a - b },
		"plus":   func(a, b int) int { return a + b },
		"tone":   tone,

		"answerName": answerName,
		"maxNote":    func() int { return MaxNote },
	}
	maps.Copy(funcs, audit.Funcs())
	return pages.Parse(files, funcs)
}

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
