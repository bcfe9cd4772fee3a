// Package server puts the App together: the routes, the workers behind them,
// and their starting and stopping.
package server

import (
	"context"
	"net/http"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/config"
	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/intake"
	"github.com/approval-gate/approval-gate/app/metrics"
	"github.com/approval-gate/approval-gate/app/queue"
	"github.com/approval-gate/approval-gate/app/reconcile"
	"github.com/approval-gate/approval-gate/app/slack"
	"github.com/approval-gate/approval-gate/app/store"
	"github.com/approval-gate/approval-gate/app/web"
	"github.com/approval-gate/approval-gate/templates/pages"
)

const hookPath = "/api/github/hook"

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
	worker  *queue.Worker
	queue   *queue.Queue
	metrics *metrics.Metrics
}

// New returns the server for an App that exists, on an open database.
func New(settings config.Config, db *store.DB, options Options) (*Server, error) {
	s := &Server{db: db, now: options.Now}
	if s.now == nil {
		s.now = time.Now
	}
	s.metrics = metrics.New(db, s.now)

	handlers, err := s.handlers(settings, options)
	if err != nil {
		return nil, err
	}
	s.worker = &queue.Worker{DB: db, Handlers: handlers, Now: s.now, Log: options.Log, OnTry: s.metrics.Tried}
	if s.queue, err = queue.New(s.worker); err != nil {
		return nil, err
	}
	site, err := web.New(web.Config{
		DB: db, PublicURL: settings.PublicURL, WebURL: settings.App.WebURL, V3URL: settings.App.V3URL,
		ClientID: settings.App.ClientID, ClientSecret: settings.App.ClientSecret,
		Now: s.now, Transport: options.Transport, Logger: options.Log, Nav: options.Nav,
	})
	if err != nil {
		return nil, err
	}

	routes := http.NewServeMux()
	routes.Handle("/", site)
	routes.HandleFunc("GET /healthz", alive)
	routes.HandleFunc("GET /readyz", s.ready)
	routes.Handle("POST "+hookPath, s.metrics.CountWebhooks(intake.New(intake.Config{
		DB: db, AppID: settings.App.AppID, Secret: settings.App.WebhookSecret, Enqueue: s.queue.Enqueue,
		Now: s.now, Log: options.Log,
	})))
	s.Handler = routes
	return s, nil
}

func (s *Server) handlers(settings config.Config, options Options) (map[store.Kind]queue.Handler, error) {
	client := settings.GitHub()
	client.Transport, client.Now, client.OnBudget, client.MaxConcurrent = options.Transport, s.now, s.metrics.Budget, callsAlone
	if s.db.Shared {
		client.MaxConcurrent = callsShared
	}
	app, err := github.NewApp(client)
	if err != nil {
		return nil, err
	}
	pagesURL := ""
	if settings.App.ClientID != "" {
		pagesURL = settings.PublicURL
	}
	handlers := reconcile.Handlers(reconcile.Config{
		DB: s.db, App: app, Now: s.now, WebURL: settings.App.WebURL, PagesURL: pagesURL,
		Version: options.Version, SweepInterval: settings.Sweep(), OnPublish: s.metrics.Published,
	})
	if settings.SlackToken != "" {
		handlers[store.KindSlack] = slack.New(slack.Config{
			DB: s.db, Token: settings.SlackToken, APIURL: settings.SlackAPIURL, WebURL: settings.App.WebURL, PublicURL: pagesURL, Now: s.now,
		}).Handle
	}
	return handlers, nil
}

// Run sweeps, then works in the background until ctx ends and what is under way has finished.
func (s *Server) Run(ctx context.Context) error {
	if err := s.Sweep(ctx); err != nil && ctx.Err() == nil {
		return err
	}
	return s.queue.Run(ctx)
}

// Sweep makes a sweep due now.
func (s *Server) Sweep(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return tx.Wake(ctx, store.Cause{At: s.now()}, store.Key{Kind: store.KindSweep})
	})
}

// Drain does, in the caller's goroutine, all the work that is due. It stands in
// for Run where time is simulated.
func (s *Server) Drain(ctx context.Context) error { return s.worker.Drain(ctx) }

// Metrics serves the metrics, which belong on an address of their own.
func (s *Server) Metrics() http.Handler { return s.metrics.Handler() }

func alive(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) }

// ready tries a write, because a full disk still answers reads.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if err := s.db.WriteFirst(ctx, func(tx *store.Tx) error { return tx.Probe(ctx) }); err != nil {
		s.worker.Log.Error().Err(err).Msg("not ready")
		http.Error(w, "The database does not take writes.", http.StatusServiceUnavailable)
		return
	}
	alive(w, r)
}
