package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/opinion"
)

// ReviewerUsage is what a command asked of the reviewer.
type ReviewerUsage struct {
	Requests int `json:"requests"`
	// Kept counts the verdicts that an earlier run supplied.
	Kept         int `json:"kept"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

func (u ReviewerUsage) String() string {
	return clauses(count(u.Requests, "request"), fmt.Sprintf("%d tokens in and %d out", u.InputTokens, u.OutputTokens),
		when(u.Kept > 0, count(u.Kept, "verdict")+" kept from earlier runs"))
}

// ReviewerReplied reports one request, and the usage so far.
func (s Screen) ReviewerReplied(usage ReviewerUsage, result opinion.Result, took time.Duration, problem string) {
	_ = s.print(func(p page) { // the result's own write reports a broken terminal
		p.line(dim, "Reviewer: %s after %.1f s (so far %s)%s", result, took.Seconds(), usage.String(), when(problem != "", ": "+problem))
	})
}

// VerdictNotKept says that the next run will ask again.
func (s Screen) VerdictNotKept(err error) {
	_ = s.print(func(p page) { p.line(dim, "Reviewer: the verdict is not kept for the next run: %s", err.Error()) })
}

const nothingSent = "Nothing was sent to the reviewer: it reads only what an entry with reviewer: true would pass, and no other does."

func (p page) reviewer(status opinion.Status, usage *ReviewerUsage) {
	said := p.words.Reviewer(status)
	if said == "" {
		if usage != nil {
			p.gap()
			p.line(dim, nothingSent)
		}
		return
	}
	p.gap()
	p.line(plain, "%s", said)
	if status.Result == opinion.Ask {
		p.line(plain, "  %s", unwrapped(status.Reason))
	}
	for _, line := range status.Lines {
		p.line(dim, "  %s:%d  %s", line.Path, line.Number, line.Text)
	}
	if usage == nil {
		p.line(dim, "approval-gate check --reviewer sends it the diff.")
	} else {
		p.line(dim, "%s.", usage.String())
	}
}

func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

// reviewerTotals says what became of the merges that only the reviewer could pass.
func (p page) reviewerTotals(r Replay) {
	var withheld [][]cell
	eligible, results := 0, map[opinion.Result]int{}
	for _, m := range r.Merges {
		if m.Reviewer.Result == "" && m.Reviewer.Wait == "" {
			continue
		}
		eligible++
		if results[m.Reviewer.Result]++; m.Reviewer.Result == opinion.Ask {
			withheld = append(withheld, m.row(unwrapped(m.Reviewer.Reason)))
		} else if m.Reviewer.Withholds() {
			withheld = append(withheld, m.row("no verdict: "+string(m.Reviewer.Result)))
		}
	}
	switch passed, asked := results[opinion.Pass], results[opinion.Ask]; {
	case r.Reviewer == nil && eligible > 0:
		p.heading("%s would have gone to the reviewer", count(eligible, "merge"))
		p.line(dim, "They count as waiting below. approval-gate replay --reviewer sends it their diffs.")
	case r.Reviewer != nil && eligible == 0:
		p.gap()
		p.line(dim, nothingSent)
	case r.Reviewer != nil:
		list(p, "The latest that the reviewer withheld, with the model's opinion", withheld, func(row []cell) []cell { return row })
		p.heading("Of %s that went to the reviewer, it passed %d, asked about %d and gave no verdict on %d", count(eligible, "merge"), passed, asked, eligible-passed-asked)
		p.line(dim, "%s.", r.Reviewer.String())
	}
}
