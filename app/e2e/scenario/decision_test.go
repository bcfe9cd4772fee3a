package scenario_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func TestPacket(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "one comment asks the author, and no owner is disturbed", play: func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Body: "Shorter sessions.\n\n## Test plan\nN/A\n\n## Rollback plan\nrevert"}, auth())
			w.ElementsMatch([]policy.Field{policy.TestPlan, policy.RollbackPlan, policy.Alternatives}, p.report().MissingPacket)
			w.Empty(p.ids())
			w.says(p.last(), "@author", "## Test plan", "## Rollback plan", "## Alternatives")
			w.False(notifies(p.last(), "@acme/security"))

			p.describe("Shorter sessions.\n\n## Test command\ngo test ./...")
			p.push(reAuth())
			w.Len(p.AppComments(), 1)
			w.NotContains(p.last(), "## Test plan")
			p.refused(w.SecurityOwner, "/approve DQ-2026-001", command.ReasonUnknownID, "Rollback plan")

			p.describe(gatetest.Packet)
			p.is(pr.NeedsApproval, "DQ-2026-001")
			w.NotContains(p.AppComments()[0].Body(), "## Rollback plan")
			p.neverGreen()
		}},
		{name: "an agent's commissioner is asked for it", play: func(w world) {
			p := w.openAs(w.GitHub.Bot("coding-agent[bot]"), sandbox.Proposal{Body: " ", Assignees: []*sandbox.Account{w.Writer}}, cart())
			w.True(notifies(p.last(), "@writer"))
		}},
		{name: "the untouched template is no packet", play: func(w world) {
			template := outside(w.T, "policies/pull-request-template.md")
			w.land(files{".github/pull_request_template.md": template})
			p := w.openAs(w.Author, sandbox.Proposal{Body: template}, cart())
			w.Subset(p.report().MissingPacket, []policy.Field{policy.TestPlan, policy.RollbackPlan})
			w.Equal(policy.Medium, p.report().Risk)
		}},
		{name: "a draft pull request gets its check and no comment", play: func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Draft: true, Body: " "}, auth())
			p.describe(gatetest.Packet)
			p.is(pr.NeedsApproval, "Ready for review")
			w.Empty(p.AppComments())
			p.SetDraft(w.Author, false)
			w.Settle()
			p.waitsFor("@acme/security")
		}},
		{name: "a stated risk raises and never lowers", play: func(w world) {
			stating := func(risk string) sandbox.Proposal {
				return sandbox.Proposal{Body: gatetest.Packet + "\n## Risk level\n" + risk}
			}
			w.openAs(w.Author, stating("high"), docs()).is(pr.NeedsApproval, "High risk")
			w.openAs(w.Author, stating("low"), auth()).is(pr.NeedsApproval, "High risk")
		}},
		{name: "a dependency bot needs approval but no packet", play: func(w world) {
			p := w.openAs(w.GitHub.Bot("dependabot[bot]"), sandbox.Proposal{Body: "Bumps x."}, files{"go.mod": "module shop\n"})
			p.waitsFor("@acme/platform")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
	})
}

