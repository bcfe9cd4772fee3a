// Package prompt writes all that the reviewer is sent.
package prompt

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
	"github.com/approval-gate/approval-gate/templates"
)

//go:embed reviewer.tmpl
var instructions string

// How many unchanged lines stand around a change: the wide number if that fits.
const (
	wideContext   = 30
	narrowContext = 3
)

// ErrTooLarge means that the model could not be shown every changed line.
var ErrTooLarge = errors.New("the diff is too large for the reviewer")

// Prompt is the two messages of a request.
type Prompt struct {
	Instructions, Diff string

	// shown has the lines of Diff, by path.
	shown map[string][]policy.Hunk
}

// New writes a prompt of at most limit bytes, with secrets masked. A change whose
// Before is set is shown with more of its file.
func New(words opinion.Words, changes []policy.Change, limit int) (Prompt, error) {
	var text strings.Builder
	if err := template.Must(template.New("reviewer").Parse(instructions)).Execute(&text, words); err != nil {
		return Prompt{}, fmt.Errorf("write the reviewer's instructions: %w", err)
	}
	if !MayFit(changes, limit) {
		return Prompt{}, ErrTooLarge
	}
	p := Prompt{Instructions: policy.Redact(text.String()), shown: map[string][]policy.Hunk{}}
	files := make([][]policy.Hunk, len(changes))
	for i, change := range changes {
		files[i] = masked(change)
	}
	for _, context := range []int{wideContext, narrowContext} {
		var diff strings.Builder
		for i, change := range changes {
			var parts []policy.Hunk
			for _, hunk := range files[i] {
				parts = append(parts, unidiff.Around(hunk, context)...)
			}
			p.shown[change.Path] = parts
			writeFile(&diff, change, parts)
		}
		if p.Diff = diff.String(); len(p.Instructions)+len(p.Diff) <= limit {
			return p, nil
		}
	}
	return Prompt{}, ErrTooLarge
}

// MayFit reports whether all the changed lines are in hand, and by themselves within the limit.
func MayFit(changes []policy.Change, limit int) bool {
	for _, change := range changes {
		limit -= len(change.Path)
		for _, kind := range []policy.LineKind{policy.Added, policy.Removed} {
			for line := range change.Lines(kind) {
				limit -= len(line.Text) + 1
			}
		}
		if limit < 0 || (change.Content != policy.Text && change.Content != policy.Binary) {
			return false
		}
	}
	return true
}

// masked works on the whole file where it can, since the middle of a private key cannot be recognized alone.
func masked(change policy.Change) []policy.Hunk {
	hunks := slices.Clone(change.Hunks)
	if whole, fits := unidiff.WholeFile(change.Before, hunks); fits && change.Before != "" {
		hunks = []policy.Hunk{whole}
	}
	for i, hunk := range hunks {
		hunks[i] = hunk.Redacted()
	}
	return hunks
}

func writeFile(diff *strings.Builder, change policy.Change, hunks []policy.Hunk) {
	fmt.Fprintf(diff, "=== %s %q", change.Operation, policy.Redact(change.Path))
	if len(change.Paths()) > 1 {
		fmt.Fprintf(diff, ", renamed from %q", policy.Redact(change.OldPath))
	}
	if change.NewMode != "" && change.NewMode != change.OldMode && (change.OldMode != "" || change.NewMode != policy.ModeRegular) {
		fmt.Fprintf(diff, ", now of git mode %s", change.NewMode)
	}
	if change.Content == policy.Binary {
		diff.WriteString(", binary and not shown")
	}
	diff.WriteString("\n")
	for i, hunk := range hunks {
		if i > 0 || hunk[0].Number > 1 {
			diff.WriteString("...\n")
		}
		for _, line := range hunk {
			// No character of the author's can start a line, or hide one.
			columns := strings.Split(line.Text, "\t")
			for i, column := range columns {
				columns[i] = templates.Visible(column)
			}
			fmt.Fprintf(diff, "%d %c%s\n", line.Number, line.Kind, strings.Join(columns, "\t"))
		}
	}
}

// Digest identifies the instructions, the contract's words included.
func (p Prompt) Digest() string {
	sum := sha256.Sum256([]byte(p.Instructions))
	return hex.EncodeToString(sum[:8])
}

// Line returns a line that the model was shown. Of two with one number, it takes the new file's.
func (p Prompt) Line(path string, number int) (found policy.Line, shown bool) {
	for _, line := range slices.Concat(p.shown[path]...) {
		if line.Number == number && (!shown || line.Kind != policy.Removed) {
			found, shown = line, true
		}
	}
	return found, shown
}
