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
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// patient is a repository on which all is well, except that nothing is required yet.
type patient struct {
	*sandbox.GitHub

	t            *testing.T
	acme, owner  *sandbox.Account
	repo         *sandbox.Repository
	installation *sandbox.Installation
	hookURL      string
}

func newPatient(t *testing.T, options sandbox.Options) *patient {
	t.Helper()
	var err error
	options.Key, err = appKey()
	require.NoError(t, err)
	p := &patient{GitHub: sandbox.New(options), t: t}
	p.acme, p.owner = p.Organization("acme"), p.User("security-owner")
	p.repo = p.acme.CreateRepository("shop", sandbox.Files{"approval.yml": "version: 1\n", "CODEOWNERS": "* @acme/security\n/docs/ @Security-Owner\n"})
	p.repo.GrantTeam(p.acme.CreateTeam("security", p.owner), sandbox.Write)
	p.installation = p.acme.Install()
	return p
}

func (p *patient) require(name string, app int64, classic bool) {
	p.repo.Require("main", sandbox.RequiredCheck{Name: name, AppID: app, Classic: classic})
}

func (p *patient) push(edits ...sandbox.Edit) { p.repo.Push(p.owner, "main", edits...) }

func (p *patient) examine(repository string) (findings.Report, string, error) {
	p.t.Helper()
	app, err := github.NewApp(github.Config{
		AppID: p.App().ID, PrivateKey: []byte(p.App().PrivateKey()), V3URL: p.RESTURL(), V4URL: p.GraphQLURL(),
		Transport: sandbox.Transport(conformance.Wrap(p.t, p.GitHub)),
	})
	require.NoError(p.t, err)
	report, err := doctor.Examine(p.t.Context(), doctor.Config{App: app, WebURL: p.URL(), HookURL: p.hookURL}, repository)
	var text strings.Builder
	require.NoError(p.t, report.Print(&text))
	assert.Empty(p.t, p.Calls(sandbox.Writes))
	return report, text.String(), err
}

func TestHealthyRepository(t *testing.T) {
	t.Parallel()
	p := newPatient(t, sandbox.Options{})
	p.require("approval-gate", p.App().ID, false)
	p.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nfloor: true\n"})
	p.DeliverTo(http.NotFoundHandler())
	p.hookURL = "http://127.0.0.1/api/github/hook"
	for _, typed := range []string{"acme/shop", " ACME/Shop/ ", "https://github.com/acme/shop/pull/1", "git@github.com:acme/shop.git", "github.com/acme/shop"} {
		_, text, err := p.examine(typed)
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
		_, text, err := p.examine(typed)
		require.ErrorContains(t, err, "write OWNER/REPO", typed)
		assert.Empty(t, text)
	}
}

// symptom is what one change to a healthy repository should make the doctor say.
type symptom struct {
	options  sandbox.Options
	cause    func(*patient)
	problems int
	says     []string
}

func (s symptom) check(t *testing.T, p *patient) {
	t.Helper()
	if s.cause != nil {
		s.cause(p)
	}
	report, text, err := p.examine("acme/shop")
	require.NoError(t, err)
	assert.Equal(t, s.problems, report.Problems(), text)
	assert.Equal(t, s.problems == 0, strings.Contains(text, "is gated by"), text)
	assert.GreaterOrEqual(t, strings.Count(text, "Fix"), s.problems, "each problem comes with its fix")
	for _, phrase := range s.says {
		assert.Contains(t, text, phrase)
	}
}

func TestRequiredCheck(t *testing.T) {
	t.Parallel()
	for name, symptom := range map[string]symptom{
		"not required":        {cause: func(p *patient) { p.require("test", 0, false) }, problems: 1, says: []string{"main does not require", "/acme/shop/settings/rules"}},
		"ruleset, any source": {cause: func(p *patient) { p.require("approval-gate", 0, false) }, problems: 1, says: []string{"can forge it", "/acme/shop/rules/"}},
		"classic, any source": {cause: func(p *patient) { p.require("approval-gate", 0, true) }, problems: 1, says: []string{"can forge it", "/settings/branches"}},
		"classic, pinned":     {cause: func(p *patient) { p.require("approval-gate", p.App().ID, true) }},
		"another App":         {cause: func(p *patient) { p.require("approval-gate", p.OtherApp("other").ID, false) }, problems: 1, says: []string{"pinned to another App"}},
		"the preview":         {cause: func(p *patient) { p.require("approval-gate preview", p.App().ID, false) }, problems: 1, says: []string{`require "approval-gate" in its place`}},
		"one pin is enough": {cause: func(p *patient) {
			p.require("approval-gate", 0, true)
			p.require("approval-gate", p.App().ID, false)
		}},
		"other branches": {cause: func(p *patient) {
			p.require("approval-gate", p.App().ID, false)
			p.push(sandbox.Files{"approval.yml": "version: 1\nbranches: [main, lts/1, 'release/*']\n"})
			p.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nfloor: true\nbranches: [lts/1, gone]\n"})
			p.repo.SetBranch(p.owner, "lts/1", "main")
		}, problems: 1, says: []string{"lts/1 does not require", `lists "gone"`, `match "release/*" were not examined`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			symptom.check(t, newPatient(t, symptom.options))
		})
	}
}

