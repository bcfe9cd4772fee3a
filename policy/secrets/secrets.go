// Package secrets finds credentials in text, by the rules that ship with
// gitleaks. It runs them itself, so that a rule is compiled and tried only where
// one of its keywords stands by something that could be a secret.
package secrets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

// Match is where a secret's value lies in the text.
type Match struct {
	// Kind is the id of the rule.
	Kind       string
	Start, End int
	// IsGuess says that only a name and a random look mark the value, not its format.
	IsGuess bool
}

// Find returns the secrets in text from the file at path, in order. They do not
// overlap. With an empty path, the rules for every kind of file apply.
func Find(path, text string) []Match {
	s := search{rules: gitleaksRules(), path: path, text: text, lower: lowerASCII(text)}
	for _, r := range s.rules.structural {
		if containsAny(s.lower, r.Keywords...) && (r.Path == nil || path == "" || r.Path().MatchString(path)) {
			s.try(r, 0, len(text))
		}
	}
	s.findPasswords()
	for start, end := range opaqueRuns(text) {
		s.tryAround(start, end)
	}
	return merged(s.found)
}

// AllowMark is what an author puts on a line to say that it holds no secret.
const AllowMark = "gitleaks:allow"

// Mask stands where a secret was.
const Mask = "[redacted]"

// Secrets that gitleaks passes over, but that should not be shown either.
var unreported = lazy.Regexp(addressPassword +
	`|(?i)-----BEGIN[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-----((?:(?:\s|\\[nr])*[a-z0-9+/=]{16,})+)`)

// Redact replaces each secret in text with Mask.
func Redact(text string) string {
	found := Find("", text)
	if strings.Contains(text, "://") && strings.Contains(text, "@") || strings.Contains(text, "-----") {
		for _, groups := range unreported().FindAllStringSubmatchIndex(text, -1) {
			start, end := valueOf(groups, 0)
			found = append(found, Match{Start: start, End: end})
		}
	}
	if len(found) == 0 {
		return text
	}
	var redacted strings.Builder
	shown := 0
	for _, match := range merged(found) {
		redacted.WriteString(text[shown:match.Start])
		redacted.WriteString(Mask)
		shown = match.End
	}
	redacted.WriteString(text[shown:])
	return redacted.String()
}

// merged joins overlapping matches, and names each by its most telling rule.
func merged(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	joined := matches[:0]
	for _, match := range matches {
		if len(joined) == 0 || match.Start >= joined[len(joined)-1].End {
			joined = append(joined, match)
			continue
		}
		last := &joined[len(joined)-1]
		last.End = max(last.End, match.End)
		if match.certainty() > last.certainty() {
			last.Kind, last.IsGuess = match.Kind, match.IsGuess
		}
	}
	return joined
}

func (m Match) certainty() int {
	switch {
	case m.Kind == PasswordSetting:
		return 0
	case m.Kind == genericRule:
		return 1
	case m.IsGuess:
		return 2
	case m.Kind == addressRule || m.Kind == connectionRule:
		return 3
	}
	return 4 // a provider's token
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
