package authors

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// A contract's list of authors holds logins, teams and the word agents.

// AllListed reports whether the pull request, each commit and each push of changes is the work of someone listed.
func (a Authors) AllListed(list []string, facts pr.Facts) bool {
	return a.AllAre(func(p pr.Person) bool { return a.listed(p, list, facts) })
}

// AnyListed reports whether someone listed had any part in the pull request.
func (a Authors) AnyListed(list []string, facts pr.Facts) bool {
	return slices.ContainsFunc(a.everyone(), func(p pr.Person) bool { return a.listed(p, list, facts) })
}

// Uses names the facts behind AllListed and AnyListed.
func (a Authors) Uses(list []string) pr.Wanted {
	var uses pr.Wanted
	for _, entry := range list {
		if _, _, isTeam := policy.Owner(entry).Team(); isTeam {
			for _, person := range a.everyone().HumansExcept(nil) {
				uses.Memberships = append(uses.Memberships, person.In(policy.Owner(entry)))
			}
		}
	}
	return uses
}

func (a Authors) listed(p pr.Person, list []string, facts pr.Facts) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		if entry == policy.Agents {
			return isAgent(p, a.dependencyBots)
		}
		return p.ListedIn([]string{entry}) || facts.Memberships[p.In(policy.Owner(entry))]
	})
}

func (a Authors) everyone() pr.People {
	return pr.People{}.With(a.Author).With(slices.Concat(a.Commissioners, a.Contributors, a.CoAuthors)...)
}
