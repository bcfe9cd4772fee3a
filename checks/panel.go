package checks

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// maxNamedAdmins keeps a question from mentioning a whole organization's admins.
const maxNamedAdmins = 10

// panel finds who can answer: the owners, or failing them the next tier.
func (e *evaluation) panel(need Need) Approvers {
	barred := e.barred(need)
	seat := func(tier Tier, owners []policy.Owner, count int) Approvers {
		return Approvers{Tier: tier, Owners: owners, Barred: barred, Short: count < need.Requirements.Approvals}
	}
	if owners, count := e.able(need.Owners, barred); count > 0 {
		return seat(TierOwners, owners, count)
	}
	if owners, count := e.able(need.Requirements.FallbackOwners, barred); count > 0 {
		return seat(TierFallback, owners, count)
	}
	if e.Facts.Writers == nil {
		// They are not read on the chance that owners still unread turn out barred.
		e.out.Wanted.Writers = e.out.Wanted.Writers || e.read(slices.Concat(need.Owners, need.Requirements.FallbackOwners))
		return seat(TierNobody, nil, 0)
	}
	if admins := free(e.Facts.Writers.Admins, barred); len(admins) > 0 {
		return seat(TierAdmins, handles(admins[:min(len(admins), maxNamedAdmins)]), len(admins))
	}
	if writers := free(e.Facts.Writers.All, nil); len(writers) == 1 && barred.Has(writers[0]) {
		return Approvers{Tier: TierSelf, Owners: handles(writers), Short: need.Requirements.Approvals > 1}
	}
	return seat(TierNobody, nil, 0)
}

func (e *evaluation) read(owners []policy.Owner) bool {
	return !slices.ContainsFunc(owners, func(owner policy.Owner) bool {
		return slices.Contains(e.out.Wanted.Teams, owner.Key()) || slices.Contains(e.out.Wanted.Access, owner.Key())
	})
}

// able returns the owners behind whom stands someone who may approve, and how
// many such people there are. An email address stands for nobody: no API maps
// it to an account.
func (e *evaluation) able(owners []policy.Owner, barred People) (able []policy.Owner, count int) {
	var everyone People
	for _, owner := range owners {
		var people People
		more := false
		if login, ok := owner.User(); ok && e.access(Person{Login: login}) >= Write {
			people = People{{Login: login}}
		} else if team := e.team(owner); team.CanOwn {
			people, more = team.Members, team.More
		}
		if people = free(people, barred); len(people) > 0 || more {
			able, everyone = append(able, owner), everyone.With(people...)
		}
	}
	return able, max(len(everyone), min(len(able), 1))
}

func free(people, barred People) People {
	return slices.DeleteFunc(slices.Clone(people), func(p Person) bool { return p.Bot || barred.Has(p) })
}

func handles(people People) []policy.Owner {
	owners := make([]policy.Owner, len(people))
	for i, person := range people {
		owners[i] = person.Handle()
	}
	return owners
}

func (e *evaluation) team(owner policy.Owner) Team {
	if _, _, ok := owner.Team(); !ok {
		return Team{}
	}
	return ask(e.Facts.Teams, &e.out.Wanted.Teams, owner.Key())
}

func (e *evaluation) access(p Person) Access {
	if p.Bot || p.Login == "" {
		return NoAccess
	}
	return ask(e.Facts.Access, &e.out.Wanted.Access, p.Handle().Key())
}

// named reports whether the owners include the person, directly or through a
// team. It looks at every team, so that all are asked about in one read.
func (e *evaluation) named(p Person, owners []policy.Owner) bool {
	if p.Bot || p.Login == "" {
		return false
	}
	found := false
	for _, owner := range owners {
		if _, _, isTeam := owner.Team(); isTeam {
			member := ask(e.Facts.Memberships, &e.out.Wanted.Memberships, Membership{owner.Key(), p.Handle().Key()})
			found = (e.team(owner).CanOwn && member) || found
		}
		found = found || owner.Key() == p.Handle().Key()
	}
	return found
}

// seated reports whether the person belongs to the tier whose turn it is.
func (e *evaluation) seated(p Person, need Need, panel Approvers) bool {
	owner := e.named(p, need.Owners)
	switch panel.Tier {
	case TierFallback:
		return e.named(p, need.Requirements.FallbackOwners)
	case TierAdmins:
		return e.access(p) == Admin
	case TierSelf:
		return e.named(p, panel.Owners)
	default:
		return owner
	}
}

// ineligible says why the person may not approve, or returns "".
func (e *evaluation) ineligible(p Person, need Need) Reason {
	panel := e.panel(need)
	switch {
	case !panel.Barred.Has(p):
		return e.unless(e.seated(p, need, panel), p, ReasonNotOwner)
	case p.Is(e.Pull.Author):
		return ReasonAuthor
	case e.Memory.Commissioners.Has(p):
		return ReasonCommissioner
	default:
		return ReasonContributor
	}
}

// disowned says why the person may not block, or returns "". Being barred
// keeps an owner from approving, not from objecting.
func (e *evaluation) disowned(p Person, need Need) Reason {
	return e.unless(e.seated(p, need, e.panel(need)) || e.named(p, need.Owners), p, ReasonNotOwner)
}

// unless returns "" for a human writer who meets the condition.
func (e *evaluation) unless(condition bool, p Person, otherwise Reason) Reason {
	switch {
	case p.Bot:
		return ReasonBot
	case e.access(p) < Write:
		return ReasonNoWrite
	case !condition:
		return otherwise
	default:
		return ""
	}
}
