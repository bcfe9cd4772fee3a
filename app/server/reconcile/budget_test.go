package reconcile_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

const frozen = "version: 1\nbranches: [release]\nrules: [{name: frozen, risk: deny, paths: [src/]}]\n"

// approvedInto returns so many green high-risk pull requests into a branch.
func (w *world) approvedInto(base string, count int) []*sandbox.PullRequest {
	w.T.Helper()
	pulls := make([]*sandbox.PullRequest, count)
	for i := range pulls {
		pulls[i] = w.propose(sandbox.Proposal{Base: base}, w.auth())
	}
	w.Settle()
	for _, pull := range pulls {
		w.answer(pull, "/approve")
	}
	w.Settle()
	require.Equal(w.T, count, greens(pulls))
	return pulls
}

func greens(pulls []*sandbox.PullRequest) int {
	return len(slices.DeleteFunc(slices.Clone(pulls), func(p *sandbox.PullRequest) bool { return p.Check(gatetest.Check).Conclusion != green }))
}

func TestAnUnrelatedChangeCostsTheSameHoweverManyAreOpen(t *testing.T) {
	w := start(t, withRelease())
	w.Repo.SetBranch(w.Admin, "release", "main")
	unrelated, round := w.Acme.CreateTeam("design"), 0
	changes := map[string]func(){
		"a comment in the contract": func() {
			w.govern("approval.yml", fmt.Sprintf("# Edit %d\nversion: 1\nbranches:\n  - \"release\"\n", round))
		},
		"an unrelated CODEOWNERS line": func() { w.govern(codeowners, fmt.Sprintf("%s/art%d/ @acme/design\n", gatetest.Codeowners, round)) },
		"a push to another base":       func() { w.Repo.Push(w.Admin, "release", w.docs()) },
		"someone joins another team":   func() { unrelated.Add(w.GitHub.User(fmt.Sprint("newcomer", round))) },
		"people join and leave another team": func() {
			unrelated.Add(w.SecurityOwner)
			unrelated.Add(w.Writer)
			unrelated.Remove(w.Writer)
		},
	}
	costs := map[string][]int{}
	var pulls []*sandbox.PullRequest
	for _, more := range []int{1, 1, 50} {
		round++
		pulls = slices.Concat(pulls, w.approvedInto("main", more), w.approvedInto("release", more))
		for _, name := range slices.Sorted(maps.Keys(changes)) {
			calls := w.calls(sandbox.Any, func() {
				changes[name]()
				w.pass(time.Minute)
			})
			assert.LessOrEqual(t, len(calls), 10, "%s: %v", name, calls)
			costs[name] = append(costs[name], len(calls))
		}
	}
	t.Log(costs)
	for name, calls := range costs {
		assert.Equal(t, calls[1], calls[2], name)
	}
	assert.Equal(t, len(pulls), greens(pulls))

	w.Sweep()
	w.Settings.SweepInterval = 15 * time.Second
	w.Restart()
	assert.LessOrEqual(t, len(w.calls(sandbox.GraphQL("query Pull"), w.Sweep)), 3, "the sweep does not make up for what was saved")
}

func TestAChangeOfOwnersReadsOnlyThePullRequestsThatItReaches(t *testing.T) {
	t.Parallel()
	for _, base := range []string{"main", "release"} {
		t.Run(base, func(t *testing.T) {
			heardOrSwept(t, withRelease(), func(t *testing.T, w *world, notice func()) {
				w.Repo.SetBranch(w.Admin, "release", "main")
				var pulls []*sandbox.PullRequest
				for range 3 {
					pulls = append(pulls, w.propose(sandbox.Proposal{Base: base}, w.auth()))
					notice()
					w.answer(pulls[len(pulls)-1], "/approve")
					notice()
				}
				w.Repo.Push(w.Admin, base, sandbox.Files{codeowners: gatetest.Codeowners + "/src/auth/token2.go @acme/platform\n"})
				notice()
				w.requireCheck(pulls[1], waiting)
				assert.Equal(t, 2, greens(pulls))
			})
		})
	}
}

func TestAChangeInAChildTeamReachesItsParentsPullRequests(t *testing.T) {
	w := start(t)
	oncall := w.GitHub.User("oncall")
	child := w.Security.CreateChild("security-oncall", oncall)
	pull := w.Open(w.auth())
	w.Say(pull, oncall, "/approve "+w.id(pull))
	for _, step := range []struct {
		act  func(*sandbox.Account)
		want sandbox.Conclusion
	}{{func(*sandbox.Account) {}, green}, {child.Remove, waiting}, {child.Add, green}} {
		step.act(oncall)
		w.Settle()
		w.requireCheck(pull, step.want)
	}
}

