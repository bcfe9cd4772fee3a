package site

import (
	"context"
	"html"
	"iter"
	"path"
	"strings"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"github.com/approval-gate/approval-gate/templates"
)

// maxHighlightBytes is how much of a diff is coloured: some 1,500 lines. Colouring is most of a page's cost.
const maxHighlightBytes = 64 << 10

// highlighter colours the code of one diff.
type highlighter struct {
	bytesLeft int
	// lexers are kept by extension, because chroma takes milliseconds to match a name.
	lexers map[string]chroma.Lexer
}

func newHighlighter() *highlighter {
	return &highlighter{bytesLeft: maxHighlightBytes, lexers: map[string]chroma.Lexer{}}
}

// lines returns each line of a file as HTML. Colour stops at the limit, when ctx ends or
// when the lexer fails. The text is always complete, because it is never taken from the lexer.
func (h *highlighter) lines(ctx context.Context, file string, lines []string) []string {
	var out strings.Builder
	rest := strings.Join(lines, "\n") + "\n"
	goesOn := func() bool { return h.bytesLeft > 0 && ctx.Err() == nil }
	if goesOn() {
		for token := range tokens(h.lexerFor(file), rest) {
			after, matches := strings.CutPrefix(rest, token.Value)
			if !matches || !goesOn() {
				break
			}
			writeCode(&out, tokenClass(token.Type), token.Value)
			rest, h.bytesLeft = after, h.bytesLeft-len(token.Value)
		}
	}
	writeCode(&out, "", rest)
	return strings.Split(out.String(), "\n")[:len(lines)]
}

// lexerFor returns nil for a kind of file that chroma does not know.
func (h *highlighter) lexerFor(file string) chroma.Lexer {
	name := path.Base(file)
	if extension := path.Ext(name); extension != "" && extension != name {
		name = "file" + extension
	}
	if _, known := h.lexers[name]; !known {
		h.lexers[name] = lexers.Match(name)
	}
	return h.lexers[name]
}

func tokens(lexer chroma.Lexer, text string) iter.Seq[chroma.Token] {
	return func(yield func(chroma.Token) bool) {
		if lexer == nil {
			return
		}
		// chroma panics when one of its patterns times out.
		defer func() { _ = recover() }()
		if all, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text); err == nil {
			all(yield)
		}
	}
}

// tokenClass is the stylesheet's class for a kind of token, or empty.
func tokenClass(token chroma.TokenType) string {
	switch {
	case token.InCategory(chroma.Keyword), token == chroma.OperatorWord, token.InSubCategory(chroma.CommentPreproc):
		return "k"
	case token.InCategory(chroma.Comment):
		return "c"
	case token.InSubCategory(chroma.LiteralString):
		return "s"
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.NameBuiltin, token == chroma.NameTag, token == chroma.NameAttribute:
		return "n"
	case token == chroma.NameFunction, token == chroma.NameClass, token == chroma.NameDecorator:
		return "f"
	default:
		return ""
	}
}

// writeCode closes its element at each line break, so that lines can be shown apart.
func writeCode(out *strings.Builder, class, text string) {
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		if class == "" {
			writeVisible(out, line)
		} else {
			out.WriteString(`<span class="` + class + `">`)
			writeVisible(out, line)
			out.WriteString(`</span>`)
		}
		if ended {
			out.WriteByte('\n')
		}
	}
}

// writeVisible escapes text, and marks each character that could hide or reorder it.
func writeVisible(out *strings.Builder, text string) {
	if plain := strings.Trim(text, "\t"); templates.Visible(plain) == plain {
		out.WriteString(html.EscapeString(text))
		return
	}
	for _, r := range text {
		if spelled := templates.Visible(string(r)); spelled == string(r) || r == '\t' {
			out.WriteString(html.EscapeString(string(r)))
		} else {
			out.WriteString("<mark>" + spelled + "</mark>")
		}
	}
}
