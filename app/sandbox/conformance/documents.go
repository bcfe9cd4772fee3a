package conformance

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Replies returns documents that GitHub's description allows as an operation's successful answer.
// Among them, every field is present, every nullable one is null, and every alternative is taken.
func Replies(tb testing.TB, method, route string) [][]byte {
	tb.Helper()
	published, err := publishedDescription()
	require.NoError(tb, err)
	responses := gjson.GetBytes(published.Paths[route], strings.ToLower(method)+".responses")
	return slices.Concat(published.documents(tb, responses.Get("200")), published.documents(tb, responses.Get("201")))
}

// Webhooks is Replies for every action of an event.
func Webhooks(tb testing.TB, event string) [][]byte {
	tb.Helper()
	published, err := publishedDescription()
	require.NoError(tb, err)
	var documents [][]byte
	for _, name := range slices.Sorted(maps.Keys(published.Webhooks)) {
		if hook := gjson.GetBytes(published.Webhooks[name], "post"); strings.ReplaceAll(hook.Get("x-github.subcategory").Str, "-", "_") == event {
			documents = append(documents, published.documents(tb, hook.Get("requestBody"))...)
		}
	}
	return documents
}

func (d *description) documents(tb testing.TB, body gjson.Result) [][]byte {
	tb.Helper()
	var documents [][]byte
	if schema := body.Get("content." + jsonType + ".schema"); schema.Exists() {
		for _, value := range d.values("", schema, nil) {
			document, err := json.Marshal(value)
			require.NoError(tb, err)
			documents = append(documents, document)
		}
	}
	return documents
}

// values returns enough values of a field to take each of its schema's forms once. within are the references that led to it.
func (d *description) values(field string, of gjson.Result, within []string) []any {
	schema := of.Map()
	name, isReference := strings.CutPrefix(schema["$ref"].Str, "#/components/schemas/")
	var values []any
	switch kind := schema["type"].Str; {
	case isReference && slices.Contains(within, name):
		return []any{nil}
	case isReference:
		return d.values(field, gjson.ParseBytes(d.Components["schemas"][name]), append(slices.Clip(within), name))
	case schema["enum"].Exists():
		values, _ = schema["enum"].Value().([]any)
	case schema["oneOf"].Exists() || schema["anyOf"].Exists():
		for _, alternative := range slices.Concat(schema["oneOf"].Array(), schema["anyOf"].Array()) {
			values = append(values, d.values(field, alternative, within)...)
		}
	case kind == "array":
		values = []any{[]any{}}
		for _, item := range d.values(field, schema["items"], within) {
			values = append(values, []any{item})
		}
	case kind == "string" && (schema["format"].Str == "date-time" || strings.HasSuffix(field, "_at")):
		values = []any{"2026-03-02T09:00:00Z"}
	case kind == "string":
		values = []any{"text"}
	case kind == "integer" || kind == "number":
		values = []any{1 << 33}
	case kind == "boolean":
		values = []any{true}
	default:
		fields := map[string][]any{}
		for name, property := range schema["properties"].Map() {
			fields[name] = d.values(name, property, within)
		}
		if extra := schema["additionalProperties"]; extra.IsObject() {
			fields["extra"] = d.values("", extra, within)
		} else if extra.Bool() {
			fields["extra"] = []any{"text", []any{"text"}, nil}
		}
		for _, part := range schema["allOf"].Array() {
			for _, value := range d.values(field, part, within) {
				object, _ := value.(map[string]any)
				for name, member := range object {
					fields[name] = append(fields[name], member)
				}
			}
		}
		values = objects(fields)
	}
	if schema["nullable"].Bool() {
		values = append(values, nil)
	}
	return values
}

// objects returns the fewest objects in which each field takes each of its values.
func objects(fields map[string][]any) []any {
	count := 1
	for _, values := range fields {
		count = max(count, len(values))
	}
	all := make([]any, count)
	for i := range all {
		object := make(map[string]any, len(fields))
		for name, values := range fields {
			object[name] = values[i%len(values)]
		}
		all[i] = object
	}
	return all
}
