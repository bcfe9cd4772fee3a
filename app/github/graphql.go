package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// query is a GraphQL query put together at run time, so that one call can carry
// many reads. githubv4 cannot do this, and drops the type and path of errors.
type query struct {
	field
	name      string
	variables []variable
}

// variable is a value and its GraphQL type.
type variable struct {
	kind  string
	value any
}

// field is an aliased field of a query, and after the call what became of it.
type field struct {
	call, selection string
	into            any
	children        []*field
	// tolerates says which errors at or below the field leave the rest of the
	// answer usable. depth is 0 for an error on the field itself.
	tolerates func(failure graphQLError, depth int) bool
	// then, if set, is called once the field is decoded.
	then func()

	// failure is the tolerated error that the field came back with, if any.
	failure *graphQLError
	// answered is set if the field came back whole and not null.
	answered bool
}

func (q *query) text(value string) string { return q.variable("String!", value) }

// variable declares a value, once however often it is used, and returns its name.
func (q *query) variable(kind string, value any) string {
	at := slices.Index(q.variables, variable{kind, value})
	if at < 0 {
		at, q.variables = len(q.variables), append(q.variables, variable{kind, value})
	}
	return "$v" + strconv.Itoa(at)
}

// addRepository adds a repository that may turn out not to exist.
func (q *query) addRepository(owner, name, selection string, into any) *field {
	repository := q.add("repository(owner: "+q.text(owner)+", name: "+q.text(name)+")", selection, into)
	repository.tolerates = isNotFound
	return repository
}

// addObject adds the git object that an expression such as HEAD:README.md names.
func (q *query) addObject(repository *field, expression, selection string, into any) *field {
	return repository.add("object(expression: "+q.text(expression)+")", selection, into)
}

// add puts a field below this one. Its selection is decoded into the target.
func (f *field) add(call, selection string, into any) *field {
	child := &field{call: call, selection: selection, into: into}
	f.children = append(f.children, child)
	return child
}

func alias(position int) string { return "f" + strconv.Itoa(position) }

func (f *field) write(document *strings.Builder) {
	document.WriteString("{ " + f.selection)
	for i, child := range f.children {
		document.WriteString("\n" + alias(i) + ": " + child.call + " ")
		child.write(document)
	}
	document.WriteString(" }")
}

func (q *query) request() graphQLRequest {
	declarations, values := make([]string, len(q.variables)), map[string]any{}
	for i, one := range q.variables {
		name := "v" + strconv.Itoa(i)
		declarations[i], values[name] = "$"+name+": "+one.kind, one.value
	}
	var document strings.Builder
	document.WriteString("query " + q.name + "(" + strings.Join(declarations, ", ") + ") ")
	q.write(&document)
	return graphQLRequest{document.String(), values}
}

// assignError gives an error to the innermost field on its path that tolerates it.
func (f *field) assignError(failure graphQLError, path []any) bool {
	for i, child := range f.children {
		if len(path) > 0 && path[0] == alias(i) && child.assignError(failure, path[1:]) {
			return true
		}
	}
	if f.tolerates == nil || !f.tolerates(failure, len(path)) {
		return false
	}
	f.failure = &failure
	return true
}

func (f *field) decode(data json.RawMessage) error {
	if f.failure != nil || string(data) == "null" {
		return nil //nolint:nilerr // The field tolerates its failure, and stays unanswered.
	}
	if data == nil {
		return incomplete(f.call)
	}
	if f.into != nil {
		if err := json.Unmarshal(data, f.into); err != nil {
			return fmt.Errorf("decode %s: %w", f.call, err)
		}
	}
	var byAlias map[string]json.RawMessage
	if len(f.children) > 0 {
		if err := json.Unmarshal(data, &byAlias); err != nil {
			return fmt.Errorf("decode %s: %w", f.call, err)
		}
	}
	for i, child := range f.children {
		if err := child.decode(byAlias[alias(i)]); err != nil {
			return err
		}
	}
	f.answered = true
	if f.then != nil {
		f.then()
	}
	return nil
}

// graphQLError is one entry of an answer's errors.
type graphQLError struct {
	Type    string
	Message string
	Path    []any
	// Extensions has a code if the query does not fit this server's schema.
	Extensions struct{ Code string }
}

// Is makes a field that is denied, or that the server lacks, [ErrUnavailable].
func (e graphQLError) Is(target error) bool {
	return target == ErrUnavailable && (e.Type == "FORBIDDEN" || e.Type == "INSUFFICIENT_SCOPES" || e.Extensions.Code != "" ||
		mentions(e.Message, "cannot query field", "unknown argument"))
}

