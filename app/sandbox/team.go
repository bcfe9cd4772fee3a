package sandbox

import (
	"slices"
	"strings"
)

// Team is a team in an organization.
type Team struct {
	ID   int64
	Slug string

	organization *Account
	parent       *Team
	secret       bool
	members      map[*Account]bool // false while only invited
}

// CreateTeam adds a visible team to the organization.
func (a *Account) CreateTeam(slug string, members ...*Account) *Team {
	return a.createTeam(slug, nil, members)
}

// CreateChild adds a team that inherits this one's access, and whose members count as this one's.
func (t *Team) CreateChild(slug string, members ...*Account) *Team {
	return t.organization.createTeam(slug, t, members)
}

func (a *Account) createTeam(slug string, parent *Team, members []*Account) *Team {
	defer a.g.act()()
	team := &Team{ID: a.g.nextID(), Slug: slug, organization: a, parent: parent, members: map[*Account]bool{}}
	for _, member := range members {
		team.members[member] = true
	}
	a.teams = append(a.teams, team)
	team.raise("created")
	return team
}

// Add makes a person an active member.
func (t *Team) Add(person *Account) {
	defer t.organization.g.act()()
	t.members[person] = true
	t.raiseMembership("added", person)
}

// Invite makes a person a pending member, which grants nothing.
func (t *Team) Invite(person *Account) {
	defer t.organization.g.act()()
	t.members[person] = false
}

// Remove takes a person out of the team.
func (t *Team) Remove(person *Account) {
	defer t.organization.g.act()()
	delete(t.members, person)
	t.raiseMembership("removed", person)
}

// MakeSecret hides the team, so that it cannot own code.
func (t *Team) MakeSecret() {
	defer t.organization.g.act()()
	t.secret = true
	t.raise("edited")
}

// Delete removes the team and those below it.
func (t *Team) Delete() {
	defer t.organization.g.act()()
	t.organization.teams = slices.DeleteFunc(t.organization.teams, func(other *Team) bool { return other.within(t) })
	t.raise("deleted")
}

func (t *Team) raise(action string) {
	t.organization.raise("team", action, t.organization, object{"team": t.jsonWithParent()})
}

func (t *Team) raiseMembership(action string, person *Account) {
	t.organization.raise("membership", action, t.organization, object{"scope": "team", "team": t.jsonWithParent(), "member": person.json()})
}

func (a *Account) findTeam(slug string) *Team {
	return find(a.teams, func(team *Team) bool { return strings.EqualFold(team.Slug, slug) })
}

// within reports whether the team is the ancestor or lies below it.
func (t *Team) within(ancestor *Team) bool {
	return t != nil && (t == ancestor || t.parent.within(ancestor))
}

// everyone returns the active members, those of child teams included.
func (t *Team) everyone() []*Account {
	everyone := map[*Account]bool{}
	for _, team := range t.organization.teams {
		for person, active := range team.members {
			if active && team.within(t) {
				everyone[person] = true
			}
		}
	}
	return sortedAccounts(everyone)
}

// role returns the team's access to a repository, its own or inherited.
func (t *Team) role(repo *Repository) Role {
	if t == nil {
		return None
	}
	return max(repo.teams[t], t.parent.role(repo))
}
