// Package demo holds what the demo says and shows: its story, its sample pull
// requests, and the pages on which the sandbox GitHub appears.
package demo

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/templates/pages"
)

var (
	//go:embed *.html *.css
	markup embed.FS
	//go:embed story.yml
	story []byte
)

// Text is the content of story.yml.
type Text struct {
	Welcome    string            `yaml:"welcome"`
	Ready      string            `yaml:"ready"`
	Ending     string            `yaml:"ending"`
	NotFound   string            `yaml:"not_found"`
	Steps      map[string]Step   `yaml:"steps"`
	Repository map[string]string `yaml:"repository"`
	Samples    map[string]Sample `yaml:"samples"`
}

// Step is the wording of one step of the story, as Markdown.
type Step struct {
	Title   string `yaml:"title"`
	Intro   string `yaml:"intro"`
	Button  string `yaml:"button"`
	Outcome string `yaml:"outcome"`
}

// Sample is a change that the demo can propose.
type Sample struct {
	Label string            `yaml:"label"` // on the button that opens it
	Title string            `yaml:"title"`
	Body  string            `yaml:"body"`
	Plans string            `yaml:"plans"` // the rest of the packet
	Files map[string]string `yaml:"files"`
}

// Load reads the story.
func Load() (Text, error) {
	var text Text
	decoder := yaml.NewDecoder(bytes.NewReader(story))
	decoder.KnownFields(true)
	if err := decoder.Decode(&text); err != nil {
		return Text{}, fmt.Errorf("read the demo's story: %w", err)
	}
	return text, nil
}

var parsed = sync.OnceValue(func() pages.Set {
	return pages.Parse(markup, template.FuncMap{"markdown": toHTML, "short": shortSHA, "initial": initial, "emoji": emoji, "lineKind": lineKind})
})

// Send answers with the page for a view.
func Send(w http.ResponseWriter, status int, view View) error {
	home := HomeLink()
	home.Current = true
	nav := []pages.Link{{Label: "Inbox", URL: "/"}, {Label: "Audit", URL: "/audit"}, {Label: "Report", URL: "/report"}, home}
	return parsed().Send(w, status, "demo", pages.Frame{Title: "Demo", Nav: nav}, view)
}

// HomeLink leads from the product's pages back to the demo's.
func HomeLink() pages.Link { return pages.Link{Label: "Demo", URL: "/demo"} }
