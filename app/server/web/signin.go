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

// signInPath starts a sign-in that leads to a page.
func signInPath(next string) string {
	if next == "" || next == "/" {
		return "/auth/signin"
	}
	return "/auth/signin?" + url.Values{"next": {next}}.Encode()
}

// askToSignIn goes by way of the public URL, where GitHub's callback will look for the cookie.
func (v *visit) askToSignIn() error {
	switch path := signInPath(v.r.URL.RequestURI()); {
	case v.r.Method == http.MethodPost:
		// A redirect would lose the note, and would not say that nothing was sent.
		return problem{http.StatusUnauthorized, site.SessionEnded}
	case v.r.URL.Path == "/":
		return v.render(http.StatusOK, "welcome", site.SignInTitle, v.PublicURL+path)
	default:
		v.redirect(path)
		return nil
	}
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
	if next := started.Get("next"); strings.HasPrefix(next, "/") {
		v.afterSignIn = next
	}
	if query.Has("error") {
		return fmt.Errorf("%w: GitHub said %q", errSignInFailed, query.Get("error"))
	}
	ctx := context.WithValue(v.r.Context(), oauth2.HTTPClient, &http.Client{Transport: v.Transport, Timeout: gitHubTimeout})
	token, err := v.oauth.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(started.Get("verifier")))
	if err != nil {
		return fmt.Errorf("%w: %w", errSignInFailed, err)
	}
	if err := v.startSession(token.AccessToken); err != nil {
		return err
	}
	v.redirect(v.afterSignIn)
	return nil
}

// startSession also ends the one that this browser had.
func (v *visit) startSession(token string) error {
	ctx, key := v.r.Context(), sessionKey(rand.Text())
	access, err := v.readAccess(v.api.User(token))
	if err != nil {
		return fmt.Errorf("%w: %w", problem{http.StatusBadGateway, site.SignInFailed}, err)
	}
	session := store.Session{ID: key.id(), SealedToken: key.seal(token), ExpiresAt: access.At.Add(sessionLife), Access: access}
	if err := v.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.DeleteSession(ctx, sessionKey(v.cookie(sessionCookie)).id()); err != nil {
			return err
		}
		return tx.AddSession(ctx, session, access.At)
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
