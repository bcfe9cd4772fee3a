package risk

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
)

// This file finds a value that goes into text without the function that it went through before.
// Projects name their escaping functions as they like, so no list of names finds them all.

// Both read lines in normal form.
var (
	// callSyntax is a function's name and the marks around its arguments.
	callSyntax = lazy.Regexp(`(\$?[\w-]+(\.|::|->))*[\w-]+\(|[). ]`)
	// callInText is a call that is joined to a string, put into one, or printed by a template.
	callInText = lazy.Regexp(`("[+.]|[#$]\{|<[%?][=-]|\becho ?)[\w$@.:>-]+\(|\)[+.]"`)
)

// droppedCalls reports each removed line that comes back with the same values and fewer calls.
func (j *lineJudge) droppedCalls(hunk comparedHunk) {
	if j.reader.place != linerule.Code {
		return
	}
	var removed []*codeLine
	for _, line := range hunk.before {
		if putsCallInText(line) {
			removed = append(removed, line)
		}
	}
	if len(removed) == 0 {
		return
	}
	fewest := fewestCalls(hunk.after)
	for _, line := range removed {
		values, calls := splitCalls(line)
		if left, found := fewest[values]; found && left < calls {
			j.report(line, policy.RuleSensitive, policy.DetailRemoved, topicDroppedCall)
		}
	}
}

// fewestCalls maps the values of each changed line to the fewest calls that they come with.
func fewestCalls(lines []*codeLine) map[string]int {
	fewest := map[string]int{}
	for _, line := range lines {
		if !line.isChanged() {
			continue
		}
		values, calls := splitCalls(line)
		if before, found := fewest[values]; !found || calls < before {
			fewest[values] = calls
		}
	}
	return fewest
}

func putsCallInText(line *codeLine) bool {
	return line.isChanged() && !line.isInlineTest && strings.Contains(line.code, "(") && callInText().MatchString(line.code)
}

// splitCalls returns a line without its calls, and how many it has.
func splitCalls(line *codeLine) (values string, calls int) {
	return callSyntax().ReplaceAllString(line.code, ""), strings.Count(line.code, "(")
}
