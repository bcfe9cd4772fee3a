package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks"
)

// pageSize is the most GitHub gives at once, in REST and in GraphQL.
const pageSize = 100

// get reads an endpoint for which go-github lacks a call or a field.
func get[T any](ctx context.Context, rest *gh.Client, path string, options ...gh.RequestOption) (T, *gh.Response, error) {
	var answer T
	request, err := rest.NewRequest(http.MethodGet, path, nil, options...)
	if err != nil {
		return answer, nil, fmt.Errorf("prepare the request: %w", err)
	}
	response, err := rest.Do(ctx, request, &answer)
	return answer, response, err
}

// post sends a body that go-github has no call for, and decodes the answer into a target, if any.
func post(ctx context.Context, rest *gh.Client, address string, body, into any) error {
	request, err := rest.NewRequest(http.MethodPost, address, body)
	if err != nil {
		return fmt.Errorf("prepare the request: %w", err)
	}
	_, err = rest.Do(ctx, request, into)
	return err
}

// allPages follows a listing to its end.
func allPages[T any](list func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	for page := (gh.ListOptions{PerPage: pageSize}); ; {
		items, response, err := list(page)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.NextPage <= page.Page {
			return all, nil
		}
		page.Page = response.NextPage
	}
}

func pagesFor(items int) int { return (items + pageSize - 1) / pageSize }

func restPerson(user *gh.User) checks.Person {
	return checks.Person{
		ID:    user.GetID(),
		Login: user.GetLogin(),
		Bot:   user.GetType() == "Bot" || strings.HasSuffix(user.GetLogin(), botSuffix),
	}
}

func restPeople(users []*gh.User) checks.People {
	people := make(checks.People, len(users))
	for i, user := range users {
		people[i] = restPerson(user)
	}
	return people
}
