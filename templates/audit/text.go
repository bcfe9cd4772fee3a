package audit

import (
	"embed"
	"io"
	"strings"
	"text/tabwriter"
	"text/template"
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
	Repeated  Fault = "repeated"
	// Unreadable is a line of an export that is not an entry.
	Unreadable Fault = "unreadable"
	// CutOff is a sound chain that lacks a hash which was kept elsewhere.
	CutOff Fault = "cut_off"
)

// Verification is the result of following the chain, in the database or in an export.
type Verification struct {
	// Entries is how many were followed. Last is the last one's seq, and Hash its hash.
	Entries, Last int64
	Hash          string
	// Fault is empty for a sound ledger. At is the first entry it concerns.
	Fault Fault
	At    int64
	// Missing are the hashes that were looked for and not reached.
	Missing []string

	// Export is set for a file, and Line is then the line at fault.
	Export bool
	Line   int
	// FirstLeftOut is the first entry that a selection lacks; zero for a complete export.
	FirstLeftOut int64
}

// Print writes the result for a terminal.
func (v Verification) Print(w io.Writer) error {
	if v.Export {
		return execute(w, "export", v)
	}
	return execute(w, "ledger", v)
}

// Copy is a database that was copied.
type Copy struct {
	Tables, Rows int
	Ledger       Verification
	// Credentials is the path of a one-click App's credentials, if there are any.
	Credentials string
}

// Print writes the result for a terminal.
func (c Copy) Print(w io.Writer) error { return execute(w, "copy.tmpl", c) }

// Print writes the report for a terminal.
func (r Report) Print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if err := execute(table, "report.tmpl", r); err != nil {
		return err
	}
	if err := table.Flush(); err != nil {
		return err
	}
	// A patch bypasses the table writer, which would change its tabs.
	return execute(w, "suggestions", r.Suggestions)
}

// Advise fills in the sentence that says what the patch lets through.
func (s *Suggestion) Advise() error {
	var text strings.Builder
	err := execute(&text, "advice", s)
	s.Advice = text.String()
	return err
}

func execute(w io.Writer, name string, data any) error {
	parsed, err := template.New("").Funcs(Funcs()).ParseFS(files, "*.tmpl")
	if err != nil {
		return err
	}
	return parsed.ExecuteTemplate(w, name, data)
}
