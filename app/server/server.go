// Package server puts the App together: the routes, the workers behind them,
// and their starting and stopping.
package server

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/palantir/go-githubapp/githubapp"
	"github.com/rs/zerolog"
	"golang.org/x/sync/singleflight"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/intake"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/metrics"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/reconcile"
	"github.com/approval-gate/approval-gate/app/server/setup"
	"github.com/approval-gate/approval-gate/app/server/slack"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/web"
	"github.com/approval-gate/approval-gate/templates/pages"
)

const (
	hookPath   = githubapp.DefaultWebhookRoute
	probeLimit = 2 * time.Second
)

// GitHub allows an installation 100 calls at once, which three replicas share.
const (
	callsAlone  = 96
	callsShared = 32
)

// Options are what a program, rather than an operator, chooses. All may be zero.
type Options struct {
	Version string
	Log     zerolog.Logger
	Now     func() time.Time
	// Transport carries the calls to GitHub.
	Transport http.RoundTripper
	// Nav are more links for the top of each page.
	Nav []pages.Link
}

// Server is the App. It takes webhooks at once, and works on them in Run or Drain.
type Server struct {
	http.Handler

	db      *store.DB
	now     func() time.Time
	queue   *queue.Queue
	metrics *metrics.Metrics
	guide   *setup.Guide
	// missed is set while a sweep is still needed for webhooks that were not stored.
	missed atomic.Bool
	probes singleflight.Group
}

// New returns the server for an App that exists, on an open database.
func New(settings config.Config, db *store.DB, options Options) (*Server, error) {
	s := &Server{db: db, now: options.Now}
	if s.now == nil {
		s.now = time.Now
	}
	s.metrics = metrics.New(db, s.now)

	client := settings.GitHub()
	client.Transport, client.Now, client.OnBudget, client.MaxConcurrent = options.Transport, s.now, s.metrics.Budget, callsAlone
	if db.Shared {
		client.MaxConcurrent = callsShared
	}
	app, err := github.NewApp(client)
	if err != nil {
		return nil, err
	}
	s.guide = &setup.Guide{DB: db, App: app, Now: s.now, Log: options.Log}
	s.queue = queue.New(queue.Config{
		DB: db, Handlers: s.handlers(settings, options, app), SweepInterval: settings.Sweep(), Now: s.now, Log: options.Log, OnTry: s.metrics.Tried,
	})
	site, err := web.New(web.Config{
		DB: db, PublicURL: settings.PagesURL(), WebURL: settings.App.WebURL, V3URL: settings.App.V3URL,
		ClientID: settings.App.ClientID, ClientSecret: settings.App.ClientSecret,
		Now: s.now, Transport: options.Transport, Logger: options.Log, Nav: options.Nav, Notice: s.guide.Notice,
	})
	if err != nil {
		return nil, err
	}

	routes := http.NewServeMux()
	routes.Handle("/", site)
	routes.Handle("GET "+setup.Path, s.guide)
	routes.Handle("GET "+setup.Path+"/", s.guide)
	routes.HandleFunc("GET /healthz", alive)
	routes.HandleFunc("GET /readyz", s.ready)
	routes.Handle("POST "+hookPath, s.metrics.CountWebhooks(intake.New(intake.Config{
		DB: db, AppID: settings.App.AppID, Secret: settings.App.WebhookSecret,
		OnBurst: s.queue.YieldToWebhooks, OnMiss: func() { s.missed.Store(true) }, Now: s.now, Log: options.Log,
	})))
	s.Handler = routes
	return s, nil
}

func (s *Server) handlers(settings config.Config, options Options, app *github.App) map[store.Kind]queue.Handler {
	handlers := reconcile.Handlers(reconcile.Config{
		DB: s.db, App: app, Now: s.now, WebURL: settings.App.WebURL, PagesURL: settings.PagesURL(),
		Version: options.Version, SweepInterval: settings.Sweep(), OnPublish: s.metrics.Published,
		Reviewer: reviewer.New(settings.Reviewer), OnReply: s.metrics.Replied,
	})
	if settings.SlackToken != "" {
		handlers[store.KindSlack] = slack.New(slack.Config{
			DB: s.db, Token: settings.SlackToken, APIURL: settings.SlackAPIURL, WebURL: settings.App.WebURL, PublicURL: settings.PagesURL(),
			Now: s.now, Logger: options.Log,
		}).Handle
	}
	return handlers
}

// Run sweeps, then works in the background until ctx ends and what is under way has finished.
func (s *Server) Run(ctx context.Context) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.missed.Store(s.Sweep(ctx) != nil)
	background.Go(func() { s.sweepAfterMisses(ctx) })
	background.Go(func() {
		s.guide.Announce(ctx)
		if err := ledger.Recount(ctx, s.db); err != nil && ctx.Err() == nil {
			s.queue.Log.Error().Err(err).Msg("the report's counts were not brought up to date; the next start resumes")
		}
	})
	return s.queue.Run(ctx)
}

// sweepAfterMisses sweeps as soon as the database is back, rather than when the next sweep is due.
func (s *Server) sweepAfterMisses(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
		if s.missed.Swap(false) && (s.probe(ctx) != nil || s.Sweep(ctx) != nil) {
			s.missed.Store(true)
		}
	}
}

// Sweep makes a sweep due now.
func (s *Server) Sweep(ctx context.Context) error { return s.queue.Sweep(ctx) }

// Drain does, in the caller's goroutine, all the work that is due. It stands in
// for Run where time is simulated.
func (s *Server) Drain(ctx context.Context) error { return s.queue.Drain(ctx) }

// Metrics serves the metrics, which belong on an address of their own.
func (s *Server) Metrics() http.Handler { return s.metrics }

func alive(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) }

// probe tries a write, because a full disk still answers reads. Callers at the same time share one.
func (s *Server) probe(ctx context.Context) error {
	_, err, _ := s.probes.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeLimit)
		defer cancel()
		return nil, s.db.WriteFirst(ctx, func(tx *store.Tx) error { return tx.Probe(ctx) })
	})
	return err
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	if err := s.probe(r.Context()); err != nil {
		s.queue.Log.Error().Err(err).Msg("not ready")
		http.Error(w, "The database does not take writes.", http.StatusServiceUnavailable)
		return
	}
	alive(w, r)
}
