package snippet

import (
	"bytes"
	"path"
	"strings"
)

// Span is Text[Start:End].
type Span struct{ Start, End int }

// Code is a snippet with its comments blanked out and its strings located.
// Offsets are those of the snippet's text.
type Code struct {
	Text string
	// Strings are the contents of string literals and here-documents, in order.
	Strings []Span
}

// syntax is as much of a language as telling code from comments takes.
type syntax struct {
	lineComments          []string
	blockOpen, blockClose string
	heredoc               string
	docstrings            bool
}

func syntaxOf(file string) syntax {
	switch strings.ToLower(path.Ext(file)) {
	case ".go", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".java", ".kt", ".kts", ".scala", ".groovy",
		".gradle", ".cs", ".fs", ".rs", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".m", ".mm", ".swift", ".dart", ".zig",
		".json", ".json5", ".jsonc", ".prisma", ".mod", ".proto", ".sbt", ".rules", ".sol":
		return syntax{lineComments: []string{"//"}, blockOpen: "/*", blockClose: "*/"}
	case ".php", ".phtml", ".tf", ".hcl":
		return syntax{lineComments: []string{"//", "#"}, blockOpen: "/*", blockClose: "*/", heredoc: "<<<"}
	case ".html", ".htm", ".xml", ".config", ".csproj", ".props", ".vue", ".svelte", ".astro", ".erb", ".ejs", ".hbs", ".twig", ".jsp",
		".cshtml", ".razor", ".tmpl", ".gohtml", ".heex", ".eex", ".liquid", ".njk", ".jinja", ".jinja2":
		return syntax{lineComments: []string{"// ", "/* ", "/**", "{# ", "<%#", "{{--", "{{/*", "{{!", "@*"}, blockOpen: "<!--", blockClose: "-->"}
	case ".sql", ".lua", ".hs":
		return syntax{lineComments: []string{"--"}, blockOpen: "/*", blockClose: "*/"}
	case ".rb", ".rake":
		return syntax{lineComments: []string{"#"}, blockOpen: "=begin", blockClose: "=end", heredoc: "<<"}
	case ".py":
		return syntax{lineComments: []string{"#"}, docstrings: true}
	case ".bat", ".cmd":
		return syntax{lineComments: []string{"REM ", "rem ", "@REM ", "@rem ", "::"}}
	case ".ini":
		return syntax{lineComments: []string{";", "#"}}
	case ".clj":
		return syntax{lineComments: []string{";"}}
	case ".erl":
		return syntax{lineComments: []string{"%"}}
	}
	return syntax{lineComments: []string{"#"}}
}

// Code reads the snippet in the language of the named file. Where a quote or
// comment is never closed, what follows stays code.
func (s Snippet) Code(file string) Code {
	l := lexer{syntax: syntaxOf(file), text: s.Text, out: []byte(s.Text), unclosed: map[string]int{}}
	at := 0
	if s.IsPartial() {
		at = l.skipCommentTail()
	}
	for at < len(l.text) {
		at = l.step(at)
	}
	return Code{Text: string(l.out), Strings: l.strings}
}

type lexer struct {
	syntax
	text    string
	out     []byte
	strings []Span
	// unclosed holds how far each closing mark is known to be absent.
	unclosed    map[string]int
	heredocName string // of the here-document that starts on the next line
}

// skipCommentTail blanks the starred lines of a comment that began above.
func (l *lexer) skipCommentTail() int {
	end := 0
	for line := range strings.Lines(l.text) {
		trimmed := strings.TrimSpace(line)
		if l.blockOpen != "/*" || !strings.HasPrefix(trimmed+" ", "* ") || strings.Contains(line, "*/") {
			break
		}
		end += len(line)
	}
	return l.blank(0, end)
}

