package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	pullFileLimit    = 3000
	commentByteLimit = 262_144
)

func listPulls(c *request) *response {
	query := c.call.Query
	wanted, head, base := cmp.Or(query.Get("state"), "open"), query.Get("head"), query.Get("base")
	pulls := filter(c.repo.pulls, func(pull *PullRequest) bool {
		state := pull.visible()
		// GitHub ignores a head filter that lacks its "owner:".
		owner, branch, filtered := strings.Cut(head, ":")
		return (wanted == "all" || state.Open == (wanted == "open")) && (base == "" || base == state.Base) &&
			(!filtered || strings.EqualFold(owner, pull.source.owner.Login) && branch == pull.Branch)
	})
	sortBy := cmp.Or(query.Get("sort"), "created")
	if sortBy == "updated" {
		slices.SortStableFunc(pulls, byUpdate)
	}
	if cmp.Or(query.Get("direction"), choose(sortBy == "created", "desc", "asc")) == "desc" {
		slices.Reverse(pulls)
	}
	return page(c, "", pulls, func(pull *PullRequest) object { return pull.simpleJSON(pull.visible()) })
}

func byUpdate(a, b *PullRequest) int { return a.visible().updated.Compare(b.visible().updated) }

func getPull(_ *request, pull *PullRequest) *response { return ok(pull.json(pull.visible())) }

func listPullFiles(c *request, pull *PullRequest) *response {
	return page(c, "", upTo(pullFileLimit, pull.files(pull.visible())), c.repo.fileJSON)
}

func listRepositoryComments(c *request) *response {
	var comments []*Comment
	for _, pull := range c.repo.pulls {
		comments = append(comments, pull.visible().commentsOf(issueComment)...)
	}
	slices.SortFunc(comments, func(a, b *Comment) int { return cmp.Compare(a.ID, b.ID) })
	sortBy := c.call.Query.Get("sort")
	if sortBy == "updated" {
		slices.SortStableFunc(comments, func(a, b *Comment) int { return a.updated().Compare(b.updated()) })
	}
	// GitHub ignores direction without sort.
	if sortBy != "" && c.call.Query.Get("direction") == "desc" {
		slices.Reverse(comments)
	}
	return listComments(c, comments)
}

func listPullComments(c *request, pull *PullRequest) *response {
	return listComments(c, pull.visible().commentsOf(issueComment))
}

func listComments(c *request, comments []*Comment) *response {
	since, err := time.Parse(time.RFC3339, c.call.Query.Get("since"))
	if err != nil && c.call.Query.Has("since") {
		return invalid("The since parameter needs to be in ISO 8601 format")
	}
	return page(c, "", filter(comments, func(comment *Comment) bool { return !comment.updated().Before(since) }), (*Comment).json)
}

func getComment(_ *request, comment *Comment) *response { return ok(comment.json()) }

// getReview differs from the webhook in giving an empty body as "".
func getReview(_ *request, review *Comment) *response {
	return ok(review.json().with(object{"body": review.body}))
}

func bodyProblem(body string) string {
	if strings.TrimSpace(body) == "" {
		return "Body cannot be blank"
	}
	return choose(len(body) > commentByteLimit, "Body is too long (maximum is 65536 characters)", "")
}

func createComment(c *request, pull *PullRequest) *response {
	if problem := bodyProblem(c.input.Body); problem != "" {
		return invalid(problem)
	}
	return created(pull.post(&Comment{kind: issueComment, Author: c.actor(), body: c.input.Body, via: c.credential.app}).json())
}

func editComment(c *request, comment *Comment) *response {
	if problem := bodyProblem(c.input.Body); problem != "" {
		return invalid(problem)
	}
	comment.edit(c.actor(), c.input.Body)
	return ok(comment.json())
}

// reactionNames maps GraphQL's names for reactions to REST's.
var reactionNames = map[string]string{
	"THUMBS_UP": "+1", "THUMBS_DOWN": "-1", "LAUGH": "laugh", "CONFUSED": "confused",
	"HEART": "heart", "HOORAY": "hooray", "ROCKET": "rocket", "EYES": "eyes",
}

func addReaction(c *request, comment *Comment) *response {
	content := c.input.Content
	if !slices.Contains(slices.Collect(maps.Values(reactionNames)), content) {
		return invalid(content + " is not a reaction")
	}
	body := identified("RE", comment.ID).with(object{"content": content, "user": c.actor().json(), "created_at": c.g.now()})
	return choose(comment.react(c.actor(), content), created, ok)(body)
}

func listLabels(c *request) *response { return page(c, "", c.repo.labels, c.repo.labelJSON) }

func addLabels(c *request, pull *PullRequest) *response {
	for _, name := range c.input.Labels {
		if !slices.Contains(c.repo.labels, name) && c.credential.app != nil && !c.credential.app.holds(issuesWrite) {
			return forbidden("You do not have permission to create labels on this repository.")
		}
		pull.setLabel(c.actor(), name, true)
	}
	return ok(each(pull.state.Labels, c.repo.labelJSON))
}

func removeLabel(c *request, pull *PullRequest) *response {
	if !slices.Contains(pull.state.Labels, c.params["name"]) {
		return refuse(http.StatusNotFound, "Label does not exist")
	}
	pull.setLabel(c.actor(), c.params["name"], false)
	return ok(each(pull.state.Labels, c.repo.labelJSON))
}

// requestReviewers asks nobody if one of those named cannot be asked, as on GitHub.
func requestReviewers(c *request, pull *PullRequest) *response {
	const notCollaborator = "Reviews may only be requested from collaborators. One or more of the users or teams you specified is not a collaborator."
	var asked []string
	for _, login := range c.input.Reviewers {
		person := c.g.findAccount(login)
		if person == pull.Author {
			return invalid("Review cannot be requested from pull request author.")
		}
		if c.repo.access()[person] == None {
			return invalid(notCollaborator)
		}
		asked = append(asked, "@"+person.Login)
	}
	for _, slug := range c.input.TeamReviewers {
		team := c.repo.owner.findTeam(slug)
		if team.role(c.repo) == None {
			return invalid(notCollaborator)
		}
		asked = append(asked, "@"+c.repo.owner.Login+"/"+team.Slug)
	}
	pull.state.ReviewRequests = slices.Concat(pull.state.ReviewRequests, asked)
	pull.raise("review_requested", c.actor(), object{})
	return created(pull.simpleJSON(&pull.state))
}
