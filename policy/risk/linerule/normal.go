package linerule

import "strings"

// Normal returns the form of a line that rules are written for, so that one rule
// fits every language's spelling and spacing. Names become lower-case words
// joined by hyphens, ' becomes ", and a space is kept only between two names.
func Normal(line string) string {
	line = strings.TrimSpace(line)
	var normal strings.Builder
	normal.Grow(len(line) + len(line)/8)
	var last byte
	for i := range len(line) {
		c := line[i]
		switch {
		case c <= ' ':
			continue
		case c == '_':
			c = '-'
		case c == '\'':
			c = '"'
		case isUpper(c):
			if startsWord(line, i) {
				normal.WriteByte('-')
			}
			c += 'a' - 'A'
		}
		if i > 0 && line[i-1] <= ' ' && isNameByte(last) && isNameByte(c) {
			normal.WriteByte(' ')
		}
		normal.WriteByte(c)
		last = c
	}
	return normal.String()
}

// startsWord reports whether a capital starts a name's next word, as in innerHTML and HTMLEscape.
func startsWord(line string, i int) bool {
	if i == 0 || !isAlphanumeric(line[i-1]) {
		return false
	}
	if !isUpper(line[i-1]) {
		return true
	}
	isLower := func(i int) bool { return i < len(line) && 'a' <= line[i] && line[i] <= 'z' }
	return isLower(i+1) && (line[i+1] != 's' || isLower(i+2)) // URLs is one word
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isAlphanumeric(c byte) bool { return 'a' <= c && c <= 'z' || isUpper(c) || '0' <= c && c <= '9' }

func isNameByte(c byte) bool { return isAlphanumeric(c) || c == '-' }
