package sandbox

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// manifest is an App waiting to be created.
type manifest struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	Hook *struct {
		URL    string `json:"url"`
		Active *bool  `json:"active"`
	} `json:"hook_attributes"`
	RedirectURL string            `json:"redirect_url"`
	Callbacks   []string          `json:"callback_urls"`
	SetupURL    string            `json:"setup_url"`
	Events      []string          `json:"default_events"`
	Permissions map[string]string `json:"default_permissions"`

	submitted time.Time
}

func (m *manifest) permissions() []Permission {
	granted := []Permission{metadataRead}
	for _, name := range slices.Sorted(maps.Keys(m.Permissions)) {
		granted = append(granted, Permission(name+":"+m.Permissions[name]))
	}
	return granted
}

func (m *manifest) hasWebhook() bool {
	return m.Hook != nil && (m.Hook.Active == nil || *m.Hook.Active)
}

func (m *manifest) problem() string {
	for _, event := range m.Events {
		if needed := eventPermissions[event]; needed == "" {
			return "Default events unsupported: " + event
		} else if !(&App{permissions: m.permissions()}).holds(needed) {
			return "Default events are not supported by permissions: " + event
		}
	}
	switch {
	case m.URL == "":
		return `"url" wasn't supplied`
	case len(m.Callbacks) > 10:
		return "No more than 10 callback URLs are allowed"
	case m.Hook == nil:
		return choose(len(m.Events) > 0, "Hook url cannot be blank", "")
	}
	hook, err := url.Parse(m.Hook.URL)
	if err != nil || hook.Host == "" {
		return "Hook url cannot be blank"
	}
	local := hook.Hostname() == "localhost" || hook.Hostname() == "127.0.0.1"
	return choose(local, "Hook url is not supported because it isn't reachable over the public Internet", "")
}

// newAppPage takes the manifest and offers the link, with the id "create", that GitHub's button leads to.
func (g *GitHub) newAppPage(w http.ResponseWriter, r *http.Request) {
	submitted := manifest{submitted: g.now()}
	problem := "The manifest is not valid JSON"
	if json.Unmarshal([]byte(r.PostFormValue("manifest")), &submitted) == nil {
		problem = submitted.problem()
	}
	if problem != "" {
		http.Error(w, "Invalid GitHub App configuration: "+problem, http.StatusUnprocessableEntity)
		return
	}
	defer g.lock()()
	code := rand.Text()
	g.manifests[code] = submitted
	next := withQuery(withQuery(submitted.RedirectURL, "code", code), "state", r.URL.Query().Get("state"))
	writeChoices(w, "Create GitHub App", []choice{{"create", "Create " + submitted.Name, next}})
}

// convertManifest makes the new App the one under test. Its webhooks still go where DeliverTo
// or DeliverToURL says, never to the manifest's address: the sandbox calls no outside host.
func convertManifest(c *request) *response {
	g := c.g
	submitted, known := g.manifests[c.params["code"]]
	delete(g.manifests, c.params["code"])
	if !known || g.now().Sub(submitted.submitted) > time.Hour {
		return notFound()
	}
	app := g.newApp(strings.ToLower(strings.Join(strings.Fields(cmp.Or(submitted.Name, g.app.Slug)), "-")))
	app.key, app.ClientID, app.ClientSecret = g.app.key, "Iv1."+rand.Text(), rand.Text()
	app.permissions, app.events = submitted.permissions(), append([]string{}, submitted.Events...)
	app.callbacks, app.setupURL = submitted.Callbacks, submitted.SetupURL
	if submitted.hasWebhook() {
		app.WebhookSecret = rand.Text()
	} else {
		g.hooks.url = ""
	}
	g.app = app
	return created(app.json().with(object{"pem": app.PrivateKey(), "client_secret": app.ClientSecret, "webhook_secret": orNull(app.WebhookSecret)}))
}

// installPage lets the visitor install the App on all of an organization's repositories.
func (g *GitHub) installPage(w http.ResponseWriter, r *http.Request) {
	defer g.act()()
	organization := g.findAccount(r.URL.Query().Get("as"))
	if organization == nil {
		g.writeAccountChoices(w, r, "Install "+g.app.Slug+" on", organizationAccount)
		return
	}
	if organization.installation == nil {
		organization.install(nil)
	}
	http.Redirect(w, r, withQuery(g.app.setupURL, "installation_id", decimal(organization.installation.ID)), http.StatusFound)
}
