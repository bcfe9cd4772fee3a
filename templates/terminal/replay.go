package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
)

// Replay is what a contract would have done to a branch's history. It is also its JSON.
type Replay struct {
	Branch string `json:"branch"`
	// Contract is the file's path; empty for the built-in default.
	Contract   string `json:"contract"`
	Total      int    `json:"total"`
	Unattended int    `json:"unattended"`
	Stopped    int    `json:"stopped"`
	Denied     int    `json:"denied"`
	// Rules and Owners have the most interruptions first.
	Rules  []Tally `json:"rules"`
	Owners []Tally `json:"owners"`
	// Merges has the newest first.
	Merges []ReplayedMerge `json:"merges"`
}

// Tally counts the merges that a rule would have stopped, or an owner been asked about.
type Tally struct {
	Name   string `json:"name"`
	Merges int    `json:"merges"`
}

// ReplayedMerge is the forecast for one merge.
type ReplayedMerge struct {
	Commit  checks.SHA     `json:"commit"`
	Subject string         `json:"subject"`
	At      time.Time      `json:"at"`
	Files   int            `json:"files"`
	Risk    policy.Risk    `json:"risk"`
	Outcome checks.Outcome `json:"outcome"`
	// Rules stopped it, and Owners would have been asked.
	Rules  []policy.RuleName `json:"rules"`
	Owners []policy.Owner    `json:"owners"`
}

// FallbackOwners stands in a replay for whoever answers about files that have no owner.
const FallbackOwners policy.Owner = "(fallback owners)"

// Replay prints a replay of at least one merge.
func (s Screen) Replay(r Replay) error {
	return s.print(func(p page) {
		p.line(bold, "%s on %s, %s", count(r.Total, "merge"), r.Branch, underContract(r.Contract))
		p.line(dim, "From %s to %s. CI is taken to have passed.", r.Merges[r.Total-1].At.Format(time.DateOnly), r.Merges[0].At.Format(time.DateOnly))

		stopped := slices.DeleteFunc(slices.Clone(r.Merges), func(m ReplayedMerge) bool { return m.Outcome.Passes() })
		list(p, "The latest that would have stopped", stopped, func(m ReplayedMerge) []cell {
			subject := runewidth.Truncate(m.Subject, widestColumn, "…")
			return []cell{{dim, m.Commit.Short()}, {styleOf(m.Risk), string(m.Risk)}, {plain, subject}, {dim, join(m.Rules, ", ")}}
		})
		tally := func(t Tally) []cell {
			return []cell{{plain, t.Name}, {plain, fmt.Sprintf("%*d", len(strconv.Itoa(r.Total)), t.Merges)}, {dim, fmt.Sprintf("%4s", r.share(t.Merges))}}
		}
		list(p, "Owners who would be asked most", r.Owners, tally)
		list(p, "Rules that interrupt most", r.Rules, tally)

		p.heading("%d of %d (%s) would have merged unattended", r.Unattended, r.Total, r.share(r.Unattended))
		p.line(plain, "%d would have waited for an owner, and %d been denied.", r.Stopped, r.Denied)
	})
}

func (r Replay) share(merges int) string {
	return fmt.Sprintf("%.0f%%", 100*float64(merges)/float64(r.Total))
}

// Progress redraws one line, and clears it once all is done. It is for terminals only.
func (s Screen) Progress(done, total int) {
	text := "\r\x1b[K"
	if done < total {
		text += fmt.Sprintf("Replaying merge %d of %d", done+1, total)
	}
	_, _ = fmt.Fprint(s.Out, text) // the result's own write reports a broken terminal
}
