package sandbox_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestTeamsAndRoles(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	child := w.team.CreateChild("on-call", w.User("responder"))
	child.MakeSecret()
	w.team.Invite(w.User("invited"))
	const team = "orgs/acme/teams/security"

	assert.JSONEq(t, `["security-owner", "responder"]`, w.get(team+"/members").at("#.login"))
	assert.Equal(t, "pending", w.get(team+"/memberships/invited").Get("state").Str)
	assert.Equal(t, http.StatusNotFound, w.get(team+"/memberships/author").status)
	assert.JSONEq(t, `["secret", "security"]`, w.get("orgs/acme/teams/on-call").at("[privacy,parent.slug]"))
	assert.Equal(t, http.StatusNoContent, w.get(team+"/"+shop).status)
	inherited := w.send(w.asInstallation, "GET orgs/acme/teams/on-call/"+shop, "", "Accept", "application/vnd.github.v3.repository+json")
	assert.True(t, inherited.Get("permissions.push").Bool())
	assert.JSONEq(t, `["write", "maintain"]`, w.get(shop+"/collaborators/Responder/permission").at("[permission,role_name]"))
	assert.Equal(t, "none", w.get(shop+"/collaborators/invited/permission").Get("permission").Str)
	assert.JSONEq(t, `["security-owner", "responder"]`, w.get(shop+"/collaborators?permission=maintain").at("#.login"))

	got := w.query(`{organization(login: "acme") {team(slug: "security") {
		members(query: "resp", first: 9) {nodes {login}} repositories(query: "sho", first: 9) {edges {permission}}}}}`, "")
	assert.JSONEq(t, `[["responder"], ["MAINTAIN"]]`, got.at("data.organization.team.[members.nodes.#.login,repositories.edges.#.permission]"))
	assert.JSONEq(t, `["WRITE"]`, w.inShop(`collaborators(login: "author", first: 1) {edges {permission}}`).at("collaborators.edges.#.permission"))

	w.repo.MakePublic()
	assert.Equal(t, "read", w.get(shop+"/collaborators/invited/permission").Get("permission").Str)
}

func TestATokenReachesOnlyWhatItWasGiven(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{Permissions: []sandbox.Permission{"metadata:read", "pull_requests:write"}})
	w.Organization("other").CreateRepository("private")
	w.open()

	assert.Equal(t, http.StatusUnauthorized, w.send(w.plain, "GET "+shop, "").status)
	assert.Equal(t, http.StatusUnauthorized, w.get("app").status, "a token is no JWT")
	assert.Equal(t, "approval-gate", w.send(w.asApp, "GET app", "").Get("slug").Str)
	assert.Equal(t, w.installation.ID, w.send(w.asApp, "GET app/installations", "").Get("0.id").Int())
	assert.Equal(t, w.installation.ID, w.send(w.asApp, "GET "+shop+"/installation", "").Get("id").Int())
	assert.JSONEq(t, `["shop"]`, w.get("installation/repositories").at("repositories.#.name"))
	assert.Equal(t, http.StatusNotFound, w.get("repos/other/private").status)
	assert.Equal(t, http.StatusNotFound, w.send(w.plain, "GET "+shop, "", "Authorization", "token "+w.User("stranger").Token()).status)
	assert.JSONEq(t, `[1]`, w.get(shop+"/pulls?head=acme:change-1").at("#.number"))
	assert.Equal(t, "contents=read", w.get(shop+"/git/ref/heads/main").header.Get("X-Accepted-GitHub-Permissions"))
	assert.Equal(t, "FORBIDDEN", w.query(`{organization(login: "acme") {team(slug: "security") {privacy}}}`, "").Get("errors.0.type").Str)
	assert.Equal(t, []sandbox.Permission{"contents:read", "members:read", "metadata:read", "pull_requests:read"}, w.PermissionsUsed())

	w.repo.Rename("store")
	moved := w.get(shop + "/pulls/1")
	assert.Equal(t, http.StatusMovedPermanently, moved.status)
	assert.Equal(t, "acme/store", w.get("%s", moved.header.Get("Location")).Get("base.repo.full_name").Str)
	w.repo.Archive()
	assert.Equal(t, http.StatusForbidden, w.post("repos/acme/store/issues/1/comments", `{"body": "x"}`).status)
	assert.True(t, w.get("repos/acme/store").Get("archived").Bool())
	w.installation.Suspend()
	assert.Equal(t, http.StatusForbidden, w.get("repos/acme/store").status)
	w.installation.Uninstall()
	assert.Equal(t, http.StatusUnauthorized, w.get("repos/acme/store").status)
}

