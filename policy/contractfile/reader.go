package contractfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/policy"
)

// maxProblems keeps a file that is no contract at all from filling the screen.
const maxProblems = 50

// fewKeys is how many keys a suggestion lists unasked.
const fewKeys = 8

// value is a YAML node being read as part of a contract. A method that finds the
// wrong thing records a problem and returns a zero, so one pass finds every mistake.
type value struct {
	node     *yaml.Node
	key      string // the nearest key above, for messages
	problems *[]policy.Problem
}

// keyReaders says how to read each key that a mapping may have.
type keyReaders map[string]func(value)

// yamlEntry is one key of a mapping with its value.
type yamlEntry struct{ name, value value }

func (v value) at(node *yaml.Node, key string) value {
	if node.Alias != nil {
		node = node.Alias
	}
	return value{node, key, v.problems}
}

// refuse records a problem, unless the same place already has one.
func (v value) refuse(message, suggestion string) {
	samePlace := func(p policy.Problem) bool { return p.Line == v.node.Line && p.Column == v.node.Column }
	if !v.full() && !slices.ContainsFunc(*v.problems, samePlace) {
		*v.problems = append(*v.problems, policy.Problem{Line: v.node.Line, Column: v.node.Column, Message: policy.Redact(message), Suggestion: policy.Redact(suggestion)})
	}
}

func (v value) full() bool { return len(*v.problems) >= maxProblems }

func (v value) refuseType(want, suggestion string) {
	found := policy.Quote(v.node.Value)
	switch {
	case v.node.Kind == yaml.MappingNode:
		found = "a mapping"
	case v.node.Kind == yaml.SequenceNode:
		found = "a list"
	case isNull(v.node):
		found = "nothing"
	}
	v.refuse(fmt.Sprintf("%s takes %s, but has %s", v.key, want, found), suggestion)
}

func (v value) isScalar() bool { return v.node.Kind == yaml.ScalarNode && !isNull(v.node) }

// entries returns a mapping's keys in order, followed by those it merges in with <<.
func (v value) entries() []yamlEntry {
	if v.node.Kind != yaml.MappingNode {
		if !isNull(v.node) {
			v.refuseType("keys with values", "write each as key: value, with a space after the colon")
		}
		return nil
	}
	var entries, merged []yamlEntry
	lines := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		name := v.at(pair[0], v.key)
		entry := yamlEntry{name, v.at(pair[1], name.node.Value)}
		if line, seen := lines[name.node.Value]; seen {
			name.refuse(fmt.Sprintf("duplicate key %s", policy.Quote(name.node.Value)),
				fmt.Sprintf("merge it into the one on line %d", line))
			continue
		}
		lines[name.node.Value] = name.node.Line
		switch {
		case name.node.ShortTag() != "!!merge":
			entries = append(entries, entry)
		case entry.value.node.Kind == yaml.SequenceNode:
			merged = slices.Concat(listOf(entry.value, value.entries)...)
		default:
			merged = entry.value.entries()
		}
	}
	for _, entry := range merged {
		if _, seen := lines[entry.value.key]; !seen {
			lines[entry.value.key] = entry.name.node.Line
			entries = append(entries, entry)
		}
	}
	return entries
}

// mapping reads each key with its reader, and refuses unknown keys and missing required ones.
func (v value) mapping(readers keyReaders, required ...string) {
	before := len(*v.problems)
	if v.node.Kind != yaml.MappingNode && !isNull(v.node) && len(readers) <= fewKeys {
		v.refuseType("keys with values", "write each as key: value, with a space after the colon; its keys are "+
			strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
	}
	for _, entry := range v.entries() {
		key := entry.value.key
		if read, known := readers[key]; known {
			read(entry.value)
			required = slices.DeleteFunc(required, func(name string) bool { return name == key })
		} else if !v.full() {
			entry.name.refuse(fmt.Sprintf("unknown key %s in %s", policy.Quote(key), v.key),
				suggest(key, slices.Sorted(maps.Keys(readers))))
		}
	}
	// A mistyped key is one mistake, not two.
	if len(required) > 0 && len(*v.problems) == before {
		v.refuse(fmt.Sprintf("%s needs %s", v.key, strings.Join(required, " and ")), "add "+required[0]+":")
	}
}

func (v value) items() []value {
	if v.node.Kind != yaml.SequenceNode {
		switch {
		case v.node.ShortTag() == "!!bool":
			v.refuseType("a list", fmt.Sprintf("list its entries, or write %s: [] for none", v.key))
		case v.isScalar() && !strings.HasPrefix(v.node.Value, "-"):
			v.refuseType("a list", fmt.Sprintf("write %s: [%s]", v.key, policy.Quote(v.node.Value)))
		case !isNull(v.node):
			v.refuseType("a list", `start each entry with "- "`)
		}
		return nil
	}
	items := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.at(node, v.key)
	}
	return items
}

