package risk

import (
	"regexp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
)

// This file tells a guard that was weakened from one that was rewritten. All
// its expressions read lines in normal form.

var (
	privilegeWord = lazy.Regexp(`\b(admin|administrator|owner|staff|super|superuser|manager?|moderator|write|edit|update|delete|destroy|permission|role|strict)\b`)
	negation      = lazy.Regexp(`!|\bnot |\bunless\b|\bif\b|[= ()]`)
	negatedCall   = lazy.Regexp(`(!|\bnot )\(?(await )?[\w$@.>:?-]*(\(\)[\w.>-]*)?$`)
	andOperator   = lazy.Regexp(`&&|\band\b`)
	orOperator    = lazy.Regexp(`\|\||\bor\b`)
	neverApplies  = lazy.Regexp(`\bfalse(&&| and)|(&&|\band )false|\btrue(\|\|| or)|(\|\||\bor )true|^-=|\b(optional|required):?=?(true|false)|auto-error=false|if:|unless:`)
	exceptList    = lazy.Regexp(`\b(except|exclude|unless)\b.*`)
	onlyList      = lazy.Regexp(`\bonly["):=(].*`)

	conditionLine = lazy.Regexp(`^(\}?else )?(if|elif|elsif|unless|guard)\b`)
	exitLine      = lazy.Regexp(`(^|[;{)])(return|throw|raise|abort|exit|die|halt|continue|redirect|c\.abort)\b`)
	bareReturn    = lazy.Regexp(`^return( true| nil| next\(\)| ok\(\(\)\))?;?$`)
	definition    = lazy.Regexp(`\b(?:def|func|fn|fun|function|class)(?:\([^()]*\)| )(?:self\.)?([\w-]+)|^(?:public|private|protected|internal)\b[^=(]*?([\w-]+)\(|\bconst ([\w-]+)=(?:async)?\(`)
	guardName     = lazy.Regexp(`check|valid|verif|ensure|requir|auth|guard|permi|queryset|before|middleware|filter|safe|sanit|escape|allow|secur|dispatch|protect|access|polic|limit|^(can|is|has|test-func|configure|boot|handle|call|--construct)\b`)
	functionCall  = lazy.Regexp(`[\w-]+\(`)
	logLine       = lazy.Regexp(`^(this\.|self\.|-)?(log|logger|logging|slog|console)\.(log|debug|info|warn|error|trace|print)`)
	routeLine     = lazy.Regexp(`(\.|::)(get|post|put|patch|delete|handle|handle-func|map-[a-z]+)\(["` + "`" + `](/[^"` + "`" + `]*)`)
)

func isGuard(hit linerule.Hit) bool {
	return hit.Detector == policy.RuleProtection && hit.When == linerule.Removed
}

// isWeakened reports whether a removed guard's twin lets more through.
func isWeakened(was *match) bool {
	is := was.twin
	before, after := was.line.code, is.line.code
	if before == after || was.Topic == topicExplained {
		return false
	}
	if was.Topic == topicAccessCheck {
		kept := privilegeWord().FindAllString(withArguments(is), -1)
		lost := func(word string) bool { return !slices.Contains(kept, word) }
		isRaised := slices.Contains(kept, "admin") && !strings.Contains(withArguments(was), "admin")
		if slices.ContainsFunc(privilegeWord().FindAllString(withArguments(was), -1), lost) && !isRaised {
			return true
		}
	}
	if was.elsewhere {
		return false
	}
	isInverted := negation().ReplaceAllString(before, "") == negation().ReplaceAllString(after, "") && isNegative(before) != isNegative(after)
	return isInverted || count(neverApplies(), after) > count(neverApplies(), before) || appliesToLess(before, after) ||
		was.text() == is.text() && hasLooserCondition(was)
}

// withArguments returns a guard with what it is asked: hasRole(ADMIN), authorize! :update.
func withArguments(m *match) string {
	rest := m.line.code[m.End:]
	if !strings.ContainsAny(m.text()[max(0, len(m.text())-1):]+rest[:min(1, len(rest))], "(!?:=") {
		return m.text()
	}
	arguments, _, _ := strings.Cut(rest, ")")
	return m.text() + arguments
}

