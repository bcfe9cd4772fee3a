// Package conformance holds the sandbox, and whatever calls it, to GitHub's published
// OpenAPI description and GraphQL schema. Only tests import it.
//
// It finds them in the npm packages @octokit/openapi and @octokit/graphql-schema,
// in the directory that APPROVAL_GATE_TEST_NODE_MODULES names.
package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

const modulesVariable = "APPROVAL_GATE_TEST_NODE_MODULES"

// Require skips the test unless GitHub's descriptions are installed.
func Require(tb testing.TB) {
	tb.Helper()
	if os.Getenv(modulesVariable) == "" {
		tb.Skip(modulesVariable + " is not set: install @octokit/openapi and @octokit/graphql-schema with npm and point it at node_modules")
	}
}

// Wrap returns a handler to use in place of the sandbox. When the test ends it fails for every request
// and answer that GitHub does not describe. Without the descriptions the handler is the sandbox itself.
func Wrap(tb testing.TB, github *sandbox.GitHub) http.Handler {
	tb.Helper()
	if os.Getenv(modulesVariable) == "" {
		return github
	}
	var mu sync.Mutex
	problems := map[string]bool{}
	tb.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		for _, problem := range slices.Sorted(maps.Keys(problems)) {
			tb.Errorf("not as GitHub describes it: %s", problem)
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route, params, isAPI := github.Route(r)
		if !isAPI {
			github.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		call := exchange{request: r, body: body, route: route, params: params, answer: httptest.NewRecorder()}
		github.ServeHTTP(call.answer, r)
		if err := call.check(); err != nil {
			mu.Lock()
			problems[fmt.Sprintf("%s %s: %v", r.Method, r.URL.Path, err)] = true
			mu.Unlock()
		}
		maps.Copy(w.Header(), call.answer.Header())
		w.WriteHeader(call.answer.Code)
		_, _ = w.Write(call.answer.Body.Bytes()) // A caller that has gone needs no answer.
	})
}

func readPublished(path string) ([]byte, error) {
	return os.ReadFile(filepath.Join(os.Getenv(modulesVariable), "@octokit", path))
}

// exchange is one API call with its answer.
type exchange struct {
	request *http.Request
	body    []byte
	route   string
	params  map[string]string
	answer  *httptest.ResponseRecorder
}

func (e exchange) check() error {
	switch e.route {
	case "":
		return errors.New("the sandbox does not serve this route")
	case "/graphql":
		return checkQuery(e.body)
	default:
		return e.checkREST()
	}
}
