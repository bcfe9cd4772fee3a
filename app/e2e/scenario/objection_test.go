package scenario_test

import (
	"strings"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestRequestChanges(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "blocks an approved commit until the same owner approves", play: func(w world) {
			colleague := w.member(w.Security, "colleague")
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.review(w.SecurityOwner, sandbox.RequestChanges, "This signs everyone out.")
			p.is(pr.Rejected, "requested changes", "This signs everyone out.")
			p.do(colleague, "/approve {id}")
			p.is(pr.Rejected)
			lifting := p.do(w.SecurityOwner, p.offered(command.Approve))
			p.is(pr.Approved)
			lifting.Delete(w.SecurityOwner)
			w.Settle()
			p.is(pr.Rejected)
		}},
		{name: "counts from an owner of any file, and from nobody else", play: func(w world) {
			p := w.open(auth(), docs())
			p.do(w.SecurityOwner, "/approve {id}")
			p.review(w.Writer, sandbox.RequestChanges, "A nit.")
			p.is(pr.Approved)
			w.Len(p.AppComments(), 1)
			p.review(w.PlatformOwner, sandbox.RequestChanges, "The guide is wrong.")
			p.is(pr.Rejected)
			w.Empty(offeredIn(p.check().Summary, command.Approve), "they cannot approve the one decision")
			p.do(w.PlatformOwner, p.offered(command.Reopen))
			p.is(pr.NeedsApproval)
		}},
		{name: "counts when its webhook is lost", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			w.Wait(time.Minute)
			w.unheard(func() { p.Review(w.SecurityOwner, sandbox.RequestChanges, "") })
			w.Sweep()
			p.is(pr.Rejected)
		}},
		{name: "a dismissal asks again and revives nothing", files: contract("carry_over: true"), play: func(w world) {
			p := w.open(auth())
			old := p.id()
			p.do(w.SecurityOwner, "/approve {id}")
			p.review(w.SecurityOwner, sandbox.RequestChanges, "").Dismiss(w.Writer)
			w.Settle()
			p.is(pr.NeedsApproval)
			w.NotEqual(old, p.id())
			p.push(sandbox.Message("Nothing"))
			p.neverGreen()
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a dismissal and a push at once carry nothing over", files: contract("carry_over: true"), play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.Review(w.SecurityOwner, sandbox.RequestChanges, "").Dismiss(w.Writer)
			w.Clock.Advance(time.Minute)
			p.push(sandbox.Message("Nothing"))
			p.neverGreen()
		}},
		{name: "a dismissal does not revive break-glass", files: contract("break_glass: ['@writer']"), play: func(w world) {
			p := w.open(auth())
			p.do(w.Writer, "/break-glass {sha} sign-in is down")
			p.review(w.SecurityOwner, sandbox.RequestChanges, "").Dismiss(w.Author)
			w.Settle()
			p.is(pr.NeedsApproval)
			p.do(w.Writer, "/break-glass {sha} it is still down")
			p.is(pr.BrokeGlass)
		}},
		{name: "is no strike", files: contract("strikes: {in_a_row: 1}"), play: func(w world) {
			w.open(auth()).review(w.SecurityOwner, sandbox.RequestChanges, "")
			w.open(docs()).is(pr.AutoApproved)
		}},
		{name: "hides no strike", files: contract("strikes: {in_a_row: 1}"), play: func(w world) {
			p := w.open(auth())
			p.review(w.SecurityOwner, sandbox.RequestChanges, "")
			p.do(w.SecurityOwner, "/reject {id} not at all")
			w.open(docs()).is(pr.NeedsApproval)
		}},
		{name: "a later approving review lifts it only where reviews count", play: func(w world) {
			p := w.open(auth())
			p.review(w.SecurityOwner, sandbox.RequestChanges, "")
			p.review(w.SecurityOwner, sandbox.Approve, "")
			p.replied(command.ReasonReviewOnly, "/approve {id}")
			p.is(pr.Rejected)
			w.land(contract("accept_reviews: true"))
			p.review(w.SecurityOwner, sandbox.Approve, "")
			p.is(pr.Approved)
		}},
		{name: "is lifted for another pull request on the same commit too", play: func(w world) {
			p := w.open(auth())
			w.Repo.SetBranch(w.Author, "twin", p.Head())
			twin := w.openAs(w.Author, sandbox.Proposal{Branch: "twin"})
			p.review(w.SecurityOwner, sandbox.RequestChanges, "")
			twin.do(w.SecurityOwner, "/approve DQ-2026-002")
			p.do(w.SecurityOwner, "/approve DQ-2026-001")
			p.is(pr.Approved)
		}},
	})
}

