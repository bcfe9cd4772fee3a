package github

import (
	"context"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// isName reports whether a login or slug can stand as a segment of a path.
func isName(name string) bool { return strings.Trim(name, ".") != "" }

// accessOf reads a permission as REST or GraphQL spells it.
func accessOf(permission string) (access pr.Access, known bool) {
	switch strings.ToLower(permission) {
	case "admin":
		return pr.Admin, true
	case "write", "maintain":
		return pr.Write, true
	case "read", "triage":
		return pr.Read, true
	default:
		return pr.NoAccess, permission == "none"
	}
}

// grants is a list of who holds which permission, or on what.
type grants struct {
	Edges []struct {
		Permission string
		Node       actorNode
	}
}

func (c *Client) accessLookup(login string, store func(pr.Access)) lookup {
	var found grants
	return lookup{
		addTo: func(q *repositoryQuery) *field {
			return q.repository.add("collaborators(login: "+q.text(login)+", first: 100)", "edges { permission node { login } }", &found)
		},
		// Only a yes is final: the list may leave out those whose access is an organization's.
		accept: func() bool {
			for _, edge := range found.Edges {
				if access, known := accessOf(edge.Permission); known && strings.EqualFold(edge.Node.Login, login) {
					store(access)
					return true
				}
			}
			return false
		},
		readByREST: func(ctx context.Context) error {
			level, err := get[struct{ Permission string }](ctx, c.rest, pathOf("collaborators/%s/permission", login))
			access, known := accessOf(level.Permission)
			if err == nil && !known {
				return incomplete("the permission of " + login)
			}
			store(access)
			return unlessMissing(err)
		},
	}
}

// readWriters reads the first hundred people who may write, and the first hundred admins.
func (c *Client) readWriters(ctx context.Context) (*pr.Writers, error) {
	found, err := ReadEach(ctx, []pr.Access{pr.Write, pr.Admin}, allAtOnce, func(ctx context.Context, least pr.Access) (people pr.People, err error) {
		filter := map[pr.Access]string{pr.Write: "push", pr.Admin: "admin"}[least]
		users, err := get[[]struct {
			restUser
			Permissions *restPermissions
		}](ctx, c.rest, pathOf("collaborators?permission=%s&per_page=%d", filter, pageSize))
		for _, user := range users {
			// An older server ignores the filter.
			if user.Permissions == nil || user.Permissions.access() >= least {
				people = append(people, user.person())
			}
		}
		return people, err
	})
	return &pr.Writers{All: found[0].With(found[1]...), Admins: found[1]}, err
}

// OutsideCollaborators lists those who have access to the repository without belonging to its organization.
func (c *Client) OutsideCollaborators(ctx context.Context) (pr.People, error) {
	users, err := list[restUser](ctx, c.rest, "collaborators?affiliation=outside")
	return convert(users, restUser.person), err
}
