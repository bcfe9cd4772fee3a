// Package setup creates the server's GitHub App in the operator's browser,
// through GitHub's manifest flow, and keeps the credentials that come of it.
package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/approval-gate/approval-gate/app/github"
	wording "github.com/approval-gate/approval-gate/templates/setup"
)

// Path is where a server mounts the handler, along with everything below it.
const Path = "/setup"

const (
	callbackPath = Path + "/callback"
	maxFormBytes = 64 << 10
)

// Config says where the App will live and what to do once it exists.
type Config struct {
	// PublicURL is the server's address as GitHub sees it. Without one the App has no webhook.
	PublicURL string
	// Hosts is the GitHub offered first. The operator may name another.
	Hosts           github.Hosts
	CredentialsFile string
	// Transport is optional.
	Transport http.RoundTripper
	// Start begins gating. It is called once the credentials are saved, and again only if it failed.
	Start func(Credentials) error
}

// Handler serves the setup pages to whoever holds its link, until the App exists.
type Handler struct {
	config  Config
	token   string
	appName string

	mu sync.Mutex
	// attempts holds, by the state that GitHub will bring back, the GitHub each was sent to.
	attempts map[string]github.Hosts
	// created outlives a failure to save or start, because GitHub will not tell it again.
	created *Credentials
	done    bool
}

// New returns a handler with a link of its own.
func New(config Config) (*Handler, error) {
	if err := checkWritable(config.CredentialsFile); err != nil {
		return nil, fmt.Errorf("the App's credentials could not be saved in %s: %w", config.CredentialsFile, err)
	}
	config.PublicURL = strings.TrimRight(config.PublicURL, "/")
	config.Hosts.WebURL = strings.TrimRight(config.Hosts.WebURL, "/")
	return &Handler{
		config: config, token: rand.Text(), attempts: map[string]github.Hosts{},
		// An App's name is unique across all of GitHub.
		appName: "approval-gate-" + strings.ToLower(rand.Text()[:6]),
	}, nil
}

// Link is the address to give the operator, on a server reached at root.
func (h *Handler) Link(root string) string {
	return strings.TrimRight(root, "/") + Path + "?token=" + h.token
}

// ServeHTTP answers 404 once the App is running. The Guide then serves the same addresses.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Read before locking, so that someone else's slow request cannot delay the operator.
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	organization := r.PostFormValue("organization")

	h.mu.Lock()
	defer h.mu.Unlock()
	query := r.URL.Query()
	hosts, known := h.attempts[query.Get("state")]
	hasToken := subtle.ConstantTimeCompare([]byte(query.Get("token")), []byte(h.token)) == 1
	switch route := r.Method + " " + r.URL.Path; {
	case h.done || r.URL.Path != Path && r.URL.Path != callbackPath:
		http.NotFound(w, r)
	case route == "GET "+Path && hasToken:
		h.chooseHost(w, r, strings.TrimSpace(query.Get("host")))
	case route == "POST "+Path && hasToken && known:
		h.forward(w, r, hosts, organization)
	case route == "GET "+callbackPath && known:
		h.finish(w, r, hosts)
	default:
		wording.Stop{Failure: wording.WrongLink}.Send(w, http.StatusForbidden)
	}
}

// chooseHost shows the form for the configured GitHub, or for the host that was typed.
func (h *Handler) chooseHost(w http.ResponseWriter, r *http.Request, host string) {
	hosts := h.config.Hosts
	if host != "" {
		var err error
		if hosts, err = github.HostsOf(host); err != nil {
			h.showForm(w, r, http.StatusBadRequest, h.config.Hosts, wording.Form{BadHost: host})
			return
		}
	}
	h.showForm(w, r, http.StatusOK, hosts, wording.Form{})
}

func (h *Handler) showForm(w http.ResponseWriter, r *http.Request, status int, hosts github.Hosts, form wording.Form) {
	form.Token, form.State, form.WebURL = h.token, h.stateFor(hosts), hosts.WebURL
	form.CreateURL = hosts.WebURL + "/settings/apps/new?state=" + form.State
	if form.HookURL = HookURL(h.config.PublicURL); form.HookURL == "" {
		form.UnreachableURL = h.config.PublicURL
	}
	form.Permissions = map[string]string{}
	for name, level := range github.Permissions() {
		form.Permissions[string(name)] = string(level)
	}
	described, _ := json.Marshal(newManifest(h.appName, h.home(r), h.visitedRoot(r), form.HookURL)) // Strings and booleans always encode.
	form.Manifest = string(described)
	form.Send(w, status)
}