func TestQuestion(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "one comment holds all that an owner needs", play: func(w world) {
			p := w.open(auth(), cart(), docs(), files{"src/tax.go": "package shop\n", "db/migrations/002.sql": "DELETE FROM\n  users;\n"})
			w.Equal([]string{"DQ-2026-001", "DQ-2026-002", "DQ-2026-003"}, p.ids())
			w.Equal([]string{"src/cart.go", "src/tax.go"}, p.report().Decisions[2].Files)
			w.Len(p.AppComments(), 1)
			w.says(p.last(), "High risk", "src/auth/token.go", "DELETE FROM", "users;", "WHERE", "/approve DQ-2026-001 DQ-2026-003", p.Head(), "2026-03-09")
			w.Equal(1, strings.Count(p.last(), "Revert this commit"))
			w.True(notifies(p.last(), "@acme/security") && notifies(p.last(), "@acme/platform"))
			w.NotEmpty(p.check().Annotations)
		}},
		{name: "what changes nothing", play: func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Body: gatetest.Packet + "- [ ] Asked around\n"}, auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.describe(strings.ReplaceAll(gatetest.Packet, "\n", "  \r\n") + "- [x] Asked around\n\n## Notes\nApproved as DQ-2026-001.")
			p.EditTitle(w.Author, "A better title")
			p.SetDraft(w.Author, true)
			w.Settle()
			p.SetDraft(w.Author, false)
			w.land(contract("expires_after: 3d\nhigh_risk_files: [infra/**]"), owners(gatetest.Codeowners+"/infra/ @admin"), cart())
			p.is(pr.Approved)
			w.Equal("DQ-2026-001", p.id())
			w.Len(p.AppComments(), 1)
		}},
		{name: "what supersedes it for good", play: func(w world) {
			p := w.open(auth())
			first := p.Head()
			for _, change := range []func(){
				func() { p.describe(reworded()) },
				func() { p.describe(gatetest.Packet) },
				func() { p.push(sandbox.Message("Nothing")) },
				func() { p.ForcePush(w.Author, first) },
				func() { w.land(owners("* @acme/security @writer")) },
				func() { w.land(high("barred: author")) },
			} {
				old, question := p.id(), p.AppComments()[len(p.AppComments())-1]
				p.do(w.SecurityOwner, "/approve {id}")
				change()
				w.Wait(2 * time.Minute)
				p.is(pr.NeedsApproval)
				w.NotEqual(old, p.id())
				w.says(p.last(), p.id(), "last answer")
				w.says(question.Body(), "superseded", p.id())
				w.NotContains(question.Body(), "/approve")
			}
		}},
		{name: "three comments, then one every two minutes", play: func(w world) {
			p := w.open(auth())
			for i := range 5 {
				p.push(files{"src/auth/token.go": fmt.Sprintln("package auth //", i)})
				p.is(pr.NeedsApproval, fmt.Sprint("DQ-2026-00", i+2))
			}
			w.Len(p.AppComments(), 3)
			w.Wait(2 * time.Minute)
			w.Len(p.AppComments(), 4)
			w.Contains(p.last(), p.fill("/approve {id}"))
			p.push(reAuth())
			w.Len(p.AppComments(), 4)
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "owners are mentioned once, and again after they have answered", play: func(w world) {
			p := w.open(auth())
			p.push(reAuth())
			w.False(notifies(p.last(), "@acme/security"))
			p.do(w.Author, "/reopen")
			w.False(notifies(p.last(), "@acme/security"))
			p.do(w.SecurityOwner, "/approve {id}")
			approved := p.Head()
			w.Wait(10 * time.Minute)
			p.push(auth())
			w.True(notifies(p.last(), "@acme/security"))
			w.Regexp("compare/"+approved+`\.+`+p.Head(), p.last())
		}},
		{name: "a deleted question is posted again", play: func(w world) {
			p := w.open(auth())
			p.AppComments()[0].Delete(w.Author)
			w.Settle()
			w.Contains(p.last(), "/approve DQ-2026-001")
			w.Wait(5 * time.Minute)
			w.unheard(func() { p.AppComments()[0].Delete(w.Author) })
			w.Sweep()
			w.Len(p.AppComments(), 1)
			p.do(w.SecurityOwner, "/approve DQ-2026-001")
		}},
		{name: "a tampered question is put right", play: func(w world) {
			p := w.open(auth())
			original := p.last()
			for _, forged := range []string{strings.ReplaceAll(original, "src/auth/token.go", "README.md"), "Only a typo fix."} {
				p.AppComments()[0].Edit(w.Author, forged)
				w.Settle()
				w.Equal(original, p.last())
				w.Len(p.AppComments(), 1)
			}
		}},
		{name: "numbers start again each year", play: func(w world) {
			p := w.open(auth())
			w.Wait(310 * day)
			p.push(reAuth())
			w.Equal("DQ-2027-001", p.id())
		}},
	})
}

func TestTime(t *testing.T) {
	t.Parallel()
	expires := func(after time.Duration, into string) func(world) {
		return func(w world) {
			p := w.open(auth())
			w.Wait(after - time.Minute)
			p.is(pr.NeedsApproval)
			w.Wait(time.Minute)
			p.is(pr.Expired, into, "/reopen DQ-2026-001")
			p.refused(w.SecurityOwner, "/approve {id}", command.ReasonExpired, "/reopen {id}")
			p.neverGreen()
			w.Len(p.logged(decision.EventExpired), 1)
			p.do(w.Author, "/reopen")
			p.do(w.SecurityOwner, "/approve DQ-2026-002")
			p.is(pr.Approved)
		}
	}
	run(t, []scenario{
		{name: "silence asks for a smaller plan", play: expires(7*day, "smaller plan")},
		{name: "or rejects", files: contract("expires_after: 2h\nfallback_if_expired: reject"), play: expires(2*time.Hour, "rejection")},
		{name: "an approval outlives the expiry, then lapses", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			w.Wait(14*day - time.Minute)
			p.is(pr.Approved)
			w.Wait(time.Minute)
			p.is(pr.NeedsApproval, "DQ-2026-002")
			w.True(notifies(p.last(), "@acme/security"))
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a late withdrawal leaves time to answer", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			w.Wait(8 * day)
			p.do(w.SecurityOwner, "/revoke {id}")
			p.is(pr.NeedsApproval)
			w.Wait(7 * day)
			p.is(pr.Expired)
		}},
	})
}
