package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/templates/site"
)

const (
	// signInCookie is followed by the state, so that several tabs can sign in at once.
	signInCookie = "approval_gate_signin_"
	signInLife   = 10 * time.Minute
	longestNext  = 1000
)

var errSignInFailed = problem{http.StatusBadRequest, site.SignInFailed}

// askToSignIn goes by way of the public URL, where GitHub's callback will look for the cookie.
func (v *visit) askToSignIn() error {
	if v.r.URL.Path == "/" {
		return v.render(http.StatusOK, "welcome", site.SignInTitle, v.PublicURL+"/auth/signin")
	}
	next := v.r.URL.RequestURI()
	if v.r.Method == http.MethodPost {
		next = strings.TrimSuffix(v.r.URL.EscapedPath(), "/confirm")
	}
	v.redirect("/auth/signin?" + url.Values{"next": {next}}.Encode())
	return nil
}

func (v *visit) startSignIn() error {
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	next := v.r.URL.Query().Get("next")
	if len(next) > longestNext {
		next = ""
	}
	v.setCookie(signInCookie+state, url.Values{"verifier": {verifier}, "next": {next}}.Encode(), signInLife)
	http.Redirect(v.w, v.r, v.oauth.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)), http.StatusSeeOther)
	return nil
}

func (v *visit) finishSignIn() error {
	query := v.r.URL.Query()
	name := signInCookie + query.Get("state")
	started, err := url.ParseQuery(v.cookie(name))
	if err != nil || !started.Has("verifier") {
		return errSignInFailed
	}
	v.setCookie(name, "", -time.Second)
	if query.Has("error") {
		return fmt.Errorf("%w: GitHub said %q", errSignInFailed, query.Get("error"))
	}
	ctx := context.WithValue(v.r.Context(), oauth2.HTTPClient, v.client)
	token, err := v.oauth.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(started.Get("verifier")))
	if err != nil {
		return fmt.Errorf("%w: %w", errSignInFailed, err)
	}
	if err := v.startSession(token.AccessToken); err != nil {
		return err
	}
	if next := started.Get("next"); strings.HasPrefix(next, "/") {
		v.redirect(next)
	} else {
		v.redirect("/")
	}
	return nil
}

// startSession also ends the one that this browser had.
func (v *visit) startSession(token string) error {
	ctx, key := v.r.Context(), sessionKey(rand.Text())
	access, err := v.readAccess(ctx, v.gitHub(token))
	if err != nil {
		return fmt.Errorf("%w: %w", errGitHub, err)
	}
	sealed, err := key.seal(token)
	if err != nil {
		return err
	}
	if err := v.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.DeleteSession(ctx, sessionKey(v.cookie(sessionCookie)).id()); err != nil {
			return err
		}
		return tx.AddSession(ctx, store.Session{ID: key.id(), SealedToken: sealed, ExpiresAt: access.At.Add(sessionLife), Access: access}, access.At)
	}); err != nil {
		return err
	}
	v.setCookie(sessionCookie, string(key), sessionLife)
	return nil
}

// signOut asks GitHub nothing, so it works while GitHub is down.
func (v *visit) signOut() error {
	err := v.identify()
	if err == nil {
		err = v.endSession()
	}
	if err != nil && !errors.Is(err, errSignedOut) {
		return err
	}
	v.redirect("/")
	return nil
}
