package checks

import (
	"bytes"
	"iter"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var (
	// Mail clients that do not quote with ">" put one of these above the old message.
	mailHistory = regexp.MustCompile(`(?im)^(-{2,} ?(original message|forwarded message|元のメッセージ) ?-{2,}` +
		`|(from|差出人): .*\n(sent|date|to|送信日時): |<!-- approval-gate:|((on .*|.*[@>\]].*)?wrote|.*のメール|.*書きました): *\n\s*[^>\s])`)
	// HTML that shows its content as quotation or code, or hides it, across blank lines.
	quotingTag = regexp.MustCompile(`(?i)<!--|-->|</?(?:blockquote|pre|code|q|samp|kbd|tt|script|style|textarea)[\s>]`)
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// spokenLines yields the lines that a comment's author says in their own voice,
// each with the text that follows its first word.
func spokenLines(body string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		body := lineEnds.Replace(body)
		if at := mailHistory.FindStringIndex(body); at != nil {
			body = body[:at[0]]
		}
		if !mayHoldCommand(body) {
			return
		}
		v := voice{source: []byte(body)}
		v.read(markdownParser().Parse(text.NewReader(v.source)))
		for _, start := range v.starts {
			line, _, _ := strings.Cut(body[start:], "\n")
			after := words{rest: body[start:]}
			after.take()
			if !yield(line, after.rest) {
				return
			}
		}
	}
}

func mayHoldCommand(body string) bool {
	for line := range strings.Lines(body) {
		if startsWithVerb(line) {
			return true
		}
	}
	return false
}

// voice finds where lines start outside quotes, code and hidden HTML.
type voice struct {
	source []byte
	starts []int
	// depth and inComment follow open HTML from one block to the next.
	depth     int
	inComment bool
}

func (v *voice) read(block ast.Node) {
	switch block := block.(type) {
	case *ast.Document, *ast.List, *ast.ListItem:
		// Markdown takes a line straight under a list for part of its last item.
		for child := block.FirstChild(); child != nil; child = child.NextSibling() {
			v.read(child)
		}
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		// A signature's "--" turns the line above it into a heading.
		v.readProse(block)
	case *ast.HTMLBlock:
		v.readHTML(block)
	}
}

func (v *voice) readProse(block ast.Node) {
	for inline := block.FirstChild(); inline != nil; inline = inline.NextSibling() {
		switch node := inline.(type) {
		case *ast.RawHTML:
			v.seeTags(node.Segments.Value(v.source))
		case *ast.Text:
			if node.Segment.Len() > 0 {
				v.offer(node.Segment.Start)
			}
		}
	}
}

// readHTML finds the text that follows a tag, such as a screenshot's, with no blank line between.
func (v *voice) readHTML(block *ast.HTMLBlock) {
	inTag := false
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		if !inTag {
			v.offer(line.Start)
		}
		html := line.Value(v.source)
		v.seeTags(html)
		if at := bytes.LastIndexAny(html, "<>"); at >= 0 {
			inTag = html[at] == '<'
		}
	}
	if block.HasClosure() {
		v.seeTags(block.ClosureLine.Value(v.source))
	}
}

// offer keeps a place if only blanks come before it on its line.
func (v *voice) offer(start int) {
	before := bytes.TrimRight(v.source[:start], " \t")
	if v.depth == 0 && !v.inComment && (len(before) == 0 || before[len(before)-1] == '\n') {
		v.starts = append(v.starts, start)
	}
}

func (v *voice) seeTags(html []byte) {
	for _, tag := range quotingTag.FindAll(html, -1) {
		switch {
		case string(tag) == "<!--" || string(tag) == "-->":
			v.inComment = tag[0] == '<'
		case v.inComment:
		case tag[1] == '/':
			v.depth = max(0, v.depth-1)
		default:
			v.depth++
		}
	}
}
