// Package audit holds the text about the ledger for the pages and the command line: its
// entries, the result of verifying it, and the report drawn from it.
package audit

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates"
)

// The groups of merges that a filter can name in place of a kind.
const (
	AllMerges       decision.EventKind = "all_merges" // bypasses and direct pushes too
	NoOwnerApproved decision.EventKind = "no_owner_approved"
	BreakGlass      decision.EventKind = "break_glass"
	// MergedUnattended is also the kind that an automatically approved merge is listed under.
	MergedUnattended decision.EventKind = "merged_unattended"
	MergedByReviewer decision.EventKind = "merged_by_reviewer"
)

// KindOf returns the kind that an event is listed under.
func KindOf(event decision.Event) decision.EventKind {
	if event.Kind == decision.EventMerged && event.Outcome == pr.AutoApproved {
		return MergedUnattended
	}
	return event.Kind
}

// Kind names a kind of entry.
func Kind(kind decision.EventKind) string {
	return cmp.Or(map[decision.EventKind]string{
		decision.EventUncounted:    "Approval stopped counting",
		decision.EventWithdrawn:    "Answer withdrawn",
		decision.EventRefused:      "Command refused",
		decision.EventAutoApproved: "Approved automatically",
		decision.EventBypassed:     "Merged without approval",
		AllMerges:                  "All merges",
		NoOwnerApproved:            "No owner approved",
		BreakGlass:                 "Break-glass",
		MergedByReviewer:           "Passed by the reviewer",
	}[kind], Capital(strings.ReplaceAll(string(kind), "_", " ")))
}

// Source says how an answer came about.
func Source(source decision.Source) string {
	return cmp.Or(map[decision.Source]string{
		decision.SourceComment:    "by command",
		decision.SourceReview:     "by review",
		decision.SourceCarried:    "carried over a push",
		decision.SourceStanding:   "by standing approval",
		decision.SourceBreakGlass: "by break-glass",
	}[source], string(source))
}

// Name says what the topic's decisions were about.
func (t Topic) Name() string {
	cause := map[plan.Cause]string{
		plan.CauseStatedRisk:  "risk stated by the author",
		plan.CauseIncomplete:  "too many files to list",
		plan.CauseChecksAsked: "CI had not passed",
		plan.CauseNoChecks:    "no CI reported",
		plan.CauseSlowChecks:  "CI too slow",
		plan.CauseStrikes:     "author with strikes",
		plan.CauseAskRefused:  "after a rejected /ask",
		plan.CauseSample:      "sampled after merging",
		plan.CauseBreakGlass:  "review of break-glass",

		plan.CauseReviewerAsked:  "the reviewer asked",
		plan.CauseReviewerFailed: "no verdict from the reviewer",
	}[t.Cause]
	if t.About == plan.KindQuestion {
		return "questions from /ask"
	}
	return cmp.Or(cause, strings.ReplaceAll(string(t.Cause), "_", " "), templates.Visible(string(t.Rule)), strings.TrimPrefix(string(t.Risk)+"-risk files", "-risk "))
}

// Name is the range in words, such as "1 h to 4 h".
func (w Wait) Name() string {
	from, under := Span(time.Duration(w.FromSeconds)*time.Second), Span(time.Duration(w.UnderSeconds)*time.Second)
	switch {
	case w.FromSeconds == 0:
		return "under " + under
	case w.UnderSeconds == 0:
		return "over " + from
	default:
		return from + " to " + under
	}
}

// Span rounds a duration to one unit, such as "3 h".
func Span(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = d.Abs(); {
	case d < time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d h", d.Round(time.Hour)/time.Hour)
	default:
		return fmt.Sprintf("%d days", d.Round(day)/day)
	}
}

// Share is a part as a whole percentage, which is 0% or 100% only when exact.
func Share(part, whole int) string {
	if whole == 0 {
		return "–"
	}
	percent := (200*part + whole) / (2 * whole)
	if part > 0 && part < whole {
		percent = min(max(percent, 1), 99)
	}
	return fmt.Sprintf("%d%%", percent)
}

// Capital starts one of the program's own English phrases with a capital.
func Capital(phrase string) string {
	first := min(1, len(phrase))
	return strings.ToUpper(phrase[:first]) + phrase[first:]
}

// Funcs are the words that the text and HTML templates share.
func Funcs() map[string]any {
	return map[string]any{
		"kind": Kind, "kindOf": KindOf, "source": Source, "span": Span, "share": Share, "capital": Capital,
		"visible": templates.Visible,
		"count":   func(n int) string { return humanize.Comma(int64(n)) },
		"date":    func(t time.Time) string { return t.UTC().Format(time.DateOnly) },
	}
}
