package secrets

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/approval-gate/approval-gate/policy/internal/trie"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

const (
	// genericRule is gitleaks' guess from a name such as "key" and a random value.
	genericRule    = "generic-api-key"
	privateKeyRule = "private-key"
	// addressRule is ours: the password in an address such as a database's.
	addressRule     = "password-in-url"
	addressPassword = `://[^\s:/@"']*:([^\s/@"']+)@`
)

// namePrefix opens the rules of the form NAME = VALUE. It makes them some twenty
// times slower and decides nothing, so it is cut off.
const namePrefix = `[\w.-]{0,50}?`

// pattern is a regular expression that is compiled when first needed: compiling
// all of gitleaks' takes longer than a whole run of the hook may.
type pattern func() *regexp.Regexp

// UnmarshalText reads a pattern from gitleaks' TOML.
func (p *pattern) UnmarshalText(source []byte) error {
	*p = lazy.Regexp(string(source))
	return nil
}

func anyMatches(patterns []pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p().MatchString(text) })
}

type allowlist struct {
	Condition   string
	RegexTarget string
	Paths       []pattern
	Regexes     []pattern
	Stopwords   []string

	// Most runs meet nothing that could be a secret, and need no index.
	indexOnce sync.Once
	index     trie.Trie[string]
}

func (a *allowlist) stopwords() *trie.Trie[string] {
	a.indexOnce.Do(func() {
		for _, word := range a.Stopwords {
			a.index.Add(word, word)
		}
	})
	return &a.index
}

type rule struct {
	ID          string
	Regex       string
	Path        pattern
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []*allowlist

	pattern    pattern
	assignment bool // of the form NAME = VALUE
}

type ruleSet struct {
	Allowlist allowlist
	Rules     []*rule

	// structural rules find secrets that need not look random, or span lines.
	structural []*rule
	// byKeyword has the other rules.
	byKeyword trie.Trie[*rule]
}

// gitleaks/README.md says where the rules come from, and how to update them.
//
//go:embed gitleaks/gitleaks.toml
var gitleaksTOML []byte

var gitleaksRules = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{}
	if err := toml.Unmarshal(gitleaksTOML, set); err != nil {
		panic(fmt.Errorf("read the rules of gitleaks: %w", err))
	}
	set.Rules = slices.DeleteFunc(set.Rules, func(r *rule) bool { return r.Regex == "" })
	set.Rules = append(set.Rules, &rule{ID: addressRule, Regex: addressPassword, Keywords: []string{"://"}})
	for _, r := range set.Rules {
		r.assignment = strings.Contains(r.Regex, namePrefix)
		r.pattern = lazy.Regexp(strings.ReplaceAll(r.Regex, namePrefix, ""))
		if r.isStructural() {
			set.structural = append(set.structural, r)
			continue
		}
		for _, text := range r.Keywords {
			set.byKeyword.Add(strings.ToLower(text), r)
		}
	}
	return set
})

// prefixedValue finds a rule's value that starts with a fixed text, as in (sk-…).
var prefixedValue = lazy.Regexp(`\{0,5\}\(\w[\w\\.-]{2}`)

// isGuess reports whether a match rests on the name before it, and not on the value's own format.
func (r *rule) isGuess(value string) bool {
	switch r.ID {
	case "curl-auth-header", "curl-auth-user", "hashicorp-tf-password":
		return true
	case "sourcegraph-access-token": // it takes any commit id too
		return !strings.HasPrefix(value, "sgp_")
	}
	return r.assignment && !prefixedValue().MatchString(r.Regex)
}

func (r *rule) isStructural() bool {
	return r.Path != nil || r.ID == privateKeyRule || r.ID == addressRule || r.ID == "jwt-base64" || r.ID == "microsoft-teams-webhook" ||
		strings.HasPrefix(r.ID, "curl-") || strings.HasPrefix(r.ID, "sidekiq-")
}
