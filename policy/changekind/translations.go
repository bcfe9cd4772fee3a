package changekind

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

var (
	// literalLine matches the lines of a catalogue that is code: a key with a plain string, a bracket, a comment.
	literalLine = lazy.Regexp(
		`^\s*(?:(?:`+literal+`|\w+)\s*(?::|=>)\s*)?(?:`+literal+`|[\[{]|[\]}];?)?,?\s*$`,
		`^\s*(?:<\?php|return \[|export default \{|module\.exports = \{|//[^?\r\x{2028}\x{2029}]*)$`,
	)
	// These match a message whose key is its source text, and give the key and its translations.
	gettextMessage = lazy.Regexp(`(?m)^msgid (.*)((?:\nmsg(?:id_plural|str).*)*)`)
	keyedMessage   = lazy.Regexp(`(?m)^\s*("(?:[^"\\\n]|\\.)*")\s*[:=]\s*("(?:[^"\\\n]|\\.)*")[,;]?$`)
	// gettextWrap is where a string goes on in the next line, which may be in the middle of an address or a tag.
	gettextWrap    = lazy.Regexp(`"[ \t\r]*\n\s*"`)
	gettextComment = lazy.Regexp(`(?m)^#.*`)
)

// literal is a string that runs nothing, in JavaScript and in PHP.
const literal = `'(?:[^'\\]|\\.)*'|"(?:[^"\\$]|\\.)*"`

func describeCatalogue(change *policy.Change) policy.Edit {
	isCode := slices.Contains([]string{".php", ".js", ".ts"}, path.Ext(change.Path))
	for _, hunk := range change.Hunks {
		for _, line := range hunk {
			if isCode && line.Kind != policy.Context && !literalLine().MatchString(line.Text) {
				return policy.Edit{}
			}
		}
	}
	switch {
	case canRun(change.Path, plain(unwrapped(change.Path, textOf(change.Hunks, policy.Added)))):
		return policy.Edit{Concern: policy.ConcernMarkup}
	case linksToNewHost(change):
		return policy.Edit{Concern: policy.ConcernNewHost}
	}
	return is(policy.Translations)
}

// linksToNewHost reports whether a message links to a host that is neither in its source text nor in the old file.
// Without the whole old file it goes by the hunks.
func linksToNewHost(change *policy.Change) bool {
	linked := map[string]bool{}
	for _, hunk := range change.Hunks {
		maps.Copy(linked, hostsIn(withoutCopiedLinks(change.Path, textOf([]policy.Hunk{hunk}, policy.Context, policy.Added))))
	}
	if len(linked) == 0 {
		return false
	}
	known := hostsIn(unwrapped(change.Path, change.Before+textOf(change.Hunks, policy.Context, policy.Removed)))
	if after, fits := unidiff.Apply(change.Before, change.Hunks); fits && change.Before != "" {
		linked = hostsIn(withoutCopiedLinks(change.Path, after)) // a long message's source text may be above its hunk
	}
	return !isSubset(linked, known)
}

// withoutCopiedLinks leaves out each message that links only where its key does, and the header.
// A program shows neither a key nor the header from the catalogue.
func withoutCopiedLinks(file, text string) string {
	var message *regexp.Regexp
	switch path.Ext(file) {
	case ".po", ".pot":
		message, text = gettextMessage(), unwrapped(file, gettextComment().ReplaceAllString(text, ""))
	case ".json", ".strings":
		message = keyedMessage()
	}
	if message == nil || len(hostsIn(text)) == 0 {
		return text
	}
	return message.ReplaceAllStringFunc(text, func(whole string) string {
		parts := message.FindStringSubmatch(whole)
		if isHeader := parts[1] == `""`; isHeader || isSubset(hostsIn(parts[2]), hostsIn(parts[1])) {
			return ""
		}
		return whole
	})
}

func unwrapped(file, text string) string {
	if extension := path.Ext(file); extension == ".po" || extension == ".pot" {
		return gettextWrap().ReplaceAllString(text, "")
	}
	return text
}

func hostsIn(text string) map[string]bool {
	hosts := map[string]bool{}
	for _, host := range addresses(plain(text)) {
		hosts[host] = true
	}
	return hosts
}

func isSubset(some, all map[string]bool) bool {
	for host := range some {
		if !all[host] {
			return false
		}
	}
	return true
}
