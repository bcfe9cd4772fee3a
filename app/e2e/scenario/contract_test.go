package scenario_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const preview = string(plan.PreviewCheck)

func noContract() files { return files{"approval.yml": ""} }

func TestWhichContractJudges(t *testing.T) {
	t.Parallel()
	previews := func(wayOn string) func(world) {
		return func(w world) {
			p, harmless := w.open(auth()), w.open(docs())
			p.say(w.SecurityOwner, "/approve DQ-2026-001")
			w.Equal(sandbox.Neutral, p.Check(preview).Conclusion)
			w.says(p.Check(preview).Title+p.Check(preview).Summary, "High risk", "@acme/security", wayOn)
			w.Empty(p.AppComments())
			w.Zero(harmless.check().ID)

			w.land(contract(""))
			harmless.is(pr.AutoApproved)
			p.is(pr.NeedsApproval, "/recheck")
			w.Sweep()
			w.Empty(p.AppComments(), "it is idle")
			p.do(w.Author, "/recheck")
			p.waitsFor("@acme/security")
			p.neverGreen()
		}
	}
	run(t, []scenario{
		{name: "none: a preview, until one lands", files: noContract(), play: previews("approval-gate init")},
		{name: "observe: a preview too", files: contract("mode: observe"), play: previews("mode: enforce")},
		{name: "any comment ends a pull request's idleness", files: noContract(), play: func(w world) {
			p := w.open(auth())
			w.land(contract(""))
			p.say(w.Writer, "Is this still wanted?")
			w.Sweep()
			p.waitsFor("@acme/security")
		}},
		{name: "the first is gated under the default", files: noContract(), play: func(w world) {
			p := w.open(contract("mode: observe"))
			p.is(pr.NeedsApproval, "High risk")
			p.do(w.PlatformOwner, "/approve {id}")
			p.merge()
		}},
		{name: "the one in .github", files: files{"approval.yml": "", ".github/approval.yml": "high_risk_files: [docs/]"}, play: func(w world) {
			w.open(docs()).is(pr.NeedsApproval, "High risk")
		}},
		{name: "a change that would leave it invalid fails", play: func(w world) {
			p := w.open(contract("expires_afer: 3d"))
			p.is(pr.InvalidContract, "expires_after", "2:1")
			p.neverGreen()
		}},
		{name: "an invalid one blocks all but its repair", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			w.land(contract("mode: enforc"))
			p.is(pr.InvalidContract, "enforce", "repairs that file")
			smuggled := w.open(contract(""), docs())
			smuggled.is(pr.InvalidContract)
			w.open(contract("mode: enforze")).is(pr.InvalidContract)

			repair := w.open(contract("mode: enforce"))
			repair.is(pr.NeedsApproval, "High risk")
			repair.do(w.PlatformOwner, "/approve {id}")
			repair.merge()
			p.is(pr.Approved)
		}},
		{name: "a stricter one reaches what is already green", play: func(w world) {
			p := w.open(docs())
			w.land(contract("rules: [{name: guides, risk: high, paths: [docs/], question: 'May the guide change?'}]"))
			p.is(pr.NeedsApproval, "May the guide change?")
		}},
		{name: "other branches have their own owners and check name", files: contract("branches: [release/*]"), play: func(w world) {
			for _, branch := range []string{"release/1", "scratch"} {
				w.Repo.Push(w.Admin, branch, owners("* @writer"), contract("mode: observe"))
			}
			w.openAs(w.Author, sandbox.Proposal{Base: "release/1"}, auth()).waitsFor("@writer")
			p := w.openAs(w.Author, sandbox.Proposal{Base: "scratch"}, reAuth()).under("approval-gate (scratch)")
			p.do(w.Writer, "/approve {id}")
			p.is(pr.Approved)
			w.Zero(p.Check(gatetest.Check).ID)
		}},
		{name: "labels follow and never grant", files: contract("labels: true"), play: func(w world) {
			w.Repo.CreateLabels("needs-decision", "human-approved")
			p := w.open(auth())
			w.Equal([]string{"needs-decision"}, p.State().Labels)
			p.SetLabel(w.Author, "human-approved", true)
			p.do(w.Author, "/recheck")
			w.Equal([]string{"needs-decision"}, p.State().Labels)
			p.neverGreen()
			p.do(w.SecurityOwner, "/approve {id}")
			w.Equal([]string{"human-approved"}, p.State().Labels)
			p.push(reAuth())
			w.Equal([]string{"needs-decision"}, p.State().Labels)
		}},
		{name: "Japanese", files: contract("language: ja"), play: func(w world) {
			p := w.open(auth())
			p.is(pr.NeedsApproval, "高リスク")
			w.says(p.last(), "高リスク", "/approve DQ-2026-001")
			p.say(w.Writer, "/approve {id}")
			w.Contains(p.last(), "ません")
			p.do(w.SecurityOwner, "／approve　{id}　確認しました")
			p.is(pr.Approved, "確認しました")
		}},
		{name: "a merge without green is a bypass", play: func(w world) {
			p := w.open(auth())
			w.NoError(p.Bypass(w.Admin))
			w.Settle()
			w.Equal("admin", p.logged(decision.EventBypassed)[0].Actor.Login)
			w.Contains(p.last(), "Merged without approval")
		}},
	})
}

