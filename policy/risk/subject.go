package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
	"github.com/approval-gate/approval-gate/policy/secrets"
)

// Excerpts are cut to these sizes. Only a statement of bulk data is ever longer.
const (
	maxLineExcerpt      = 240
	maxStatementExcerpt = 16 << 10
)

// scannedFile is a change with what every detector needs worked out once.
type scannedFile struct {
	*policy.Change
	reader       lineReader
	after        []snippet.Snippet // each hunk as it reads in the new file
	leaks        []policy.Finding
	secretValues []string
	edit         policy.Edit
	lineFindings []policy.Finding
	// searchedRemoved is set once secretValues has those of the removed lines.
	searchedRemoved bool
}

// subject is a changed file under one of its paths: what a detector looks at.
type subject struct {
	*scannedFile
	contract *policy.Contract
	path     string
	kind     pathkind.Kind
	weakened []policy.Finding // several detectors ask
}

func newScannedFile(change *policy.Change, lines *comparison) *scannedFile {
	file := &scannedFile{Change: change, reader: lines.lineReader, after: side(change, policy.Added)}
	file.edit = changekind.Of(change, file.kindOf(change.Path))
	file.findSecrets()
	file.lineFindings = file.judgeLines(lines)
	if slices.ContainsFunc(file.lineFindings, func(finding policy.Finding) bool { return finding.OldLine > 0 }) {
		file.findRemovedSecrets()
	}
	return file
}

// kindOf says what one of the file's paths is. The reader has worked that out for one of them.
func (f *scannedFile) kindOf(path string) pathkind.Kind {
	if path == f.reader.path {
		return f.reader.kind
	}
	return pathkind.Of(path)
}

func (f *scannedFile) at(path string, contract *policy.Contract) *subject {
	s := &subject{scannedFile: f, contract: contract, path: path, kind: f.kindOf(path)}
	s.weakened = s.weakenings()
	return s
}

// isNarrowed reports whether the contract keeps a detector from this path.
func (s *subject) isNarrowed(name policy.RuleName) bool {
	setting := s.contract.Detectors[name]
	return setting.Off || matchesAnyPattern(setting.Exclude, s.path)
}

func (s *subject) isMovedAway() bool { return s.path != s.Path }

func (s *subject) isMovedHere() bool { return s.path == s.Path && len(s.Paths()) > 1 }

// side returns each hunk as it reads after the change (Added) or before it (Removed).
func side(c *policy.Change, changed policy.LineKind) []snippet.Snippet {
	snippets := make([]snippet.Snippet, 0, len(c.Hunks))
	for _, hunk := range c.Hunks {
		if text := sideOf(hunk, changed); len(text.Lines) > 0 {
			snippets = append(snippets, text)
		}
	}
	return snippets
}

func sideOf(hunk policy.Hunk, changed policy.LineKind) snippet.Snippet {
	size := 0
	for _, line := range hunk {
		size += len(line.Text) + 1
	}
	var text strings.Builder
	text.Grow(size)
	lines := make([]snippet.Line, 0, len(hunk))
	cut := false
	for _, line := range hunk {
		if line.Kind != changed && line.Kind != policy.Context {
			cut = true
			continue
		}
		lines = append(lines, snippet.Line{Start: text.Len(), Number: line.Number, Changed: line.Kind == changed, AfterCut: cut})
		cut = false
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return snippet.Snippet{Text: text.String(), Lines: lines}
}

func findingOn(l policy.Line, risk policy.Risk) policy.Finding {
	return policy.Finding{Risk: risk, Line: l.Number, Excerpt: l.Text}
}

// safeToShow takes secrets out of a finding, and cuts it to size.
func (f *scannedFile) safeToShow(finding policy.Finding) policy.Finding {
	if finding.Excerpt == "" {
		return finding
	}
	limit := maxLineExcerpt
	if finding.Rule == policy.RuleSchema {
		limit = maxStatementExcerpt
	}
	finding.Excerpt = f.shown(finding.Excerpt, limit)
	finding.Subject = f.shown(finding.Subject, maxLineExcerpt)
	return finding
}

// redact also knows the secrets that only show as such in the file, like one
// line of a private key.
func (f *scannedFile) redact(text string) string {
	const maxValues = 1000
	if text != "" && len(f.secretValues) > maxValues {
		return secrets.Mask
	}
	for _, value := range f.secretValues {
		text = strings.ReplaceAll(text, value, secrets.Mask)
	}
	return secrets.Redact(text)
}

// shown redacts before it cuts, as half a secret would not be recognised. Of a
// huge text it reads a margin past the limit, and never shows that margin.
func (f *scannedFile) shown(text string, limit int) string {
	const margin = 8 << 10
	text = strings.TrimSpace(text)
	huge := len(text) > limit+margin
	if text = f.redact(text[:min(len(text), limit+margin)]); huge {
		limit = max(0, min(limit, len(text)-margin))
	}
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(text, ""))
}
