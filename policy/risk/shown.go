package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/secrets"
)

// Excerpts are cut to these sizes. Only a statement of bulk data is ever longer.
const (
	maxLineExcerpt      = 240
	maxStatementExcerpt = 16 << 10
)

// Limits on the changed lines that are kept to be shown to owners.
const (
	shownPerFile = 40
	shownInAll   = 400
	// A longer line is generated, and masking half of it could miss a secret.
	shownLineBytes = 2000
	// shownContext is how many unchanged lines stand around a changed one.
	shownContext = 2
)

// secretValues are the lines of a file's secrets. Some only show as such in the file, like one line of a private key.
type secretValues []string

func (v secretValues) with(secret string) secretValues {
	for part := range strings.Lines(secret) {
		if part = strings.TrimSpace(part); len(part) >= len("1234") {
			v = append(v, part)
		}
	}
	return v
}

// secretsToHide searches the old text too, if a finding shows a line of it.
func (f *scannedFile) secretsToHide(findings []policy.Finding) secretValues {
	values := f.secrets
	if !slices.ContainsFunc(findings, func(finding policy.Finding) bool { return strings.HasPrefix(finding.Excerpt, "- ") }) {
		return values
	}
	for _, hunk := range side(f.Change, policy.Removed) {
		for _, match := range secrets.Find(f.Path, hunk.Text) {
			values = values.with(hunk.Text[match.Start:match.End])
		}
	}
	return values
}

// safeToShow returns each finding once, without secrets and cut to size.
func (v secretValues) safeToShow(findings []policy.Finding) []policy.Finding {
	var safe []policy.Finding
	for _, finding := range findings {
		limit := maxLineExcerpt
		if finding.Rule == policy.RuleSchema {
			limit = maxStatementExcerpt
		}
		if finding.Excerpt != "" {
			finding.Excerpt, finding.Subject = v.shown(finding.Excerpt, limit), v.shown(finding.Subject, maxLineExcerpt)
		}
		if !slices.Contains(safe, finding) {
			safe = append(safe, finding)
		}
	}
	return safe
}

// shown redacts before it cuts, as half a secret would not be recognised. Of a
// huge text it reads a margin past the limit, and never shows that margin.
func (v secretValues) shown(text string, limit int) string {
	const margin, maxValues = 8 << 10, 1000
	text = strings.TrimSpace(text)
	if text != "" && len(v) > maxValues {
		return secrets.Mask
	}
	huge := len(text) > limit+margin
	text = text[:min(len(text), limit+margin)]
	for _, value := range v {
		text = strings.ReplaceAll(text, value, secrets.Mask)
	}
	if text = secrets.Redact(text); huge {
		limit = max(0, min(limit, len(text)-margin))
	}
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(text, ""))
}

// keepLines gives the files that matter most their first changed lines, with secrets masked.
func keepLines(risks []policy.FileRisk, changes []policy.Change) {
	var order []int
	for i, file := range risks {
		// A lock file reads better as versions, and a secret's finding has its own masked line.
		if len(file.Edit.Moves) == 0 && !file.Has(policy.RuleSecret) && !file.Has(policy.RulePossibleSecret) && !file.Has(policy.RuleUnscanned) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return risks[b].Risk.Rank() - risks[a].Risk.Rank() })
	room := shownInAll
	for _, i := range order {
		if room <= 0 {
			return
		}
		risks[i].Shown = firstLines(changes[i].Hunks, slices.Concat(risks[i].Findings, risks[i].Conditional))
		room -= risks[i].ShownLines()
	}
}

// firstLines takes the hunks that hold a finding before the others, and keeps the file's order.
func firstLines(hunks []policy.Hunk, findings []policy.Finding) []policy.Hunk {
	holdsFinding := func(hunk policy.Hunk) bool {
		return slices.ContainsFunc(findings, func(f policy.Finding) bool {
			return slices.ContainsFunc(hunk, func(line policy.Line) bool {
				return (line.Kind == policy.Added && line.Number == f.Line) || (line.Kind == policy.Removed && line.Number == f.OldLine)
			})
		})
	}
	taken, room := make([]policy.Hunk, len(hunks)), shownPerFile
	for _, wanted := range []bool{true, false} {
		for i, hunk := range hunks {
			if room > 0 && holdsFinding(hunk) == wanted {
				taken[i] = excerpt(hunk, room)
				room -= taken[i].Changed()
			}
		}
	}
	return slices.DeleteFunc(taken, func(hunk policy.Hunk) bool { return hunk.Changed() == 0 })
}

// excerpt returns a hunk's start, up to a number of changed lines.
func excerpt(hunk policy.Hunk, most int) policy.Hunk {
	end := 0
	for ; end < len(hunk) && len(hunk[end].Text) <= shownLineBytes; end++ {
		if hunk[end].Kind != policy.Context {
			if most--; most < 0 {
				break
			}
		}
	}
	var lines policy.Hunk
	for at, line := range hunk[:end].Redacted() {
		if hunk[max(0, at-shownContext):min(end, at+shownContext+1)].Changed() > 0 {
			line.Text = strings.Clone(strings.ToValidUTF8(line.Text, "\ufffd")) // so that the whole diff is not kept alive
			lines = append(lines, line)
		}
	}
	return lines
}
