package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"

	"github.com/approval-gate/approval-gate/app/github"
	wording "github.com/approval-gate/approval-gate/templates/setup"
)

// finish takes the browser back from GitHub and leads it on to installation.
// A reload after any failure picks up where it stopped.
func (h *Handler) finish(w http.ResponseWriter, r *http.Request, hosts github.Hosts) {
	// A closed tab must not lose secrets that GitHub shows only once.
	trouble, err := h.createAndStart(context.WithoutCancel(r.Context()), hosts, h.home(r), r.URL.Query().Get("code"))
	switch {
	case trouble == wording.CodeExpired:
		wording.Stop{Trouble: trouble, Token: h.token}.Send(w, http.StatusBadRequest)
	case err != nil:
		wording.Stop{Trouble: trouble, Cause: err.Error(), File: h.config.CredentialsFile}.Send(w, http.StatusServiceUnavailable)
	default:
		h.done = true
		http.Redirect(w, r, installURL(h.created.URL), http.StatusSeeOther)
	}
}

func (h *Handler) createAndStart(ctx context.Context, hosts github.Hosts, home, code string) (wording.Trouble, error) {
	if h.created == nil {
		registration, err := github.Register(ctx, hosts.V3URL, h.config.Transport, code)
		if errors.Is(err, github.ErrNotFound) {
			return wording.CodeExpired, err
		}
		if err != nil {
			return wording.NoAnswer, err
		}
		h.created = &Credentials{Registration: registration, Hosts: hosts, Home: home}
	}
	if err := h.created.save(h.config.CredentialsFile); err != nil {
		return wording.NotSaved, err
	}
	// GitHub may create a webhook without a secret, whose deliveries the server would refuse.
	if h.created.WebhookSecret == "" && HookURL(h.config.PublicURL) != "" {
		if err := h.setWebhookSecret(ctx); err != nil {
			return wording.NoAnswer, err
		}
		if err := h.created.save(h.config.CredentialsFile); err != nil {
			return wording.NotSaved, err
		}
	}
	if err := h.config.Start(*h.created); err != nil {
		return wording.NotStarted, err
	}
	return "", nil
}

func (h *Handler) setWebhookSecret(ctx context.Context) error {
	app, err := github.NewApp(github.Config{
		AppID: h.created.AppID, PrivateKey: []byte(h.created.PrivateKey),
		WebURL: h.created.WebURL, V3URL: h.created.V3URL, V4URL: h.created.V4URL, Transport: h.config.Transport,
	})
	if err != nil {
		return err
	}
	secret := rand.Text()
	if err := app.SetWebhookSecret(ctx, secret); err != nil {
		return err
	}
	h.created.WebhookSecret = secret
	return nil
}
