package web_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/app/server/web"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// world is the pages, a database and the sandbox GitHub, all on loopback.
// author and @acme/security can write to shop; only security-owner can read vault.
type world struct {
	tb    testing.TB
	gh    *sandbox.GitHub
	db    *store.DB
	clock *sandbox.Clock
	url   string

	acme, author, owner *sandbox.Account
	security            *sandbox.Team
	shop, vault         *sandbox.Repository
	asked               int
}

func newGitHub(tb testing.TB, now func() time.Time) *sandbox.GitHub {
	tb.Helper()
	gh := sandbox.New(sandbox.Options{Key: gatetest.Key(), Now: now})
	tb.Cleanup(gh.Listen(conformance.Wrap(tb, gh)))
	return gh
}

func newWorld(tb testing.TB, location string) *world {
	tb.Helper()
	w := &world{tb: tb, db: storetest.Open(tb, location), clock: sandbox.NewClock(time.Date(2027, 3, 15, 12, 0, 0, 0, time.UTC))}
	w.gh = newGitHub(tb, w.clock.Now)
	w.acme, w.author, w.owner = w.gh.Organization("acme"), w.gh.User("author"), w.gh.User("security-owner")
	w.gh.User("stranger")
	w.security = w.acme.CreateTeam("security", w.owner)
	w.shop, w.vault = w.repository("shop"), w.repository("vault")
	w.shop.Grant(w.author, sandbox.Write)
	w.shop.GrantTeam(w.security, sandbox.Write)
	w.vault.Grant(w.owner, sandbox.Write)
	w.acme.Install()
	w.url = w.serve(func(*web.Config) {})
	return w
}

// serve starts a replica and returns its address.
func (w *world) serve(change func(*web.Config)) string {
	server := httptest.NewUnstartedServer(nil)
	config := web.Config{
		DB: w.db, PublicURL: "http://" + server.Listener.Addr().String() + "/", WebURL: w.gh.URL(), V3URL: w.gh.RESTURL(),
		ClientID: w.gh.App().ClientID, ClientSecret: w.gh.App().ClientSecret, Now: w.clock.Now,
	}
	change(&config)
	var err error
	server.Config.Handler, err = web.New(config)
	require.NoError(w.tb, err)
	server.Start()
	w.tb.Cleanup(server.Close)
	return server.URL
}

func (w *world) write(write func(*store.Tx) error) {
	w.tb.Helper()
	require.NoError(w.tb, w.db.Write(w.tb.Context(), write))
}

func (w *world) repository(name string) *sandbox.Repository {
	repo := w.acme.CreateRepository(name, sandbox.Files{"README.md": name})
	w.write(func(tx *store.Tx) error {
		return tx.SaveRepository(w.tb.Context(), store.Repository{ID: repo.ID, Installation: 1, Owner: "acme", Name: name})
	})
	return repo
}

func person(account *sandbox.Account) pr.Person {
	return pr.Person{ID: account.ID, Login: account.Login}
}

func file(path string, finding policy.Finding) policy.FileRisk {
	return policy.FileRisk{
		FileChange: policy.FileChange{Path: path, Operation: policy.Modify, Additions: 24, Deletions: 6},
		Risk:       finding.Risk, Findings: []policy.Finding{finding},
	}
}

// ask stores a pull request by author, whose one decision waits for @acme/security.
func (w *world) ask(repo *sandbox.Repository, title string, changes ...func(*decision.Decision, *store.Pull)) decision.Decision {
	w.asked++
	ctx, now := w.tb.Context(), w.clock.Now()
	d := decision.Decision{
		ID: pr.NewDecisionID(2027, w.asked), Pull: w.asked, Base: "main", AskedAt: now, ExpiresAt: now.Add(7 * 24 * time.Hour),
		Head: "9f2c41d7be0a5c36e81f4470d2b9a1c58e63f0ab", MergeBase: "1b7e03c9a4d2f865017cbe39d4a8f2607c5e91d3",
		Need: plan.Need{
			Kind: plan.KindChange, Risk: policy.High, Rule: policy.RuleAuth, FileCount: 1,
			Files: []policy.FileRisk{file("src/auth/token.go", policy.Finding{Rule: policy.RuleAuth, Risk: policy.High})},
		},
		State: decision.State{Status: decision.StatusWaiting, Approvers: approvers.Approvers{
			Tier: approvers.TierOwners, Owners: []policy.Owner{"@acme/security"}, Barred: pr.People{person(w.author)},
		}},
	}
	pull := store.Pull{
		PullSummary: store.PullSummary{PullID: store.PullID{Repository: repo.ID, Number: d.Pull}, State: pr.Open}, Title: title, Author: person(w.author),
	}
	for _, change := range changes {
		change(&d, &pull)
	}
	w.write(func(tx *store.Tx) error {
		if err := tx.SavePull(ctx, pull, store.Output{}); err != nil {
			return err
		}
		return tx.AddDecision(ctx, repo.ID, d)
	})
	w.log(ledger.Entry{
		At: d.AskedAt, RepositoryID: repo.ID, Repository: repo.FullName(), Pull: d.Pull, Title: title, Author: pull.Author,
		Event: decision.Event{Kind: decision.EventAsked, Decision: d.ID, About: d.Kind, Head: d.Head, Risk: d.Risk, Rule: d.Rule},
	})
	return d
}