func listOf[T any](v value, read func(value) T) []T {
	var list []T
	for _, item := range v.items() {
		list = append(list, read(item))
	}
	return list
}

// filledListOf reads a condition, which left empty would hold for everything.
func filledListOf[T any](v value, read func(value) T) []T {
	list := listOf(v, read)
	if len(list) == 0 {
		v.refuse(v.key+" is empty", "add an entry, or remove the key")
	}
	return list
}

func (v value) text() string {
	switch {
	case v.node.Style&yaml.TaggedStyle != 0 && v.node.Tag != "!!str":
		v.refuse(fmt.Sprintf("YAML reads %s as a tag", policy.Quote(v.node.Tag)),
			"a pattern cannot be negated, so use a rule's exclude; put other text in quotes")
	case !v.isScalar() || strings.TrimSpace(v.node.Value) == "":
		v.refuseType("text", `write it in quotes if it holds # { [ or ": "`)
	}
	return v.node.Value
}

// prose reads free text, which may be left blank.
func (v value) prose() string {
	if isNull(v.node) || v.isScalar() && v.node.Value == "" {
		return ""
	}
	return strings.TrimSpace(v.text())
}

func oneOf[Name ~string](v value, choices ...Name) Name {
	if !v.isScalar() {
		v.refuseType("a name", suggest("", choices))
		return ""
	}
	name := Name(v.node.Value)
	if !slices.Contains(choices, name) {
		if !v.full() {
			v.refuse(fmt.Sprintf("%s cannot be %s", v.key, policy.Quote(v.node.Value)), suggest(v.node.Value, choices))
		}
		return ""
	}
	return name
}

func (v value) flag() bool {
	var on bool
	if !v.isScalar() || v.node.Decode(&on) != nil {
		v.refuseType("true or false", fmt.Sprintf("write %s: true or %[1]s: false, without quotes", v.key))
	}
	return on
}

func (v value) count(most int) int {
	var number int
	if v.node.ShortTag() != "!!int" || v.node.Decode(&number) != nil || number < 1 || number > most {
		v.refuseType(fmt.Sprintf("a whole number from 1 to %d", most), fmt.Sprintf("write, for example, %s: 2", v.key))
	}
	return number
}

func (v value) duration() time.Duration {
	duration, err := policy.ParseDuration(v.text())
	if err != nil {
		v.refuse(err.Error(), "write a number and its unit, such as 30m, 12h or 7d")
	}
	return duration
}

func (v value) pattern() policy.Pattern {
	pattern, err := policy.ParsePattern(v.text())
	if refusal, ok := errors.AsType[*policy.PatternError](err); ok {
		v.refuse(refusal.Message(), refusal.Suggestion)
	}
	return pattern
}

// namePattern reads a pattern for MatchName or MatchBranch.
func (v value) namePattern() string {
	text := v.text()
	if strings.HasPrefix(text, "!") || strings.Contains(text, "{") && strings.Contains(text, ",") {
		v.refuse(fmt.Sprintf("pattern %s can use only * and ?", policy.Quote(text)), "list each name that should match")
	}
	return text
}

func (v value) branchPattern() string {
	text := v.namePattern()
	if name, isRef := strings.CutPrefix(text, "refs/heads/"); isRef {
		v.refuse("a branch is named without refs/heads/", "write "+policy.Quote(name))
	}
	// No branch's name has these.
	if strings.ContainsAny(text, "[^ ") {
		v.refuse(fmt.Sprintf("pattern %s can use only * and ?", policy.Quote(text)), "list each name that should match")
	}
	return text
}

// suggest names the choice that a mistyped word is closest to, or else all of them.
func suggest[Name ~string](word string, choices []Name) string {
	word = strings.ToLower(fmt.Sprintf("%.80s", word))
	closest, least := "", len(word)/3+2
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
		if distance := levenshtein.ComputeDistance(word, names[i]); distance < min(least, len(word)) {
			closest, least = names[i], distance
		}
	}
	if closest != "" {
		return fmt.Sprintf("did you mean %s?", policy.Quote(closest))
	}
	return "use one of: " + strings.Join(names, ", ")
}
