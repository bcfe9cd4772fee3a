package dependencies

import (
	"cmp"
	"slices"
	"strings"
)

func readComposerJSON(text string) (*contents, error) {
	document, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	manifest := newManifest()
	manifest.takeOwnVersion("", document)
	manifest.takeDependencies(document, "require")
	manifest.takeDependencies(document, "require-dev")
	return manifest.keepRest(document), nil
}

func readComposerLock(text string) (*contents, error) {
	document, err := parseJSON(text)
	if err != nil || listAt(document, "packages") == nil || tableAt(document, "packages-dev") != nil {
		return nil, cmp.Or(err, errUnknownLayout)
	}
	lock := newLock()
	for _, item := range slices.Concat(listAt(document, "packages"), listAt(document, "packages-dev")) {
		entry := tableAt(item)
		source, dist := tableAt(entry, "source"), tableAt(entry, "dist")
		archive := strings.TrimSuffix(textOf(dist["url"]), textOf(dist["reference"]))
		lock.lock(textOf(entry["name"]), release{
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
	lock.keep(textOf(document["aliases"]))
	return lock, nil
}
