package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// Repo identifies a repository. The id is what counts: names change and are reused.
type Repo struct {
	ID, InstallationID  int64
	NodeID, Owner, Name string
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Client makes the calls that concern one repository.
type Client struct {
	installation *InstallationClient
	rest         *gh.Client
	current      atomic.Pointer[Repo]
}

// errMoved means that the repository is not at the name it was known by.
var errMoved = errors.New("GitHub has no such repository under that name")

// ScarceFor returns how long less than a twentieth of an hourly budget will be left; zero if more is.
func (c *Client) ScarceFor() time.Duration { return c.installation.limits.scarceFor() }

// ClockAhead returns how far GitHub's clock is ahead of ours, to within two seconds.
func (c *Client) ClockAhead() time.Duration { return c.installation.limits.clockAhead() }

func (c *Client) repo() Repo { return *c.current.Load() }

// path is the address of one of the repository's REST endpoints.
func (c *Client) path(format string, values ...any) string {
	return "repos/" + c.repo().String() + "/" + fmt.Sprintf(format, values...)
}

// attempt runs one of the client's operations. GitHub gives the same 404 for a
// missing thing, a missing repository and a passing fault, so the installation's
// own list decides whether the repository is gone, renamed or still there.
func attempt[T any](ctx context.Context, c *Client, action string, operation func(Repo) (T, error)) (T, error) {
	repo := c.repo()
	answer, err := operation(repo)
	if errors.Is(err, errMoved) || hasStatus(err, http.StatusNotFound, http.StatusUnavailableForLegalReasons) ||
		says(err, http.StatusForbidden, "not accessible", "access blocked") || lacksCommit(err) {
		switch found, lookupErr := c.locate(ctx); {
		case lookupErr != nil:
			err = lookupErr
		case found.String() != repo.String():
			answer, err = operation(found)
		}
	}
	if err != nil {
		var none T
		return none, fmt.Errorf("%s in %s: %w", action, repo, err)
	}
	return answer, nil
}

// locate finds the repository's present name by its id.
func (c *Client) locate(ctx context.Context) (Repo, error) {
	repos, err := c.installation.Repositories(ctx)
	if err != nil {
		return Repo{}, err
	}
	at := slices.IndexFunc(repos, func(listed Repo) bool { return listed.ID == c.repo().ID })
	if at < 0 {
		return Repo{}, fmt.Errorf("the repository is %w", ErrGone)
	}
	c.current.Store(&repos[at])
	return repos[at], nil
}

// repositoryNode is what every query reads of its repository, to be sure of which it is.
type repositoryNode struct {
	DatabaseID int64
	Name       string
	Owner      struct{ Login string }
	IsArchived bool
}

const repositoryFields = "databaseId name owner { login } isArchived"

// repositoryQuery is a query about the client's repository.
type repositoryQuery struct {
	*query
	repository *field
	node       repositoryNode
}

func (c *Client) newQuery(name string) *repositoryQuery {
	q := &repositoryQuery{query: newQuery(name)}
	q.repository = q.addRepository(c.repo().Owner, c.repo().Name, repositoryFields, &q.node)
	return q
}

// run sends the query and makes sure that the right repository answered.
func (c *Client) run(ctx context.Context, q *repositoryQuery) error {
	switch err := c.installation.run(ctx, q.query); {
	case err != nil:
		return err
	case !q.repository.answered || q.node.DatabaseID != c.repo().ID:
		return errMoved
	case q.node.IsArchived:
		return fmt.Errorf("the repository is archived, so %w", ErrGone)
	default:
		return nil
	}
}