func TestAnObjectionNeedsNoID(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "/reject applies to the head", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.refused(w.Writer, "/reject I would not", command.ReasonNotOwner)
			p.is(pr.Approved)
			p.do(w.SecurityOwner, "/reject this signs everyone out")
			p.is(pr.Rejected, "this signs everyone out")
			w.NotContains(p.AppComments()[0].Body(), "/approve")
			p.refused(w.SecurityOwner, "/approve {id}", command.ReasonBlocked)
			p.do(w.SecurityOwner, p.offered(command.Reopen))
			p.is(pr.NeedsApproval)
			p.do(w.SecurityOwner, p.offered(command.Approve))
			p.is(pr.Approved)
		}},
		{name: "with a wrong id it blocks, and says so", play: func(w world) {
			for _, id := range []string{"DQ-2026-999", "DQ-2026-OO1"} {
				p := w.open(files{"src/auth/token.go": "package auth // " + id + "\n"})
				p.do(w.SecurityOwner, "/approve {id}")
				p.refused(w.SecurityOwner, "/reject "+id+" no", command.ReasonWholeCommit)
				p.is(pr.Rejected)
			}
		}},
		{name: "/revoke takes back the writer's approvals", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.refused(w.PlatformOwner, "/revoke", command.ReasonNothingToRevoke)
			p.do(w.SecurityOwner, "/revoke")
			p.is(pr.NeedsApproval)
		}},
		{name: "with another owner's id it blocks too", play: func(w world) {
			p := w.open(auth(), docs())
			p.do(w.SecurityOwner, "/approve {id}")
			p.refused(w.PlatformOwner, "/reject {id} the guide is wrong", command.ReasonWholeCommit)
			p.is(pr.Rejected)
		}},
		{name: "/revoke reaches an approval that is about to be carried", files: contract("carry_over: true"), play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.Push(w.Author, docs())
			p.do(w.SecurityOwner, "/revoke")
			p.neverGreen()
		}},
		{name: "/revoke reaches a review that came before the question", files: contract("accept_reviews: true"), play: func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Body: "To follow."}, auth())
			p.review(w.SecurityOwner, sandbox.Approve, "")
			p.do(w.SecurityOwner, "/revoke")
			p.describe(gatetest.Packet)
			p.neverGreen()
		}},
		{name: "after the merge it ends a standing approval", files: contract("standing_approvals: {max: 30d}"), play: func(w world) {
			p := w.open(cart())
			p.do(w.PlatformOwner, "/approve {id} --for 7d")
			p.merge()
			p.refused(w.Writer, "/reject", command.ReasonMerged)
			covered := w.open(files{"src/cart.go": "package shop // later\n"})
			covered.is(pr.Approved)
			p.refused(w.PlatformOwner, "/reject it broke the checkout", command.ReasonMerged)
			covered.is(pr.NeedsApproval)
		}},
		{name: "past the limit of a comment it still counts", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.say(w.SecurityOwner, strings.Repeat("/recheck\n", 100)+"/reject {id} no")
			p.replied(command.ReasonTooMany)
			p.is(pr.Rejected)
		}},
	})
}

func TestAnOwnerStopsWhatMergesUnattended(t *testing.T) {
	t.Parallel()
	for name, object := range map[string]func(pull){
		"/reject":               func(p pull) { p.do(p.w.PlatformOwner, "/reject not now") },
		"/request-smaller-plan": func(p pull) { p.do(p.w.PlatformOwner, "/request-smaller-plan") },
		"Request changes":       func(p pull) { p.review(p.w.PlatformOwner, sandbox.RequestChanges, "Not now.") },
	} {
		stopped := func(w world) pull {
			p := w.open(docs())
			p.is(pr.AutoApproved)
			object(p)
			w.Equal(sandbox.Failure, p.check().Conclusion)
			return p
		}
		run(t, []scenario{
			{name: name + ", then a push", play: func(w world) {
				p := stopped(w)
				p.push(files{"docs/guide.md": "# The guide\n"})
				p.neverGreen()
				p.do(w.PlatformOwner, p.offered(command.Approve))
				p.is(pr.Approved)
			}},
			{name: name + ", then /reopen", play: func(w world) {
				p := stopped(w)
				p.refused(w.Author, "/reopen", command.ReasonNotBlocker)
				p.do(w.PlatformOwner, p.offered(command.Reopen))
				p.is(pr.NeedsApproval)
				p.do(w.PlatformOwner, p.offered(command.Approve))
				p.is(pr.Approved)
			}},
		})
	}
}

func TestAnObjectionUnderAFloorAsksOnce(t *testing.T) {
	t.Parallel()
	lax := contract("auto_approve: [{risk: low}, {risk: medium}]")
	asksOnce := func(floor string, change files) func(world) {
		return func(w world) {
			w.organization("floor: true\n" + floor)
			p := w.open(change)
			p.do(w.PlatformOwner, "/reject not like this")
			p.push(files{"docs/guide.md": "# A better guide\n"})
			p.neverGreen()
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
		}
	}
	run(t, []scenario{
		{name: "about a file that the floor asks about anyway", files: lax, play: asksOnce("", cart())},
		{name: "when only the floor counts it as a strike", files: lax, play: asksOnce("strikes: {in_a_row: 1}", docs())},
	})
}

func TestNearMisses(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "each gets one reply, whose command works", play: func(w world) {
			p := w.open(auth())
			for text, reason := range map[string]command.Reason{
				"/approved {id}": command.ReasonMisspelled, "LGTM /approve {id}": command.ReasonMisplaced, "`/approve {id}`": command.ReasonMisplaced,
				"To approve: /approve {id}": command.ReasonMisplaced, "/approve DQ-26-1": command.ReasonBadID,
			} {
				p.refused(w.SecurityOwner, text, reason, "`/approve {id}`")
			}
			p.neverGreen()
			p.do(w.SecurityOwner, offeredIn(p.last(), command.Approve))
			p.refused(w.SecurityOwner, "/revok {id}", command.ReasonMisspelled, "`/revoke {id}`")
			p.refused(w.SecurityOwner, "Sorry, /reject this signs everyone out", command.ReasonMisplaced)
			p.refused(w.SecurityOwner, "/rejct {id}", command.ReasonMisspelled)
			p.do(w.SecurityOwner, offeredIn(p.last(), command.Reject))
			p.is(pr.Rejected)
		}},
		{name: "prose gets none", play: func(w world) {
			p := w.open(auth())
			p.say(w.SecurityOwner, "I will approve {id} once the test is in.")
			p.say(w.SecurityOwner, "The /reject command is new to me.")
			p.say(w.Author, "Ready: `/approve {id}`")
			p.say(w.Writer, "@security-owner could you `/approve {id}`?")
			w.Len(p.AppComments(), 1)
		}},
	})
}
