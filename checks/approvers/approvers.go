// Package approvers says who may answer a decision.
package approvers

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// maxNamedAdmins keeps a question from mentioning a whole organization's admins.
const maxNamedAdmins = 10

// Tier says whose turn it is to answer.
type Tier string

// The tiers, in the order they are tried.
const (
	TierOwners    Tier = "owners"
	TierShortfall Tier = "shortfall" // too few code owners, so the fallback owners join them
	TierEscalated Tier = "escalated" // past escalate_after, so the fallback owners may answer for them
	TierFallback  Tier = "fallback"
	TierAdmins    Tier = "admins"
	TierSelf      Tier = "self" // the repository's only human writer
	TierNobody    Tier = "nobody"
)

// Approvers are who can approve a decision now.
type Approvers struct {
	Tier Tier `json:"tier"`
	// Owners are the users and teams to ask.
	Owners []policy.Owner `json:"owners,omitempty"`
	// Barred are the people who may not approve although they may be among them.
	Barred pr.People `json:"barred,omitempty"`
	// Short is set when they are fewer than the approvals required.
	Short bool `json:"short,omitempty"`
	// Quorums are set where a rule names approvers: first the code owners', then each list's.
	Quorums []Quorum `json:"quorums,omitempty"`
}

// Viewer is someone who asks what waits for them.
type Viewer struct {
	pr.Person

	// Teams has those they are in, in Key form.
	Teams map[policy.Owner]bool
	Admin bool
}

// Include reports whether the viewer is among those asked, barred or not.
func (a Approvers) Include(v Viewer) bool {
	return (a.Tier == TierAdmins && v.Admin && (len(a.Quorums) == 0 || !a.Quorums[0].Met())) ||
		slices.ContainsFunc(a.Owners, func(owner policy.Owner) bool { return owner.Key() == v.Handle().Key() || v.Teams[owner.Key()] })
}

// WaitFor reports whether a waiting decision, which these people have approved, waits for the viewer.
func (a Approvers) WaitFor(v Viewer, approved pr.People) bool {
	return a.Include(v) && !a.Barred.Has(v.Person) && !approved.Has(v.Person)
}

// findOwners returns who answers as a code owner: the code owners, or failing them the next tier.
func (r Rights) findOwners(need plan.Need) Approvers {
	barred, needed := r.barred(need), need.Requirements.Approvals
	tier := func(tier Tier, owners []policy.Owner, people int) Approvers {
		return Approvers{Tier: tier, Owners: owners, Barred: barred, Short: people < needed}
	}
	owners, ownerCount := r.canApprove(need.Owners, barred)
	if need.Escalated && ownerCount > 0 {
		if both, count := r.canApprove(pr.DistinctOwners(owners, r.escalation(need, barred)), barred); count > ownerCount {
			return tier(TierEscalated, both, count)
		}
	}
	if ownerCount >= max(needed, 1) {
		return tier(TierOwners, owners, ownerCount)
	}
	switch both, count := r.canApprove(slices.Concat(owners, need.Requirements.FallbackOwners), barred); {
	case ownerCount > 0 && count > ownerCount:
		return tier(TierShortfall, pr.Distinct(both), count)
	case ownerCount > 0:
		return tier(TierOwners, owners, ownerCount)
	case count > 0:
		return tier(TierFallback, both, count)
	case r.Facts.Writers == nil:
		return tier(TierNobody, nil, 0)
	}
	if admins := r.admins(barred); len(admins) > 0 {
		return tier(TierAdmins, admins.Handles(), len(admins))
	}
	if writers := r.Facts.Writers.All.HumansExcept(nil); len(writers) == 1 && barred.Has(writers[0]) {
		return Approvers{Tier: TierSelf, Owners: writers.Handles(), Short: needed > 1}
	}
	return tier(TierNobody, nil, 0)
}

// admins returns the first few who may approve. No decision takes more approvals than that.
func (r Rights) admins(barred pr.People) pr.People {
	if r.Facts.Writers == nil {
		return nil
	}
	admins := r.Facts.Writers.Admins.HumansExcept(barred)
	return admins[:min(len(admins), maxNamedAdmins)]
}

// escalation returns the fallback owners, which by default are the admins.
func (r Rights) escalation(need plan.Need, barred pr.People) []policy.Owner {
	if fallback := need.Requirements.FallbackOwners; len(fallback) > 0 {
		return fallback
	}
	return r.admins(barred).Handles()
}

// CodeOwnersAble is how many of the need's code owners could approve it.
func (r Rights) CodeOwnersAble(need plan.Need) int {
	_, count := r.canApprove(need.Owners, r.barred(need))
	return count
}

// canApprove returns the owners that include someone who may approve, and how many
// such people there are. An email address includes nobody: no API maps it to an account.
func (r Rights) canApprove(owners []policy.Owner, barred pr.People) (able []policy.Owner, count int) {
	var everyone pr.People
	for _, owner := range owners {
		var people pr.People
		more := false
		if login, ok := owner.User(); ok && r.Access(pr.Person{Login: login}) >= pr.Write {
			people = pr.People{{Login: login}}
		} else if team := r.Facts.Teams[owner.Key()]; team.CanOwn {
			people, more = team.Members, team.More
		}
		if people = people.HumansExcept(barred); len(people) > 0 || more {
			able, everyone = append(able, owner), everyone.With(people...)
		}
	}
	return able, max(len(everyone), min(len(able), 1))
}

func (r Rights) barred(need plan.Need) pr.People {
	barred := r.Authors.Barred(need.Requirements.Barred)
	if need.Cause == plan.CauseBreakGlass {
		return barred.With(r.BrokeGlass...)
	}
	return barred
}
