package model_test

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

// pagesURL is never dialled: requests go straight to the server's handler.
const pagesURL = "http://127.0.0.1:8080"

var formField = regexp.MustCompile(`name="(csrf|answer)" value="([^"]*)"`)

// confirm has the writer of the first command that needs it sign in, and confirm what the page offers for that comment.
func (w *world) confirm(s step) {
	at := slices.IndexFunc(w.answers, func(r *answer) bool {
		grants := r.verb == approve || r.verb == breakGlass || r.verb == reopen
		return grants && !w.visited[r] && w.comments[r] != nil && w.frames[r.at].proof == inBrowser && w.present().pulls[r.pull].open
	})
	if at < 0 || w.interrupting || len(w.faults) > 0 || w.interruption != nil {
		return
	}
	target := w.answers[at]
	w.visited[target] = true
	path := fmt.Sprintf("/repositories/%d/pull/%d/confirm", w.repo.ID, target.pull+1)
	browser := w.signIn(target.by)
	_, page := browser.send(pagesURL+path, nil)
	form := url.Values{}
	for _, field := range formField.FindAllStringSubmatch(page, -1) {
		if value := html.UnescapeString(field[2]); field[1] == "csrf" || strings.Contains(value, fmt.Sprintf("/%d/", w.comments[target].ID)) {
			form.Add(field[1], value)
		}
	}
	if !form.Has("answer") {
		w.requireNothingToConfirm(target)
		w.confirm(s)
		return
	}
	r := &answer{verb: confirm, by: target.by, pull: target.pull, target: target, told: true}
	w.record(s, r, "", fmt.Sprintf("(confirmation of %d)", target.at), func(*sandbox.Account) {
		if response, _ := browser.send(pagesURL+path, form); response != http.StatusSeeOther {
			w.violate("stuck red: a confirmation was answered with %d", response)
		}
	})
}

// requireNothingToConfirm fails the run if a confirmation would surely have made the command count.
func (w *world) requireNothingToConfirm(target *answer) {
	v := w.present().view(target.pull)
	if w.troubled || !w.present().quiet || target.verb == reopen || w.rejected(v.head) != no {
		return
	}
	supposed := w.history
	supposed.answers = append(slices.Clip(w.answers), &answer{verb: confirm, pull: target.pull, target: target, at: w.now(), told: true})
	if w.green(v, "") == no && supposed.green(v, "") == yes {
		w.violate("stuck red: the page does not offer to confirm %d", target.at)
	}
}

// browser keeps cookies, and follows no redirect by itself.
type browser struct {
	*world

	client   *http.Client
	location string
}

func (w *world) signIn(who person) *browser {
	jar, err := cookiejar.New(nil)
	require.NoError(w.t, err)
	sites := http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		if strings.HasPrefix(request.URL.Path, "/login/") {
			w.gh.ServeHTTP(out, request)
		} else {
			w.server.ServeHTTP(out, request)
		}
	})
	b := &browser{world: w, client: &http.Client{
		Jar: jar, Transport: sandbox.Transport(sites), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	b.send(pagesURL+"/auth/signin", nil)
	b.send(b.location+"&as="+string(who), nil)
	status, _ := b.send(b.location, nil)
	require.Equal(w.t, http.StatusSeeOther, status, "sign in")
	return b
}

// send gets the address, or posts the form to it.
func (b *browser) send(address string, form url.Values) (status int, page string) {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(context.Background(), method, address, strings.NewReader(form.Encode()))
	require.NoError(b.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := b.client.Do(request)
	require.NoError(b.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	b.location = response.Header.Get("Location")
	return response.StatusCode, string(body)
}
