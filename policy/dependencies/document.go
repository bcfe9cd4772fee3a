package dependencies

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
)

// table is a JSON, TOML or YAML mapping of unknown shape. A reader takes out
// the values it understands, and what is left is compared as it stands.
//
// Lock files are read this way too, because decoding JSON into a struct ignores the
// case of keys: "Resolved" could then hide the "resolved" that npm reads.
type table = map[string]any

var errUnknownLayout = errors.New("not a layout that is known")

func parseJSON(text string) (document table, err error) {
	err = json.Unmarshal([]byte(text), &document)
	return document, err
}

// parseYAML reads one document, with every scalar as text. It builds the
// tables itself, as the decoder compares each key of a mapping with each other.
func parseYAML(text string) (table, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil || len(root.Content) == 0 || strings.Contains(text, "\n---") {
		return nil, cmp.Or(err, errUnknownLayout)
	}
	document, err := plainYAML(root.Content[0])
	return tableAt(document), err
}

// plainYAML refuses aliases, merges and repeated keys, which no package manager writes.
func plainYAML(node *yaml.Node) (any, error) {
	items := make([]any, len(node.Content))
	for i, child := range node.Content {
		var err error
		if items[i], err = plainYAML(child); err != nil {
			return nil, err
		}
	}
	switch node.Kind {
	case yaml.ScalarNode:
		return node.Value, nil
	case yaml.SequenceNode:
		return items, nil
	}
	mapping := make(table, len(items)/2)
	for i := 0; i < len(items); i += 2 {
		mapping[textOf(items[i])] = items[i+1]
	}
	if node.Kind != yaml.MappingNode || 2*len(mapping) != len(items) || mapping["<<"] != nil {
		return nil, errUnknownLayout
	}
	return mapping, nil
}

// isSet is true of any value but false.
func isSet(value any) bool { return value != nil && value != false && value != "false" }

// parseTOML reads a lock file's packages one at a time, as the decoder compares each key with all that came before.
func parseTOML(text string) (table, error) {
	const header, maxKeys = "\n[[package]]\n", 10_000
	document, start := table{}, ""
	for piece := range strings.SplitSeq(text, header) {
		if strings.Count(piece, "=")+strings.Count(piece, "[") > maxKeys {
			return nil, errUnknownLayout
		}
		var part table
		if err := toml.Unmarshal([]byte(start+piece), &part); err != nil {
			return nil, err
		}
		for key, value := range part {
			switch {
			case document[key] == nil:
				document[key] = value
			case key == "package":
				document[key] = append(listAt(document, key), listAt(part, key)...)
			default:
				return nil, errUnknownLayout
			}
		}
		start = header
	}
	return document, nil
}

// tableAt returns the mapping under some keys, or nil.
func tableAt(value any, keys ...string) table {
	found, _ := value.(table)
	for _, key := range keys {
		found, _ = found[key].(table)
	}
	return found
}

func listAt(parent table, key string) []any {
	list, _ := parent[key].([]any)
	return list
}

// textOf writes any value as text, with the keys of mappings in order. Nothing gives no text.
func textOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	return fmt.Sprintf("%#v", value)
}

func keysOf(mapping table) []string { return slices.Sorted(maps.Keys(mapping)) }

// keysUnder returns the keys of several of a mapping's mappings.
func keysUnder(parent table, sections ...string) []string {
	var keys []string
	for _, section := range sections {
		keys = append(keys, keysOf(tableAt(parent, section))...)
	}
	return keys
}

// textsOf returns the values that are there, as text.
func textsOf(values ...any) []string {
	var texts []string
	for _, value := range values {
		if value != nil {
			texts = append(texts, textOf(value))
		}
	}
	return texts
}

// keepRest keeps what is left of a document, but for some keys.
func (c *contents) keepRest(document table, except ...string) {
	for _, key := range keysOf(document) {
		if !slices.Contains(except, key) {
			c.keep(key, fmt.Sprintf("%#v", document[key]))
		}
	}
}

// takeOwnVersion takes the version key out of a mapping.
func (c *contents) takeOwnVersion(section string, parent table) {
	if version, given := parent["version"].(string); given {
		c.addOwnVersion(section, version)
		delete(parent, "version")
	}
}

// takeDependencies takes the versions out of a mapping from names to ranges, or to
// mappings with a version key. Their other keys, such as git or features, stay.
func (c *contents) takeDependencies(document table, keys ...string) {
	section, dependencies := strings.Join(keys, "."), tableAt(document, keys...)
	for name, value := range dependencies {
		if constraint, isText := value.(string); isText {
			c.declare(section, name, constraint)
			delete(dependencies, name)
			continue
		}
		alternatives, isList := value.([]any)
		if !isList {
			alternatives = []any{value}
		}
		for i, alternative := range alternatives {
			details := tableAt(alternative)
			constraint, isText := details["version"].(string)
			if c.declare(section+strconv.Itoa(i), name, constraint); isText {
				delete(details, "version")
			}
		}
	}
}
