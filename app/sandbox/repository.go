package sandbox

import (
	"encoding/json"
	"maps"
	"strings"
	"time"
)

// Role is a level of access to a repository.
type Role int

// The roles, from least access to most.
const (
	None Role = iota
	Read
	Triage
	Write
	Maintain
	Admin
)

// String returns GitHub's name for the role.
func (r Role) String() string {
	return [...]string{"none", "read", "triage", "write", "maintain", "admin"}[r]
}

// Repository is a repository. It starts private, with the default branch "main".
type Repository struct {
	ID int64

	g             *GitHub
	owner         *Account
	name          string
	defaultBranch string
	public        bool
	fork          bool
	archived      bool
	deleted       bool
	created       time.Time
	pushed        time.Time
	collaborators map[*Account]Role
	teams         map[*Team]Role
	properties    object // custom properties
	labels        []string
	rendered      json.RawMessage

	objects  *objectStore // shared with forks
	branches map[string]*commit
	activity []refUpdate
	pulls    []*PullRequest
	outgoing []*PullRequest // pull requests, here or upstream, whose head branch is here
	required map[string][]RequiredCheck
	runs     map[string][]*CheckRun     // by commit id
	suites   map[string][]*checkSuite   // by commit id
	statuses map[string][]*commitStatus // by commit id, the latest of each context
	queues   map[string][]*mergeGroup   // by base branch
}

// CreateRepository creates a repository whose first commit is made of the edits.
func (a *Account) CreateRepository(name string, edits ...Edit) *Repository {
	defer a.g.act()()
	repo := a.newRepository(name, newObjectStore())
	repo.branches[repo.defaultBranch] = repo.commit(a, nil, edits)
	if a.installation.covers(repo) {
		a.installation.raiseSelection("added", []*Repository{repo}, nil)
	}
	return repo
}

func (a *Account) newRepository(name string, objects *objectStore) *Repository {
	repo := &Repository{
		ID: a.g.nextID(), g: a.g, defaultBranch: "main", created: a.g.now(), pushed: a.g.now(), objects: objects,
		collaborators: map[*Account]Role{}, teams: map[*Team]Role{}, branches: map[string]*commit{},
		required: map[string][]RequiredCheck{}, queues: map[string][]*mergeGroup{},
		runs: map[string][]*CheckRun{}, suites: map[string][]*checkSuite{}, statuses: map[string][]*commitStatus{},
	}
	repo.setName(a, name)
	a.g.byID[decimal(repo.ID)] = repo
	return repo
}

// setName gives the repository its name. A former name keeps redirecting until it is taken.
func (r *Repository) setName(owner *Account, name string) {
	if r.owner != nil {
		r.owner.repositories = without(r.owner.repositories, r)
	}
	r.owner, r.name, r.rendered = owner, name, nil
	owner.repositories = append(owner.repositories, r)
	r.g.repositories[strings.ToLower(r.fullName())] = r
}

// Fork returns a new fork owned by the person.
func (r *Repository) Fork(owner *Account) *Repository {
	defer r.g.act()()
	fork := owner.newRepository(r.name, r.objects)
	fork.fork, fork.public, fork.defaultBranch, fork.branches = true, r.public, r.defaultBranch, maps.Clone(r.branches)
	return fork
}

// Owner returns the account the repository belongs to.
func (r *Repository) Owner() *Account {
	defer r.g.lock()()
	return r.owner
}

// Name returns the repository's name without its owner.
func (r *Repository) Name() string {
	defer r.g.lock()()
	return r.name
}

// FullName returns "owner/name".
func (r *Repository) FullName() string {
	defer r.g.lock()()
	return r.fullName()
}

func (r *Repository) fullName() string { return r.owner.Login + "/" + r.name }

// Rename changes the repository's name.
func (r *Repository) Rename(name string) {
	defer r.g.act()()
	former := r.name
	r.setName(r.owner, name)
	r.raiseChange("renamed", object{"repository": object{"name": object{"from": former}}})
}

// Transfer moves the repository to another owner, who alone is told.
func (r *Repository) Transfer(to *Account) {
	defer r.g.act()()
	former := r.owner
	r.setName(to, r.name)
	clear(r.teams)
	r.raiseChange("transferred", object{"owner": object{"from": object{strings.ToLower(string(former.kind)): former.json()}}})
}

// SetDefaultBranch makes another branch the default. Open pull requests keep their base.
func (r *Repository) SetDefaultBranch(branch string) {
	defer r.g.act()()
	former := r.defaultBranch
	r.defaultBranch = branch
	r.raiseChange("edited", object{"default_branch": object{"from": former}})
}

// CreateLabels adds labels to the repository.
func (r *Repository) CreateLabels(names ...string) {
	defer r.g.act()()
	r.labels = append(r.labels, names...)
}

// SetProperty gives the repository a custom property with several values.
func (r *Repository) SetProperty(name string, values ...string) {
	defer r.g.act()()
	r.properties, r.rendered = object{name: values}.with(r.properties), nil
}

// MakePublic lets anyone read the repository.
func (r *Repository) MakePublic() {
	defer r.g.act()()
	r.public = true
	r.raiseChange("publicized", object{})
}

// Archive makes the repository read-only.
func (r *Repository) Archive() {
	defer r.g.act()()
	r.archived = true
	r.raiseChange("archived", object{})
}

// Delete removes the repository.
func (r *Repository) Delete() {
	defer r.g.act()()
	r.raiseChange("deleted", object{})
	r.deleted = true
	r.owner.repositories = without(r.owner.repositories, r)
}

func (r *Repository) raiseChange(action string, changes object) {
	r.rendered = nil
	r.raise("repository", action, r.owner, object{"changes": changes})
}

// Grant sets a person's own access. None removes it.
func (r *Repository) Grant(person *Account, role Role) {
	defer r.g.act()()
	action := choose(r.collaborators[person] == None, "added", "edited")
	r.collaborators[person] = role
	r.raise("member", choose(role == None, "removed", action), r.owner, object{"member": person.json()})
}

// GrantOutsider is Grant for an outside collaborator, who cannot sign in to the organization's private App.
func (r *Repository) GrantOutsider(person *Account, role Role) {
	r.Grant(person, role)
	defer r.g.lock()()
	person.outside = true
}

// GrantTeam sets a team's access. None removes it.
func (r *Repository) GrantTeam(team *Team, role Role) {
	defer r.g.act()()
	action := choose(r.teams[team] == None, "added_to_repository", "edited")
	r.teams[team] = role
	r.raise("team", choose(role == None, "removed_from_repository", action), r.owner, object{"team": team.jsonWithParent()})
}

// access returns everyone who was given access, each with their highest role.
func (r *Repository) access() map[*Account]Role {
	roles := map[*Account]Role{}
	grant := func(person *Account, role Role) {
		if role > roles[person] {
			roles[person] = role
		}
	}
	for person, role := range r.collaborators {
		grant(person, role)
	}
	for _, team := range r.owner.teams {
		for person, active := range team.members {
			grant(person, choose(active, team.role(r), None))
		}
	}
	for person := range r.owner.owners {
		grant(person, Admin)
	}
	grant(r.owner, choose(r.owner.kind == userAccount, Admin, None))
	return roles
}

// role returns what a person may do, which on a public repository is at least to read.
func (r *Repository) role(person *Account) Role {
	return max(r.access()[person], choose(r.public, Read, None))
}

func (g *GitHub) findRepository(owner, name string) *Repository {
	return g.repositories[strings.ToLower(owner+"/"+name)]
}
