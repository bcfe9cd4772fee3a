package intake

import (
	"cmp"
	"context"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/policy"
)

// membership is someone joining or leaving a team.
func (d *delivery) membership() write {
	change := store.RightsChange{User: d.Member.key(), OnlyGains: d.Action == "added", OtherTeams: string(d.Team.Parent) != "null"}
	if d.Team.Slug == "" || d.Organization.Login == "" {
		return d.rights(store.RightsChange{})
	}
	change.Team = policy.Owner("@" + d.Organization.Login + "/" + d.Team.Slug).Key()
	return d.rights(change)
}

// member is a change to a collaborator, or to a member of the organization.
func (d *delivery) member() write {
	if d.Action == "member_invited" {
		return nil
	}
	return d.rights(store.RightsChange{
		User:      cmp.Or(d.Member, d.Membership.User).key(),
		OnlyGains: d.Action == "added" || d.Action == "member_added", OtherTeams: d.Action == "member_removed",
	})
}

// team is a change to a team itself. That can alter the access of any of its members, and of its child teams.
func (d *delivery) team() write { return d.rights(store.RightsChange{}) }

func (d *delivery) rights(change store.RightsChange) write {
	return func(ctx context.Context, tx *store.Tx) error {
		pulls, err := tx.AffectedBy(ctx, d.Installation.ID, d.Repository.ID, change)
		if err != nil {
			return err
		}
		return tx.WakePulls(ctx, d.cause, pulls)
	}
}