func TestRequiredChecks(t *testing.T) {
	t.Parallel()
	const needsTests = "auto_approve: [{risk: low, required_checks: [unit_tests_pass]}]\n"
	unmapped, mapped := contract(needsTests), contract(needsTests+"checks: {unit_tests_pass: ['test*', lint]}")
	noPacket := sandbox.Proposal{Body: " "}
	run(t, []scenario{
		{name: "mapped: every pattern matched and succeeded", files: mapped, play: func(w world) {
			p := w.open(docs())
			p.ci("deploy-preview", sandbox.Failure)
			p.ci("test (linux)", sandbox.Success)
			p.is(pr.WaitingForChecks, "lint", "/reopen")
			p.ci("lint", sandbox.Skipped)
			p.ci("test (mac)", sandbox.Failure)
			p.ci("lint", sandbox.Success)
			p.is(pr.WaitingForChecks, "test (mac)", "failed")
			p.neverGreen()
			p.ci("test (mac)", sandbox.Success)
			p.is(pr.AutoApproved)
			w.Repo.SetStatus(w.Writer, p.Head(), "test/browser", sandbox.Pending)
			w.Settle()
			p.is(pr.WaitingForChecks)
			w.Empty(p.AppComments())
		}},
		{name: "unmapped: one success, nothing else open, and 30 seconds", files: unmapped, play: func(w world) {
			p := w.open(docs())
			p.ci("test", sandbox.Success)
			p.ci("optional", sandbox.Skipped)
			w.Wait(20 * time.Second)
			p.neverGreen()
			w.Wait(10 * time.Second)
			p.is(pr.AutoApproved)
			p.ci("late", sandbox.Failure)
			p.is(pr.WaitingForChecks, "late")

			p.push(files{"docs/more.md": "More\n"})
			w.Repo.QueueSuite(w.GitHub.OtherApp("other-ci"), p.Head())
			p.ci("test", sandbox.Success)
			w.Wait(time.Minute)
			p.neverGreen()
			w.Repo.ReportCheck(w.GitHub.OtherApp("other-ci"), p.Head(), "e2e", sandbox.Success)
			w.Settle()
			p.is(pr.AutoApproved)
		}},
		{name: "/reopen asks an owner instead, with no packet", files: unmapped, play: func(w world) {
			p := w.openAs(w.Author, noPacket, docs())
			p.ci("test", sandbox.Failure)
			w.Wait(3 * time.Hour)
			p.is(pr.WaitingForChecks, "/reopen")
			p.refused(w.Writer, "/reopen", command.ReasonNotInvolved)
			p.do(w.Author, "/reopen")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "so does ten minutes' silence, until CI passes after all", files: unmapped, play: func(w world) {
			p := w.openAs(w.Author, noPacket, docs())
			w.Wait(9 * time.Minute)
			p.is(pr.WaitingForChecks)
			w.Wait(time.Minute)
			p.waitsFor("@acme/platform")
			w.Contains(p.last(), "ten minutes")
			p.ci("test", sandbox.Success)
			p.is(pr.AutoApproved)
		}},
		{name: "so do two hours without an end", files: unmapped, play: func(w world) {
			p := w.openAs(w.Author, noPacket, docs())
			p.ci("test", sandbox.Pending)
			w.Wait(119 * time.Minute)
			p.is(pr.WaitingForChecks)
			w.Wait(time.Minute)
			w.Contains(p.last(), "two hours")
			p.do(w.PlatformOwner, "/reject {id}")
			p.ci("test", sandbox.Success)
			p.neverGreen()
		}},
		{name: "a draft's time does not count", files: unmapped, play: func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Draft: true}, docs())
			w.Wait(day)
			p.SetDraft(w.Author, false)
			w.Settle()
			p.is(pr.WaitingForChecks)
			w.Wait(10 * time.Minute)
			p.waitsFor("@acme/platform")
		}},
		{name: "low files ride along with an approval", files: unmapped, play: func(w world) {
			p := w.open(auth(), docs())
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "beside an approval", files: high("required_checks: [unit_tests_pass]"), play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			w.Wait(3 * time.Hour)
			p.is(pr.WaitingForChecks, "unit_tests_pass")
			p.neverGreen()
			p.ci("test", sandbox.Success)
			p.is(pr.Approved)
		}},
	})
}

