package pathkind

import "bytes"

// eachWord visits the words of a path in lower case, and each two in a row
// within a segment. The slice is only good during the call.
func eachWord(file string, visit func(word []byte)) {
	pair := make([]byte, 0, 64) // the previous word, then the current one
	current := 0
	for i := 0; i <= len(file); i++ {
		if len(pair) > current && (i == len(file) || startsWord(file, i)) {
			eachForm(pair[current:], visit)
			if current > 0 {
				eachForm(pair, visit)
			}
			pair = pair[:copy(pair, pair[current:])]
			current = len(pair)
		}
		switch {
		case i == len(file):
		case file[i] == '/':
			pair, current = pair[:0], 0
		case classOf(file[i]) == upper:
			pair = append(pair, file[i]+'a'-'A')
		case classOf(file[i]) != separator:
			pair = append(pair, file[i])
		}
	}
}

// eachForm visits a word, its singular, and what is left of a name such as
// paymentservice without its role.
func eachForm(word []byte, visit func(word []byte)) {
	visit(word)
	if stem, ok := bytes.CutSuffix(word, []byte("ies")); ok {
		visit(append(stem[:len(stem):len(stem)], 'y'))
	}
	word, plural := bytes.CutSuffix(word, []byte("s"))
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
		if stem := len(word) - len(role); stem > 0 && string(word[stem:]) == role {
			visit(word[:stem])
			visit(bytes.TrimSuffix(word[:stem], []byte("s")))
		}
	}
}

type class int

const (
	separator class = iota
	lower
	upper
	digit
)

func classOf(c byte) class {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case 'A' <= c && c <= 'Z':
		return upper
	case '0' <= c && c <= '9':
		return digit
	}
	return separator
}

// startsWord reports whether the word that reaches i-1 ends there.
func startsWord(text string, i int) bool {
	before, here := classOf(text[i-1]), classOf(text[i])
	if before != upper {
		return before != here
	}
	if here != upper {
		return here != lower
	}
	// JWTSigner breaks before its S, but ACLs is one word.
	rest := text[i+1:]
	if rest == "" || classOf(rest[0]) != lower {
		return false
	}
	return rest[0] != 's' || len(rest) > 1 && classOf(rest[1]) == lower
}
