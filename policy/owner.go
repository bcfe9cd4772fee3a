package policy

import (
	"strings"
	"unicode"
)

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

// Valid reports whether GitHub would read the text as a user, a team or an address.
func (o Owner) Valid() bool {
	if org, slug, ok := o.Team(); ok {
		return isSpelledWith(org, "-_") && isSpelledWith(slug, "-_.")
	}
	if login, ok := o.User(); ok {
		return IsLogin(login)
	}
	mailbox, domain, _ := strings.Cut(string(o), "@")
	return isSpelledWith(mailbox, "-_.+%'") && isSpelledWith(domain, "-.") &&
		strings.Contains(strings.Trim(domain, "."), ".")
}

// Suggestion says how to mend an owner that is not valid.
func (o Owner) Suggestion() string {
	switch {
	case Owner(strings.TrimRight(string(o), ",;")).Valid():
		return "remove the punctuation after it"
	case ("@" + o).Valid():
		return "write " + Quote("@"+string(o))
	default:
		return `write @user, @org/team or an email address; a space in a path is written "\ "`
	}
}

// IsLogin reports whether text is spelled like a GitHub login.
func IsLogin(text string) bool { return isSpelledWith(text, "-_") }

// isSpelledWith reports whether text is made of ASCII letters, digits and the given marks.
func isSpelledWith(text, marks string) bool {
	return text != "" && !strings.ContainsFunc(text, func(char rune) bool {
		return char > unicode.MaxASCII || !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune(marks, char)
	})
}