func TestEditingOneCommentAgainAndAgainCostsLittle(t *testing.T) {
	w := start(t)
	pull, approval := w.approved()
	stranger := w.GitHub.User("stranger")
	comment := w.Say(pull, stranger, "/recheck")
	calls := w.calls(sandbox.Any, func() {
		for i := range 300 {
			comment.Edit(stranger, fmt.Sprintf("/recheck\n/approve DQ-2026-%03d", i+2))
			w.Settle()
		}
	})
	assert.LessOrEqual(t, len(calls), 10, calls)
	var rows int
	require.NoError(t, w.DB.Reader.QueryRow(`SELECT COUNT(*) FROM signals`).Scan(&rows))
	assert.LessOrEqual(t, rows, 10)
	w.requireCheck(pull, green)

	for i := range 20 {
		approval.Edit(w.SecurityOwner, fmt.Sprintf("/approve %s note %d", w.id(pull), i))
	}
	w.Settle()
	approval.Edit(w.SecurityOwner, "Never mind")
	w.Settle()
	w.requireCheck(pull, waiting)
}

func TestAnObjectionGoesFirstAndGreensNext(t *testing.T) {
	w := start(t, withRelease())
	waits := w.Open(w.auth())
	pulls := w.approvedInto("main", 3)
	other := w.GitHub.Organization("globex")
	site := other.CreateRepository("site", sandbox.Files{"approval.yml": "version: 1\n", "CODEOWNERS": "* @security-owner\n"})
	site.Grant(w.SecurityOwner, sandbox.Write)
	other.Install()
	w.Settle()
	rejected := site.Open(w.Author, sandbox.Proposal{Title: "A change", Body: gatetest.Packet}, w.auth())
	w.Settle()

	// The rejection arrives once the others have been woken.
	w.GitHub.After(sandbox.GraphQL("query Pull"), func(sandbox.Call) { w.answer(rejected, "/reject") }).Times(1)
	before := len(w.GitHub.CheckRuns())
	w.govern("approval.yml", frozen)
	w.Settle()
	var order []string
	for _, run := range w.GitHub.CheckRuns()[before:] {
		order = append(order, run.HeadSHA)
	}
	assert.Equal(t, []string{rejected.Head(), pulls[0].Head(), pulls[1].Head(), pulls[2].Head(), waits.Head()}, order)
}

// hourlyBudget makes GitHub count calls against a small budget, for REST and for GraphQL.
type hourlyBudget struct {
	http.RoundTripper

	w     *world
	limit int
	reset time.Time
	mu    sync.Mutex
	used  map[bool]int
}

func (b *hourlyBudget) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := b.RoundTripper.RoundTrip(r)
	if err != nil || !b.w.Clock.Now().Before(b.reset) {
		return response, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	graphQL := strings.HasSuffix(r.URL.Path, "/graphql")
	b.used[graphQL]++
	response.Header.Set("X-Ratelimit-Limit", strconv.Itoa(b.limit))
	response.Header.Set("X-Ratelimit-Remaining", strconv.Itoa(max(b.limit-b.used[graphQL], 0)))
	response.Header.Set("X-Ratelimit-Reset", strconv.FormatInt(b.reset.Unix(), 10))
	return response, nil
}

func TestEnoughBudgetIsKeptToTakeEveryGreenAway(t *testing.T) {
	t.Parallel()
	for name, spend := range map[string]func(w *world, round int){
		"on changes to the contract": func(w *world, round int) {
			w.govern("approval.yml", fmt.Sprintf("version: 1\nhigh_risk_files: [other%d/]\n", round))
		},
		"on new pull requests": func(w *world, _ int) {
			for range 8 {
				w.propose(sandbox.Proposal{}, w.auth())
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			pulls := w.approvedInto("main", 10)
			w.Intercept = func(next http.RoundTripper) http.RoundTripper {
				return &hourlyBudget{RoundTripper: next, w: w, limit: 100, reset: w.Clock.Now().Add(time.Hour), used: map[bool]int{}}
			}
			w.Restart()
			for round := range 10 {
				spend(w, round)
				w.Settle()
			}
			w.govern("approval.yml", frozen)
			w.pass(5 * time.Second)
			assert.Zero(t, greens(pulls))

			w.Wait(time.Hour)
			for _, pull := range w.Repo.PullRequests() {
				w.requireCheck(pull, red)
			}
		})
	}
}
