// Package pages is the layout and stylesheet that every web page shares. A page
// is one self-contained document: it loads nothing, from here or elsewhere.
package pages

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"strings"
)

var (
	//go:embed layout.html
	layout string
	//go:embed style.css
	stylesheet string
	//go:embed copy.js
	copyScript string
)

// Link is an entry of the top navigation.
type Link struct {
	Label, URL string
	Current    bool
}

// Frame is what surrounds a page's content.
type Frame struct {
	Title string
	// Root is the path that a proxy puts before every address; usually empty.
	Root string
	Nav  []Link
	// Login is who is signed in. The sign-out button then posts CSRF to /auth/signout.
	Login, CSRF string
	// Notice stands above the content.
	Notice template.HTML
	// Style and Script are the page's own, added to the shared ones. They must
	// be the program's text, never a user's.
	Style  template.CSS
	Script template.JS
	// FormTargets are other origins that the page's forms post to or are redirected to.
	FormTargets []string
}

// Page is a finished document.
type Page struct {
	HTML []byte
	// Headers must be sent with it. They hold its content security policy.
	Headers map[string]string
}

// Set is a group of pages, ready to render.
type Set struct{ pages map[string]*template.Template }

// Parse reads every NAME.html of files as the content of page NAME. Files whose
// names start with an underscore hold definitions that all the pages may use.
func Parse(files fs.FS, funcs template.FuncMap) (*Set, error) {
	shared, err := template.New("layout").Funcs(funcs).Parse(layout)
	if err != nil {
		return nil, err
	}
	if parts, _ := fs.Glob(files, "_*.html"); len(parts) > 0 {
		if _, err := shared.ParseFS(files, parts...); err != nil {
			return nil, err
		}
	}
	names, err := fs.Glob(files, "[^_]*.html")
	if err != nil {
		return nil, err
	}
	set := &Set{map[string]*template.Template{}}
	for _, name := range names {
		page, err := shared.Clone()
		if err == nil {
			_, err = page.ParseFS(files, name)
		}
		if err == nil {
			_, err = page.New("content").Parse(`{{template "` + name + `" .}}`)
		}
		if err != nil {
			return nil, err
		}
		set.pages[strings.TrimSuffix(name, ".html")] = page
	}
	return set, nil
}

// Render returns the named page, whose template sees data as its dot.
func (s *Set) Render(name string, frame Frame, data any) (Page, error) {
	page, known := s.pages[name]
	if !known {
		return Page{}, fmt.Errorf("there is no page %q", name)
	}
	frame.Style = template.CSS(stylesheet) + frame.Style
	frame.Script = template.JS(copyScript) + frame.Script
	var html bytes.Buffer
	if err := page.Execute(&html, struct {
		Frame

		Data any
	}{frame, data}); err != nil {
		return Page{}, err
	}
	return Page{HTML: html.Bytes(), Headers: map[string]string{
		"Content-Type":           "text/html; charset=utf-8",
		"Cache-Control":          "no-store",
		"Referrer-Policy":        "same-origin",
		"X-Content-Type-Options": "nosniff",
		"Content-Security-Policy": "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; img-src data:; connect-src 'self'" +
			"; style-src " + hashSource(string(frame.Style)) + "; script-src " + hashSource(string(frame.Script)) +
			"; form-action " + strings.Join(append([]string{"'self'"}, frame.FormTargets...), " "),
	}}, nil
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
