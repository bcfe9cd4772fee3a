package scenario_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func reworded() string { return strings.Replace(gatetest.Packet, "go test ./...", "make test", 1) }

func TestApproveAndRevoke(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "near misses get the right text", play: func(w world) {
			p := w.open(auth())
			p.refused(w.SecurityOwner, "/approve", command.ReasonNoID, "/approve {id}")
			p.refused(w.SecurityOwner, "/approve {id} 0123abc", command.ReasonWrongSHA, "/approve {id} {sha}")
			p.refused(w.SecurityOwner, "/approve {id} --for 7d", command.ReasonStandingOff, "/approve {id}")
			p.refused(w.SecurityOwner, "/revoke {id}", command.ReasonNothingToRevoke)
			p.review(w.SecurityOwner, sandbox.Approve, "Looks good.")
			p.replied(command.ReasonReviewOnly, "/approve {id}")
			replies := len(p.AppComments())
			p.review(w.Writer, sandbox.Approve, "")
			w.Sweep()
			w.Len(p.AppComments(), replies)
			p.neverGreen()
			for _, comment := range p.AppComments() {
				w.Empty(command.Parse(comment.Body()))
			}
		}},
		{name: "an approval can be taken back", play: func(w world) {
			p := w.open(auth())
			for _, takeBack := range []func(*sandbox.Comment){
				func(*sandbox.Comment) { p.do(w.SecurityOwner, "/revoke {id}") },
				func(c *sandbox.Comment) { c.Delete(w.SecurityOwner) },
				func(c *sandbox.Comment) { c.Edit(w.SecurityOwner, "On second thought, no.") },
				func(c *sandbox.Comment) {
					approval := c.Body()
					c.Edit(w.SecurityOwner, "> "+approval)
					c.Edit(w.Author, approval)
				},
				func(c *sandbox.Comment) {
					w.unheard(func() { c.Delete(w.SecurityOwner) })
					w.Sweep()
				},
			} {
				approval := p.do(w.SecurityOwner, "/approve {id}")
				p.is(pr.Approved)
				takeBack(approval)
				w.Settle()
				p.is(pr.NeedsApproval, "withdrawn", "/approve DQ-2026-001")
			}
			w.Len(p.logged(decision.EventWithdrawn), 5)
		}},
		{name: "only by its giver, and not by fixing a typo", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id} chekced").Edit(w.SecurityOwner, p.fill("/approve {id} checked"))
			p.refused(w.Admin, "/revoke {id}", command.ReasonNothingToRevoke)
			p.is(pr.Approved)
		}},
		{name: "a dismissed review takes its command with it", play: func(w world) {
			p := w.open(auth())
			p.review(w.SecurityOwner, sandbox.Approve, "/approve {id}").Dismiss(w.Admin)
			w.Settle()
			p.is(pr.NeedsApproval)
		}},
		{name: "an approval taken back before it is heard", play: func(w world) {
			p := w.open(auth())
			w.deliver(w.unheard(func() {
				p.Comment(w.SecurityOwner, p.fill("/approve {id}")).Delete(w.SecurityOwner)
				p.Comment(w.SecurityOwner, p.fill("/approve {id}")).Edit(w.SecurityOwner, "No.")
				p.Comment(w.SecurityOwner, p.fill("/approve {id}"))
				p.Comment(w.SecurityOwner, p.fill("/revoke {id}"))
			}))
			p.neverGreen()
		}},
		{name: "a refused command is not judged again", play: func(w world) {
			p := w.open(auth())
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner)
			w.Security.Add(w.Writer)
			p.do(w.Author, "/recheck")
			p.neverGreen()
		}},
		{name: "a closed pull request takes no approval", play: func(w world) {
			p := w.open(auth())
			typed := p.fill("/approve {id}")
			p.Close(w.Author)
			p.refused(w.SecurityOwner, typed, command.ReasonClosed)
			p.Reopen(w.Author)
			w.Settle()
			p.neverGreen()
			p.do(w.SecurityOwner, typed)
			p.is(pr.Approved)
		}},
	})
}

