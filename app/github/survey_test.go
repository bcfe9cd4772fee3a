package github_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func (w *world) repositories() []github.Repo {
	w.t.Helper()
	repos, err := w.app.Installation(w.installation.ID).Repositories(w.t.Context())
	require.NoError(w.t, err)
	return repos
}

func (w *world) survey(repos []github.Repo) []github.Survey {
	w.t.Helper()
	surveys, err := w.app.Installation(w.installation.ID).Survey(w.t.Context(), repos)
	require.NoError(w.t, err)
	return surveys
}

func TestInstallations(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	other := w.Organization("other").Install()
	other.Suspend()
	found, err := w.app.Installations(t.Context())
	require.NoError(t, err)
	suspended := map[int64]bool{}
	for _, installation := range found {
		suspended[installation.ID] = installation.Suspended()
		assert.Equal(t, w.clock.Now(), installation.CreatedAt)
	}
	assert.Len(t, found, 2)
	assert.Equal(t, map[int64]bool{w.installation.ID: false, other.ID: true}, suspended)
}

func TestUnchangedSweepCostsFourPointsPerHundredRepositories(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.connect(w.GitHub)
	var last *sandbox.Repository
	for i := range 199 {
		last = w.acme.CreateRepository(fmt.Sprint("service-", i))
	}
	first := w.repositories()
	w.ResetCalls()
	require.Equal(t, first, w.repositories())
	require.Len(t, w.survey(first), 200)
	var costs [][2]int
	for _, call := range w.Calls(sandbox.Any) {
		costs = append(costs, [2]int{call.Status, call.Points})
	}
	assert.Equal(t, append([][2]int{{304, 0}, {304, 0}}, slices.Repeat([][2]int{{200, 1}}, 8)...), costs)

	last.Archive()
	w.acme.CreateRepository("newest")
	changed := w.repositories()
	require.Len(t, changed, 200)
	assert.Equal(t, "acme/newest", changed[199].String())

	timeouts := w.Fail(func(call sandbox.Call) bool { return strings.Count(call.Body, "service-") > 6 }, sandbox.Status(http.StatusBadGateway))
	for range 2 {
		assert.Len(t, w.survey(changed), 200)
		assert.Equal(t, 2, timeouts.Hits(), "25 and 12 time out, and are not tried again")
	}
}

func TestSurvey(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	deleted, archived := w.acme.CreateRepository("deleted"), w.acme.CreateRepository("archived")
	w.open().Close(w.author)
	var want []github.OpenPull
	for range 105 {
		pull := w.open()
		want = append(want, github.OpenPull{Number: pull.Number, Head: head(pull), Base: "main", BaseTip: pr.SHA(w.repo.Tip("main")), UpdatedAt: w.clock.Now()})
	}
	repos := w.repositories()
	deleted.Delete()
	archived.Archive()
	w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "floor: true\n"})

	surveys := w.survey(repos)
	require.Len(t, surveys, 1)
	assert.Equal(t, want, surveys[0].Pulls)
	assert.Equal(t, "main", surveys[0].DefaultBranch)
	read, err := w.client.ReadPull(t.Context(), github.PullQuery{Number: 1})
	require.NoError(t, err)
	require.NotNil(t, read.Governance.OrgContract)
	assert.Equal(t, read.Governance, surveys[0].Governance)

	w.Fail(sandbox.GraphQL("Survey"), sandbox.PartialData("pullRequests"))
	_, err = w.app.Installation(w.installation.ID).Survey(t.Context(), repos)
	requirePassing(t, err, "unreadable pull requests are not closed ones")
}

func TestOneUnreadableRepositoryHidesNoOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.acme.CreateRepository("site")
	w.connect(rewriting(w.GitHub, func(_, answer string) string {
		return strings.Replace(answer, `"errors":[`, `"errors":[{"type":"SERVICE_UNAVAILABLE","path":["f1","defaultBranchRef"]},`, 1)
	}))
	surveys, err := w.app.Installation(w.installation.ID).Survey(t.Context(), w.repositories())
	require.ErrorContains(t, err, "acme/shop")
	require.Len(t, surveys, 1)
	assert.Equal(t, "site", surveys[0].Repo.Name)
}
