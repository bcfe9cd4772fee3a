package command

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// lookahead is how much of a word is compared, so that a long one is not read again and again.
const lookahead = 256

// Keyboards and autocorrect offer many dashes.
var dashes = strings.NewReplacer("_", "-", "‐", "-", "‑", "-", "–", "-", "—", "--", "―", "-", "−", "-", "ー", "-")

// fold takes out the differences of case, width and dash.
func fold(word string) string { return dashes.Replace(strings.ToLower(norm.NFKC.String(word))) }

// words reads a line from the left, folding only what it compares, so that a
// note keeps the characters it was written in.
type words struct{ rest string }

// peek returns the start of the next word.
func (w *words) peek() string {
	w.rest = strings.TrimLeftFunc(w.rest, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	return firstWord(w.rest[:min(len(w.rest), lookahead)])
}

func (w *words) take() string {
	w.peek()
	word := firstWord(w.rest)
	w.rest = w.rest[len(word):]
	return word
}

func firstWord(text string) string {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

// match consumes the start of the next word if, folded, it fits the pattern.
// A group named tail is looked at and left in place.
func (w *words) match(pattern *regexp.Regexp) []string {
	word := w.peek()
	groups := pattern.FindStringSubmatch(fold(word))
	if groups == nil {
		return nil
	}
	length := len(groups[0])
	if tail := pattern.SubexpIndex("tail"); tail > 0 {
		length -= len(groups[tail])
	}
	for _, r := range word {
		if length <= 0 {
			break
		}
		length -= len(fold(string(r)))
		w.rest = strings.TrimPrefix(w.rest, string(r))
	}
	return groups
}