func isNegative(code string) bool {
	return (strings.Count(code, "!")+strings.Count(code, "not ")+strings.Count(code, "unless"))%2 == 1
}

// appliesToLess reports whether a filter's list of exceptions grew, or its list of actions shrank.
func appliesToLess(before, after string) bool {
	size := func(list *regexp.Regexp, code string) int {
		return len(strings.FieldsFunc(list.FindString(code), func(char rune) bool { return char == ',' || char == ' ' }))
	}
	if conditionLine().MatchString(before) || exitLine().MatchString(before) {
		return false
	}
	only := size(onlyList(), after)
	return size(exceptList(), after) > size(exceptList(), before) || only > 0 && (only < size(onlyList(), before) || size(onlyList(), before) == 0)
}

// hasLooserCondition finds "allowed || x", and in a refusal "!allowed && x".
func hasLooserCondition(was *match) bool {
	before, after := was.line.code, was.twin.line.code
	isRefusal := func(m *match) bool {
		return strings.Contains(m.text(), "!=") || negatedCall().MatchString(m.line.code[:m.Start])
	}
	// A condition that was wrapped anew has its other parts on other lines.
	isWhole := func(code string) bool {
		return strings.Count(code, "(") == strings.Count(code, ")") && !strings.ContainsAny(code[:1]+code[len(code)-1:], "&|")
	}
	if isRefusal(was) != isRefusal(was.twin) || !isWhole(before) || !isWhole(after) || conditionLine().MatchString(before) != conditionLine().MatchString(after) {
		return false
	}
	loosens := orOperator()
	if isRefusal(was) {
		loosens = andOperator()
	}
	return count(loosens, after) > count(loosens, before)
}

func count(expression *regexp.Regexp, text string) int {
	return len(expression.FindAllStringIndex(text, -1))
}

// guarded returns the name of the removed function or route that a removed guard belongs to, or "".
func guarded(line *codeLine) string {
	const maxDecorators = 8
	for range maxDecorators {
		if !strings.HasPrefix(line.code, "@") && !strings.HasPrefix(strings.TrimPrefix(line.code, "#"), "[") || line.next == nil || !line.next.isChanged() {
			break
		}
		line = line.next
	}
	for depth := 0; line != nil && line.isChanged() && depth < maxEnclosing; line, depth = line.parent, depth+1 {
		if groups := routeLine().FindStringSubmatch(line.code); groups != nil {
			return groups[3]
		}
		if name := definedBy(line); name != "" && !guardName().MatchString(name) {
			return name
		}
	}
	return ""
}

func definedBy(line *codeLine) string {
	groups := definition().FindStringSubmatch(line.code)
	if groups == nil {
		return ""
	}
	return groups[1] + groups[2] + groups[3]
}

// guardIn returns the topic of a guard on a line that did not change, or "". The line may be nil.
func guardIn(line *codeLine) string {
	if line == nil || line.isChanged() {
		return ""
	}
	for _, hit := range line.hits {
		if isGuard(hit) && hit.Topic != topicExplained {
			return hit.Topic
		}
	}
	return ""
}

// isExitOf reports whether a line is the way out that a guard's condition takes.
func isExitOf(guard, line *codeLine) bool {
	return line.parent != nil && line.parent.index == guard.index && conditionLine().MatchString(guard.code) && exitLine().MatchString(line.code)
}

// usedNames returns the functions and routes that were not simply taken out: those that
// are written anew, and those that code which stays used to call.
func (c *comparison) usedNames() map[string]bool {
	names := map[string]bool{}
	for _, hunk := range c.hunks {
		for _, line := range hunk.after {
			names[guarded(line)] = true
		}
		for _, line := range hunk.before {
			if line.isChanged() && guarded(line) == "" {
				for _, call := range functionCall().FindAllString(line.code, -1) {
					names[strings.TrimSuffix(call, "(")] = true
				}
			}
		}
	}
	return names
}
