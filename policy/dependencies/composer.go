package dependencies

import (
	"slices"
	"strings"
)

func (c *contents) takeComposerJSON(document table) {
	c.takeOwnVersion("", document)
	c.takeDependencies(document, "require")
	c.takeDependencies(document, "require-dev")
}

func (c *contents) readComposerLock(document table) error {
	if listAt(document, "packages") == nil || tableAt(document, "packages-dev") != nil {
		return errUnknownLayout
	}
	for _, item := range slices.Concat(listAt(document, "packages"), listAt(document, "packages-dev")) {
		entry := tableAt(item)
		source, dist := tableAt(entry, "source"), tableAt(entry, "dist")
		archive := strings.TrimSuffix(textOf(dist["url"]), textOf(dist["reference"]))
		c.lock(textOf(entry["name"]), release{
			version:  textOf(entry["version"]),
			source:   strings.Join(textsOf(source["url"], archive, source["mirrors"], dist["mirrors"]), " "),
			registry: textOf(entry["notification-url"]) + " " + hostOf(archive),
			// Composer takes what a package loads from here, not from the package.
			checksums:     textsOf(source["reference"], dist["reference"], dist["shasum"], entry["autoload"]),
			installScript: strings.HasPrefix(strings.ToLower(textOf(entry["type"])), "composer-"),
			needs:         keysUnder(entry, "require"),
		})
	}
	// The other keys repeat composer.json, and install nothing.
	c.keep(textOf(document["aliases"]))
	return nil
}
