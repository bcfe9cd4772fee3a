// Package gatetest joins the real server to the sandbox GitHub for tests: signed
// webhooks in, check runs and comments out, on a clock that the test moves.
package gatetest

import (
	"crypto/rand"
	"crypto/rsa"
	"maps"
	"net/http"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/app/server"
	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/setup"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

// Check is the required check's name.
const Check = "approval-gate"

// Packet is a description with every section that the default contract asks for.
const Packet = `## Summary
Shorten the life of session tokens.

## Test plan
go test ./...

## Rollback plan
Revert this commit and deploy again.

## Alternatives
Leave the lifetime as it is.
`

// Codeowners gives the auth code to @acme/security and the rest to @acme/platform.
const Codeowners = "* @acme/platform\n/src/auth/ @acme/security\n"

// Key is an App's private key, made once because that is slow.
var Key = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// Options vary a World. All may be zero.
type Options struct {
	// Files are laid over the repository's approval.yml and CODEOWNERS; "" removes one.
	Files  sandbox.Files
	Quirks sandbox.Quirks
	// Database is an SQLite file or a PostgreSQL URL.
	Database string
}

// World is an organization with the App installed on its one repository.
type World struct {
	T      testing.TB
	Clock  *sandbox.Clock
	GitHub *sandbox.GitHub
	// Settings, and so the database, can be changed before a Restart.
	Settings config.Config
	DB       *store.DB
	Server   *server.Server
	// Log gets the server's log from the next Restart on.
	Log zerolog.Logger
	// Intercept, if set, wraps the server's calls to GitHub from the next Restart on.
	Intercept func(http.RoundTripper) http.RoundTripper

	Acme         *sandbox.Account
	Installation *sandbox.Installation
	Repo         *sandbox.Repository
	// Security and Platform own code. Author, Writer and Admin own none.
	Security, Platform           *sandbox.Team
	SecurityOwner, PlatformOwner *sandbox.Account
	Author, Writer, Admin        *sandbox.Account
}

// New returns a World whose server works only when told to Settle.
func New(t testing.TB, options Options) *World {
	t.Helper()
	w := &World{T: t, Clock: sandbox.NewClock(time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)), Log: zerolog.Nop()}
	if os.Getenv("APPROVAL_GATE_TEST_LOG") != "" {
		w.Log = zerolog.New(zerolog.NewTestWriter(t))
	}
	w.GitHub = sandbox.New(sandbox.Options{Key: Key(), Now: w.Clock.Now, Quirks: options.Quirks})
	w.populate(options)
	w.Restart()
	t.Cleanup(func() { _ = w.DB.Close() })
	w.Sweep()
	return w
}

// Settings are those of a server for the sandbox's App, less the database.
func Settings(gh *sandbox.GitHub) config.Config {
	app := gh.App()
	return config.Config{App: setup.Credentials{
		Registration: github.Registration{AppID: app.ID, PrivateKey: app.PrivateKey(), WebhookSecret: app.WebhookSecret},
		Hosts:        github.Hosts{WebURL: gh.URL(), V3URL: gh.RESTURL(), V4URL: gh.GraphQLURL()},
	}, SweepInterval: 1000 * 24 * time.Hour}
}

// populate creates the organization, and the settings of a server for it.
func (w *World) populate(options Options) {
	gh := w.GitHub
	files := sandbox.Files{"approval.yml": "version: 1\n", ".github/CODEOWNERS": Codeowners, "README.md": "# Shop\n"}
	maps.Copy(files, options.Files)
	maps.DeleteFunc(files, func(_, content string) bool { return content == "" })

	w.Acme = gh.Organization("acme")
	w.Repo = w.Acme.CreateRepository("shop", files)
	w.Author, w.Writer, w.Admin = gh.User("author"), gh.User("writer"), gh.User("admin")
	w.SecurityOwner, w.PlatformOwner = gh.User("security-owner"), gh.User("platform-owner")
	w.Security, w.Platform = w.Acme.CreateTeam("security", w.SecurityOwner), w.Acme.CreateTeam("platform", w.PlatformOwner)
	w.Repo.Grant(w.Author, sandbox.Write)
	w.Repo.Grant(w.Writer, sandbox.Write)
	w.Repo.Grant(w.Admin, sandbox.Admin)
	w.Repo.GrantTeam(w.Security, sandbox.Write)
	w.Repo.GrantTeam(w.Platform, sandbox.Write)
	w.Repo.Require("main", sandbox.RequiredCheck{Name: Check, AppID: gh.App().ID})
	w.Installation = w.Acme.Install()

	w.Settings = Settings(gh)
	if w.Settings.Database = options.Database; options.Database == "" {
		w.Settings.Database = storetest.MigratedSQLite(w.T)
	}
}

// Restart replaces the server with one that knows only what the database holds.
func (w *World) Restart() {
	w.T.Helper()
	if w.DB != nil {
		require.NoError(w.T, w.DB.Close())
		w.Clock.Advance(time.Second)
	}
	var err error
	w.DB, err = store.OpenScratch(w.T.Context(), w.Settings.Database)
	require.NoError(w.T, err)
	transport := sandbox.Transport(conformance.Wrap(w.T, w.GitHub))
	if w.Intercept != nil {
		transport = w.Intercept(transport)
	}
	w.Server, err = server.New(w.Settings, w.DB, server.Options{Now: w.Clock.Now, Log: w.Log, Transport: transport})
	require.NoError(w.T, err)
	w.GitHub.DeliverTo(w.Server)
}

// Settle does all the work that is due, then lets a second pass, so that what
// the test does next is later by GitHub's clock too.
func (w *World) Settle() {
	w.T.Helper()
	require.NoError(w.T, w.Server.Drain(w.T.Context()))
	w.Clock.Advance(time.Second)
}

// Wait lets time pass, and does the work that has become due.
func (w *World) Wait(d time.Duration) {
	w.T.Helper()
	w.Clock.Advance(d)
	w.Settle()
}

// Sweep runs a sweep, which otherwise never comes.
func (w *World) Sweep() {
	w.T.Helper()
	require.NoError(w.T, w.Server.Sweep(w.T.Context()))
	w.Settle()
}

// Open opens a pull request by the Author with a whole packet, and settles.
func (w *World) Open(edits ...sandbox.Edit) *sandbox.PullRequest {
	w.T.Helper()
	pull := w.Repo.Open(w.Author, sandbox.Proposal{Title: "A change", Body: Packet}, edits...)
	w.Settle()
	return pull
}

// Say comments on a pull request, and settles.
func (w *World) Say(pull *sandbox.PullRequest, who *sandbox.Account, body string) *sandbox.Comment {
	w.T.Helper()
	comment := pull.Comment(who, body)
	w.Settle()
	return comment
}