// isAboutOptionalID reports whether the error is only about an id, such as one too large for its field.
// A comment has a second id and an account has its login, so the answer is still usable.
func (e graphQLError) isAboutOptionalID() bool {
	return len(e.Path) > 0 && (e.Path[len(e.Path)-1] == "databaseId" || e.Path[len(e.Path)-1] == "fullDatabaseId")
}

func (e graphQLError) Error() string {
	return strings.TrimSpace("GitHub's GraphQL answered: " + e.Message + " " + e.Type)
}

func isNotFound(failure graphQLError, depth int) bool {
	return depth == 0 && failure.Type == "NOT_FOUND"
}

func isOutOfReach(failure graphQLError, depth int) bool {
	return isNotFound(failure, depth) || depth == 0 && failure.Type == "FORBIDDEN"
}

func anyError(graphQLError, int) bool { return true }

type graphQLRequest struct {
	Query     string         `json:"query"`
	Variables map[string]any `json:"variables"`
}

type graphQLAnswer struct {
	Data   json.RawMessage
	Errors []graphQLError
}

// run sends the query and fills its targets. Any error that no field tolerates fails it whole.
func (c *InstallationClient) run(ctx context.Context, q *query) error {
	answer, err := c.postGraphQL(ctx, q.request())
	if err != nil {
		return err
	}
	empty := len(answer.Data) == 0 || string(answer.Data) == "null"
	for _, failure := range answer.Errors {
		if empty {
			failure.Path = nil // For a query that was never run, it leads into the query's text.
		}
		if !failure.isAboutOptionalID() && !q.assignError(failure, failure.Path) {
			return failure
		}
	}
	if empty {
		return incomplete("data")
	}
	return q.decode(answer.Data)
}

func (c *InstallationClient) postGraphQL(ctx context.Context, body graphQLRequest) (answer graphQLAnswer, err error) {
	err = c.rest.send(ctx, http.MethodPost, c.app.config.V4URL, body, &answer)
	return answer, err
}

// graphQLRateLimit finds the limits that GraphQL reports inside a 200.
func graphQLRateLimit(body []byte) (limited, primary bool) {
	var answer graphQLAnswer
	if !mentions(string(body), "rate limit", "rate_limit") || json.Unmarshal(body, &answer) != nil {
		return false, false
	}
	at := slices.IndexFunc(answer.Errors, func(failure graphQLError) bool {
		// An error of another type may quote a name that someone chose.
		return strings.HasPrefix(failure.Type, "RATE_LIMIT") || len(failure.Path) == 0 && mentions(failure.Message, "rate limit")
	})
	return at >= 0, at >= 0 && !mentions(answer.Errors[at].Message, "secondary")
}

// connection is a page of a GraphQL list.
type connection[T any] struct {
	PageInfo struct {
		HasNextPage, HasPreviousPage bool
		StartCursor, EndCursor       string
	}
	Nodes []*T
}

const (
	forwardPageInfo  = "pageInfo { hasNextPage endCursor }"
	backwardPageInfo = "pageInfo { hasPreviousPage startCursor }"
)

// isComplete reports whether the page and each of its nodes came back.
func (c *connection[T]) isComplete() bool {
	return c != nil && c.Nodes != nil && !slices.Contains(c.Nodes, nil)
}

// allNodes returns the nodes of a page and of all that follow it.
func allNodes[T any](page *connection[T], after func(cursor string) (*connection[T], error)) ([]*T, error) {
	var nodes []*T
	for cursor := ""; ; {
		if !page.isComplete() || page.PageInfo.HasNextPage && page.PageInfo.EndCursor == cursor {
			return nil, incomplete("part of a list")
		}
		nodes, cursor = append(nodes, page.Nodes...), page.PageInfo.EndCursor
		if !page.PageInfo.HasNextPage {
			return nodes, nil
		}
		var err error
		if page, err = after(cursor); err != nil {
			return nil, err
		}
	}
}

// objectNode is a commit of which only the id was asked.
type objectNode struct{ OID pr.SHA }

// refNode is a branch.
type refNode struct {
	Name   string
	Target objectNode
}

const refFields = "name target { oid }"

// pageAfter gives the arguments for the page after a cursor, or for the first.
func (q *query) pageAfter(cursor string) string {
	if cursor == "" {
		return "first: 100"
	}
	return "first: 100, after: " + q.text(cursor)
}