// stateFor returns one state for each GitHub, so that a reload leaves other open tabs valid.
func (h *Handler) stateFor(hosts github.Hosts) string {
	for state, sentTo := range h.attempts {
		if sentTo == hosts {
			return state
		}
	}
	state := rand.Text()
	h.attempts[state] = hosts
	return state
}

func (h *Handler) home(r *http.Request) string { return cmp.Or(h.config.PublicURL, h.visitedRoot(r)) }

// visitedRoot is the address by which the browser reached this server.
func (h *Handler) visitedRoot(r *http.Request) string {
	host := cmp.Or(r.Header.Get("X-Forwarded-Host"), r.Host)
	if public, err := url.Parse(h.config.PublicURL); err == nil && strings.EqualFold(public.Host, host) {
		return h.config.PublicURL
	}
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + host
	}
	return "http://" + host
}

// organizationAsTyped takes a name, a mention or the organization's address.
var organizationAsTyped = regexp.MustCompile(`^(?:@|(?:https?://[^/]+|[^/]+\.[^/]+)/(?:orgs/|organizations/)?)?(\w[\w-]*)(?:[/?].*)?$`)

// forward has the browser post the same form to the organization's page, so
// that the form needs no script.
func (h *Handler) forward(w http.ResponseWriter, r *http.Request, hosts github.Hosts, typed string) {
	match := organizationAsTyped.FindStringSubmatch(strings.TrimSpace(typed))
	if match == nil {
		h.showForm(w, r, http.StatusBadRequest, hosts, wording.Form{BadOrganization: cmp.Or(typed, " ")})
		return
	}
	http.Redirect(w, r, hosts.WebURL+"/organizations/"+match[1]+"/settings/apps/new?state="+h.stateFor(hosts), http.StatusTemporaryRedirect)
}

// finish takes the browser back from GitHub and leads it on to installation.
// A reload after any failure picks up where it stopped.
func (h *Handler) finish(w http.ResponseWriter, r *http.Request, hosts github.Hosts) {
	// A closed tab must not lose secrets that GitHub shows only once.
	failure, err := h.createAndStart(context.WithoutCancel(r.Context()), hosts, h.home(r), r.URL.Query().Get("code"))
	switch {
	case failure == wording.CodeExpired:
		wording.Stop{Failure: failure, Token: h.token}.Send(w, http.StatusBadRequest)
	case err != nil:
		wording.Stop{Failure: failure, Cause: err.Error(), File: h.config.CredentialsFile}.Send(w, http.StatusServiceUnavailable)
	default:
		h.done = true
		http.Redirect(w, r, installURL(h.created.URL), http.StatusSeeOther)
	}
}

func (h *Handler) createAndStart(ctx context.Context, hosts github.Hosts, home, code string) (wording.Failure, error) {
	if h.created == nil {
		registration, err := github.Register(ctx, hosts.V3URL, h.config.Transport, code)
		if errors.Is(err, github.ErrNotFound) {
			return wording.CodeExpired, err
		}
		if err != nil {
			return wording.NoAnswer, err
		}
		h.created = &Credentials{Registration: registration, Hosts: hosts, Home: home}
	}
	if err := h.created.save(h.config.CredentialsFile); err != nil {
		return wording.NotSaved, err
	}
	// GitHub may create a webhook without a secret, whose deliveries the server would refuse.
	if h.created.WebhookSecret == "" && HookURL(h.config.PublicURL) != "" {
		if err := h.setWebhookSecret(ctx); err != nil {
			return wording.NoAnswer, err
		}
		if err := h.created.save(h.config.CredentialsFile); err != nil {
			return wording.NotSaved, err
		}
	}
	if err := h.config.Start(*h.created); err != nil {
		return wording.NotStarted, err
	}
	return "", nil
}

func (h *Handler) setWebhookSecret(ctx context.Context) error {
	app, err := github.NewApp(github.Config{
		AppID: h.created.AppID, PrivateKey: []byte(h.created.PrivateKey),
		WebURL: h.created.WebURL, V3URL: h.created.V3URL, V4URL: h.created.V4URL, Transport: h.config.Transport,
	})
	if err != nil {
		return err
	}
	secret := rand.Text()
	if err := app.SetWebhookSecret(ctx, secret); err != nil {
		return err
	}
	h.created.WebhookSecret = secret
	return nil
}
