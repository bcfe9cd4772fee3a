package policy

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

const (
	byteOrderMark  = "\uFEFF"
	maxQuotedRunes = 80
)

// Problem is one mistake in a contract or in CODEOWNERS.
type Problem struct {
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion,omitempty"`
}

// String gives the problem in the form editors follow: line:column: message.
func (p Problem) String() string {
	text := fmt.Sprintf("%d:%d: %s", p.Line, p.Column, p.Message)
	if p.Suggestion != "" {
		text += "; " + p.Suggestion
	}
	return text
}

// quote shows a user's text in a message: short, and on one line.
func quote(text string) string {
	short := fmt.Sprintf("%.*s", maxQuotedRunes, text)
	if len(short) < len(text) {
		short += "…"
	}
	return `"` + strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return ' '
		}
		return char
	}, short) + `"`
}

// suggest names the choice that a mistyped word is closest to, or else all of them.
func suggest[Name ~string](word string, choices []Name) string {
	word = strings.ToLower(fmt.Sprintf("%.*s", maxQuotedRunes, word))
	closest, least := "", len(word)/3+2
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
		if distance := levenshtein.ComputeDistance(word, names[i]); distance < min(least, len(word)) {
			closest, least = names[i], distance
		}
	}
	if closest != "" {
		return fmt.Sprintf("did you mean %s?", quote(closest))
	}
	return "use one of: " + strings.Join(names, ", ")
}
