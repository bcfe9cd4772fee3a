package scenario_test

import (
	"slices"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// directPushes gives the App time to find them, and returns their ledger entries, oldest first.
func (w world) directPushes() []ledger.Record {
	w.T.Helper()
	for range 3 {
		w.Wait(20 * time.Second)
	}
	w.Sweep()
	records, err := ledger.Reader{DB: w.DB.Reader}.Newest(w.T.Context(), ledger.Filter{Repositories: []int64{w.Repo.ID}}, 0, 1000)
	w.NoError(err)
	slices.Reverse(records)
	return slices.DeleteFunc(records, func(r ledger.Record) bool { return r.Pull != 0 })
}

func TestADirectPushIsABypass(t *testing.T) {
	t.Parallel()
	recordedOnce := func(w world) {
		before, at := w.Repo.Tip("main"), w.Clock.Now()
		deliveries := w.unheard(func() { w.Repo.Push(w.Admin, "main", auth()) })
		w.deliver(slices.Concat(deliveries, deliveries))
		pushes := w.directPushes()
		w.Len(pushes, 1)
		w.Equal(decision.Event{Kind: decision.EventBypassed, Head: pr.SHA(w.Repo.Tip("main")), Actor: pr.Person{ID: w.Admin.ID, Login: "admin"}}, pushes[0].Event)
		w.Equal([]any{"main", pr.SHA(before), at, false}, []any{pushes[0].Base, pushes[0].Before, pushes[0].At, pushes[0].Forced})
	}
	mergesAreNot := func(w world) {
		w.open(docs()).merge()
		w.NoError(w.open(auth()).Bypass(w.Admin))
		queued := w.open(files{"docs/other.md": "# Other\n"})
		w.NoError(queued.Enqueue(w.Author))
		w.Settle()
		w.Repo.AdvanceQueue("main")
		w.False(queued.State().Open)
		w.Empty(w.directPushes())
	}
	run(t, []scenario{
		{name: "once, however often it is delivered", play: recordedOnce},
		{name: "also where GitHub lists no activity", quirks: sandbox.Quirks{NoActivity: true}, play: recordedOnce},
		{name: "a merge is not", play: mergesAreNot},
		{name: "nor where GitHub lists no activity", quirks: sandbox.Quirks{NoActivity: true}, play: mergesAreNot},
		{name: "when its webhook is lost, dated when it happened", play: func(w world) {
			at := w.Clock.Now()
			w.unheard(func() { w.Repo.Push(w.Admin, "main", auth()) })
			w.open(docs()).merge()
			w.unheard(func() { w.Repo.Push(w.Writer, "main", cart()) })
			pushes := w.directPushes()
			w.Len(pushes, 2)
			w.Equal([]any{at, "admin", "writer"}, []any{pushes[0].At, pushes[0].Actor.Login, pushes[1].Actor.Login})
		}},
		{name: "a force push, also back to a merge", play: func(w world) {
			w.open(docs()).merge()
			merge := w.Repo.Tip("main")
			w.open(files{"docs/other.md": "# Other\n"}).merge()
			w.Repo.SetBranch(w.Admin, "main", merge)
			pushes := w.directPushes()
			w.Len(pushes, 1)
			w.True(pushes[0].Forced)
		}},
		{name: "on a listed branch, but not its creation or another branch", files: contract(`branches: ["release/*"]`), play: func(w world) {
			for _, branch := range []string{"scratch", "release/1"} {
				w.Repo.SetBranch(w.Admin, branch, "main")
				w.Repo.Push(w.Admin, branch, auth())
			}
			pushes := w.directPushes()
			w.Len(pushes, 1)
			w.Equal("release/1", pushes[0].Base)
		}},
		{name: "one that removes the contract, but none after it", play: func(w world) {
			w.land(sandbox.Delete("approval.yml"))
			removal := w.Repo.Tip("main")
			w.land(auth())
			w.land(contract("mode: observe"))
			w.land(cart())
			pushes := w.directPushes()
			w.Len(pushes, 1)
			w.EqualValues(removal, pushes[0].Head)
		}},
		{name: "not before the App was installed", play: func(w world) {
			w.Installation.Uninstall()
			w.land(auth())
			w.Acme.Install()
			w.Settle()
			w.land(cart())
			w.Len(w.directPushes(), 1)
		}},
	})
}

func TestAMergeIsRecordedAsItHappened(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "under the contract that judged it", play: func(w world) {
			p := w.open(contract("labels: true"))
			p.do(w.PlatformOwner, "/approve {id}")
			p.merge()
			w.NotEmpty(p.logged(decision.EventMerged)[0].Contracts)
			w.Equal(p.logged(decision.EventApproved)[0].Contracts, p.logged(decision.EventMerged)[0].Contracts)
			w.NotEqual(w.open(cart()).logged(decision.EventAsked)[0].Contracts, p.logged(decision.EventMerged)[0].Contracts)
		}},
		{name: "dated when it merged, though it is found late", play: func(w world) {
			p, at := w.open(docs()), w.Clock.Now()
			w.unheard(func() { w.NoError(p.Merge(w.Author)) })
			w.Wait(2 * day)
			w.open(cart())
			w.Sweep()
			merged := p.logged(decision.EventMerged)[0]
			w.Equal(at, merged.At)
			w.Greater(merged.RecordedAt.Sub(at), 2*day)
			verification, err := ledger.Reader{DB: w.DB.Reader}.Verify(w.T.Context())
			w.NoError(err)
			w.Empty(verification.Fault)
		}},
	})
}
