package scenario_test

import (
	"strings"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestCarryOver(t *testing.T) {
	t.Parallel()
	carry := contract("carry_over: true")
	approved := func(w world) (pull, *sandbox.Comment) {
		w.member(w.Security, "second-owner")
		p := w.open(auth())
		return p, p.do(w.SecurityOwner, "/approve {id}")
	}
	run(t, []scenario{
		{name: "the same files keep their approval under a new id", files: carry, play: func(w world) {
			p, approval := approved(w)
			p.update(w.Author)
			p.is(pr.Approved, "DQ-2026-002", "carried over from DQ-2026-001")
			w.NoError(p.Rebase(w.Author, cart()))
			w.Settle()
			p.waitsFor("@acme/platform")
			p.approvedThrough(decision.SourceComment, decision.SourceCarried, decision.SourceCarried)
			approval.Delete(w.SecurityOwner)
			w.Settle()
			p.waitsFor("@acme/platform", "@acme/security")
		}},
		{name: "not an edit slipped into a merge commit", files: carry, play: func(w world) {
			p, _ := approved(w)
			p.update(w.Author, reAuth())
			p.neverGreen()
		}},
		{name: "not a new mode", files: carry, play: func(w world) {
			p, _ := approved(w)
			p.push(sandbox.Executable("src/auth/token.go"))
			p.neverGreen()
		}},
		{name: "not the same result from another start", files: carry, play: func(w world) {
			p, _ := approved(w)
			w.land(reAuth())
			p.ForcePush(w.Author, w.Repo.Push(w.Author, "overwrite", auth()))
			w.Settle()
			p.neverGreen()
		}},
		{name: "not from a giver who is no longer eligible", files: carry, play: func(w world) {
			p, _ := approved(w)
			w.unheard(func() { w.Security.Remove(w.SecurityOwner) })
			p.update(w.Author)
			p.neverGreen()
		}},
		{name: "not past a rejection", files: carry, play: func(w world) {
			p, _ := approved(w)
			p.do(w.GitHub.User("second-owner"), "/reject {id}")
			p.update(w.Author)
			p.neverGreen()
		}},
		{name: "past another decision's rejection", files: carry, play: func(w world) {
			p := w.open(auth(), cart())
			p.do(w.PlatformOwner, "/approve DQ-2026-002")
			p.do(w.SecurityOwner, "/reject DQ-2026-001")
			p.push(reAuth())
			p.waitsFor("@acme/security")
		}},
		{name: "not past a rejection under an earlier id", files: carry, play: func(w world) {
			p := w.open(auth())
			p.describe(strings.Replace(gatetest.Packet, "go test", "make test", 1))
			p.do(w.SecurityOwner, "/approve {id}")
			p.do(w.member(w.Security, "second-owner"), "/reject DQ-2026-001")
			p.update(w.Author)
			p.neverGreen()
		}},
		{name: "through a time as a draft, unless it is taken back meanwhile", files: carry, play: func(w world) {
			p, approval := approved(w)
			asDraft := func(act func()) {
				p.SetDraft(w.Author, true)
				p.update(w.Author)
				act()
				p.SetDraft(w.Author, false)
				w.Settle()
			}
			asDraft(func() { p.push(docs()) })
			p.is(pr.Approved, "carried over from DQ-2026-001")
			asDraft(func() { w.unheard(func() { approval.Delete(w.SecurityOwner) }) })
			p.neverGreen()
		}},
		{name: "not with new low files that may not merge unattended", files: contract("carry_over: true\nauto_approve: []"), play: func(w world) {
			p := w.open(auth(), docs())
			p.do(w.SecurityOwner, "/approve {id}")
			p.update(w.Author)
			p.is(pr.Approved)
			p.push(files{"docs/guide.md": "# Unseen\n"})
			p.neverGreen()
		}},
		{name: "not past the first approval's life", files: carry, play: func(w world) {
			p, _ := approved(w)
			w.Wait(13 * day)
			p.update(w.Author)
			p.is(pr.Approved)
			w.Wait(day)
			p.is(pr.NeedsApproval)
		}},
		{name: "not once the contract stops allowing it", files: carry, play: func(w world) {
			p, _ := approved(w)
			p.update(w.Author)
			w.land(contract(""))
			p.is(pr.NeedsApproval, "no longer allows")
		}},
	})
}

func TestAcceptReviews(t *testing.T) {
	t.Parallel()
	accept := contract("accept_reviews: true")
	runBothWays(t, []scenario{
		{name: "for the reviewer's own decisions", files: accept, play: func(w world) {
			p := w.open(auth(), cart())
			p.review(w.Admin, sandbox.Approve, "")
			p.review(w.PlatformOwner, sandbox.CommentOnly, "Fine so far.")
			p.review(w.SecurityOwner, sandbox.Approve, "")
			p.waitsFor("@acme/platform")
			p.neverGreen()
			p.review(w.PlatformOwner, sandbox.Approve, "")
			p.is(pr.Approved, "approving review")
			p.approvedThrough(decision.SourceReview, decision.SourceReview)
		}},
		{name: "with a bare /approve in it", files: accept, play: func(w world) {
			p := w.open(auth())
			p.review(w.SecurityOwner, sandbox.Approve, "/approve")
			p.is(pr.Approved, "approving review")
			w.Len(p.AppComments(), 1)
		}},
		{name: "not without a required note", files: contract("accept_reviews: true\nrequire_human_approval: [{risk: high, require_note: true}]"), play: func(w world) {
			p := w.open(auth())
			p.review(w.SecurityOwner, sandbox.Approve, "")
			p.replied(command.ReasonReviewUnfit, "/approve {id} <what you checked>")
			p.review(w.SecurityOwner, sandbox.Approve, "/approve")
			p.neverGreen()
		}},
		{name: "not of an older commit, wherever GitHub moves it", files: accept, play: func(w world) {
			p := w.open(auth())
			p.review(w.SecurityOwner, sandbox.Approve, "")
			p.update(w.Author, reAuth())
			p.neverGreen()
			late := w.unheard(func() { p.Review(w.SecurityOwner, sandbox.Approve, "") })
			p.update(w.Author, auth())
			w.Sweep()
			w.deliver(late)
			p.neverGreen()
		}},
		{name: "not one revoked before its giver became an owner", files: accept, play: func(w world) {
			p := w.open(auth())
			p.review(w.Writer, sandbox.Approve, "")
			p.do(w.Writer, "/revoke {id}")
			w.Security.Add(w.Writer)
			p.do(w.Author, "/recheck")
			p.neverGreen()
		}},
		{name: "not once it is taken back", files: accept, play: func(w world) {
			p := w.open(auth())
			for _, takeBack := range []func(*sandbox.Comment){
				func(review *sandbox.Comment) { review.Dismiss(w.Admin) },
				func(*sandbox.Comment) { p.review(w.SecurityOwner, sandbox.RequestChanges, "Wait.").Dismiss(w.Writer) },
				func(*sandbox.Comment) { p.do(w.SecurityOwner, "/revoke {id}") },
				func(*sandbox.Comment) { p.do(w.Author, "/reopen {id}") },
				func(*sandbox.Comment) { w.land(contract("")) },
			} {
				review := p.review(w.SecurityOwner, sandbox.Approve, "")
				p.is(pr.Approved)
				takeBack(review)
				w.Settle()
				p.is(pr.NeedsApproval)
			}
		}},
	})
}

func TestBreakGlass(t *testing.T) {
	t.Parallel()
	glass := contract("break_glass: ['@acme/sre']")
	onCall := func(w world) *sandbox.Account {
		w.Acme.CreateTeam("sre", w.Writer)
		return w.Writer
	}
	run(t, []scenario{
		{name: "it takes its team, the commit and a reason", files: glass, play: func(w world) {
			sre, p := onCall(w), w.openAs(w.Author, sandbox.Proposal{Body: " "}, auth())
			old := p.Head()
			p.push(reAuth())
			p.refused(w.Admin, "/break-glass {sha} outage", command.ReasonNotListed, "@acme/sre")
			p.refused(sre, "/break-glass outage", command.ReasonWrongSHA, "/break-glass {sha} <reason>")
			p.refused(sre, "/break-glass "+old+" outage", command.ReasonWrongSHA)
			p.refused(sre, "/break-glass {sha}", command.ReasonNoReason, "/break-glass {sha} <reason>")
			p.refused(sre, "/break-glass {sha} <reason>", command.ReasonNoReason)
			p.neverGreen()

			p.do(sre, "/break-glass {sha} Nobody can sign in.")
			p.is(pr.BrokeGlass, "Nobody can sign in")
			p.approvedThrough(decision.SourceBreakGlass)
			review := p.id()
			p.merge()
			w.Equal(pr.BrokeGlass, p.logged(decision.EventMerged)[0].Outcome)
			p.do(w.SecurityOwner, "/approve "+review)
			w.Equal(plan.KindReview, p.logged(decision.EventApproved)[1].About)
		}},
		{name: "it passes one commit, until an owner objects", files: glass, play: func(w world) {
			sre, p := onCall(w), w.open(auth())
			p.do(w.SecurityOwner, "/reject {id}")
			p.do(sre, "/break-glass {sha} outage")
			p.is(pr.BrokeGlass)
			w.says(p.last(), "`@writer` with break-glass", "> outage")
			p.do(w.SecurityOwner, "/reject DQ-2026-002 It makes the outage worse.")
			p.is(pr.Rejected)
			p.do(sre, "/break-glass {sha} Agreed by phone.")
			p.push(reAuth())
			p.neverGreen()
		}},
		{name: "never a denied change", files: glass, play: func(w world) {
			p := w.open(leak())
			p.refused(onCall(w), "/break-glass {sha} outage", command.ReasonDenied)
			p.neverGreen()
		}},
		{name: "off by default", play: func(w world) {
			w.open(auth()).refused(w.Admin, "/break-glass {sha} outage", command.ReasonBreakGlassOff, "/approve {id}")
		}},
	})
}

func TestSampleAndStrikes(t *testing.T) {
	t.Parallel()
	page := func(name string) files { return files{"docs/" + name + ".md": name} }
	run(t, []scenario{
		{name: "an unattended merge is reviewed afterwards", files: contract("sample: 100%"), play: func(w world) {
			p := w.open(docs())
			w.Empty(p.AppComments())
			p.merge()
			w.says(p.last(), "drawn at random", "/approve DQ-2026-001")
			w.Equal(plan.CauseSample, p.logged(decision.EventAsked)[0].Cause)
			p.refused(w.Author, "/approve DQ-2026-001", command.ReasonAuthor)
			p.do(w.PlatformOwner, "/reject DQ-2026-001 The guide is wrong.")
			w.Contains(p.AppComments()[0].Body(), "revert")
			w.Equal(sandbox.Success, p.check().Conclusion)

			attended := w.open(cart())
			attended.do(w.PlatformOwner, "/approve {id}")
			attended.merge()
			w.Len(attended.logged(decision.EventAsked), 1)
		}},
		{name: "strikes in a row, until an owner approves one", files: contract("strikes: {in_a_row: 2}"), play: func(w world) {
			w.open(leak())
			w.open(page("between")).is(pr.AutoApproved)
			w.open(leak(), docs())
			w.open(auth()).do(w.SecurityOwner, "/reject {id}")
			p := w.open(page("out"))
			p.waitsFor("@acme/platform")
			p.neverGreen()
			w.Equal(plan.CauseStrikes, p.logged(decision.EventAsked)[0].Cause)
			w.openAs(w.Writer, sandbox.Proposal{}, page("others")).is(pr.AutoApproved)
			p.do(w.PlatformOwner, "/approve {id}")
			p.do(w.Author, "/recheck")
			p.is(pr.Approved)
			w.open(page("pardoned")).is(pr.AutoApproved)
		}},
		{name: "strikes within 30 days", files: contract("strikes: {in_30_days: 2}"), play: func(w world) {
			w.open(leak())
			w.open(page("between")).is(pr.AutoApproved)
			w.Wait(time.Hour)
			w.open(leak(), docs())
			w.open(page("out")).is(pr.NeedsApproval)
			w.Wait(30 * day)
			w.open(page("later")).is(pr.AutoApproved)
		}},
	})
}
