package dependencies

import (
	"cmp"
	"path"
	"strings"
)

const npmRegistry = "https://registry.npmjs.org"

func npmSections() []string {
	return []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}
}

func (c *contents) takePackageJSON(document table) {
	c.takeOwnVersion("", document)
	for _, section := range append(npmSections(), "overrides", "resolutions") {
		c.takeDependencies(document, section)
	}
	c.takeDependencies(document, "pnpm", "overrides")
	if name, version, found := strings.Cut(textOf(document["packageManager"]), "@"); found {
		version, _, _ = strings.Cut(version, "+sha")
		c.declare("packageManager", name, version)
		delete(document, "packageManager")
	}
}

// npmSource returns the registry of an address that is the usual one for the
// package and version, and any other address whole.
func npmSource(name, version, address string) string {
	tarball, _, _ := strings.Cut(address, "#")
	registry, usual := strings.CutSuffix(strings.Replace(tarball, "%2f", "/", 1), "/"+name+"/-/"+path.Base(name)+"-"+version+".tgz")
	switch {
	case address == "" && isVersion(version) || usual && registry == "https://registry.yarnpkg.com":
		return npmRegistry
	case usual:
		return registry
	}
	return cmp.Or(address, version)
}

// npmRelease makes a release of a package that may be installed under another name than its own.
func npmRelease(installedAs, name, version, address string) release {
	locked := release{version: version, source: npmSource(name, version, address)}
	if installedAs != name {
		locked.registry, locked.source = locked.source, locked.source+" "+name
	}
	return locked
}

func (c *contents) readNpmLock(document table) error {
	packages := tableAt(document, "packages")
	if packages == nil && tableAt(document, "dependencies") == nil {
		return errUnknownLayout
	}
	c.takeOwnVersion("top", document)
	for _, at := range keysOf(packages) {
		const folder = "node_modules/"
		entry := tableAt(packages, at)
		start := strings.LastIndex(at, folder)
		if start < 0 {
			c.addNpmMember(packages, at)
			continue
		}
		name := at[start+len(folder):]
		locked := npmRelease(name, cmp.Or(textOf(entry["name"]), name), textOf(entry["version"]), textOf(entry["resolved"]))
		locked.checksums, locked.installScript = strings.Fields(textOf(entry["integrity"])), isSet(entry["hasInstallScript"])
		locked.needs = keysUnder(entry, npmSections()...)
		c.lock(name, locked)
	}
	c.addNpmTree(tableAt(document, "dependencies"))
	c.keepRest(document, "packages", "dependencies")
	return nil
}

// addNpmMember records the project, or a member of its workspace, and the versions that it gets.
func (c *contents) addNpmMember(packages table, at string) {
	member := tableAt(packages, at)
	c.takeOwnVersion(at, member)
	for _, name := range keysUnder(member, npmSections()...) {
		installed := tableAt(packages, path.Join(at, "node_modules", name))
		if installed == nil {
			installed = tableAt(packages, "node_modules/"+name)
		}
		c.declare(at, name, textOf(installed["version"]))
	}
	c.keep(at, textOf(member["hasInstallScript"]))
}

// addNpmTree reads the nested layout of version 1, which version 2 repeats for older programs.
func (c *contents) addNpmTree(dependencies table) {
	for _, name := range keysOf(dependencies) {
		entry := tableAt(dependencies, name)
		actual, version := name, textOf(entry["version"])
		if alias, isAlias := strings.CutPrefix(version, "npm:"); isAlias {
			actual, version = splitDescriptor(alias)
		}
		locked := npmRelease(name, actual, version, textOf(entry["resolved"]))
		locked.checksums, locked.needs = strings.Fields(textOf(entry["integrity"])), keysUnder(entry, "requires")
		c.lock(name, locked)
		c.addNpmTree(tableAt(entry, "dependencies"))
	}
}

// splitDescriptor splits name@range, where the name may start with a scope's @.
func splitDescriptor(descriptor string) (name, rest string) {
	scoped := strings.HasPrefix(descriptor, "@")
	if name, rest, _ = strings.Cut(strings.TrimPrefix(descriptor, "@"), "@"); scoped {
		name = "@" + name
	}
	return name, rest
}
