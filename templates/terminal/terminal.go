// Package terminal lays out what check, validate, replay and init print.
// Text from a repository reaches the screen without its control characters.
package terminal

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

const (
	// widestColumn keeps one long path from pushing every row's last column away.
	widestColumn = 56
	mostListed   = 10
)

// style is an ANSI graphics code.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func styleOf(risk policy.Risk) style {
	return map[policy.Risk]style{policy.Low: green, policy.Medium: yellow, policy.High: red, policy.Deny: bold + ";" + red}[risk]
}

// Screen is where output goes, and whether it may be coloured.
type Screen struct {
	Out    io.Writer
	Colour bool
}

// page is one command's output in the making.
type page struct {
	out    *bufio.Writer
	colour bool
	words  templates.Wording
}

// print lays a page out. The buffer keeps the first write error for Flush.
func (s Screen) print(layout func(page)) error {
	p := page{bufio.NewWriter(s.Out), s.Colour, templates.In(policy.English)}
	layout(p)
	return p.out.Flush()
}

// cell is text with its style.
type cell struct {
	style style
	text  string
}

func oneLine(text string) string {
	return templates.Visible(strings.ReplaceAll(text, "\t", " "))
}

func (p page) paint(c cell) string {
	if !p.colour || c.style == plain || c.text == "" {
		return oneLine(c.text)
	}
	return "\x1b[" + string(c.style) + "m" + oneLine(c.text) + "\x1b[0m"
}

func (p page) line(s style, format string, args ...any) {
	_, _ = p.out.WriteString(p.paint(cell{s, fmt.Sprintf(format, args...)}) + "\n")
}

func (p page) gap() { p.line(plain, "") }

func (p page) heading(format string, args ...any) {
	p.gap()
	p.line(bold, format, args...)
}

// table prints indented rows in columns. A row's last cell may be of any width.
func (p page) table(rows [][]cell) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, c := range row[:len(row)-1] {
			widths[i] = max(widths[i], min(widestColumn, runewidth.StringWidth(oneLine(c.text))))
		}
	}
	for _, row := range rows {
		var text strings.Builder
		for i, c := range row {
			text.WriteString("  " + p.paint(c) + strings.Repeat(" ", max(0, widths[i]-runewidth.StringWidth(oneLine(c.text)))))
		}
		_, _ = p.out.WriteString(strings.TrimRight(text.String(), " ") + "\n")
	}
}

func rowsOf[T any](items []T, row func(T) []cell) (rows [][]cell) {
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return rows
}

// section prints a heading and its rows, or nothing if there are none.
func (p page) section(heading string, rows [][]cell) {
	if len(rows) > 0 {
		p.heading("%s", heading)
		p.table(rows)
	}
}

// list prints a section with the first few of its rows.
func list[T any](p page, heading string, items []T, row func(T) []cell) {
	p.section(heading, rowsOf(items[:min(len(items), mostListed)], row))
	p.more(len(items) - mostListed)
}

func (p page) more(left int) {
	if left > 0 {
		p.line(dim, "  … and %d more; --json lists them all", left)
	}
}

func (p page) problems(path string, problems []policy.Problem) {
	for _, problem := range problems {
		p.line(plain, "%s:%s", path, problem)
	}
}

func count(n int, noun string) string {
	return fmt.Sprintf("%d %s%s", n, noun, when(n != 1, "s"))
}

func join[T any](items []T, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, separator)
}

func ownersOr(owners []policy.Owner, none string) string { return cmp.Or(join(owners, " "), none) }

// underContract names the contract that was used, given where it was found.
func underContract(source string) string {
	return "under " + cmp.Or(source, "the built-in default contract")
}

func single(text string) []cell { return []cell{{plain, text}} }

// clauses joins the parts that are not empty.
func clauses(parts ...string) string { return strings.Join(nonEmpty(parts...), "; ") }

func nonEmpty(parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func clause[T any](lead string, items []T) string {
	return when(len(items) > 0, lead+" "+join(items, ", "))
}

func when(holds bool, text string) string {
	if !holds {
		return ""
	}
	return text
}
