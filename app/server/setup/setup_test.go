package setup_test

import (
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/browsertest"
	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/app/server/setup"
)

var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// rig is a server without credentials beside a sandbox GitHub, both on loopback.
type rig struct {
	t          *testing.T
	github     *sandbox.GitHub
	root, link string
	file       string
	started    chan setup.Credentials
	// startErrors are returned by Start, one each time, while there are any.
	startErrors chan error
}

func newRig(t *testing.T, publicURL string, adjust ...func(*setup.Config)) *rig {
	t.Helper()
	key, err := appKey()
	require.NoError(t, err)
	r := &rig{
		t: t, github: sandbox.New(sandbox.Options{Key: key}), file: filepath.Join(t.TempDir(), "state", "app.json"),
		started: make(chan setup.Credentials, 9), startErrors: make(chan error, 1),
	}
	t.Cleanup(r.github.Listen(conformance.Wrap(t, r.github)))
	r.github.Organization("acme")

	config := setup.Config{PublicURL: publicURL, Hosts: r.hosts(), CredentialsFile: r.file, Start: r.start}
	for _, change := range adjust {
		change(&config)
	}
	handler, err := setup.New(config)
	require.NoError(t, err)
	mux := http.NewServeMux()
	mux.Handle(setup.Path, handler)
	mux.Handle(setup.Path+"/", handler)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<h1>Home</h1>") })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	r.root, r.link = server.URL, handler.Link(server.URL+"/")
	return r
}

func (r *rig) hosts() github.Hosts {
	hosts, err := github.HostsOf(r.github.URL())
	require.NoError(r.t, err)
	return hosts
}

func (r *rig) start(credentials setup.Credentials) error {
	if len(r.startErrors) > 0 {
		return <-r.startErrors
	}
	r.started <- credentials
	return nil
}

// visit sends a request without following redirects. It posts the form, if there is one.
func (r *rig) visit(address string, form url.Values) (status int, location, body string) {
	r.t.Helper()
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	send := client.Get
	if form != nil {
		send = func(address string) (*http.Response, error) { return client.PostForm(address, form) }
	}
	response, err := send(address)
	require.NoError(r.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return response.StatusCode, response.Header.Get("Location"), string(text)
}

func (r *rig) attribute(page, pattern string) string {
	r.t.Helper()
	match := regexp.MustCompile(pattern + `="([^"]*)"`).FindStringSubmatch(page)
	require.NotNil(r.t, match, page)
	return html.UnescapeString(match[1])
}

// callback goes through GitHub's pages, and returns the address GitHub sends the browser back to.
func (r *rig) callback() string {
	r.t.Helper()
	_, _, form := r.visit(r.link, nil)
	_, _, confirmation := r.visit(r.attribute(form, `"post" action`), url.Values{"manifest": {r.attribute(form, `"manifest" value`)}})
	return r.attribute(confirmation, `id="create" href`)
}

// requireRunning checks that the server was started once, as the App that GitHub created, with what was saved.
func (r *rig) requireRunning() (setup.Credentials, github.Identity) {
	r.t.Helper()
	require.Len(r.t, r.started, 1)
	saved, err := setup.Load(r.file)
	require.NoError(r.t, err)
	require.Equal(r.t, <-r.started, saved)
	assert.Equal(r.t, r.github.App().WebhookSecret, saved.WebhookSecret)
	assert.Equal(r.t, r.github.App().ClientSecret, saved.ClientSecret)
	files, err := os.ReadDir(filepath.Dir(r.file))
	require.NoError(r.t, err)
	require.Len(r.t, files, 1)
	info, err := files[0].Info()
	require.NoError(r.t, err)
	assert.Equal(r.t, fs.FileMode(0o600), info.Mode())

	app, err := github.NewApp(github.Config{AppID: saved.AppID, PrivateKey: []byte(saved.PrivateKey), V3URL: saved.V3URL, V4URL: saved.V4URL})
	require.NoError(r.t, err)
	identity, err := app.Identity(r.t.Context())
	require.NoError(r.t, err)
	assert.Equal(r.t, github.Permissions(), identity.Permissions)
	return saved, identity
}

func TestInBrowserForAnOrganization(t *testing.T) {
	t.Parallel()
	browser, r := browsertest.Start(t), newRig(t, "https://gate.example.com/")
	browser.Visit(r.link)
	assert.Contains(t, browser.Text("#webhook"), "https://gate.example.com/api/github/hook")
	browser.Screenshot("setup")
	browser.Load(chromedp.SendKeys(chromedp.CSS("#organization"), "@acme\r"))
	assert.Contains(t, browsertest.Run(browser, chromedp.Location()), r.github.URL()+"/organizations/acme/settings/apps/new?state=")
	browser.Follow("#create")
	assert.Equal(t, "acme", browser.Text("#as-acme"), "the installation page comes next")

	saved, identity := r.requireRunning()
	assert.NotEmpty(t, saved.WebhookSecret)
	assert.Equal(t, github.Events(), identity.Events)
}

func TestInBrowserForAPersonOnAnotherHostWithoutAWebhook(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	r := newRig(t, "", func(config *setup.Config) { config.Hosts = github.Hosts{WebURL: "http://127.0.0.1:1"} })
	browser.Visit(r.link)
	browsertest.Run(browser, chromedp.Click(chromedp.CSS("#enterprise")))
	assert.Contains(t, browser.Text("#webhook"), "no webhook")
	browser.Screenshot("setup-enterprise")
	browser.Load(chromedp.SendKeys(chromedp.CSS("#host"), r.github.URL()+"/acme\r"))
	browser.Follow("#for-me")
	browser.Follow("#create")
	browser.Follow("#as-acme")
	assert.Equal(t, "Home", browser.Text("h1"))

	saved, identity := r.requireRunning()
	assert.Equal(t, r.hosts(), saved.Hosts)
	assert.Empty(t, identity.Events)
}

func TestOnlyTheLinkStartsItAndOnlyOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, "http://localhost:8080")
	callback := r.callback()
	token := r.link[strings.LastIndex(r.link, "=")+1:]
	withoutState := regexp.MustCompile(`state=\w+`)
	for _, address := range []string{
		r.root + "/setup", r.root + "/setup?token=", r.link + "x",
		withoutState.ReplaceAllString(callback, "state="), withoutState.ReplaceAllString(callback, "state=guess"),
	} {
		for _, form := range []url.Values{nil, {"organization": {"acme"}}} {
			status, _, body := r.visit(address, form)
			assert.Equal(t, http.StatusForbidden, status, address)
			assert.NotContains(t, body, token)
		}
	}
	require.NoFileExists(t, r.file)

	status, location, _ := r.visit(callback, nil)
	assert.Equal(t, http.StatusSeeOther, status)
	assert.Equal(t, r.github.URL()+"/apps/"+r.github.App().Slug+"/installations/new", location)
	for _, address := range []string{r.link, callback} {
		status, _, _ := r.visit(address, nil)
		assert.Equal(t, http.StatusNotFound, status)
	}
	r.requireRunning()
}

func TestOrganizationsAndHostsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	r := newRig(t, "")
	_, _, page := r.visit(r.link, nil)
	action := r.root + "/" + r.attribute(page, "formaction")
	for _, typed := range []string{"acme-co", " @acme-co ", "acme-co/shop", "github.com/acme-co", "https://github.com/orgs/acme-co/people", "http://ghe/acme-co?tab=x"} {
		status, location, _ := r.visit(action, url.Values{"organization": {typed}})
		assert.Equal(t, http.StatusTemporaryRedirect, status, typed)
		assert.Contains(t, location, r.github.URL()+"/organizations/acme-co/settings/apps/new?state=", typed)
	}
	for _, typed := range []string{"", "Acme Inc", "<b>x"} {
		status, _, body := r.visit(action, url.Values{"organization": {typed}})
		assert.Equal(t, http.StatusBadRequest, status, typed)
		assert.Contains(t, body, html.EscapeString(typed)+"” is not an organization")
	}

	for typed, want := range map[string][3]string{
		"https://www.GitHub.com/acme/": {"https://github.com", "https://api.github.com", "https://api.github.com/graphql"},
		"acme.ghe.com":                 {"https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"},
		"git.example:8443":             {"https://git.example:8443", "https://git.example:8443/api/v3", "https://git.example:8443/api/graphql"},
	} {
		hosts, err := github.HostsOf(" " + typed + " ")
		require.NoError(t, err)
		assert.Equal(t, want, [3]string{hosts.WebURL, hosts.V3URL, hosts.V4URL})
	}
	for _, typed := range []string{"two words", "javascript://x", "a;script-src"} {
		status, _, body := r.visit(r.link+"&host="+url.QueryEscape(typed), nil)
		assert.Equal(t, http.StatusBadRequest, status, typed)
		assert.Contains(t, body, "is not a host name")
	}
}

func TestReloadingAfterAFailureLosesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, "https://gate.example.com")
	callback := r.callback()
	reload := func(address, want string) {
		t.Helper()
		status, _, body := r.visit(address, nil)
		assert.GreaterOrEqual(t, status, http.StatusBadRequest)
		assert.Contains(t, body, want)
		assert.NotContains(t, body, "PRIVATE KEY")
	}
	reload(strings.Replace(callback, "code=", "code=old", 1), "no longer accepts this attempt")

	r.github.Fail(sandbox.REST("POST", "conversions"), sandbox.Status(http.StatusBadGateway)).Times(1)
	reload(callback, "GitHub did not finish")

	require.NoError(t, os.Mkdir(r.file, 0o700))
	reload(callback, "could not be saved")
	require.NoError(t, os.Remove(r.file))

	r.startErrors <- errors.New("the database is down")
	reload(callback, "the database is down")

	status, _, _ := r.visit(callback, nil)
	assert.Equal(t, http.StatusSeeOther, status)
	r.requireRunning()
}

// withoutSecret plays a GitHub that creates the webhook with no secret.
type withoutSecret struct{}

func (withoutSecret) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(strings.NewReader(regexp.MustCompile(`"webhook_secret":"\w+"`).ReplaceAllString(string(body), `"webhook_secret":null`)))
	return response, err
}

func TestWebhookWithoutASecretGetsOne(t *testing.T) {
	t.Parallel()
	r := newRig(t, "https://gate.example.com", func(config *setup.Config) { config.Transport = withoutSecret{} })
	r.github.DeliverTo(http.NotFoundHandler())
	r.visit(r.callback(), nil)
	saved, _ := r.requireRunning()
	assert.NotEmpty(t, saved.WebhookSecret)
	assert.Len(t, r.github.Calls(sandbox.REST("PATCH", "/app/hook/config")), 1)
}

func TestUnusableCredentialsFileIsNamed(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "app.json")
	_, err := setup.Load(file)
	require.ErrorIs(t, err, fs.ErrNotExist)
	for _, content := range []string{"{", "{}"} {
		require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
		_, err = setup.Load(file)
		require.ErrorContains(t, err, file)
		require.NotErrorIs(t, err, fs.ErrNotExist)
	}
	_, err = setup.New(setup.Config{CredentialsFile: filepath.Join(file, "below-a-file")})
	require.ErrorContains(t, err, "could not be saved in "+file)
}
