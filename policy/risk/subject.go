package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

// scannedFile is a change with what every detector needs worked out once.
type scannedFile struct {
	*comparison

	after []snippet.Snippet // each hunk as it reads in the new file
	edit  policy.Edit
	// These are for the detectors that they name.
	leaks, lineFindings []policy.Finding
	secrets             secretValues
}

// subject is a changed file under one of its paths: what a detector looks at.
type subject struct {
	*scannedFile
	contract *policy.Contract
	path     string
	kind     pathkind.Kind
	weakened []policy.Finding // several detectors ask
}

func scan(lines *comparison) *scannedFile {
	file := &scannedFile{comparison: lines, after: side(lines.Change, policy.Added)}
	file.edit = changekind.Of(file.Change, file.kindOf(file.Path))
	file.leaks, file.secrets = findSecrets(file.Path, file.after)
	file.lineFindings = file.judgeLines()
	return file
}

func (f *scannedFile) foundAs(name policy.RuleName) []policy.Finding {
	return slices.DeleteFunc(slices.Concat(f.leaks, f.lineFindings), func(finding policy.Finding) bool { return finding.Rule != name })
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
	return isNarrowable(name) && (setting.Off || slices.ContainsFunc(setting.Exclude, func(pattern policy.Pattern) bool { return pattern.Match(s.path) }))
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

// findingOn places a finding at a line of the new file. A removed line keeps its old number too.
func findingOn(line policy.Line, place int, risk policy.Risk) policy.Finding {
	if line.Kind == policy.Removed {
		return policy.Finding{Risk: risk, Line: place, OldLine: line.Number, Excerpt: "- " + strings.TrimSpace(line.Text)}
	}
	return policy.Finding{Risk: risk, Line: place, Excerpt: line.Text}
}
