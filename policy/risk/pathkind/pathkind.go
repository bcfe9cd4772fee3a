// Package pathkind tells from a path alone what kind of file it is: a test,
// prose, a migration, sign-in code. The conventions are in conventions.yml.
package pathkind

import (
	_ "embed"
	"fmt"
	"path"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// Kind is a set of the kinds below. A file can be of several.
type Kind uint64

// The kinds. Each is a key of conventions.yml.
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

// clause holds when the path is on every wanted list and on no unwanted one.
type clause struct {
	kind             Kind
	wanted, unwanted lists
}

// nesting ties a clause's not_under list to its dirs list.
type nesting struct{ outer, inner lists }

type conventions struct {
	clauses                 []clause
	nestings                []nesting
	names, dirs, top, words index
	listCount               int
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

func (c *conventions) addClause(kind Kind, keys map[string]string) error {
	indexes := map[string]*index{
		"names": &c.names, "dirs": &c.dirs, "under": &c.dirs, "top": &c.top, "words": &c.words, "also": &c.words,
	}
	added, listOf := clause{kind: kind}, map[string]lists{}
	for key, entries := range keys {
		field, negated := strings.CutPrefix(key, "not_")
		if indexes[field] == nil {
			return fmt.Errorf("unknown key %q", key)
		}
		if c.listCount == maxLists {
			return fmt.Errorf("more than %d lists", maxLists)
		}
		list := oneList(c.listCount)
		c.listCount++
		indexes[field].add(entries, list)
		listOf[key] = list
		if negated {
			added.unwanted.add(list)
		} else {
			added.wanted.add(list)
		}
	}
	if outer, given := listOf["not_under"]; given {
		c.nestings = append(c.nestings, nesting{outer: outer, inner: listOf["dirs"]})
	}
	c.clauses = append(c.clauses, added)
	return nil
}

func (c *conventions) kindsOf(file string) Kind {
	var found lists
	lower := strings.ToLower(file)
	dirs, name := path.Split(lower)
	c.names.find(name, &found)
	for previous, start := 0, 0; start < len(dirs); {
		end := start + strings.IndexByte(dirs[start:], '/')
		var here lists
		c.dirs.find(dirs[start:end], &here)
		if start == 0 {
			c.top.find(dirs[:end], &here)
		} else {
			here.add(c.dirs.exact[dirs[previous:end]])
		}
		for i := range c.nestings {
			if nested := &c.nestings[i]; found.satisfies(&nested.inner, &lists{}) {
				here.remove(nested.outer)
			}
		}
		found.add(here)
		previous, start = start, end+1
	}
	eachWord(file, func(word []byte) { found.add(c.words.exact[string(word)]) })

	var kinds Kind
	for i := range c.clauses {
		if clause := &c.clauses[i]; found.satisfies(&clause.wanted, &clause.unwanted) {
			kinds |= clause.kind
		}
	}
	return kinds
}
