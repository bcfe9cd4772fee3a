package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/setup"
	"github.com/approval-gate/approval-gate/app/server/store"
)

const shutdownLimit = 10 * time.Second

// Serve runs the App on its addresses until ctx ends. With no App yet, it
// prints the link that creates one, and starts gating once that is done.
func Serve(ctx context.Context, settings config.Config, options Options, out io.Writer) error {
	db, err := store.Open(ctx, settings.Database)
	if err != nil {
		return fmt.Errorf("APPROVAL_GATE_DATABASE: %w", err)
	}
	defer func() { _ = db.Close() }()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Addr)
	if err != nil {
		return fmt.Errorf("APPROVAL_GATE_ADDR: %w", err)
	}
	defer func() { _ = listener.Close() }()

	group, ctx := errgroup.WithContext(ctx)
	front := &front{}
	start := func(app setup.Credentials) error {
		settings.App = app
		server, err := New(settings, db, options)
		if err != nil {
			return err
		}
		front.server.Store(server)
		group.Go(func() error { return server.Run(ctx) })
		return nil
	}
	if settings.MetricsAddr != "" {
		metrics, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.MetricsAddr)
		if err != nil {
			return fmt.Errorf("APPROVAL_GATE_METRICS_ADDR: %w", err)
		}
		defer func() { _ = metrics.Close() }()
		group.Go(func() error { return serveUntil(ctx, metrics, http.HandlerFunc(front.serveMetrics)) })
	}
	if settings.App.AppID != 0 {
		err = start(settings.App)
	} else if front.setup, err = setup.New(setup.Config{
		PublicURL: settings.PublicURL, Hosts: settings.App.Hosts, CredentialsFile: settings.CredentialsFile,
		Transport: options.Transport, Start: start,
	}); err == nil {
		_, err = fmt.Fprintf(out, "There is no GitHub App yet. Open this link to create one:\n\n  %s\n\n", front.setup.Link(root(settings, listener)))
	}
	if err != nil {
		return err
	}
	options.Log.Info().Str("address", listener.Addr().String()).Str("version", options.Version).Msg("listening")
	group.Go(func() error { return serveUntil(ctx, listener, front) })
	return group.Wait()
}

// root is where the operator's browser reaches the server.
func root(settings config.Config, listener net.Listener) string {
	if settings.PublicURL != "" {
		return settings.PublicURL
	}
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// front hands requests to the setup pages until there is a server.
type front struct {
	server atomic.Pointer[Server]
	setup  *setup.Handler
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch server := f.server.Load(); {
	case server != nil:
		server.ServeHTTP(w, r)
	case r.URL.Path == "/healthz" || r.URL.Path == "/readyz":
		alive(w, r) // or a load balancer would keep the operator from the setup page
	case r.URL.Path == "/" || r.Method == http.MethodPost && r.URL.Path == hookPath:
		http.Error(w, "There is no GitHub App yet. Open the link that the server printed when it started.", http.StatusServiceUnavailable)
	default:
		f.setup.ServeHTTP(w, r)
	}
}

func (f *front) serveMetrics(w http.ResponseWriter, r *http.Request) {
	if server := f.server.Load(); server != nil {
		server.Metrics().ServeHTTP(w, r)
	}
}

func serveUntil(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	stopped := make(chan struct{})
	context.AfterFunc(ctx, func() {
		defer close(stopped)
		limit, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownLimit)
		defer cancel()
		if server.Shutdown(limit) != nil {
			_ = server.Close()
		}
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	<-stopped
	return nil
}
