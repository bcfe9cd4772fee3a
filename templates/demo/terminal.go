package demo

import (
	"fmt"
	"html"
	"strings"

	"github.com/muesli/reflow/wordwrap"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

const terminalWidth = 78

var (
	anyTag     = lazy.Regexp(`<[^>]*>`)
	blankLines = lazy.Regexp(`\n{3,}`)
)

// Plain turns Markdown into wrapped text, each line after a margin.
func Plain(markdown, margin string) string {
	spaced := strings.NewReplacer(
		"<li>", "- ", "<ul>\n", "", "<ol>\n", "", "<blockquote>\n", "", "</p>\n<blockquote>", "", "</p>\n<ul>", "",
		"</p>", "\n", "</h3>", "\n",
	).Replace(string(toHTML(markdown)))
	text := html.UnescapeString(blankLines().ReplaceAllString(anyTag().ReplaceAllString(spaced, ""), "\n\n"))

	var lines strings.Builder
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		wrapper := wordwrap.NewWriter(terminalWidth - len([]rune(margin)))
		wrapper.Breakpoints = nil // never inside an id
		fmt.Fprint(wrapper, paragraph)
		_ = wrapper.Close() // It writes to memory.
		next := "\n" + margin
		if strings.HasPrefix(paragraph, "- ") {
			next += "  "
		}
		lines.WriteString(strings.TrimRight(margin+strings.ReplaceAll(wrapper.String(), "\n", next), " ") + "\n")
	}
	return lines.String()
}

// Scene tells the step just taken for the terminal: what was done, and how the pull request stands.
func Scene(guide Guide, pull *Pull) string {
	var scene strings.Builder
	fmt.Fprintf(&scene, "\n%d. %s\n\n%s\n", guide.Done, guide.Last().Title, Plain(guide.Last().Intro, "   "))
	for _, event := range pull.Timeline {
		switch {
		case !event.Fresh:
		case event.Action != "":
			fmt.Fprintf(&scene, "   %s\n\n", strings.TrimSpace(event.Who+" "+event.Action+" "+shortSHA(event.Commit)))
		default:
			fmt.Fprintf(&scene, "   ┌ %s on #%d\n%s   └\n\n", event.Who, pull.Number, Plain(event.Body, "   │ "))
		}
	}
	mark := "✗"
	if pull.Check.Conclusion == "success" {
		mark = "✓"
	}
	fmt.Fprintf(&scene, "   %s %s on %s: %s\n", mark, pull.Check.Name, shortSHA(pull.Check.Commit), pull.Check.Title)
	return scene.String()
}
