package scenario_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

func (w world) conclusionOn(commit string) sandbox.Conclusion {
	return w.Repo.Check(commit, gatetest.Check).Conclusion
}

func groupEvents(deliveries []*sandbox.Delivery) []*sandbox.Delivery {
	return slices.DeleteFunc(deliveries, func(d *sandbox.Delivery) bool { return d.Event != "merge_group" })
}

func TestAGroupBuiltOnAPullRequestThatLeftTheQueue(t *testing.T) {
	t.Parallel()
	// The second group's webhook is delivered after the first pull request is rejected and out of the queue.
	play := func(firstIsHeard bool) func(world) {
		return func(w world) {
			rejected, next := w.open(auth()), w.open(docs())
			rejected.do(w.SecurityOwner, "/approve {id}")
			first := w.unheard(func() { w.NoError(rejected.Enqueue(w.Author)) })
			if firstIsHeard {
				w.deliver(first)
			}
			second := groupEvents(w.unheard(func() { w.NoError(next.Enqueue(w.Author)) }))
			group := next.GroupHead()
			rejected.do(w.SecurityOwner, "/reject {id}")
			w.unheard(rejected.LeaveQueueBeforeRebuild)
			w.deliver(second)
			for range 4 {
				w.Wait(30 * time.Second)
			}
			w.Equal(sandbox.Failure, w.conclusionOn(group))
			w.Len(w.Repo.CheckRuns(group), 1, "it was never green")

			next.Dequeue(w.Author)
			w.NoError(next.Enqueue(w.Author))
			w.Settle()
			w.Equal(sandbox.Success, w.conclusionOn(next.GroupHead()))
		}
	}
	runBothWays(t, []scenario{
		{name: "whose own group was seen", play: play(true)},
		{name: "whose own group was never seen", play: play(false)},
		{name: "by merging", play: func(w world) {
			merged, next := w.open(docs()), w.open(files{"docs/other.md": "# Other\n"})
			w.NoError(merged.Enqueue(w.Author))
			w.Settle()
			second := w.unheard(func() { w.NoError(next.Enqueue(w.Author)) })
			w.Repo.AdvanceQueue("main")
			w.deliver(second)
			w.Equal(sandbox.Success, w.conclusionOn(next.GroupHead()))
		}},
		{name: "where the group's commits cannot be read", play: func(w world) {
			p := w.open(docs())
			w.GitHub.Fail(sandbox.REST("GET", "/compare/"), sandbox.Status(http.StatusNotFound))
			w.NoError(p.Enqueue(w.Author))
			for range 8 {
				w.Settle()
			}
			w.Equal(sandbox.Success, w.conclusionOn(p.GroupHead()))
		}},
	})
}

func TestAGroupQueuedAgainUnderTheSameCommit(t *testing.T) {
	t.Parallel()
	dequeued := func(w world) (pull, string) {
		p := w.open(docs())
		w.NoError(p.Enqueue(w.Author))
		group := p.GroupHead()
		w.Settle()
		p.Dequeue(w.Author)
		w.Settle()
		w.Equal(sandbox.ActionRequired, w.conclusionOn(group))
		return p, group
	}
	runBothWays(t, []scenario{
		{name: "is green again", play: func(w world) {
			p, group := dequeued(w)
			p.EnqueueAgain(w.Author, group)
			w.Settle()
			w.Equal(sandbox.Success, w.conclusionOn(group))
		}},
		{name: "also if only the sweep finds it", play: func(w world) {
			p, group := dequeued(w)
			w.unheard(func() { p.EnqueueAgain(w.Author, group) })
			w.Sweep()
			w.Equal(sandbox.Success, w.conclusionOn(group))
		}},
		{name: "but not for a late webhook", play: func(w world) {
			p, group := dequeued(w)
			late := groupEvents(w.unheard(func() { p.EnqueueAgain(w.Author, group) }))
			p.Dequeue(w.Author)
			w.deliver(late)
			w.Wait(2 * time.Minute)
			w.Equal(sandbox.ActionRequired, w.conclusionOn(group))
		}},
	})
}
