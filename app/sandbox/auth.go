package sandbox

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// Permission is an App permission with its level, such as "checks:write".
type Permission string

const (
	actionsRead   Permission = "actions:read"
	checksRead    Permission = "checks:read"
	checksWrite   Permission = "checks:write"
	contentsRead  Permission = "contents:read"
	issuesRead    Permission = "issues:read"
	issuesWrite   Permission = "issues:write"
	membersRead   Permission = "members:read"
	metadataRead  Permission = "metadata:read"
	pullsRead     Permission = "pull_requests:read"
	pullsWrite    Permission = "pull_requests:write"
	queuesRead    Permission = "merge_queues:read"
	statusesRead  Permission = "statuses:read"
	statusesWrite Permission = "statuses:write"
)

func (a *App) holds(needed Permission) bool {
	asWrite := Permission(strings.Replace(string(needed), ":read", ":write", 1))
	return slices.Contains(a.permissions, needed) || slices.Contains(a.permissions, asWrite)
}

// Withhold takes a permission from the App, as in an installation that has not accepted it.
func (g *GitHub) Withhold(permission Permission) {
	defer g.lock()()
	g.app.permissions = without(g.app.permissions, permission)
}

// PermissionsUsed returns, sorted, the permissions that the App's calls have needed so far.
func (g *GitHub) PermissionsUsed() []Permission {
	defer g.lock()()
	return slices.Sorted(maps.Keys(g.traffic.used))
}

// credential is what a token stands for: an installation, a person, or a person through the App.
type credential struct {
	installation *Installation
	person       *Account
	app          *App // nil for a personal token
	expires      time.Time
	fineGrained  bool
}

func (g *GitHub) issueToken(prefix string, holder *credential) string {
	token := prefix + "_" + rand.Text()
	g.tokens[token] = holder
	return token
}

// Token returns a new personal access token, as in GH_TOKEN.
func (a *Account) Token() string {
	defer a.g.lock()()
	return a.g.issueToken("ghp", &credential{person: a})
}

// FineGrainedToken returns a new fine-grained personal access token, which cannot call the Checks API.
func (a *Account) FineGrainedToken() string {
	defer a.g.lock()()
	return a.g.issueToken("github_pat", &credential{person: a, fineGrained: true})
}

// AppToken returns a token such as the App gets when the person signs in.
func (a *Account) AppToken() string {
	defer a.g.lock()()
	return a.g.issueToken("ghu", &credential{person: a, app: a.g.app})
}

// RevokeTokens ends all the person's tokens, those the App holds included.
func (a *Account) RevokeTokens() {
	defer a.g.act()()
	maps.DeleteFunc(a.g.tokens, func(_ string, holder *credential) bool { return holder.person == a })
	a.g.raise("github_app_authorization", "revoked", a, object{})
}

func bearer(r *http.Request) string {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}

func badCredentials() *response { return refuse(http.StatusUnauthorized, "Bad credentials") }

func suspendedInstallation() *response { return forbidden("This installation has been suspended") }

const notAccessible = "Resource not accessible by integration"

// authorize returns GitHub's refusal, or nil if the call may go ahead.
func (c *request) authorize() *response {
	switch c.route.auth {
	case noAuth:
		return nil
	case jwtAuth:
		return c.checkJWT()
	case tokenAuth:
	}
	if refusal := c.checkToken(); refusal != nil {
		return refusal
	}
	if name, named := c.params["repo"]; named {
		if refusal := c.findRepository(c.params["owner"], name); refusal != nil {
			return refusal
		}
	}
	if c.credential.fineGrained && c.route.needs == checksRead {
		return forbidden("Resource not accessible by personal access token")
	}
	if !c.permitted(c.route.needs) {
		c.header.Set("X-Accepted-Github-Permissions", strings.Replace(string(c.route.needs), ":", "=", 1))
		return forbidden(notAccessible)
	}
	return nil
}

func (c *request) checkJWT() *response {
	const longestLife = 10 * time.Minute
	app, claims := c.g.app, jwt.RegisteredClaims{}
	_, err := jwt.ParseWithClaims(bearer(c.Request), &claims,
		func(*jwt.Token) (any, error) { return &app.key.PublicKey, nil }, jwt.WithValidMethods([]string{"RS256"}))
	switch {
	case err != nil:
		return refuse(http.StatusUnauthorized, "A JSON web token could not be decoded")
	case claims.Issuer != decimal(app.ID) && claims.Issuer != app.ClientID:
		return refuse(http.StatusNotFound, "Integration not found")
	case claims.ExpiresAt == nil || time.Until(claims.ExpiresAt.Time) > longestLife:
		return refuse(http.StatusUnauthorized, "'Expiration time' claim ('exp') is too far in the future")
	default:
		return nil
	}
}

func (c *request) checkToken() *response {
	c.credential = c.g.tokens[bearer(c.Request)]
	switch holder := c.credential; {
	case holder == nil || !holder.expires.IsZero() && time.Now().After(holder.expires):
		return badCredentials()
	case holder.installation == nil:
		return nil
	case holder.installation.account.installation != holder.installation:
		return badCredentials()
	case !holder.installation.suspended.IsZero():
		return suspendedInstallation()
	default:
		return nil
	}
}

func (c *request) findRepository(owner, name string) *response {
	byName := c.repo == nil
	if byName {
		c.repo = c.g.findRepository(owner, name)
	}
	switch {
	case !c.sees(c.repo):
		return notFound()
	case byName && !strings.EqualFold(c.repo.fullName(), owner+"/"+name):
		byID := strings.HasPrefix(c.call.Path, "/repos/") && !c.g.quirks.NoRoutesByID
		moved := strings.Replace(c.URL.RequestURI(), "/repos/"+owner+"/"+name, choose(byID, "/repositories/"+decimal(c.repo.ID), "/repos/"+c.repo.fullName()), 1)
		c.header.Set("Location", c.g.url+moved)
		return refuse(choose(c.call.Write, http.StatusTemporaryRedirect, http.StatusMovedPermanently), "Moved Permanently")
	case c.call.Write && c.repo.archived:
		return forbidden("Repository was archived so is read-only.")
	case c.call.Write && c.credential.person == nil && !c.credential.installation.covers(c.repo):
		return forbidden(notAccessible)
	default:
		return nil
	}
}

// sees reports whether the caller may know that the repository exists.
func (c *request) sees(repo *Repository) bool {
	switch holder := c.credential; {
	case repo == nil || repo.deleted:
		return false
	case repo.public:
		return true
	case holder.person == nil:
		return holder.installation.covers(repo)
	default:
		return repo.role(holder.person) > None && (holder.app == nil || repo.owner.installation.covers(repo))
	}
}

// seesTeams reports whether the caller belongs to the organization.
func (c *request) seesTeams(organization *Account) bool {
	person := c.credential.person
	if person == nil {
		return c.credential.installation.account == organization
	}
	return organization.owners[person] ||
		slices.ContainsFunc(organization.teams, func(team *Team) bool { return team.members[person] })
}

// permitted checks, and notes, the App's use of a permission. Personal tokens need none.
func (c *request) permitted(needed Permission) bool {
	if needed == "" || c.credential.app == nil {
		return true
	}
	c.g.traffic.used[needed] = true
	return c.credential.app.holds(needed)
}

// actor returns the account that the caller's writes appear under.
func (c *request) actor() *Account {
	if c.credential.person != nil {
		return c.credential.person
	}
	return c.credential.app.Bot
}
