package sandbox

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
)

//go:embed schema.graphql
var schemaSource string

// loadSchema parses the schema on first use, once for all sandboxes.
var loadSchema = sync.OnceValue(func() *ast.Schema {
	return gqlparser.MustLoadSchema(&ast.Source{Name: "schema.graphql", Input: schemaSource})
})

// node is a value with GraphQL fields. A nil object is null.
//
// A field's value is a scalar, an object, a node, a []any of those, a *graphError, or a resolver that returns one.
type node interface {
	graph(c *request) object
}

type resolver = func(arguments) any

type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

// number reads an Int, which is an int64 in a query's text and may be a float in its variables.
func (a arguments) number(name string) (n int, given bool) {
	n, err := strconv.Atoi(fmt.Sprint(a[name]))
	return n, err == nil
}

func (a arguments) input(name string) arguments {
	input, _ := a[name].(map[string]any)
	return input
}

type graphError struct {
	Type    string `json:"type,omitempty"`
	Path    []any  `json:"path,omitempty"`
	Message string `json:"message"`
}

func unresolved(format string, values ...any) *graphError {
	return &graphError{Type: "NOT_FOUND", Message: "Could not resolve to " + fmt.Sprintf(format, values...) + "."}
}

func graphQLFailure(errorType, message string) *response {
	return ok(object{"errors": []graphError{{Type: errorType, Message: message}}})
}

func serveGraphQL(c *request) *response {
	const nodeLimit = 500_000
	document, known := c.g.queries.Get(c.input.Query)
	if !known {
		var problems gqlerror.List
		if document, problems = gqlparser.LoadQueryWithRules(loadSchema(), c.input.Query, nil); len(problems) > 0 {
			return graphQLFailure("", problems.Error())
		}
		c.g.queries.Add(c.input.Query, document)
	}
	operation := document.Operations[0]
	variables, err := validator.VariableValues(loadSchema(), operation, c.input.Variables)
	if err != nil {
		return graphQLFailure("", err.Error())
	}
	e := &execution{request: c, variables: variables}
	fetches, nodes := e.cost(operation.SelectionSet, 1)
	if nodes > nodeLimit {
		return graphQLFailure("MAX_NODE_LIMIT_EXCEEDED", fmt.Sprintf("This query requests up to %d possible nodes which exceeds the maximum limit of 500,000.", nodes))
	}
	c.call.Points = max(1, (fetches+50)/100)
	root := choose(operation.Operation == ast.Mutation, mutationRoot, queryRoot)(c)
	result := object{"data": e.selectFrom(root, operation.SelectionSet)}
	if len(e.errors) > 0 {
		result["errors"] = e.errors
	}
	return ok(result)
}

// execution runs one operation.
type execution struct {
	*request

	variables map[string]any
	path      []any
	errors    []graphError
}

// fields flattens the inline fragments that apply to a type, or with no type all of them.
// The App sends no named fragment and no directive, so neither is served.
func fields(selections ast.SelectionSet, typeName string) []*ast.Field {
	var found []*ast.Field
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			found = append(found, s)
		case *ast.InlineFragment:
			if typeName == "" || s.TypeCondition == typeName {
				found = append(found, fields(s.SelectionSet, typeName)...)
			}
		}
	}
	return found
}

// cost counts as GitHub does, before running anything: as if every connection were full.
func (e *execution) cost(selections ast.SelectionSet, parents int) (fetches, nodes int) {
	for _, field := range fields(selections, "") {
		children := parents
		if field.Definition.Arguments.ForName("first") != nil {
			children *= arguments(field.ArgumentMap(e.variables)).pageSize()
			fetches, nodes = fetches+parents, nodes+children
		}
		moreFetches, moreNodes := e.cost(field.SelectionSet, children)
		fetches, nodes = fetches+moreFetches, nodes+moreNodes
	}
	return fetches, nodes
}

// selectFrom returns nil if a field that may not be null is null.
func (e *execution) selectFrom(source object, selections ast.SelectionSet) object {
	typeName, _ := source["__typename"].(string)
	result := object{}
	for _, field := range fields(selections, typeName) {
		result[field.Alias] = e.complete(field.Alias, e.resolve(source, field), field.Definition.Type, field.SelectionSet)
		if result[field.Alias] == nil && field.Definition.Type.NonNull {
			return nil
		}
	}
	return result
}

// typePermissions is what an App needs in order to be given a value of a type.
var typePermissions = map[string]Permission{
	"Repository": metadataRead, "Team": membersRead, "MergeQueue": queuesRead, "WorkflowRun": actionsRead,
	"GitObject": contentsRead, "Ref": contentsRead, "Commit": contentsRead,
	"PullRequest": pullsRead, "PullRequestConnection": pullsRead, "AddReactionPayload": pullsWrite,
}

func (e *execution) resolve(source object, field *ast.Field) any {
	if field.Name == e.nullField {
		return &graphError{Type: "RESOURCE_LIMITS_EXCEEDED", Message: "Resource limits for this query exceeded."}
	}
	if !e.permitted(typePermissions[field.Definition.Type.Name()]) {
		return &graphError{Type: "FORBIDDEN", Message: notAccessible}
	}
	value := source[field.Name]
	if resolve, lazy := value.(resolver); lazy {
		value = resolve(field.ArgumentMap(e.variables))
	}
	if list, isConnection := value.(connection); isConnection {
		needsPage := slices.ContainsFunc(fields(field.SelectionSet, ""), func(f *ast.Field) bool { return f.Name == "nodes" || f.Name == "edges" })
		return list.page(field.ArgumentMap(e.variables), needsPage)
	}
	return value
}

// complete turns the value at the next step of the path into what the answer holds.
func (e *execution) complete(step, value any, declared *ast.Type, selections ast.SelectionSet) any {
	e.path = append(e.path, step)
	defer func() { e.path = e.path[:len(e.path)-1] }()
	if n, isNode := value.(node); isNode {
		value = n.graph(e.request)
	}
	switch value := value.(type) {
	case *graphError:
		e.errors = append(e.errors, graphError{Type: value.Type, Message: value.Message, Path: slices.Clone(e.path)})
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = e.complete(i, item, declared.Elem, selections)
		}
		return list
	case object:
		if value == nil {
			break
		}
		if value["__typename"] == nil {
			value["__typename"] = declared.Name()
		}
		if selected := e.selectFrom(value, selections); selected != nil {
			return selected
		}
	default:
		return value
	}
	return nil
}
