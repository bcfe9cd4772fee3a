package packet

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

// maxBlockDepth bounds nested lists and quotes, which cost goldmark quadratic time.
const maxBlockDepth = 16

// inlineHTML is text with a few tags in it: unbounded, each unclosed tag would rescan the line.
const inlineHTML = `(?:[^<]*<[^<>]*>){0,6}?[^<]*`

// markdownLine is a line of a description as a reader sees it: without comments.
type markdownLine struct {
	text    string
	code    bool   // inside a fenced block
	comment string // a comment that has the line to itself
}

func (l markdownLine) blank() bool { return strings.TrimSpace(l.text) == "" }

var (
	frontMatter = lazy.Regexp(`\A\s*---\n(?:(?:[a-z_-]+:.*|[ \t-].+|)\n)+?---(?:\n|\z)`)
	// HTML that structures a description gets a line of its own.
	structuralTag = lazy.Regexp(`(?i)</?details[^<>]*>|<summary[^<>]*>` + inlineHTML + `</summary>|<h[1-6][^<>]*>` + inlineHTML + `</h[1-6]>`)
	brokenTag     = lazy.Regexp(`(?i)<(?:summary|h[1-6])[^<>]*>\s*[^<>\n]*\s*</(?:summary|h[1-6])>`)
)

// readMarkdown splits a description into its visible lines.
func readMarkdown(source string) []markdownLine {
	source = strings.TrimPrefix(source[:min(len(source), MaxDescriptionBytes)], policy.ByteOrderMark)
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u200B", "").Replace(strings.ToValidUTF8(source, "\uFFFD"))
	source = source[len(frontMatter().FindString(source)):]
	source = brokenTag().ReplaceAllStringFunc(source, collapseSpace)

	codeEnds := fencedLineEnds([]byte(source))
	var lines []markdownLine
	for at := 0; at < len(source); {
		end := lineEnd(source, at)
		if codeEnds[end] {
			lines, at = append(lines, markdownLine{text: source[at:end], code: true}), end+1
			continue
		}
		var line markdownLine
		line, at = withoutComments(source, at)
		lines = appendSplitAtTags(lines, line)
	}
	return lines
}

func lineEnd(source string, from int) int {
	if length := strings.IndexByte(source[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(source)
}

// withoutComments reads the line at an offset, and returns the offset of the next.
func withoutComments(source string, at int) (markdownLine, int) {
	var visible strings.Builder
	var comment string
	inCodeSpan, started := false, false
	for at < len(source) && source[at] != '\n' {
		if !inCodeSpan && strings.HasPrefix(source[at:], "<!--") {
			if length := commentLength(source[at:], started); length > 0 {
				comment, at = source[at:at+length], at+length
				continue
			}
		}
		inCodeSpan = inCodeSpan != (source[at] == '`')
		started = started || source[at] != ' ' && source[at] != '\t'
		visible.WriteByte(source[at])
		at++
	}
	if started {
		comment = ""
	}
	// What is left when half of a comment is deleted.
	line := strings.TrimSuffix(strings.TrimRight(visible.String(), " \t"), "-->")
	return markdownLine{text: line, comment: comment}, at + 1
}

// commentLength measures the comment that rest opens with. Unclosed, it hides all
// that follows if it starts a line, and is plain text if it does not.
func commentLength(rest string, midLine bool) int {
	if midLine {
		if next := strings.Index(rest[1:], "<!--"); next >= 0 {
			rest = rest[:next+1]
		}
	}
	if end := strings.Index(rest[2:], "-->"); end >= 0 {
		return 2 + end + len("-->")
	}
	if midLine {
		return 0
	}
	return len(rest)
}

func appendSplitAtTags(lines []markdownLine, line markdownLine) []markdownLine {
	if !strings.Contains(line.text, "<") || strings.Contains(line.text, "`<") {
		return append(lines, line)
	}
	cuts := slices.Concat(structuralTag().FindAllStringIndex(line.text, -1)...)
	from := 0
	for _, cut := range append(cuts, len(line.text)) {
		if piece := (markdownLine{text: line.text[from:cut]}); !piece.blank() {
			lines = append(lines, piece)
		}
		from = cut
	}
	return lines
}

// fencedLineEnds returns the offset at which each line inside a fenced block ends.
func fencedLineEnds(source []byte) map[int]bool {
	blocks := parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 1),
		util.Prioritized(guardedParser{parser.NewListParser(), isShallow}, 2),
		util.Prioritized(parser.NewListItemParser(), 3),
		util.Prioritized(parser.NewCodeBlockParser(), 4),
		util.Prioritized(parser.NewATXHeadingParser(), 5),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 6),
		util.Prioritized(guardedParser{parser.NewBlockquoteParser(), isShallow}, 7),
		util.Prioritized(guardedParser{parser.NewHTMLBlockParser(), opensComment}, 8),
		util.Prioritized(parser.NewParagraphParser(), 9),
	))
	ends := map[int]bool{}
	var visit func(node ast.Node)
	visit = func(node ast.Node) {
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child)
		}
		if fence, ok := node.(*ast.FencedCodeBlock); ok {
			for i := range fence.Lines().Len() {
				ends[len(bytes.TrimSuffix(source[:fence.Lines().At(i).Stop], []byte("\n")))] = true
			}
		}
	}
	visit(blocks.Parse(text.NewReader(source)))
	return ends
}

// guardedParser opens its kind of block only where a condition holds.
type guardedParser struct {
	parser.BlockParser
	allows func(parent ast.Node, line []byte) bool
}

// Open implements parser.BlockParser.
func (g guardedParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) { //nolint:ireturn // goldmark's interface
	if line, _ := reader.PeekLine(); !g.allows(parent, line) {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, context)
}

func isShallow(parent ast.Node, _ []byte) bool {
	depth := 0
	for ; parent != nil; parent = parent.Parent() {
		depth++
	}
	return depth < maxBlockDepth
}

// opensComment leaves other HTML alone: people write Markdown straight after <summary>.
func opensComment(_ ast.Node, line []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--"))
}
