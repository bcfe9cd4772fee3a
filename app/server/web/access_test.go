package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/app/server/web"
)

// routesOf lists every route that names a repository.
func routesOf(repository string, id int64) []string {
	routes := []string{
		"GET /?repository=" + repository, "GET /audit?repository=" + repository,
		"GET /audit/export?repository=" + repository, "GET /report?repository=" + repository,
	}
	for _, r := range []string{"/r/" + repository, fmt.Sprint("/repositories/", id)} {
		decision := r + "/decisions/DQ-2027-001"
		routes = append(routes,
			"GET "+r, "GET "+decision, "POST "+decision+"/answer", "POST "+decision+"/confirm",
			"GET "+r+"/pull/1", "GET "+r+"/pull/1/confirm", "POST "+r+"/pull/1/confirm",
			"GET "+r+"/audit", "GET "+r+"/audit/export", "GET "+r+"/report")
	}
	return routes
}

func routesOfAll() []string {
	return []string{"GET /", "GET /audit", "GET /audit/export", "GET /audit/export?format=csv", "GET /report"}
}

func (v visitor) visit(route string, form url.Values) reply {
	method, path, _ := strings.Cut(route, " ")
	return v.do(method, path, form)
}

func TestEveryRouteSignedOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.ask(w.vault, "Rotate the master key")
	v := newVisitor(t, w.url)
	for _, route := range append(routesOf("acme/vault", w.vault.ID), routesOfAll()...) {
		got := v.visit(route, nil)
		assert.NotContains(t, got.body, "master key", route)
		if path, _, _ := strings.Cut(route, "?"); path == "GET /" {
			assert.Contains(t, got.text(), "Sign in with GitHub")
			continue
		}
		if strings.HasPrefix(route, "POST") {
			assert.Contains(t, got.text(), "Your session has ended Nothing was sent.", route)
			continue
		}
		assert.Equal(t, http.StatusSeeOther, got.status, route)
		assert.Contains(t, got.location(), w.url+"/auth/signin?next=", route)
	}
	assert.Equal(t, w.url+"/", v.visit("POST /auth/signout", nil).location())
	assert.Equal(t, http.StatusBadRequest, v.get("/auth/callback").status)
	assert.Equal(t, http.StatusNotFound, v.get("/elsewhere").status)
}

func TestARepositoryWithoutAccessLooksLikeOneThatDoesNotExist(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		w := newWorld(t, location)
		w.ask(w.vault, "Rotate the master key")
		owner := w.signedIn("security-owner")
		for _, login := range []string{"author", "stranger"} {
			v := w.signedIn(login)
			form := v.get("/").form()
			for i, route := range routesOf("acme/vault", w.vault.ID) {
				hidden, absent := v.visit(route, form), v.visit(routesOf("acme/nothing", 987654)[i], form)
				assert.Equal(t, http.StatusNotFound, hidden.status, route)
				assert.Equal(t, absent.body, hidden.body, route)
				assert.NotEqual(t, http.StatusNotFound, owner.visit(route, owner.get("/").form()).status, route)
			}
			for _, route := range routesOfAll() {
				got := v.visit(route, nil)
				assert.Equal(t, http.StatusOK, got.status, route)
				assert.NotContains(t, got.body, "vault", route)
			}
			assert.Contains(t, v.get("/report").text(), "Nothing was asked or merged")
		}
	})
}

func TestAccessFollowsGitHubWithinFiveMinutes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	w.ask(w.shop, "Rotate keys")
	v := w.signedIn("author")
	w.gh.ResetCalls()
	assert.Contains(t, v.get("/audit").text(), "Rotate keys")
	assert.Empty(t, w.gh.Calls(sandbox.Any), "what was just learnt is not asked again")

	w.vault.Grant(w.author, sandbox.Read)
	w.clock.Advance(5 * time.Second)
	assert.Equal(t, http.StatusOK, v.get("/r/ACME/Vault").status, "new access is seen at once")

	w.shop.Grant(w.author, sandbox.None)
	w.clock.Advance(5*time.Minute - time.Second)
	outage := w.gh.Fail(sandbox.Any, sandbox.Status(http.StatusServiceUnavailable))
	assert.Equal(t, http.StatusBadGateway, v.get("/audit").status, "what was known is not trusted during an outage")
	assert.Equal(t, w.url+"/audit?risk=high", v.get("/audit?risk=high").wayOn())
	outage.Remove()
	assert.Contains(t, v.get("/audit").text(), "Nothing is recorded yet")
	assert.Equal(t, http.StatusNotFound, v.get("/r/acme/shop").status)

	w.author.RevokeTokens()
	w.clock.Advance(5 * time.Minute)
	assert.Contains(t, v.get("/audit").location(), "/auth/signin")
}

func TestEveryPageOfRepositoriesIsRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))
	for i := range 320 {
		w.acme.CreateRepository(fmt.Sprint("service-", i), sandbox.Files{"README.md": ""}).Grant(w.author, sandbox.Read)
	}
	suspended := w.gh.Organization("suspended")
	suspended.CreateRepository("site", sandbox.Files{"README.md": ""}).Grant(w.author, sandbox.Read)
	w.gh.Fail(sandbox.REST("GET", fmt.Sprintf("/installations/%d/repositories", suspended.Install().ID)), sandbox.Status(http.StatusForbidden))
	assert.Len(t, w.signedIn("author").get("/").find(`<option>(acme/)`), 321)
}

func TestSignIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, storetest.SQLite(t))

	t.Run("uses state and PKCE", func(t *testing.T) {
		v := newVisitor(t, w.url)
		authorize, err := url.Parse(v.get("/auth/signin").location())
		require.NoError(t, err)
		assert.Equal(t, "S256", authorize.Query().Get("code_challenge_method"))
		assert.Equal(t, w.url+"/auth/callback", authorize.Query().Get("redirect_uri"))

		callback := v.callbackFor("author", "/")
		assert.Equal(t, http.StatusBadRequest, newVisitor(t, w.url).get(callback).status, "in another browser")
		assert.Equal(t, http.StatusSeeOther, v.get(callback).status)
		assert.Equal(t, http.StatusBadRequest, v.get(callback).status, "a second time")
	})
	t.Run("works in two tabs, and leads only to these pages", func(t *testing.T) {
		v := newVisitor(t, w.url)
		callbacks := map[string]string{}
		for next, want := range map[string]string{
			"/audit?risk=high": "/audit?risk=high", "https://example.invalid/": "/", "@example.invalid": "/", "//example.invalid": "//example.invalid",
		} {
			callbacks[v.callbackFor("author", next)] = w.url + want
		}
		for callback, want := range callbacks {
			assert.Equal(t, want, v.get(callback).location())
		}
	})
	t.Run("says so when GitHub refuses", func(t *testing.T) {
		v := newVisitor(t, w.url)
		cancelled := v.get(v.callbackFor("author", "/audit") + "&error=access_denied")
		assert.Contains(t, cancelled.text(), "Sign-in did not finish")
		assert.Equal(t, w.url+"/auth/signin?next=%2Faudit", cancelled.wayOn())

		outage := w.gh.Fail(sandbox.REST("GET", "/user/installations"), sandbox.Status(http.StatusServiceUnavailable))
		assert.Equal(t, w.url+"/auth/signin?next=%2Faudit", v.get(v.callbackFor("author", "/audit")).wayOn(), "its code is spent")
		outage.Remove()
		assert.Contains(t, v.get(strings.Replace(v.callbackFor("author", "/"), "code=", "code=x", 1)).text(), "Sign-in did not finish")
		assert.Equal(t, http.StatusSeeOther, v.get("/audit").status)
	})
	t.Run("behind HTTPS and a path", func(t *testing.T) {
		v := newVisitor(t, w.serve(func(c *web.Config) { c.PublicURL = "https://127.0.0.1/gate" }))
		assert.Regexp(t, `^__Host-.*; Path=/; Max-Age=600; HttpOnly; Secure; SameSite=Lax$`, v.get("/auth/signin").header.Get("Set-Cookie"))
		assert.Equal(t, []string{"/gate/", "https://127.0.0.1/gate/auth/signin"}, v.get("/").find(`<a class="b[^>]* href="([^"]*)"`))
	})
	t.Run("is off without credentials", func(t *testing.T) {
		got := newVisitor(t, w.serve(func(c *web.Config) { c.ClientSecret = "" })).get("/")
		assert.Equal(t, http.StatusNotFound, got.status)
		assert.Contains(t, got.text(), "GITHUB_OAUTH_CLIENT_SECRET")
	})
}

func TestASessionSpansReplicasAndEnds(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		w := newWorld(t, location)
		v, replica := w.signedIn("author"), w.serve(func(c *web.Config) { c.DB = storetest.Open(t, location) })
		w.clock.Advance(time.Hour)
		page := v.get(replica + "/audit")
		require.Equal(t, http.StatusOK, page.status)

		root, err := url.Parse(w.url)
		require.NoError(t, err)
		cookies := v.client.Jar.Cookies(root)
		var row string
		require.NoError(t, w.db.Reader.QueryRow(`SELECT id || token || data FROM sessions`).Scan(&row))
		for _, secret := range []string{"ghu_", "6768755f" /* the same in hex */, cookies[0].Value} {
			assert.NotContains(t, row, secret)
		}

		assert.Equal(t, http.StatusForbidden, v.visit("POST /auth/signout", nil).status)
		assert.Equal(t, http.StatusSeeOther, v.visit("POST /auth/signout", page.form()).status)
		v.client.Jar.SetCookies(root, cookies)
		assert.Equal(t, http.StatusSeeOther, v.get(replica+"/audit").status, "a copy of the cookie is worth nothing")

		v = w.signedIn("author")
		w.clock.Advance(8 * time.Hour)
		assert.Equal(t, http.StatusSeeOther, v.get("/audit").status)
	})
}
