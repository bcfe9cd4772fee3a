package github

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// ownTeam returns the slug of a team of the repository's organization. No other team can own its files.
func (c *Client) ownTeam(owner policy.Owner) (slug string, ok bool) {
	organization, slug, ok := owner.Team()
	return slug, ok && isName(slug) && strings.EqualFold(organization, c.repo().Owner)
}

// organizationNode holds the one team that was asked for.
type organizationNode struct {
	Team struct {
		Privacy      string
		Members      *connection[actorNode]
		Repositories grants
	}
}

func (c *Client) addTeam(q *repositoryQuery, slug, selection string, into *organizationNode) *field {
	return q.add("organization(login: "+q.text(c.repo().Owner)+")", "team(slug: "+q.text(slug)+") { "+selection+" }", into)
}

// membersSelection is of a list that includes the members of child teams.
const membersSelection = "{ pageInfo { hasNextPage } nodes " + userFields + " }"

func (c *Client) teamLookup(slug string, store func(pr.Team)) lookup {
	// listed is set once GraphQL has given a whole list of the team's repositories.
	listed := false
	var found organizationNode
	return lookup{
		addTo: func(q *repositoryQuery) *field {
			return c.addTeam(q, slug, "privacy members(first: 100) "+membersSelection+
				" repositories(first: 100, query: "+q.text(c.repo().Name)+") { edges { permission node { databaseId } } }", &found)
		},
		// Only a yes is final: access may also come through a parent team.
		accept: func() bool {
			team := found.Team
			listed = len(team.Repositories.Edges) < pageSize
			for _, edge := range team.Repositories.Edges {
				access, _ := accessOf(edge.Permission)
				if edge.Node.DatabaseID == c.repo().ID && access >= pr.Write && team.Privacy == "VISIBLE" && team.Members.isComplete() {
					store(pr.Team{CanOwn: true, Members: convert(team.Members.Nodes, (*actorNode).person), More: team.Members.PageInfo.HasNextPage})
					return true
				}
			}
			return false
		},
		readByREST: func(ctx context.Context) error {
			team, err := c.readTeam(ctx, slug, listed)
			store(team)
			return err
		},
	}
}

// readTeam asks REST. With listedByGraphQL, GraphQL has already found no write access.
func (c *Client) readTeam(ctx context.Context, slug string, listedByGraphQL bool) (pr.Team, error) {
	var team pr.Team
	var exists, visible, writes, listed bool
	repo := c.repo()
	call, path := c.installation.rest, pathOf("orgs/%s/teams/%s", repo.Owner, slug)
	group, ctx := NewGroup(ctx)
	group.Go(func() error {
		found, err := get[struct{ Privacy string }](ctx, call, path)
		exists, visible = err == nil, found.Privacy != "secret"
		return unlessMissing(err)
	})
	group.Go(func() error {
		var found restRepository
		withPermissions := map[string]string{"Accept": "application/vnd.github.v3.repository+json"}
		switch _, err := call(ctx, request{method: http.MethodGet, path: path + "/" + repo.path(), header: withPermissions, into: &found}); {
		case listedByGraphQL && says(err, http.StatusForbidden, "not accessible"):
			return nil // This call alone may want a permission that the App does not ask for.
		case err != nil:
			return unlessMissing(err)
		case found.Permissions == nil:
			return incomplete("the permissions of team " + slug)
		case found.ID != repo.ID:
			return errMoved
		}
		writes = found.Permissions.access() >= pr.Write
		return nil
	})
	group.Go(func() error {
		var members []restUser
		links, err := call(ctx, request{method: http.MethodGet, path: path + pathOf("/members?per_page=%d", pageSize), into: &members})
		listed, team.Members, team.More = err == nil, convert(members, restUser.person), err == nil && links.NextPage != 0
		return unlessMissing(err)
	})
	if err := group.Wait(); err != nil {
		return pr.Team{}, err
	}
	if exists != listed {
		return pr.Team{}, ErrStale
	}
	team.CanOwn = exists && visible && writes
	return team, nil
}

func (c *Client) membershipLookup(slug, login string, store func(active bool)) lookup {
	var found organizationNode
	return lookup{
		addTo: func(q *repositoryQuery) *field {
			return c.addTeam(q, slug, "members(first: 100, query: "+q.text(login)+") "+membersSelection, &found)
		},
		accept: func() bool {
			members := found.Team.Members
			if !members.isComplete() {
				return false
			}
			// The search matches parts of logins and names.
			member := slices.ContainsFunc(members.Nodes, func(node *actorNode) bool { return strings.EqualFold(node.Login, login) })
			store(member)
			return member || !members.PageInfo.HasNextPage
		},
		readByREST: func(ctx context.Context) error {
			member, err := isMember(ctx, c.installation.rest, c.repo().Owner, slug, login)
			store(member)
			return err
		},
	}
}

func isMember(ctx context.Context, call caller, organization, slug, login string) (bool, error) {
	membership, err := get[struct{ State string }](ctx, call, pathOf("orgs/%s/teams/%s/memberships/%s", organization, slug, login))
	if err == nil && membership.State == "" {
		return false, incomplete("the state of a membership")
	}
	return membership.State == "active", unlessMissing(err)
}
