package scenario_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func allowStanding() files {
	return both(contract("standing_approvals: {max: 30d}"), files{"src/old.go": "package shop\n", "lib/old.go": "package lib\n"})
}

func source(name string) files { return files{"src/" + name + ".go": "package shop // " + name + "\n"} }

// grant gives the author a standing approval, on a pull request that then merges.
func (w world) grant(options string) (pull, *sandbox.Comment) {
	p := w.open(cart())
	approval := p.do(w.PlatformOwner, "/approve {id} "+options)
	p.merge()
	return p, approval
}

func TestStandingApprovals(t *testing.T) {
	t.Parallel()
	ends := func(end func(w world, granted pull, approval *sandbox.Comment)) func(world) {
		return func(w world) {
			w.member(w.Platform, "second-owner")
			granted, approval := w.grant("--for 7d --paths src/")
			p := w.open(source("covered"))
			p.is(pr.Approved, "standing approval", "DQ-2026-001")
			p.approvedThrough(decision.SourceStanding)
			end(w, granted, approval)
			w.Settle()
			p.is(pr.NeedsApproval)
			w.open(source("later")).neverGreen()
		}
	}
	run(t, []scenario{
		{name: "never another author, another path, a deletion or high risk", files: allowStanding(), play: func(w world) {
			w.grant("--for 7d --paths src/")
			w.openAs(w.Writer, sandbox.Proposal{}, source("theirs")).neverGreen()
			for _, edits := range [][]sandbox.Edit{
				{source("inside"), files{"lib/outside.go": "package lib\n"}},
				{sandbox.Rename("lib/old.go", "src/moved.go")},
				{sandbox.Delete("src/old.go")},
				{files{"src/payments/charge.go": "package payments\n"}},
				{source("ghost"), sandbox.AuthoredBy(w.Writer)},
			} {
				w.open(edits...).neverGreen()
			}
			p := w.open(source("mine"))
			p.is(pr.Approved)
			p.Push(w.Writer, source("added"), sandbox.AuthoredBy(w.Author))
			w.Settle()
			p.neverGreen()
		}},
		{name: "without paths, the same files", files: allowStanding(), play: func(w world) {
			w.grant("--for 7d")
			w.open(files{"src/cart.go": "package cart\n"}).is(pr.Approved)
			w.open(source("other")).neverGreen()
		}},
		{name: "no push gets round a rejection", files: allowStanding(), play: func(w world) {
			w.grant("--for 7d --paths src/")
			p := w.open(source("covered"))
			p.do(w.member(w.Platform, "second-owner"), "/reject {id}")
			p.push(sandbox.Message("Again"))
			p.neverGreen()
		}},
		{name: "nor one that races it", files: allowStanding(), play: func(w world) {
			w.grant("--for 7d --paths src/")
			p := w.open(source("covered"))
			p.push(sandbox.Message("Again"))
			p.say(w.member(w.Platform, "second-owner"), "/reject DQ-2026-002")
			p.waitsFor("@acme/platform")
		}},
		{name: "no low file outside it that may not merge unattended", files: contract("standing_approvals: {max: 30d}\nauto_approve: []"), play: func(w world) {
			w.grant("--for 7d --paths src/")
			w.open(source("covered"), files{"src/README.md": "# Source\n"}).is(pr.Approved)
			w.open(source("other"), docs()).neverGreen()
		}},
		{name: "what cannot be granted", files: allowStanding(), play: func(w world) {
			p := w.open(cart())
			p.refused(w.PlatformOwner, "/approve {id} --for 31d", command.ReasonStandingLong, "/approve {id} --for 30d")
			p.refused(w.PlatformOwner, "/approve {id} --for ever", command.ReasonBadOption, "--for 7d")
			p.refused(w.PlatformOwner, "/approve {id} --uses 2", command.ReasonBadOption, "--for 7d")
			p.neverGreen()
			w.open(auth()).refused(w.SecurityOwner, "/approve {id} --for 7d", command.ReasonStandingScope, "/approve {id}")
		}},
		{name: "it ends with its time", files: allowStanding(), play: ends(func(w world, _ pull, _ *sandbox.Comment) { w.Wait(7 * day) })},
		{name: "with /revoke", files: allowStanding(), play: ends(func(w world, granted pull, _ *sandbox.Comment) {
			granted.do(w.PlatformOwner, "/revoke DQ-2026-001")
		})},
		{name: "with its comment", files: allowStanding(), play: ends(func(w world, _ pull, approval *sandbox.Comment) {
			approval.Delete(w.PlatformOwner)
		})},
		{name: "with its giver's ownership", files: allowStanding(), play: ends(func(w world, _ pull, _ *sandbox.Comment) {
			w.Platform.Remove(w.PlatformOwner)
		})},
		{name: "with the contract's leave", files: allowStanding(), play: ends(func(w world, _ pull, _ *sandbox.Comment) { w.land(contract("")) })},
	})
}

// keepTime moves the clock as a real one moves, for a server that runs by itself.
func (w world) keepTime(ctx context.Context) {
	const step = 50 * time.Millisecond
	for ticks := time.Tick(step); ctx.Err() == nil; <-ticks {
		w.Clock.Advance(step)
	}
}

func TestPullRequestsRacingForTheLastUse(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, database string) {
		w := newWorld(t, gatetest.Options{Files: allowStanding(), Database: database})
		w.grant("--for 7d --paths src/ --uses 1")
		var racers []*sandbox.PullRequest
		for i := range 6 {
			racers = append(racers, w.Repo.Open(w.Author, sandbox.Proposal{Body: gatetest.Packet, Title: "Race"}, source(fmt.Sprint("racer", i))))
		}

		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		stopped := make(chan error)
		go func() { stopped <- w.Server.Run(ctx) }()
		go w.keepTime(ctx)
		green := 0
		for _, p := range racers {
			w.NoError(w.GitHub.WaitFor(ctx, func() bool { return p.Check(gatetest.Check).ID != 0 }))
			if w.Repo.CheckRuns(p.Head())[0].Conclusion == sandbox.Success {
				green++
			}
		}
		stop()
		w.NoError(<-stopped)
		w.Equal(1, green)
	})
}
