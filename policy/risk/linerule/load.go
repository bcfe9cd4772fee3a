package linerule

import (
	"bytes"
	"embed"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/approval-gate/approval-gate/policy/lazy"

	"gopkg.in/yaml.v3"
)

//go:embed *.yml
var ruleFiles embed.FS

// expression compiles on first use: most runs need few, and the hook must start fast.
type expression func() *regexp.Regexp

type ruleSet struct {
	groups []*Group
	index  index
}

// Groups returns all the rules, those that name a topic most exactly first.
func Groups() []*Group { return builtIn().groups }

var builtIn = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{}
	for _, name := range []string{"guards.yml", "dangers.yml", "supply_chain.yml", "sensitive.yml"} {
		if err := set.load(name); err != nil {
			panic(fmt.Errorf("read the built-in rules of %s: %w", name, err))
		}
	}
	return set
})

func (set *ruleSet) load(name string) error {
	text, err := ruleFiles.ReadFile(name)
	if err != nil {
		return err
	}
	var file struct {
		Terms  map[string]string
		Groups []*Group
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return err
	}
	var pairs []string
	for term, meaning := range file.Terms {
		pairs = append(pairs, "{"+term+"}", "(?:"+alternatives(meaning)+")")
	}
	terms := strings.NewReplacer(pairs...)
	for _, group := range file.Groups {
		if group.In == nil {
			group.In = []Place{Code}
		}
		for _, rule := range group.Rules {
			rule.Group = group
			if err := set.add(rule, terms); err != nil {
				return err
			}
		}
	}
	set.groups = append(set.groups, file.Groups...)
	return nil
}

func (set *ruleSet) add(rule *Rule, terms *strings.Replacer) error {
	compile := func(source string) expression {
		if source == "" {
			return nil
		}
		return lazy.Regexp(terms.Replace(alternatives(source)))
	}
	rule.also, rule.unless, rule.under = compile(rule.Also), compile(rule.Unless), compile(rule.Under)
	rule.files = strings.Fields(rule.Files)
	set.index.add(strings.Fields(rule.Words), &search{rule: rule})
	parse := func(source string) (*syntax.Regexp, error) {
		return syntax.Parse(terms.Replace(alternatives(source)), syntax.Perl)
	}
	for source := range strings.Lines(rule.Match) {
		parsed, err := parse(source)
		telling := parsed
		if err == nil && shortest(literalsOf(parsed).texts) < commonLength && rule.Also != "" {
			telling, err = parse(rule.Also)
		}
		if err != nil {
			return err
		}
		set.index.add(literalsOf(telling).texts, &search{rule: rule, expression: compile(source), parsed: parsed})
	}
	return nil
}

// alternatives joins expressions that are written one a line.
func alternatives(lines string) string {
	return strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "|")
}
