package github_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/checks/pr"
)

var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

const (
	contract   = "version: 1\n"
	codeowners = "* @acme/security\n"
)

// world is an organization with one repository on which the App is installed.
// Every call is held to GitHub's published descriptions, where they are installed.
type world struct {
	*sandbox.GitHub

	t                   testing.TB
	clock               *sandbox.Clock
	acme, author, owner *sandbox.Account
	team                *sandbox.Team
	repo                *sandbox.Repository
	installation        *sandbox.Installation

	config github.Config
	app    *github.App
	client *github.Client
}

func newWorld(tb testing.TB, quirks sandbox.Quirks, edits ...sandbox.Edit) *world {
	tb.Helper()
	key, err := appKey()
	require.NoError(tb, err)
	w := &world{t: tb, clock: sandbox.NewClock(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC))}
	w.GitHub = sandbox.New(sandbox.Options{Key: key, Now: w.clock.Now, Quirks: quirks, Permissions: permissionsAsked()})
	w.acme, w.author, w.owner = w.Organization("acme"), w.User("author"), w.User("Security-Owner")
	w.team = w.acme.CreateTeam("security", w.owner)
	w.repo = w.acme.CreateRepository("shop", append(edits, sandbox.Files{"approval.yml": contract, "CODEOWNERS": codeowners})...)
	w.repo.Grant(w.author, sandbox.Write)
	w.repo.GrantTeam(w.team, sandbox.Maintain)
	w.installation = w.acme.Install()

	w.config = github.Config{
		AppID: w.App().ID, PrivateKey: []byte(w.App().PrivateKey()), Now: w.clock.Now,
		WebURL: w.URL(), V3URL: w.RESTURL(), V4URL: w.GraphQLURL(),
	}
	w.connect(conformance.Wrap(tb, w.GitHub))
	return w
}

func permissionsAsked() []sandbox.Permission {
	var asked []sandbox.Permission
	for name, level := range github.Permissions() {
		asked = append(asked, sandbox.Permission(fmt.Sprintf("%s:%s", name, level)))
	}
	return asked
}

// connect starts the App anew, with its calls going to the handler.
func (w *world) connect(handler http.Handler) {
	w.t.Helper()
	w.config.Transport = sandbox.Transport(handler)
	var err error
	w.app, err = github.NewApp(w.config)
	require.NoError(w.t, err)
	_, err = w.app.Identity(w.t.Context())
	require.NoError(w.t, err)
	w.client = w.clientFor(w.repo, w.installation)
	w.ResetCalls()
}

func (w *world) clientFor(repo *sandbox.Repository, installation *sandbox.Installation) *github.Client {
	return w.app.Repository(github.Repo{ID: repo.ID, InstallationID: installation.ID, Owner: repo.Owner().Login, Name: repo.Name()})
}

func (w *world) open(edits ...sandbox.Edit) *sandbox.PullRequest {
	if len(edits) == 0 {
		edits = []sandbox.Edit{sandbox.Files{"main.go": "package main\n"}}
	}
	return w.repo.Open(w.author, sandbox.Proposal{Title: "Change"}, edits...)
}

func (w *world) read(pull *sandbox.PullRequest) github.PullRead {
	w.t.Helper()
	read, err := w.client.ReadPull(w.t.Context(), github.PullQuery{Number: pull.Number, WithText: true})
	require.NoError(w.t, err)
	return read
}

func (w *world) tryRead(pull *sandbox.PullRequest) error {
	_, err := w.client.ReadPull(w.t.Context(), github.PullQuery{Number: pull.Number})
	return err
}

func (w *world) facts(wanted pr.Wanted) pr.Facts {
	w.t.Helper()
	facts, err := w.client.ReadFacts(w.t.Context(), github.Subject{}, wanted)
	require.NoError(w.t, err)
	return facts
}

func (w *world) tryDetails(pull *sandbox.PullRequest, hint int) (github.Details, error) {
	comparison, err := w.client.Compare(w.t.Context(), github.CompareQuery{Base: "main", Head: head(pull), Pull: pull.Number, ChangedFilesHint: hint})
	if err != nil {
		return github.Details{}, err
	}
	return w.client.Details(w.t.Context(), comparison, pr.Wanted{})
}

func (w *world) details(pull *sandbox.PullRequest, hint int) github.Details {
	w.t.Helper()
	details, err := w.tryDetails(pull, hint)
	require.NoError(w.t, err)
	return details
}

func (w *world) publish(pull *sandbox.PullRequest) error {
	return w.client.CreateCheck(w.t.Context(), waitingCheck(pull))
}

// failTwice fails two runs of a workflow, so that reading CI has to ask about workflows.
func (w *world) failTwice(pull *sandbox.PullRequest) {
	for range 2 {
		w.repo.Run(sandbox.Workflow{Name: "ci", Jobs: map[string][]string{"test": nil}}, pull.Head()).End("test", sandbox.Failure)
	}
}

func (w *world) reads() int { return len(w.Calls(sandbox.Reads)) }

func waitingCheck(pull *sandbox.PullRequest) github.CheckRun {
	return github.CheckRun{Name: "approval-gate", Head: head(pull), Conclusion: "action_required", ExternalID: "1", Title: "Waiting", Summary: "For an owner."}
}

func head(pull *sandbox.PullRequest) pr.SHA { return pr.SHA(pull.Head()) }

func person(account *sandbox.Account) pr.Person {
	return pr.Person{ID: account.ID, Login: account.Login, Bot: strings.HasSuffix(account.Login, "[bot]")}
}

func manyFiles(count int) sandbox.Files {
	files := sandbox.Files{}
	for i := range count {
		files[fmt.Sprintf("src/%d/%d.go", i%20, i)] = numbered(fmt.Sprint("file ", i), 10)
	}
	return files
}

func numbered(text string, lines int) string {
	var all strings.Builder
	for i := range lines {
		fmt.Fprintf(&all, "%s line %d\n", text, i+1)
	}
	return all.String()
}

// rewriting changes the sandbox's answers, to play a GitHub that answers oddly.
func rewriting(next http.Handler, rewrite func(request, answer string) string) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		recorder := httptest.NewRecorder()
		next.ServeHTTP(recorder, r)
		maps.Copy(out.Header(), recorder.Header())
		out.WriteHeader(recorder.Code)
		_, _ = io.WriteString(out, rewrite(r.URL.RequestURI()+" "+string(body), recorder.Body.String()))
	})
}
