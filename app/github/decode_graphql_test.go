package github_test

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// schema is GitHub's published GraphQL types, by name.
type schema map[string]*ast.Definition

func publishedSchema(t *testing.T) schema {
	t.Helper()
	conformance.Require(t)
	source, err := os.ReadFile(filepath.Join(os.Getenv("APPROVAL_GATE_TEST_NODE_MODULES"), "@octokit/graphql-schema/schema.graphql"))
	require.NoError(t, err)
	document, err := parser.ParseSchema(&ast.Source{Input: string(source)})
	require.NoError(t, err)
	types := schema{}
	for _, definition := range document.Definitions {
		types[definition.Name] = definition
	}
	return types
}

// values returns a value of the type, and then that value with one change in each way that the schema allows.
// The first is the actual one, with whatever was null or empty filled in.
func (s schema) values(kind *ast.Type, selection ast.SelectionSet, actual any) (values []any) {
	switch {
	case kind.Elem != nil:
		var first any
		if list, _ := actual.([]any); len(list) > 0 {
			first = list[0]
		}
		for _, item := range s.values(kind.Elem, selection, first) {
			values = append(values, []any{item})
		}
		values = append(values, []any{})
	case selection != nil:
		values = s.objects(kind.NamedType, selection, actual)
	case actual != nil:
		values = append([]any{actual}, s.scalars(kind.NamedType)...)
	default:
		values = s.scalars(kind.NamedType)
	}
	if !kind.NonNull {
		values = append(values, nil)
	}
	return values
}

func (s schema) scalars(name string) (values []any) {
	switch name {
	case "Boolean":
		return []any{false, true}
	case "Int":
		return []any{math.MaxInt32}
	case "BigInt":
		return []any{"8589934592"}
	case "DateTime":
		return []any{"2026-03-02T09:00:00Z"}
	case "String", "ID", "GitObjectID":
		return []any{"text"}
	}
	for _, value := range s[name].EnumValues {
		values = append(values, value.Name)
	}
	return values
}

func (s schema) objects(name string, selection ast.SelectionSet, actual any) []any {
	given, _ := actual.(map[string]any)
	fields := map[string][]any{}
	var withoutFragments map[string]any
	var collect func(name string, selection ast.SelectionSet)
	collect = func(name string, selection ast.SelectionSet) {
		for _, selected := range selection {
			switch selected := selected.(type) {
			case *ast.InlineFragment:
				withoutFragments = map[string]any{}
				collect(selected.TypeCondition, selected.SelectionSet)
			case *ast.Field:
				kind := ast.NonNullNamedType("String", nil)
				if selected.Name != "__typename" {
					kind = s[name].Fields.ForName(selected.Name).Type
				}
				fields[selected.Alias] = s.values(kind, selected.SelectionSet, given[selected.Alias])
			}
		}
	}
	collect(name, selection)

	whole := map[string]any{}
	for alias, values := range fields {
		whole[alias] = values[0]
	}
	objects := []any{whole}
	for alias, values := range fields {
		for _, value := range values[1:] {
			changed := maps.Clone(whole)
			changed[alias] = value
			objects = append(objects, changed)
		}
	}
	if withoutFragments == nil {
		return objects
	}
	// An object of another type has only the fields outside the fragments.
	for _, selected := range selection {
		if field, ok := selected.(*ast.Field); ok {
			withoutFragments[field.Alias] = whole[field.Alias]
		}
	}
	return append(objects, withoutFragments)
}

// replies returns the name of a request's query, and the variations of its actual reply.
func (s schema) replies(t *testing.T, request, actual string) (name string, replies []string) {
	t.Helper()
	var asked struct{ Query string }
	var answered struct{ Data map[string]any }
	require.NoError(t, json.Unmarshal([]byte(request), &asked))
	require.NoError(t, json.Unmarshal([]byte(actual), &answered))
	document, err := parser.ParseQuery(&ast.Source{Input: asked.Query})
	require.NoError(t, err)
	for _, data := range s.objects("Query", document.Operations[0].SelectionSet, answered.Data) {
		reply, err := json.Marshal(map[string]any{"data": data})
		require.NoError(t, err)
		replies = append(replies, string(reply))
	}
	return document.Operations[0].Name, replies
}

// everyQuery returns operations that between them send every query, apart from those for further pages.
func (w *world) everyQuery() []func() error {
	ctx, pull := w.t.Context(), w.open()
	w.failTwice(pull)
	w.Withhold("actions:read")
	blob := w.read(pull).Governance.Contract.OID
	repo := github.Repo{ID: w.repo.ID, InstallationID: w.installation.ID, Owner: "acme", Name: "shop"}
	wanted := pr.Wanted{
		Access: []policy.Owner{"@author"}, Teams: []policy.Owner{"@acme/security"},
		Memberships: []pr.Membership{{Team: "@acme/security", User: "@author"}},
	}
	return []func() error{
		func() error {
			return errorOf(w.client.ReadPull(ctx, github.PullQuery{Number: pull.Number, WithText: true}))
		},
		func() error { return errorOf(w.client.ReadFacts(ctx, github.Subject{}, wanted)) },
		func() error {
			return errorOf(w.client.ReadFacts(ctx, github.Subject{Head: head(pull)}, pr.Wanted{CI: true}))
		},
		func() error { return errorOf(w.tryDetails(pull, 0)) },
		func() error { return errorOf(w.client.Texts(ctx, []string{blob}, 100, 100)) },
		func() error { return errorOf(w.client.ReadRules(ctx, head(pull))) },
		func() error { return errorOf(w.client.ReadBranchOwners(ctx, "main")) },
		func() error { return errorOf(w.client.MergeQueue(ctx, "main")) },
		func() error { return errorOf(w.app.Installation(w.installation.ID).Survey(ctx, []github.Repo{repo})) },
	}
}

func TestEveryReplyThatTheGraphQLSchemaAllowsIsRead(t *testing.T) {
	t.Parallel()
	types := publishedSchema(t)
	w := newWorld(t, sandbox.Quirks{})
	var mu sync.Mutex
	var actual, replaced map[string]string // replies by request
	reads := w.everyQuery()
	w.connect(rewriting(w.GitHub, func(request, answer string) string {
		mu.Lock()
		defer mu.Unlock()
		if _, body, isQuery := strings.Cut(request, "/graphql "); isQuery && replaced == nil {
			actual[body] = answer
		} else if reply, ok := replaced[body]; ok {
			return reply
		}
		return answer
	}))
	names := map[string]bool{}
	for _, read := range reads {
		actual, replaced = map[string]string{}, nil
		require.NoError(t, read())
		for request, answer := range actual {
			name, replies := types.replies(t, request, answer)
			names[name] = true
			for _, reply := range replies {
				replaced = map[string]string{request: reply}
				requireDecoded(t, read(), name+": "+reply)
			}
		}
	}
	assert.Len(t, names, 9)
}
