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

// expression is compiled only when a line holds its literals: most runs need few.
type expression struct {
	parsed   *syntax.Regexp
	compiled func() *regexp.Regexp
}

// condition is a rule's also, unless or under.
type condition func(line string) bool

// newCondition tries each alternative by itself: most then fail on a literal or at the line's start.
func newCondition(source string) condition {
	if source == "" {
		return nil
	}
	parts := sync.OnceValue(func() []expression {
		whole, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			panic(fmt.Errorf("read a built-in rule: %w", err))
		}
		each := []*syntax.Regexp{whole}
		if whole.Op == syntax.OpAlternate {
			each = whole.Sub
		}
		var found []expression
		for _, part := range each {
			found = append(found, expression{part, lazy.Regexp(part.String())})
		}
		return found
	})
	return func(line string) bool {
		return slices.ContainsFunc(parts(), func(e expression) bool { return holdsLiterals(line, e.parsed) && e.compiled().MatchString(line) })
	}
}

// search is one expression of a rule, or with no expression, its words.
type search struct {
	expression

	rule *Rule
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
	expand := func(source string) string { return terms.Replace(alternatives(source)) }
	rule.Group, rule.files = g, strings.Fields(rule.Files)
	rule.also, rule.unless, rule.under = newCondition(expand(rule.Also)), newCondition(expand(rule.Unless)), newCondition(expand(rule.Under))
	g.searches = append(g.searches, &search{rule: rule, texts: strings.Fields(rule.Words)})
	for source := range strings.Lines(rule.Match) {
		parsed, err := syntax.Parse(expand(source), syntax.Perl)
		if err != nil {
			return err
		}
		texts := literalsOf(parsed).texts
		if shortest(texts) < commonLength && rule.Also != "" {
			also, err := syntax.Parse(expand(rule.Also), syntax.Perl)
			if err != nil {
				return err
			}
			texts = literalsOf(also).texts
		}
		g.searches = append(g.searches, &search{rule: rule, expression: expression{parsed, lazy.Regexp(expand(source))}, texts: texts})
	}
	return nil
}

// alternatives joins expressions that are written one a line.
func alternatives(lines string) string {
	return strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "|")
}
