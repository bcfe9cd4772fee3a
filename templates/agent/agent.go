// Package agent words what coding agents and the people beside them read: the
// hook's reasons, the MCP server's descriptions, and the output of status.
package agent

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"text/template"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

//go:embed *.tmpl
var files embed.FS

var parsed = sync.OnceValue(func() *template.Template {
	words := templates.In(policy.English)
	return template.Must(template.New("").Funcs(template.FuncMap{
		"show": func(text any) string { return templates.Visible(strings.Join(strings.Fields(fmt.Sprint(text)), " ")) },
		"why":  words.Why, "status": words.Status, "field": words.Field,
		"obstacle": words.Obstacle, "unanswered": words.AnswerFault,
	}).ParseFS(files, "*.tmpl"))
})

// say fills in a text. The templates are embedded and tested, so a fault in one
// is shown in its place rather than handed to every caller.
func say(name string, data any) string {
	var text strings.Builder
	if err := parsed().ExecuteTemplate(&text, name, data); err != nil {
		return err.Error()
	}
	return strings.TrimSpace(text.String())
}

// Instructions tell an agent how the MCP server's tools fit together.
func Instructions() string { return say("instructions", nil) }

// Tool describes an MCP tool, and when to call it.
func Tool(name string) string { return say("tool."+name, nil) }

// Forecast is a verdict that was worked out locally, with the contract behind it.
type Forecast struct {
	verdict.Verdict

	Contract *policy.Contract
}

// NextStep tells an agent what to do about a forecast.
func NextStep(forecast Forecast) string {
	const mostFiles = 10
	next := struct {
		Forecast

		// First are the first few blocking files, and More counts the others.
		First []plan.File
		More  int
		// Unwritten is set if the only obstacle is that files are not written yet.
		Unwritten bool
	}{Forecast: forecast}
	blocking := forecast.BlockingFiles()
	next.First, next.More = blocking[:min(len(blocking), mostFiles)], max(len(blocking)-mostFiles, 0)
	next.Unwritten = len(blocking) > 0 && !slices.ContainsFunc(blocking, func(file plan.File) bool {
		return file.Obstacle == nil || file.Obstacle.Concern != policy.ConcernUnwritten
	})
	return say("next", next)
}

// Unsure is the hook's reason for asking when it could not judge a call.
func Unsure(err error) string { return say("hook.unsure", policy.Redact(err.Error())) }

// Edit is the hook's reason for stopping at a file.
func Edit(file policy.FileRisk, owners []policy.Owner) string {
	return say("hook.edit", plan.File{FileRisk: file, Owners: owners})
}

// Secret is the hook's reason for denying a call that holds a secret of some kind.
func Secret(kind string) string { return say("hook.secret", kind) }

// Approval is the hook's reason for denying an agent's approval.
func Approval() string { return say("hook.approval", nil) }

// Destructive is the hook's reason for denying a command against production.
func Destructive() string { return say("hook.destructive", nil) }

// Bypass is the hook's reason for denying a way around branch protection.
func Bypass() string { return say("hook.bypass", nil) }

// Status is where a pull request stands. Its JSON is the verdict's, and more.
type Status struct {
	verdict.Report

	Repository string `json:"repository"`
	URL        string `json:"url"`
	// State is open, closed or merged.
	State pr.PullState `json:"state"`
	// Published is false until the App has put a check on the latest commit.
	Published bool `json:"published"`
	// Preview is set where the App does not gate, and only says what it would do.
	Preview  bool `json:"preview,omitempty"`
	MayMerge bool `json:"may_merge"`
	// Title is the check's.
	Title string `json:"title"`
	// TimedOut is set when a wait ended with nothing settled.
	TimedOut bool `json:"timed_out,omitempty"`
}

// Line is the status in one line.
func (s Status) Line() string { return say("status.line", s) }

// Print writes the status for a terminal.
func (s Status) Print(w io.Writer) error { return printTable(w, "status", s) }

// Inbox is what waits for one person.
type Inbox struct {
	// Repository is empty if all of theirs were read.
	Repository string
	Pulls      []Status
}

// Print writes the inbox for a terminal.
func (i Inbox) Print(w io.Writer) error { return printTable(w, "status.mine", i) }

func printTable(w io.Writer, name string, data any) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if err := parsed().ExecuteTemplate(table, name, data); err != nil {
		return err
	}
	return table.Flush()
}
