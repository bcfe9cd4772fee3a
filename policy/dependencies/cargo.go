package dependencies

import (
	"cmp"
	"strings"
)

func readCargoManifest(text string) (*contents, error) {
	document, err := parseTOML(text)
	if err != nil {
		return nil, err
	}
	manifest := newManifest()
	manifest.takeOwnVersion("package", tableAt(document, "package"))
	manifest.takeOwnVersion("workspace", tableAt(document, "workspace", "package"))
	manifest.takeDependencies(document, "workspace", "dependencies")
	for _, section := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
		manifest.takeDependencies(document, section)
		for _, target := range keysUnder(document, "target") {
			manifest.takeDependencies(document, "target", target, section)
		}
	}
	return manifest.keepRest(document), nil
}

func readCargoLock(text string) (*contents, error) {
	document, err := parseTOML(text)
	if err != nil || document["package"] == nil {
		return nil, cmp.Or(err, errUnknownLayout)
	}
	lock := newLock()
	var members []table
	for _, item := range listAt(document, "package") {
		entry := tableAt(item)
		if entry["source"] == nil {
			members = append(members, entry)
			continue
		}
		locked := release{version: textOf(entry["version"]), source: textOf(entry["source"]), checksums: textsOf(entry["checksum"])}
		for _, needed := range listAt(entry, "dependencies") {
			name, _, _ := strings.Cut(textOf(needed), " ")
			locked.needs = append(locked.needs, name)
		}
		lock.lock(textOf(entry["name"]), locked)
	}
	for _, member := range members {
		name := textOf(member["name"])
		lock.takeOwnVersion(name, member)
		for _, needed := range listAt(member, "dependencies") {
			// A version follows the name only where the file holds several.
			if fields := strings.Fields(textOf(needed)); len(fields) > 1 {
				lock.declare(name, fields[0], fields[1])
			} else {
				lock.declareLocked(name, textOf(needed))
			}
		}
	}
	return lock.keepRest(document, "package", "version"), nil
}
