package changekind

import (
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

const localeText = `(?:[a-z]{2}|fil|ast|ckb|kab|yue|haw)(?:[-_@+](?:r?[A-Za-z]{2}|[A-Za-z]{4}|\d{3}|formal|informal|latin|valencia))*`

var (
	// cataloguePath matches by conventions that say enough without a directory of locales.
	cataloguePath = lazy.Regexp(
		`\.(?:po|pot|xlf|xliff|arb|strings|stringsdict|xcstrings)$`,
		`(?:^|/)values[\w+-]*/(?:strings|plurals)\.xml$`,
		`(?:^|/)(?:\w*[mM]essages|\w*Bundle|[lL]abels|[sS]trings)(?:_`+localeText+`)?\.properties$`,
		`\.`+localeText+`\.resx$`,
	)
	// localeInPath matches a locale as a directory, or as the start or end of a file's name.
	localeInPath = lazy.Regexp(`(?:^|[/._-])` + localeText + `\.\w+$|(?:^|/)` + localeText + `[/.]`)
	// literalLine matches the lines of a catalogue that is code: a key with a plain string, a bracket, a comment.
	literalLine = lazy.Regexp(
		`^\s*(?:(?:`+literal+`|\w+)\s*(?::|=>)\s*)?(?:`+literal+`|[\[{]|[\]}];?)?,?\s*$`,
		`^\s*(?:<\?php|return \[|export default \{|module\.exports = \{|//[^?\r\x{2028}\x{2029}]*)$`,
	)
)

// literal is a string that runs nothing, in JavaScript and in PHP.
const literal = `'(?:[^'\\]|\\.)*'|"(?:[^"\\$]|\\.)*"`

func isCatalogue(file string) bool {
	if cataloguePath().MatchString(file) {
		return true
	}
	formats := []string{".json", ".yml", ".yaml", ".toml", ".ini", ".properties", ".xml", ".ftl", ".resx", ".resw"}
	if !slices.Contains(formats, path.Ext(file)) && !isCode(file) {
		return false
	}
	names := []string{"locale", "locales", "_locales", "i18n", "l10n", "lang", "langs", "languages", "translation", "translations", "messages", "intl"}
	for rest := file; strings.Contains(rest, "/"); {
		var directory string
		if directory, rest, _ = strings.Cut(rest, "/"); slices.Contains(names, strings.ToLower(directory)) {
			return localeInPath().MatchString(rest)
		}
	}
	return false
}

func isCode(file string) bool { return slices.Contains([]string{".php", ".js", ".ts"}, path.Ext(file)) }

func describeCatalogue(change *policy.Change) policy.Edit {
	for _, hunk := range change.Hunks {
		for _, line := range hunk {
			if isCode(change.Path) && line.Kind != policy.Context && !literalLine().MatchString(line.Text) {
				return policy.Edit{}
			}
		}
	}
	switch {
	case canRun(change.Path, plain(textOf(change.Hunks, policy.Added))):
		return policy.Edit{Concern: policy.ConcernMarkup}
	case linksToNewHost(change):
		return policy.Edit{Concern: policy.ConcernNewHost}
	}
	return is(policy.Translations)
}
