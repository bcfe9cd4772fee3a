package approvers_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func people(logins string) pr.People {
	var all pr.People
	for login := range strings.FieldsSeq(logins) {
		all = append(all, pr.Person{Login: login})
	}
	return all
}

// rights knows two teams. Only the owners' has write access itself, and of the other "reader" has none.
func rights() approvers.Rights {
	facts := pr.Facts{Access: map[policy.Owner]pr.Access{}, Memberships: map[pr.Membership]bool{}, Teams: map[policy.Owner]pr.Team{
		"@acme/owners": {CanOwn: true, Members: people("owner both")}, "@acme/finance": {Members: people("fay both reader author")},
	}}
	for _, person := range people("owner both fay author lead") {
		facts.Access[person.Handle()] = pr.Write
	}
	for name, team := range facts.Teams {
		for _, member := range team.Members {
			facts.Memberships[member.In(name)] = true
		}
	}
	return approvers.Rights{Facts: facts, Authors: authors.Authors{Author: pr.Person{Login: "author"}}}
}

func need(owners, finance int) plan.Need {
	return plan.Need{Owners: []policy.Owner{"@acme/owners"}, Requirements: plan.Requirements{
		Requirement: policy.Requirement{Approvals: owners, Barred: policy.BarAuthor}, FallbackOwners: []policy.Owner{"@lead"},
		Quorums: []policy.Quorum{{Approvers: []policy.Owner{"@acme/finance"}, Approvals: finance}},
	}}
}

func TestWhoIsStillAwaited(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		owners, finance int
		escalated       bool
		approved        string
		// awaited is empty once the approvals are enough.
		awaited string
	}{
		{1, 1, false, "", "@acme/finance @acme/owners"},
		{1, 1, false, "fay", "@acme/owners"},
		{1, 1, false, "owner", "@acme/finance"},
		{1, 1, false, "both", ""},
		{1, 2, false, "both owner", "@acme/finance"},
		{2, 1, false, "both fay", "@acme/owners"},
		{3, 1, false, "owner lead fay", "@acme/owners @lead"},
		{3, 1, false, "owner both lead", ""},
		{1, 1, true, "lead", "@acme/finance"},
		{1, 1, true, "lead fay", ""},
	} {
		asked := need(tc.owners, tc.finance)
		asked.Escalated = tc.escalated
		assert.Equal(t, tc.awaited == "", rights().Enough(people(tc.approved), asked), tc)
		if tc.awaited != "" {
			assert.Equal(t, tc.awaited, plan.OwnersKey(rights().After(people(tc.approved), asked).Owners), tc)
		}
	}
}

func TestAnApproverNeedsWriteAccessAndNoPartInTheChange(t *testing.T) {
	t.Parallel()
	for login, may := range map[string]bool{"fay": true, "reader": false, "author": false, "lead": false} {
		assert.Equal(t, may, rights().WhyNotApprove(pr.Person{Login: login}, need(1, 1)) == "", login)
	}
	assert.False(t, rights().Find(need(1, 2)).Quorums[1].Short)
	assert.True(t, rights().Find(need(1, 3)).Quorums[1].Short)
	assert.Contains(t, rights().Uses(need(1, 1), nil).Access, policy.Owner("@reader"))
}