// step reads what starts at an offset, and returns where it ends.
func (l *lexer) step(at int) int {
	rest := l.text[at:]
	switch c := rest[0]; {
	case c >= 'a' && c <= 'z' && at > 0 && l.text[at-1] >= 'a' && l.text[at-1] <= 'z': // most bytes: nothing starts inside a word
	case c == '\\':
		return at + 2
	case c == '"' || c == '\'' || c == '`':
		return l.quoted(at)
	case c == '\n' && l.heredocName != "":
		return l.heredocBody(at + 1)
	case l.heredoc != "" && strings.HasPrefix(rest, l.heredoc):
		return l.heredocStart(at + len(l.heredoc))
	case l.blockOpen != "" && strings.HasPrefix(rest, l.blockOpen):
		if end, ok := l.closing(at+len(l.blockOpen), l.blockClose, true); ok {
			return l.blank(at, end+len(l.blockClose))
		}
		if lineStart := at == 0 || strings.ContainsRune(" \t\n", rune(l.text[at-1])); lineStart {
			return l.blank(at, l.lineEnd(at))
		}
	case at == 0 || strings.ContainsRune(" \t\n;,(){}", rune(l.text[at-1])):
		for _, mark := range l.lineComments {
			if strings.HasPrefix(rest, mark) && !strings.HasPrefix(rest, "#[") { // an attribute in PHP
				return l.blank(at, l.lineEnd(at))
			}
		}
	}
	return at + 1
}

func (l *lexer) quoted(at int) int {
	quote := l.text[at : at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.text[at:], triple) {
		quote = triple
	}
	start := at + len(quote)
	spansLines := len(quote) > 1 || quote == "`" || l.heredoc != "" && l.followsOpening(at)
	end, ok := l.closing(start, quote, spansLines)
	if !ok {
		return start
	}
	if l.docstrings && len(quote) > 1 && l.standsAlone(at) {
		return l.blank(at, end+len(quote))
	}
	l.strings = append(l.strings, Span{start, end})
	return end + len(quote)
}

// closing finds the next unescaped mark.
func (l *lexer) closing(from int, mark string, spansLines bool) (int, bool) {
	key := mark
	if spansLines {
		key += "\n"
	}
	if from <= l.unclosed[key] {
		return 0, false
	}
	at := from
	for ; at < len(l.text) && (spansLines || l.text[at] != '\n'); at++ {
		if strings.HasPrefix(l.text[at:], mark) {
			return at, true
		}
		if l.text[at] == '\\' && mark != l.blockClose {
			at++
		}
	}
	l.unclosed[key] = at
	return 0, false
}

// followsOpening reports whether a quote is where a call's argument starts.
func (l *lexer) followsOpening(at int) bool {
	before := strings.TrimRight(l.text[:at], " \t\n")
	return strings.HasSuffix(before, "(") || strings.HasSuffix(before, "execute")
}

// standsAlone tells a docstring, which follows a def's colon or opens the file.
func (l *lexer) standsAlone(at int) bool {
	const reach = 256
	from := max(0, at-reach)
	before := bytes.TrimRight(l.out[from:at], " \t\n")
	if len(before) == 0 {
		return at == 0 || l.text[at-1] == '\n'
	}
	return bytes.HasSuffix(before, []byte(":")) && bytes.IndexByte(l.out[from+len(before):at], '\n') >= 0
}

func (l *lexer) heredocStart(at int) int {
	start := len(l.text) - len(strings.TrimLeft(l.text[at:], `~-'"`))
	end := len(l.text) - len(strings.TrimLeft(l.text[start:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"))
	l.heredocName = l.text[start:end]
	if end > start && end < len(l.text) && (l.text[end] == '\'' || l.text[end] == '"') {
		end++
	}
	return end
}

func (l *lexer) heredocBody(start int) int {
	end := start
	for line := range strings.Lines(l.text[start:]) {
		if strings.Trim(line, " \t\r\n;,)") == l.heredocName {
			break
		}
		end += len(line)
	}
	l.heredocName = ""
	l.strings = append(l.strings, Span{start, end})
	return end
}

func (l *lexer) lineEnd(at int) int {
	line, _, _ := strings.Cut(l.text[at:], "\n")
	return at + len(line)
}

func (l *lexer) blank(start, end int) int {
	Blank(l.out[start:end])
	return end
}

// Blank turns text into spaces, keeping its line endings.
func Blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
