package scenario_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const financeRule = "rules: [{name: pricing, risk: high, paths: [src/cart.go], approvers: ['@acme/finance']}]\n"

// team makes a team with write access that owns no file.
func (w world) team(slug string, logins ...string) (*sandbox.Team, []*sandbox.Account) {
	team := w.Acme.CreateTeam(slug)
	w.Repo.GrantTeam(team, sandbox.Write)
	var members []*sandbox.Account
	for _, login := range logins {
		members = append(members, w.member(team, login))
	}
	return team, members
}

func (p pull) label(name string, present bool) {
	p.SetLabel(p.w.Writer, name, present)
	p.w.Settle()
}

func TestApprovers(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "are asked as well as the code owners, never instead", files: contract(financeRule), play: func(w world) {
			_, finance := w.team("finance", "fay")
			p := w.open(cart())
			p.waitsFor("@acme/platform", "@acme/finance")
			w.True(notifies(p.last(), "@acme/finance") && notifies(p.last(), "@acme/platform"), p.last())
			w.Equal([]string{"@acme/finance"}, p.State().ReviewRequests)
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner, "@acme/finance")
			p.do(finance[0], "/approve {id}")
			p.waitsFor("@acme/platform")
			p.is(pr.NeedsApproval, "1 of 1 from `@acme/finance`")
			p.do(finance[0], "/revoke {id}")
			p.do(w.PlatformOwner, "/approve {id}")
			p.waitsFor("@acme/finance")
			p.neverGreen()
			p.do(finance[0], "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "someone who is both answers once, until they leave the team", files: contract(financeRule), play: func(w world) {
			team, _ := w.team("finance", "fay", "platform-owner")
			p := w.open(cart())
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
			team.Remove(w.PlatformOwner)
			w.Settle()
			p.waitsFor("@acme/finance")
		}},
		{name: "auth needs two people from security", files: contract("detectors: {auth: {approvers: ['@acme/security'], approvals: 2}}"), play: func(w world) {
			w.Security.Add(w.Author)
			p := w.open(auth())
			p.is(pr.NeedsApproval, "Too few of `@acme/security` can approve", "/recheck")
			p.refused(w.Author, "/approve {id}", command.ReasonAuthor)
			p.do(w.SecurityOwner, "/approve {id}")
			p.say(w.SecurityOwner, "/approve {id}")
			p.neverGreen()
			p.do(w.member(w.Security, "second"), "/approve {id}")
			p.is(pr.Approved)
			w.Empty(p.State().ReviewRequests)
		}},
		{name: "among several decisions, each is given the command for their own", files: contract(financeRule), play: func(w world) {
			w.team("finance", "fay")
			p := w.open(cart(), files{"src/till.go": "package shop\n"})
			_, theirs, _ := strings.Cut(p.last(), "\n@acme/finance")
			w.Contains(theirs, "/approve DQ-2026-001\n")
			w.says(p.last(), "/approve DQ-2026-001 DQ-2026-002\n")
		}},
		{name: "can object, with or without an id", files: contract(financeRule), play: func(w world) {
			_, finance := w.team("finance", "fay")
			p := w.open(cart())
			p.do(finance[0], "/reject not at this price")
			p.is(pr.Rejected)
		}},
		{name: "a change of approvers asks again", files: contract(financeRule), play: func(w world) {
			w.team("finance", "platform-owner")
			p := w.open(cart())
			first := p.id()
			p.do(w.PlatformOwner, "/approve {id}")
			w.land(contract(financeRule + "remind_after: 1d"))
			p.is(pr.Approved)
			w.land(contract(strings.Replace(financeRule, "@acme/finance", "@writer", 1)))
			w.NotEqual(first, p.id())
			p.waitsFor("@acme/platform", "@writer")
		}},
		{name: "a floor's are added to the repository's", files: contract(financeRule), play: func(w world) {
			w.team("finance", "platform-owner")
			w.organization("floor: true\nrules: [{name: pricing, risk: high, paths: [src/], approvers: ['@writer']}]")
			p := w.open(cart())
			p.do(w.PlatformOwner, "/approve {id}")
			p.waitsFor("@writer")
			p.do(w.Writer, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a refused review request holds nothing up", files: contract("rules: [{name: pricing, risk: high, paths: [src/], approvers: ['@gone', '@author', '@writer']}]"), play: func(w world) {
			p := w.open(cart())
			w.Equal([]string{"@writer"}, p.State().ReviewRequests)
			p.refused(w.Admin, "/approve {id}", command.ReasonNotOwner)
			w.Wait(day)
			w.Len(w.GitHub.Calls(sandbox.REST(http.MethodPost, "requested_reviewers")), 2)
		}},
	})
}

