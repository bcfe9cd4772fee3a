package dependencies

import (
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

func parseYAML(text string) (document table, err error) {
	// Only the first document of several would be decoded.
	if strings.Contains(text, "\n---") {
		return nil, errUnknownLayout
	}
	if err = yaml.Unmarshal([]byte(text), &document); err == nil && hasOtherKeys(document) {
		return nil, errUnknownLayout
	}
	return document, err
}

// hasOtherKeys finds a YAML mapping with a key that is not text. It is no table, so a reader would pass over all of it.
func hasOtherKeys(value any) bool {
	switch value := value.(type) {
	case table:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), hasOtherKeys)
	case []any:
		return slices.ContainsFunc(value, hasOtherKeys)
	case map[any]any:
		return true
	}
	return false
}

// isSet is true of any value but false.
func isSet(value any) bool { return value != nil && value != false }

func parseTOML(text string) (document table, err error) {
	err = toml.Unmarshal([]byte(text), &document)
	return document, err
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
func (c *contents) keepRest(document table, without ...string) *contents {
	for _, key := range keysOf(document) {
		if !slices.Contains(without, key) {
			c.keep(key, fmt.Sprintf("%#v", document[key]))
		}
	}
	return c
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
