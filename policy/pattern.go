package policy

import (
	"fmt"
	"slices"
	"strings"
)

// Pattern is a path pattern in CODEOWNERS syntax. The zero Pattern matches nothing.
type Pattern struct {
	text string
	// literal occurs in every path that matches, so most paths skip the matcher.
	literal string
	matcher matcher
}

// PatternError says why a pattern cannot mean what its writer thought.
type PatternError struct {
	Pattern    string
	Reason     string
	Suggestion string
}

func (e *PatternError) Error() string {
	return fmt.Sprintf("%s; %s", e.Message(), e.Suggestion)
}

// Message is the error without its suggestion.
func (e *PatternError) Message() string {
	return fmt.Sprintf("pattern %s %s", Quote(e.Pattern), e.Reason)
}

// ParsePattern reads a pattern. It refuses what GitHub refuses in CODEOWNERS, and
// also what GitHub would take literally and so never match. The error is a *PatternError.
func ParsePattern(text string) (Pattern, error) {
	if err := CheckPatternSyntax(text); err != nil {
		return Pattern{}, err
	}
	if err := checkPatternIntent(text); err != nil {
		return Pattern{}, err
	}
	symbols, reach := compilePattern(nil, text)
	pattern := Pattern{text: text, literal: longestLiteral(symbols)}
	pattern.matcher.add(symbols, reach, 1)
	return pattern, nil
}

// Match reports whether the pattern covers a file, given by its path from the root.
func (p Pattern) Match(path string) bool {
	return strings.Contains(path, p.literal) && p.matcher.match(path) != 0
}

// String returns the pattern as written.
func (p Pattern) String() string { return p.text }

// PatternList holds the patterns of a CODEOWNERS file, and matches a path against all at once.
type PatternList struct {
	matcher matcher
	symbols []symbol // reused by Add
	size    int32
}

// Add appends a pattern that CheckPatternSyntax accepts.
func (l *PatternList) Add(text string) {
	var covers reach
	l.symbols, covers = compilePattern(l.symbols[:0], text)
	l.size++
	l.matcher.add(l.symbols, covers, l.size)
}

// LastMatch returns the index of the last pattern that covers a file, or -1.
func (l *PatternList) LastMatch(path string) int { return int(l.matcher.match(path)) - 1 }

// MatchName reports whether a CI check's name fits a pattern, in which
// * stands for any text, slashes included, and ? for one character.
func MatchName(pattern, name string) bool {
	// A name is matched as a path of one segment.
	flatten := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	var names matcher
	names.add(appendSegment(nil, flatten(pattern)), reachSelf, 1)
	return names.match(flatten(name)) != 0
}

// MatchBranch reports whether a branch fits a pattern. As in GitHub's protection
// rules, * stops at a slash, so it covers no branch that those leave open.
func MatchBranch(pattern, branch string) bool {
	symbols, _ := compilePattern(nil, "/"+pattern)
	covers := reachSelf
	if pattern == "**" || strings.HasSuffix(pattern, "/**") {
		covers |= reachBelow
	}
	var branches matcher
	branches.add(symbols, covers, 1)
	return branches.match(branch) != 0
}

// compilePattern appends the symbols of a pattern whose syntax is valid.
func compilePattern(symbols []symbol, text string) ([]symbol, reach) {
	body, isDirectory := strings.CutSuffix(text, "/")
	if body == "" {
		return symbols, 0
	}
	if !strings.Contains(body, "/") {
		symbols = append(symbols, anyDirectories)
	}
	var segment string
	for segment = range strings.SplitSeq(strings.TrimPrefix(body, "/"), "/") {
		if segment == "**" {
			symbols = appendRepeat(symbols, anyDirectories)
		} else {
			symbols = appendSegment(symbols, segment)
		}
	}
	switch {
	case isDirectory, segment == "**":
		return symbols, reachBelow
	case segment == "*":
		return symbols, reachSelf // unlike git, GitHub stops docs/* at direct children
	default:
		return symbols, reachSelf | reachBelow
	}
}

func appendSegment(symbols []symbol, segment string) []symbol {
	escaped := false
	for _, char := range []byte(segment) {
		switch {
		case escaped:
			symbols, escaped = append(symbols, symbol(char)), false
		case char == '\\':
			escaped = true
		case char == '*':
			symbols = appendRepeat(symbols, anyText)
		case char == '?':
			symbols = append(symbols, anyCharacter)
		default:
			symbols = append(symbols, symbol(char))
		}
	}
	return append(symbols, separator)
}