func (w *world) log(entries ...ledger.Entry) {
	w.write(func(tx *store.Tx) error {
		_, err := ledger.Append(w.tb.Context(), tx.SQL, entries)
		return err
	})
}

// approveUnconfirmed stores an /approve in shop that awaits the browser.
func (w *world) approveUnconfirmed(d decision.Decision, by *sandbox.Account, key decision.AnswerKey) {
	w.write(func(tx *store.Tx) error {
		return tx.SaveAnswer(w.tb.Context(), w.shop.ID, decision.Answer{
			Key: key, Verb: command.Approve, Source: decision.SourceComment, By: person(by), At: w.clock.Now(),
			Decision: d.ID, Pull: d.Pull, Head: d.Head, Unconfirmed: true,
		})
	})
}

// visitor is an HTTP client with cookies. It follows no redirect by itself.
type visitor struct {
	tb     testing.TB
	root   string
	client *http.Client
}

type reply struct {
	status int
	header http.Header
	body   string
}

func newVisitor(tb testing.TB, root string) visitor {
	tb.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(tb, err)
	return visitor{tb, root, &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

func (w *world) signedIn(login string) visitor {
	v := newVisitor(w.tb, w.url)
	require.Equal(w.tb, http.StatusSeeOther, v.get(v.callbackFor(login, "/")).status)
	return v
}

// callbackFor signs in as far as GitHub, and returns where GitHub sends the browser.
func (v visitor) callbackFor(login, next string) string {
	return v.get(v.get("/auth/signin?next="+url.QueryEscape(next)).location() + "&as=" + login).location()
}

func (v visitor) get(address string) reply { return v.do(http.MethodGet, address, nil) }

func (v visitor) do(method, address string, form url.Values) reply {
	v.tb.Helper()
	if strings.HasPrefix(address, "/") {
		address = v.root + address
	}
	request, err := http.NewRequestWithContext(v.tb.Context(), method, address, strings.NewReader(form.Encode()))
	require.NoError(v.tb, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	require.NoError(v.tb, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(v.tb, err)
	return reply{response.StatusCode, response.Header, string(body)}
}

func (r reply) location() string { return r.header.Get("Location") }

// find returns the first group of each match in the page.
func (r reply) find(pattern string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(r.body, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

// wayOn is where a problem's page leads.
func (r reply) wayOn() string { return strings.Join(r.find(`id="way-on"[^>]* href="([^"]*)"`), " ") }

// buttons returns the verbs that the page offers.
func (r reply) buttons() []string { return r.find(`name="verb" value="([^"]*)"`) }

// section returns the part of the page from an element up to the end of a section.
func (r reply) section(id string) reply {
	_, from, _ := strings.Cut(r.body, ` id="`+id+`"`)
	_, from, _ = strings.Cut(from, ">")
	part, _, _ := strings.Cut(from, "</section>")
	return reply{body: "<main>" + part}
}

// form returns the page's hidden fields.
func (r reply) form() url.Values {
	form := url.Values{}
	for _, field := range r.find(`<input type="hidden" name="(\w+" value="[^"]*)"`) {
		name, value, _ := strings.Cut(field, `" value="`)
		form.Set(name, value)
	}
	return form
}

// text is the page's main content without its tags.
func (r reply) text() string {
	_, main, _ := strings.Cut(r.body, "<main")
	main, _, _ = strings.Cut(main, "</main>")
	return html.UnescapeString(strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString("<"+main, "")), " "))
}
