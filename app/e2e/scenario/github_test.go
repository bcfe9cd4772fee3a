package scenario_test

import (
	"net/http"
	"testing"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// takeName renames the repository unheard, and gives its name to a copy that has its commits and a pull request 1.
func (w world) takeName() (other *sandbox.PullRequest) {
	w.unheard(func() {
		w.Repo.Rename("store")
		impostor := w.Repo.Fork(w.GitHub.User("forker"))
		impostor.Transfer(w.Acme)
		impostor.Rename("shop")
		w.Repo.Rename("store")
		other = impostor.Open(w.Author, sandbox.Proposal{}, cart())
	})
	return other
}

func (w world) wroteNothingTo(other *sandbox.PullRequest) {
	w.T.Helper()
	w.Equal("acme/shop", other.Repository.FullName())
	w.Empty(other.Comments())
	for _, written := range w.GitHub.CheckRuns() {
		w.Equal(w.Repo.ID, written.Repository.ID, written.Title)
	}
}

func TestAnotherRepositoryTakesTheName(t *testing.T) {
	t.Parallel()
	isStillServed := func(w world) {
		p := w.open(auth())
		other := w.takeName()
		p.push(reAuth())
		p.waitsFor("@acme/security")
		w.Contains(p.last(), p.id())
		p.do(w.SecurityOwner, "/approve {id}")
		p.is(pr.Approved)
		w.wroteNothingTo(other)
	}
	run(t, []scenario{
		{name: "the renamed one is still served", play: isStillServed},
		{name: "also by a GitHub without routes by id", quirks: sandbox.Quirks{NoRoutesByID: true}, play: isStillServed},
		{name: "between the last read and the write", play: func(w world) {
			p := w.open(auth())
			var other *sandbox.PullRequest
			w.GitHub.Before(sandbox.Writes, func(sandbox.Call) { other = w.takeName() }).Times(1)
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
			w.wroteNothingTo(other)
		}},
		{name: "while the server is down with writes left to make", play: func(w world) {
			outage := w.GitHub.Fail(sandbox.Writes, sandbox.Status(http.StatusBadGateway))
			p := w.open(auth())
			other := w.takeName()
			outage.Remove()
			w.Restart()
			w.Wait(day)
			p.waitsFor("@acme/security")
			w.Contains(p.last(), p.id())
			w.wroteNothingTo(other)
		}},
	})
}

func TestWhatRealRepositoriesHave(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "a custom property with several values", files: testsMapped(), play: func(w world) {
			w.Repo.SetProperty("teams", "web", "payments")
			var p pull
			w.unheard(func() { p = w.open(docs()) })
			w.Sweep()
			p.ran("ci", "test", sandbox.Success)
			p.is(pr.AutoApproved)
		}},
		{name: "no labels, which the App may not create", files: contract("labels: true"), play: func(w world) {
			p := w.open(auth())
			w.Contains(p.last(), p.id())
			w.Empty(p.State().Labels)
			w.Repo.CreateLabels("needs-decision", "human-approved")
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.Approved)
			w.Equal([]string{"human-approved"}, p.State().Labels)
		}},
	})
}
