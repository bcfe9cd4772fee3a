package pathkind

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy/risk/linerule"
)

// eachWord visits the words and numbers of a path in lower case, and each two in a row within a segment.
func eachWord(file string, visit func(word string)) {
	previous := ""
	for rest := linerule.Normal(file); rest != ""; {
		word := firstWord(rest)
		if word != "" {
			eachForm(word, visit)
			if previous != "" {
				eachForm(previous+word, visit)
			}
			previous = word
		} else if rest[0] == '/' {
			previous = ""
		}
		rest = rest[max(len(word), 1):]
	}
}

// firstWord returns the letters, or else the digits, that a text starts with.
func firstWord(text string) string {
	rest := strings.TrimLeftFunc(text, func(char rune) bool { return 'a' <= char && char <= 'z' })
	if len(rest) == len(text) {
		rest = strings.TrimLeft(text, "0123456789")
	}
	return text[:len(text)-len(rest)]
}

// eachForm visits a word, its singular, and what is left of a name such as
// paymentservice without its role.
func eachForm(word string, visit func(word string)) {
	visit(word)
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		visit(stem + "y")
	}
	word, plural := strings.CutSuffix(word, "s")
	if plural {
		visit(word)
	}
	if len(word) < len("authapi") {
		return
	}
	for _, role := range [...]string{
		"service", "svc", "server", "api", "client", "controller", "handler", "manager", "middleware",
		"provider", "gateway", "helper", "util", "config", "token", "guard", "method", "lib",
	} {
		if stem, ok := strings.CutSuffix(word, role); ok {
			visit(stem)
			visit(strings.TrimSuffix(stem, "s"))
		}
	}
}
