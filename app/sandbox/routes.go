package sandbox

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const graphQLRoute = "/graphql"

type authKind int

const (
	tokenAuth authKind = iota
	jwtAuth
	noAuth
)

type handler func(*request) *response

type route struct {
	method  string
	pattern string // spelled as in GitHub's OpenAPI description
	auth    authKind
	needs   Permission
	serve   handler
}

const (
	get, post = http.MethodGet, http.MethodPost
	repoPath  = "/repos/{owner}/{repo}"
	teamPath  = "/orgs/{org}/teams/{team_slug}"
)

// routes is the one table of what is served and what it needs. The first match wins.
var routes = []route{
	{post, graphQLRoute, tokenAuth, "", serveGraphQL},

	{get, "/app", jwtAuth, "", getApp},
	{get, "/app/hook/config", jwtAuth, "", getHookConfig},
	{http.MethodPatch, "/app/hook/config", jwtAuth, "", setHookSecret},
	{get, "/app/installations", jwtAuth, "", listInstallations},
	{post, "/app/installations/{installation_id}/access_tokens", jwtAuth, "", createToken},
	{get, repoPath + "/installation", jwtAuth, "", getInstallation},
	{post, "/app-manifests/{code}/conversions", noAuth, "", convertManifest},
	{get, "/installation/repositories", tokenAuth, metadataRead, listInstalledRepositories},
	{get, "/user", tokenAuth, "", asPerson(getUser)},
	{get, "/user/repos", tokenAuth, metadataRead, asPerson(listOwnRepositories)},
	{get, "/user/installations", tokenAuth, "", asPerson(listUserInstallations)},
	{get, "/user/installations/{installation_id}/repositories", tokenAuth, metadataRead, asPerson(listUserRepositories)},

	{get, repoPath, tokenAuth, metadataRead, getRepository},
	{get, repoPath + "/collaborators", tokenAuth, metadataRead, listCollaborators},
	{get, repoPath + "/collaborators/{username}/permission", tokenAuth, metadataRead, getPermission},
	{get, repoPath + "/rules/branches/{branch}", tokenAuth, metadataRead, listRules},
	{get, repoPath + "/branches/{branch}", tokenAuth, contentsRead, getBranch},
	{get, repoPath + "/activity", tokenAuth, contentsRead, listActivity},
	{get, repoPath + "/compare/{basehead}", tokenAuth, contentsRead, compare},
	{get, repoPath + "/git/blobs/{file_sha}", tokenAuth, contentsRead, getBlob},
	{get, repoPath + "/git/ref/{ref}", tokenAuth, contentsRead, getRef},
	{get, repoPath + "/git/trees/{tree_sha}", tokenAuth, contentsRead, getTree},

	{get, repoPath + "/pulls", tokenAuth, pullsRead, listPulls},
	{get, repoPath + "/pulls/comments/{comment_id}", tokenAuth, pullsRead, onComment(reviewComment, getComment)},
	{post, repoPath + "/pulls/comments/{comment_id}/reactions", tokenAuth, pullsWrite, onComment(reviewComment, addReaction)},
	{get, repoPath + "/pulls/{pull_number}", tokenAuth, pullsRead, onPull(getPull)},
	{get, repoPath + "/pulls/{pull_number}/files", tokenAuth, pullsRead, onPull(listPullFiles)},
	{post, repoPath + "/pulls/{pull_number}/requested_reviewers", tokenAuth, pullsWrite, onPull(requestReviewers)},
	{get, repoPath + "/pulls/{pull_number}/reviews/{review_id}", tokenAuth, pullsRead, onComment(review, getReview)},
	{get, repoPath + "/labels", tokenAuth, pullsRead, listLabels},
	{get, repoPath + "/issues/comments", tokenAuth, pullsRead, listRepositoryComments},
	{get, repoPath + "/issues/comments/{comment_id}", tokenAuth, pullsRead, onComment(issueComment, getComment)},
	{http.MethodPatch, repoPath + "/issues/comments/{comment_id}", tokenAuth, pullsWrite, onComment(issueComment, editComment)},
	{post, repoPath + "/issues/comments/{comment_id}/reactions", tokenAuth, pullsWrite, onComment(issueComment, addReaction)},
	{get, repoPath + "/issues/{issue_number}/comments", tokenAuth, pullsRead, onPull(listPullComments)},
	{post, repoPath + "/issues/{issue_number}/comments", tokenAuth, pullsWrite, onPull(createComment)},
	{post, repoPath + "/issues/{issue_number}/labels", tokenAuth, pullsWrite, onPull(addLabels)},
	{http.MethodDelete, repoPath + "/issues/{issue_number}/labels/{name}", tokenAuth, pullsWrite, onPull(removeLabel)},

	{get, repoPath + "/actions/runs", tokenAuth, actionsRead, listWorkflowRuns},
	{post, repoPath + "/check-runs", tokenAuth, checksWrite, createCheckRun},
	{get, repoPath + "/commits/{ref}/check-runs", tokenAuth, checksRead, onCommit(listCheckRuns)},
	{get, repoPath + "/commits/{ref}/check-suites", tokenAuth, checksRead, onCommit(listCheckSuites)},
	{get, repoPath + "/commits/{ref}/status", tokenAuth, statusesRead, onCommit(getCombinedStatus)},

	{get, teamPath, tokenAuth, membersRead, onTeam(getTeam)},
	{get, teamPath + "/members", tokenAuth, membersRead, onTeam(listTeamMembers)},
	{get, teamPath + "/memberships/{username}", tokenAuth, membersRead, onTeam(getMembership)},
	{get, teamPath + repoPath, tokenAuth, membersRead, onTeam(getTeamRepository)},
}

