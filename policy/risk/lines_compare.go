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

// comparison is what the line rules find in one file.
type comparison struct {
	lineReader

	removed, added []*match
	// before and after are the lines of each hunk. They are dropped if no rule matches any.
	before, after [][]*codeLine
	// removesCode says of each hunk whether it removes more than comments.
	removesCode []bool
	matches     bool
	// unread is the first added line of code that is too long for the rules.
	unread *codeLine
}

// compareLines reads a renamed file under the path that more rules read.
func compareLines(change *policy.Change) *comparison {
	c := &comparison{lineReader: newLineReader(change.Path)}
	if change.OldPath != "" {
		byRules := []linerule.Place{linerule.Docs, linerule.Tests, linerule.Manifests, linerule.Code, linerule.Migrations}
		if old := newLineReader(change.OldPath); slices.Index(byRules, old.place) > slices.Index(byRules, c.place) {
			c.lineReader = old
		}
	}
	if c.place == "" {
		return c
	}
	for i, hunk := range change.Hunks {
		c.add(i, hunk)
	}
	if !c.matches {
		c.before, c.after = nil, nil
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

func (c *comparison) add(number int, hunk policy.Hunk) {
	before, after := c.read(hunk)
	c.before, c.after = append(c.before, before), append(c.after, after)
	c.removesCode = append(c.removesCode, slices.ContainsFunc(before, func(line *codeLine) bool { return line.isChanged() && line.code != "" }))
	for _, line := range slices.Concat(before, after) {
		c.matches = c.matches || len(line.hits) > 0
		if c.unread == nil && line.tooLong && line.Kind == policy.Added && c.kind.Is(pathkind.Source|pathkind.Script) && c.place == linerule.Code {
			c.unread = line
		}
		for _, hit := range line.hits {
			switch found := (&match{Hit: hit, line: line, hunk: number}); line.Kind {
			case policy.Removed:
				c.removed = append(c.removed, found)
			case policy.Added:
				c.added = append(c.added, found)
			case policy.Context:
			}
		}
	}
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
	return c.place != linerule.Tests && c.place != linerule.Docs && !c.kind.Is(pathkind.Sample) &&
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
