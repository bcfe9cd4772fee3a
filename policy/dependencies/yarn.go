package dependencies

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

func (c *contents) readYarnLock(text string) error {
	if strings.HasPrefix(text, "__metadata:") || strings.Contains(text, "\n__metadata:") {
		return parsed(parseYAML, (*contents).readBerryLock)(c, text)
	}
	return c.readClassicLock(text)
}

// readClassicLock reads the format of Yarn 1, which is nearly YAML and has no parser in Go.
func (c *contents) readClassicLock(text string) error {
	entries := table{}
	var entry, section table
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		heading, opens := strings.CutSuffix(content, ":")
		key, value, _ := strings.Cut(strings.ReplaceAll(content, `"`, ""), " ")
		switch {
		case content == "" || content[0] == '#':
		case indent == 0 && opens:
			entry, section = table{}, nil
			entries[strings.ReplaceAll(heading, `"`, "")] = entry
		case indent == 2 && entry != nil && opens && slices.Contains(npmSections(), heading):
			section = table{}
			entry[heading] = section
		case indent == 2 && entry != nil && slices.Contains([]string{"name", "version", "resolved", "integrity", "uid"}, key):
			entry[key], section = value, nil
		case indent == 4 && section != nil:
			section[key] = value
		default:
			return errUnknownLayout
		}
	}
	for _, descriptors := range keysOf(entries) {
		entry := tableAt(entries, descriptors)
		for installedAs, name := range requestedNames(descriptors) {
			locked := npmRelease(installedAs, name, textOf(entry["version"]), textOf(entry["resolved"]))
			locked.checksums, locked.needs = strings.Fields(textOf(entry["integrity"])), keysUnder(entry, npmSections()...)
			c.lock(installedAs, locked)
		}
	}
	return nil
}

// requestedNames maps each name in a heading such as "a@^1, b@npm:a@^1" to the package that it stands for.
func requestedNames(descriptors string) map[string]string {
	names := map[string]string{}
	for descriptor := range strings.SplitSeq(descriptors, ",") {
		name, constraint := splitDescriptor(strings.TrimSpace(descriptor))
		names[name] = name
		if alias, isNpm := strings.CutPrefix(constraint, "npm:"); isNpm {
			if actual, version := splitDescriptor(alias); version != "" {
				names[name] = actual
			}
		}
	}
	return names
}

func (c *contents) readBerryLock(document table) error {
	c.keep(textOf(document["__metadata"]))
	delete(document, "__metadata")
	versions := map[string]string{}
	for descriptors, entry := range document {
		for descriptor := range strings.SplitSeq(descriptors, ", ") {
			versions[strings.Replace(descriptor, "@npm:", "@", 1)] = textOf(tableAt(entry)["version"])
		}
	}
	for _, descriptors := range keysOf(document) {
		entry := tableAt(document, descriptors)
		version, resolution := textOf(entry["version"]), textOf(entry["resolution"])
		name, reference := splitDescriptor(resolution)
		if strings.HasPrefix(reference, "workspace:") {
			c.keep(resolution, textOf(entry["dependenciesMeta"]))
			for needed, constraint := range tableAt(entry, "dependencies") {
				c.declare(resolution, needed, versions[needed+"@"+strings.TrimPrefix(textOf(constraint), "npm:")])
			}
			continue
		}
		for installedAs := range requestedNames(descriptors) {
			locked := npmRelease(installedAs, name, version, berryAddress(reference, version))
			locked.checksums, locked.needs = textsOf(entry["checksum"]), keysUnder(entry, npmSections()...)
			c.lock(installedAs, locked)
		}
	}
	return nil
}

// builtInPatch matches a patch that comes with Yarn, as for TypeScript and fsevents.
var builtInPatch = lazy.Regexp(`^patch:([\w@/.-]+)@npm%3A[\w.-]+#(?:optional!|~)?builtin<compat/[\w-]+>::version=[\w.-]+&hash=\w+$`)

// berryAddress is empty for the registry, and otherwise what stands for the source.
func berryAddress(reference, version string) string {
	if reference == "npm:"+version {
		return ""
	}
	return builtInPatch().ReplaceAllString(reference, "patch:$1")
}
