package web

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"time"

	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	sessionCookie = "approval_gate_session"
	// sessionLife is that of GitHub's user tokens.
	sessionLife = 8 * time.Hour
)

// sessionKey is the random value of the cookie. The session's id, the key to
// its GitHub token and its form token are each derived from it.
type sessionKey string

func (k sessionKey) derive(purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

func (k sessionKey) id() string { return hex.EncodeToString(k.derive("id")) }

func (k sessionKey) formToken() string { return hex.EncodeToString(k.derive("form")) }

func (k sessionKey) cipher() cipher.AEAD {
	// Neither fails with a key of 32 bytes.
	block, _ := aes.NewCipher(k.derive("token"))
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (k sessionKey) seal(token string) string {
	return hex.EncodeToString(k.cipher().Seal(nil, nil, []byte(token), nil))
}

func (k sessionKey) unseal(sealed string) (string, error) {
	box, err := hex.DecodeString(sealed)
	if err != nil {
		return "", err
	}
	token, err := k.cipher().Open(nil, nil, box, nil)
	return string(token), err
}

// identify finds the visitor's session, and refuses a form that did not come from its pages.
func (v *visit) identify() error {
	key := sessionKey(v.cookie(sessionCookie))
	if key == "" {
		return errSignedOut
	}
	session, err := v.DB.Session(v.r.Context(), key.id(), v.Now())
	if errors.Is(err, store.ErrNotFound) {
		return errSignedOut
	} else if err != nil {
		return err
	}
	v.key, v.session = key, session
	if v.r.Method == http.MethodPost && !hmac.Equal([]byte(v.r.PostFormValue("csrf")), []byte(key.formToken())) {
		return errForged
	}
	return nil
}

func (v *visit) endSession() error {
	id := v.session.ID
	v.key, v.session = "", store.Session{}
	v.setCookie(sessionCookie, "", -time.Second)
	return v.DB.Write(v.r.Context(), func(tx *store.Tx) error { return tx.DeleteSession(v.r.Context(), id) })
}

// cookieName has, over HTTPS, the prefix that keeps sibling hosts from setting the cookie.
func (s *server) cookieName(name string) string {
	if s.public.Scheme == "https" {
		return "__Host-" + name
	}
	return name
}

func (v *visit) cookie(name string) string {
	if cookie, err := v.r.Cookie(v.cookieName(name)); err == nil {
		return cookie.Value
	}
	return ""
}

func (v *visit) setCookie(name, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: v.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: v.public.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}
