package site

import (
	"context"
	"html"
	"strings"

	"github.com/alecthomas/chroma/v3"

	"github.com/approval-gate/approval-gate/templates"
)

// highlight returns each line as HTML. Colour stops when ctx ends or the lexer
// fails; the text is always complete, because it is never taken from the lexer.
func highlight(ctx context.Context, lexer chroma.Lexer, lines []string) []string {
	var out strings.Builder
	rest := strings.Join(lines, "\n") + "\n"
	for token := range tokens(lexer, rest) {
		after, matches := strings.CutPrefix(rest, token.Value)
		if !matches || ctx.Err() != nil {
			break
		}
		writeCode(&out, tokenClass(token.Type), token.Value)
		rest = after
	}
	writeCode(&out, "", rest)
	return strings.Split(out.String(), "\n")[:len(lines)]
}

func tokens(lexer chroma.Lexer, text string) func(func(chroma.Token) bool) {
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
