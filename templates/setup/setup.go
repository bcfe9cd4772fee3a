// Package setup holds the pages of the one-click App creation.
package setup

import (
	"embed"
	"fmt"

	"github.com/approval-gate/approval-gate/templates/pages"
)

//go:embed *.html
var files embed.FS

// Form is the page that sends the App's manifest to GitHub.
type Form struct {
	// Token and State are the link's secret and the one GitHub must bring back.
	Token, State string
	// WebURL is the GitHub on which the App will be created, and CreateURL its page for a personal account.
	WebURL, CreateURL string
	Manifest          string
	// HookURL is empty if the App will have no webhook. UnreachableURL is then the
	// public URL that GitHub could not call, if one was set.
	HookURL, UnreachableURL string
	// Permissions are levels by name.
	Permissions map[string]string
	// BadHost and BadOrganization are what was typed, if it could not be used.
	BadHost, BadOrganization string
}

// Trouble is a way in which creating the App can stop.
type Trouble string

// The troubles, each with its own way forward.
const (
	WrongLink   Trouble = "wrong_link"
	CodeExpired Trouble = "code_expired"
	NoAnswer    Trouble = "no_answer"
	NotSaved    Trouble = "not_saved"
	NotStarted  Trouble = "not_started"
)

// Stop is the page that explains a trouble.
type Stop struct {
	Trouble Trouble
	// Cause is the error behind it, File where credentials go, and Token the link's secret.
	Cause, File, Token string
}

// Pages renders the setup pages.
type Pages struct{ set *pages.Set }

// Parse reads the embedded templates.
func Parse() (Pages, error) {
	set, err := pages.Parse(files, nil)
	if err != nil {
		return Pages{}, fmt.Errorf("parse the setup pages: %w", err)
	}
	return Pages{set}, nil
}

// Form renders the page that starts the creation.
func (p Pages) Form(form Form) (pages.Page, error) {
	// GitHub may pass the form on to an identity provider, which can be anywhere.
	return p.set.Render("form", pages.Frame{
		Title: "Create your GitHub App", FormTargets: []string{form.WebURL, "https:"},
		Style: "ol { padding-left: 1.25rem } details > * + * { margin-top: 0.6rem } .grow { flex: 1 1 12rem }",
	}, form)
}

// Stop renders the page for a trouble.
func (p Pages) Stop(stop Stop) (pages.Page, error) {
	return p.set.Render("stop", pages.Frame{Title: "Setup stopped"}, stop)
}