// apiPath returns a request's path below the API's root. A path that names a repository
// by id is given with its name, and the repository is returned too.
func (g *GitHub) apiPath(r *http.Request) (path string, byID *Repository, isAPI bool) {
	if r.URL.Path == graphQLPath {
		return graphQLRoute, nil, true
	}
	path, isAPI = strings.CutPrefix(r.URL.EscapedPath(), restPrefix)
	if rest, found := strings.CutPrefix(path, "/repositories/"); found {
		defer g.lock()()
		id, _, _ := strings.Cut(rest, "/")
		path = "/repos/-/" + rest // No repository has this name.
		if repo := g.byID[id]; repo != nil && !g.quirks.NoRoutesByID {
			path, byID = "/repos/"+repo.fullName()+strings.TrimPrefix(rest, id), repo
		}
	}
	return path, byID, isAPI
}

// Route returns the route, as in [Call], that serves a request, and its path parameters.
// The route is empty for an API call that the sandbox does not serve.
func (g *GitHub) Route(r *http.Request) (route string, params map[string]string, isAPI bool) {
	path, _, isAPI := g.apiPath(r)
	found, params := findRoute(r.Method, path)
	return found.pattern, params, isAPI
}

func findRoute(method, path string) (*route, map[string]string) {
	params := map[string]string{}
	for i := range routes {
		if clear(params); routes[i].method == method && matchPath(routes[i].pattern, path, params) {
			return &routes[i], params
		}
	}
	return &route{auth: noAuth, serve: answering(refuse(http.StatusNotFound, "The sandbox does not serve this route"))}, nil
}

// matchPath is used in place of http.ServeMux, which refuses GitHub's overlapping routes.
func matchPath(pattern, path string, params map[string]string) bool {
	for pattern != "" {
		var want, got string
		want, pattern, _ = strings.Cut(pattern, "/")
		if pattern == "" && slices.Contains([]string{"{basehead}", "{branch}", "{ref}", "{tree_sha}"}, want) {
			got, path = path, "" // These may hold slashes.
		} else {
			got, path, _ = strings.Cut(path, "/")
		}
		if name, isParam := strings.CutPrefix(want, "{"); isParam && got != "" {
			params[strings.TrimSuffix(name, "}")], _ = url.PathUnescape(got)
		} else if want != got {
			return false
		}
	}
	return path == ""
}

// ifFound wraps a handler of one thing, so that it answers 404 where there is no such thing.
func ifFound[T any](look func(*request) *T, serve func(*request, *T) *response) handler {
	return func(c *request) *response {
		if thing := look(c); thing != nil {
			return serve(c, thing)
		}
		return notFound()
	}
}

func onPull(serve func(*request, *PullRequest) *response) handler {
	return ifFound(func(c *request) *PullRequest {
		return c.repo.findPull(c.params["pull_number"] + c.params["issue_number"])
	}, serve)
}

func onCommit(serve func(*request, *commit) *response) handler {
	return ifFound(func(c *request) *commit { return c.repo.resolve(c.params["ref"]) }, serve)
}

func onTeam(serve func(*request, *Team) *response) handler {
	return ifFound(func(c *request) *Team {
		if organization := c.g.findAccount(c.params["org"]); organization != nil && c.seesTeams(organization) {
			return organization.findTeam(c.params["team_slug"])
		}
		return nil
	}, serve)
}

func onComment(kind commentKind, serve func(*request, *Comment) *response) handler {
	return ifFound(func(c *request) *Comment {
		comment := c.g.comments["C_"+c.params["comment_id"]+c.params["review_id"]]
		if comment == nil || comment.kind != kind || comment.pull.Repository != c.repo {
			return nil
		}
		return choose(comment.readable() || c.call.Write && slices.Contains(comment.pull.state.comments, comment), comment, nil)
	}, serve)
}

func asPerson(serve func(*request, *Account) *response) handler {
	return func(c *request) *response {
		if c.credential.person == nil {
			return forbidden(notAccessible)
		}
		return serve(c, c.credential.person)
	}
}
