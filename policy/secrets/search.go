package secrets

import (
	"slices"
	"strings"
)

const (
	keywordReach = 100 // how far before a value its keyword may stand
	nameReach    = 50  // how far before its keyword a name may start
	lineReach    = 500 // how much of a long line an allowlist sees, on each side
	// A keyword as short as "ey" or "sk" is in most text. Its rules all want a long token.
	shortKeyword = 3
	longToken    = 20
)

// search is one pass over one text.
type search struct {
	rules             *ruleSet
	path, text, lower string
	found             []Match
	tried             []*rule
}

// tryAround tries the rules whose keywords are in or before an opaque run.
func (s *search) tryAround(start, end int) {
	from := max(0, start-keywordReach)
	to := min(len(s.text), end+len(`\n`))
	assigned := strings.ContainsAny(s.text[max(0, start-len(`:= "'  `)):end], "=>:|,")
	generic := assigned && s.isWholeValue(start, end) && couldBeGeneric(s.text[start:end])
	s.tried = s.tried[:0]
	for keyword, r := range s.rules.byKeyword.Find(s.lower[from:end]) {
		at, length := from+keyword.Start, keyword.End-keyword.Start
		switch {
		case slices.Contains(s.tried, r), r.assignment && !assigned:
		case r.ID == genericRule:
			if generic && s.assigns(at+length, start, end) {
				s.try(r, at, to)
			}
		case r.assignment || length > shortKeyword || at >= start && end-at >= longToken:
			s.try(r, from, to)
		}
	}
}

// isWholeValue tells a value from the start of a call or an expression.
func (s *search) isWholeValue(start, end int) bool {
	return end == len(s.text) || isQuoteOrSpace(s.text[end]) || s.text[end] == ';' || strings.Contains(s.text[start:end], `\`)
}

// assigns reports whether the name that goes on at an offset is given the run as
// its value. It is what the generic rule asks, far more cheaply.
func (s *search) assigns(at, start, end int) bool {
	const restOfName, restOfOperator = 23, 9
	for limit := min(end, at+restOfName); at < limit && (isNameByte(s.text[at]) || isQuoteOrSpace(s.text[at])); {
		at++
	}
	return at < end && at >= start-restOfOperator && strings.IndexByte("=>:|?,", s.text[at]) >= 0 && s.text[max(start, at)] != '/'
}

// try records what the rule finds in text[from:to].
func (s *search) try(r *rule, from, to int) {
	s.tried = append(s.tried, r)
	for _, groups := range r.pattern().FindAllStringSubmatchIndex(s.text[from:to], -1) {
		start, end := valueOf(groups, r.SecretGroup)
		if r.ID == "jwt-base64" || r.ID == "microsoft-teams-webhook" {
			start, end = groups[0], groups[1] // their groups are parts of the value
		}
		start, end = from+start, from+end
		cutShort := end == to && to < len(s.text)
		if cutShort || r.Entropy > 0 && entropy(s.text[start:end]) <= r.Entropy {
			continue
		}
		matchStart := from + groups[0]
		for limit := max(0, matchStart-nameReach); r.assignment && matchStart > limit && isNameByte(s.text[matchStart-1]); {
			matchStart--
		}
		c := candidate{value: s.text[start:end], match: s.text[matchStart : from+groups[1]], line: s.lineAround(start, end)}
		if !s.isHarmless(r, c) && !s.isStandIn(r, start, end) {
			s.found = append(s.found, Match{Kind: r.ID, Start: start, End: end, IsGuess: r.isGuess(c.value) || r.ID == addressRule && isLocalPassword(c.value, c.line)})
		}
	}
}

// valueOf picks the given group, else the first that holds text, else the match.
func valueOf(groups []int, group int) (start, end int) {
	for i := max(group, 1); 2*i < len(groups); i++ {
		if groups[2*i] < groups[2*i+1] {
			return groups[2*i], groups[2*i+1]
		}
	}
	return groups[0], groups[1]
}

func (s *search) lineAround(start, end int) string {
	from := max(0, start-lineReach)
	from += strings.LastIndexByte(s.text[from:start], '\n') + 1
	rest, _, _ := strings.Cut(s.text[end:min(len(s.text), end+lineReach)], "\n")
	return s.text[from : end+len(rest)]
}

// isStandIn reports whether a match only shows where a secret goes, as manuals
// and the code that parses keys do.
func (s *search) isStandIn(r *rule, start, end int) bool {
	value := s.text[start:end]
	switch r.ID {
	case privateKeyRule:
		// The match can end at the header of a real key, whose body then follows it.
		return !keyBody().MatchString(s.text[start:min(len(s.text), end+lineReach)])
	case addressRule:
		return !looksRandom(value) && !isPassword(value)
	case genericRule:
		if isPublicValue(value) {
			return true
		}
	}
	return !looksRandom(value) && containsAny(strings.ToLower(value), "your_", "your-", "_here", "-here", "placeholder")
}

// candidate is a match, in the three widths that an allowlist can ask for.
type candidate struct{ value, match, line string }

func (s *search) isHarmless(r *rule, c candidate) bool {
	global := &s.rules.Allowlist
	if global.hasStopword(c.value) ||
		slices.ContainsFunc(r.Allowlists, func(list *allowlist) bool { return list.allows(s.path, c) }) {
		return true
	}
	// gitleaks skips lock files, images and vendored code whole. They are full of
	// hashes, so the guess is dropped there, but a provider's token still counts.
	if r.ID == genericRule && (isMemberAccess(c.value) || anyMatches(global.Paths, s.path)) {
		return true
	}
	// A placeholder must be the whole value: one pattern would pass any token with "false" in it.
	return slices.ContainsFunc(global.Regexes, func(p pattern) bool { return p().FindString(c.value) == c.value })
}

func (a *allowlist) allows(path string, c candidate) bool {
	if a.Condition == "AND" && !anyMatches(a.Paths, path) {
		return false
	}
	target := c.value
	switch a.RegexTarget {
	case "match":
		target = c.match
	case "line":
		target = c.line
	}
	return a.hasStopword(c.value) || anyMatches(a.Regexes, target)
}

// hasStopword reports whether a value is made of words. A short word turns up in
// a random value by chance, and does not count there.
func (a *allowlist) hasStopword(value string) bool {
	shortest := 0
	if looksRandom(value) {
		shortest = len("sample")
	}
	for _, word := range a.stopwords().Find(strings.ToLower(value)) {
		if len(word) >= shortest {
			return true
		}
	}
	return false
}
