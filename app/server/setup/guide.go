package setup

import (
	"context"
	"html/template"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	wording "github.com/approval-gate/approval-gate/templates/setup"
)

const (
	// stepLife bounds how often visitors, who need not be signed in, make the guide ask GitHub.
	stepLife = 3 * time.Second
	// stepTimeout bounds how long a page waits for GitHub's answer.
	stepTimeout = 5 * time.Second
	// surveyedRepositories is how many of an installation's repositories are searched for a contract.
	surveyedRepositories = 100
)

// Guide says which step of the set-up is next, from when the App exists until a
// contract has judged its first pull request. From then on it asks GitHub nothing.
type Guide struct {
	DB  *store.DB
	App *github.App
	Now func() time.Time
	Log zerolog.Logger

	mu     sync.Mutex
	next   wording.Next
	readAt time.Time
}

// Announce logs the next step, if there is one.
func (g *Guide) Announce(ctx context.Context) {
	if next := g.nextStep(ctx); next.Pending() {
		g.Log.Warn().Str("step", string(next.Step)).Msg(next.Text())
	}
}

// Notice is the next step for the top of a page, or empty if there is none.
func (g *Guide) Notice(ctx context.Context) template.HTML { return g.nextStep(ctx).Notice() }

// ServeHTTP answers at Path and below it, where the link that created the App leads.
func (g *Guide) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != Path && r.URL.Path != callbackPath {
		http.NotFound(w, r)
		return
	}
	next := g.nextStep(r.Context())
	// Relative, because a proxy may put a path before every address.
	if next.Root = "."; r.URL.Path == callbackPath {
		next.Root = ".."
	}
	next.Send(w)
}

// nextStep keeps its last answer while GitHub or the database gives none.
func (g *Guide) nextStep(ctx context.Context) wording.Next {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.next.Step == wording.Done || g.Now().Sub(g.readAt).Abs() < stepLife {
		return g.next
	}
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if next, err := g.read(ctx); err != nil {
		g.Log.Debug().Err(err).Msg("the next step of the set-up is not known")
	} else {
		g.next = next
	}
	g.readAt = g.Now()
	return g.next
}

func (g *Guide) read(ctx context.Context) (wording.Next, error) {
	if gated, err := (ledger.Reader{DB: g.DB.Reader}).HasJudgedPull(ctx); gated || err != nil {
		return wording.Next{Step: wording.Done}, err
	}
	identity, err := g.App.Identity(ctx)
	if err != nil {
		return wording.Next{}, err
	}
	step, err := g.stepOnGitHub(ctx)
	return wording.Next{Step: step, InstallURL: installURL(identity.URL)}, err
}

func (g *Guide) stepOnGitHub(ctx context.Context) (wording.Step, error) {
	installations, err := g.App.Installations(ctx)
	if err != nil {
		return "", err
	}
	step := wording.Install
	for _, installation := range installations {
		if installation.Suspended() {
			continue
		}
		client := g.App.Installation(installation.ID)
		repos, err := client.Repositories(ctx)
		if err != nil {
			return "", err
		}
		surveys, err := client.Survey(ctx, repos[:min(len(repos), surveyedRepositories)])
		if slices.ContainsFunc(surveys, hasContract) {
			return wording.RequireCheck, nil
		}
		if err != nil {
			return "", err
		}
		if len(repos) > 0 {
			step = wording.WriteContract
		}
	}
	return step, nil
}

func hasContract(survey github.Survey) bool {
	return survey.Governance.Contract != nil || survey.Governance.OrgContract != nil
}

func installURL(appURL string) string { return appURL + "/installations/new" }
