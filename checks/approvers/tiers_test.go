package approvers_test

import (
	"slices"
	"testing"

	"github.com/alecthomas/assert/v2"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func TestWhoseTurnItIs(t *testing.T) {
	t.Parallel()
	type owners = []policy.Owner
	for name, test := range map[string]struct {
		owners, fallback owners
		approvals        int
		tier             approvers.Tier
		may              []string
	}{
		"a team":                       {owners{"@acme/security"}, owners{"@lead"}, 2, approvers.TierOwners, []string{"owner", "colleague"}},
		"too few code owners":          {owners{"@lead"}, owners{"@writer"}, 2, approvers.TierShortfall, []string{"lead", "writer"}},
		"too few, and nobody to add":   {owners{"@lead"}, nil, 2, approvers.TierOwners, []string{"lead"}},
		"only the author":              {owners{"@author"}, owners{"@lead"}, 1, approvers.TierFallback, []string{"lead"}},
		"an owner without write":       {owners{"@stranger"}, nil, 1, approvers.TierAdmins, []string{"admin"}},
		"an email address, or no team": {owners{"owner@example.com", "@acme/gone"}, nil, 1, approvers.TierAdmins, []string{"admin"}},
	} {
		rights := approvers.Rights{Facts: checkstest.Facts(), Authors: authors.Authors{Author: checkstest.Person("author")}}
		need := plan.Need{Owners: test.owners, Requirements: plan.Requirements{
			Requirement: policy.Requirement{Approvals: test.approvals, Barred: policy.BarAuthor}, FallbackOwners: test.fallback,
		}}
		found := rights.Find(need)
		assert.Equal(t, test.tier, found.Tier, name)
		for _, login := range []string{"author", "owner", "colleague", "lead", "writer", "admin", "stranger", "agent[bot]"} {
			person, may := checkstest.Person(login), slices.Contains(test.may, login)
			assert.Equal(t, may, rights.WhyNotApprove(person, need) == "", "%s: %s", name, login)

			viewer := approvers.Viewer{Person: person, Admin: login == "admin", Teams: map[policy.Owner]bool{
				"@acme/security": rights.IsOwner(person, owners{"@acme/security"}),
			}}
			assert.Equal(t, may, found.WaitFor(viewer, nil), "%s: %s", name, login)
			assert.False(t, found.WaitFor(viewer, pr.People{person}), "%s: %s has answered", name, login)
		}
	}
}