func TestRulesAboutThePullRequest(t *testing.T) {
	t.Parallel()
	const hold = "strikes: {in_a_row: 1}\nrules: [{name: on-hold, risk: deny, labels: [hold]}]"
	run(t, []scenario{
		{name: "a hold keeps the approval, names its way out, and is no strike", files: contract(hold), play: func(w world) {
			p := w.open(cart())
			p.do(w.PlatformOwner, "/approve {id}")
			p.label("Hold", true)
			p.is(pr.Denied, "held until the label hold is removed", "The label `hold` holds this pull request", "removes the label")
			w.NotContains(p.check().Summary, "push a commit")
			w.open(docs()).is(pr.AutoApproved)
			p.label("Hold", false)
			p.is(pr.Approved)
		}},
		{name: "a label that no rule names costs nothing", files: contract(hold), play: func(w world) {
			p := w.open(docs())
			w.GitHub.ResetCalls()
			p.label("bug", true)
			w.Empty(w.GitHub.Calls(sandbox.Any))
		}},
		{name: "a lost webhook is made up for", files: contract(hold), play: func(w world) {
			p := w.open(docs())
			for _, outcome := range []pr.Outcome{pr.Denied, pr.AutoApproved} {
				w.Wait(day)
				w.unheard(func() { p.SetLabel(w.Writer, "hold", outcome == pr.Denied) })
				w.Sweep()
				p.is(outcome)
			}
		}},
		{name: "a read that is behind the label is not believed", files: contract(hold), play: func(w world) {
			p := w.open(docs())
			w.Wait(day)
			catchUp := p.Lag()
			p.label("hold", true)
			catchUp()
			w.Wait(pr.ReadsCatchUp)
			p.is(pr.Denied)
		}},
		{name: "a hold reaches the merge queue", files: contract(hold), play: func(w world) {
			p := w.open(docs())
			w.NoError(p.Enqueue(w.Writer))
			w.Settle()
			group := p.GroupHead()
			w.Equal(sandbox.Success, w.Repo.Check(group, gatetest.Check).Conclusion)
			p.label("hold", true)
			w.Equal(sandbox.Failure, w.Repo.Check(group, gatetest.Check).Conclusion)
		}},
		{name: "title and base must both match", files: contract("branches: [release/*]\nrules: [{name: hotfix, risk: high, bases: [release/*], title: '(?i)^hotfix'}]"), play: func(w world) {
			w.Repo.SetBranch(w.Admin, "release/1", w.Repo.Push(w.Admin, "main", files{"NEWS.md": "News\n"}))
			p := w.openAs(w.Author, sandbox.Proposal{Title: "Hotfix the guide"}, docs())
			p.is(pr.AutoApproved)
			p.Retarget(w.Author, "release/1")
			w.Settle()
			p.is(pr.NeedsApproval, "High risk", "title matches")
			p.EditTitle(w.Author, "Fix the guide")
			w.Settle()
			p.is(pr.AutoApproved)
		}},
		{name: "an agent's large change", files: contract("rules: [{name: large, risk: high, authors: [agents], min_lines: 3}]"), play: func(w world) {
			agent, large := w.GitHub.Bot("coding-agent[bot]"), files{"docs/a.md": "one\ntwo\n", "docs/b.md": "three\n"}
			w.open(large).is(pr.AutoApproved)
			w.openAs(agent, sandbox.Proposal{}, docs()).is(pr.AutoApproved)
			w.openAs(w.GitHub.Bot("dependabot[bot]"), sandbox.Proposal{}, large).is(pr.AutoApproved)
			w.openAs(agent, sandbox.Proposal{}, large).is(pr.NeedsApproval, "files: 3")
			w.open(large, sandbox.CoAuthoredBy(agent)).is(pr.NeedsApproval)
		}},
		{name: "a team's members merge unattended while they are in it", files: contract("auto_approve: [{risk: medium, authors: ['@acme/finance']}]"), play: func(w world) {
			team, _ := w.team("finance", "author")
			p := w.open(cart())
			p.is(pr.AutoApproved)
			team.Remove(w.Author)
			w.Settle()
			p.is(pr.NeedsApproval)
			team.Add(w.Author)
			w.Settle()
			p.is(pr.AutoApproved)
			p.Push(w.Writer, files{"src/till.go": "package shop\n"})
			w.Settle()
			p.neverGreen()
		}},
		{name: "a removed line, also of a deleted file", files: both(files{"docs/terms.md": "Terms\nrefund policy\n"}, contract("rules: [{name: refunds, risk: high, removes: refund}]")), play: func(w world) {
			w.open(files{"docs/terms.md": "Our terms\nrefund policy\nrefund now\n"}).is(pr.AutoApproved)
			w.open(files{"docs/terms.md": "Terms\n"}).is(pr.NeedsApproval, "High risk")
			w.open(sandbox.Delete("docs/terms.md")).is(pr.NeedsApproval, "High risk")
		}},
	})
}

