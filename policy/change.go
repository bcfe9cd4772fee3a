package policy

import "iter"

// Operation is what a change does to a file.
type Operation string

// The operations. A rename is a Modify whose OldPath is set.
const (
	Create Operation = "create"
	Modify Operation = "change"
	Delete Operation = "delete"
)

// FileMode is a git tree entry's mode. Empty means absent or not known.
type FileMode string

// The modes git gives to files.
const (
	ModeRegular    FileMode = "100644"
	ModeExecutable FileMode = "100755"
	ModeSymlink    FileMode = "120000"
	ModeSubmodule  FileMode = "160000"
)

// Content says how much of a change's text is in hand.
type Content int

// The zero Content is Unscanned, so that a forgotten read is never clean.
const (
	Unscanned Content = iota // too large, or not fetched
	Binary
	Text    // Hunks hold every changed line
	Planned // only the path is known: nothing is written yet
)

// LineKind is a line's role in a hunk.
type LineKind byte

// The roles, as a unified diff marks them.
const (
	Context LineKind = ' '
	Added   LineKind = '+'
	Removed LineKind = '-'
)

// Line is one line of a hunk, without its line ending.
type Line struct {
	Kind LineKind
	// Number is the line in the new file, or in the old one if it was removed.
	Number int
	Text   string
}

// Hunk is a run of changed lines with up to three lines of context.
type Hunk []Line

// Changed counts its added and removed lines.
func (h Hunk) Changed() int {
	changed := 0
	for _, line := range h {
		if line.Kind != Context {
			changed++
		}
	}
	return changed
}

// Side is the places in a hunk of the old file's lines, or of the new one's.
type Side []int

// Sides returns the old side, unless it is all context, and then the new one.
func (h Hunk) Sides() []Side {
	var before, after Side
	for i, line := range h {
		if line.Kind != Added {
			before = append(before, i)
		}
		if line.Kind != Removed {
			after = append(after, i)
		}
	}
	switch {
	case len(after) == len(h):
		return []Side{after}
	case len(after) == 0:
		return []Side{before}
	default:
		return []Side{before, after}
	}
}

// Texts returns its lines.
func (s Side) Texts(h Hunk) []string {
	texts := make([]string, len(s))
	for i, at := range s {
		texts[i] = h[at].Text
	}
	return texts
}

// FileChange identifies what happened to one file, without its text.
type FileChange struct {
	Path      string    `json:"path"`
	OldPath   string    `json:"old_path,omitempty"`
	Operation Operation `json:"operation"`
	OldBlob   string    `json:"old_blob,omitempty"`
	NewBlob   string    `json:"new_blob,omitempty"`
	OldMode   FileMode  `json:"old_mode,omitempty"`
	NewMode   FileMode  `json:"new_mode,omitempty"`
	Additions int       `json:"additions,omitempty"`
	Deletions int       `json:"deletions,omitempty"`
}

// Paths returns the file's path, and for a rename its old one too.
func (f FileChange) Paths() []string {
	if f.OldPath == "" || f.OldPath == f.Path {
		return []string{f.Path}
	}
	return []string{f.Path, f.OldPath}
}

// Change is one changed file with its text, from GitHub or from local git.
type Change struct {
	FileChange
	Content Content
	Hunks   []Hunk
	// Before is the whole old file, where a verdict can depend on it and it could be read.
	Before string
}

// Lines yields the change's lines of one kind.
func (c *Change) Lines(kind LineKind) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for _, hunk := range c.Hunks {
			for _, line := range hunk {
				if line.Kind == kind && !yield(line) {
					return
				}
			}
		}
	}
}

// Changed text past these sizes is not read, and counts as Unscanned.
const (
	MaxFileScanBytes = 8 << 20  // of one file
	MaxScanBytes     = 64 << 20 // of one pull request
)
