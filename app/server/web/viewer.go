package web

import (
	"slices"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

// asViewerOf is the visitor with those of a decision's teams that they are in. One that
// GitHub would not tell of is taken to be among them: the gate checks each answer itself.
func (v *visit) asViewerOf(c store.Case) approvers.Viewer {
	viewer := approvers.Viewer{Person: v.me(), Teams: map[policy.Owner]bool{}, Admin: slices.Contains(v.session.Access.Administered, c.Repository)}
	for _, team := range teamsOf(c) {
		member, known := v.session.Access.Teams[team]
		viewer.Teams[team] = member || !known
	}
	return viewer
}

// allOwners returns who may object to a decision: those it waits for, and those whose part is done.
func allOwners(d decision.Decision) []policy.Owner {
	owners := slices.Concat(d.Approvers.Owners, d.Owners, d.Requirements.Approvers())
	for _, quorum := range d.Approvers.Quorums {
		owners = append(owners, quorum.Owners...)
	}
	return owners
}

// teamsOf returns the teams that may answer a decision, in Key form.
func teamsOf(c store.Case) []policy.Owner {
	var teams []policy.Owner
	for _, owner := range allOwners(c.Decision) {
		if _, _, isTeam := owner.Team(); isTeam {
			teams = append(teams, owner.Key())
		}
	}
	return teams
}

func (v *visit) waitsForMe(c store.Case) bool {
	return c.Decision.Approvers.WaitFor(v.asViewerOf(c), c.Decision.Approved())
}

func (v *visit) hasApproved(c store.Case) bool { return c.Decision.Approved().Has(v.me()) }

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
		Unconfirmed: slices.ContainsFunc(c.Decision.Uncounted, func(d decision.Uncounted) bool {
			return d.Reason == command.ReasonUnconfirmed && d.By.Is(v.me())
		}),
	}
	item.Mine = item.Waiting(v.Now()) && v.waitsForMe(c)
	return item
}

// viewer says what the visitor can do about a decision.
func (v *visit) viewer(o storedDecision) site.Viewer {
	viewer, item := site.Viewer{Login: v.me().Login}, v.item(o.Case)
	if !o.repository.Active || o.pushed() {
		return viewer
	}
	me := v.asViewerOf(o.Case)
	isOwner := o.Decision.Approvers.Include(me) || approvers.Approvers{Owners: allOwners(o.Decision)}.Include(me)
	if block := o.Decision.Block; block != nil {
		viewer.CanReopen = block.By.Is(v.me()) || me.Admin
	} else {
		viewer.CanReopen = isOwner || o.Author.Is(v.me())
	}
	if item.Answerable(v.Now()) {
		viewer.CanApprove = o.Decision.Status != decision.StatusApproved && v.waitsForMe(o.Case)
		viewer.CanObject, viewer.CanRevoke = isOwner, v.hasApproved(o.Case)
		viewer.UnknownTeams = v.unknownTeams(o.Case)
	}
	return viewer
}
