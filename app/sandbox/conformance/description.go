package conformance

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"
)

type rawMap = map[string]json.RawMessage

// description is GitHub's OpenAPI description. Loading all 13 MB of it takes
// seconds, so it stays raw and each operation is loaded when first called.
type description struct {
	Paths      rawMap            `json:"paths"`
	Components map[string]rawMap `json:"components"`
	Webhooks   rawMap            `json:"x-webhooks"`

	mu     sync.Mutex
	loaded map[string]*routers.Route
}

var publishedDescription = sync.OnceValues(func() (*description, error) {
	content, err := readPublished("openapi/generated/api.github.com.json")
	if err != nil {
		return nil, err
	}
	d := &description{loaded: map[string]*routers.Route{}}
	if err := json.Unmarshal(content, d); err != nil {
		return nil, fmt.Errorf("parse GitHub's description: %w", err)
	}
	return d, nil
})

var componentReference = regexp.MustCompile(`"#/components/(\w+)/([^"]+)"`)

func (d *description) operation(method, path string) (*routers.Route, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if route := d.loaded[method+path]; route != nil {
		return route, nil
	}
	var methods rawMap
	verb := strings.ToLower(method)
	if json.Unmarshal(d.Paths[path], &methods) != nil || methods[verb] == nil {
		return nil, fmt.Errorf("GitHub has no operation %s %s", method, path)
	}
	components := map[string]rawMap{}
	d.collect(methods[verb], components)
	excerpt, err := json.Marshal(map[string]any{
		"openapi": "3.0.3", "components": components, "paths": map[string]rawMap{path: {verb: methods[verb]}},
	})
	if err != nil {
		return nil, fmt.Errorf("excerpt %s: %w", path, err)
	}
	spec, err := openapi3.NewLoader().LoadFromData(excerpt)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", path, err)
	}
	correct(spec.Components.Schemas)
	item := spec.Paths.Value(path)
	d.loaded[method+path] = &routers.Route{Spec: spec, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
	return d.loaded[method+path], nil
}

// correct mends the places where the description is known to contradict GitHub.
func correct(schemas openapi3.Schemas) {
	if installation := schemas["installation"]; installation != nil {
		account := installation.Value.Properties["account"].Value // a user or an enterprise, not both
		account.AnyOf, account.AllOf = append(account.AnyOf, account.AllOf...), nil
	}
	if file := schemas["diff-entry"]; file != nil { // github/rest-api-description#5563: null for a submodule
		file.Value.Properties["blob_url"].Value.Nullable = true
		file.Value.Properties["raw_url"].Value.Nullable = true
	}
}

// collect gathers the components that a piece of the description refers to, directly or not.
func (d *description) collect(piece json.RawMessage, into map[string]rawMap) {
	for _, reference := range componentReference.FindAllSubmatch(piece, -1) {
		kind, name := string(reference[1]), string(reference[2])
		if into[kind] == nil {
			into[kind] = rawMap{}
		}
		if into[kind][name] == nil {
			into[kind][name] = d.Components[kind][name]
			d.collect(into[kind][name], into)
		}
	}
}
