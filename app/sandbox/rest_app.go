package sandbox

import (
	"maps"
	"slices"
	"strings"
	"time"
)

func getApp(c *request) *response { return ok(c.g.app.json()) }

func getHookConfig(c *request) *response {
	if c.g.hooks.url == "" {
		return notFound()
	}
	return ok(object{"url": c.g.hooks.url, "content_type": "json", "insecure_ssl": "0"})
}

func setHookSecret(c *request) *response {
	c.g.app.WebhookSecret = c.input.Secret
	return getHookConfig(c)
}

func listInstallations(c *request) *response {
	return page(c, "", c.g.installations, (*Installation).json)
}

func getInstallation(c *request) *response {
	repo := c.g.findRepository(c.params["owner"], c.params["repo"])
	if repo == nil || !repo.owner.installation.covers(repo) {
		return notFound()
	}
	return ok(repo.owner.installation.json())
}

func (c *request) installation() *Installation {
	return find(c.g.installations, func(i *Installation) bool { return decimal(i.ID) == c.params["installation_id"] })
}

func createToken(c *request) *response {
	installation := c.installation()
	switch {
	case installation == nil:
		return notFound()
	case !installation.suspended.IsZero():
		return suspendedInstallation()
	}
	holder := &credential{installation: installation, app: c.g.app, expires: time.Now().UTC().Add(time.Hour).Truncate(time.Second)}
	return created(object{
		"token": c.g.issueToken("ghs", holder), "expires_at": holder.expires,
		"permissions": c.g.app.permissionsJSON(), "repository_selection": installation.selection(),
	})
}

func listInstalledRepositories(c *request) *response {
	if c.credential.installation == nil {
		return forbidden("You must authenticate with an installation access token")
	}
	return page(c, "repositories", c.credential.installation.repositories(), (*Repository).json)
}

func getUser(_ *request, person *Account) *response {
	return ok(person.profileJSON().with(person.fields()).withEach(nil, "bio blog company email hireable location"))
}

// reachable lists the installation's repositories to which a person was given access. Being public is not enough.
func (i *Installation) reachable(person *Account) []*Repository {
	return filter(i.repositories(), func(repo *Repository) bool { return repo.access()[person] > None })
}

func listUserInstallations(c *request, person *Account) *response {
	if c.credential.app == nil {
		return forbidden("You must authenticate with an access token authorized to a GitHub App")
	}
	shared := filter(c.g.installations, func(i *Installation) bool { return len(i.reachable(person)) > 0 })
	return page(c, "installations", shared, (*Installation).json)
}

func listUserRepositories(c *request, person *Account) *response {
	installation := c.installation()
	if installation == nil {
		return notFound()
	}
	return page(c, "repositories", installation.reachable(person), person.viewOf)
}

func listOwnRepositories(c *request, person *Account) *response {
	repos := slices.SortedFunc(maps.Values(c.g.repositories), func(a, b *Repository) int { return strings.Compare(a.fullName(), b.fullName()) })
	given := filter(slices.Compact(repos), func(repo *Repository) bool { return c.sees(repo) && repo.access()[person] > None })
	return page(c, "", given, person.viewOf)
}

// viewOf is a repository as it is listed to a person. GitHub counts pull requests as issues.
func (a *Account) viewOf(repo *Repository) object {
	open := filter(repo.pulls, func(pull *PullRequest) bool { return pull.state.Open })
	return repo.fields().with(object{"permissions": repo.role(a).json()["permissions"], "open_issues_count": len(open)})
}
