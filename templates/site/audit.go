package site

import (
	"encoding/base64"
	"html/template"
	"maps"
	"net/url"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// entryFiles is how many files an entry lists. The export has them all.
const entryFiles = 20

// Entry is one entry of the ledger.
type Entry struct {
	audit.Record

	// ApprovedBy are those whose approvals a merge rested on.
	ApprovedBy pr.People
}

// DecisionPath is the address of its decision's page.
func (e Entry) DecisionPath() string { return DecisionPath(e.Repository, e.Decision) }

// FirstFiles are those that the page lists.
func (e Entry) FirstFiles() []string { return e.Files[:min(len(e.Files), entryFiles)] }

// Form is the filter above the inbox, the audit and the report.
type Form struct {
	// Values are the terms as they were typed.
	Values       url.Values
	Since, Until time.Time
	// Mistake says which term cannot be read.
	Mistake string

	// The choices.
	Repositories []string
	Kinds        []decision.EventKind
	Risks        []policy.Risk
}

// Link returns a path with the form's terms, changed by pairs of name and value.
func (f Form) Link(path string, pairs ...string) string {
	values := maps.Clone(f.Values)
	for i := 0; i+1 < len(pairs); i += 2 {
		if values.Del(pairs[i]); pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: values.Encode()}).String()
}

// Audit is one page of the ledger, newest first.
type Audit struct {
	Form    Form
	Entries []Entry
	// Before is the entry that this page follows, and Older the one the next page does; zero for none.
	Before, Older int64
	// Gone counts the deleted repositories whose entries are left out.
	Gone int
}

// Report is the report's page.
type Report struct {
	audit.Report

	Form Form
	// Gone is as in Audit.
	Gone int
}

// Download is the address of a suggestion's patch. Copying it from the page could change its line ends.
func (Report) Download(s audit.Suggestion) template.URL {
	return template.URL("data:text/x-diff;base64," + base64.StdEncoding.EncodeToString([]byte(s.Patch)))
}

// EntriesLink is the address of the audit page for one kind of entry in the report's period.
func (r Report) EntriesLink(kind string) string {
	return r.Form.Link("/audit", "kind", kind, "since", r.Since.Format(time.DateOnly), "until", r.Until.Format(time.DateOnly))
}
