package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// request is one REST call.
type request struct {
	method, path string
	header       map[string]string
	// body is sent as JSON, and the answer is decoded into the target. Either may be nil.
	body, into any
}

// caller sends requests as one identity, below one root: the API's, or a repository's.
type caller func(context.Context, request) (*gh.Response, error)

// newCaller uses go-github for requests and links, but not its types: they decode
// fields that we never read, and fail when GitHub changes one of those.
func newCaller(root *url.URL, via *transport) caller {
	client := gh.NewClient(&http.Client{Transport: via})
	client.BaseURL, client.UserAgent = root, userAgent
	return func(ctx context.Context, r request) (*gh.Response, error) {
		prepared, err := client.NewRequest(r.method, r.path, r.body)
		if err != nil {
			return nil, fmt.Errorf("prepare the request: %w", err)
		}
		for name, value := range r.header {
			prepared.Header.Set(name, value)
		}
		return client.Do(ctx, prepared, r.into)
	}
}

// below returns a caller whose paths start at a prefix.
func (call caller) below(prefix string) caller {
	return func(ctx context.Context, r request) (*gh.Response, error) {
		r.path = prefix + "/" + r.path
		return call(ctx, r)
	}
}

func get[T any](ctx context.Context, call caller, path string) (answer T, err error) {
	_, err = call(ctx, request{method: http.MethodGet, path: path, into: &answer})
	return answer, err
}

func (call caller) send(ctx context.Context, method, path string, body, into any) error {
	_, err := call(ctx, request{method: method, path: path, body: body, into: into})
	return err
}

// pathOf is [fmt.Sprintf] with each string escaped as one segment of a path.
func pathOf(format string, values ...any) string {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = url.PathEscape(text)
		}
	}
	return fmt.Sprintf(format, values...)
}

// convert returns what a function makes of each item, and nil for no items.
func convert[T, R any](items []T, to func(T) R) []R {
	converted := slices.Grow([]R(nil), len(items))
	for _, item := range items {
		converted = append(converted, to(item))
	}
	return converted
}

// restUser is an account. It is zero where the account was deleted.
type restUser struct {
	ID          int64
	Login, Type string
}

func (u restUser) person() pr.Person {
	return pr.Person{ID: u.ID, Login: u.Login, Bot: u.Type == "Bot" || strings.HasSuffix(u.Login, botSuffix)}
}

// restPermissions is what a person or team may do in a repository.
type restPermissions struct{ Push, Maintain, Admin bool }

func (p restPermissions) access() pr.Access {
	switch {
	case p.Admin:
		return pr.Admin
	case p.Push || p.Maintain:
		return pr.Write
	default:
		return pr.Read
	}
}

type restRepository struct {
	ID                 int64
	NodeID             string `json:"node_id"`
	Name               string
	Owner              struct{ Login string }
	Archived, Disabled bool
	OpenIssues         int `json:"open_issues_count"`
	Permissions        *restPermissions
}

func (r restRepository) repo(installation int64) Repo {
	return Repo{ID: r.ID, InstallationID: installation, NodeID: r.NodeID, Owner: r.Owner.Login, Name: r.Name}
}
