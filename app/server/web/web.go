// Package web serves the pages: sign-in, inbox, decisions and their answers, audit and report.
// A person sees only the repositories that GitHub says they can read.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/oauth2"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/pages"
	"github.com/approval-gate/approval-gate/templates/site"
)

// CallbackPath is where GitHub sends a person who has signed in.
const CallbackPath = "/auth/callback"

const (
	gitHubTimeout = 12 * time.Second
	maxFormBytes  = 256 << 10
)

// Config is what the pages need. Without PublicURL, ClientID and ClientSecret
// they are off, and every address says so.
type Config struct {
	DB *store.DB
	// PublicURL is where browsers reach the handler's root.
	PublicURL string
	// WebURL and V3URL are GitHub's site and its REST API.
	WebURL, V3URL          string
	ClientID, ClientSecret string

	// The rest are optional.
	Now       func() time.Time
	Transport http.RoundTripper
	Logger    zerolog.Logger
	// Nav are more links for the top of each page.
	Nav []pages.Link
	// Notice returns what every page says first, such as the next set-up step, or nothing.
	Notice func(context.Context) template.HTML
}

type server struct {
	Config

	public *url.URL
	pages  pages.Set
	ledger ledger.Reader
	oauth  oauth2.Config
	api    *github.API
}

// New returns the handler of every page.
func New(config Config) (http.Handler, error) {
	s := &server{Config: config, ledger: ledger.Reader{DB: config.DB.Reader}}
	s.PublicURL, s.WebURL = strings.TrimRight(s.PublicURL, "/"), strings.TrimRight(s.WebURL, "/")
	if s.Now == nil {
		s.Now = time.Now
	}
	var err error
	if s.public, err = url.Parse(s.PublicURL); err != nil {
		return nil, fmt.Errorf("the public URL: %w", err)
	}
	if s.api, err = github.NewAPI(s.V3URL, s.Transport, s.Now); err != nil {
		return nil, err
	}
	s.pages = site.Parse(s.public.Path, s.WebURL, s.Now)
	if s.PublicURL == "" || s.ClientID == "" || s.ClientSecret == "" {
		return s.open(func(*visit) error { return problem{http.StatusNotFound, site.PagesOff} }), nil
	}
	s.oauth = oauth2.Config{
		ClientID: s.ClientID, ClientSecret: s.ClientSecret, RedirectURL: s.PublicURL + CallbackPath,
		Endpoint: oauth2.Endpoint{
			AuthURL: s.WebURL + "/login/oauth/authorize", TokenURL: s.WebURL + "/login/oauth/access_token",
			AuthStyle: oauth2.AuthStyleInParams,
		},
	}
	return s.routes(), nil
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", s.open(func(*visit) error { return errNotFound }))
	mux.Handle("GET /auth/signin", s.open((*visit).startSignIn))
	mux.Handle("GET "+CallbackPath, s.open((*visit).finishSignIn))
	mux.Handle("POST /auth/signout", s.open((*visit).signOut))
	mux.Handle("GET /{$}", s.private((*visit).inbox))

	const byName, byID = "/r/{owner}/{name}", "/repositories/{repository}"
	for _, repository := range []string{byName, byID} {
		mux.Handle("GET "+repository, s.private((*visit).queue))
		mux.Handle("GET "+repository+"/decisions/{id}", s.private((*visit).decision))
		mux.Handle("POST "+repository+"/decisions/{id}/answer", s.private((*visit).answer))
		mux.Handle("POST "+repository+"/decisions/{id}/confirm", s.private((*visit).confirmApproval))
		mux.Handle("GET "+repository+"/pull/{number}", s.private((*visit).goToOwnDecision))
		mux.Handle("GET "+repository+"/pull/{number}/confirm", s.private((*visit).confirmCommands))
		mux.Handle("POST "+repository+"/pull/{number}/confirm", s.private((*visit).confirmCommands))
	}
	for _, scope := range []string{"", byName, byID} {
		mux.Handle("GET "+scope+"/audit", s.private((*visit).audit))
		mux.Handle("GET "+scope+"/audit/export", s.private((*visit).export))
		mux.Handle("GET "+scope+"/report", s.private((*visit).report))
	}
	return http.MaxBytesHandler(mux, maxFormBytes)
}

// visit is one request being answered.
type visit struct {
	*server

	w http.ResponseWriter
	r *http.Request
	// key and session are zero until the visitor is known.
	key     sessionKey
	session store.Session
	// afterSignIn is the page that a sign-in under way leads to.
	afterSignIn string
}

// me is the signed-in person.
func (v *visit) me() pr.Person { return v.session.Access.Person }

// open serves a page to anyone.
func (s *server) open(page func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		v := &visit{server: s, w: w, r: r}
		if err := page(v); err != nil {
			v.fail(err)
		}
	})
}

// private serves a page to a signed-in person, whose access is up to date.
func (s *server) private(page func(*visit) error) http.Handler {
	return s.open(func(v *visit) error {
		err := v.identify()
		if err == nil {
			err = v.refreshAccess(accessLife)
		}
		if err == nil {
			err = page(v)
		}
		if errors.Is(err, errSignedOut) {
			return v.askToSignIn()
		}
		return err
	})
}

func (v *visit) render(status int, name, title string, data any) error {
	// A filter sent after the session has ended is redirected to GitHub.
	frame := pages.Frame{Title: title, Root: v.public.Path, FormTargets: []string{v.WebURL}}
	if login := v.me().Login; login != "" {
		frame.Login, frame.CSRF, frame.Nav = login, v.key.formToken(), site.Nav(v.public.Path, name)
	}
	frame.Nav = append(frame.Nav, v.Nav...)
	if v.Notice != nil {
		frame.Notice = v.Notice(v.r.Context())
	}
	return v.pages.Send(v.w, status, name, frame, data)
}

// redirect leads to a path of these pages, and so never to another site.
func (v *visit) redirect(path string) {
	http.Redirect(v.w, v.r, v.PublicURL+cmp.Or(path, "/"), http.StatusSeeOther)
}
