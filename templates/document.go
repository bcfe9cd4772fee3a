package templates

import "strings"

// maxBytes is GitHub's limit on a comment, a summary or a text, less room for
// what is added to a stored output later.
const maxBytes = 65535 - 2048

// document is Markdown being written, one block at a time.
type document struct {
	blocks []markdown
	size   int
}

// add appends blocks, leaving out empty ones.
func (d *document) add(blocks ...markdown) {
	for _, block := range blocks {
		if block != "" {
			d.blocks = append(d.blocks, block)
			d.size += len(block) + len("\n\n")
		}
	}
}

// section appends blocks under a heading, unless all are empty.
func (d *document) section(heading markdown, blocks ...markdown) {
	if body := join(blocks, "\n\n"); body != "" {
		d.add("### "+heading, body)
	}
}

func (d *document) fits() bool { return d.size <= maxBytes }

// finish returns the text. Past the limit it ends at a line, and says so.
func (d *document) finish(c catalogue) string {
	text := string(join(d.blocks, "\n\n"))
	if d.fits() {
		return text
	}
	notice := "\n\n" + string(c.word("cut.document"))
	return text[:strings.LastIndexByte(text[:maxBytes-len(notice)], '\n')] + notice
}

// bullets makes a list, leaving out empty items. An item may hold a list of its own.
func bullets(items ...markdown) markdown {
	return join(each(items, func(item markdown) markdown {
		if item == "" {
			return ""
		}
		return "- " + markdown(strings.ReplaceAll(string(item), "\n", "\n  "))
	}), "\n")
}

// someBullets lists the first few items, and says how many are left.
func someBullets[T any](c catalogue, items []T, most int, show func(T) markdown) markdown {
	shown := each(first(items, most), show)
	if len(items) > most {
		shown = append(shown, c.count("cut.items", len(items)-most))
	}
	return bullets(shown...)
}

func same(text markdown) markdown { return text }

func bold(text markdown) markdown { return "**" + text + "**" }

// dotted sets short facts side by side.
func dotted(parts ...markdown) markdown { return join(parts, " · ") }

// folded hides blocks behind a line that opens them.
func folded(summary markdown, blocks ...markdown) markdown {
	return "<details><summary>" + summary + "</summary>\n\n" + join(blocks, "\n\n") + "\n\n</details>"
}
