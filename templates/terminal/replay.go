package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Replay is what a contract would have done to a branch's history. It is also its JSON.
type Replay struct {
	Branch string `json:"branch"`
	// Contract is the file's path; empty for the built-in default.
	Contract   string    `json:"contract"`
	Total      int       `json:"total"`
	Unattended int       `json:"unattended"`
	Stopped    int       `json:"stopped"`
	Denied     int       `json:"denied"`
	From       time.Time `json:"from"`
	To         time.Time `json:"to"`
	// Risks counts the merges at each level, and Decisions the questions that all would have raised.
	Risks     map[policy.Risk]int `json:"risks"`
	Decisions int                 `json:"decisions"`
	// Advice has the largest gain first.
	Advice []Advice `json:"advice"`
	// Rules and Owners have the most interruptions first.
	Rules  []Tally `json:"rules"`
	Owners []Tally `json:"owners"`
	// Reviewer is nil unless it was to be asked.
	Reviewer *ReviewerUsage `json:"reviewer,omitempty"`
	// Merges has the newest first.
	Merges []ReplayedMerge `json:"merges"`
}

// Tally counts the merges that a rule would have stopped, or an owner been asked about.
type Tally struct {
	Name   string `json:"name"`
	Merges int    `json:"merges"`
	// Files are the few that a rule fired on most.
	Files []Tally `json:"files,omitempty"`
}

// Advice is one change to auto_approve, a kind or a limit, and how many more merges it would pass.
type Advice struct {
	Kind     policy.ChangeKind `json:"changes,omitempty"`
	MaxLines int               `json:"max_lines,omitempty"`
	Merges   int               `json:"merges"`
}

// ReplayedMerge is the forecast for one merge.
type ReplayedMerge struct {
	Commit  pr.SHA      `json:"commit"`
	Subject string      `json:"subject"`
	At      time.Time   `json:"at"`
	Files   int         `json:"files"`
	Risk    policy.Risk `json:"risk"`
	Outcome pr.Outcome  `json:"outcome"`
	// Rules stopped it, and Owners would have been asked.
	Rules     []policy.RuleName `json:"rules"`
	Owners    []policy.Owner    `json:"owners"`
	Decisions int               `json:"decisions"`
	// Changes are the listed kinds among its files above low risk, and Lines what the others change.
	Changes []policy.ChangeKind `json:"changes"`
	Lines   int                 `json:"lines"`
	// Reviewer is zero unless only the reviewer could have passed it.
	Reviewer opinion.Status `json:"reviewer,omitzero"`

	PathsByRule map[policy.RuleName][]string `json:"-"`
}

// FallbackOwners stands in a replay for whoever answers about files that have no owner.
const FallbackOwners policy.Owner = "(fallback owners)"

// Replay prints a replay of at least one merge.
func (s Screen) Replay(r Replay) error {
	return s.print(func(p page) {
		p.replayed(r)
		stopped := slices.DeleteFunc(slices.Clone(r.Merges), func(m ReplayedMerge) bool { return m.Outcome.Passes() })
		list(p, "The latest that would have stopped", stopped, func(m ReplayedMerge) []cell { return m.row(join(m.Rules, ", ")) })
		list(p, "By risk", []policy.Risk{policy.Low, policy.Medium, policy.High, policy.Deny}, func(risk policy.Risk) []cell {
			return r.row(Tally{Name: string(risk), Merges: r.Risks[risk]})
		})
		list(p, "Owners who would be asked most", r.Owners, r.row)
		list(p, "Rules that interrupt most", r.Rules, r.row)
		list(p, "More would pass with, under auto_approve", r.Advice, func(a Advice) []cell {
			setting := fmt.Sprintf("max_lines: %d", a.MaxLines)
			if a.Kind != "" {
				setting = fmt.Sprintf("changes: [%s]", a.Kind)
			}
			return []cell{{plain, setting}, {plain, fmt.Sprintf("+%d", a.Merges)}, {dim, "making " + r.share(r.Unattended+a.Merges)}}
		})
		p.reviewerTotals(r)
		p.heading("%s", r.result())
		p.line(plain, "%d would have waited for an owner, and %d been denied.", r.Stopped, r.Denied)
		if r.Stopped > 0 {
			p.line(plain, "That is %s: %.1f for each pull request that waits.", count(r.Decisions, "decision"), float64(r.Decisions)/float64(r.Stopped))
		}
		if r.Unattended > 0 {
			p.line(dim, "approval-gate replay --passed lists what would have merged unread.")
		}
	})
}

// Passed prints every merge of a replay that holds only those that would have merged unattended.
func (s Screen) Passed(r Replay) error {
	return s.print(func(p page) {
		p.replayed(r)
		p.gap()
		p.table(rowsOf(r.Merges, func(m ReplayedMerge) []cell {
			kinds := strings.ReplaceAll(join(m.Changes, ", "), string(policy.LockUpkeep), "lock file")
			return m.row(clauses(count(m.Files, "file"), kinds, when(m.Lines > 0, count(m.Lines, "line")), when(m.Reviewer.Result == opinion.Pass, "by the reviewer")))
		}))
		p.heading("%s", r.result())
		if r.Unattended > 0 {
			p.line(dim, "Read one with git show --first-parent COMMIT. To have an owner see such files, add them to high_risk_files.")
		}
	})
}

func (p page) replayed(r Replay) {
	p.line(bold, "%s on %s, %s", count(r.Total, "merge"), r.Branch, underContract(r.Contract))
	p.line(dim, "From %s to %s. CI is taken to have passed.", r.From.Format(time.DateOnly), r.To.Format(time.DateOnly))
}

func (r Replay) result() string {
	return fmt.Sprintf("%d of %d (%s) would have merged unattended", r.Unattended, r.Total, r.share(r.Unattended))
}

func (m ReplayedMerge) row(note string) []cell {
	return []cell{{dim, m.Commit.Short()}, {styleOf(m.Risk), string(m.Risk)}, {plain, runewidth.Truncate(m.Subject, widestColumn, "…")}, {dim, note}}
}

func (r Replay) row(t Tally) []cell {
	const mostNamed = 3
	var files []string
	for _, file := range t.Files[:min(len(t.Files), mostNamed)] {
		files = append(files, fmt.Sprintf("%s (%d)", file.Name, file.Merges))
	}
	return []cell{
		{plain, t.Name}, {plain, fmt.Sprintf("%*d", len(strconv.Itoa(r.Total)), t.Merges)},
		{dim, fmt.Sprintf("%4s", r.share(t.Merges))}, {dim, strings.Join(files, ", ")},
	}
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
