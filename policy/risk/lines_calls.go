package risk

import (
	"slices"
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
	if j.reader.place != linerule.Code || !slices.ContainsFunc(hunk.before, putsCallInText) {
		return
	}
	fewestCalls := map[string]int{}
	for _, line := range hunk.after {
		values, calls := splitCalls(line)
		if fewest, found := fewestCalls[values]; line.isChanged() && (!found || calls < fewest) {
			fewestCalls[values] = calls
		}
	}
	for _, line := range hunk.before {
		values, calls := splitCalls(line)
		if fewest, found := fewestCalls[values]; found && fewest < calls && putsCallInText(line) {
			j.report(line, policy.RuleSensitive, policy.DetailRemoved, topicDroppedCall)
		}
	}
}

func putsCallInText(line *codeLine) bool {
	return line.isChanged() && !line.isInlineTest && strings.Contains(line.code, "(") && callInText().MatchString(line.code)
}

// splitCalls returns a line without its calls, and how many it has.
func splitCalls(line *codeLine) (values string, calls int) {
	return callSyntax().ReplaceAllString(line.code, ""), strings.Count(line.code, "(")
}
