// Package demo runs the real server against the sandbox GitHub, and plays a
// story on it: on a page, one click a step, or in the terminal.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/palantir/go-githubapp/githubapp"
	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server"
	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/setup"
	"github.com/approval-gate/approval-gate/app/server/store"
	content "github.com/approval-gate/approval-gate/templates/demo"
	"github.com/approval-gate/approval-gate/templates/pages"
)

// Options say where and how the demo runs.
type Options struct {
	Addr    string // to listen on
	History bool   // play a month of pull requests first, for the product's pages
	Version string
	Log     zerolog.Logger
}

// Demo is a running demo.
type Demo struct {
	url    string
	clock  clock
	github *sandbox.GitHub
	db     *store.DB
	server *server.Server

	// mu lets one visitor's action finish before the next begins.
	mu    sync.Mutex
	story story
	// seen is how long each timeline was before the last action.
	seen map[*sandbox.PullRequest]int
}

// Run starts a demo and hands it to use. When that returns, everything is stopped and deleted.
func Run(ctx context.Context, options Options, use func(context.Context, *Demo) error) (err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Addr)
	if err != nil {
		return fmt.Errorf("start the demo: %w", err)
	}
	defer func() { _ = listener.Close() }()
	directory, err := os.MkdirTemp("", "approval-gate-demo-")
	if err != nil {
		return fmt.Errorf("make the demo's temporary directory: %w", err)
	}
	defer func() { _ = os.RemoveAll(directory) }()
	db, err := store.Open(ctx, filepath.Join(directory, "demo.db"))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()

	host := strings.NewReplacer("[::]", "localhost", "0.0.0.0", "localhost").Replace(listener.Addr().String())
	d := &Demo{url: "http://" + host, db: db, seen: map[*sandbox.PullRequest]int{}}
	if err := d.assemble(options); err != nil {
		return err
	}
	front := &http.Server{Handler: d.routes(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = front.Serve(listener) }() // It ends only when closed.
	defer func() { _ = front.Close() }()

	ctx, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	d.mu.Lock() // The address can be given out at once: a visitor's first page waits for the history.
	go func() {
		var err error
		if options.History {
			err = d.playHistory(ctx)
		}
		d.mu.Unlock()
		if err == nil {
			err = d.server.Run(ctx)
		} else if ctx.Err() != nil {
			err = nil // stopped early, not broken
		}
		stop()
		stopped <- err
	}()
	defer func() {
		stop()
		err = errors.Join(err, <-stopped)
	}()
	return use(ctx, d)
}

// assemble configures the server as an operator would, with the sandbox for GitHub.
func (d *Demo) assemble(options Options) error {
	text, err := content.Load()
	if err != nil {
		return err
	}
	d.github = sandbox.New(sandbox.Options{URL: d.url, Now: d.clock.now})
	d.story = story{organization: newOrganization(d.github, text)}
	d.story.acme.Install()
	d.github.DeliverToURL(d.url + githubapp.DefaultWebhookRoute)

	app := d.github.App()
	d.server, err = server.New(config.Config{PublicURL: d.url, App: setup.Credentials{
		Hosts: github.Hosts{WebURL: d.url, V3URL: d.github.RESTURL(), V4URL: d.github.GraphQLURL()},
		Registration: github.Registration{
			AppID: app.ID, PrivateKey: app.PrivateKey(), WebhookSecret: app.WebhookSecret, ClientID: app.ClientID, ClientSecret: app.ClientSecret,
		},
	}}, d.db, server.Options{Version: options.Version, Log: options.Log, Now: d.clock.now, Nav: []pages.Link{content.HomeLink()}})
	return err
}

// URL returns the address of the demo's page.
func (d *Demo) URL() string { return d.url + content.HomeLink().URL }

// Host says where the page is, and leaves it to visitors until ctx ends.
func (d *Demo) Host(ctx context.Context, out io.Writer) error {
	if _, err := fmt.Fprint(out, strings.Replace(d.story.text.Ready, "{url}", d.URL(), 1)); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// markSeen notes how long each timeline is, before an action adds to it.
func (d *Demo) markSeen() {
	for pull := range d.story.actions {
		d.seen[pull] = len(d.story.timeline(pull))
	}
}

// settle waits until the server has dealt with all that was done on GitHub.
func (d *Demo) settle(ctx context.Context) error {
	const timeout, interval = 3 * time.Minute, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		backlog, err := d.db.Backlog(ctx, d.clock.now())
		if err != nil {
			return fmt.Errorf("wait for the server: %w", err)
		}
		if backlog.Count == 0 {
			return nil
		}
		time.Sleep(interval)
	}
}

// clock is the wall clock, set back while the history is played.
type clock struct{ offset atomic.Int64 }

func (c *clock) now() time.Time           { return time.Now().Add(time.Duration(c.offset.Load())) }
func (c *clock) setBack(by time.Duration) { c.offset.Store(-int64(by)) }
func (c *clock) advance(by time.Duration) { c.offset.Add(int64(by)) }
