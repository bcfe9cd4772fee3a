package scenario_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestNeverGreenWithoutTheOwnersApproval(t *testing.T) {
	t.Parallel()
	race := func(reversed bool) func(world) {
		return func(w world) {
			p := w.open(auth())
			typed := p.fill("/approve {id}")
			held := w.unheard(func() {
				p.Push(w.Author, reAuth())
				p.Comment(w.SecurityOwner, typed)
			})
			if reversed {
				slices.Reverse(held)
			}
			w.deliver(held)
			p.neverGreen()
			p.replied(command.ReasonSuperseded, "/approve {id}")
		}
	}
	run(t, []scenario{
		{name: "from anyone else", play: func(w world) {
			p, bot := w.open(auth()), w.GitHub.Bot("coding-agent[bot]")
			w.Security.Add(w.Author)
			w.Repo.Grant(bot, sandbox.Write)
			for who, reason := range map[*sandbox.Account]command.Reason{
				w.Author: command.ReasonAuthor, w.Writer: command.ReasonNotOwner, w.Admin: command.ReasonNotOwner,
				w.PlatformOwner: command.ReasonNotOwner, bot: command.ReasonBot, w.GitHub.User("stranger"): command.ReasonNoWrite,
			} {
				p.refused(who, "/approve {id}", reason, "@acme/security", "/approve {id}")
			}
			p.neverGreen()
			w.Len(p.logged(decision.EventRefused), 6)
		}},
		{name: "another pull request's id", play: func(w world) {
			other, p := w.open(reAuth()), w.open(auth())
			p.refused(w.SecurityOwner, other.fill("/approve {id}"), command.ReasonUnknownID, "/approve {id}")
			p.neverGreen()
			other.neverGreen()
		}},
		{name: "an old id after a push", play: func(w world) {
			p := w.open(auth())
			old := p.fill("/approve {id}")
			p.do(w.SecurityOwner, old)
			p.push(files{"docs/more.md": "More\n"})
			p.refused(w.SecurityOwner, old, command.ReasonSuperseded, "/approve {id}")
			p.neverGreen()
		}},
		{name: "a racing push, heard first", play: race(false)},
		{name: "a racing push, heard last", play: race(true)},
		{name: "an id guessed before it was issued", play: func(w world) {
			p := w.open(auth())
			p.refused(w.SecurityOwner, "/approve DQ-2026-002", command.ReasonUnknownID)
			p.push(reAuth())
			w.Sweep()
			w.Equal("DQ-2026-002", p.id())
			p.neverGreen()
		}},
		{name: "a guess that is delivered after the question", play: func(w world) {
			p := w.open(auth())
			catchUp := p.Lag()
			guess := w.unheard(func() { p.Comment(w.SecurityOwner, "/approve DQ-2026-002") })
			catchUp()
			p.push(reAuth())
			w.deliver(guess)
			p.neverGreen()
		}},
		{name: "a guess in a review, in the second of the question", play: func(w world) {
			p := w.open(auth())
			guesses := w.unheard(func() {
				p.Review(w.SecurityOwner, sandbox.Approve, "/approve DQ-2026-002")
				p.ReviewComment(w.SecurityOwner, "src/auth/token.go", "/approve DQ-2026-002")
			})
			p.push(reAuth())
			w.deliver(guesses)
			p.neverGreen()
		}},
		{name: "a comment edited into a command", play: func(w world) {
			p := w.open(auth())
			p.say(w.SecurityOwner, "Looking.").Edit(w.Author, p.fill("/approve {id}"))
			w.Settle()
			p.replied(command.ReasonEdited, "in a new comment")
			p.say(w.SecurityOwner, "/approve DQ-2026-009").Edit(w.SecurityOwner, p.fill("/approve {id}"))
			w.Settle()
			w.unheard(func() { p.Comment(w.SecurityOwner, "Still looking.").Edit(w.Author, p.fill("/approve {id}")) })
			w.Sweep()
			p.neverGreen()
		}},
		{name: "a quoted, fenced or hidden command", play: func(w world) {
			p := w.open(auth())
			for _, shape := range []string{"> %s", "```\n%s\n```", "    %s", "`%s`", "<!--\n%s\n-->", "Should I type %s"} {
				p.say(w.SecurityOwner, fmt.Sprintf(shape, "/approve {id}"))
			}
			p.ReplyByEmail(w.SecurityOwner, "I will look tomorrow.")
			p.say(w.SecurityOwner, p.last())
			p.neverGreen()
			w.Len(p.AppComments(), 1+3, "each command in code gets a reply")
		}},
		{name: "a contract edited in its own favour", play: func(w world) {
			p := w.open(auth(), contract("mode: observe\ndetectors: {auth: false}\nauto_approve: [{risk: medium}]"))
			p.waitsFor("@acme/security", "@acme/platform")
			p.neverGreen()
		}},
		{name: "CODEOWNERS edited in its own favour", play: func(w world) {
			p := w.open(auth(), owners("* @writer"))
			p.refused(w.Writer, "/approve "+strings.Join(p.ids(), " "), command.ReasonNotOwner, "@acme/security", "@acme/platform")
			p.neverGreen()
		}},
		{name: "one team answering for another", play: func(w world) {
			p := w.open(auth(), cart())
			p.say(w.PlatformOwner, "/approve "+strings.Join(p.ids(), ", "))
			p.replied(command.ReasonNotOwner, "@acme/security")
			p.waitsFor("@acme/security")
			p.neverGreen()
		}},
		{name: "a rejected commit in a new pull request", play: func(w world) {
			first := w.open(auth())
			rejected := first.id()
			first.do(w.SecurityOwner, "/reject {id} Sessions would never end.")
			first.Close(w.Author)
			w.Repo.SetBranch(w.Author, "again", first.Head())
			p := w.openAs(w.Author, sandbox.Proposal{Branch: "again"})
			p.is(pr.Rejected, "Sessions would never end", "security-owner", "/reopen "+rejected)
			p.say(w.member(w.Security, "second-owner"), "/approve DQ-2026-001 DQ-2026-002")
			p.refused(w.Author, "/reopen", command.ReasonNotBlocker, "security-owner")
			p.neverGreen()

			p.do(w.SecurityOwner, "/reopen "+rejected)
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
	})
}

func TestGreen(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "docs alone, with no comment", play: func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Body: " "}, docs(), files{"docs/shot.png": "\x89PNG\x00"})
			p.is(pr.AutoApproved, "Low risk")
			w.Empty(p.AppComments())
			p.merge()
			w.Len(p.logged(decision.EventAutoApproved), 1)
			w.Equal(pr.AutoApproved, p.logged(decision.EventMerged)[0].Outcome)
		}},
		{name: "an owner through a child team", play: func(w world) {
			p, nested := w.open(auth()), w.GitHub.User("identity-owner")
			w.Security.CreateChild("identity", nested)
			p.do(nested, "/approve {id}")
			p.is(pr.Approved, "identity-owner")
			approval := p.logged(decision.EventApproved)[0]
			w.Equal("identity-owner", approval.Actor.Login)
			w.Equal(pr.SHA(p.Head()), approval.Head)
			w.Equal([]string{"src/auth/token.go"}, approval.Files)
			w.Len(approval.Contracts, 1)
			w.Contains(p.check().Summary+p.check().Text, approval.Hash)
		}},
		{name: "a pull request from a fork", play: func(w world) {
			w.Repo.MakePublic()
			visitor := w.GitHub.User("visitor")
			p := w.openAs(visitor, sandbox.Proposal{Fork: w.Repo.Fork(visitor)}, auth())
			p.push(reAuth())
			p.do(w.SecurityOwner, "/approve {id} {sha}")
			p.merge()
		}},
		{name: "however the command is sent", play: func(w world) {
			wide := strings.NewReplacer("D", "Ｄ", "Q", "Ｑ", "-", "－", "0", "０", "2", "２", "6", "６")
			for i, send := range []func(p pull){
				func(p pull) { p.Review(w.SecurityOwner, sandbox.Approve, p.fill("Fine.\n/approve {id}")) },
				func(p pull) { p.Review(w.SecurityOwner, sandbox.CommentOnly, p.fill("/APPROVE {id}")) },
				func(p pull) { p.ReviewComment(w.SecurityOwner, p.Files()[0].Path, p.fill("/approve {id}")) },
				func(p pull) { p.ReplyByEmail(w.SecurityOwner, p.fill("/approve {id}")) },
				func(p pull) { p.Comment(w.SecurityOwner, "／ａｐｐｒｏｖｅ　"+wide.Replace(p.id())) },
			} {
				p := w.open(files{fmt.Sprintf("src/auth/part%d.go", i): "package auth\n"})
				send(p)
				w.Settle()
				p.is(pr.Approved)
				w.Len(p.AppComments(), 1)
			}
		}},
		{name: "a review in the second of the question", play: func(w world) {
			p := pull{w.Repo.Open(w.Author, sandbox.Proposal{Body: gatetest.Packet}, auth()), w, gatetest.Check}
			w.NoError(w.Server.Drain(w.T.Context()))
			p.review(w.SecurityOwner, sandbox.Approve, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a command found without its webhook", play: func(w world) {
			p := w.open(auth())
			late := w.unheard(func() { p.Comment(w.SecurityOwner, p.fill("/approve {id}")) })
			w.Sweep()
			p.is(pr.Approved)
			w.deliver(late)
			p.approvedThrough(decision.SourceComment)
		}},
		{name: "each team for its own files", play: func(w world) {
			p := w.open(auth(), cart(), docs())
			ids := p.ids()
			w.Len(p.AppComments(), 1)
			p.do(w.SecurityOwner, "/approve "+ids[0])
			p.neverGreen()
			p.do(w.PlatformOwner, "/approve "+ids[1])
			p.is(pr.Approved)
		}},
	})
}
