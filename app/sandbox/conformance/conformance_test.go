package conformance

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestSandboxSchemaIsPartOfGitHubs(t *testing.T) {
	t.Parallel()
	Require(t)
	published, err := publishedSchema()
	require.NoError(t, err)
	source, err := os.ReadFile("../schema.graphql")
	require.NoError(t, err)

	for name, ours := range gqlparser.MustLoadSchema(&ast.Source{Input: string(source)}).Types {
		theirs := published.Types[name]
		require.NotNil(t, theirs, name)
		assert.Equal(t, theirs.Kind, ours.Kind, name)
		assert.Subset(t, append([]string{}, theirs.Interfaces...), append([]string{}, ours.Interfaces...), name)
		for _, value := range ours.EnumValues {
			assert.NotNil(t, theirs.EnumValues.ForName(value.Name), "%s.%s", name, value.Name)
		}
		for _, field := range ours.Fields {
			original := theirs.Fields.ForName(field.Name)
			require.NotNil(t, original, "%s.%s", name, field.Name)
			assert.Equal(t, original.Type.String(), field.Type.String(), "%s.%s", name, field.Name)
			for _, argument := range field.Arguments {
				given := original.Arguments.ForName(argument.Name)
				require.NotNil(t, given, "%s.%s(%s)", name, field.Name, argument.Name)
				assert.Equal(t, given.Type.String(), argument.Type.String(), "%s.%s(%s)", name, field.Name, argument.Name)
			}
		}
	}
}

// reporter stands in for a test that is meant to fail.
type reporter struct {
	testing.TB

	finish   func()
	failures string
}

func (r *reporter) Cleanup(finish func())             { r.finish = finish }
func (r *reporter) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }

func TestWrapFailsTheTestForARequestGitHubDoesNotDescribe(t *testing.T) {
	t.Parallel()
	Require(t)
	github := sandbox.New(sandbox.Options{})
	const repo = "/api/v3/repos/acme/shop"
	for _, tc := range []struct{ method, path, body, want string }{
		{http.MethodGet, repo + "/pulls?stat=open", "", `no query parameter "stat"`},
		{http.MethodGet, repo + "/pulls?state=merged", "", `parameter "state"`},
		{http.MethodGet, repo + "/pulls/one", "", `parameter "pull_number"`},
		{http.MethodGet, repo + "/pull/1", "", "does not serve this route"},
		{http.MethodPost, repo + "/issues/1/comments", `{"body": 1}`, "must be a string"},
		{http.MethodPost, repo + "/issues/1/comments", `{"body": "x", "notify": true}`, "/notify: there is no such field"},
		{http.MethodPost, "/api/graphql", `{"query": "{viewer{handle}}"}`, `Cannot query field "handle"`},
		{http.MethodPost, "/api/graphql", `{"query": "query($id: ID!){node(id: $id){id}}"}`, "must be defined"},
	} {
		test := &reporter{TB: t}
		request := httptest.NewRequestWithContext(t.Context(), tc.method, tc.path, strings.NewReader(tc.body))
		Wrap(test, github).ServeHTTP(httptest.NewRecorder(), request)
		test.finish()
		assert.Contains(t, test.failures, tc.want)
	}
}

func TestAnAnswerGitHubDoesNotDescribeIsCaught(t *testing.T) {
	t.Parallel()
	Require(t)
	for body, want := range map[string]string{
		`{"sha": "a", "tree": []}`:                                    `"truncated" is missing`,
		`{"sha": "a", "tree": [], "truncated": false, "complete": 1}`: "/complete: there is no such field",
	} {
		answer := httptest.NewRecorder()
		answer.Header().Set("Content-Type", jsonType)
		answer.Body.WriteString(body)
		call := exchange{
			request: httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), answer: answer,
			route: "/repos/{owner}/{repo}/git/trees/{tree_sha}", params: map[string]string{"owner": "acme", "repo": "shop", "tree_sha": "a"},
		}
		assert.ErrorContains(t, call.check(), want)
	}
}
