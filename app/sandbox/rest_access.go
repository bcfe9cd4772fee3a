package sandbox

import (
	"net/http"
	"slices"
	"strings"
)

func getRepository(c *request) *response {
	return ok(c.repo.fields().withEach(0, "network_count subscribers_count").withEach(false, "has_discussions"))
}

func listCollaborators(c *request) *response {
	least := map[string]Role{"triage": Triage, "push": Write, "maintain": Maintain, "admin": Admin}[c.call.Query.Get("permission")]
	roles := c.repo.access()
	people := filter(sortedAccounts(roles), func(person *Account) bool {
		return roles[person] >= least && (person.outside || c.call.Query.Get("affiliation") != "outside")
	})
	return page(c, "", people, func(person *Account) object { return person.fields().with(roles[person].json()) })
}

func getPermission(c *request) *response {
	person := c.g.findAccount(c.params["username"])
	if person == nil || person.kind == organizationAccount {
		return refuse(http.StatusNotFound, c.params["username"]+" is not a user")
	}
	role := c.repo.role(person)
	if role == None && c.g.quirks.StrangersNotFound {
		return notFound()
	}
	base := map[Role]Role{Read: Read, Triage: Read, Write: Write, Maintain: Write, Admin: Admin}[role]
	return ok(object{"permission": base.String(), "role_name": role.String(), "user": person.fields().with(role.json())})
}

func getTeam(c *request, team *Team) *response {
	organization := team.organization.profileJSON().withURLs(c.g.api(), "hooks issues members public_members").
		withEach(nil, "description archived_at").withEach(false, "has_organization_projects has_repository_projects")
	return ok(team.jsonWithParent().with(object{
		"organization": organization, "members_count": len(team.everyone()),
		"repos_count": len(filter(team.organization.repositories, func(repo *Repository) bool { return team.role(repo) > None })),
		"created_at":  organization["created_at"], "updated_at": organization["created_at"],
	}))
}

func listTeamMembers(c *request, team *Team) *response {
	return page(c, "", team.everyone(), (*Account).json)
}

func getMembership(c *request, team *Team) *response {
	person := c.g.findAccount(c.params["username"])
	active := slices.Contains(team.everyone(), person)
	if _, invited := team.members[person]; !active && !invited {
		return notFound()
	}
	return ok(object{"state": choose(active, "active", "pending"), "role": "member", "url": c.g.api() + c.call.Path})
}

func getTeamRepository(c *request, team *Team) *response {
	switch role := team.role(c.repo); {
	case role == None:
		return notFound()
	case strings.Contains(c.Header.Get("Accept"), ".repository"):
		return ok(c.repo.fields().with(role.json()))
	default:
		return &response{status: http.StatusNoContent}
	}
}

func (r *Repository) requiredOn(branch string, classic bool) []RequiredCheck {
	return filter(r.required[branch], func(check RequiredCheck) bool { return check.Classic == classic })
}

func listRules(c *request) *response {
	return page(c, "", c.repo.requiredOn(c.params["branch"], false), func(check RequiredCheck) object {
		required := object{"context": check.Name}
		if check.AppID != 0 {
			required["integration_id"] = check.AppID
		}
		return object{
			"type": "required_status_checks", "ruleset_id": c.repo.ID, "ruleset_source_type": "Repository", "ruleset_source": c.repo.fullName(),
			"parameters": object{"strict_required_status_checks_policy": false, "required_status_checks": []object{required}},
		}
	})
}

func getBranch(c *request) *response {
	name := c.params["branch"]
	tip := c.repo.branches[name]
	if tip == nil {
		return refuse(http.StatusNotFound, "Branch not found")
	}
	classic := c.repo.requiredOn(name, true)
	return ok(object{
		"name": name, "commit": c.repo.commitJSON(tip), "_links": object{}.withEach(c.repo.webURL(), "self html"),
		"protected": len(c.repo.required[name]) > 0,
		"protection": object{"enabled": len(classic) > 0, "required_status_checks": object{
			"enforcement_level": choose(len(classic) > 0, "non_admins", "off"),
			"contexts":          each(classic, func(check RequiredCheck) string { return check.Name }),
			"checks":            each(classic, func(check RequiredCheck) object { return object{"context": check.Name, "app_id": orNull(check.AppID)} }),
		}},
	}.withURLs(c.repo.api(), "protection"))
}