func (w *world) submit(path string, form url.Values) reply {
	return w.send(w.plain, "POST "+w.URL()+path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

// link returns the address of the link with that id on a page.
func (w *world) link(page reply, id string) *url.URL {
	found := regexp.MustCompile(`id="` + id + `" href="([^"]+)"`).FindStringSubmatch(page.text)
	require.NotNil(w.t, found, page.text)
	address, err := url.Parse(html.UnescapeString(found[1]))
	require.NoError(w.t, err)
	return address
}

func TestSignIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	w.acme.CreateRepository("hidden")
	challenge := sha256.Sum256([]byte("verifier"))
	page := w.send(w.plain, "GET "+w.URL()+"/login/oauth/authorize?"+url.Values{
		"client_id": {w.App().ClientID}, "redirect_uri": {"http://127.0.0.1/back"}, "state": {"s"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])}, "code_challenge_method": {"S256"},
	}.Encode(), "")
	exchange := func(verifier string) url.Values {
		back, err := url.Parse(w.send(w.plain, "GET "+w.URL()+w.link(page, "as-author").String(), "").header.Get("Location"))
		require.NoError(t, err)
		assert.Equal(t, "s", back.Query().Get("state"))
		answer, err := url.ParseQuery(w.submit("/login/oauth/access_token", url.Values{
			"client_id": {w.App().ClientID}, "client_secret": {w.App().ClientSecret}, "code": {back.Query().Get("code")}, "code_verifier": {verifier},
		}).text)
		require.NoError(t, err)
		return answer
	}
	assert.Equal(t, "bad_verification_code", exchange("wrong").Get("error"))

	token := exchange("verifier").Get("access_token")
	asAuthor := func(path string) reply { return w.send(w.plain, "GET "+path, "", "Authorization", "Bearer "+token) }
	assert.Equal(t, "author", asAuthor("user").Get("login").Str)
	assert.Equal(t, w.installation.ID, asAuthor("user/installations").Get("installations.0.id").Int())
	assert.JSONEq(t, `[["shop", true]]`, asAuthor(fmt.Sprintf("user/installations/%d/repositories", w.installation.ID)).at("repositories.#.[name,permissions.push]"))
	w.author.RevokeTokens()
	assert.Equal(t, http.StatusUnauthorized, asAuthor("user").status)
}

func TestManifestFlow(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	submit := func(event, host string) reply {
		return w.submit("/organizations/acme/settings/apps/new?state=s", url.Values{"manifest": {fmt.Sprintf(`{
			"name": "Acme Gate", "url": "https://gate.example", "redirect_url": "https://gate.example/done", "hook_attributes": {"url": "https://%s/hook"},
			"default_events": [%q], "default_permissions": {"pull_requests": "write"}}`, host, event)}})
	}
	assert.Contains(t, submit("installation", "gate.example").text, "events unsupported")
	assert.Contains(t, submit("issue_comment", "gate.example").text, "not supported by permissions")
	assert.Contains(t, submit("pull_request", "localhost").text, "public Internet")

	conversion := "POST app-manifests/" + w.link(submit("pull_request", "gate.example"), "create").Query().Get("code") + "/conversions"
	app := w.send(w.plain, conversion, "")
	assert.Equal(t, "acme-gate", app.Get("slug").Str)
	assert.Equal(t, w.App().PrivateKey(), app.Get("pem").Str)
	assert.Equal(t, w.App().WebhookSecret, app.Get("webhook_secret").Str)
	assert.Equal(t, http.StatusNotFound, w.send(w.plain, conversion, "").status, "a code works once")
}
