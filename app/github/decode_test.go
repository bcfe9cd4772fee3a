package github_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func errorOf[T any](_ T, err error) error { return err }

// requireDecoded allows an error about what a reply says, and none about its shape.
func requireDecoded(t *testing.T, err error, reply string) {
	t.Helper()
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	_, wrongTime := errors.AsType[*time.ParseError](err)
	require.False(t, wrongType || wrongTime, "%s: %v", reply, err)
	require.NotContains(t, fmt.Sprint(err), "panic", reply)
}

// everyRead returns operations that between them read every REST answer that the package decodes.
func (w *world) everyRead() []func() error {
	ctx, pull, token := w.t.Context(), w.open(), w.owner.AppToken()
	w.repo.SetBranch(w.author, "release", "main")
	other, large := w.repo.Open(w.author, sandbox.Proposal{Base: "release"}, manyFiles(1)), w.open(manyFiles(300))
	wanted := pr.Wanted{
		Writers: true, Access: []policy.Owner{"@stranger"}, Teams: []policy.Owner{"@acme/outsiders"},
		Memberships: []pr.Membership{{Team: "@acme/none", User: "@author"}},
		Comments: []pr.CommentRef{
			{Kind: pr.IssueComment, ID: 1}, {Kind: pr.Review, ID: 1}, {Kind: pr.ReviewComment, ID: 1},
		},
	}
	w.acme.CreateTeam("outsiders")
	w.failTwice(pull)
	subject := github.Subject{Pull: pull.Number, Head: head(pull)}
	return []func() error{
		func() error {
			app, err := github.NewApp(w.config)
			require.NoError(w.t, err)
			return cmp.Or(errorOf(app.Identity(ctx)), errorOf(app.Installation(w.installation.ID).Repositories(ctx)))
		},
		func() error { return errorOf(github.Register(ctx, w.RESTURL(), w.config.Transport, "code")) },
		func() error { return errorOf(w.app.Installations(ctx)) },
		func() error { return errorOf(w.app.WebhookURL(ctx)) },
		func() error { return errorOf(w.app.InstallationOn(ctx, "acme", "shop")) },
		func() error { return errorOf(w.app.Installation(w.installation.ID).Repository(ctx, "acme", "shop")) },
		func() error { return w.tryRead(other) },
		func() error { return errorOf(w.client.ReadFacts(ctx, subject, wanted)) },
		func() error {
			facts, err := w.client.ReadFacts(ctx, subject, pr.Wanted{CI: true})
			assert.False(w.t, err == nil && facts.CI.ReadAgain, "the workflow runs were not read")
			return err
		},
		func() error { return errorOf(w.tryDetails(pull, 0)) },
		func() error {
			return errorOf(w.client.Compare(ctx, github.CompareQuery{Base: "main", Head: head(large), Pull: large.Number, ChangedFilesHint: 300}))
		},
		func() error { return errorOf(w.client.Blob(ctx, "0")) },
		func() error { return errorOf(w.client.Pushes(ctx, "acme/shop", "main")) },
		func() error { return errorOf(w.client.RequiredChecks(ctx, "main")) },
		func() error { return errorOf(w.client.Labels(ctx)) },
		func() error { return errorOf(w.client.OutsideCollaborators(ctx)) },
		func() error { return errorOf(w.client.PostComment(ctx, pull.Number, "Hello")) },
		func() (err error) {
			for _, err = range w.client.OwnComments(ctx, time.Time{}) {
				continue
			}
			return err
		},
		func() error { return errorOf(w.user(token).Self(ctx)) },
		func() error { return errorOf(w.user(token).Repositories(ctx)) },
		func() error { return errorOf(w.user(token).InstalledRepositories(ctx)) },
		func() error { return errorOf(w.user(token).OpenPulls(ctx, w.named(), "")) },
		func() error { return errorOf(w.user(token).CheckRuns(ctx, w.named(), head(pull))) },
		func() error { return errorOf(w.user(token).CommentsSince(ctx, w.named(), pull.Number, time.Time{})) },
	}
}

func TestEveryReplyThatGitHubDescribesIsRead(t *testing.T) {
	t.Parallel()
	conformance.Require(t)
	w := newWorld(t, sandbox.Quirks{})
	var replaced string
	var document []byte
	w.connect(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if route, _, _ := w.Route(r); r.Method+route == replaced {
			_, _ = out.Write(document)
		} else {
			w.ServeHTTP(out, r)
		}
	}))
	routes := map[string]bool{}
	for _, read := range w.everyRead() {
		w.ResetCalls()
		replaced = ""
		_ = read() // This shows which routes it calls.
		tried := map[string]bool{http.MethodPost + "/graphql": true}
		for _, call := range w.Calls(sandbox.Any) {
			if tried[call.Method+call.Route] {
				continue
			}
			replaced = call.Method + call.Route
			tried[replaced], routes[replaced] = true, true
			documents := conformance.Replies(t, call.Method, call.Route)
			require.NotEmpty(t, documents, replaced)
			for _, document = range documents {
				requireDecoded(t, read(), replaced)
			}
		}
	}
	assert.GreaterOrEqual(t, len(routes), 37)
}

func TestAPanicInAConcurrentCallIsAnError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	broken := w.Before(sandbox.Reads, func(sandbox.Call) { panic("a bug") })
	require.ErrorContains(t, w.tryRead(pull), "panic: a bug")
	require.ErrorContains(t, errorOf(w.tryDetails(pull, 0)), "panic: a bug")
	app, err := github.NewApp(w.config)
	require.NoError(t, err)
	require.ErrorContains(t, errorOf(app.Identity(t.Context())), "panic: a bug")

	broken.Remove()
	require.NoError(t, w.tryRead(pull))
}
