package store

import (
	"context"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// Rights names the teams and users that a verdict depends on, in Key form.
type Rights struct {
	Teams []policy.Owner `json:"teams,omitempty"`
	// Users are those whose access or membership was asked for. Lacking are those of them without write access.
	Users   []policy.Owner `json:"users,omitempty"`
	Lacking []policy.Owner `json:"lacking,omitempty"`
	Author  policy.Owner   `json:"author,omitempty"`
	// Anyone is set when the verdict depends on who else could answer.
	Anyone bool `json:"anyone,omitempty"`
}

// RightsChange is a change of one user's access or teams. With no User, it may concern anyone.
type RightsChange struct {
	User policy.Owner
	// Team is the team that they joined or left, if any.
	Team policy.Owner
	// OtherTeams is set if the change may reach teams that it does not name, such as a parent team.
	OtherTeams bool
	// OnlyGains is set if the user has lost nothing.
	OnlyGains bool
}

// affects reports whether the change can alter a verdict.
func (c RightsChange) affects(r *Rights, green bool) bool {
	switch {
	case r == nil || r.Anyone || c.User == "" || slices.Contains(r.Teams, c.Team):
		return true
	case c.OtherTeams && (!green || c.User == r.Author):
		return true
	case c.OnlyGains && green:
		return slices.Contains(r.Lacking, c.User)
	default:
		return slices.Contains(r.Users, c.User)
	}
}

// AffectedBy returns the open pull requests whose verdict the change can alter:
// in one repository, or with 0 in the whole installation.
func (q Queries) AffectedBy(ctx context.Context, installation, repository int64, change RightsChange) ([]PullSummary, error) {
	type row struct {
		PullSummary

		rights *Rights
	}
	rows, err := list(ctx, q, func(r *row) []any { return append(summaryColumns(&r.PullSummary), asJSON(&r.rights)) },
		`SELECT `+summaryFields+`, `+stale+`, rights FROM pulls p WHERE state = 'open' AND (watches_rights OR `+stale+`)
		AND repository_id IN (SELECT id FROM repositories WHERE `+inInstallation+`) ORDER BY repository_id, number`, installation, repository)
	var affected []PullSummary
	for _, r := range rows {
		if r.Stale || change.affects(r.rights, r.Green()) {
			affected = append(affected, r.PullSummary)
		}
	}
	return affected, err
}
