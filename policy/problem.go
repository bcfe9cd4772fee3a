package policy

import (
	"fmt"
	"strings"
	"unicode"
)

// ByteOrderMark is what some editors put at the start of a file.
const ByteOrderMark = "\uFEFF"

const maxQuotedRunes = 80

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

// Quote shows a user's text in a message: short, and on one line.
func Quote(text string) string {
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
