package dependencies

import (
	"net/url"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

var (
	// requirement matches a name with extras, a range of versions, and markers.
	requirement    = lazy.Regexp(`^\s*([A-Za-z0-9][\w.-]*)\s*(\[[\w\s,.-]*\])?\s*(\(?[<>=!~][\w\s<>=!~.,*+]*\)?)?\s*(;[^\n]*)?$`)
	requirementSum = lazy.Regexp(`\s--hash[= ](\w+:\w+)`)
	lineComment    = lazy.Regexp(`(?m)(^|\s)#.*`)
	nameSeparators = lazy.Regexp(`[-_.]+`)
)

func pythonName(name string) string {
	return nameSeparators().ReplaceAllString(strings.ToLower(name), "-")
}

// declareRequirement reads a line such as name[extra]>=1.2; marker. Any other line is kept as it is.
func (c *contents) declareRequirement(section, line string) (name, constraint string) {
	parts := requirement().FindStringSubmatch(line)
	if parts == nil {
		c.keep(section, line)
		return "", ""
	}
	name, constraint = pythonName(parts[1]), strings.TrimPrefix(strings.Trim(parts[3], "() "), "==")
	c.declare(section+parts[2]+strings.TrimSpace(parts[4]), name, constraint)
	return name, constraint
}

func (c *contents) readRequirements(text string) error {
	// pip also ends lines, and so comments, at these.
	if strings.ContainsAny(text, "\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029") {
		return errUnknownLayout
	}
	for line := range strings.Lines(strings.ReplaceAll(lineComment().ReplaceAllString(text, ""), "\\\n", " ")) {
		checksums := requirementSum().FindAllStringSubmatch(line, -1)
		if line = strings.TrimSpace(requirementSum().ReplaceAllString(line, "")); line == "" && len(checksums) == 0 {
			continue
		}
		name, version := c.declareRequirement("", line)
		for _, checksum := range checksums {
			c.addChecksum(name, version, checksum[1])
		}
	}
	return nil
}

// takePythonProject reads pyproject.toml, in the standard layout and in Poetry's, and Pipfile.
func (c *contents) takePythonProject(document table) {
	take := func(section string, parent table, keys ...string) {
		for _, key := range keys {
			if list, isList := parent[key].([]any); isList {
				for _, item := range list {
					c.declareRequirement(section+"."+key, textOf(item))
				}
				delete(parent, key)
			}
		}
	}
	project, poetry := tableAt(document, "project"), tableAt(document, "tool", "poetry")
	c.takeOwnVersion("project", project)
	c.takeOwnVersion("poetry", poetry)
	take("project", project, "dependencies")
	take("extra", tableAt(project, "optional-dependencies"), keysUnder(project, "optional-dependencies")...)
	take("group", tableAt(document, "dependency-groups"), keysUnder(document, "dependency-groups")...)
	take("build", tableAt(document, "build-system"), "requires")
	take("uv", tableAt(document, "tool", "uv"), "dev-dependencies", "constraint-dependencies", "override-dependencies")
	for _, section := range []string{"dependencies", "dev-dependencies"} {
		c.takeDependencies(document, "tool", "poetry", section)
	}
	for _, group := range keysUnder(poetry, "group") {
		c.takeDependencies(document, "tool", "poetry", "group", group, "dependencies")
	}
	c.takeDependencies(document, "packages")
	c.takeDependencies(document, "dev-packages")
}

func (c *contents) readPoetryLock(document table) error {
	metadata := tableAt(document, "metadata")
	if metadata == nil {
		return errUnknownLayout
	}
	for _, item := range listAt(document, "package") {
		entry := tableAt(item)
		name := textOf(entry["name"])
		locked := release{version: textOf(entry["version"]), source: textOf(entry["source"])}
		for _, file := range slices.Concat(listAt(entry, "files"), listAt(tableAt(metadata, "files"), name)) {
			locked.checksums = append(locked.checksums, textOf(tableAt(file)["hash"]))
		}
		for _, needed := range keysUnder(entry, "dependencies") {
			locked.needs = append(locked.needs, pythonName(needed))
		}
		c.lock(pythonName(name), locked)
	}
	c.keepRest(metadata, "content-hash", "files", "lock-version")
	c.keepRest(document, "package", "metadata")
	return nil
}

func (c *contents) readUvLock(document table) error {
	if document["version"] == nil {
		return errUnknownLayout
	}
	var members []table
	for _, item := range listAt(document, "package") {
		entry := tableAt(item)
		if source := tableAt(entry, "source"); source["editable"] != nil || source["virtual"] != nil {
			members = append(members, entry)
		} else {
			c.lock(textOf(entry["name"]), uvRelease(entry))
		}
	}
	for _, member := range members {
		name := textOf(member["name"])
		c.keep(name, textOf(member["source"]))
		c.takeOwnVersion(name, member)
		for _, needed := range uvNeeds(member) {
			if version, given := needed["version"].(string); given {
				c.declare(name, textOf(needed["name"]), version)
			} else {
				c.declareLocked(name, textOf(needed["name"]))
			}
		}
	}
	// The options and the manifest repeat pyproject.toml, and uv checks them against it.
	c.keepRest(document, "package", "revision", "options", "manifest", "resolution-markers")
	return nil
}

func uvRelease(entry table) release {
	locked := release{version: textOf(entry["version"])}
	sources := []string{textOf(entry["source"])}
	for _, item := range append(listAt(entry, "wheels"), entry["sdist"]) {
		if file := tableAt(item); file != nil {
			locked.checksums = append(locked.checksums, textOf(file["hash"]))
			sources = append(sources, hostOf(textOf(file["url"]))+textOf(file["path"]))
		}
	}
	slices.Sort(sources)
	locked.source = strings.Join(slices.Compact(sources), " ")
	for _, needed := range uvNeeds(entry) {
		locked.needs = append(locked.needs, textOf(needed["name"]))
	}
	return locked
}

func uvNeeds(entry table) []table {
	items := slices.Clone(listAt(entry, "dependencies"))
	for _, section := range []string{"optional-dependencies", "dev-dependencies"} {
		for _, group := range keysUnder(entry, section) {
			items = append(items, listAt(tableAt(entry, section), group)...)
		}
	}
	needs := make([]table, len(items))
	for i, item := range items {
		needs[i] = tableAt(item)
	}
	return needs
}

// hostOf returns an address's scheme and host, or all of what is no address.
func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Scheme + "://" + parsed.Host
	}
	return address
}
