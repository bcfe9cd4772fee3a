package web

import (
	"slices"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

// isNamed reports whether the owners include the visitor. A team that GitHub
// would not tell of is taken to: the gate checks each answer itself.
func (v *visit) isNamed(owners []policy.Owner) bool {
	return slices.ContainsFunc(owners, func(owner policy.Owner) bool {
		member, known := v.session.Access.Teams[owner.Key()]
		_, _, isTeam := owner.Team()
		return owner.Key() == v.me().Handle().Key() || member || isTeam && !known
	})
}

func (v *visit) isAdmin(c store.Case) bool {
	return slices.Contains(v.session.Access.Administered, c.Repository)
}

// isApprover reports whether the visitor is among those who are asked, barred or not.
func (v *visit) isApprover(c store.Case) bool {
	return c.Decision.Approvers.Tier == checks.TierAdmins && v.isAdmin(c) || v.isNamed(c.Decision.Approvers.Owners)
}

func (v *visit) waitsForMe(c store.Case) bool {
	return v.isApprover(c) && !c.Decision.Approvers.Barred.Has(v.me()) && !v.hasApproved(c)
}

func (v *visit) hasApproved(c store.Case) bool {
	return slices.ContainsFunc(c.Decision.Approvals, func(a checks.Answer) bool { return a.By.Is(v.me()) })
}

// isOwnWork reports whether the visitor opened, commissioned or worked on the change.
func (v *visit) isOwnWork(c store.Case) bool {
	return c.Author.Is(v.me()) || c.Decision.Approvers.Barred.Has(v.me())
}

// item is a decision as it stands for the visitor, whose teams must have been read.
func (v *visit) item(c store.Case) site.Item {
	item := site.Item{
		Decision: c.Decision, Closed: !c.Live(),
		On: site.Pull{
			RepositoryID: c.Repository, Repository: v.session.Access.Repositories[c.Repository],
			Number: c.Decision.Pull, Title: c.Title, Author: c.Author, Outcome: c.Outcome,
		},
		Unconfirmed: slices.ContainsFunc(c.Decision.Uncounted, func(d checks.Uncounted) bool {
			return d.Reason == checks.ReasonUnconfirmed && d.By.Is(v.me())
		}),
	}
	item.Mine = item.Waiting(v.Now()) && v.waitsForMe(c)
	return item
}

// viewer says what the visitor can do about a decision.
func (v *visit) viewer(o openDecision) site.Viewer {
	viewer, item := site.Viewer{Login: v.me().Login}, v.item(o.Case)
	if !o.repository.Active || o.pushed() {
		return viewer
	}
	isOwner := v.isApprover(o.Case) || v.isNamed(o.Decision.Owners)
	if block := o.Decision.Block; block != nil {
		viewer.CanReopen = block.By.Is(v.me()) || v.isAdmin(o.Case)
	} else {
		viewer.CanReopen = isOwner || o.Author.Is(v.me())
	}
	if item.Answerable(v.Now()) {
		viewer.CanApprove, viewer.CanObject, viewer.CanRevoke = item.Mine, isOwner, v.hasApproved(o.Case)
		viewer.UnknownTeams = v.unknownTeams(o.Case)
	}
	return viewer
}
