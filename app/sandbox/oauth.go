package sandbox

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const userTokenLife = 8 * time.Hour

// oauthCode is a sign-in that the App has yet to exchange for a token.
type oauthCode struct {
	person    *Account
	redirect  string
	challenge string
}

// pages serves what a browser visits on GitHub.
func (g *GitHub) pages() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login/oauth/authorize", g.authorizePage)
	mux.HandleFunc("POST /login/oauth/access_token", g.exchangeCode)
	mux.HandleFunc("POST /settings/apps/new", g.newAppPage)
	mux.HandleFunc("POST /organizations/{org}/settings/apps/new", g.newAppPage)
	mux.HandleFunc("GET /apps/{slug}/installations/new", g.installPage)
	return mux
}

// choice is a link on one of the sandbox's pages.
type choice struct{ ID, Label, URL string }

const choicePage = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>{{.Title}}</title>
<style>body{font:16px/1.5 system-ui,sans-serif;max-width:22rem;margin:3rem auto;padding:0 1rem}h1{font-size:1.4rem}
a{display:block;margin:.5rem 0;padding:.6rem 1rem;border:1px solid #8888;border-radius:6px;color:inherit;text-decoration:none}
a:hover{background:#8882}</style>
<main><p>Sandbox GitHub</p><h1>{{.Title}}</h1>{{range .Choices}}<a id="{{.ID}}" href="{{.URL}}">{{.Label}}</a>{{end}}</main></html>`

func writeChoices(w http.ResponseWriter, title string, choices []choice) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = template.Must(template.New("").Parse(choicePage)).Execute(w, object{"Title": title, "Choices": choices}) // The browser has gone.
}

// writeAccountChoices links back to the same page with each account of a kind chosen, as the parameter "as".
func (g *GitHub) writeAccountChoices(w http.ResponseWriter, r *http.Request, title string, kind accountKind) {
	var choices []choice
	for _, login := range slices.Sorted(maps.Keys(g.accounts)) {
		if account := g.accounts[login]; account.kind == kind {
			choices = append(choices, choice{"as-" + login, account.Login, withQuery(r.URL.RequestURI(), "as", login)})
		}
	}
	writeChoices(w, title, choices)
}

func withQuery(address, name, value string) string {
	return address + choose(strings.Contains(address, "?"), "&", "?") + name + "=" + url.QueryEscape(value)
}

// authorizePage lets the visitor pick who they are. Adding as=LOGIN to its address picks for them.
func (g *GitHub) authorizePage(w http.ResponseWriter, r *http.Request) {
	defer g.lock()()
	query := r.URL.Query()
	redirect, callbacks := query.Get("redirect_uri"), g.app.callbacks
	switch person := g.findAccount(query.Get("as")); {
	case query.Get("client_id") != g.app.ClientID || person != nil && person.outside:
		http.NotFound(w, r)
	case redirect == "" || len(callbacks) > 0 && !slices.Contains(callbacks, redirect):
		http.Error(w, "The redirect_uri is not associated with this application.", http.StatusBadRequest)
	case query.Has("code_challenge") && query.Get("code_challenge_method") != "S256":
		http.Error(w, "The code_challenge_method must be S256.", http.StatusBadRequest)
	case person == nil:
		g.writeAccountChoices(w, r, "Sign in to "+g.app.Slug+" as", userAccount)
	default:
		code := rand.Text()
		g.codes[code] = oauthCode{person: person, redirect: redirect, challenge: query.Get("code_challenge")}
		http.Redirect(w, r, withQuery(withQuery(redirect, "code", code), "state", query.Get("state")), http.StatusFound)
	}
}

// exchangeCode reports errors with a 200. It answers in form encoding, as GitHub does unless asked for JSON, which the App does not.
func (g *GitHub) exchangeCode(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm() // A form that cannot be read has the wrong credentials.
	defer g.lock()()
	code, known := g.codes[r.FormValue("code")]
	delete(g.codes, r.FormValue("code"))
	proof, result := sha256.Sum256([]byte(r.FormValue("code_verifier"))), url.Values{}
	switch {
	case r.FormValue("client_id") != g.app.ClientID || r.FormValue("client_secret") != g.app.ClientSecret:
		result.Set("error", "incorrect_client_credentials")
	case !known || code.challenge != "" && code.challenge != base64.RawURLEncoding.EncodeToString(proof[:]):
		result.Set("error", "bad_verification_code")
	case r.Form.Has("redirect_uri") && r.FormValue("redirect_uri") != code.redirect:
		result.Set("error", "redirect_uri_mismatch")
	default:
		token := g.issueToken("ghu", &credential{person: code.person, app: g.app, expires: time.Now().Add(userTokenLife)})
		result = url.Values{"access_token": {token}, "expires_in": {fmt.Sprint(userTokenLife.Seconds())}, "token_type": {"bearer"}, "scope": {""}}
	}
	w.Header().Set("Content-Type", "application/x-www-form-urlencoded")
	_, _ = io.WriteString(w, result.Encode()) // A caller that has gone needs no answer.
}
