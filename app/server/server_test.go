package server_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server"
	"github.com/approval-gate/approval-gate/app/server/config"
)

// patience only keeps a broken test from waiting for ever.
const patience = 3 * time.Minute

var (
	postsComment = sandbox.REST("POST", "/issues/{issue_number}/comments")
	postsCheck   = sandbox.REST("POST", "/check-runs")
)

func propose(w *gatetest.World) *sandbox.PullRequest {
	return w.Repo.Open(w.Author, sandbox.Proposal{Title: "A change", Body: gatetest.Packet},
		sandbox.Files{"src/auth/token.go": "package auth // " + rand.Text()[:6] + "\n"})
}

func await(t *testing.T, w *gatetest.World, condition func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	require.NoError(t, w.GitHub.WaitFor(ctx, condition))
}

func awaitQuestions(t *testing.T, w *gatetest.World, pulls ...*sandbox.PullRequest) {
	t.Helper()
	for _, pull := range pulls {
		await(t, w, func() bool {
			return len(pull.AppComments()) > 0 && pull.Check(gatetest.Check).Conclusion == sandbox.ActionRequired
		})
	}
}

// statusOf returns 0 if there is no answer.
func statusOf(address string) int {
	response, err := http.Get(address)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func awaitStatus(t *testing.T, address string, status int) {
	t.Helper()
	require.Eventually(t, func() bool { return statusOf(address) == status }, patience, 20*time.Millisecond)
}

func get(handler http.Handler, path string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, path, nil))
	return recorder
}

func TestMetricsTellWhatHappenedAndWhatIsOwing(t *testing.T) {
	t.Parallel()
	w := gatetest.New(t, gatetest.Options{})
	w.GitHub.Fail(postsCheck, sandbox.Status(http.StatusBadGateway)).Times(1)
	propose(w)
	w.Settle()
	w.Settle()
	propose(w)
	w.Clock.Advance(7 * time.Second)

	lines := strings.Split(get(w.Server.Metrics(), "/metrics").Body.String(), "\n")
	assert.Subset(t, lines, []string{
		`approval_gate_checks_published_total{conclusion="action_required"} 1`,
		`approval_gate_work_total{kind="check",result="error"} 1`,
		`approval_gate_decisions{status="waiting_human"} 1`,
		`approval_gate_webhook_to_verdict_seconds_sum 1`,
		`approval_gate_queue_depth 1`,
		`approval_gate_queue_age_seconds 7`,
		`approval_gate_database_up 1`,
	})
	for _, prefix := range []string{`approval_gate_webhooks_total{code="200"}`, `approval_gate_api_budget_remaining{installation=`} {
		assert.True(t, slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, prefix) }), prefix)
	}
	assert.Equal(t, http.StatusNotFound, get(w.Server, "/metrics").Code, "metrics are not public")

	require.NoError(t, w.DB.Close())
	assert.Contains(t, get(w.Server.Metrics(), "/metrics").Body.String(), "approval_gate_database_up 0")
}

func TestReadinessFollowsTheDatabaseAndNotGitHub(t *testing.T) {
	t.Parallel()
	w := gatetest.New(t, gatetest.Options{})
	w.GitHub.Fail(sandbox.Any, sandbox.Status(http.StatusServiceUnavailable))
	w.Sweep()
	assert.Equal(t, http.StatusOK, get(w.Server, "/readyz").Code)
	require.NoError(t, w.DB.Close())
	assert.Equal(t, http.StatusServiceUnavailable, get(w.Server, "/readyz").Code)
	assert.Equal(t, http.StatusOK, get(w.Server, "/healthz").Code)
}

func TestServeNamesTheSettingThatStopsIt(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	w := gatetest.Live(t, gatetest.Options{})
	for name, spoil := range map[string]func(*config.Config){
		"APPROVAL_GATE_ADDR":         func(c *config.Config) { c.Addr = taken.Addr().String() },
		"APPROVAL_GATE_METRICS_ADDR": func(c *config.Config) { c.MetricsAddr = taken.Addr().String() },
		"APPROVAL_GATE_DATABASE":     func(c *config.Config) { c.Database = filepath.Join(t.TempDir(), "missing", "gate.db") },
	} {
		settings := w.Settings
		settings.Addr = "127.0.0.1:0"
		spoil(&settings)
		assert.ErrorContains(t, server.Serve(t.Context(), settings, server.Options{}, io.Discard), name)
	}
}

// attribute returns the value of the attribute that the pattern ends in, on the page in a response.
func attribute(t *testing.T, pattern string) func(*http.Response, error) string {
	t.Helper()
	return func(response *http.Response, err error) string {
		require.NoError(t, err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		match := regexp.MustCompile(pattern + `="([^"]*)"`).FindSubmatch(page)
		require.NotNil(t, match, string(page))
		return html.UnescapeString(string(match[1]))
	}
}

func TestServeGoesFromNoAppToGatingWithoutARestart(t *testing.T) {
	t.Parallel()
	w := gatetest.Live(t, gatetest.Options{})
	environment := map[string]string{
		"GITHUB_WEB_URL": w.GitHub.URL(), "APPROVAL_GATE_ADDR": "127.0.0.1:0",
		"APPROVAL_GATE_DATABASE": w.Settings.Database, "APPROVAL_GATE_SWEEP_INTERVAL": "100ms",
	}
	load := func() config.Config {
		settings, err := config.Load(func(name string) string { return environment[name] })
		require.NoError(t, err)
		require.Equal(t, w.GitHub.GraphQLURL(), settings.App.V4URL)
		return settings
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	served, settings := make(chan error, 1), load()
	go func() {
		served <- server.Serve(ctx, settings, server.Options{}, out)
		_ = out.Close()
	}()
	link := ""
	for lines := bufio.NewScanner(printed); !strings.HasPrefix(link, "http") && lines.Scan(); {
		link = strings.TrimSpace(lines.Text())
	}
	address, err := url.Parse(link)
	require.NoError(t, err)
	root := "http://" + address.Host
	require.Equal(t, http.StatusOK, statusOf(root+"/readyz"))
	require.Equal(t, http.StatusServiceUnavailable, statusOf(root+"/"))

	//nolint:bodyclose // attribute closes them
	{
		action, manifest := attribute(t, `"post" action`)(http.Get(link)), attribute(t, `"manifest" value`)(http.Get(link))
		callback := attribute(t, `id="create" href`)(http.PostForm(action, url.Values{"manifest": {manifest}}))
		require.Equal(t, http.StatusOK, statusOf(callback))
	}
	w.Acme.Install()
	pull := propose(w)
	awaitQuestions(t, w, pull)
	pull.Comment(w.SecurityOwner, "/approve "+regexp.MustCompile(`DQ-\d+-\d+`).FindString(pull.Check(gatetest.Check).Title))
	await(t, w, func() bool { return pull.Check(gatetest.Check).Conclusion == sandbox.Success })
	assert.Equal(t, http.StatusOK, statusOf(link), "the link leads on to the next step")
	assert.Equal(t, http.StatusOK, statusOf(root+"/"), "installing leads back to a page that works")

	stop()
	require.NoError(t, <-served)
	assert.Equal(t, w.GitHub.App().ID, load().App.AppID, "the next start finds the App")
	assert.Equal(t, root, load().PagesURL())
}
