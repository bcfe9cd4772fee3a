package audit

import (
	"fmt"
	"strings"
	"unicode"
)

// Visible spells out the characters that could hide or reorder text.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r < ' ' || r > '~' && r != '\u200d' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&shown, "⟨%U⟩", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
