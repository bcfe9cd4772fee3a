package dependencies

import (
	"regexp"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

// These match the lines of manifests that are programs, which only their own tools can run, and of
// files that pin a tool. A pattern with a name group is a dependency, and any other is the project's own version.
var (
	gemDeclaration = lazy.Regexp(`^\s*(?:gem|\w+\.add_\w*dependency)[ (]+["'](?P<name>[\w.-]+)["'],\s*\[?(?P<version>["'][\w\s.<>=~!]+["'](?:,\s*["'][\w\s.<>=~!]+["'])*)`)
	gemVersion     = lazy.Regexp(`^\s*\w+\.version\s*=\s*["'](?P<version>[\w.-]+)["']`)

	gradleCoordinates = lazy.Regexp(`["'](?P<name>[\w.-]+:[\w.-]+):(?P<version>\d[\w.+-]*)(?:[:@]\w+)?["']`)
	gradleNamed       = lazy.Regexp(`\bname\s*[:=]\s*["'](?P<name>[\w.-]+)["'],\s*version\s*[:=]\s*["'](?P<version>\d[\w.+-]*)["']`)
	gradlePlugin      = lazy.Regexp(`^\s*(?:id|kotlin)[ (]+["'](?P<name>[\w.-]+)["']\)?\s+version[ (]+["'](?P<version>\d[\w.+-]*)["']`)
	gradleOwn         = lazy.Regexp(`^(?:version|VERSION_NAME|\s*versionName|\s*versionCode)\s*=?\s*["']?(?P<version>\d[\w.+-]*)["']?$`)
	gradleVariable    = lazy.Regexp(`^\s*(?:(?:val|def|ext\.)\s*)?(?P<name>[\w.]+(?:Version|[_.]version|_VERSION))\s*=\s*["']?(?P<version>\d+\.[\w.+-]+)["']?$`)
	gradleLocked      = lazy.Regexp(`^(?P<name>[\w.-]+:[\w.-]+):(?P<version>[\w.+-]+)=`)
	gradleWrapper     = lazy.Regexp(`^distributionUrl=https\\?://services\.gradle\.org/distributions/(?P<name>gradle)-(?P<version>[\d.]+)-`)

	nugetReference = lazy.Regexp(`^\s*<Package(?:Reference|Version) (?:Include|Update)="(?P<name>[\w.-]+)" Version="(?P<version>[\w.+-]+)"`)
	dotnetVersion  = lazy.Regexp(`^\s*<(?:Assembly|File|Package)?Version(?:Prefix)?>(?P<version>[\w.+-]+)</`)

	setupRequirement = lazy.Regexp(`^\s+["']?(?P<name>[\w.-]+)(?:\[[\w,-]+\])?\s*(?P<version>[<>=~!]=[\w.<>=~!, ]*\w)["']?,?$`)
	assignedVersion  = lazy.Regexp(`^\s*(?:(?:export )?const |var )?(?:__version__|version|VERSION|Version)(?:: str)?\s*=\s*["']?(?P<version>v?\d+\.[\w.+-]+)["']?(?:\.freeze|[,;])?$`)
	bareVersion      = lazy.Regexp(`^(?P<version>v?\d+\.[\w.+-]+)$`)
	releasedVersion  = lazy.Regexp(`^\s*"[\w./@-]+": "(?P<version>\d+\.[\w.+-]+)",?$`)

	toolVersion     = lazy.Regexp(`^["']?(?P<name>[\w:/@.-]+)["']?(?: += +["']| +)(?P<version>v?\d[\w.+-]*)["']?$`)
	bareToolVersion = lazy.Regexp(`^(?P<name>)(?:ruby-)?(?P<version>v?\d[\w.+-]*)$`)

	hookRepository = lazy.Regexp(`^[\s-]*repo: +["']?([^\s"']+)`)
	// hookRevision takes no commit id, as nothing tells how far that moves.
	hookRevision = lazy.Regexp(`^([\s-]*rev: +["']?)(v?\d+\.[\w.+-]+)(.*)`)
)

// readPreCommitConfig takes each rev for the version of the repository above it.
func (c *contents) readPreCommitConfig(text string) error {
	var repository string
	for line := range strings.Lines(text) {
		if parts := hookRepository().FindStringSubmatch(line); parts != nil {
			repository = parts[1]
		}
		if parts := hookRevision().FindStringSubmatch(line); parts != nil {
			c.declare("", repository, parts[2])
			line = parts[1] + parts[3]
		}
		if strings.TrimSpace(line) != "" {
			c.keep(line)
		}
	}
	return nil
}

// byLine is the format that takes the version out of each line that a pattern matches, and keeps all else.
func byLine(patterns ...func() *regexp.Regexp) Format {
	return Format{read: func(c *contents, text string) error {
		for line := range strings.Lines(text) {
			if line = strings.TrimRight(line, " \t\n"); line != "" {
				c.keep(c.takeVersion(line, patterns))
			}
		}
		return nil
	}}
}

func mixed(patterns ...func() *regexp.Regexp) Format {
	return Format{read: byLine(patterns...).read, Mixed: true}
}

// takeVersion returns the line without its version.
func (c *contents) takeVersion(line string, patterns []func() *regexp.Regexp) string {
	for _, pattern := range patterns {
		at := pattern().FindStringSubmatchIndex(line)
		if at == nil {
			continue
		}
		start, end := at[2*pattern().SubexpIndex("version")], at[2*pattern().SubexpIndex("version")+1]
		version := without(`"'`, line[start:end])
		if name := pattern().SubexpIndex("name"); name >= 0 {
			c.declare("", line[at[2*name]:at[2*name+1]], version)
		} else {
			c.addOwnVersion("", version)
		}
		return line[:start] + line[end:]
	}
	return line
}
