package checks

import (
	"iter"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var (
	// Mail clients that do not quote with ">" put one of these above the old message.
	mailHistory = regexp.MustCompile(`(?im)^(-{2,} ?(original message|forwarded message|元のメッセージ) ?-{2,}|(from|差出人): .*\n(sent|date|to|送信日時): )`)
	// HTML that shows its content as quotation or code, or hides it, across blank lines.
	quotingTag = regexp.MustCompile(`(?i)<!--|-->|</?(?:blockquote|pre|code|q|samp|kbd|tt)[\s>]`)
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// spokenLines yields the lines that a comment's author says in their own voice,
// each with the text that follows its first word.
func spokenLines(body string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		body = lineEnds.Replace(body)
		if at := mailHistory.FindStringIndex(body); at != nil {
			body = body[:at[0]]
		}
		if !mayHoldCommand(body) {
			return
		}
		source := []byte(body)
		quoted := quoting{}
		for block := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
			for start := range quoted.lineStarts(block, source) {
				line, _, _ := strings.Cut(body[start:], "\n")
				after := words{rest: body[start:]}
				after.take()
				if !yield(line, after.rest) {
					return
				}
			}
		}
	}
}

func mayHoldCommand(body string) bool {
	for line := range strings.Lines(body) {
		if (&words{rest: line}).match(typedVerb) != nil {
			return true
		}
	}
	return false
}

// quoting follows open HTML from one block to the next.
type quoting struct {
	depth     int
	inComment bool
}

func (q *quoting) see(html []byte) {
	for _, tag := range quotingTag.FindAll(html, -1) {
		switch {
		case string(tag) == "<!--" || string(tag) == "-->":
			q.inComment = tag[0] == '<'
		case q.inComment:
		case tag[1] == '/':
			q.depth = max(0, q.depth-1)
		default:
			q.depth++
		}
	}
}

// lineStarts yields where the block's lines start, leaving out those inside a
// code span, link or HTML. Quotes, lists and code blocks have none.
func (q *quoting) lineStarts(block ast.Node, source []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		if html, ok := block.(*ast.HTMLBlock); ok {
			q.see(html.Lines().Value(source))
			if html.HasClosure() {
				q.see(html.ClosureLine.Value(source))
			}
		}
		// A signature's "--" turns the line above it into a heading.
		if block.Kind() != ast.KindParagraph && block.Kind() != ast.KindHeading {
			return
		}
		starts := map[int]bool{}
		for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
			indent := strings.TrimRight(string(source[max(0, line.Start-8):line.Start]), " \t")
			starts[line.Start] = indent == "" || strings.HasSuffix(indent, "\n")
		}
		for inline := block.FirstChild(); inline != nil; inline = inline.NextSibling() {
			switch node := inline.(type) {
			case *ast.RawHTML:
				q.see(node.Segments.Value(source))
			case *ast.Text:
				if starts[node.Segment.Start] && q.depth == 0 && !q.inComment && !yield(node.Segment.Start) {
					return
				}
			}
		}
	}
}
