// Package pathkind tells from a path alone what kind of file it is: a test,
// prose, a migration, sign-in code. The conventions are in conventions.yml.
package pathkind

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// Kind is a set of the kinds below. A file can be of several.
type Kind uint64

// The kinds. Each but Catalogue is a key of conventions.yml.
const (
	Source Kind = 1 << iota
	Script
	Config
	Image
	Media
	Tasks
	Reference
	Sample
	Presentation
	Docs
	TestName
	Test
	TestSetup
	Fixture
	Dependencies
	Migration
	SQL
	Undo
	Removal
	Queries
	SchemaModel
	Auth
	KeyStore
	Payments
	PersonalData
	CI
	Deploy
	AgentRules
	MaybeAuth
	MaybePayments
	MaybeDeploy
	Guard
	License
	Text
	Catalogue
)

// Is reports whether any of the given kinds is in the set.
func (k Kind) Is(kinds Kind) bool { return k&kinds != 0 }

// Of returns the kinds of the file at a slash-separated path.
func Of(file string) Kind {
	kinds := builtIn().kindsOf(file)
	switch path.Base(file) {
	case "AGENTS.md", "CLAUDE.md", "GEMINI.md":
		// Among the docs, only the letter case tells these from a page about agents.
		kinds |= AgentRules
	}
	if file == "docs/SECURITY.md" { // and this from a page about security
		kinds |= License
	}
	if isCatalogue(file) {
		if kinds |= Catalogue; kinds.Is(Config) {
			kinds |= Presentation
		}
	}
	if kinds.Is(Source | Script | Config | Dependencies | AgentRules) {
		kinds &^= Docs | License | Text
	}
	if !kinds.Is(Test) {
		kinds &^= TestSetup
	}
	if kinds.Is(Docs | TestSetup | Dependencies | AgentRules) {
		kinds &^= Test
	}
	return kinds
}

//go:embed conventions.yml
var conventionsYAML []byte

var builtIn = sync.OnceValue(func() *conventions {
	loaded, err := load(conventionsYAML)
	if err != nil {
		panic(err)
	}
	return loaded
})

// keySet is a set of the keys that a clause can have, one bit each.
type keySet uint16

// clause holds when a path is on the lists of its wanted keys, and on none of its other lists.
type clause struct {
	kind   Kind
	wanted keySet
}

type conventions struct {
	clauses                        []clause
	names, dirs, under, top, words index
}

func load(data []byte) (*conventions, error) {
	var written map[string][]map[string]string
	if err := yaml.Unmarshal(data, &written); err != nil {
		return nil, fmt.Errorf("read path conventions: %w", err)
	}
	kinds := map[string]Kind{
		"source": Source, "script": Script, "config": Config, "image": Image, "media": Media, "tasks": Tasks,
		"reference": Reference, "sample": Sample, "presentation": Presentation, "docs": Docs,
		"test_name": TestName, "test": Test, "test_setup": TestSetup, "fixture": Fixture,
		"dependencies": Dependencies, "migration": Migration, "sql": SQL, "undo": Undo, "removal": Removal, "queries": Queries,
		"schema_model": SchemaModel, "auth": Auth, "key_store": KeyStore, "payments": Payments,
		"personal_data": PersonalData, "ci": CI, "deploy": Deploy, "agent_rules": AgentRules,
		"maybe_auth": MaybeAuth, "maybe_payments": MaybePayments, "maybe_deploy": MaybeDeploy, "guard": Guard, "license": License, "text": Text,
	}
	c := &conventions{}
	for _, x := range []*index{&c.names, &c.dirs, &c.under, &c.top, &c.words} {
		x.exact = map[string][]list{}
	}
	for name, clauses := range written {
		if kinds[name] == 0 {
			return nil, fmt.Errorf("path conventions: unknown kind %q", name)
		}
		for _, keys := range clauses {
			if err := c.addClause(kinds[name], keys); err != nil {
				return nil, fmt.Errorf("path conventions of %s: %w", name, err)
			}
		}
	}
	return c, nil
}

// dirsKey is the bit of the first key in addClause.
const dirsKey keySet = 1

func (c *conventions) addClause(kind Kind, written map[string]string) error {
	keys := []string{"dirs", "names", "top", "words", "also", "not_dirs", "not_names", "not_top", "not_words", "not_under"}
	indexes := map[string]*index{"names": &c.names, "dirs": &c.dirs, "under": &c.under, "top": &c.top, "words": &c.words, "also": &c.words}
	added := clause{kind: kind}
	for key, entries := range written {
		bit := slices.Index(keys, key)
		if bit < 0 {
			return fmt.Errorf("unknown key %q", key)
		}
		field, negated := strings.CutPrefix(key, "not_")
		if !negated {
			added.wanted |= 1 << bit
		}
		for entry := range strings.FieldsSeq(entries) {
			indexes[field].add(entry, list{len(c.clauses), 1 << bit})
		}
	}
	c.clauses = append(c.clauses, added)
	return nil
}

func (c *conventions) kindsOf(file string) Kind {
	found := make([]keySet, len(c.clauses))
	mark := func(lists []list) {
		for _, l := range lists {
			found[l.clause] |= l.key
		}
	}
	// A directory counts for not_under only above the one that dirs finds.
	markAbove := func(lists []list) {
		for _, l := range lists {
			if found[l.clause]&dirsKey == 0 {
				found[l.clause] |= l.key
			}
		}
	}
	dirs, name := path.Split(strings.ToLower(file))
	c.names.find(name, mark)
	for previous, start := 0, 0; start < len(dirs); {
		end := start + strings.IndexByte(dirs[start:], '/')
		dir, withParent := dirs[start:end], dirs[previous:end]
		c.under.find(dir, markAbove)
		markAbove(c.under.exact[withParent])
		c.dirs.find(dir, mark)
		mark(c.dirs.exact[withParent])
		if start == 0 {
			c.top.find(dir, mark)
		}
		previous, start = start, end+1
	}
	eachWord(file, func(word string) { mark(c.words.exact[word]) })

	var kinds Kind
	for i, clause := range c.clauses {
		if found[i] == clause.wanted {
			kinds |= clause.kind
		}
	}
	return kinds
}
