package secrets

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '-' }

func isQuoteOrSpace(c byte) bool { return c <= ' ' || c == '"' || c == '\'' || c == '`' }

func isTokenByte(c byte) bool {
	return isNameByte(c) || c == '=' || c == '+' || c == '/' || c == '~' || c == '%' || c == '\\'
}

// opaqueRuns yields the stretches of text that could be a token: long, unbroken,
// and not just words. Nearly all code has none, and then no rule runs.
func opaqueRuns(text string) iter.Seq2[int, int] {
	const shortestToken = 12
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); {
			end := start
			for end < len(text) && isTokenByte(text[end]) {
				end++
			}
			if end-start >= shortestToken && !isWords(text[start:end]) && !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

// isWords reports whether a run is only short names, such as client.RefreshToken.
func isWords(run string) bool {
	const longestName = 13
	letters := 0
	for i := range len(run) {
		c := run[i]
		if letters++; !isLetter(c) {
			letters = 0
		}
		if letters > longestName || isDigit(c) || c == '+' || c == '=' && i == len(run)-1 {
			return false
		}
	}
	return true
}

// couldBeGeneric reports whether a run is more than a name, and has
// the twelve different bytes that the generic rule's entropy takes.
func couldBeGeneric(run string) bool {
	var seen [256]bool
	different, onlyName := 0, true
	for i := range len(run) {
		c := run[i]
		onlyName = onlyName && isNameByte(c) && !isDigit(c)
		if !seen[c] {
			seen[c] = true
			different++
		}
	}
	return !onlyName && different >= 12
}

// looksRandom reports whether letters and digits alternate as they do in no name.
func looksRandom(value string) bool {
	length, changes := 0, 0
	for i := range len(value) {
		if !isLetter(value[i]) && !isDigit(value[i]) {
			length, changes = 0, 0
			continue
		}
		if length > 0 && isDigit(value[i]) != isDigit(value[i-1]) {
			changes++
		}
		if length++; length >= 16 && changes >= 5 {
			return true
		}
	}
	return false
}

// keyBody matches a line's worth of base64.
var keyBody = lazy.Regexp(`[A-Za-z0-9+/]{32}`)

// isMemberAccess reports whether a value reads as code, such as win32api.EnumKey.
func isMemberAccess(value string) bool {
	names := strings.Split(value, ".")
	return len(names) > 1 && !slices.ContainsFunc(names, func(name string) bool {
		digits, capitals := 0, 0
		for i := range len(name) {
			switch {
			case isDigit(name[i]):
				digits++
			case isUpper(name[i]) && i > 0 && !isUpper(name[i-1]):
				capitals++
			}
		}
		const mostDigits, shortestWord = 3, 4 // as in sha256
		return name == "" || isDigit(name[0]) || digits > mostDigits || (digits+capitals)*shortestWord > len(name)+2*shortestWord
	})
}

// entropy is Shannon's, in bits a byte.
func entropy(value string) float64 {
	var counts [256]int
	for i := range len(value) {
		counts[value[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
