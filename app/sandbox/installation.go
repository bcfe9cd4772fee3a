package sandbox

import (
	"slices"
	"time"
)

// Installation is the App's installation on one account.
type Installation struct {
	ID int64

	account   *Account
	all       bool
	selected  []*Repository
	created   time.Time
	suspended time.Time
}

// Install installs the App on the given repositories, or with none given on all, present and future.
func (a *Account) Install(repos ...*Repository) *Installation {
	defer a.g.act()()
	return a.install(repos)
}

func (a *Account) install(repos []*Repository) *Installation {
	installation := &Installation{ID: a.g.nextID(), account: a, all: len(repos) == 0, selected: slices.Clone(repos), created: a.g.now()}
	a.installation = installation
	a.g.installations = append(a.g.installations, installation)
	installation.raise("created")
	return installation
}

// Add gives the App one more repository.
func (i *Installation) Add(repo *Repository) {
	defer i.account.g.act()()
	i.selected = append(i.selected, repo)
	i.raiseSelection("added", []*Repository{repo}, nil)
}

// Remove takes a repository away from the App.
func (i *Installation) Remove(repo *Repository) {
	defer i.account.g.act()()
	i.selected, i.all = without(i.repositories(), repo), false
	i.raiseSelection("removed", nil, []*Repository{repo})
}

// Suspend stops the installation's tokens and webhooks.
func (i *Installation) Suspend() {
	defer i.account.g.act()()
	i.suspended = i.account.g.now()
	i.raise("suspend")
}

// Unsuspend undoes Suspend.
func (i *Installation) Unsuspend() {
	defer i.account.g.act()()
	i.suspended = time.Time{}
	i.raise("unsuspend")
}

// Uninstall removes the installation.
func (i *Installation) Uninstall() {
	g := i.account.g
	defer g.act()()
	i.raise("deleted")
	i.account.installation = nil
	g.installations = without(g.installations, i)
}

func (i *Installation) covers(repo *Repository) bool {
	return i != nil && repo.owner.installation == i && !repo.deleted && (i.all || slices.Contains(i.selected, repo))
}

func (i *Installation) repositories() []*Repository { return filter(i.account.repositories, i.covers) }

func (i *Installation) selection() string { return choose(i.all, "all", "selected") }

func (i *Installation) raise(action string) {
	i.account.g.raise("installation", action, i.account, object{
		"installation": i.json(), "repositories": each(i.repositories(), (*Repository).briefJSON),
	})
}

func (i *Installation) raiseSelection(action string, added, removed []*Repository) {
	i.account.g.raise("installation_repositories", action, i.account, object{
		"installation": i.json(), "repository_selection": i.selection(),
		"repositories_added":   each(added, (*Repository).briefJSON),
		"repositories_removed": each(removed, (*Repository).briefJSON),
	})
}
