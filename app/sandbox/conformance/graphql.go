package conformance

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
)

var publishedSchema = sync.OnceValues(func() (*ast.Schema, error) {
	source, err := readPublished("graphql-schema/schema.graphql")
	if err != nil {
		return nil, err
	}
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: "schema.graphql", Input: string(source)})
	if err != nil {
		return nil, fmt.Errorf("parse GitHub's schema: %w", err)
	}
	// GitHub deprecates some fields that an interface requires, which gqlparser refuses.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
	}
	schema, err := validator.ValidateSchemaDocument(document)
	if err != nil {
		return nil, fmt.Errorf("load GitHub's schema: %w", err)
	}
	return schema, nil
})

func checkQuery(body []byte) error {
	schema, err := publishedSchema()
	if err != nil {
		return err
	}
	var input struct {
		Query     string         `json:"query"`
		Variables map[string]any `json:"variables"`
	}
	if err := json.Unmarshal(body, &input); err != nil {
		return fmt.Errorf("request: %w", err)
	}
	document, problems := gqlparser.LoadQueryWithRules(schema, input.Query, nil)
	if len(problems) > 0 {
		return fmt.Errorf("query: %w", problems)
	}
	for _, operation := range document.Operations {
		if _, err := validator.VariableValues(schema, operation, input.Variables); err != nil {
			return fmt.Errorf("variables: %w", err)
		}
	}
	return nil
}
