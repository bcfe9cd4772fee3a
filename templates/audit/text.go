package audit

import (
	"embed"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"text/template"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/templates"
)

//go:embed *.tmpl
var files embed.FS

// Fault is what is wrong with a ledger.
type Fault string

// The faults.
const (
	Changed   Fault = "changed"
	Removed   Fault = "removed"
	Reordered Fault = "reordered"
	CutOff    Fault = "cut_off" // the chain is whole, and lacks a hash that was kept elsewhere
)

// Verification is the result of following the chain.
type Verification struct {
	// Entries is how many were followed, and Hash is the last one's.
	Entries int64
	Hash    string
	// Fault is empty for a sound ledger. At is the first entry it concerns.
	Fault Fault
	At    int64
	// Missing are the hashes that were looked for and not reached.
	Missing []string
}

// Print writes the result for a terminal.
func (v Verification) Print(w io.Writer) error { return execute(w, "verify.tmpl", v) }

// Print writes the report for a terminal.
func (r Report) Print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if err := execute(table, "report.tmpl", r); err != nil {
		return err
	}
	return table.Flush()
}

// Advise fills in the contract change that would stop the asking, given
// patterns for the files that were asked about.
func (s *Suggestion) Advise(patterns []string) error {
	form := "rule"
	switch {
	case s.Rule == "":
		form = "medium"
	case s.Rule == policy.RuleHighPaths:
		form = "paths"
	case slices.Contains(risk.NarrowableDetectors(), s.Rule):
		form = "detector"
	}
	var text strings.Builder
	err := execute(&text, form, struct {
		*Suggestion

		Patterns []string
	}{s, patterns})
	s.Advice, s.Contract, _ = strings.Cut(strings.TrimSpace(text.String()), "\n")
	return err
}

func execute(w io.Writer, name string, data any) error {
	parsed, err := template.New("").Funcs(Funcs()).Funcs(template.FuncMap{
		"lines": func(text string) []string { return strings.Split(text, "\n") },
		"quoted": func(value any) (string, error) {
			text, err := json.Marshal(value)
			return templates.Visible(string(text)), err
		},
	}).ParseFS(files, "*.tmpl")
	if err != nil {
		return err
	}
	return parsed.ExecuteTemplate(w, name, data)
}
