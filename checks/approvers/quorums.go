package approvers

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Quorum is how far one list of people has got with a decision.
type Quorum struct {
	Owners []policy.Owner `json:"owners"`
	Needed int            `json:"needed"`
	Given  int            `json:"given,omitempty"`
	// Short is set when too few of them can approve.
	Short bool `json:"short,omitempty"`
}

// Met reports whether enough of them have approved.
func (q Quorum) Met() bool { return q.Given >= q.Needed }

// Find returns who can approve the need, before anyone has.
func (r Rights) Find(need plan.Need) Approvers { return r.After(nil, need) }

// After returns who can approve the need once these people have. Where a rule names
// approvers, a list that has given its approvals is no longer waited for.
func (r Rights) After(approved pr.People, need plan.Need) Approvers {
	a := r.findOwners(need)
	if len(need.Requirements.Quorums) == 0 {
		return a
	}
	owners := Quorum{Owners: a.Owners, Needed: max(need.Requirements.Approvals, 1), Given: r.ownersAmong(approved, need, a), Short: a.Short}
	a.Quorums = []Quorum{owners}
	for _, quorum := range need.Requirements.Quorums {
		able, more := r.ableApprovers(quorum.Approvers, a.Barred)
		a.Quorums = append(a.Quorums, Quorum{
			Owners: quorum.Approvers, Needed: quorum.Approvals, Short: len(able) < quorum.Approvals && !more,
			Given: count(approved, func(p pr.Person) bool { return r.isListed(p, quorum.Approvers) }),
		})
	}
	a.Owners = nil
	for _, quorum := range a.Quorums {
		if a.quorumsMet() || !quorum.Met() {
			a.Owners = pr.DistinctOwners(a.Owners, quorum.Owners)
		}
	}
	return a
}

// Enough reports whether the approvals of these eligible people settle the need.
func (r Rights) Enough(approved pr.People, need plan.Need) bool {
	if len(approved) == 0 {
		return false
	}
	a := r.After(approved, need)
	return r.ownersAmong(approved, need, a) >= max(need.Requirements.Approvals, 1) && a.quorumsMet()
}

func (a Approvers) quorumsMet() bool {
	return !slices.ContainsFunc(a.Quorums, func(q Quorum) bool { return !q.Met() })
}

// ownersAmong counts the approvals of the code owners, or of those who answer in their place.
// Fallback owners who only make up the number cannot make up all of it.
func (r Rights) ownersAmong(approved pr.People, need plan.Need, a Approvers) int {
	given := count(approved, func(p pr.Person) bool { return r.inTier(p, need, a.Tier) })
	if a.Tier == TierShortfall && count(approved, func(p pr.Person) bool { return r.IsOwner(p, need.Owners) }) == 0 {
		return min(given, need.Requirements.Approvals-1)
	}
	return given
}

// ableApprovers returns the listed people who may approve, and whether a team has more than were read.
func (r Rights) ableApprovers(approvers []policy.Owner, barred pr.People) (able pr.People, more bool) {
	for _, approver := range approvers {
		team := r.Facts.Teams[approver.Key()]
		people := team.Members
		if login, isUser := approver.User(); isUser {
			people = pr.People{{Login: login}}
		}
		for _, person := range people.HumansExcept(barred) {
			if team.CanOwn || r.Access(person) >= pr.Write {
				able = able.With(person)
			}
		}
		more = more || team.More
	}
	return able, more
}

// approverFacts names the facts behind ableApprovers. A team without write access may have members who have it.
func (r Rights) approverFacts(approvers []policy.Owner) pr.Wanted {
	var members pr.People
	for _, approver := range approvers {
		if team := r.Facts.Teams[approver.Key()]; !team.CanOwn {
			members = members.With(team.Members...)
		}
	}
	return FactsAbout(nil, members)
}

func count(people pr.People, counts func(pr.Person) bool) int {
	return len(slices.DeleteFunc(slices.Clone(people), func(p pr.Person) bool { return !counts(p) }))
}
