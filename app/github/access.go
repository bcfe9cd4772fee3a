package github

import (
	"context"
	"net/url"
	"slices"
	"strings"

	gh "github.com/google/go-github/v62/github"
	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/checks"
)

// isName reports whether a login or slug can stand as a segment of a path.
func isName(name string) bool { return strings.Trim(name, ".") != "" }

// accessOf reads a permission as REST or GraphQL spells it.
func accessOf(permission string) (access checks.Access, known bool) {
	switch strings.ToLower(permission) {
	case "admin":
		return checks.Admin, true
	case "write", "maintain":
		return checks.Write, true
	case "read", "triage":
		return checks.Read, true
	default:
		return checks.NoAccess, permission == "none"
	}
}

// grants is a list of who holds which permission, or on what.
type grants struct {
	Edges []struct {
		Permission string
		Node       actorNode
	}
}

func (c *Client) accessLookup(login string, tell func(checks.Access)) lookup {
	return lookup{
		ask: func(q *repositoryQuery) (*field, func() bool) {
			var found grants
			asked := q.repository.add("collaborators(login: "+q.text(login)+", first: 100)", "edges { permission node { login } }", &found)
			// Only a yes is final: the list may leave out those whose access is an organization's.
			return asked, func() bool {
				for _, edge := range found.Edges {
					if access, known := accessOf(edge.Permission); known && strings.EqualFold(edge.Node.Login, login) {
						tell(access)
						return true
					}
				}
				return false
			}
		},
		settle: func(ctx context.Context) error {
			level, _, err := c.rest.Repositories.GetPermissionLevel(ctx, c.repo().Owner, c.repo().Name, url.PathEscape(login))
			access, known := accessOf(level.GetPermission())
			if err == nil && !known {
				return incomplete("the permission of " + login)
			}
			tell(access)
			return unlessMissing(err)
		},
	}
}

// unlessMissing drops the 404 with which GitHub says "no".
func unlessMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}

func (c *Client) readWriters(ctx context.Context) (*checks.Writers, error) {
	var writers checks.Writers
	group, ctx := errgroup.WithContext(ctx)
	for permission, into := range map[string]*checks.People{"push": &writers.All, "admin": &writers.Admins} {
		group.Go(func() error {
			users, _, err := c.rest.Repositories.ListCollaborators(ctx, c.repo().Owner, c.repo().Name,
				&gh.ListCollaboratorsOptions{Permission: permission, ListOptions: gh.ListOptions{PerPage: pageSize}})
			// An older server ignores the filter.
			*into = restPeople(slices.DeleteFunc(users, func(user *gh.User) bool {
				return user.Permissions != nil && !user.Permissions[permission]
			}))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	writers.All = writers.All.With(writers.Admins...)
	return &writers, nil
}
