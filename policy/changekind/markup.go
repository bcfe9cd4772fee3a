package changekind

import (
	"cmp"
	"html"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

// These are matched against text in lower case with its escapes undone.
var (
	runningTag     = lazy.Regexp(`^<(?:[\w-]+:)?(?:script|iframe|frame|object|embed|applet|foreignobject|form|base|link|meta|handler|!entity|\?php|\?xml-stylesheet)[\s/>]|^<%`)
	eventAttribute = lazy.Regexp(`^on[a-z]{3,}\s*=`)
	escape         = lazy.Regexp(`\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[/"'<>tnr])`)
	styleEscape    = lazy.Regexp(`\\(?:[0-9a-fA-F]{1,6}\s?|[^\n])`)
	// A line that starts with // or * may be no comment, so it is taken for one only as far as it can load nothing.
	styleComment = lazy.Regexp(`(?m)^\s*(?:/\*[^\n]*?(?:\*/|$)|(?://+|\*) (?: \(|[^"'(\\{;\n])*)`)
	// A host ends with its last label's Latin letters, as some languages put no space after it.
	hostAtStart = lazy.Regexp(`^[/\\]*(?:[^\s/\\"'<>]*@)?((?:[\pL\w-]+\.)+(?:xn--[\w-]+|[a-z\d]+|\pL+)|\[[\da-f:]+\]|\d+)`)
)

func describeMarkup(change *policy.Change, kind policy.ChangeKind, decode func(string) string) policy.Edit {
	removed, added := decode(textOf(change.Hunks, policy.Removed)), decode(textOf(change.Hunks, policy.Added))
	switch {
	case canRun(change.Path, added):
		return policy.Edit{Concern: policy.ConcernMarkup}
	case addsAddress(removed, added):
		return policy.Edit{Concern: policy.ConcernNewHost}
	}
	return is(kind)
}

// describeDrawing looks at the whole SVG, as a harmless-looking line may stand inside an old script.
func describeDrawing(change *policy.Change) policy.Edit {
	whole := cmp.Or(unidiff.WholeText(*change), change.Before)
	switch {
	case whole == "" && len(change.Hunks) > 0:
		return policy.Edit{Concern: policy.ConcernUnreadable}
	case canRun(change.Path, plain(whole)):
		return policy.Edit{Concern: policy.ConcernMarkup}
	}
	return describeMarkup(change, policy.Images, plain)
}

// plain undoes the escapes of JSON, YAML and HTML, and lowers the case.
func plain(text string) string {
	if strings.Contains(text, `\`) {
		text = escape().ReplaceAllStringFunc(text, func(escaped string) string {
			if decoded, err := strconv.Unquote(`"` + escaped + `"`); err == nil {
				return decoded
			}
			return escaped[1:]
		})
	}
	return strings.ToLower(html.UnescapeString(text))
}

func plainStyle(text string) string {
	return strings.ToLower(styleEscape().ReplaceAllStringFunc(styleComment().ReplaceAllString(text, ""), func(escaped string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escaped[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return escaped[1:]
	}))
}

func canRun(file, text string) bool {
	// Browsers pass over tabs and line ends inside an address's scheme.
	joined := strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(text)
	marks := []string{"javascript:", "vbscript:", "data:text/html", "srcdoc", "expression(", "-moz-binding", "@plugin", "!ruby/", "!!python/"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(joined, mark) }) ||
		anyAt(text, "<", func(_ byte, rest string) bool { return runningTag().MatchString(rest) }) ||
		anyAt(text, "on", func(before byte, rest string) bool {
			return strings.IndexByte(" \t\n\"'/", before) >= 0 && eventAttribute().MatchString(rest) && !isKey(file, before)
		})
}

// isKey reports whether a word at the start of a line is a key, as in online=Online.
func isKey(file string, before byte) bool {
	return before == '\n' && slices.Contains([]string{".properties", ".ini", ".toml", ".ftl"}, path.Ext(file))
}

// anyAt reports whether a test holds at any place where a word stands. It is given the byte before, and a little of the text from there.
func anyAt(text, word string, holds func(before byte, rest string) bool) bool {
	const reach = 300
	text = "\n" + text
	for from := 1; ; from++ {
		offset := strings.Index(text[from:], word)
		if offset < 0 {
			return false
		}
		if from += offset; holds(text[from-1], text[from:min(len(text), from+reach)]) {
			return true
		}
	}
}

// addresses returns each address in a text that can be called, from its host on, with the host.
func addresses(text string) map[string]string {
	found := map[string]string{}
	add := func(rest string) {
		if host := hostAtStart().FindStringSubmatch(strings.ReplaceAll(rest, "%2e", ".")); host != nil && !isNeverCalled(host[1]) {
			end := strings.IndexAny(rest+" ", " \t\n\"'<>)")
			found[strings.TrimLeft(rest[:end], `/\`)] = strings.TrimPrefix(host[1], "www.")
		}
	}
	for _, start := range []string{"//", "http:", "https:", "mailto:", "www."} {
		anyAt(text, start, func(before byte, rest string) bool {
			// Two slashes also stand in base64.
			if start != "//" || strings.IndexByte(":\"'(= \t\n", before) >= 0 {
				add(strings.TrimPrefix(rest, start))
			}
			return false
		})
	}
	return found
}

// isNeverCalled is true of the hosts that name XML vocabularies, or are kept for examples.
func isNeverCalled(host string) bool {
	return slices.ContainsFunc([]string{
		"w3.org", "purl.org", "creativecommons.org", "inkscape.org", "sodipodi.sourceforge.net", "ns.adobe.com", "schemas.android.com",
		"schemas.microsoft.com", "example.com", "example.org", "example.net", "example",
	}, func(known string) bool { return host == known || strings.HasSuffix(host, "."+known) })
}

// addsAddress reports whether a style sheet or drawing gains an address that it could load.
func addsAddress(removed, added string) bool {
	known := addresses(removed)
	for address := range addresses(added) {
		if known[address] == "" {
			return true
		}
	}
	return false
}
