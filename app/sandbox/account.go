package sandbox

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

type accountKind string

const (
	userAccount         accountKind = "User"
	botAccount          accountKind = "Bot"
	organizationAccount accountKind = "Organization"
)

// Account is a person, a bot or an organization.
type Account struct {
	ID    int64
	Login string

	g            *GitHub
	kind         accountKind
	repositories []*Repository
	installation *Installation
	teams        []*Team
	owners       map[*Account]bool
	outside      bool // see GrantOutsider
	rendered     json.RawMessage
}

// User returns the person with that login, creating them if need be.
func (g *GitHub) User(login string) *Account {
	defer g.lock()()
	return g.account(login, userAccount)
}

// Bot returns the bot with that REST login, such as "dependabot[bot]" or "Copilot".
func (g *GitHub) Bot(login string) *Account {
	defer g.lock()()
	return g.account(login, botAccount)
}

// Organization returns the organization with that login, creating it if need be.
func (g *GitHub) Organization(login string) *Account {
	defer g.lock()()
	return g.account(login, organizationAccount)
}

func (g *GitHub) account(login string, kind accountKind) *Account {
	account := g.findAccount(login)
	if account == nil {
		account = &Account{ID: g.nextID(), Login: login, g: g, kind: kind, owners: map[*Account]bool{}}
		g.accounts[strings.ToLower(login)] = account
	}
	return account
}

func (g *GitHub) findAccount(login string) *Account { return g.accounts[strings.ToLower(login)] }

// AddOwner makes a person an owner of the organization, and so an admin of all its repositories.
func (a *Account) AddOwner(person *Account) {
	defer a.g.act()()
	a.owners[person] = true
	a.raiseMembership("member_added", person)
}

// RemoveMember takes a person out of the organization, its teams and its repositories.
func (a *Account) RemoveMember(person *Account) {
	defer a.g.act()()
	delete(a.owners, person)
	for _, team := range a.teams {
		delete(team.members, person)
	}
	for _, repo := range a.repositories {
		delete(repo.collaborators, person)
	}
	a.raiseMembership("member_removed", person)
}

func (a *Account) raiseMembership(action string, person *Account) {
	a.raise("organization", action, a, object{"membership": object{"state": "active", "user": person.json()}})
}

func (a *Account) email() string { return a.Login + "@users.noreply.example.com" }

func sortedAccounts[V any](set map[*Account]V) []*Account {
	return slices.SortedFunc(maps.Keys(set), func(a, b *Account) int { return cmp.Compare(a.ID, b.ID) })
}