func TestRemindersAndEscalation(t *testing.T) {
	t.Parallel()
	const timers = "remind_after: 1d\nescalate_after: 3d\nfallback_owners: ['@writer']\n"
	run(t, []scenario{
		{name: "one reminder, then the fallback owners may answer", files: contract(timers), play: func(w world) {
			p := w.open(cart())
			w.Wait(day)
			w.Len(p.AppComments(), 2)
			w.True(notifies(p.last(), "@acme/platform"), p.last())
			w.says(p.last(), "Reminder", "/approve "+p.id())
			w.Wait(day)
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner)
			w.Wait(day)
			w.Len(p.AppComments(), 4)
			w.True(notifies(p.last(), "@writer") && !notifies(p.last(), "@acme/platform"), p.last())
			w.Equal([]string{"@writer"}, p.State().ReviewRequests)
			w.Wait(day)
			w.Len(p.AppComments(), 4)
			p.do(w.Writer, "/approve {id}")
			p.is(pr.Approved)
			p.push(files{"src/cart.go": "package cart\n"})
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner)
		}},
		{name: "nobody stands in for an approver, and who has answered is left alone", files: contract(timers + financeRule), play: func(w world) {
			w.team("finance", "fay")
			p := w.open(cart())
			p.do(w.PlatformOwner, "/approve {id}")
			w.Wait(day)
			w.True(notifies(p.last(), "@acme/finance") && !notifies(p.last(), "@acme/platform"), p.last())
			w.Wait(2 * day)
			w.Len(p.AppComments(), 2)
			p.say(w.Writer, "/approve {id}")
			p.neverGreen()
		}},
		{name: "without fallback owners it goes to the admins", files: contract("escalate_after: 3d\naccept_reviews: true"), play: func(w world) {
			p := w.open(cart())
			p.review(w.Admin, sandbox.Approve, "")
			w.Wait(3 * day)
			p.waitsFor("@acme/platform", "@admin")
			p.do(w.Admin, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a floor that does not escalate holds", files: contract(timers), play: func(w world) {
			w.organization("floor: true\nfallback_owners: ['@writer']")
			p := w.open(cart())
			w.Wait(4 * day)
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner)
		}},
		{name: "an answered or closed pull request gets none", files: contract(timers), play: func(w world) {
			answered, closed := w.open(cart()), w.open(auth())
			answered.do(w.PlatformOwner, "/approve {id}")
			closed.Close(w.Author)
			w.Wait(4 * day)
			w.Sweep()
			w.Len(append(answered.AppComments(), closed.AppComments()...), 2)
		}},
	})
}
