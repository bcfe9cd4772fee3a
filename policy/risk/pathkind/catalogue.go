package pathkind

import (
	"path"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

const (
	// language is a code of ISO 639-1, a country's code that often stands for one, or a common longer code.
	language = `a[abefkmnrsvyz]|b[aeghimnorsy]|c[aehnorsuvyz]|d[aekvz]|e[elnostu]|f[afijory]|g[adlnruv]|h[aeikortuyz]|i[adegiknostuw]|j[apv]` +
		`|k[agijklmnorsuvwyz]|l[abginotuv]|m[ghiklnrsty]|n[abdeglnorvy]|o[cjmrs]|p[ailst]|qu|r[mnouw]|s[acdegiklmnoqrstuvw]` +
		`|t[aeghiklnorstwy]|u[agkrsz]|v[eino]|w[ao]|xh|y[io]|z[ahu]|fil|ast|ckb|kab|yue|haw`
	locale = `(?:` + language + `)(?:[-_@+](?:r?[A-Za-z]{2}|[A-Za-z]{4}|\d{3}|formal|informal|latin|valencia))*`
	// localesWords name a directory of locales, or start a locale file's name.
	localesWords = `locale|locales|_locales|i18n|l10n|nls|intl|lang|langs|languages|translation|translations` +
		`|localization|localizations|localisation|localisations|messages|strings`
)

var (
	// catalogueName matches the names that say enough without a directory of locales.
	catalogueName = lazy.Regexp(
		`^(?:\w*\.)?(?i:`+localesWords+`)[._-]`+locale+`\.\w+$`,
		`^`+locale+`\.(?:i18n|l10n)\.\w+$`,
		`^(?:\w*[mM]essages|\w*Bundle|[lL]abels|[sS]trings)(?:_`+locale+`)?\.properties$`,
	)
	localesDirectory = lazy.Regexp(`^(?i:` + localesWords + `)$`)
	// localeInPath matches a locale as a directory, or as the start or end of a file's name.
	localeInPath  = lazy.Regexp(`(?:^|[/._-])`+locale+`\.\w+$`, `(?:^|/)`+locale+`[/.]`)
	localeResx    = lazy.Regexp(`\.` + locale + `\.resx$`)
	androidValues = lazy.Regexp(`(?:^|/)values[\w+-]*/(?:strings|plurals)\.xml$`)
)

// isCatalogue reports whether a file holds one language's messages. That takes more than conventions.yml can say.
func isCatalogue(file string) bool {
	switch extension := path.Ext(file); extension {
	case ".po", ".pot", ".xlf", ".xliff", ".arb", ".strings", ".stringsdict", ".xcstrings":
		return true
	case ".json", ".yml", ".yaml", ".toml", ".ini", ".properties", ".xml", ".ftl", ".resx", ".resw", ".php", ".js", ".ts":
		return isAmongLocales(file) || catalogueName().MatchString(path.Base(file)) ||
			extension == ".resx" && localeResx().MatchString(file) || extension == ".xml" && androidValues().MatchString(file)
	}
	return false
}

func isAmongLocales(file string) bool {
	for rest := file; strings.Contains(rest, "/"); {
		var directory string
		if directory, rest, _ = strings.Cut(rest, "/"); localesDirectory().MatchString(directory) {
			return localeInPath().MatchString(rest)
		}
	}
	return false
}
