package sandbox

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// object is a JSON object. The sandbox spells out GitHub's documents itself rather than
// sharing the client's types, so that a mistake in those cannot cancel out.
type object map[string]any

func (o object) with(more object) object {
	maps.Copy(o, more)
	return o
}

// withURLs adds NAME_url for each of the space-separated names. GitHub always sends these.
func (o object) withURLs(base, names string) object {
	for name := range strings.FieldsSeq(names) {
		o[name+"_url"] = base + "/" + name
	}
	return o
}

// withEach gives each of the space-separated keys the same value.
func (o object) withEach(value any, keys string) object {
	for key := range strings.FieldsSeq(keys) {
		o[key] = value
	}
	return o
}

// orNull turns a zero value into JSON's null.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }

func nodeID(prefix string, id int64) string { return prefix + "_" + decimal(id) }

func identified(prefix string, id int64) object {
	return object{"id": id, "node_id": nodeID(prefix, id)}
}

func (a *Account) nodeID() string     { return nodeID("U", a.ID) }
func (r *Repository) nodeID() string  { return nodeID("R", r.ID) }
func (p *PullRequest) nodeID() string { return nodeID("PR", p.ID) }
func (c *Comment) nodeID() string     { return nodeID("C", c.ID) }

func (g *GitHub) api() string        { return g.url + restPrefix }
func (r *Repository) api() string    { return r.g.api() + "/repos/" + r.fullName() }
func (r *Repository) webURL() string { return r.g.url + "/" + r.fullName() }

// json renders the account once, since nearly every document holds one.
func (a *Account) json() json.RawMessage {
	if a == nil {
		return nil
	}
	if a.rendered == nil {
		a.rendered = must(json.Marshal(a.fields()))
	}
	return a.rendered
}

func (a *Account) briefJSON() object {
	login := url.PathEscape(a.Login)
	api := a.g.api() + "/users/" + login
	return identified("U", a.ID).with(object{"login": a.Login, "type": a.kind, "url": api, "html_url": a.g.url + "/" + login}).
		withURLs(api, "avatar events repos")
}

func (a *Account) fields() object {
	return a.briefJSON().with(object{"site_admin": false, "gravatar_id": "", "user_view_type": "public"}).
		withURLs(a.g.api(), "followers following gists organizations received_events starred subscriptions")
}

// profileJSON is what the profiles of a person and an organization have in common.
func (a *Account) profileJSON() object {
	return a.briefJSON().with(object{"name": a.Login}).withEach(0, "followers following public_gists public_repos").
		withEach(time.Unix(0, 0).UTC(), "created_at updated_at")
}

func (t *Team) json() object {
	if t == nil {
		return nil
	}
	g := t.organization.g
	api := g.api() + "/orgs/" + t.organization.Login + "/teams/" + t.Slug
	return identified("T", t.ID).with(object{
		"name": t.Slug, "slug": t.Slug, "description": nil, "permission": "pull", "type": "organization",
		"privacy": choose(t.secret, "secret", "closed"), "url": api, "html_url": api,
	}).withURLs(api, "members repositories")
}

func (t *Team) jsonWithParent() object { return t.json().with(object{"parent": t.parent.json()}) }

func (a *App) json() object {
	if a == nil {
		return nil
	}
	page := a.Bot.g.url + "/apps/" + a.Slug
	return identified("A", a.ID).with(object{
		"slug": a.Slug, "name": a.Slug, "client_id": a.ClientID, "owner": a.Bot.json(), "description": "",
		"external_url": page, "html_url": page, "permissions": a.permissionsJSON(), "events": a.subscriptions(),
	}).withEach(time.Unix(0, 0).UTC(), "created_at updated_at")
}

func (a *App) permissionsJSON() object {
	levels := object{}
	for _, permission := range a.permissions {
		name, level, _ := strings.Cut(string(permission), ":")
		levels[name] = level
	}
	return levels
}

func (a *App) subscriptions() []string {
	if a.events != nil {
		return a.events
	}
	return filter(slices.Sorted(maps.Keys(eventPermissions)), func(event string) bool { return a.holds(eventPermissions[event]) })
}

func (i *Installation) json() object {
	g := i.account.g
	return object{
		"id": i.ID, "app_id": g.app.ID, "app_slug": g.app.Slug, "account": i.account.json(), "target_id": i.account.ID, "target_type": i.account.kind,
		"repository_selection": i.selection(), "permissions": g.app.permissionsJSON(), "events": g.app.subscriptions(),
		"created_at": i.created, "updated_at": i.created, "suspended_at": orNull(i.suspended), "suspended_by": nil,
		"single_file_name": nil, "html_url": g.url + "/settings/installations/" + decimal(i.ID),
	}.withURLs(g.api()+"/app/installations/"+decimal(i.ID), "access_tokens repositories")
}

func (r *Repository) briefJSON() object {
	return identified("R", r.ID).with(object{"name": r.name, "full_name": r.fullName(), "private": !r.public})
}

func (r *Repository) json() json.RawMessage {
	if r.deleted {
		return nil
	}
	if r.rendered == nil {
		r.rendered = must(json.Marshal(r.fields()))
	}
	return r.rendered
}

func (r *Repository) fields() object {
	return r.briefJSON().with(choose(r.properties == nil, nil, object{"custom_properties": r.properties})).with(object{
		"owner": r.owner.json(), "default_branch": r.defaultBranch, "fork": r.fork, "archived": r.archived,
		"visibility": choose(r.public, "public", "private"), "url": r.api(), "html_url": r.webURL(),
		"created_at": r.created, "updated_at": r.created, "pushed_at": r.pushed,
	}).withEach(nil, "description homepage language license mirror_url").
		withEach(false, "disabled has_downloads has_issues has_pages has_projects has_wiki").
		withEach(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count").
		withURLs(r.api(), "archive assignees blobs branches clone collaborators comments commits compare contents contributors "+
			"deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels "+
			"languages merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription svn tags teams trees")
}

// json returns the two fields with which GitHub tells what someone may do in a repository.
func (r Role) json() object {
	return object{"role_name": r.String(), "permissions": object{
		"pull": r >= Read, "triage": r >= Triage, "push": r >= Write, "maintain": r >= Maintain, "admin": r >= Admin,
	}}
}

func (r *Repository) labelJSON(name string) object {
	return identified("L", r.ID).with(object{"name": name, "url": r.api() + "/labels/" + url.PathEscape(name), "color": "ededed", "default": false}).
		withEach(nil, "description archived_at archived_by")
}
