package sandbox

import (
	"maps"
	"slices"
	"strings"
)

func queryRoot(c *request) object {
	return object{
		"__typename": "Query",
		"viewer":     c.actor(),
		"repository": func(args arguments) any {
			repo := c.g.findRepository(args.text("owner"), args.text("name"))
			return choose[any](c.sees(repo), repo, unresolved("a Repository with the name '%s/%s'", args.text("owner"), args.text("name")))
		},
		"organization": func(args arguments) any {
			account := c.g.findAccount(args.text("login"))
			found := account != nil && account.kind == organizationAccount
			return choose[any](found, account, unresolved("an Organization with the login of '%s'", args.text("login")))
		},
		"node":   func(args arguments) any { return c.node(args["id"]) },
		"nodes":  func(args arguments) any { return each(args.list("ids"), c.node) },
		"search": func(args arguments) any { return connectNodes(c.search(args.text("query"))) },
	}
}

func mutationRoot(c *request) object {
	return object{
		"__typename": "Mutation",
		"addReaction": func(args arguments) any {
			input := args.input("input")
			subject := c.node(input["subjectId"])
			comment, isComment := subject.(*Comment)
			if !isComment {
				return unresolved("a node with the global id of '%s'", input["subjectId"])
			}
			comment.react(c.actor(), reactionNames()[input.text("content")])
			return object{"reaction": object{"content": input["content"]}}
		},
	}
}

// node finds a node by its global id, if the caller may see it.
func (c *request) node(id any) any {
	text, _ := id.(string)
	found, visible := c.g.nodes[text]
	switch found := found.(type) {
	case *Repository:
		visible = c.sees(found)
	case *PullRequest:
		visible = c.sees(found.Repository)
	case *Comment:
		visible = c.sees(found.pull.Repository) && found.readable()
	}
	return choose[any](visible, found, unresolved("a node with the global id of '%s'", text))
}

// search finds open pull requests. It knows the qualifiers repo:, org: and user:, and ignores other terms.
func (c *request) search(query string) []*PullRequest {
	scopes := filter(strings.Fields(strings.ToLower(query)), func(term string) bool {
		return strings.HasPrefix(term, "repo:") || strings.HasPrefix(term, "org:") || strings.HasPrefix(term, "user:")
	})
	var found []*PullRequest
	for _, name := range slices.Sorted(maps.Keys(c.g.repositories)) {
		repo := c.g.repositories[name]
		owner, _, _ := strings.Cut(name, "/")
		inScope := slices.ContainsFunc(scopes, func(s string) bool { return s == "repo:"+name || s == "org:"+owner || s == "user:"+owner })
		if (inScope || len(scopes) == 0) && c.sees(repo) && strings.EqualFold(name, repo.fullName()) {
			found = append(found, filter(repo.pulls, func(pull *PullRequest) bool { return pull.visible().Open })...)
		}
	}
	return found
}