func TestRejectAndReopen(t *testing.T) {
	t.Parallel()
	holds := func(verb string, outcome pr.Outcome) func(world) {
		return func(w world) {
			p, second := w.open(auth()), w.member(w.Security, "second-owner")
			id, commit := p.id(), p.Head()
			p.refused(w.Writer, verb+" {id}", command.ReasonNotOwner, "@acme/security")
			p.do(second, "/approve {id}")
			block := p.do(w.SecurityOwner, verb+" {id}\nToo much at once.")
			p.is(outcome, "Too much at once", "security-owner", "/reopen "+id)
			p.refused(second, "/approve {id}", command.ReasonBlocked, "/reopen {id}")

			block.Delete(w.Author)
			p.describe(reworded())
			p.Close(w.Author)
			p.Reopen(w.Author)
			w.Settle()
			p.is(outcome)

			p.push(reAuth())
			p.is(pr.NeedsApproval)
			w.says(p.last(), id, "Too much at once", commit[:7])
			p.ForcePush(w.Author, commit)
			w.Settle()
			p.is(outcome, "/reopen "+id)

			p.refused(w.Author, "/reopen", command.ReasonNotBlocker, "security-owner")
			p.refused(second, "/reopen "+id, command.ReasonNotBlocker, "security-owner")
			p.do(w.Admin, "/reopen")
			p.is(pr.NeedsApproval)
			w.NotEqual(id, p.id())
			p.do(second, "/approve {id}")
			p.is(pr.Approved)
		}
	}
	run(t, []scenario{
		{name: "a rejection holds for its commit", play: holds("/reject", pr.Rejected)},
		{name: "so does a request for a smaller plan", play: holds("/request_smaller_plan", pr.SmallerPlanAsked)},
		{name: "any id of the commit carries it, and lifting it asks again", play: func(w world) {
			p := w.open(auth())
			old := p.id()
			p.describe(reworded())
			p.do(w.member(w.Security, "second-owner"), "/approve {id}")
			p.do(w.SecurityOwner, "/reject "+old)
			p.is(pr.Rejected)
			p.do(w.Admin, "/reopen")
			p.is(pr.NeedsApproval, "DQ-2026-003")
		}},
		{name: "lifting it elsewhere revives no approval", play: func(w world) {
			p := w.open(auth())
			p.do(w.member(w.Security, "second-owner"), "/approve {id}")
			p.do(w.SecurityOwner, "/reject {id}")
			w.Repo.SetBranch(w.Author, "again", p.Head())
			twin := w.openAs(w.Author, sandbox.Proposal{Branch: "again"})
			twin.do(w.Admin, "/reopen")
			twin.Close(w.Author)
			w.Settle()
			p.is(pr.NeedsApproval)
		}},
		{name: "an earlier commit's id does not block this one, and says so", play: func(w world) {
			p := w.open(auth())
			old := p.id()
			p.push(reAuth())
			p.say(w.SecurityOwner, "/reject "+old)
			p.replied(command.ReasonOldCommit, "/reject {id}")
			p.is(pr.NeedsApproval)
		}},
		{name: "each of two rejections must be lifted", play: func(w world) {
			p, second := w.open(auth()), w.member(w.Security, "second-owner")
			p.do(w.SecurityOwner, "/reject {id}")
			p.do(second, "/reject {id}")
			p.say(w.SecurityOwner, "/reopen")
			p.is(pr.Rejected, "second-owner")
			p.do(second, "/reopen")
			p.is(pr.NeedsApproval, "DQ-2026-002")
		}},
		{name: "an edit neither rejects nor reopens", play: func(w world) {
			p := w.open(auth())
			p.say(w.SecurityOwner, "Looking.").Edit(w.Author, p.fill("/reject {id}"))
			w.Settle()
			p.is(pr.NeedsApproval)
			p.do(w.SecurityOwner, "/reject {id}").Edit(w.Author, "/reopen")
			w.Settle()
			p.is(pr.Rejected)
		}},
		{name: "the author or an owner reopens what waits", play: func(w world) {
			p := w.open(auth())
			p.refused(w.Writer, "/reopen", command.ReasonNotInvolved, "@acme/security")
			p.do(w.Author, "/reopen {id}")
			p.do(w.SecurityOwner, "/reopen")
			w.Equal("DQ-2026-003", p.id())
			w.open(docs()).refused(w.Author, "/reopen", command.ReasonNothingToReopen)
		}},
	})
}

func TestRecheckAndStrangers(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "a recheck or a re-run finds what no webhook told", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			w.unheard(func() { w.Security.Remove(w.SecurityOwner) })
			p.do(w.Writer, "/recheck")
			p.is(pr.NeedsApproval)
			w.unheard(func() { w.Security.Add(w.SecurityOwner) })
			w.Repo.Rerun(w.Writer, p.check())
			w.Settle()
			p.is(pr.Approved)
			p.refused(w.GitHub.User("stranger"), "/recheck", command.ReasonNoWrite)
		}},
		{name: "an unrelated comment costs no call", play: func(w world) {
			p := w.open(auth())
			w.GitHub.ResetCalls()
			p.say(w.Writer, "See src/auth/token.go and /usr/bin.").Edit(w.Writer, "See the tests.")
			w.Settle()
			w.Empty(w.GitHub.Calls(sandbox.Any))
		}},
		{name: "strangers get a bounded number of replies", play: func(w world) {
			w.Repo.MakePublic()
			p := w.open(auth())
			for i := range 24 {
				p.Comment(w.GitHub.User(fmt.Sprint("stranger", i/3)), p.fill([]string{"/approve {id}", "/reject {id}", "/ask"}[i%3]))
			}
			w.Settle()
			w.Len(p.AppComments(), 1+6)
			w.GitHub.ResetCalls()
			p.say(w.GitHub.User("latecomer"), "/approve {id}\n/reopen\n/recheck\n/break-glass {sha} now")
			w.Empty(w.GitHub.Calls(sandbox.Writes))
			p.refused(w.Writer, "/approve {id}", command.ReasonNotOwner)
			p.is(pr.NeedsApproval)
		}},
	})
}
