package scenario_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestWhenTheDefaultBranchChanges(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{})
	approved, waiting := w.open(auth()), w.open(cart())
	approved.do(w.SecurityOwner, "/approve {id}")
	w.Repo.SetBranch(w.Admin, "trunk", "main")
	w.Repo.SetDefaultBranch("trunk")
	w.Settle()
	for _, p := range []pull{approved, waiting} {
		w.Equal(sandbox.ActionRequired, p.check().Conclusion)
		w.says(p.check().Summary, "`main`", "`branches`", "`approval-gate (main)`")
	}
	waiting.push(auth())
	w.says(waiting.under("approval-gate (main)").check().Summary, "`branches`")

	w.Repo.Push(w.Admin, "trunk", contract("branches: [main]"))
	w.Settle()
	approved.is(pr.Approved)
	waiting.is(pr.NeedsApproval)
}

func TestRulesThatKeepFailingHoldNoGreenForEver(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{})
	waiting, passing := w.open(auth()), w.open(docs())
	for _, query := range []string{"query Rules", "query Survey"} {
		w.GitHub.Fail(sandbox.GraphQL(query), sandbox.Status(http.StatusBadGateway))
	}
	w.land(contract("high_risk_files: [docs/]"))
	waiting.do(w.SecurityOwner, "/approve {id}")
	w.NotEqual(sandbox.Success, waiting.check().Conclusion, "the new contract is not known yet")
	for range 15 {
		w.Settle()
	}
	waiting.is(pr.Approved)
	passing.is(pr.NeedsApproval)
}

// panicking panics at the first call whose address has the text.
type panicking struct {
	http.RoundTripper

	at       string
	panicked atomic.Bool
}

func (p *panicking) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, p.at) && !p.panicked.Swap(true) {
		panic("a bug")
	}
	return p.RoundTripper.RoundTrip(r)
}

func TestAPanicInAnyCallLosesNoWork(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{})
	for _, at := range []string{"/graphql", "/compare/", "/issues/comments", "/check-runs", "/comments"} {
		bug := &panicking{at: at}
		w.Intercept = func(next http.RoundTripper) http.RoundTripper {
			bug.RoundTripper = next
			return bug
		}
		w.Restart()
		p := w.open(files{"src/auth" + at + "token.go": "package auth\n"})
		w.Wait(5 * time.Second)
		w.Wait(5 * time.Second)
		w.True(bug.panicked.Load(), at)
		p.is(pr.NeedsApproval)
		w.Len(p.AppComments(), 1, at)
	}
}

func TestTheStoreFollowsARepositoryWhoseNameAnotherHasTaken(t *testing.T) {
	t.Parallel()
	named := func(w world, name string) []int64 {
		ids, err := w.DB.RepositoriesNamed(w.T.Context(), name)
		w.NoError(err)
		return ids
	}
	run(t, []scenario{
		{name: "when one of its pull requests is read", play: func(w world) {
			w.unheard(func() {
				w.Repo.Rename("store")
				w.Acme.CreateRepository("shop", contract(""))
			})
			p := w.open(auth())
			w.Equal([]int64{w.Repo.ID}, named(w, "acme/store"))
			w.Contains(p.last(), "acme/store")
			w.NotContains(p.last()+p.check().Summary, "acme/shop")
		}},
		{name: "when the other one is heard of", play: func(w world) {
			var other *sandbox.Repository
			w.unheard(func() {
				w.Repo.Rename("store")
				other = w.Acme.CreateRepository("shop", contract(""))
			})
			other.Open(w.Author, sandbox.Proposal{Title: "A change"}, docs())
			w.Settle()
			w.Equal([]int64{other.ID}, named(w, "acme/shop"))
			w.Equal([]int64{w.Repo.ID}, named(w, "acme/store"))
		}},
	})
}

// The other scenarios of these run on SQLite alone.
func TestEditsRulesPushesAndGroupsOnPostgres(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{Database: storetest.Postgres(t)})
	p := w.open(auth())
	approval := p.do(w.SecurityOwner, "/approve {id}")
	w.land(owners(gatetest.Codeowners + "/art/ @acme/platform"))
	w.member(w.Platform, "newcomer")
	w.Len(w.directPushes(), 1)
	w.NoError(p.Enqueue(w.Author))
	w.Settle()
	w.Equal(sandbox.Success, w.conclusionOn(p.GroupHead()))

	approval.Edit(w.SecurityOwner, "Never mind")
	w.Settle()
	p.is(pr.NeedsApproval)
	w.Equal(sandbox.Failure, w.conclusionOn(p.GroupHead()))
}
