package github

import (
	"context"
	"fmt"
	"net/http"
)

// Registration is a new App's identity and secrets. GitHub shows them only once.
type Registration struct {
	AppID      int64  `json:"app_id"`
	URL        string `json:"url"`
	PrivateKey string `json:"private_key"`
	// WebhookSecret is empty for an App without a webhook, and may be for one with.
	WebhookSecret string `json:"webhook_secret,omitempty"`
	ClientID      string `json:"client_id"`
	ClientSecret  string `json:"client_secret"`
}

// Register ends the manifest flow by trading its code for the App's secrets.
// It returns ErrNotFound for a code that is used or too old. via may be nil.
func Register(ctx context.Context, v3URL string, via http.RoundTripper, code string) (Registration, error) {
	api, err := NewAPI(v3URL, via, nil)
	if err != nil {
		return Registration{}, err
	}
	var app struct {
		ID            int64
		URL           string `json:"html_url"`
		PEM           string
		WebhookSecret string `json:"webhook_secret"`
		ClientID      string `json:"client_id"`
		ClientSecret  string `json:"client_secret"`
	}
	switch err := api.caller(api.via).send(ctx, http.MethodPost, pathOf("app-manifests/%s/conversions", code), nil, &app); {
	case hasStatus(err, http.StatusNotFound, http.StatusUnprocessableEntity):
		return Registration{}, fmt.Errorf("the code is %w", ErrNotFound)
	case err != nil:
		return Registration{}, fmt.Errorf("fetch the new App's credentials: %w", err)
	case app.ID == 0 || app.PEM == "":
		return Registration{}, incomplete("the App's id or private key")
	}
	return Registration{AppID: app.ID, URL: app.URL, PrivateKey: app.PEM, WebhookSecret: app.WebhookSecret, ClientID: app.ClientID, ClientSecret: app.ClientSecret}, nil
}

// SetWebhookSecret changes the secret with which GitHub signs the App's webhooks.
func (a *App) SetWebhookSecret(ctx context.Context, secret string) error {
	return wrap("set the webhook's secret", a.rest.send(ctx, http.MethodPatch, "app/hook/config", map[string]string{"secret": secret}, nil))
}

// WebhookURL returns where GitHub sends the App's webhooks, or "" if it does not say.
func (a *App) WebhookURL(ctx context.Context) (string, error) {
	hook, err := get[struct{ URL string }](ctx, a.rest, "app/hook/config")
	return hook.URL, wrap("read the webhook's address", unlessMissing(err))
}