func TestMediumAutoApproval(t *testing.T) {
	t.Parallel()
	bump := func(version int) files { return files{"go.mod": fmt.Sprintf("module shop\n\ngo 1.%d\n", version)} }
	run(t, []scenario{
		{name: "stops only high risk and deletions", files: both(contract("auto_approve: [{risk: medium}]"), bump(1)), play: func(w world) {
			w.open(cart(), docs()).is(pr.AutoApproved)
			w.open(docs()).is(pr.AutoApproved)
			w.open(cart(), auth()).waitsFor("@acme/security")
			w.open(sandbox.Delete("go.mod")).waitsFor("@acme/platform")
		}},
		{
			name:  "narrowed by authors and rules",
			files: contract(`auto_approve: [{risk: low}, {risk: medium, authors: ["dependabot[bot]"], rules: [dependencies]}]`),
			play: func(w world) {
				bot := w.GitHub.Bot("dependabot[bot]")
				w.open(bump(1), sandbox.AuthoredBy(bot)).neverGreen()
				w.openAs(bot, sandbox.Proposal{}, bump(2), cart()).neverGreen()
				p := w.openAs(bot, sandbox.Proposal{}, bump(3))
				p.update(w.Writer)
				p.is(pr.AutoApproved)
				p.Push(w.Writer, bump(4), sandbox.AuthoredBy(bot))
				w.Settle()
				p.neverGreen()
			},
		},
	})
}

func TestContractsThatPeopleAlreadyHave(t *testing.T) {
	t.Parallel()
	with := func(w world, name string) {
		w.land(files{"approval.yml": outside(w.T, "policies/"+name), "docs/old.md": "Old\n"})
		wipe := w.open(files{"scripts/reset.sh": "#!/bin/sh\nkubectl delete namespace production\n"})
		wipe.is(pr.Denied, "destructive")
		w.open(auth()).is(pr.NeedsApproval, "High risk")
	}
	run(t, []scenario{
		{name: "high-risk files", play: func(w world) {
			with(w, "high-risk-files.yml")
			w.open(files{"infra/README.md": "Notes\n"}).is(pr.NeedsApproval, "High risk")
			w.open(files{"prisma/schema.prisma": "// Models\n"}).is(pr.NeedsApproval, "High risk")
			w.open(docs()).is(pr.AutoApproved)
		}},
		{name: "named operations", play: func(w world) {
			with(w, "named-operations.yml")
			w.open(docs()).is(pr.AutoApproved)
			w.open(files{"src/cart_test.go": "package shop\n"}).is(pr.AutoApproved)
			w.open(cart(), files{"src/cart_test.go": "package shop\n"}).is(pr.NeedsApproval)
			w.open(sandbox.Delete("docs/old.md")).is(pr.NeedsApproval)
		}},
		{name: "risk levels", play: func(w world) {
			with(w, "risk-levels.yml")
			p := w.open(docs())
			w.Wait(time.Minute)
			p.neverGreen()
			p.ci("unit", sandbox.Success)
			p.is(pr.AutoApproved)
			bare := w.openAs(w.Author, sandbox.Proposal{Body: "Tidy the cart."}, cart())
			w.ElementsMatch([]policy.Field{policy.TestPlan, policy.RollbackPlan}, bare.report().MissingPacket)
		}},
	})
}
