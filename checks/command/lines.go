package command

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
	// The App's question has this above its first command, in every language. What follows was copied from there.
	// Mail clients may recode the dot.
	decisionHeading = regexp.MustCompile(`(?m)^(?:[^>\n].*)?DQ-\d{4}-\d+\S*\s+(?:Â?·|[・･•?]|&middot;|=C2=B7)`)
	// HTML that shows its content as quotation or code, or hides it, across blank lines.
	quotingTag = regexp.MustCompile(`(?i)<!--|-->|</?(?:blockquote|pre|code|q|samp|kbd|tt|script|style|textarea)[\s>]`)
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// withoutMailHistory cuts off the earlier message that an email reply carries, and evens out line ends.
func withoutMailHistory(body string) string {
	body = lineEnds.Replace(body)
	if at := mailHistory.FindStringIndex(body); at != nil {
		return body[:at[0]]
	}
	return body
}

// ownLine is a line that a comment's author wrote as their own words.
type ownLine struct {
	text string
	// rest is all of the comment that follows the line's first word.
	rest     string
	indented bool
}

func ownLines(body string) iter.Seq[ownLine] {
	return func(yield func(ownLine) bool) {
		if at := decisionHeading.FindStringIndex(body); at != nil {
			body = body[:at[0]]
		}
		if !mayHoldCommand(body) {
			return
		}
		f := lineFinder{source: []byte(body)}
		f.read(markdownParser().Parse(text.NewReader(f.source)))
		for _, start := range f.starts {
			line, _, _ := strings.Cut(body[start:], "\n")
			after := words{rest: body[start:]}
			after.take()
			if !yield(ownLine{line, after.rest, start > 0 && body[start-1] != '\n'}) {
				return
			}
		}
	}
}

func mayHoldCommand(body string) bool {
	for line := range strings.Lines(body) {
		if _, ok := parseLine(line); ok {
			return true
		}
	}
	return false
}

// lineFinder finds where lines start outside quotes, code and hidden HTML.
type lineFinder struct {
	source []byte
	starts []int
	// depth and inComment follow open HTML from one block to the next.
	depth     int
	inComment bool
}

func (f *lineFinder) read(block ast.Node) {
	switch block := block.(type) {
	case *ast.Document, *ast.List, *ast.ListItem:
		// Markdown takes a line straight under a list for part of its last item.
		for child := block.FirstChild(); child != nil; child = child.NextSibling() {
			f.read(child)
		}
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		// A signature's "--" turns the line above it into a heading.
		f.readProse(block)
	case *ast.HTMLBlock:
		f.readHTML(block)
	}
}

func (f *lineFinder) readProse(block ast.Node) {
	for inline := block.FirstChild(); inline != nil; inline = inline.NextSibling() {
		switch node := inline.(type) {
		case *ast.RawHTML:
			f.followTags(node.Segments.Value(f.source))
		case *ast.Text:
			if node.Segment.Len() > 0 {
				f.keep(node.Segment.Start)
			}
		}
	}
}

// readHTML finds the text that follows a tag, such as a screenshot's, with no blank line between.
func (f *lineFinder) readHTML(block *ast.HTMLBlock) {
	inTag := false
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		if !inTag {
			f.keep(line.Start)
		}
		html := line.Value(f.source)
		f.followTags(html)
		if at := bytes.LastIndexAny(html, "<>"); at >= 0 {
			inTag = html[at] == '<'
		}
	}
	if block.HasClosure() {
		f.followTags(block.ClosureLine.Value(f.source))
	}
}

// keep notes a place if only blanks come before it on its line.
func (f *lineFinder) keep(start int) {
	before := bytes.TrimRight(f.source[:start], " \t")
	if f.depth == 0 && !f.inComment && (len(before) == 0 || before[len(before)-1] == '\n') {
		f.starts = append(f.starts, start)
	}
}

func (f *lineFinder) followTags(html []byte) {
	for _, tag := range quotingTag.FindAll(html, -1) {
		switch {
		case string(tag) == "<!--" || string(tag) == "-->":
			f.inComment = tag[0] == '<'
		case f.inComment:
		case tag[1] == '/':
			f.depth = max(0, f.depth-1)
		default:
			f.depth++
		}
	}
}
