package dependencies

import (
	"strings"
)

func (c *contents) takeCargoManifest(document table) {
	c.takeOwnVersion("package", tableAt(document, "package"))
	c.takeOwnVersion("workspace", tableAt(document, "workspace", "package"))
	c.takeDependencies(document, "workspace", "dependencies")
	for _, section := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
		c.takeDependencies(document, section)
		for _, target := range keysUnder(document, "target") {
			c.takeDependencies(document, "target", target, section)
		}
	}
}

func (c *contents) readCargoLock(document table) error {
	if document["package"] == nil {
		return errUnknownLayout
	}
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
		c.lock(textOf(entry["name"]), locked)
	}
	for _, member := range members {
		name := textOf(member["name"])
		c.takeOwnVersion(name, member)
		for _, needed := range listAt(member, "dependencies") {
			// A version follows the name only where the file holds several.
			if fields := strings.Fields(textOf(needed)); len(fields) > 1 {
				c.declare(name, fields[0], fields[1])
			} else {
				c.declareLocked(name, textOf(needed))
			}
		}
	}
	c.keepRest(document, "package", "version")
	return nil
}
