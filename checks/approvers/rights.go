package approvers

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Rights answers questions about people from the facts that were read. A fact
// that is absent grants nothing; Uses says which must be present.
type Rights struct {
	Facts   pr.Facts
	Authors authors.Authors
	// BrokeGlass are the people who used /break-glass here, and so may not review its use.
	BrokeGlass pr.People
}

// Access is what a person may do in the repository. A bot may do nothing.
func (r Rights) Access(p pr.Person) pr.Access {
	if p.Bot {
		return pr.NoAccess
	}
	return r.Facts.Access[p.Handle().Key()]
}

// IsOwner reports whether the owners include the person, directly or through a team that can own files.
func (r Rights) IsOwner(p pr.Person, owners []policy.Owner) bool {
	return slices.ContainsFunc(owners, func(owner policy.Owner) bool {
		return owner.Key() == p.Handle().Key() || (r.Facts.Teams[owner.Key()].CanOwn && r.Facts.Memberships[p.In(owner)])
	})
}

// isListed reports whether a contract's list names the person. A team there need not have write access itself.
func (r Rights) isListed(p pr.Person, list []policy.Owner) bool {
	return slices.ContainsFunc(list, func(owner policy.Owner) bool {
		return owner.Key() == p.Handle().Key() || r.Facts.Memberships[p.In(owner)]
	})
}

// WhyNotWriter returns "" for a person with write access.
func (r Rights) WhyNotWriter(p pr.Person) command.Reason {
	switch {
	case p.Bot:
		return command.ReasonBot
	case r.Access(p) < pr.Write:
		return command.ReasonNoWrite
	default:
		return ""
	}
}

// WhyNotApprove returns "" for a person who may approve the need.
func (r Rights) WhyNotApprove(p pr.Person, need plan.Need) command.Reason {
	switch approvers := r.findOwners(need); {
	case approvers.Barred.Has(p) && p.Is(r.Authors.Author):
		return command.ReasonAuthor
	case approvers.Barred.Has(p) && r.Authors.Commissioners.Has(p):
		return command.ReasonCommissioner
	case approvers.Barred.Has(p):
		return command.ReasonContributor
	case r.inTier(p, need, approvers.Tier), r.isListed(p, need.Requirements.Approvers()):
		return r.WhyNotWriter(p)
	default:
		return cmp.Or(r.WhyNotWriter(p), command.ReasonNotOwner)
	}
}

// WhyNotObject returns "" for a person who may block the need. Being barred
// keeps an owner from approving, not from objecting.
func (r Rights) WhyNotObject(p pr.Person, need plan.Need) command.Reason {
	if r.IsOwner(p, need.Owners) || r.inTier(p, need, r.findOwners(need).Tier) || r.isListed(p, need.Requirements.Approvers()) {
		return r.WhyNotWriter(p)
	}
	return cmp.Or(r.WhyNotWriter(p), command.ReasonNotOwner)
}

func (r Rights) inTier(p pr.Person, need plan.Need, tier Tier) bool {
	switch tier {
	case TierEscalated:
		fallback := need.Requirements.FallbackOwners
		return r.IsOwner(p, need.Owners) || r.IsOwner(p, fallback) || (len(fallback) == 0 && r.Access(p) == pr.Admin)
	case TierShortfall:
		return r.IsOwner(p, need.Owners) || r.IsOwner(p, need.Requirements.FallbackOwners)
	case TierFallback:
		return r.IsOwner(p, need.Requirements.FallbackOwners)
	case TierAdmins:
		return r.Access(p) == pr.Admin
	case TierSelf:
		return r.IsOwner(p, r.findOwners(need).Owners)
	default:
		return r.IsOwner(p, need.Owners)
	}
}

// WhyNotBreakGlass has no Reason for a person whom every contract lists under break_glass.
func (r Rights) WhyNotBreakGlass(p pr.Person, contracts plan.Contracts) command.Refusal {
	for _, assessment := range contracts.Assessments {
		list := assessment.Contract.BreakGlass
		switch reason := r.WhyNotWriter(p); {
		case len(list) == 0:
			return command.Refusal{Reason: command.ReasonBreakGlassOff}
		case reason != "" || !r.isListed(p, list):
			return command.Refusal{Reason: cmp.Or(reason, command.ReasonNotListed), Owners: list}
		}
	}
	return command.Refusal{}
}

// Uses names the facts behind every question about these people and this need.
func (r Rights) Uses(need plan.Need, people pr.People) pr.Wanted {
	owners := slices.Concat(need.Owners, need.Requirements.FallbackOwners)
	approvers := need.Requirements.Approvers()
	uses := pr.Join(FactsAbout(slices.Concat(owners, approvers), people), r.approverFacts(approvers))
	if need.Escalated && len(need.Requirements.FallbackOwners) == 0 {
		uses = pr.Join(uses, FactsAbout(r.escalation(need, r.barred(need)), nil), pr.Wanted{Writers: true})
	}
	// The writers take several calls, so they are read only once the owners are known not to do.
	if tier := r.findOwners(need).Tier; tier == TierAdmins || tier == TierSelf || tier == TierNobody {
		uses.Writers = uses.Writers || r.Facts.Lacking(FactsAbout(owners, nil)).None()
	}
	return uses
}

// FactsAbout names the facts that say who the owners are, and whether the people are among them.
func FactsAbout(owners []policy.Owner, people pr.People) pr.Wanted {
	var uses pr.Wanted
	people = slices.DeleteFunc(people.HumansExcept(nil), func(p pr.Person) bool { return p.Login == "" })
	for _, person := range people {
		uses.Access = append(uses.Access, person.Handle().Key())
	}
	for _, owner := range owners {
		if _, isUser := owner.User(); isUser {
			uses.Access = append(uses.Access, owner.Key())
		} else if _, _, isTeam := owner.Team(); isTeam {
			uses.Teams = append(uses.Teams, owner.Key())
			for _, person := range people {
				uses.Memberships = append(uses.Memberships, person.In(owner))
			}
		}
	}
	return uses
}

// BreakGlassFacts names the facts behind WhyNotBreakGlass.
func BreakGlassFacts(p pr.Person, contracts plan.Contracts) pr.Wanted {
	var owners []policy.Owner
	for _, assessment := range contracts.Assessments {
		owners = append(owners, assessment.Contract.BreakGlass...)
	}
	return FactsAbout(owners, pr.People{p})
}
