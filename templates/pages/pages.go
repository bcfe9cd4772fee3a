// Package pages is the layout and stylesheet that every web page shares. A page
// is one self-contained document: it loads nothing, from here or elsewhere.
package pages

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed layout.html style.css copy.js
var shared embed.FS

// Link is a label of ours and an address. Current marks the page that is shown.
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
	// FormTargets are other origins that the page's forms post to or are redirected to.
	FormTargets []string
}

// Set is a group of pages, ready to send.
type Set struct {
	pages  map[string]*template.Template
	policy string
}

// Parse reads every NAME.html of files as the content of page NAME. Files whose names start
// with an underscore hold definitions that all the pages may use. Stylesheets and scripts are
// added to the shared ones. The files are part of the program, so a mistake in them panics.
func Parse(files embed.FS, funcs template.FuncMap) Set {
	style, script := join("*.css", shared, files), join("*.js", shared, files)
	layout := template.Must(template.New("layout").Funcs(funcs).Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
	}).Parse(join("layout.html", shared)))
	template.Must(layout.New("definitions").Parse(join("_*.html", files)))

	set := Set{
		pages: map[string]*template.Template{},
		policy: "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; img-src data:; connect-src 'self'" +
			"; style-src " + hashSource(style) + "; script-src " + hashSource(script) + "; form-action 'self'",
	}
	names, _ := fs.Glob(files, "[^_]*.html")
	for _, name := range names {
		page := template.Must(layout.Clone())
		template.Must(page.New("content").Parse(join(name, files)))
		set.pages[strings.TrimSuffix(name, ".html")] = page
	}
	return set
}

// join returns the text of the files that match a pattern. Reading an embedded file cannot fail.
func join(pattern string, folders ...embed.FS) string {
	var all []byte
	for _, folder := range folders {
		names, _ := fs.Glob(folder, pattern)
		for _, name := range names {
			text, _ := folder.ReadFile(name)
			all = append(all, text...)
		}
	}
	return string(all)
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Send answers with the named page, whose template sees data as its dot. After an error it has sent nothing.
func (s Set) Send(w http.ResponseWriter, status int, name string, frame Frame, data any) error {
	var html bytes.Buffer
	if err := s.pages[name].Execute(&html, struct {
		Frame

		Data any
	}{frame, data}); err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", strings.Join(append([]string{s.policy}, frame.FormTargets...), " "))
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // It fails only if the visitor has gone.
	return nil
}
