package templates

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

// markdown is text that is safe to send: our own, or users' once it has passed
// through one of the functions here.
type markdown string

// How much of users' text is shown, in characters.
const (
	nameLength = 300
	lineLength = 500
)

var (
	// GitHub makes mentions and links after it has rendered Markdown, so a
	// backslash does not stop them. Only a code span does.
	literal = lazy.Regexp("`[^`]+`" + `|(?i:[a-z][a-z0-9+.-]*://|www\.)[!#-&*-;=?-Z^_a-z~]*` +
		`|[\w.+-]*@[\w./-]*[\w/-]|[\w./-]*#\d+|(?i:gh-)\d+`)
	markup      = lazy.Regexp("[\\\\`*\\[\\]<>&|~$#]|[\\pL\\pN]_[\\pL\\pN]|_")
	blockStart  = lazy.Regexp(`^(\d+)([.)](?: |$))|^([-+=:])`)
	listMarker  = lazy.Regexp(`^(?:[-*+]|\d{1,3}[.)]) +`)
	fenceLine   = lazy.Regexp("^(?:```+|~~~+) ?\\w{0,12}$")
	slashAhead  = lazy.Regexp("^[\\s\\pZ\\pC`>*+-]*[/／]")
	decisionID  = lazy.Regexp(`(?i)(DQ)-(\d)`)
	wideSpacing = lazy.Regexp(`\pZ{17,}`)
)

// hidden reports whether a character could hide or reorder text. Line breaks
// can; the joiner that emoji need cannot.
func hidden(r rune) bool {
	return r < ' ' || r > '~' && r != '\u200d' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Visible shows the characters that could hide or reorder text by their number.
func Visible(text string) string {
	return spelledOut(strings.ToValidUTF8(text, "\ufffd"), hidden, func(r rune) string { return fmt.Sprintf("⟨%U⟩", r) })
}

func spelledOut(text string, unwanted func(rune) bool, spell func(rune) string) string {
	if !strings.ContainsFunc(text, unwanted) {
		return text
	}
	var shown strings.Builder
	for _, r := range text {
		if unwanted(r) {
			shown.WriteString(spell(r))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// withoutIDs gives decision ids a non-breaking hyphen. They read the same, and
// a program that searches a comment for ids finds only the App's own.
func withoutIDs(text string) string {
	if !strings.Contains(text, "Q-") && !strings.Contains(text, "q-") {
		return text
	}
	return decisionID().ReplaceAllString(text, "$1\u2011$2")
}

// notCommand keeps a slash from starting a line, as written or as rendered.
func notCommand(line string) string {
	if slashAhead().MatchString(line) {
		return "· " + line
	}
	return line
}

// clip cuts text to a number of characters, and says so if it did.
func (c catalogue) clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for at := range text {
		if most--; most < 0 {
			return text[:at] + string(c.word("cut.text"))
		}
	}
	return text
}

// code shows a name exactly: a path, a branch, a rule.
func (c catalogue) code(name string) markdown {
	return span(withoutIDs(Visible(c.clip(name, nameLength))))
}

// path is code that may start a line.
func (c catalogue) path(path string) markdown { return c.code(notCommand(path)) }

// text shows users' words on one line.
func (c catalogue) text(words string) markdown {
	return inline(strings.Join(strings.Fields(c.clip(words, lineLength)), " "))
}

// quote shows users' paragraphs as a block quote, which wraps on a phone and
// sets them apart from the App's words. Of Markdown, lists and code survive.
func (c catalogue) quote(prose string, most int) markdown {
	var lines []markdown
	inFence := false
	for line := range strings.Lines(c.clip(strings.TrimSpace(prose), most)) {
		line = strings.Join(strings.Fields(line), " ")
		switch marker := listMarker().FindString(line); {
		case fenceLine().MatchString(line):
			inFence = !inFence
		case line == "":
			if len(lines) > 0 && lines[len(lines)-1] != ">" {
				lines = append(lines, ">")
			}
		case inFence:
			lines = append(lines, "> "+span(notCommand(withoutIDs(Visible(line)))))
		default:
			lines = append(lines, "> "+markdown(marker)+inline(line[len(marker):]))
		}
	}
	return join(lines, "\n")
}

// excerpt shows lines of a file behind a gutter, so that none starts a line.
func (c catalogue) excerpt(source string, line, most int) markdown {
	gutter := "|"
	if line > 0 {
		gutter = fmt.Sprint(line, " |")
	}
	var lines strings.Builder
	for text := range strings.Lines(c.clip(source, most)) {
		fmt.Fprintln(&lines, gutter, codeLine(text))
		gutter = fmt.Sprintf("%*s", len(gutter), "|")
	}
	return fenced("text", lines.String())
}

// codeLine makes a line of a file fit for a fenced block.
func codeLine(text string) string {
	text = strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\t", "  ")
	// Padding could push the rest of a line out of sight.
	return wideSpacing().ReplaceAllString(withoutIDs(Visible(text)), strings.Repeat(" ", 16))
}

// inline escapes one line. Its code spans stay, and mentions, references and
// addresses become code spans.
func inline(line string) markdown {
	line = notCommand(withoutIDs(Visible(line)))
	var shown strings.Builder
	end := 0
	for _, at := range literal().FindAllStringIndex(line, -1) {
		shown.WriteString(escaped(line[end:at[0]]))
		if at[0] == end && end > 0 {
			shown.WriteByte(' ') // or two spans' backticks would run together
		}
		shown.WriteString(string(span(strings.Trim(line[at[0]:at[1]], "`"))))
		end = at[1]
	}
	shown.WriteString(escaped(line[end:]))
	return markdown(blockStart().ReplaceAllString(shown.String(), `$1\$2$3`))
}

func escaped(text string) string {
	return markup().ReplaceAllStringFunc(text, func(mark string) string {
		switch {
		case len(mark) > 1:
			return mark // an underscore inside a word is not emphasis
		case mark == "`":
			return "&grave;"
		case mark == "<":
			return "&lt;"
		default:
			return `\` + mark
		}
	})
}

// span puts one line in a code span that nothing in it can close.
func span(line string) markdown {
	ticks := ticksFor(line, 1)
	if len(ticks) > 1 || line == "" {
		line = " " + line + " "
	}
	return markdown(ticks + line + ticks)
}

func fenced(language, lines string) markdown {
	ticks := ticksFor(lines, 3)
	return markdown(ticks + language + "\n" + strings.TrimSuffix(lines, "\n") + "\n" + ticks)
}

// ticksFor returns a run of backticks longer than any in the text.
func ticksFor(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
