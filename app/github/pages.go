package github

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	// pageSize is the most GitHub gives at once, in REST and in GraphQL.
	pageSize    = 100
	pagesAtOnce = 8
)

func pagesFor(items int) int { return (items + pageSize - 1) / pageSize }

// pages yields the pages of a REST list in order, and ends at the first error.
// Where GitHub names the last page, it reads up to atOnce of them together.
func pages[P any](ctx context.Context, call caller, path string, atOnce int) iter.Seq2[P, error] {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	path += separator + "per_page=" + strconv.Itoa(pageSize)
	return func(yield func(P, error) bool) {
		for batch, done := []string{path}, 0; len(batch) > 0; {
			found := make([]P, len(batch))
			var following []string
			done += len(batch)
			group, ctx := NewGroup(ctx)
			for i, address := range batch {
				group.Go(func() error {
					links, err := call(ctx, request{method: http.MethodGet, path: address, into: &found[i]})
					switch {
					case err != nil || i < len(batch)-1:
					case links.NextPage > done:
						for page := done + 1; page <= min(max(links.NextPage, links.LastPage), done+atOnce); page++ {
							following = append(following, path+"&page="+strconv.Itoa(page))
						}
					case links.After != "":
						following = []string{path + "&after=" + url.QueryEscape(links.After)}
					}
					return err
				})
			}
			if err := group.Wait(); err != nil {
				yield(*new(P), err)
				return
			}
			for _, page := range found {
				if !yield(page, nil) {
					return
				}
			}
			batch = following
		}
	}
}

// list reads a whole list whose pages are arrays.
func list[T any](ctx context.Context, call caller, path string) ([]T, error) {
	var all []T
	for page, err := range pages[[]T](ctx, call, path, pagesAtOnce) {
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
	}
	return all, nil
}

// countedPage is a page of a list that states its length. Each such list has its own key.
type countedPage[T any] struct {
	Total                                 *int `json:"total_count"`
	Runs                                  []T  `json:"check_runs"`
	Suites                                []T  `json:"check_suites"`
	WorkflowRuns                          []T  `json:"workflow_runs"`
	Statuses, Repositories, Installations []T
}

// countedList reads a whole list that states its length. One that shifts between
// pages could hide an entry, so the length must hold throughout.
func countedList[T any](ctx context.Context, call caller, path string) (all []T, total int, err error) {
	total = -1
	for page, err := range pages[countedPage[T]](ctx, call, path, pagesAtOnce) {
		switch {
		case err != nil:
			return nil, 0, err
		case page.Total == nil:
			return nil, 0, incomplete("a list's length")
		case total >= 0 && total != *page.Total:
			return nil, 0, fmt.Errorf("%w: a list changed between pages", ErrStale)
		}
		total = *page.Total
		all = append(all, slices.Concat(page.Runs, page.Suites, page.WorkflowRuns, page.Statuses, page.Repositories, page.Installations)...)
	}
	return all, total, nil
}

// exactList is countedList for CI, where a missing entry could be a failure.
func exactList[T any](ctx context.Context, call caller, path string) ([]T, error) {
	all, total, err := countedList[T](ctx, call, path)
	if len(all) < total {
		return nil, fmt.Errorf("%w: a list has %d of its %d entries", ErrStale, len(all), total)
	}
	return all, err
}
