package schema

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

type tokenKind int

const (
	word   tokenKind = iota
	name             // a quoted identifier
	text             // a string literal
	symbol           // any other byte
)

type token struct {
	kind       tokenKind
	start, end int
	value      string // a word in upper case, a symbol, or what the quotes hold
}

func (t token) is(values ...string) bool {
	for _, value := range values {
		if t.value == value && (t.kind == word || t.kind == symbol) {
			return true
		}
	}
	return false
}

// reading settles what SQL dialects, or a view of part of a file, leave open.
type reading struct {
	backslashEscapes bool
	// oneLineQuotes is for text that may start inside a string, where pairing
	// quotes across lines would turn code into strings.
	oneLineQuotes bool
}

type tokenizer struct {
	reading
	sql    string
	tokens []token
	// dollarEnd is where the $$ body being read ends. A body is read as code,
	// as it often is, but a stray quote in it cannot reach past it.
	dollarEnd, dollarTag int
	unclosed             map[string]int // how far each closing mark is known to be absent
}

func tokenize(sql string, how reading) []token {
	t := tokenizer{reading: how, sql: sql, unclosed: map[string]int{}}
	for at := 0; at < len(sql); {
		if t.dollarTag > 0 && at >= t.dollarEnd {
			at, t.dollarTag = t.dollarEnd+t.dollarTag, 0
			continue
		}
		at = t.step(at)
	}
	return t.tokens
}

func (t *tokenizer) step(at int) int {
	rest := t.sql[at:t.limit()]
	switch c := rest[0]; {
	case c <= ' ':
		return at + 1
	case strings.HasPrefix(rest, policy.ByteOrderMark):
		return at + len(policy.ByteOrderMark)
	case strings.HasPrefix(rest, "--"), strings.HasPrefix(rest, "# "):
		if length := strings.IndexAny(rest, "\r\n"); length >= 0 {
			return at + length
		}
		return t.limit()
	case strings.HasPrefix(rest, "/*!"): // MySQL runs these
		return at + len(rest) - len(strings.TrimLeft(rest[len("/*!"):], "0123456789"))
	case strings.HasPrefix(rest, "/*"):
		if end, ok := t.closing(at+len("/*"), "*/"); ok {
			return end + len("*/")
		}
	case c == '\'':
		return t.quoted(at, text, "'")
	case c == '"' || c == '`':
		return t.quoted(at, name, rest[:1])
	case c == '$' && t.dollarTag == 0:
		return t.dollar(at)
	case isWordByte(c):
		length := wordLength(rest)
		return t.add(word, at, at+length, strings.ToUpper(rest[:length]))
	}
	return t.add(symbol, at, at+1, rest[:1])
}

func (t *tokenizer) limit() int {
	if t.dollarTag > 0 {
		return t.dollarEnd
	}
	return len(t.sql)
}

func (t *tokenizer) quoted(at int, kind tokenKind, quote string) int {
	end, ok := t.closing(at+1, quote)
	if !ok {
		return at + 1
	}
	return t.add(kind, at, end+1, t.sql[at+1:end])
}

func (t *tokenizer) dollar(at int) int {
	end := at + 1 + wordLength(t.sql[at+1:])
	if end == len(t.sql) || t.sql[end] != '$' {
		return end
	}
	tag := t.sql[at : end+1]
	const maxUnclosedMarks = 16 // each costs a pass over the text
	if len(t.unclosed) < maxUnclosedMarks {
		if bodyEnd, ok := t.closing(end+1, tag); ok {
			t.dollarEnd, t.dollarTag = bodyEnd, len(tag)
		}
	}
	return end + 1
}

func (t *tokenizer) closing(from int, mark string) (int, bool) {
	if from <= t.unclosed[mark] {
		return 0, false
	}
	isQuote := len(mark) == 1
	sql, at := t.sql[:t.limit()], from
	for ; at < len(sql) && (sql[at] != '\n' || !isQuote || !t.oneLineQuotes); at++ {
		if strings.HasPrefix(sql[at:], mark) {
			return at, true
		}
		if sql[at] == '\\' && isQuote && t.backslashEscapes {
			at++
		}
	}
	t.unclosed[mark] = at
	return 0, false
}

func (t *tokenizer) add(kind tokenKind, start, end int, value string) int {
	t.tokens = append(t.tokens, token{kind: kind, start: start, end: end, value: value})
	return end
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80
}

func wordLength(text string) int {
	length := 0
	for length < len(text) && isWordByte(text[length]) {
		length++
	}
	return length
}
