package doctor_test

import (
	"crypto/rand"
	"crypto/rsa"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/cli/doctor"
	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// world is a repository on which all is well, except that nothing is required yet.
type world struct {
	*sandbox.GitHub

	t            *testing.T
	acme, owner  *sandbox.Account
	repo         *sandbox.Repository
	installation *sandbox.Installation
	hookURL      string
	reviewer     reviewer.Config
}

func newWorld(t *testing.T, options sandbox.Options) *world {
	t.Helper()
	var err error
	options.Key, err = appKey()
	require.NoError(t, err)
	w := &world{GitHub: sandbox.New(options), t: t}
	w.acme, w.owner = w.Organization("acme"), w.User("security-owner")
	w.repo = w.acme.CreateRepository("shop", sandbox.Files{"approval.yml": "version: 1\n", "CODEOWNERS": "* @acme/security\n/docs/ @Security-Owner\n"})
	w.repo.GrantTeam(w.acme.CreateTeam("security", w.owner), sandbox.Write)
	w.installation = w.acme.Install()
	return w
}

func (w *world) require(name string, app int64, classic bool) {
	w.repo.Require("main", sandbox.RequiredCheck{Name: name, AppID: app, Classic: classic})
}

func (w *world) push(edits ...sandbox.Edit) { w.repo.Push(w.owner, "main", edits...) }

func (w *world) examine(repository string) (findings.Report, string, error) {
	w.t.Helper()
	app, err := github.NewApp(github.Config{
		AppID: w.App().ID, PrivateKey: []byte(w.App().PrivateKey()), V3URL: w.RESTURL(), V4URL: w.GraphQLURL(),
		Transport: sandbox.Transport(conformance.Wrap(w.t, w.GitHub)),
	})
	require.NoError(w.t, err)
	report, err := doctor.Examine(w.t.Context(), doctor.Config{App: app, WebURL: w.URL(), HookURL: w.hookURL, Reviewer: w.reviewer}, repository)
	var text strings.Builder
	require.NoError(w.t, report.Print(&text))
	assert.Empty(w.t, w.Calls(sandbox.Writes))
	return report, text.String(), err
}

func TestHealthyRepository(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.require("approval-gate", w.App().ID, false)
	w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nfloor: true\n"})
	w.DeliverTo(http.NotFoundHandler())
	w.hookURL = "http://127.0.0.1/api/github/hook"
	for _, typed := range []string{"acme/shop", " ACME/Shop/ ", "https://github.com/acme/shop/pull/1", "git@github.com:acme/shop.git", "github.com/acme/shop"} {
		_, text, err := w.examine(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, `ok       The App subscribes to the events it needs.
ok       The App is installed, with the permissions it needs.
ok       The contract is valid and enforced: approval.yml, acme/.github/approval.yml.
ok       Every owner can answer: @Security-Owner, @acme/security.
ok       main requires the check "approval-gate", and only from this App.

acme/shop is gated by approval-gate.
`, text, typed)
	}
	for _, typed := range []string{"", "shop", "acme/..", "acme/two words"} {
		_, text, err := w.examine(typed)
		require.ErrorContains(t, err, "write OWNER/REPO", typed)
		assert.Empty(t, text)
	}
}

// example is what one change to a healthy repository should make the doctor say.
type example struct {
	options  sandbox.Options
	cause    func(*world)
	problems int
	says     []string
}

func (e example) check(t *testing.T, w *world) {
	t.Helper()
	if e.cause != nil {
		e.cause(w)
	}
	report, text, err := w.examine("acme/shop")
	require.NoError(t, err)
	assert.Equal(t, e.problems, report.Problems(), text)
	assert.Equal(t, e.problems == 0, strings.Contains(text, "is gated by"), text)
	assert.GreaterOrEqual(t, strings.Count(text, "Fix"), e.problems, "each problem comes with its fix")
	for _, phrase := range e.says {
		assert.Contains(t, text, phrase)
	}
}

func TestRequiredCheck(t *testing.T) {
	t.Parallel()
	for name, example := range map[string]example{
		"not required":        {cause: func(w *world) { w.require("test", 0, false) }, problems: 1, says: []string{"main does not require", "/acme/shop/settings/rules"}},
		"ruleset, any source": {cause: func(w *world) { w.require("approval-gate", 0, false) }, problems: 1, says: []string{"can forge it", "/acme/shop/rules/"}},
		"classic, any source": {cause: func(w *world) { w.require("approval-gate", 0, true) }, problems: 1, says: []string{"can forge it", "/settings/branches"}},
		"classic, pinned":     {cause: func(w *world) { w.require("approval-gate", w.App().ID, true) }},
		"another App":         {cause: func(w *world) { w.require("approval-gate", w.OtherApp("other").ID, false) }, problems: 1, says: []string{"pinned to another App"}},
		"the preview":         {cause: func(w *world) { w.require("approval-gate preview", w.App().ID, false) }, problems: 1, says: []string{`require "approval-gate" in its place`}},
		"a branch's name":     {cause: func(w *world) { w.require("approval-gate (main)", w.App().ID, false) }, problems: 1, says: []string{`require "approval-gate" in its place`}},
		"one pin is enough": {cause: func(w *world) {
			w.require("approval-gate", 0, true)
			w.require("approval-gate", w.App().ID, false)
		}},
		"other branches": {cause: func(w *world) {
			w.require("approval-gate", w.App().ID, false)
			w.push(sandbox.Files{"approval.yml": "version: 1\nbranches: [main, lts/1, 'release/*']\n"})
			w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nfloor: true\nbranches: [lts/1, gone]\n"})
			w.repo.SetBranch(w.owner, "lts/1", "main")
		}, problems: 1, says: []string{"lts/1 does not require", `lists "gone"`, `match "release/*" were not examined`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			example.check(t, newWorld(t, example.options))
		})
	}
}

func TestAppContractAndOwners(t *testing.T) {
	t.Parallel()
	contract := func(text string) func(*world) {
		return func(w *world) { w.push(sandbox.Files{"approval.yml": text}) }
	}
	for name, example := range map[string]example{
		"permissions": {options: sandbox.Options{Permissions: []sandbox.Permission{
			"checks:write", "contents:write", "issues:read", "members:read", "metadata:read", "pull_requests:write", "statuses:read",
		}}, problems: 2, says: []string{"does not subscribe to: merge_group.", "lacks permissions: merge_queues:read, statuses:write.", "more than it needs: contents:write."}},
		"an installation without actions:read": {cause: func(w *world) { w.Withhold("actions:read") }, says: []string{"warning  The App lacks actions:read"}},
		"labels": {cause: func(w *world) {
			w.push(sandbox.Files{"approval.yml": "version: 1\nlabels: true\n"})
			w.repo.CreateLabels("Needs-Decision")
		}, says: []string{"create these labels: human-approved."}},
		"an outside collaborator": {cause: func(w *world) {
			w.repo.GrantOutsider(w.User("contractor"), sandbox.Write)
			w.push(sandbox.Files{"CODEOWNERS": "* @Contractor @security-owner\n"})
		}, says: []string{"private App: @Contractor."}},
		"events":     {options: sandbox.Options{Events: []string{"push"}}, problems: 1, says: []string{"does not subscribe to: check_run, check_suite, issue_comment,"}},
		"no webhook": {options: sandbox.Options{Events: []string{}}, says: []string{"only when it sweeps"}},
		"webhook elsewhere": {cause: func(w *world) {
			w.DeliverTo(http.NotFoundHandler())
			w.hookURL = "https://gate.example.com/api/github/hook"
		}, says: []string{"not this server's address", "https://gate.example.com/api/github/hook"}},
		"not installed": {cause: func(w *world) { w.installation.Remove(w.repo) }, problems: 1, says: []string{"/apps/approval-gate/installations/new"}},
		"suspended":     {cause: func(w *world) { w.installation.Suspend() }, problems: 1, says: []string{"unsuspend it at http"}},
		"archived":      {cause: func(w *world) { w.repo.Archive() }, problems: 1, says: []string{"unarchive"}},

		"no contract": {cause: func(w *world) { w.push(sandbox.Delete("approval.yml")) }, problems: 1, says: []string{"approval-gate init"}},
		"observing":   {cause: contract("version: 1\nmode: observe\n"), problems: 1, says: []string{"mode: enforce"}},
		"invalid":     {cause: contract("version: 1\nmdoe: observe\n"), problems: 1, says: []string{"approval.yml:2:1: "}},
		"invalid floor": {cause: func(w *world) {
			w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nflor: true\n"})
		},
			problems: 1, says: []string{"acme/.github/approval.yml:2:1: "}},
		"floor out of reach": {cause: func(w *world) {
			w.installation.Remove(w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nfloor: true\n"}))
		}, says: []string{"sees no acme/.github repository", "add it to the installation"}},

		"no owners":        {cause: func(w *world) { w.push(sandbox.Delete("CODEOWNERS")) }, says: []string{"goes to the repository's admins"}},
		"unknown fallback": {cause: contract("version: 1\nfallback_owners: ['@nobody']\n"), problems: 1, says: []string{"do not count: @nobody."}},
		"teams of authors that match nobody": {cause: func(w *world) {
			w.acme.CreateTeam("empty")
			w.push(sandbox.Files{"approval.yml": "version: 1\nrules: [{name: outside, risk: high, authors: ['@acme/contracters', '@other/team', agents]}]\n"})
			w.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nfloor: true\nauto_approve: [{risk: low, authors: ['@acme/empty']}]\n"})
		}, problems: 1, says: []string{"match nobody: @acme/contracters, @acme/empty, @other/team.", "Every owner can answer"}},
		"a team of authors needs no access": {cause: func(w *world) {
			w.acme.CreateTeam("contractors", w.User("contractor"))
			w.push(sandbox.Files{"approval.yml": "version: 1\nrules: [{name: outside, risk: high, authors: ['@acme/Contractors', '@acme/security', stranger]}]\n"})
		}},
		"many faults": {cause: func(w *world) { w.push(sandbox.Files{"CODEOWNERS": strings.Repeat("* security\n", 30)}) },
			problems: 1, says: []string{"CODEOWNERS:20:3: ", "(30 in all)"}},
		"owners who cannot answer": {cause: func(w *world) {
			w.acme.CreateTeam("readers", w.owner)
			w.repo.GrantTeam(w.acme.CreateTeam("empty"), sandbox.Write)
			w.push(sandbox.Files{"CODEOWNERS": "* @nobody @acme/readers @other/team @acme/empty owner@example.com @acme/security\n"})
		}, problems: 3, says: []string{"count: @nobody.", "count: @acme/readers, @other/team.", "answer: @acme/empty.", "answer: owner@example.com."}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, example.options)
			w.require("approval-gate", w.App().ID, false)
			example.check(t, w)
		})
	}
}

func TestFailedReadIsNeverReportedAsGated(t *testing.T) {
	t.Parallel()
	for _, failing := range []sandbox.Match{sandbox.REST("GET", "/rules/"), sandbox.REST("GET", "/git/blobs/"), sandbox.GraphQL("Facts"), sandbox.GraphQL("Survey")} {
		w := newWorld(t, sandbox.Options{})
		w.require("approval-gate", w.App().ID, false)
		w.Fail(failing, sandbox.Status(http.StatusBadGateway))
		report, text, err := w.examine("acme/shop")
		require.ErrorContains(t, err, "502")
		assert.Zero(t, report.Problems())
		assert.NotContains(t, text, "is gated")
	}
}
