package setup

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/palantir/go-githubapp/githubapp"

	"github.com/approval-gate/approval-gate/app/github"
)

// manifest describes an App for GitHub to create.
type manifest struct {
	Name         string                             `json:"name"`
	Description  string                             `json:"description"`
	URL          string                             `json:"url"`
	Hook         *hook                              `json:"hook_attributes,omitempty"`
	RedirectURL  string                             `json:"redirect_url"`
	CallbackURLs []string                           `json:"callback_urls"`
	SetupURL     string                             `json:"setup_url"`
	Public       bool                               `json:"public"`
	Permissions  map[github.Permission]github.Level `json:"default_permissions"`
	Events       []github.Event                     `json:"default_events,omitempty"`
}

type hook struct {
	URL    string `json:"url"`
	Active bool   `json:"active"`
}

// newManifest describes the App of the server at home. The browser that creates
// it comes back to visited, which works even if home is not routed yet.
func newManifest(name, home, visited, hookURL string) manifest {
	described := manifest{
		Name: name, Description: "Passes harmless pull requests, and asks a code owner about the rest.",
		URL: home, SetupURL: home + "/", CallbackURLs: []string{home + "/auth/callback"}, RedirectURL: visited + callbackPath,
		Permissions: github.Permissions(),
	}
	// GitHub rejects events without a webhook.
	if hookURL != "" {
		described.Hook, described.Events = &hook{URL: hookURL, Active: true}, github.Events()
	}
	return described
}

// HookURL returns where GitHub can send webhooks to the server at a public URL.
// It is empty without one, and for a local one, which GitHub would refuse.
func HookURL(publicURL string) string {
	public, err := url.Parse(publicURL)
	if err != nil || public.Host == "" || strings.HasSuffix("."+strings.ToLower(public.Hostname()), ".localhost") {
		return ""
	}
	if address, err := netip.ParseAddr(public.Hostname()); err == nil && (address.IsLoopback() || address.IsUnspecified()) {
		return ""
	}
	return strings.TrimRight(publicURL, "/") + githubapp.DefaultWebhookRoute
}