func TestAppContractAndOwners(t *testing.T) {
	t.Parallel()
	contract := func(text string) func(*patient) {
		return func(p *patient) { p.push(sandbox.Files{"approval.yml": text}) }
	}
	for name, symptom := range map[string]symptom{
		"permissions": {options: sandbox.Options{Permissions: []sandbox.Permission{
			"checks:write", "contents:write", "issues:read", "members:read", "metadata:read", "pull_requests:write", "statuses:read",
		}}, problems: 2, says: []string{"does not subscribe to: merge_group.", "lacks permissions: merge_queues:read, statuses:write.", "more than it needs: contents:write."}},
		"events":     {options: sandbox.Options{Events: []string{"push"}}, problems: 1, says: []string{"does not subscribe to: check_run, check_suite, issue_comment,"}},
		"no webhook": {options: sandbox.Options{Events: []string{}}, says: []string{"only when it sweeps"}},
		"webhook elsewhere": {cause: func(p *patient) {
			p.DeliverTo(http.NotFoundHandler())
			p.hookURL = "https://gate.example.com/api/github/hook"
		}, says: []string{"not this server's address", "https://gate.example.com/api/github/hook"}},
		"not installed": {cause: func(p *patient) { p.installation.Remove(p.repo) }, problems: 1, says: []string{"/apps/approval-gate/installations/new"}},
		"suspended":     {cause: func(p *patient) { p.installation.Suspend() }, problems: 1, says: []string{"unsuspend it at http"}},
		"archived":      {cause: func(p *patient) { p.repo.Archive() }, problems: 1, says: []string{"unarchive"}},

		"no contract": {cause: func(p *patient) { p.push(sandbox.Delete("approval.yml")) }, problems: 1, says: []string{"approval-gate init"}},
		"observing":   {cause: contract("version: 1\nmode: observe\n"), problems: 1, says: []string{"mode: enforce"}},
		"invalid":     {cause: contract("version: 1\nmdoe: observe\n"), problems: 1, says: []string{"approval.yml:2:1: "}},
		"invalid floor": {cause: func(p *patient) {
			p.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nflor: true\n"})
		},
			problems: 1, says: []string{"acme/.github/approval.yml:2:1: "}},
		"floor out of reach": {cause: func(p *patient) {
			p.installation.Remove(p.acme.CreateRepository(".github", sandbox.Files{"approval.yml": "version: 1\nfloor: true\n"}))
		}, says: []string{"sees no acme/.github repository", "add it to the installation"}},

		"no owners":        {cause: func(p *patient) { p.push(sandbox.Delete("CODEOWNERS")) }, says: []string{"goes to the repository's admins"}},
		"unknown fallback": {cause: contract("version: 1\nfallback_owners: ['@nobody']\n"), problems: 1, says: []string{"do not count: @nobody."}},
		"many faults": {cause: func(p *patient) { p.push(sandbox.Files{"CODEOWNERS": strings.Repeat("* security\n", 30)}) },
			problems: 1, says: []string{"CODEOWNERS:20:3: ", "(30 in all)"}},
		"owners who cannot answer": {cause: func(p *patient) {
			p.acme.CreateTeam("readers", p.owner)
			p.repo.GrantTeam(p.acme.CreateTeam("empty"), sandbox.Write)
			p.push(sandbox.Files{"CODEOWNERS": "* @nobody @acme/readers @other/team @acme/empty owner@example.com @acme/security\n"})
		}, problems: 3, says: []string{"count: @nobody.", "count: @acme/readers, @other/team.", "answer: @acme/empty.", "answer: owner@example.com."}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPatient(t, symptom.options)
			p.require("approval-gate", p.App().ID, false)
			symptom.check(t, p)
		})
	}
}

func TestFailedReadIsNeverACleanBill(t *testing.T) {
	t.Parallel()
	for _, failing := range []sandbox.Match{sandbox.REST("GET", "/rules/"), sandbox.REST("GET", "/git/blobs/"), sandbox.GraphQL("Facts"), sandbox.GraphQL("Survey")} {
		p := newPatient(t, sandbox.Options{})
		p.require("approval-gate", p.App().ID, false)
		p.Fail(failing, sandbox.Status(http.StatusBadGateway))
		report, text, err := p.examine("acme/shop")
		require.ErrorContains(t, err, "502")
		assert.Zero(t, report.Problems())
		assert.NotContains(t, text, "is gated")
	}
}
