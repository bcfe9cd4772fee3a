package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

const jsonType = "application/json"

func (e exchange) checkREST() error {
	published, err := publishedDescription()
	if err != nil {
		return err
	}
	route, err := published.operation(e.request.Method, e.route)
	if err != nil {
		return err
	}
	for name := range e.request.URL.Query() {
		if route.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("request: there is no query parameter %q", name)
		}
	}
	input := &openapi3filter.RequestValidationInput{
		Request: e.request, PathParams: e.params, Route: route,
		Options: &openapi3filter.Options{SkipSettingDefaults: true, ExcludeRequestBody: true},
	}
	if err := openapi3filter.ValidateRequest(context.Background(), input); err != nil {
		return fmt.Errorf("request: %w", err)
	}
	// GitHub reads a body as JSON whatever its Content-Type says, and takes null for none.
	sent := len(e.body) > 0 && string(bytes.TrimSpace(e.body)) != "null"
	if body := route.Operation.RequestBody; body != nil && (sent || body.Value.Required) {
		if err := checkJSON(body.Value.Content, e.body); err != nil {
			return fmt.Errorf("request: %w", err)
		}
	}
	return e.checkAnswer(route.Operation)
}

// checkAnswer looks only at successes: GitHub lists few of the errors an operation can give.
func (e exchange) checkAnswer(operation *openapi3.Operation) error {
	if e.answer.Code >= http.StatusMultipleChoices {
		return nil
	}
	response := operation.Responses.Status(e.answer.Code)
	if response == nil {
		return fmt.Errorf("answer: the status is never %d", e.answer.Code)
	}
	if !strings.HasPrefix(e.answer.Header().Get("Content-Type"), jsonType) {
		return nil
	}
	if err := checkJSON(response.Value.Content, e.answer.Body.Bytes()); err != nil {
		return fmt.Errorf("answer: %w", err)
	}
	return nil
}

func checkJSON(content openapi3.Content, body []byte) error {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	schema := content.Get(jsonType).Schema.Value
	brief := openapi3.SetSchemaErrorMessageCustomizer(func(problem *openapi3.SchemaError) string {
		return "/" + strings.Join(problem.JSONPointer(), "/") + ": " + problem.Reason
	})
	return errors.Join(schema.VisitJSON(value, brief), undescribed("", alternatives(schema), value))
}

// alternatives returns a schema and all those it is composed of.
func alternatives(schema *openapi3.Schema) []*openapi3.Schema {
	all := []*openapi3.Schema{schema}
	for _, part := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		all = append(all, alternatives(part.Value)...)
	}
	return all
}

// undescribed finds fields that none of the schemas names. OpenAPI allows them, but GitHub ignores
// a misspelled field in a request, and a client that reads an invented one would pass only here.
func undescribed(path string, schemas []*openapi3.Schema, value any) error {
	var problems []error
	switch value := value.(type) {
	case []any:
		items := below(schemas, func(schema *openapi3.Schema) *openapi3.SchemaRef { return schema.Items })
		for _, item := range value {
			if err := undescribed(path, items, item); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			field := below(schemas, func(schema *openapi3.Schema) *openapi3.SchemaRef { return schema.Properties[name] })
			// The description requires a label's archived_at, and does not list it.
			required := slices.ContainsFunc(schemas, func(schema *openapi3.Schema) bool { return slices.Contains(schema.Required, name) })
			if len(field) > 0 || required {
				problems = append(problems, undescribed(path+"/"+name, field, value[name]))
			} else if len(schemas) > 0 && !slices.ContainsFunc(schemas, takesAnyField) {
				problems = append(problems, fmt.Errorf("%s/%s: there is no such field", path, name))
			}
		}
	}
	return errors.Join(problems...)
}

func takesAnyField(schema *openapi3.Schema) bool {
	extra := schema.AdditionalProperties
	return extra.Schema != nil || extra.Has != nil && *extra.Has && len(schema.Properties) == 0
}

func below(schemas []*openapi3.Schema, step func(*openapi3.Schema) *openapi3.SchemaRef) []*openapi3.Schema {
	var found []*openapi3.Schema
	for _, schema := range schemas {
		if next := step(schema); next != nil {
			found = append(found, alternatives(next.Value)...)
		}
	}
	return found
}
