package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// Options configure a sandbox. The zero value works.
type Options struct {
	// Key is the App's private key. Without one a key is generated, which is slow.
	Key *rsa.PrivateKey
	// Now is the clock behind every timestamp. Tokens and JWTs go by the wall
	// clock instead, as the libraries that make them do.
	Now func() time.Time
	// URL is where the sandbox will be served, if not by Listen or Transport.
	URL string
	// Permissions and Events are what the App asked for. They default to what the gate needs.
	Permissions []Permission
	Events      []string
	Quirks      Quirks
}

// Quirks switch behaviour that GitHub does not document to its other plausible form.
type Quirks struct {
	QueueRefNamesHead   bool // a merge group's ref ends in the pull request's head, not the group's parent
	LatestRunByStart    bool // among runs of one name the last started decides, not the last created
	TypeChangeIsTwo     bool // a file that becomes a symlink is a removal and an addition, not "changed"
	ChangedFilesCapped  bool // changed_files stops at 3,000 like the list
	NoActivity          bool // the activity API has nothing to tell yet
	WebhooksOmitApp     bool // performed_via_github_app is null in webhooks
	NoOwnEvents         bool // the App hears nothing of its own writes
	StrangersNotFound   bool // asking for a stranger's permission is a 404, not "none"
	ReviewsKeepCommit   bool // an approving review's commit_id does not follow Update branch
	LargeIDs            bool // not only comments have ids past 32 bits, and a comment's databaseId is an error
	NoRoutesByID        bool // nothing is served below /repositories/{id}
	PatchLineLimit      int  // changed lines past which a file has no patch; 2,000 if zero
	PatchesPerDiffLimit int  // files after this many have no patch and counts of 0; no limit if zero
	TreeEntryLimit      int  // entries at which a recursive tree is truncated; 100,000 if zero
}

// GitHub is the sandbox. It is an [net/http.Handler].
type GitHub struct {
	clock  func() time.Time
	quirks Quirks

	mu      sync.Mutex
	changed chan struct{} // closed at the next change; nil while nobody waits
	url     string
	lastID  int64

	app           *App
	otherApps     map[string]*App
	accounts      map[string]*Account    // by lower-case login
	repositories  map[string]*Repository // by lower-case full name, former names included
	installations []*Installation
	byID          map[string]*Repository // by decimal id
	comments      map[string]*Comment    // by node id
	tokens        map[string]*credential
	codes         map[string]oauthCode
	manifests     map[string]manifest
	checkRuns     []*CheckRun
	queries       *lru.Cache[string, *ast.QueryDocument]

	hooks   webhooks
	traffic traffic
}

// New returns an empty GitHub on which one App is registered.
func New(options Options) *GitHub {
	g := &GitHub{
		clock:        choose(options.Now == nil, time.Now, options.Now),
		quirks:       options.Quirks,
		url:          cmp.Or(options.URL, "http://127.0.0.1"),
		lastID:       choose[int64](options.Quirks.LargeIDs, 1<<33, 1000),
		otherApps:    map[string]*App{},
		accounts:     map[string]*Account{},
		repositories: map[string]*Repository{},
		byID:         map[string]*Repository{},
		comments:     map[string]*Comment{},
		tokens:       map[string]*credential{},
		codes:        map[string]oauthCode{},
		manifests:    map[string]manifest{},
		queries:      must(lru.New[string, *ast.QueryDocument](64)),
		traffic:      traffic{used: map[Permission]bool{}},
	}
	g.quirks.PatchLineLimit = cmp.Or(g.quirks.PatchLineLimit, 2000)
	g.quirks.TreeEntryLimit = cmp.Or(g.quirks.TreeEntryLimit, 100_000)
	if options.Key == nil {
		options.Key = must(rsa.GenerateKey(rand.Reader, 2048))
	}
	if options.Permissions == nil {
		options.Permissions = []Permission{actionsRead, checksWrite, pullsWrite, issuesRead, contentsRead, metadataRead, membersRead, queuesRead, statusesWrite}
	}
	g.app = g.newApp("approval-gate")
	g.app.key, g.app.permissions, g.app.events = options.Key, options.Permissions, options.Events
	g.app.WebhookSecret, g.app.ClientID, g.app.ClientSecret = rand.Text(), "Iv1."+rand.Text(), rand.Text()
	return g
}

// App is a GitHub App: the one under test, or another such as a CI service.
type App struct {
	ID            int64
	Slug          string
	Bot           *Account
	WebhookSecret string
	ClientID      string
	ClientSecret  string

	key         *rsa.PrivateKey
	permissions []Permission
	events      []string // nil subscribes to everything the permissions allow
	callbacks   []string // empty accepts any redirect_uri
	setupURL    string
}

// PrivateKey returns the App's key as GitHub hands it out.
func (a *App) PrivateKey() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(a.key)}))
}

// App returns the App under test.
func (g *GitHub) App() *App {
	defer g.lock()()
	return g.app
}

// OtherApp returns the third party's App with that slug, registering it if need be.
func (g *GitHub) OtherApp(slug string) *App {
	defer g.lock()()
	return g.otherApp(slug)
}

func (g *GitHub) otherApp(slug string) *App {
	if g.otherApps[slug] == nil {
		g.otherApps[slug] = g.newApp(slug)
	}
	return g.otherApps[slug]
}

func (g *GitHub) newApp(slug string) *App {
	return &App{ID: g.nextID(), Slug: slug, Bot: g.account(slug+"[bot]", botAccount)}
}

// WaitFor returns once the condition holds, trying it again after every action and API call.
func (g *GitHub) WaitFor(ctx context.Context, condition func() bool) error {
	for {
		g.mu.Lock()
		if g.changed == nil {
			g.changed = make(chan struct{})
		}
		changed := g.changed
		g.mu.Unlock()
		if condition() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("wait for the sandbox: %w", ctx.Err())
		}
	}
}

// lock guards something nobody waits for: defer g.lock()().
func (g *GitHub) lock() (unlock func()) {
	g.mu.Lock()
	return g.mu.Unlock
}

// act guards a change. Its end wakes waiters and sends the webhooks the change raised.
func (g *GitHub) act() (end func()) {
	g.mu.Lock()
	return func() {
		raised := g.hooks.raised
		g.hooks.raised = nil
		if g.hooks.holding {
			g.hooks.held, raised = append(g.hooks.held, raised...), nil
		}
		if g.changed != nil {
			close(g.changed)
			g.changed = nil
		}
		g.mu.Unlock()
		for _, delivery := range raised {
			delivery.Send()
		}
	}
}

func (g *GitHub) now() time.Time { return g.clock().UTC().Truncate(time.Second) }

func (g *GitHub) nextID() int64 {
	g.lastID++
	return g.lastID
}

// must unwraps a result whose error only a mistake in the calling code can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("sandbox: %w", err))
	}
	return value
}

// Clock is a clock that moves only when told. Pass its Now method in [Options].
type Clock struct {
	start   time.Time
	elapsed atomic.Int64
}

// NewClock returns a clock stopped at the given time.
func NewClock(start time.Time) *Clock { return &Clock{start: start} }

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return c.start.Add(time.Duration(c.elapsed.Load())) }

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) { c.elapsed.Add(int64(by)) }
