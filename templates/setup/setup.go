// Package setup holds the pages of the one-click App creation.
package setup

import (
	"embed"
	"net/http"
	"sync"

	"github.com/approval-gate/approval-gate/templates/pages"
)

//go:embed *.html *.css
var files embed.FS

var parsed = sync.OnceValue(func() pages.Set { return pages.Parse(files, nil) })

func send(w http.ResponseWriter, status int, name string, frame pages.Frame, data any) {
	if err := parsed().Send(w, status, name, frame, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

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

// Send answers with the form.
func (f Form) Send(w http.ResponseWriter, status int) {
	// GitHub may pass the form on to an identity provider, which can be anywhere.
	send(w, status, "form", pages.Frame{Title: "Create your GitHub App", FormTargets: []string{f.WebURL, "https:"}}, f)
}

// Failure is a way in which creating the App can stop.
type Failure string

// The failures, each with its own way forward.
const (
	WrongLink   Failure = "wrong_link"
	CodeExpired Failure = "code_expired"
	NoAnswer    Failure = "no_answer"
	NotSaved    Failure = "not_saved"
	NotStarted  Failure = "not_started"
)

// Stop is the page that explains a failure.
type Stop struct {
	Failure Failure
	// Cause is the error behind it, File where credentials go, and Token the link's secret.
	Cause, File, Token string
}

// Send answers with the page.
func (s Stop) Send(w http.ResponseWriter, status int) {
	send(w, status, "stop", pages.Frame{Title: "Setup stopped"}, s)
}
