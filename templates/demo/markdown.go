package demo

import (
	"bytes"
	"html"
	"html/template"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

var (
	htmlComment = lazy.Regexp(`(?s)<!--.*?-->`)
	allowedTag  = lazy.Regexp(`&lt;(/?(?:details|summary|sub))&gt;`)
	handle      = lazy.Regexp(`^@[\w-]+(?:/[\w-]+)?`)

	// asComment is GitHub's Markdown in comments, where a line break is a line break.
	asComment = sync.OnceValue(func() goldmark.Markdown {
		return goldmark.New(
			goldmark.WithExtensions(extension.GFM),
			goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(mentions{}, 500))),
			goldmark.WithRendererOptions(goldhtml.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(rawHTML{}, 500))),
		)
	})
)

func toHTML(markdown string) template.HTML {
	var rendered bytes.Buffer
	_ = asComment().Convert([]byte(markdown), &rendered) // Only writing can fail, and a buffer does not.
	return template.HTML(rendered.String())
}

// mentions shows @someone in bold.
type mentions struct{}

func (mentions) Trigger() []byte { return []byte{'@'} }

func (mentions) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	length := len(handle().Find(line))
	if length == 0 {
		return nil
	}
	block.Advance(length)
	bold := ast.NewEmphasis(2)
	bold.AppendChild(bold, ast.NewTextSegment(segment.WithStop(segment.Start+length)))
	return bold
}

// rawHTML hides comments, keeps the few tags that the App writes, and shows any other as text.
type rawHTML struct{}

func (r rawHTML) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindRawHTML, r.render)
	registry.Register(ast.KindHTMLBlock, r.render)
}

func (rawHTML) render(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var raw strings.Builder
	switch node := node.(type) {
	case *ast.RawHTML:
		raw.Write(node.Segments.Value(source))
	case *ast.HTMLBlock:
		raw.Write(node.Lines().Value(source))
		if node.HasClosure() {
			raw.Write(node.ClosureLine.Value(source))
		}
	}
	escaped := html.EscapeString(htmlComment().ReplaceAllString(raw.String(), ""))
	_, err := w.WriteString(allowedTag().ReplaceAllString(escaped, "<$1>"))
	return ast.WalkSkipChildren, err
}
