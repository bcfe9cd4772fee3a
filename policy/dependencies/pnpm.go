package dependencies

import (
	"strings"
)

func (c *contents) takePnpmWorkspace(document table) {
	c.takeDependencies(document, "catalog")
	c.takeDependencies(document, "overrides")
	for _, name := range keysUnder(document, "catalogs") {
		c.takeDependencies(document, "catalogs", name)
	}
}

// readPnpmLock reads versions 5 to 9.
func (c *contents) readPnpmLock(document table) error {
	if document["lockfileVersion"] == nil {
		return errUnknownLayout
	}
	isVersion5 := strings.HasPrefix(textOf(document["lockfileVersion"]), "5")
	c.takeDependencies(document, "overrides")
	c.addPnpmImporter("", document)
	for _, at := range keysUnder(document, "importers") {
		c.addPnpmImporter(at, tableAt(document, "importers", at))
	}
	needs := map[[2]string][]string{}
	for _, section := range []string{"packages", "snapshots"} {
		for key, entry := range tableAt(document, section) {
			id := pnpmPackage(key, isVersion5)
			needs[id] = append(needs[id], pnpmNeeds(tableAt(entry))...)
		}
	}
	for _, key := range keysUnder(document, "packages") {
		id, entry := pnpmPackage(key, isVersion5), tableAt(document, "packages", key)
		resolution := tableAt(entry, "resolution")
		locked := release{
			version: id[1], source: npmSource(id[0], id[1], textOf(resolution["tarball"])),
			checksums: textsOf(resolution["integrity"]), installScript: isSet(entry["requiresBuild"]), needs: needs[id],
		}
		locked.source += strings.Join(textsOf(resolution["repo"], resolution["commit"], resolution["directory"], entry["name"]), " ")
		c.lock(id[0], locked)
	}
	c.keepRest(document, append(npmSections(), "specifiers", "importers", "packages", "snapshots", "catalogs", "time")...)
	return nil
}

func (c *contents) addPnpmImporter(at string, importer table) {
	for _, section := range npmSections() {
		for name, value := range tableAt(importer, section) {
			if details := tableAt(value); details != nil {
				value = details["version"]
			}
			c.declare(at+" "+section, name, withoutPeers(textOf(value)))
		}
	}
}

// pnpmNeeds names a package's dependencies, and for an alias the package behind it.
func pnpmNeeds(entry table) []string {
	var names []string
	for _, section := range npmSections() {
		for name, value := range tableAt(entry, section) {
			if actual, version := splitDescriptor(strings.TrimPrefix(withoutPeers(textOf(value)), "/")); version != "" {
				name = actual
			}
			names = append(names, name)
		}
	}
	return names
}

// pnpmPackage returns the name and version in a key: name@1.0.0(peer@2.0.0), or in version 5 /name/1.0.0_peer@2.0.0.
func pnpmPackage(key string, isVersion5 bool) [2]string {
	key = strings.TrimPrefix(key, "/")
	name, version := splitDescriptor(key)
	if slash := strings.LastIndexByte(key, '/'); isVersion5 && slash >= 0 {
		name, version = key[:slash], key[slash+1:]
	}
	return [2]string{name, withoutPeers(version)}
}

func withoutPeers(version string) string {
	version, _, _ = strings.Cut(version, "(")
	if number, _, _ := strings.Cut(version, "_"); isVersion(number) {
		return number
	}
	return version
}
