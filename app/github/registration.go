package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	gh "github.com/google/go-github/v62/github"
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
	root, err := parseRoot(v3URL)
	if err != nil {
		return Registration{}, err
	}
	root.Path += "/"
	rest := gh.NewClient(&http.Client{Transport: via, Timeout: callTimeout})
	rest.BaseURL, rest.UserAgent = root, userAgent

	app, response, err := rest.Apps.CompleteAppManifest(ctx, url.PathEscape(code))
	switch {
	case response != nil && (response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusUnprocessableEntity):
		return Registration{}, fmt.Errorf("the code is %w", ErrNotFound)
	case err != nil:
		return Registration{}, fmt.Errorf("fetch the new App's credentials: %w", err)
	case app.GetID() == 0 || app.GetPEM() == "":
		return Registration{}, incomplete("the App's id or private key")
	}
	return Registration{
		AppID: app.GetID(), URL: app.GetHTMLURL(), PrivateKey: app.GetPEM(),
		WebhookSecret: app.GetWebhookSecret(), ClientID: app.GetClientID(), ClientSecret: app.GetClientSecret(),
	}, nil
}

// SetWebhookSecret changes the secret with which GitHub signs the App's webhooks.
func (a *App) SetWebhookSecret(ctx context.Context, secret string) error {
	if _, _, err := a.rest.Apps.UpdateHookConfig(ctx, &gh.HookConfig{Secret: &secret}); err != nil {
		return fmt.Errorf("set the webhook's secret: %w", err)
	}
	return nil
}

// WebhookURL returns where GitHub sends the App's webhooks, or "" if it does not say.
func (a *App) WebhookURL(ctx context.Context) (string, error) {
	hook, _, err := a.rest.Apps.GetHookConfig(ctx)
	if unlessMissing(err) != nil {
		return "", fmt.Errorf("read the webhook's address: %w", err)
	}
	return hook.GetURL(), nil
}
