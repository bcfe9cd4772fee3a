package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	gh "github.com/google/go-github/v62/github"
)

// InstallationClient makes the calls that concern a whole installation.
type InstallationClient struct {
	app    *App
	id     int64
	limits *limits
	rest   caller

	// factsByRESTUntil, in Unix seconds, is set when GraphQL has refused to tell
	// of access or teams, so that later reads do not lose a round asking.
	factsByRESTUntil atomic.Int64
	batchLimit       atomic.Pointer[batchLimit]

	mu sync.Mutex
	// listing holds the pages of repositories by path, because an unchanged page is free of the rate limit.
	listing map[string]listedPage
	// renamed maps a repository under a name that it has lost to the same under its present one.
	renamed map[Repo]Repo
}

type listedPage struct {
	page     countedPage[restRepository]
	response *gh.Response
}

// Repositories lists the installation's repositories, except archived ones.
func (c *InstallationClient) Repositories(ctx context.Context) ([]Repo, error) {
	listed, _, err := countedList[restRepository](ctx, c.readListedPage, "installation/repositories")
	listed = slices.DeleteFunc(listed, func(one restRepository) bool { return one.Archived || one.Disabled })
	return convert(listed, func(one restRepository) Repo { return one.repo(c.id) }), wrap(fmt.Sprintf("list the repositories of installation %d", c.id), err)
}

// Repository finds one of the installation's repositories by a name it has or had.
func (c *InstallationClient) Repository(ctx context.Context, owner, name string) (Repo, error) {
	repository, err := get[restRepository](ctx, c.rest, Repo{Owner: owner, Name: name}.path())
	return repository.repo(c.id), wrap("read "+owner+"/"+name, err)
}

// readListedPage is the caller for pages of repositories. It asks only whether a known page has changed.
func (c *InstallationClient) readListedPage(ctx context.Context, r request) (*gh.Response, error) {
	page, _ := r.into.(*countedPage[restRepository])
	c.mu.Lock()
	known, isKnown := c.listing[r.path]
	c.mu.Unlock()
	if isKnown {
		r.header = map[string]string{"If-None-Match": known.response.Header.Get("Etag")}
	}
	response, err := c.rest(ctx, r)
	if isKnown && hasStatus(err, http.StatusNotModified) {
		*page = known.page
		return known.response, nil
	}
	if err == nil && response.Header.Get("Etag") != "" {
		response.Body = http.NoBody
		c.mu.Lock()
		defer c.mu.Unlock()
		c.listing[r.path] = listedPage{*page, response}
	}
	return response, err
}

// locate finds a repository's present name by its id, and remembers it.
func (c *InstallationClient) locate(ctx context.Context, repo Repo) (Repo, error) {
	repos, err := c.Repositories(ctx)
	if err != nil {
		return Repo{}, err
	}
	at := slices.IndexFunc(repos, func(listed Repo) bool { return listed.ID == repo.ID })
	if at < 0 {
		return Repo{}, fmt.Errorf("the repository is %w", ErrGone)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.renamed[repo] = repos[at]
	return repos[at], nil
}

func (c *InstallationClient) current(repo Repo) Repo {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(c.renamed[repo], repo)
}
