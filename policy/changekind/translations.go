package changekind

import (
	"path"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

var (
	// literalLine matches the lines of a catalogue that is code: a key with a plain string, a bracket, a comment.
	literalLine = lazy.Regexp(
		`^\s*(?:(?:`+literal+`|\w+)\s*(?::|=>)\s*)?(?:`+literal+`|[\[{]|[\]}];?)?,?\s*$`,
		`^\s*(?:<\?php|return \[|export default \{|module\.exports = \{|//[^?\r\x{2028}\x{2029}]*)$`,
	)
	// gettextWrap is where a string goes on in the next line, which may be in the middle of an address or a tag.
	gettextWrap = lazy.Regexp(`"[ \t\r]*\n\s*"`)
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

// linksToNewHost looks for each host in the hunks as they were, and in the old file if that was read.
// A new key's host counts too, or the next pull request could use it in any message.
func linksToNewHost(change *policy.Change) bool {
	linked := hostsIn(change.Path, textOf(change.Hunks, policy.Context, policy.Added))
	if len(linked) == 0 {
		return false
	}
	for host := range hostsIn(change.Path, change.Before+textOf(change.Hunks, policy.Context, policy.Removed)) {
		delete(linked, host)
	}
	return len(linked) > 0
}

func unwrapped(file, text string) string {
	if extension := path.Ext(file); extension == ".po" || extension == ".pot" {
		return gettextWrap().ReplaceAllString(text, "")
	}
	return text
}

func hostsIn(file, text string) map[string]bool {
	hosts := map[string]bool{}
	for _, host := range addresses(plain(unwrapped(file, text))) {
		hosts[host] = true
	}
	return hosts
}
