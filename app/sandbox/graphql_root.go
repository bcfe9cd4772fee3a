package sandbox

func queryRoot(c *request) object {
	return object{
		"__typename": "Query",
		"repository": func(args arguments) any {
			repo := c.g.findRepository(args.text("owner"), args.text("name"))
			return choose[any](c.sees(repo), repo, unresolved("a Repository with the name '%s/%s'", args.text("owner"), args.text("name")))
		},
		"organization": func(args arguments) any {
			account := c.g.findAccount(args.text("login"))
			found := account != nil && account.kind == organizationAccount
			return choose[any](found, account, unresolved("an Organization with the login of '%s'", args.text("login")))
		},
		"node": func(args arguments) any { return c.node(args.text("id")) },
	}
}

func mutationRoot(c *request) object {
	return object{
		"__typename": "Mutation",
		"addReaction": func(args arguments) any {
			input := args.input("input")
			comment, isComment := c.node(input.text("subjectId")).(*Comment)
			if !isComment {
				return unresolved("a node with the global id of '%s'", input["subjectId"])
			}
			comment.react(c.actor(), reactionNames[input.text("content")])
			return object{"reaction": object{"content": input["content"]}}
		},
	}
}

// node finds a comment or review by its global id, if the caller may see it. The App asks for no other kind of node.
func (c *request) node(id string) any {
	comment := c.g.comments[id]
	visible := comment != nil && c.sees(comment.pull.Repository) && comment.readable()
	return choose[any](visible, comment, unresolved("a node with the global id of '%s'", id))
}
