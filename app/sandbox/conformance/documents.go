package conformance

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Replies returns documents that GitHub's description allows as an operation's successful answer.
// Among them, every field is present, every nullable one is null, and every alternative is taken.
func Replies(tb testing.TB, method, route string) [][]byte {
	tb.Helper()
	published, err := publishedDescription()
	require.NoError(tb, err)
	var operations map[string]struct{ Responses map[string]body }
	require.NoError(tb, json.Unmarshal(published.Paths[route], &operations))
	responses := operations[strings.ToLower(method)].Responses
	return slices.Concat(published.documents(tb, responses["200"]), published.documents(tb, responses["201"]))
}

// Webhooks is Replies for every action of an event.
func Webhooks(tb testing.TB, event string) [][]byte {
	tb.Helper()
	published, err := publishedDescription()
	require.NoError(tb, err)
	var documents [][]byte
	for _, name := range slices.Sorted(maps.Keys(published.Webhooks)) {
		if hook := published.Webhooks[name].Post; strings.ReplaceAll(hook.GitHub.Event, "-", "_") == event {
			documents = append(documents, published.documents(tb, hook.RequestBody)...)
		}
	}
	return documents
}

type webhook struct {
	Post struct {
		RequestBody body
		GitHub      struct {
			Event string `json:"subcategory"`
		} `json:"x-github"`
	}
}

type body struct {
	Content map[string]struct{ Schema json.RawMessage }
}

func (d *description) documents(tb testing.TB, of body) [][]byte {
	tb.Helper()
	var documents [][]byte
	if schema := of.Content[jsonType].Schema; schema != nil {
		for _, value := range d.values(tb, "", schema, nil) {
			document, err := json.Marshal(value)
			require.NoError(tb, err)
			documents = append(documents, document)
		}
	}
	return documents
}

// values returns enough values of a field to take each of its schema's forms once. within are the references that led to it.
func (d *description) values(tb testing.TB, field string, raw json.RawMessage, within []string) []any {
	tb.Helper()
	var schema struct {
		Ref                         string `json:"$ref"`
		Type, Format                string
		Nullable                    bool
		Enum                        []any
		Items, AdditionalProperties json.RawMessage
		Properties                  rawMap
		OneOf, AnyOf, AllOf         []json.RawMessage
	}
	require.NoError(tb, json.Unmarshal(raw, &schema))
	var values []any
	switch name, isReference := strings.CutPrefix(schema.Ref, "#/components/schemas/"); {
	case isReference && slices.Contains(within, name):
		return []any{nil}
	case isReference:
		return d.values(tb, field, d.Components["schemas"][name], append(slices.Clip(within), name))
	case schema.Enum != nil:
		values = schema.Enum
	case schema.OneOf != nil || schema.AnyOf != nil:
		for _, alternative := range slices.Concat(schema.OneOf, schema.AnyOf) {
			values = append(values, d.values(tb, field, alternative, within)...)
		}
	case schema.Type == "array":
		values = []any{[]any{}}
		for _, item := range d.values(tb, field, schema.Items, within) {
			values = append(values, []any{item})
		}
	case schema.Type == "string" && (schema.Format == "date-time" || strings.HasSuffix(field, "_at")):
		values = []any{"2026-03-02T09:00:00Z"}
	case schema.Type == "string":
		values = []any{"text"}
	case schema.Type == "integer" || schema.Type == "number":
		values = []any{1 << 33}
	case schema.Type == "boolean":
		values = []any{true}
	default:
		fields := map[string][]any{}
		for name, property := range schema.Properties {
			fields[name] = d.values(tb, name, property, within)
		}
		if extra := string(schema.AdditionalProperties); strings.HasPrefix(extra, "{") {
			fields["extra"] = d.values(tb, "", schema.AdditionalProperties, within)
		} else if extra == "true" {
			fields["extra"] = []any{"text", []any{"text"}, nil}
		}
		for _, part := range schema.AllOf {
			for _, value := range d.values(tb, field, part, within) {
				object, _ := value.(map[string]any)
				for name, member := range object {
					fields[name] = append(fields[name], member)
				}
			}
		}
		values = objects(fields)
	}
	if schema.Nullable {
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
