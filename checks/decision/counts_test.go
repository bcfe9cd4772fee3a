package decision_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

func TestWhetherAnApprovalCounts(t *testing.T) {
	t.Parallel()
	const (
		standing = "standing_approvals: {max: 7d}\n"
		browser  = "require_human_approval: [{risk: medium, confirm: browser}]\n"
	)
	type edit = func(*decision.Answer)
	for name, test := range map[string]struct {
		contract string
		// source is how the approval reaches the decision. origin edits what its giver wrote.
		source decision.Source
		origin edit
		want   command.Reason
	}{
		"a comment":                {source: decision.SourceComment},
		"by someone else":          {source: decision.SourceComment, origin: func(a *decision.Answer) { a.By.Login = "writer" }, want: command.ReasonNotOwner},
		"by the author":            {source: decision.SourceComment, origin: func(a *decision.Answer) { a.By.Login = "author" }, want: command.ReasonAuthor},
		"withdrawn":                {source: decision.SourceComment, origin: func(a *decision.Answer) { a.Withdrawn = true }, want: command.ReasonWithdrawn},
		"too old":                  {contract: "approval_valid_for: 10m", source: decision.SourceComment, want: command.ReasonLapsed},
		"awaiting the browser":     {contract: browser, source: decision.SourceComment, origin: func(a *decision.Answer) { a.Unconfirmed = true }, want: command.ReasonUnconfirmed},
		"carried":                  {contract: "carry_over: true", source: decision.SourceCarried},
		"carried, now not allowed": {source: decision.SourceCarried, want: command.ReasonCarryOff},
		"carried, then withdrawn":  {contract: "carry_over: true", source: decision.SourceCarried, origin: func(a *decision.Answer) { a.Withdrawn = true }, want: command.ReasonWithdrawn},
		"a review":                 {contract: "accept_reviews: true", source: decision.SourceReview},
		"a review, not accepted":   {source: decision.SourceReview, want: command.ReasonReviewOnly},
		"a review, for a browser":  {contract: browser + "accept_reviews: true", source: decision.SourceReview, want: command.ReasonUnconfirmed},
		"standing":                 {contract: standing, source: decision.SourceStanding},
		"standing, not allowed":    {source: decision.SourceStanding, want: command.ReasonStandingOff},
		"standing, another base":   {contract: standing, source: decision.SourceStanding, origin: func(a *decision.Answer) { a.Base = "scratch" }, want: command.ReasonStandingBase},
		"standing, unconfirmed":    {contract: standing + browser, source: decision.SourceStanding, want: command.ReasonUnconfirmed},
		"standing, confirmed":      {contract: standing + browser, source: decision.SourceStanding, origin: func(a *decision.Answer) { a.Confirmed = true }},
		"standing, with no note":   {contract: standing + "require_human_approval: [{risk: medium, require_note: true}]", source: decision.SourceStanding, want: command.ReasonNoteRequired},
		"break-glass":              {contract: "break_glass: ['@lead']", source: decision.SourceBreakGlass},
		"break-glass, not listed":  {contract: "break_glass: ['@writer']", source: decision.SourceBreakGlass, want: command.ReasonNotListed},
	} {
		c, q := checkstest.Asked(checkstest.Input(t, test.contract, "src/a.go"))
		origin := checkstest.Answer("lead", command.Approve, 1)
		if test.origin != nil {
			test.origin(&origin)
		}
		a := origin
		switch a.Source = test.source; test.source {
		case decision.SourceReview:
			origin.Source, origin.Decision = decision.SourceReview, ""
			fallthrough
		case decision.SourceCarried, decision.SourceStanding:
			origin.Scope = &decision.Scope{Until: c.Now.Add(time.Hour)}
			a.Key, a.From, a.Withdrawn = "derived", origin.Key, false
		default:
		}
		q = decision.NewQueue(q.Decisions, []decision.Answer{a, origin})
		assert.Equal(t, test.want, c.WhyUncounted(q, a, q.Live()[0]), name)
	}
}

func TestWhatEndsADecision(t *testing.T) {
	t.Parallel()
	for want, change := range map[decision.Ending]func(*plan.Input){
		"":                       func(in *plan.Input) { in.Pull.Title = "Another title" },
		decision.EndedByPush:     func(in *plan.Input) { in.Pull.Head = "bbbbbbbb" },
		decision.EndedByRetarget: func(in *plan.Input) { in.Pull.Base = "release" },
		decision.EndedByChange:   func(in *plan.Input) { in.Packet.Fields[policy.TestPlan] = "make test" },
	} {
		in := checkstest.Input(t, "", "src/a.go")
		_, before := checkstest.Asked(in)
		change(&in)
		c, _ := checkstest.Asked(in)
		after := decision.OpenPlanned(c, before)
		assert.Equal(t, want, after.Decisions[0].Ended)
		assert.Len(t, after.Live(), 1, want)
		assert.True(t, before.Decisions[0].Live(), "a step leaves its input alone")
	}
}
