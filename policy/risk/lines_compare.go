package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// This file pairs what line rules find before a change with what they find
// after it, to tell what was removed or added from what only moved.

// match is a line rule's hit on a changed line.
type match struct {
	linerule.Hit

	line *codeLine
	hunk int
	// twin is the same thing on the other side of the change, if it is there.
	twin *match
	// elsewhere says that the twin is in another file.
	elsewhere bool
}

func (m *match) text() string { return m.line.code[m.Start:m.End] }

func (m *match) isAloneInFile() bool { return m.twin == nil || m.elsewhere }

// wholeLine leaves out the mark that a line gains when another is put after it.
func (m *match) wholeLine() string { return strings.TrimRight(m.line.code, ",;") }

// comparedHunk is both sides of a hunk.
type comparedHunk struct {
	before, after []*codeLine
	// removesCode says that it removes more than comments.
	removesCode bool
}

// comparison is what the line rules find in one file.
type comparison struct {
	*policy.Change

	reader         lineReader
	hunks          []comparedHunk
	removed, added []*match
}

// compareLines reads a renamed file under the path that more rules read.
func compareLines(change *policy.Change) *comparison {
	c := &comparison{Change: change, reader: newLineReader(change.Path)}
	if change.OldPath != "" {
		byRules := []linerule.Place{linerule.Docs, linerule.Tests, linerule.Manifests, linerule.Code, linerule.Migrations}
		if old := newLineReader(change.OldPath); slices.Index(byRules, old.place) > slices.Index(byRules, c.reader.place) {
			c.reader = old
		}
	}
	if c.reader.place == "" {
		return c
	}
	for i, hunk := range change.Hunks {
		before, after := c.reader.read(hunk)
		removesCode := slices.ContainsFunc(before, func(line *codeLine) bool { return line.isChanged() && line.code != "" })
		c.hunks = append(c.hunks, comparedHunk{before, after, removesCode})
		c.removed, c.added = append(c.removed, matchesOn(before, i)...), append(c.added, matchesOn(after, i)...)
	}
	type inHunk struct {
		group *linerule.Group
		hunk  int
		text  string
	}
	pair(c.removed, c.added, func(m *match) inHunk { return inHunk{m.Group, 0, m.wholeLine() + "\n" + m.text()} })
	pair(c.removed, c.added, func(m *match) inHunk { return inHunk{m.Group, m.hunk, withArguments(m)} })
	pair(c.removed, c.added, func(m *match) inHunk { return inHunk{m.Group, m.hunk, m.text()} })
	pair(c.removed, c.added, func(m *match) inHunk { return inHunk{m.Group, 0, m.text()} })
	// What is left is paired with whatever of its topic took its place.
	pair(c.removed, c.added, func(m *match) inHunk { return inHunk{m.Group, m.hunk, ""} })
	return c
}

// matchesOn returns the hits on the changed lines of one side of a hunk.
func matchesOn(lines []*codeLine, hunk int) []*match {
	var matches []*match
	for _, line := range lines {
		for _, hit := range line.hits {
			if line.isChanged() {
				matches = append(matches, &match{Hit: hit, line: line, hunk: hunk})
			}
		}
	}
	return matches
}

// pair makes twins of matches that have none yet and have the same key. It returns the removed ones that it paired.
func pair[Key comparable](removed, added []*match, key func(*match) Key) (paired []*match) {
	if len(removed) == 0 || len(added) == 0 {
		return nil
	}
	waiting := map[Key][]*match{}
	for _, m := range added {
		if m.twin == nil {
			waiting[key(m)] = append(waiting[key(m)], m)
		}
	}
	for _, m := range removed {
		if twins := waiting[key(m)]; m.twin == nil && len(twins) > 0 {
			m.twin, twins[0].twin, waiting[key(m)] = twins[0], m, twins[1:]
			paired = append(paired, m)
		}
	}
	return paired
}

func (m *match) isMovable() bool {
	return m.twin == nil && m.Detector != policy.RuleSensitive && m.Detector != policy.RuleLicense
}

// hasMovable reports whether the file has a match whose twin may be in another file.
// A guard that turns up in a test, in prose or in an example has not moved.
func (c *comparison) hasMovable() bool {
	return c.reader.place != linerule.Tests && c.reader.place != linerule.Docs && !c.reader.kind.Is(pathkind.Sample) &&
		(slices.ContainsFunc(c.removed, (*match).isMovable) || slices.ContainsFunc(c.added, (*match).isMovable))
}

// pairAcrossFiles finds what moved from one file of a pull request to another. Some files may be nil.
func pairAcrossFiles(files []*comparison) {
	var removed, added []*match
	for _, file := range files {
		if file != nil {
			removed, added = append(removed, file.removed...), append(added, file.added...)
		}
	}
	removed = slices.DeleteFunc(removed, func(m *match) bool { return !m.isMovable() })
	type anywhere struct {
		group *linerule.Group
		text  string
	}
	for _, m := range pair(removed, added, func(m *match) anywhere {
		if m.When == linerule.Removed {
			return anywhere{m.Group, m.text()} // its variables may be named anew
		}
		return anywhere{m.Group, m.wholeLine()}
	}) {
		m.elsewhere, m.twin.elsewhere = true, true
	}
}
