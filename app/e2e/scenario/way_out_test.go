package scenario_test

import (
	"regexp"
	"testing"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// offeredIn returns the last command with the verb that a text tells people to type.
func offeredIn(text string, verb command.Verb) string {
	offers := regexp.MustCompile("`(/"+string(verb)+"\\b[^`\n]*)`").FindAllStringSubmatch(text, -1)
	if len(offers) == 0 {
		return ""
	}
	return regexp.MustCompile(`<[^>]*>`).ReplaceAllString(offers[len(offers)-1][1], "I read all of it")
}

// offered is the command that the check tells people to type.
func (p pull) offered(verb command.Verb) string {
	p.w.T.Helper()
	text := offeredIn(p.check().Summary, verb)
	p.w.NotEmpty(text, p.check().Summary)
	return text
}

// confirm presses Confirm on the person's commands that await it.
func (p pull) confirm(who *sandbox.Account) {
	p.w.T.Helper()
	ctx, id := p.w.T.Context(), store.PullID{Repository: p.Repository.ID, Number: p.Number}
	answers, err := p.w.DB.Answers(ctx, store.PullSummary{PullID: id}, pr.Person{ID: -1})
	p.w.NoError(err)
	for _, a := range answers {
		if a.Unconfirmed && a.By.ID == who.ID {
			p.signal("confirm/"+string(a.Key), answer.Signals{Confirmations: []answer.Confirmation{{Answer: a.Key, By: a.By, At: p.w.Clock.Now()}}})
		}
	}
}

// signal stores what a page would.
func (p pull) signal(name string, signals answer.Signals) {
	ctx, id := p.w.T.Context(), store.PullID{Repository: p.Repository.ID, Number: p.Number}
	p.w.NoError(p.w.DB.Write(ctx, func(tx *store.Tx) error { return tx.AddSignal(ctx, id, name, signals) }))
	p.say(p.w.Writer, "/recheck")
}

func TestRedHasAWayOut(t *testing.T) {
	t.Parallel()
	// stacked opens a pull request from a branch that holds a commit of the only security owner's.
	stacked := func(w world) pull {
		w.Repo.SetBranch(w.SecurityOwner, "develop", "main")
		w.Repo.Push(w.SecurityOwner, "develop", files{"src/auth/theirs.go": "package auth\n"})
		w.Repo.SetBranch(w.Author, "mine", "develop")
		w.Repo.Push(w.Author, "mine", auth())
		p := w.openAs(w.Author, sandbox.Proposal{Branch: "mine"})
		p.waitsFor("@admin")
		return p
	}
	rewritten := func(p pull, edits ...sandbox.Edit) {
		p.w.Repo.SetBranch(p.Author, "scratch", "main")
		p.ForcePush(p.Author, p.w.Repo.Push(p.Author, "scratch", edits...))
		p.w.Settle()
	}
	run(t, []scenario{
		{name: "a retarget frees the owners whose commits the new base holds", play: func(w world) {
			p := stacked(w)
			p.Retarget(w.Author, "develop")
			w.Settle()
			p = p.under("approval-gate (develop)")
			p.do(w.SecurityOwner, p.offered(command.Approve))
			p.is(pr.Approved)
		}},
		{name: "a clean force-push frees them too", play: func(w world) {
			p := stacked(w)
			rewritten(p, auth())
			p.do(w.SecurityOwner, p.offered(command.Approve))
			p.is(pr.Approved)
		}},
		{name: "a squash that keeps their work does not, even by way of a retarget", play: func(w world) {
			p := stacked(w)
			for _, base := range []string{"develop", "main"} {
				p.Retarget(w.Author, base)
				w.Settle()
			}
			rewritten(p, files{"src/auth/theirs.go": "package auth\n"})
			p.refused(w.SecurityOwner, "/approve {id}", command.ReasonContributor)
		}},
		{name: "fallback owners make up a shortfall, beside a code owner", play: func(w world) {
			w.land(high("approvals: 2"))
			p := w.open(auth())
			p.is(pr.NeedsApproval, "fallback_owners")
			w.land(contract("fallback_owners: ['@writer', '@admin']\nrequire_human_approval: [{risk: high, approvals: 2}]"))
			p.waitsFor("@acme/security", "@writer", "@admin")
			p.do(w.Writer, "/approve {id}")
			p.do(w.Admin, "/approve {id}")
			p.neverGreen()
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a rejection under an old id shows on the new one, and is lifted there", play: func(w world) {
			p := w.open(auth())
			old := p.id()
			for _, text := range []string{"/reject ", "/reopen ", "/reject "} {
				p.do(w.SecurityOwner, text+old)
			}
			w.NotContains(p.last(), "/approve")
			p.do(w.SecurityOwner, offeredIn(p.last(), command.Reopen))
			p.do(w.SecurityOwner, p.offered(command.Approve))
			p.is(pr.Approved)
		}},
		{name: "/reopen with no id leaves what is approved", play: func(w world) {
			p := w.open(auth(), cart())
			ids := p.ids()
			p.do(w.SecurityOwner, "/approve "+ids[0])
			p.do(w.Author, "/reopen")
			w.Contains(p.ids(), ids[0])
			w.NotContains(p.ids(), ids[1])
		}},
		{name: "whoever commissioned an agent can ask again", play: func(w world) {
			p := w.openAs(w.GitHub.Bot("agent"), sandbox.Proposal{Assignees: []*sandbox.Account{w.Writer}}, auth())
			w.Wait(8 * day)
			p.is(pr.Expired)
			p.do(w.Writer, p.offered(command.Reopen))
			p.is(pr.NeedsApproval)
		}},
		{name: "after the merge the record stays", play: func(w world) {
			p := w.open(auth())
			id := p.id()
			p.do(w.SecurityOwner, "/approve {id}")
			p.merge()
			record := p.AppComments()[0].Body()
			for _, text := range []string{"/revoke " + id, "/reject " + id, "/reopen " + id, "/reject", "/revoke", "/reopen"} {
				p.refused(w.SecurityOwner, text, command.ReasonMerged)
			}
			w.Equal(record, p.AppComments()[0].Body())
			w.Contains(record, "Approved by `@security-owner`")
			w.Equal("security-owner", p.logged(decision.EventMerged)[0].Approvers[0].Login)
		}},
	})
}

func TestGreenHasGrounds(t *testing.T) {
	t.Parallel()
	const standing = "standing_approvals: {max: 30d}\n"
	later := files{"src/cart.go": "package shop // later\n"}
	tightened := func(terms string) func(world) {
		return func(w world) {
			w.open(cart()).do(w.PlatformOwner, "/approve {id} --for 7d")
			covered := w.open(later)
			covered.is(pr.Approved)
			w.land(contract(standing + "require_human_approval: [{risk: medium, " + terms + "}]"))
			covered.is(pr.NeedsApproval)
			w.open(files{"src/cart.go": "package shop // last\n"}).neverGreen()
		}
	}
	run(t, []scenario{
		{name: "a standing approval holds for its base only", files: contract(standing), play: func(w world) {
			w.Repo.SetBranch(w.Author, "scratch", "main")
			p := w.openAs(w.Author, sandbox.Proposal{Base: "scratch"}, cart()).under("approval-gate (scratch)")
			p.do(w.PlatformOwner, "/approve {id} --for 7d")
			w.open(later).neverGreen()
		}},
		{name: "a standing approval must have a note that is now required", files: contract(standing), play: tightened("require_note: true")},
		{name: "a standing approval must have a confirmation that is now required", files: contract(standing), play: tightened("confirm: browser")},
		{name: "a confirmed standing approval counts", files: contract(standing + "require_human_approval: [{risk: medium, confirm: browser}]"), play: func(w world) {
			p := w.open(cart())
			p.do(w.PlatformOwner, "/approve {id} --for 7d")
			p.confirm(w.PlatformOwner)
			w.open(later).is(pr.Approved)
		}},
		{name: "break-glass waits for the browser", files: contract("break_glass: ['@writer']\nrequire_human_approval: [{risk: high, confirm: browser}]"), play: func(w world) {
			p := w.open(auth())
			p.do(w.Writer, "/break-glass {sha} sign-in is down")
			p.replied(command.ReasonUnconfirmed)
			p.neverGreen()
			p.confirm(w.Writer)
			p.is(pr.BrokeGlass, "reviews it afterwards")
			w.Len(p.ids(), 2)
		}},
		{name: "lifting a rejection waits for the browser", files: high("confirm: browser"), play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/reject {id} no")
			p.do(w.SecurityOwner, "/reopen {id}")
			p.replied(command.ReasonUnconfirmed)
			p.is(pr.Rejected)
			p.confirm(w.SecurityOwner)
			p.is(pr.NeedsApproval)
		}},
		{name: "closing the pull request does not get round the browser", files: contract("require_human_approval: [{risk: medium, confirm: browser}]"), play: func(w world) {
			p := w.open(auth(), cart())
			p.do(w.PlatformOwner, "/reject no")
			p.Close(w.Author)
			w.Settle()
			p.say(w.PlatformOwner, "/reopen")
			p.Reopen(w.Author)
			w.Settle()
			p.is(pr.Rejected)
		}},
		{name: "a risk stated in the merge queue counts", play: func(w world) {
			p := w.open(docs())
			w.NoError(p.Enqueue(w.Writer))
			w.Settle()
			group := p.GroupHead()
			w.Equal(sandbox.Success, w.Repo.Check(group, gatetest.Check).Conclusion)
			p.describe(gatetest.Packet + "\nRisk level: high\n")
			p.is(pr.NeedsApproval)
			w.Equal(sandbox.Failure, w.Repo.Check(group, gatetest.Check).Conclusion)
		}},
	})
}
