package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Repo identifies a repository. The id is what counts: names change and are reused.
type Repo struct {
	ID, InstallationID  int64
	NodeID, Owner, Name string
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

func (r Repo) path() string { return pathOf("repos/%s/%s", r.Owner, r.Name) }

// Client makes the calls that concern one repository.
type Client struct {
	installation *InstallationClient
	// rest is below the repository's root.
	rest  caller
	given Repo
}

// errMoved means that the repository is not at the name it was known by.
var errMoved = errors.New("GitHub has no such repository under that name")

// repo returns the repository under the name that it was last found at.
func (c *Client) repo() Repo { return c.installation.current(c.given) }

// attempt runs one of the client's operations. GitHub gives the same 404 for a
// missing thing, a missing repository and a passing fault, so the installation's
// own list decides whether the repository is gone, renamed or still there.
func attempt[T any](ctx context.Context, c *Client, action string, operation func() (T, error)) (T, error) {
	repo := c.repo()
	answer, err := operation()
	if errors.Is(err, errMoved) || hasStatus(err, http.StatusNotFound, http.StatusUnavailableForLegalReasons) ||
		says(err, http.StatusForbidden, "not accessible", "access blocked") || lacksCommit(err) {
		switch found, lookupErr := c.installation.locate(ctx, c.given); {
		case lookupErr != nil:
			err = lookupErr
		case found.String() != repo.String():
			answer, err = operation()
		}
	}
	if err != nil {
		return *new(T), fmt.Errorf("%s in %s: %w", action, repo, err)
	}
	return answer, nil
}

// do is attempt for an operation without a result.
func (c *Client) do(ctx context.Context, action string, operation func() error) error {
	_, err := attempt(ctx, c, action, func() (struct{}, error) { return struct{}{}, operation() })
	return err
}

// repositoryNode is what every query reads of its repository, to be sure of which it is.
type repositoryNode struct {
	DatabaseID int64
	Name       string
	Owner      struct{ Login string }
	IsArchived bool
}

// is also compares the owner, because a query finds teams and the .github repository by that login, which another account can take.
func (n repositoryNode) is(repo Repo) bool {
	return n.DatabaseID == repo.ID && strings.EqualFold(n.Owner.Login, repo.Owner)
}

const repositoryFields = "databaseId name owner { login } isArchived"

// repositoryQuery is a query about the client's repository.
type repositoryQuery struct {
	*query
	repository *field
	asked      Repo
	node       repositoryNode
}

func (c *Client) newQuery(name string) *repositoryQuery {
	q := &repositoryQuery{query: &query{name: name}, asked: c.repo()}
	q.repository = q.addRepository(q.asked.Owner, q.asked.Name, repositoryFields, &q.node)
	return q
}

// run sends the query and makes sure that the right repository answered.
func (c *Client) run(ctx context.Context, q *repositoryQuery) error {
	switch err := c.installation.run(ctx, q.query); {
	case err != nil:
		return err
	case !q.repository.answered || !q.node.is(q.asked):
		return errMoved
	case q.node.IsArchived:
		return fmt.Errorf("the repository is archived, so %w", ErrGone)
	default:
		return nil
	}
}
