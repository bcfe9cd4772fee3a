package sandbox_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v62/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
)

var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

const shop = "repos/acme/shop"

// world is an organization with one repository on which the App is installed.
type world struct {
	*sandbox.GitHub

	t                   testing.TB
	clock               *sandbox.Clock
	acme, author, owner *sandbox.Account
	team                *sandbox.Team
	repo                *sandbox.Repository
	installation        *sandbox.Installation

	plain, asApp, asInstallation http.RoundTripper

	mu       sync.Mutex
	received []webhook
}

type webhook struct {
	name    string // "event.action"
	payload gjson.Result
}

func newWorld(tb testing.TB, options sandbox.Options) *world {
	tb.Helper()
	key, err := appKey()
	require.NoError(tb, err)
	w := &world{t: tb, clock: sandbox.NewClock(time.Date(2026, 3, 1, 12, 0, 0, 5e8, time.UTC))}
	options.Key, options.Now = key, w.clock.Now
	w.GitHub = sandbox.New(options)
	w.acme, w.author, w.owner = w.Organization("acme"), w.User("author"), w.User("security-owner")
	w.team = w.acme.CreateTeam("security", w.owner)
	w.repo = w.acme.CreateRepository("shop", sandbox.Files{"README.md": "one\ntwo\nthree\n", "CODEOWNERS": "* @acme/security\n"})
	w.repo.Grant(w.author, sandbox.Write)
	w.repo.GrantTeam(w.team, sandbox.Maintain)
	w.installation = w.acme.Install()
	w.DeliverTo(http.HandlerFunc(w.receive))

	w.plain = sandbox.Transport(conformance.Wrap(tb, w.GitHub))
	app := ghinstallation.NewAppsTransportFromPrivateKey(w.plain, w.App().ID, key)
	app.BaseURL = w.RESTURL()
	w.asApp, w.asInstallation = app, ghinstallation.NewFromAppsTransport(app, w.installation.ID)
	return w
}

// receive holds every delivery to go-github's idea of a signed, well-formed event.
func (w *world) receive(_ http.ResponseWriter, r *http.Request) {
	body, err := github.ValidatePayload(r, []byte(w.App().WebhookSecret))
	assert.NoError(w.t, err)
	_, err = github.ParseWebHook(github.WebHookType(r), body)
	assert.NoError(w.t, err)
	payload := gjson.ParseBytes(body)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.received = append(w.received, webhook{strings.TrimSuffix(github.WebHookType(r)+"."+payload.Get("action").Str, "."), payload})
}

// during returns the webhooks that an action caused: their names in order, and the last payload of each name.
func (w *world) during(action func()) (names []string, payloads map[string]gjson.Result) {
	w.received, payloads = nil, map[string]gjson.Result{}
	action()
	for _, hook := range w.received {
		names, payloads[hook.name] = append(names, hook.name), hook.payload
	}
	return names, payloads
}

func (w *world) open(edits ...sandbox.Edit) *sandbox.PullRequest {
	return w.repo.Open(w.author, sandbox.Proposal{}, edits...)
}

type reply struct {
	gjson.Result

	status int
	header http.Header
	text   string
}

// at returns the JSON at a gjson path.
func (r reply) at(path string) string { return r.Get(path).Raw }

// send makes a request such as "GET repos/acme/shop". Headers come in pairs.
func (w *world) send(through http.RoundTripper, line, body string, headers ...string) reply {
	w.t.Helper()
	method, address, _ := strings.Cut(line, " ")
	if !strings.HasPrefix(address, "http") {
		address = w.RESTURL() + address
	}
	request, err := http.NewRequestWithContext(w.t.Context(), method, address, strings.NewReader(body))
	require.NoError(w.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := through.RoundTrip(request)
	require.NoError(w.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(w.t, err)
	return reply{gjson.ParseBytes(text), response.StatusCode, response.Header, string(text)}
}

func (w *world) get(path string, args ...any) reply {
	w.t.Helper()
	return w.send(w.asInstallation, "GET "+fmt.Sprintf(path, args...), "")
}

func (w *world) post(path, body string) reply {
	w.t.Helper()
	return w.send(w.asInstallation, "POST "+path, body)
}

func (w *world) query(query, variables string) reply {
	w.t.Helper()
	body, err := json.Marshal(map[string]any{"query": query, "variables": json.RawMessage("{" + variables + "}")})
	require.NoError(w.t, err)
	return w.post(w.GraphQLURL(), string(body))
}

// inShop queries fields of the repository and returns them.
func (w *world) inShop(fields string) reply {
	w.t.Helper()
	answer := w.query(`{repository(owner: "acme", name: "shop") {`+fields+`}}`, "")
	require.Empty(w.t, answer.at("errors"))
	answer.Result = answer.Get("data.repository")
	return answer
}

func (w *world) check(sha string, conclusion sandbox.Conclusion) {
	w.t.Helper()
	answer := w.post(shop+"/check-runs", fmt.Sprintf(`{"name": "gate", "head_sha": %q, "conclusion": %q}`, sha, conclusion))
	require.Equal(w.t, http.StatusCreated, answer.status, answer.text)
}

func manyFiles(count int) sandbox.Files {
	files := sandbox.Files{}
	for i := range count {
		files[fmt.Sprintf("src/%d/%d.go", i%50, i)] = fmt.Sprintf("package p%d\n", i)
	}
	return files
}
