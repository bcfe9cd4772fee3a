package policy

import "strings"

// Owner is a CODEOWNERS entry as written: @user, @org/team or an email address.
type Owner string

// Key is the form in which owners are compared, since GitHub ignores case.
func (o Owner) Key() Owner { return Owner(strings.ToLower(string(o))) }

// Team returns the organization and slug of a team.
func (o Owner) Team() (org, slug string, ok bool) {
	name, isHandle := strings.CutPrefix(string(o), "@")
	org, slug, ok = strings.Cut(name, "/")
	return org, slug, ok && isHandle
}

// User returns the login of a single user.
func (o Owner) User() (login string, ok bool) {
	login, ok = strings.CutPrefix(string(o), "@")
	return login, ok && !strings.Contains(login, "/")
}
