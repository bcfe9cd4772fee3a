package pr

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// Person is a GitHub account. A bot's login ends in [bot] where REST's does.
type Person struct {
	ID    int64  `json:"id,omitempty"`
	Login string `json:"login,omitempty"`
	Bot   bool   `json:"bot,omitempty"`
}

// Is compares by id where both are known, because logins can change.
func (p Person) Is(other Person) bool {
	if p.ID != 0 && other.ID != 0 {
		return p.ID == other.ID
	}
	return p.Login != "" && strings.EqualFold(p.Login, other.Login)
}

// Handle is the person as a CODEOWNERS line would name them.
func (p Person) Handle() policy.Owner { return policy.Owner("@" + p.Login) }

// People is a set of accounts in the order they were met.
type People []Person

// Has reports whether the person is in the set.
func (ps People) Has(p Person) bool { return slices.ContainsFunc(ps, p.Is) }

// With returns the set with more people in it. Unknown accounts are left out.
func (ps People) With(more ...Person) People {
	ps = slices.Clip(ps)
	for _, p := range more {
		if p.Login != "" && !ps.Has(p) {
			ps = append(ps, p)
		}
	}
	return ps
}

// ListedIn reports whether a contract's list of logins names the person.
func (p Person) ListedIn(logins []string) bool {
	return slices.ContainsFunc(logins, func(login string) bool { return p.Is(Person{Login: strings.TrimPrefix(login, "@")}) })
}

// HumansExcept returns those who are neither bots nor among the others.
func (ps People) HumansExcept(others People) People {
	return slices.DeleteFunc(slices.Clone(ps), func(p Person) bool { return p.Bot || others.Has(p) })
}

// Handles are the people as a CODEOWNERS line would name them.
func (ps People) Handles() []policy.Owner {
	owners := make([]policy.Owner, len(ps))
	for i, person := range ps {
		owners[i] = person.Handle()
	}
	return owners
}

// In names the fact that says whether the person is in the team.
func (p Person) In(team policy.Owner) Membership {
	return Membership{Team: team.Key(), User: p.Handle().Key()}
}

// DistinctOwners joins the lists, and keeps the first spelling of each owner.
func DistinctOwners(lists ...[]policy.Owner) []policy.Owner {
	seen := map[policy.Owner]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(owner policy.Owner) bool {
		repeated := seen[owner.Key()]
		seen[owner.Key()] = true
		return repeated
	})
}
