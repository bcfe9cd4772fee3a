package scenario_test

import (
	"testing"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestBarred(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "whoever wrote or pushed the change", play: func(w world) {
			wrote, helped, pushed := w.member(w.Security, "wrote"), w.member(w.Security, "helped"), w.member(w.Security, "pushed")
			p := w.open(auth(), sandbox.AuthoredBy(wrote), sandbox.CoAuthoredBy(helped))
			p.Push(pushed, reAuth(), sandbox.AuthoredBy(w.Author))
			w.Settle()
			for _, who := range []*sandbox.Account{wrote, helped, pushed} {
				p.refused(who, "/approve {id}", command.ReasonContributor, "@acme/security")
			}
			w.NoError(p.Rebase(w.Author))
			w.Settle()
			p.refused(pushed, "/approve {id}", command.ReasonContributor)
			p.neverGreen()
			p.do(pushed, "/reject {id}")
		}},
		{name: "whoever pushed before it was opened, or unheard", play: func(w world) {
			early, unheard := w.member(w.Security, "early"), w.member(w.Security, "unheard")
			w.Repo.Push(early, "work", auth(), sandbox.AuthoredBy(w.Author))
			p := w.openAs(w.Author, sandbox.Proposal{Branch: "work"})
			w.unheard(func() { p.Push(unheard, reAuth(), sandbox.AuthoredBy(w.Author)) })
			w.Sweep()
			p.refused(early, "/approve {id}", command.ReasonContributor)
			p.refused(unheard, "/approve {id}", command.ReasonContributor)
		}},
		{name: "not for Update branch, unless it slips in an edit", play: func(w world) {
			w.member(w.Security, "second-owner")
			p := w.open(auth())
			p.update(w.SecurityOwner)
			p.do(w.SecurityOwner, "/approve {id}")
			w.land(docs())
			w.NoError(p.Rebase(w.SecurityOwner, sandbox.AuthoredBy(w.Author)))
			w.Settle()
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
			p.update(w.SecurityOwner, reAuth())
			p.refused(w.SecurityOwner, "/approve {id}", command.ReasonContributor)
		}},
		{name: "whoever commissioned the agent", files: high("barred: author"), play: func(w world) {
			agent := w.GitHub.Bot("coding-agent[bot]")
			assignee, coAuthor, pusher := w.member(w.Security, "assignee"), w.member(w.Security, "co-author"), w.SecurityOwner
			p := w.openAs(agent, sandbox.Proposal{Assignees: []*sandbox.Account{assignee}}, auth(), sandbox.CoAuthoredBy(coAuthor))
			p.Unassign(assignee, assignee)
			p.Push(pusher, reAuth())
			w.Wait(day)
			p.Assign(pusher, pusher)
			p.refused(assignee, "/approve {id}", command.ReasonCommissioner)
			p.refused(coAuthor, "/approve {id}", command.ReasonCommissioner)
			p.neverGreen()
			p.do(pusher, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "its first assignee, even if that webhook is lost", play: func(w world) {
			w.member(w.Security, "second-owner")
			p := w.openAs(w.GitHub.Bot("coding-agent[bot]"), sandbox.Proposal{}, auth())
			w.unheard(func() { p.Assign(w.SecurityOwner, w.SecurityOwner) })
			p.refused(w.SecurityOwner, "/approve {id}", command.ReasonCommissioner)
		}},
		{name: "not the assignee of a person's pull request", play: func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Assignees: []*sandbox.Account{w.SecurityOwner}}, auth())
			p.do(w.SecurityOwner, "/approve {id}")
		}},
		{name: "nobody", files: high("barred: nobody"), play: func(w world) {
			p := w.openAs(w.SecurityOwner, sandbox.Proposal{}, auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
	})
}

