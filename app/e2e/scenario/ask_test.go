package scenario_test

import (
	"strings"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const question = `/ask
summary: Add a column for the time zone.
decisionNeeded:
  question: May the sessions table change?
  options: [Add the column, Keep it in the profile]
files: [src/auth/token.go]
rollbackPlan: Drop the column again.
`

func TestAsk(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "the decision item, fenced or not, until its expiry", play: func(w world) {
			item := outside(w.T, "policies/decision-item.yml")
			w.open(auth())
			var p pull
			for _, text := range []string{"/ask\n" + item, "/ask\r\n\r\n```yaml\r\n" + strings.ReplaceAll(item, "\n", "\r\n") + "```\r\nThanks."} {
				p = w.open(docs())
				p.do(w.Author, text)
				p.waitsFor("@acme/platform")
				w.NotEqual("DQ-2026-001", p.id(), "the App sets the id")
				w.says(p.last(), "DBスキーマ変更を実施してよいですか？", "prisma/schema.prisma", "2026-05-10")
				p.Close(w.Author)
			}
			p.Reopen(w.Author)
			w.Wait(69 * day)
			p.is(pr.Expired, "/reopen")
			p.refused(w.Author, "/ask\n"+item, command.ReasonBadAsk, "in the future")
			p.do(w.Author, "/reopen")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.AutoApproved)
		}},
		{name: "before any code, whose approval is another matter", play: func(w world) {
			agent := w.GitHub.Bot("coding-agent[bot]")
			p := w.openAs(agent, sandbox.Proposal{Draft: true}, sandbox.Message("Plan"))
			p.do(agent, question)
			asked := p.id()
			p.waitsFor("@acme/security")
			w.says(p.last(), "May the sessions table change?", "Keep it in the profile", "approves no code")
			p.push(auth())
			p.SetDraft(agent, false)
			w.Settle()
			p.refused(w.PlatformOwner, "/approve "+asked, command.ReasonNotOwner)
			p.do(w.SecurityOwner, "/approve "+asked+" Add the column")
			p.waitsFor("@acme/security")
			p.neverGreen()
			w.Equal("Add the column", p.report().Decisions[0].Answers[0].Note)
			w.Equal(plan.KindQuestion, p.logged(decision.EventApproved)[0].About)
		}},
		{name: "it blocks until answered, whatever else is approved", files: contract("accept_reviews: true"), play: func(w world) {
			p := w.open(auth())
			p.do(w.Writer, question)
			p.push(reAuth())
			p.review(w.SecurityOwner, sandbox.Approve, "")
			p.is(pr.NeedsApproval, "DQ-2026-002 is waiting")
			p.neverGreen()
			p.do(w.SecurityOwner, "/approve DQ-2026-002")
			p.is(pr.Approved)
		}},
		{name: "a no holds for the commit and is no strike", files: contract("strikes: {in_a_row: 1}"), play: func(w world) {
			p := w.open(docs())
			p.do(w.Author, question)
			p.do(w.SecurityOwner, "/reject {id} Keep it in the profile.")
			p.is(pr.Rejected, "Keep it in the profile")
			p.refused(w.Author, "/reopen", command.ReasonNotBlocker)
			w.open(files{"docs/other.md": "Other\n"}).is(pr.AutoApproved)
		}},
		{name: "after a no, a push goes to an owner", play: func(w world) {
			p := w.open(docs())
			p.do(w.Author, question)
			p.do(w.SecurityOwner, "/reject {id} Keep it in the profile.")
			p.push(files{"docs/other.md": "Other\n"})
			p.waitsFor("@acme/platform")
			p.neverGreen()
			w.says(p.last(), "Keep it in the profile.")
			p.do(w.PlatformOwner, "/approve DQ-2026-002")
			p.is(pr.Approved)

			p.push(files{"docs/third.md": "Third\n"})
			p.do(w.SecurityOwner, "/reopen DQ-2026-001")
			p.waitsFor("@acme/security")
			p.push(files{"docs/fourth.md": "Fourth\n"})
			w.Wait(2 * time.Minute) // for the fourth question comment
			p.do(w.SecurityOwner, "/approve {id} {sha}")
			p.is(pr.AutoApproved)
		}},
		{name: "a refusal lists everything at once", play: func(w world) {
			p := w.open(docs())
			p.refused(w.Author, "/ask\nquestion: What is the production API key?\noptions: [one]\nfallback_if_expired: approve", command.ReasonBadAsk,
				"Add a", "summary", "two or more", "List the", "rollback", "Silence never approves", "Do not ask for a password")
			p.refused(w.GitHub.User("stranger"), question, command.ReasonNoWrite)
			p.say(w.Author, "A thought.").Edit(w.Author, question)
			w.Settle()
			p.is(pr.AutoApproved)
			w.Empty(p.ids())
		}},
	})
}
