package github

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	gh "github.com/google/go-github/v62/github"
)

// InstallationClient makes the calls that concern a whole installation.
type InstallationClient struct {
	app    *App
	id     int64
	limits *limits
	rest   *gh.Client

	// factsByRESTUntil, in Unix seconds, is set when GraphQL has refused to tell
	// of access or teams, so that later reads do not lose a round asking.
	factsByRESTUntil atomic.Int64

	mu      sync.Mutex
	listing []repositoryPage
}

// repositoryPage is a page of the installation's repositories, kept with its
// ETag because an unchanged page is free of the rate limit.
type repositoryPage struct {
	etag  string
	repos []Repo
	more  bool
}

// Repositories lists the installation's repositories, except archived ones.
func (c *InstallationClient) Repositories(ctx context.Context) ([]Repo, error) {
	c.mu.Lock()
	previous := c.listing
	c.mu.Unlock()

	var listing []repositoryPage
	var repos []Repo
	for more := true; more; {
		var known repositoryPage
		if len(listing) < len(previous) {
			known = previous[len(listing)]
		}
		page, err := c.repositoryPage(ctx, len(listing)+1, known)
		if err != nil {
			return nil, fmt.Errorf("list the repositories of installation %d: %w", c.id, err)
		}
		listing, repos, more = append(listing, page), append(repos, page.repos...), page.more
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.listing = listing
	return repos, nil
}

func (c *InstallationClient) repositoryPage(ctx context.Context, number int, known repositoryPage) (repositoryPage, error) {
	path := fmt.Sprintf("installation/repositories?per_page=%d&page=%d", pageSize, number)
	answer, response, err := get[gh.ListRepositories](ctx, c.rest, path, func(request *http.Request) {
		if known.etag != "" {
			request.Header.Set("If-None-Match", known.etag)
		}
	})
	switch {
	case hasStatus(err, http.StatusNotModified) && known.etag != "":
		return known, nil
	case err != nil:
		return repositoryPage{}, err
	case answer.TotalCount == nil:
		return repositoryPage{}, incomplete("the repositories")
	}
	page := repositoryPage{etag: response.Header.Get("Etag"), more: response.NextPage > number}
	for _, repository := range answer.Repositories {
		if !repository.GetArchived() && !repository.GetDisabled() {
			page.repos = append(page.repos, restRepo(repository, c.id))
		}
	}
	return page, nil
}

func restRepo(repository *gh.Repository, installation int64) Repo {
	return Repo{
		ID: repository.GetID(), InstallationID: installation, NodeID: repository.GetNodeID(),
		Owner: repository.GetOwner().GetLogin(), Name: repository.GetName(),
	}
}
