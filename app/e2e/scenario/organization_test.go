package scenario_test

import (
	"testing"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const floor = "floor: true\nhigh_risk_files: [docs/]\n"

// organization gives the organization a contract, and returns its repository.
func (w world) organization(keys string) *sandbox.Repository {
	repo := w.Acme.CreateRepository(".github", files{"README.md": "# Acme\n"})
	repo.Grant(w.Admin, sandbox.Admin)
	w.amend(repo, keys)
	return repo
}

func (w world) amend(organization *sandbox.Repository, keys string) {
	organization.Push(w.Admin, "main", contract(keys))
	w.Settle()
}

func TestOrganizationContract(t *testing.T) {
	t.Parallel()
	const lax = "detectors: {auth: false}\nauto_approve: [{risk: low}, {risk: medium}]\ncarry_over: true\naccept_reviews: true\n" +
		"break_glass: ['@writer']\nrequire_human_approval: [{risk: high, barred: nobody, required_packet: []}]\n"
	holds := func(w world) {
		w.organization(floor)
		w.open(cart()).neverGreen()
		w.Security.Add(w.Author)
		p := w.open(auth())
		p.review(w.SecurityOwner, sandbox.Approve, "")
		p.refused(w.Author, "/approve {id}", command.ReasonAuthor)
		p.refused(w.Writer, "/break-glass {sha} outage", command.ReasonBreakGlassOff)
		p.neverGreen()
		p.do(w.SecurityOwner, "/approve {id}")
		p.is(pr.Approved, "organization's contract")
		p.update(w.Author)
		p.neverGreen()
	}
	run(t, []scenario{
		{name: "it serves repositories without one", files: noContract(), play: func(w world) {
			w.organization("high_risk_files: [docs/]")
			p := w.open(docs())
			p.is(pr.NeedsApproval, "High risk")
			w.land(contract(""))
			p.is(pr.AutoApproved)
		}},
		{name: "a floor reaches open pull requests, and lets them go", play: func(w world) {
			p := w.open(docs())
			org := w.organization(floor)
			p.is(pr.NeedsApproval, "High risk")
			w.Len(p.logged(decision.EventAsked)[0].Contracts, 2)
			w.amend(org, floor+"mode: observe")
			p.is(pr.AutoApproved)
			w.unheard(func() { org.Push(w.Admin, "main", contract(floor)) })
			w.Sweep()
			p.is(pr.NeedsApproval)
		}},
		{name: "no lax contract goes below it", files: contract(lax), play: holds},
		{name: "nor does observing", files: contract(lax + "mode: observe"), play: holds},
		{name: "a stricter contract still counts, in one decision", files: high("approvals: 2"), play: func(w world) {
			w.organization(floor + "require_human_approval: [{risk: high, require_note: true}]")
			p, second := w.open(auth()), w.member(w.Security, "second-owner")
			p.refused(second, "/approve {id}", command.ReasonNoteRequired)
			p.do(second, "/approve {id} Read it.")
			p.neverGreen()
			p.do(w.SecurityOwner, "/approve {id} Ran it.")
			p.is(pr.Approved)
		}},
		{name: "a file that it raises is asked about once, on the terms of both", files: contract("require_human_approval: [{risk: medium, require_note: true}]"), play: func(w world) {
			w.organization("floor: true\nhigh_risk_files: [src/cart.go]")
			p := w.open(cart())
			p.refused(w.PlatformOwner, "/approve {id}", command.ReasonNoteRequired)
			p.do(w.PlatformOwner, "/approve {id} Ran the tests.")
			p.is(pr.Approved, "High risk")
			p.push(source("other"))
			p.waitsFor("@acme/platform", "@acme/platform")
			w.Equal([]string{"src/other.go"}, p.report().Decisions[1].Files)
		}},
		{name: "a review meets a floor that accepts it", files: contract("auto_approve: [{risk: medium}]"), play: func(w world) {
			w.organization(floor + "accept_reviews: true")
			p := w.open(cart())
			p.review(w.PlatformOwner, sandbox.Approve, "")
			p.is(pr.Approved)
		}},
		{name: "what both ask of one owner is one question", files: both(contract(lax), cart()), play: func(w world) {
			w.organization(floor)
			p := w.open(sandbox.Delete("src/cart.go"), source("basket"))
			p.waitsFor("@acme/platform")
			w.Len(p.report().Decisions[0].Files, 2)
		}},
		{name: "a repository's protected branches keep their check", files: contract("branches: [release]"), play: func(w world) {
			w.organization(floor)
			w.Repo.SetBranch(w.Admin, "release", "main")
			w.openAs(w.Author, sandbox.Proposal{Base: "release"}, docs()).waitsFor("@acme/platform")
		}},
		{name: "an invalid one is not taken for none, and can be repaired", play: func(w world) {
			org := w.organization(floor + "mdoe: enforce")
			p := w.open(docs())
			p.is(pr.InvalidContract, ".github", "mode")
			p.neverGreen()

			org.Grant(w.Author, sandbox.Write)
			repair := pull{org.Open(w.Author, sandbox.Proposal{Title: "Repair", Body: reworded()}, contract("")), w, p.named}
			w.Settle()
			repair.do(w.Admin, "/approve {id}")
			repair.is(pr.Approved)
			w.NoError(repair.Merge(w.Author))
			w.Settle()
			p.is(pr.AutoApproved)
		}},
		{name: "nor is one that can no longer be read", play: func(w world) {
			org := w.organization(floor)
			p := w.open(docs())
			w.Installation.Remove(org)
			p.do(w.Author, "/recheck")
			p.is(pr.InvalidContract, "cannot read", "/recheck")
			p.neverGreen()
			w.Installation.Add(org)
			w.Settle()
			p.waitsFor("@acme/platform")
		}},
	})
}
