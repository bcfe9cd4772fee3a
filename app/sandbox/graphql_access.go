package sandbox

import "strings"

// graph drops the "[bot]" from a bot's login, as GraphQL does.
func (a *Account) graph(c *request) object {
	if a == nil {
		return nil
	}
	return object{
		"__typename": string(a.kind), "id": a.nodeID(), "databaseId": a.ID, "login": strings.TrimSuffix(a.Login, "[bot]"),
		"team": func(args arguments) any { return choose(c.seesTeams(a), a.findTeam(args.text("slug")), nil) },
	}
}

// asUser is for the fields whose type is User: there a bot appears as a user, suffix and all.
func (a *Account) asUser() object {
	return object{"__typename": "User", "id": a.nodeID(), "databaseId": a.ID, "login": a.Login}
}

// matchesQuery reports whether a name matches the "query" argument, which finds parts of names too.
func (a arguments) matchesQuery(name string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(a.text("query")))
}

func (r Role) edge(to any) object {
	return object{"permission": strings.ToUpper(r.String()), "node": to}
}

func (t *Team) graph(c *request) object {
	if t == nil {
		return nil
	}
	return object{
		"slug": t.Slug, "privacy": choose(t.secret, "SECRET", "VISIBLE"),
		"members": func(args arguments) any {
			return connectNodes(filter(t.everyone(), func(person *Account) bool { return args.matchesQuery(person.Login) }))
		},
		"repositories": func(args arguments) any {
			repos := filter(t.organization.repositories, func(repo *Repository) bool {
				return t.role(repo) > None && args.matchesQuery(repo.name) && c.sees(repo)
			})
			return connect(repos, func(repo *Repository) object { return t.role(repo).edge(repo) })
		},
	}
}

func (r *Repository) collaboratorEdges(args arguments) any {
	roles, login := r.access(), args.text("login")
	people := filter(sortedAccounts(roles), func(person *Account) bool {
		return args.matchesQuery(person.Login) && (login == "" || strings.EqualFold(login, person.Login))
	})
	return connect(people, func(person *Account) object { return roles[person].edge(person.asUser()) })
}
