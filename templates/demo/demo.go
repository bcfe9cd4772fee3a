// Package demo holds what the demo says and shows: its story, its sample pull
// requests, and the pages on which the sandbox GitHub appears.
package demo

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"

	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/templates/pages"
)

var (
	//go:embed *.html
	markup embed.FS
	//go:embed style.css
	stylesheet string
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

// Site renders the demo's pages.
type Site struct{ set *pages.Set }

// NewSite parses the pages.
func NewSite() (Site, error) {
	set, err := pages.Parse(markup, template.FuncMap{"markdown": toHTML, "short": shortSHA, "initial": initial, "emoji": emoji, "lineKind": lineKind})
	if err != nil {
		return Site{}, fmt.Errorf("parse the demo's pages: %w", err)
	}
	return Site{set}, nil
}

// Render returns the page for a view.
func (s Site) Render(view View) (pages.Page, error) {
	home := HomeLink()
	home.Current = true
	nav := []pages.Link{{Label: "Inbox", URL: "/"}, {Label: "Audit", URL: "/audit"}, {Label: "Report", URL: "/report"}, home}
	return s.set.Render("demo", pages.Frame{Title: "Demo", Nav: nav, Style: template.CSS(stylesheet)}, view)
}

// HomeLink leads from the product's pages back to the demo's.
func HomeLink() pages.Link { return pages.Link{Label: "Demo", URL: "/demo"} }