// appendRepeat appends a repeating wildcard, of which two in a row mean one.
func appendRepeat(symbols []symbol, wildcard symbol) []symbol {
	if len(symbols) > 0 && symbols[len(symbols)-1] == wildcard {
		return symbols
	}
	return append(symbols, wildcard)
}

func longestLiteral(symbols []symbol) string {
	var longest, run []byte
	for _, next := range symbols {
		if next < 0 || next == separator {
			run = nil
		} else if run = append(run, byte(next)); len(run) > len(longest) { //nolint:gosec // not a wildcard, so a byte
			longest = run
		}
	}
	return string(longest)
}

// CheckPatternSyntax refuses what makes GitHub skip a CODEOWNERS line.
func CheckPatternSyntax(text string) *PatternError {
	switch {
	case strings.HasPrefix(text, "!"):
		return &PatternError{text, "starts with !, but patterns cannot be negated",
			"use a rule's exclude, or in CODEOWNERS a later line with no owners"}
	case strings.HasPrefix(text, `\#`):
		return &PatternError{text, `starts with \#, which does not escape #`, "write **/" + text[1:]}
	case strings.Contains(text, "***"):
		return &PatternError{text, "has three asterisks in a row", "write * within a name, or ** for any directories"}
	case IndexUnescaped(text, "[]") >= 0:
		return &PatternError{text, "has [ ], but character ranges are not supported",
			`write one pattern for each choice, or \[ and \] for brackets in a name`}
	}
	return nil
}

// checkPatternIntent refuses valid patterns that are habits from other tools.
func checkPatternIntent(text string) *PatternError {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	rooted := "/" + strings.Trim(text, "/") + "/"
	switch {
	case strings.Trim(text, "/. ") == "":
		return &PatternError{text, "matches no file", `write "*" for every file`}
	case strings.TrimSpace(text) != text:
		return &PatternError{text, "starts or ends with white space", "write " + Quote(strings.TrimSpace(text))}
	case IndexUnescaped(text, "{}") >= 0:
		return &PatternError{text, "has { }, but alternatives are not supported", suggestAlternatives(text)}
	case has(" @"):
		return &PatternError{text, "names an owner", "owners belong in CODEOWNERS"}
	case has("“", "”") || strings.HasPrefix(text, "‘"):
		return &PatternError{text, "has curly quotes", `write straight ones, " or '`}
	case has("|", "\n", ", ", ",*", "/,", "/ ", " /", " *.") || strings.HasPrefix(text, "*.") && has(" "):
		return &PatternError{text, "holds several patterns", "give each its own list entry"}
	case strings.HasPrefix(text, "^") || strings.HasSuffix(text, "$") || has(".+", `.*\.`):
		return &PatternError{text, "looks like a regular expression", "use * within a name and ** for any directories"}
	case strings.HasPrefix(text, "./"):
		return &PatternError{text, "starts with ./, which matches no file", "write " + Quote(text[1:])}
	case strings.Contains(rooted, "/./") || strings.Contains(rooted, "/../") || strings.Contains(text, "//"):
		return &PatternError{text, "has an empty, . or .. segment", "write the path from the repository's root"}
	case hasStrayBackslash(text):
		return &PatternError{text, `has a \ that escapes nothing`, "write " + Quote(strings.ReplaceAll(text, `\`, "/"))}
	case strings.Contains(text, "/**."):
		return &PatternError{text, "has ** inside a name, where it does not cross directories",
			"write " + Quote(strings.ReplaceAll(text, "/**.", "/**/*."))}
	}
	return nil
}

func suggestAlternatives(text string) string {
	before, rest, _ := strings.Cut(text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || !strings.Contains(choices, ",") {
		return `write \{ and \} for braces in a name`
	}
	first, others, _ := strings.Cut(choices, ",")
	second, _, _ := strings.Cut(others, ",")
	return fmt.Sprintf("write one pattern for each choice: %s, %s",
		Quote(before+strings.TrimSpace(first)+after), Quote(before+strings.TrimSpace(second)+after))
}

// hasStrayBackslash finds Windows separators, as in src\auth and src\*.
func hasStrayBackslash(text string) bool {
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		i++
		if i == len(text) || !strings.ContainsRune(`\*?[]{}()!# `, rune(text[i])) {
			return true
		}
		if rest := text[i:]; rest == "*" || strings.HasPrefix(rest, "**") || strings.HasPrefix(rest, "*.") {
			return true
		}
	}
	return false
}

// IndexUnescaped is strings.IndexAny, passing over what a backslash escapes.
func IndexUnescaped(text, chars string) int {
	if !strings.Contains(text, `\`) {
		return strings.IndexAny(text, chars)
	}
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return -1
}