func TestEligible(t *testing.T) {
	t.Parallel()
	throughApp := func(w world) {
		p := w.open(auth())
		p.CommentThrough(w.GitHub.OtherApp("coding-agent"), w.SecurityOwner, p.fill("/approve {id}"))
		w.Settle()
		p.replied(command.ReasonViaApp, "yourself")
		w.unheard(func() { p.CommentThrough(w.GitHub.OtherApp("coding-agent"), w.SecurityOwner, p.fill("/approve {id}")) })
		w.Sweep()
		p.neverGreen()
	}
	run(t, []scenario{
		{name: "not an App with an owner's token", play: throughApp},
		{name: "even if the webhook does not say so", quirks: sandbox.Quirks{WebhooksOmitApp: true}, play: throughApp},
		{name: "not a pending member", play: func(w world) {
			w.Security.Invite(w.Writer)
			w.open(auth()).refused(w.Writer, "/approve {id}", command.ReasonNotOwner)
		}},
		{name: "not through a secret team", play: func(w world) {
			w.Security.MakeSecret()
			p := w.open(auth())
			p.refused(w.SecurityOwner, "/approve {id}", command.ReasonNotOwner, "@admin")
		}},
		{name: "not through a team that only reads", play: func(w world) {
			w.Repo.GrantTeam(w.Security, sandbox.Read)
			w.Repo.Grant(w.SecurityOwner, sandbox.Write)
			w.open(auth()).refused(w.SecurityOwner, "/approve {id}", command.ReasonNotOwner, "@admin")
		}},
		{name: "a named user, in any case, while they can write", files: owners("* @READER @Writer"), play: func(w world) {
			reader := w.GitHub.User("reader")
			w.Repo.Grant(reader, sandbox.Triage)
			p := w.open(auth())
			p.refused(reader, "/approve {id}", command.ReasonNoWrite)
			p.do(w.Writer, "/approve {id}")
			p.is(pr.Approved)
			w.Repo.Grant(w.Writer, sandbox.Read)
			w.Settle()
			p.is(pr.NeedsApproval, "no write access")
		}},
		{name: "an approver who stops owning stops counting", play: func(w world) {
			second := w.member(w.Security, "second-owner")
			w.Repo.Grant(second, sandbox.Write)
			p := w.open(auth())
			p.do(second, "/approve {id}")
			w.Security.Remove(second)
			w.Settle()
			p.is(pr.NeedsApproval, "second-owner", "does not count")
			w.Len(p.logged(decision.EventUncounted), 1)
			p.do(w.SecurityOwner, "/approve {id}")
			w.land(owners("* @acme/platform"))
			p.waitsFor("@acme/platform")
		}},
		{name: "a quorum takes distinct owners", files: high("approvals: 2"), play: func(w world) {
			p := w.open(auth())
			p.is(pr.NeedsApproval, "fewer people than that", "/recheck")
			second := w.member(w.Security, "second-owner")
			p.do(w.SecurityOwner, "/approve {id}")
			p.say(w.SecurityOwner, "/approve {id}")
			p.is(pr.NeedsApproval, "2 different owners, and has 1")
			p.neverGreen()
			p.do(second, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a required note", files: high("require_note: true"), play: func(w world) {
			p := w.open(auth())
			p.refused(w.SecurityOwner, "/approve {id} {sha}", command.ReasonNoteRequired, "/approve {id} <what you checked>")
			p.refused(w.SecurityOwner, "/approve {id} <what you checked>", command.ReasonNoteRequired)
			p.refused(w.SecurityOwner, "/approve {id} .", command.ReasonNoteRequired)
			p.do(w.SecurityOwner, "/approve {id} Expiry is tested.")
			p.is(pr.Approved, "Expiry is tested")
		}},
	})
}

func TestWhoAnswersWhenNoOwnerCan(t *testing.T) {
	t.Parallel()
	fallback := contract("fallback_owners: ['@acme/platform']")
	falls := func(w world) {
		p := w.open(auth())
		p.waitsFor("@acme/platform")
		w.Contains(p.last(), "fallback owners")
		p.refused(w.Admin, "/approve {id}", command.ReasonNotOwner, "@acme/platform")
		p.do(w.PlatformOwner, "/approve {id}")
		p.is(pr.Approved)
	}
	run(t, []scenario{
		{name: "no CODEOWNERS file", files: both(fallback, files{codeownersPath: ""}), play: falls},
		{name: "a line that clears ownership", files: both(fallback, owners("* @writer\n/src/auth/")), play: falls},
		{name: "email, unknown and barred owners", files: both(fallback, owners("* owner@example.com @acme/gone @gone @author")), play: falls},
		{name: "no fallback while an owner can", files: fallback, play: func(w world) {
			w.open(auth()).refused(w.PlatformOwner, "/approve {id}", command.ReasonNotOwner, "@acme/security")
		}},
		{name: "then admins", play: func(w world) {
			p := w.openAs(w.SecurityOwner, sandbox.Proposal{}, auth())
			p.waitsFor("@admin")
			w.Contains(p.last(), "admins")
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner, "@admin")
			p.do(w.Admin, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "then the only writer", play: func(w world) {
			for _, person := range []*sandbox.Account{w.Author, w.Writer, w.SecurityOwner, w.PlatformOwner} {
				w.Acme.RemoveMember(person)
			}
			p := w.openAs(w.Admin, sandbox.Proposal{}, auth())
			p.do(w.Admin, "/approve {id}")
			p.is(pr.Approved, "self-approved")
			w.True(p.logged(decision.EventApproved)[0].SelfApproved)
		}},
		{name: "then nobody, with the ways out", files: owners("* @admin"), play: func(w world) {
			p := w.openAs(w.Admin, sandbox.Proposal{}, auth())
			p.is(pr.NeedsApproval, "Nobody can answer", "/recheck")
			p.refused(w.Admin, "/approve {id}", command.ReasonAuthor, "fallback_owners")
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner)
			p.neverGreen()
			w.Repo.Grant(w.Writer, sandbox.Admin)
			w.Settle()
			p.waitsFor("@writer")
		}},
	})
}

func TestABackportDoesNotBarTheApprover(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{})
	p := w.open(auth())
	p.do(w.SecurityOwner, "/approve {id}")
	w.Repo.SetBranch(w.SecurityOwner, "backport", p.Head())
	p.do(w.Author, "/recheck")
	p.is(pr.Approved)
}
