// Package linerule holds the rules that judge one line of code: guards,
// dangerous constructs, sources of code, and sensitive words. The rules are the
// YAML files of this directory, and README.md gives their format.
package linerule

import (
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/internal/trie"
)

// Trigger is what must happen to a matching line for its rule to fire.
type Trigger string

// The triggers.
const (
	Removed Trigger = "removed" // the file has fewer such lines than before
	Added   Trigger = "added"   // it has more
	New     Trigger = "new"     // the matched text was not in the file's hunks before
	Changed Trigger = "changed" // any such line is added or removed
)

// Place is a kind of text that a rule reads.
type Place string

// The places.
const (
	Code       Place = "code"       // source, scripts, templates and configuration
	Migrations Place = "migrations" // and other SQL; rules for Code apply there too
	Manifests  Place = "manifests"  // and lock files
	Tests      Place = "tests"
	Docs       Place = "docs"
	Comments   Place = "comments" // of code
	Messages   Place = "messages" // lines of code, with their sentences for people left in
)

// Group is what the rules about one topic share.
type Group struct {
	Detector policy.RuleName
	When     Trigger
	// Topic names what is found. Each has a sentence in templates.
	Topic string
	In    []Place
	Rules []*Rule

	searches []*search
}

// Rule is one way to write a group's topic.
type Rule struct {
	*Group `yaml:"-"`

	Match, Words, Also, Unless, Under, Files, Swaps string

	Example  string
	NearMiss string `yaml:"near_miss"`

	also, unless, under condition
	files               []string
}

// Hit is a rule matching a line.
type Hit struct {
	*Rule

	// Start and End are where the match lies, widened to whole names.
	Start, End int
}

// File matches the lines of one file.
type File struct {
	name   string
	place  Place
	covers map[*Rule]bool
}

// NewFile returns the matcher for a file at a path.
func NewFile(file string, place Place) *File {
	return &File{name: strings.ToLower(path.Base(file)), place: place, covers: map[*Rule]bool{}}
}

// Match returns the hits on a line. The line and those that enclose it are in normal form.
func (f *File) Match(line string, enclosing []string) []Hit {
	var hits []Hit
	add := func(rule *Rule, start, end int) {
		hit := Hit{Rule: rule}
		hit.Start, hit.End = wholeNames(line, start, end)
		if !slices.ContainsFunc(hits, hit.overlaps) && rule.holdsOn(line, enclosing) {
			hits = append(hits, hit)
		}
	}
	tried := make([]*search, 0, 16)
	try := func(s *search, text trie.Span) {
		switch {
		case !f.isCoveredBy(s.rule):
		case s.parsed == nil:
			if end, ok := wordEnd(line, text.Start, text.End); ok {
				add(s.rule, text.Start, end)
			}
		case !slices.Contains(tried, s):
			if tried = append(tried, s); holdsLiterals(line, s.parsed) {
				for _, span := range s.compiled().FindAllStringIndex(line, -1) {
					add(s.rule, span[0], span[1])
				}
			}
		}
	}
	for text, s := range builtIn().byText.Find(line) {
		try(s, text)
	}
	for _, s := range builtIn().everywhere {
		try(s, trie.Span{})
	}
	return hits
}

func (h Hit) overlaps(other Hit) bool {
	return h.Group == other.Group && h.Start < other.End && other.Start < h.End
}

func (f *File) isCoveredBy(rule *Rule) bool {
	in := rule.In
	if !slices.Contains(in, f.place) && (f.place != Migrations || !slices.Contains(in, Code)) {
		return false
	}
	if len(rule.files) == 0 {
		return true
	}
	covers, known := f.covers[rule]
	if !known {
		covers = slices.ContainsFunc(rule.files, func(pattern string) bool {
			matches, _ := path.Match(pattern, f.name) // a malformed pattern fails its rule's example
			return matches
		})
		f.covers[rule] = covers
	}
	return covers
}

func (r *Rule) holdsOn(line string, enclosing []string) bool {
	return (r.also == nil || r.also(line)) &&
		(r.unless == nil || !r.unless(line)) &&
		(r.under == nil || slices.ContainsFunc(enclosing, r.under))
}

// wordEnd reports whether line[start:end] is a whole word or the start of its plural.
func wordEnd(line string, start, end int) (int, bool) {
	if end < len(line) && line[end] == 's' {
		end++
	}
	return end, (start == 0 || !isAlphanumeric(line[start-1])) && (end == len(line) || !isAlphanumeric(line[end]))
}

func wholeNames(line string, start, end int) (from, to int) {
	for start > 0 && start < len(line) && isNameByte(line[start]) && isNameByte(line[start-1]) {
		start--
	}
	for end > 0 && end < len(line) && isNameByte(line[end-1]) && isNameByte(line[end]) {
		end++
	}
	return start, end
}
