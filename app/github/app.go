package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	gh "github.com/google/go-github/v62/github"
	"github.com/palantir/go-githubapp/githubapp"
	"golang.org/x/sync/singleflight"
)

// defaultMaxConcurrent keeps three replicas under GitHub's limit of 100, and
// still reads all 30 pages of a pull request's files in one round.
const defaultMaxConcurrent = 33

const (
	userAgent         = "approval-gate"
	credentialsAdvice = "check the App's id, its private key and this machine's clock"
)

// Config says which App this is and where its GitHub is.
type Config struct {
	AppID      int64
	PrivateKey []byte
	// WebURL, V3URL and V4URL are the roots of the pages, of REST and of GraphQL.
	WebURL, V3URL, V4URL string
	// MaxConcurrent caps the calls under way for one installation.
	MaxConcurrent int
	// Transport, Now and OnBudget are optional.
	Transport http.RoundTripper
	Now       func() time.Time
	// OnBudget is told what is left of a budget after each call. It must not block.
	OnBudget func(installation int64, resource string, remaining int)
}

// App is the GitHub App. It is safe for concurrent use, as are its clients.
type App struct {
	config  Config
	api     *API
	creator githubapp.ClientCreator
	rest    caller

	identity   atomic.Pointer[Identity]
	identities singleflight.Group
	trees      *treeCache

	mu            sync.Mutex
	installations map[int64]*InstallationClient
}

// NewApp checks the configuration. It makes no call.
func NewApp(config Config) (*App, error) {
	config.MaxConcurrent = cmp.Or(config.MaxConcurrent, defaultMaxConcurrent)
	if config.Transport == nil {
		config.Transport = pooledTransport(config.MaxConcurrent)
	}
	api, err := NewAPI(config.V3URL, config.Transport, config.Now)
	if err != nil {
		return nil, fmt.Errorf("the REST API's address: %w", err)
	}
	graphQLURL, err := parseRoot(config.V4URL)
	if err != nil {
		return nil, fmt.Errorf("the GraphQL API's address: %w", err)
	}
	config.V4URL = graphQLURL.String()

	app := &App{config: config, api: api, installations: map[int64]*InstallationClient{}, trees: newTreeCache()}
	app.creator = githubapp.NewClientCreator(api.root.String(), config.V4URL, config.AppID, config.PrivateKey,
		githubapp.WithTransport(config.Transport))
	if _, err := app.creator.NewAppClient(); err != nil {
		return nil, fmt.Errorf("the App's private key: %w", err)
	}
	app.rest = app.newCaller(newLimits(api.now), app.creator.NewAppClient)
	return app, nil
}

func (a *App) newCaller(limits *limits, signIn func() (*gh.Client, error)) caller {
	return newCaller(a.api.root, &transport{graphQLURL: a.config.V4URL, limits: limits, slots: make(chan struct{}, a.config.MaxConcurrent), signIn: signIn})
}

// Identity is the App as GitHub has it registered.
type Identity struct {
	ID          int64                `json:"id"`
	Slug        string               `json:"slug"`
	URL         string               `json:"html_url"`
	CreatedAt   time.Time            `json:"created_at"`
	Permissions map[Permission]Level `json:"permissions"`
	Events      []Event              `json:"events"`
}

// Identity asks GitHub who the App is, once.
func (a *App) Identity(ctx context.Context) (Identity, error) {
	if known := a.identity.Load(); known != nil {
		return *known, nil
	}
	// The read is shared, so one caller's cancellation must not fail the others.
	shared := a.identities.DoChan("", func() (any, error) {
		return nil, panicAsError(func() error { return a.readIdentity(context.WithoutCancel(ctx)) })
	})
	select {
	case result := <-shared:
		if result.Err != nil {
			return Identity{}, result.Err
		}
		return *a.identity.Load(), nil
	case <-ctx.Done():
		return Identity{}, ctx.Err()
	}
}

func (a *App) readIdentity(ctx context.Context) error {
	identity, err := get[Identity](ctx, a.rest, "app")
	switch {
	case hasStatus(err, http.StatusUnauthorized, http.StatusNotFound):
		return fmt.Errorf("GitHub does not accept App %d (%s): %s", a.config.AppID, credentialsAdvice, err.Error())
	case err != nil:
		return fmt.Errorf("read the App's registration: %w", err)
	case identity.Slug == "":
		return incomplete("the App's slug")
	}
	identity.URL = cmp.Or(identity.URL, strings.TrimRight(a.config.WebURL, "/")+"/apps/"+identity.Slug)
	a.identity.Store(&identity)
	return nil
}

// Installation is the App's installation on one account.
type Installation struct {
	ID int64
	// SettingsURL is the page on which the account changes it.
	SettingsURL string    `json:"html_url"`
	TargetType  string    `json:"target_type"`
	CreatedAt   time.Time `json:"created_at"`
	SuspendedAt *string   `json:"suspended_at"`
	// Permissions are those that the account has accepted.
	Permissions map[Permission]Level
}

// Suspended reports whether the account has suspended the installation.
func (i Installation) Suspended() bool { return i.SuspendedAt != nil }

// OnOrganization reports whether the account is an organization.
func (i Installation) OnOrganization() bool { return i.TargetType == "Organization" }

// Installations lists the App's installations.
func (a *App) Installations(ctx context.Context) ([]Installation, error) {
	found, err := list[Installation](ctx, a.rest, "app/installations")
	return found, wrap("list installations", err)
}

// InstallationOn finds the installation that covers a repository, or returns ErrNotFound.
func (a *App) InstallationOn(ctx context.Context, owner, name string) (Installation, error) {
	found, err := get[Installation](ctx, a.rest, Repo{Owner: owner, Name: name}.path()+"/installation")
	return found, wrap("find the installation on "+owner+"/"+name, markNotFound(err))
}

// Installation returns the client that holds an installation's token and limits.
func (a *App) Installation(id int64) *InstallationClient {
	a.mu.Lock()
	defer a.mu.Unlock()
	if known, ok := a.installations[id]; ok {
		return known
	}
	limits := newLimits(a.api.now)
	if a.config.OnBudget != nil {
		limits.onBudget = func(resource string, remaining int) { a.config.OnBudget(id, resource, remaining) }
	}
	rest := a.newCaller(limits, func() (*gh.Client, error) { return a.creator.NewInstallationClient(id) })
	a.installations[id] = &InstallationClient{app: a, id: id, limits: limits, rest: rest, listing: map[string]listedPage{}, renamed: map[Repo]Repo{}}
	return a.installations[id]
}

// Repository returns a client for one repository. It is cheap.
func (a *App) Repository(repo Repo) *Client {
	client := &Client{installation: a.Installation(repo.InstallationID), given: repo}
	client.rest = a.api.inRepository(client.installation.rest, client.repo)
	return client
}
