package linerule

import (
	"bytes"
	"embed"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/policy/internal/trie"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

//go:embed *.yml
var ruleFiles embed.FS

// expression compiles on first use: most runs need few, and the hook must start fast.
type expression func() *regexp.Regexp

// search is one expression of a rule, or with no expression, its words.
type search struct {
	rule       *Rule
	expression expression
	parsed     *syntax.Regexp
	// texts are the words, or the literals of which each match holds one.
	texts []string
}

// ruleSet finds the searches worth running on a line by their texts. Running
// every expression on every line would be a hundred times slower.
type ruleSet struct {
	groups     []*Group
	byText     trie.Trie[*search]
	everywhere []*search // they need no text
}

// Groups returns all the rules, those that name a topic most exactly first.
func Groups() []*Group { return builtIn().groups }

var builtIn = sync.OnceValue(func() *ruleSet {
	names := []string{"guards.yml", "dangers.yml", "supply_chain.yml", "sensitive.yml"}
	groups := make([][]*Group, len(names))
	// The files are read at once, as this is most of the time that a hook takes.
	var readers sync.WaitGroup
	for i, name := range names {
		readers.Go(func() {
			var err error
			if groups[i], err = load(name); err != nil {
				panic(fmt.Errorf("read the built-in rules of %s: %w", name, err))
			}
		})
	}
	readers.Wait()
	set := &ruleSet{groups: slices.Concat(groups...)}
	for _, group := range set.groups {
		for _, s := range group.searches {
			set.add(s)
		}
	}
	return set
})

func (set *ruleSet) add(s *search) {
	if slices.Contains(s.texts, "") {
		set.everywhere = append(set.everywhere, s)
		return
	}
	for _, text := range s.texts {
		set.byText.Add(text, s)
	}
}

func load(name string) ([]*Group, error) {
	text, err := ruleFiles.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var file struct {
		Terms  map[string]string
		Groups []*Group
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return nil, err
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
			if err := group.add(rule, terms); err != nil {
				return nil, err
			}
		}
	}
	return file.Groups, nil
}

func (g *Group) add(rule *Rule, terms *strings.Replacer) error {
	compile := func(source string) expression {
		if source == "" {
			return nil
		}
		return lazy.Regexp(terms.Replace(alternatives(source)))
	}
	parse := func(source string) (*syntax.Regexp, error) {
		return syntax.Parse(terms.Replace(alternatives(source)), syntax.Perl)
	}
	rule.Group, rule.files = g, strings.Fields(rule.Files)
	rule.also, rule.unless, rule.under = compile(rule.Also), compile(rule.Unless), compile(rule.Under)
	g.searches = append(g.searches, &search{rule: rule, texts: strings.Fields(rule.Words)})
	for source := range strings.Lines(rule.Match) {
		parsed, err := parse(source)
		if err != nil {
			return err
		}
		texts := literalsOf(parsed).texts
		if shortest(texts) < commonLength && rule.Also != "" {
			also, err := parse(rule.Also)
			if err != nil {
				return err
			}
			texts = literalsOf(also).texts
		}
		g.searches = append(g.searches, &search{rule: rule, expression: compile(source), parsed: parsed, texts: texts})
	}
	return nil
}

// alternatives joins expressions that are written one a line.
func alternatives(lines string) string {
	return strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "|")
}
