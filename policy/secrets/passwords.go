package secrets

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

// This file holds our own rules, for the passwords that gitleaks' rules pass over.

const (
	// PasswordSetting is the Kind of a password that is given to a key such as db_password.
	PasswordSetting = "password"
	connectionRule  = "password-in-connection-string"
	// passwordReach is how much text after a name is read for its value.
	passwordReach = 300
)

var (
	// The value after a name: in a connection string, an XML element or attribute, or a setting.
	passwordValue = lazy.Regexp(`^(?: ?= ?([^\s;"'<` + "`" + `]+?)(?:[&,]\w+=|&amp;|[\s;"'<` + "`" + `]|$)` +
		`|>([^\s<]+)</|["']\s+value=["']([^\s"']+)["']` +
		`|["']?\]?[ \t]*(?::=|=>|=|:|,| )[ \t]*(?:"([^\s"]+)"|'([^\s']+)')` +
		`|(?:[ \t]*[:=][ \t]*| )([^\s"'` + "`" + `]+)[ \t]*(?:#.*)?(?:\r?\n|$))`)
	// Another part of a connection string: ADO.NET, ODBC, JDBC, libpq, Redis and Azure.
	connectionPart = lazy.Regexp(`(?:^|[;"'\s:?&>` + "`" + `])(?:(?:server|data source|host|hostname|dsn|endpoint|address|accountname|initial catalog|database|dbname|user id|uid) ?= ?[^\s;"',]+(?:,\d+)?[; ]|jdbc:|[\w.-]+:\d+,)|://[^\s"']*[?&;](?:password|pwd)=|;(?:server|data source|host|database|user id|uid)=`)
	// Connection strings that name no password: Go's MySQL driver, and Oracle's.
	driverPassword = lazy.Regexp(`\w:([^\s"':/]+)@(?:tcp|unix)\(|jdbc:oracle:\w+:\w+/([^\s"'/]+)@`)
	// A variable or a template's field, where a value would be.
	reference = lazy.Regexp(`[$#%@]?\{[\w{ .:-]*\}|[$#]\{|\{\{|\$\(|^[$@:][A-Za-z_]+\d?$|^\$[A-Z_0-9]+$|^%\(?\w+[%)]|^%\w$|^<.*>$|^\[.*\]$|^ENC[(\[]|^\$\w{1,8}\$|^[./~]*/|://|^[\w.$>-]+[(\[].*[)\]][,;]?$`)
)

func (s *search) findPasswords() {
	for _, name := range [...]string{"password", "passwd", "pwd", "passphrase", "_pass", ".pass", "accountkey", "sharedaccesskey"} {
		for at := 0; ; {
			next := strings.Index(s.lower[at:], name)
			if next < 0 {
				break
			}
			at += next + len(name)
			s.tryPassword(at)
		}
	}
	if !containsAny(s.text, "@tcp(", "@unix(", "jdbc:oracle") {
		return
	}
	for _, groups := range driverPassword().FindAllStringSubmatchIndex(s.text, -1) {
		if start, end := valueOf(groups, 0); isPassword(s.text[start:end]) {
			s.found = append(s.found, Match{connectionRule, start, end, isLocalPassword(s.text[start:end], s.lineAround(start, end))})
		}
	}
}

// tryPassword reads the value of the name that ends at an offset.
func (s *search) tryPassword(at int) {
	if at == len(s.text) || isNameByte(s.text[at]) {
		return
	}
	groups := passwordValue().FindStringSubmatchIndex(s.text[at:min(len(s.text), at+passwordReach)])
	if groups == nil {
		return
	}
	start, end := valueOf(groups, 0)
	start, end = at+start, at+end
	value, line := s.text[start:end], s.lineAround(start, end)
	isBare := !strings.ContainsAny(s.text[start-1:start], `"'>`)
	switch {
	case !isPassword(value), isBare && isMemberAccess(value):
	case strings.HasPrefix(strings.TrimPrefix(s.text[at:], " "), "=") && connectionPart().MatchString(lowerASCII(line)):
		s.found = append(s.found, Match{connectionRule, start, end, isLocalPassword(value, line)})
	case !isBare || !isCode(value):
		s.found = append(s.found, Match{PasswordSetting, start, end, true})
	}
}

// isCode reports whether a value without quotes is an expression, such as form.newPassword2.
func isCode(value string) bool {
	return strings.ContainsAny(value[len(value)-1:], ",;({[") || strings.ContainsAny(value, "()[]") || containsAny(value, "::", "->", "?.")
}

// isPassword reports whether a value is one that a person or a generator chose, and not a stand-in.
func isPassword(value string) bool {
	const shortest = 8
	if len(value) < shortest || reference().MatchString(value) || containsAny(lowerASCII(value),
		"passw", "p@ss", "secret", "example", "change", "dummy", "sample", "your", "placeholder", "redacted", "replace", "xxxx", "****", "....", "1234", "test",
	) {
		return false
	}
	var capitals, small, digits, marks, changes int
	for i := range len(value) {
		switch c := value[i]; {
		case c >= 0x80:
			return false // a translated word
		case isUpper(c):
			capitals++
		case isLetter(c):
			small++
		case isDigit(c):
			digits++
		case !strings.ContainsRune("-_./:,<>", rune(c)):
			marks++
		}
		if i > 0 && isDigit(value[i]) != isDigit(value[i-1]) {
			changes++
		}
	}
	kinds := min(capitals, 1) + min(small, 1) + min(digits, 1) + min(marks, 1)
	return kinds >= 3 || changes >= 4 && capitals+small > 0 || 4*min(capitals, small) > len(value) && len(value) >= 2*shortest
}

// isLocalPassword reports whether a password may be made up for a database on the developer's machine.
func isLocalPassword(value, line string) bool {
	return !looksRandom(value) && containsAny(line, "localhost", "127.0.0.1")
}

var publicValue = lazy.Regexp(`^0x[0-9a-fA-F]{40}$|^(?:(?:[a-z]+|v?\d+)[-_./:]){2,}(?:[a-z]+|v?\d+)$`)

// isPublicValue reports whether a value is a blockchain address, or a name made of words and numbers.
func isPublicValue(value string) bool {
	return publicValue().MatchString(value) && (strings.HasPrefix(value, "0x") || containsAny(value, "secret", "key", "token", "prod", "name", "role"))
}
