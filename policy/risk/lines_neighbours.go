package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/hosts"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
)

// This file judges changed lines by the lines around them.

// neighbours judges the changed lines that belong to a line that matches and did not change.
func (j *lineJudge) neighbours(hunk comparedHunk) {
	for _, line := range slices.Concat(hunk.before, hunk.after) {
		switch {
		case !line.isChanged():
			j.belowComment(line)
		case line.code != "":
			j.inside(line, hunk.after)
			j.aboveGuard(line)
		}
	}
}

// inside judges a changed line by the line that encloses it.
func (j *lineJudge) inside(line *codeLine, after []*codeLine) {
	outer := line.parent
	if outer == nil || outer.isChanged() || len(outer.hits) == 0 || isImport(outer) || isMarkup(outer) || isMarkup(line) || j.isData() {
		return
	}
	if topic := guardIn(outer); topic != "" && line.Kind == policy.Removed && isExitOf(outer, line) &&
		!slices.ContainsFunc(after, func(other *codeLine) bool { return isExitOf(outer, other) }) {
		j.report(line, policy.RuleProtection, policy.DetailWeakened, topic)
	}
	for _, hit := range outer.hits {
		if isGuard(hit) || hit.When == linerule.Changed && hit.Detector == policy.RuleSensitive && hit.Files == "" {
			j.report(line, policy.RuleSensitive, policy.DetailChanged, hit.Topic)
		}
	}
}

func isMarkup(line *codeLine) bool { return strings.HasPrefix(line.code, "<") }

// aboveGuard judges a return or a condition that stands just before a guard.
func (j *lineJudge) aboveGuard(line *codeLine) {
	switch topic := guardIn(line.next); {
	case topic == "":
	case line.Kind == policy.Added && line.next.indent == line.indent && bareReturn().MatchString(line.code):
		j.report(line, policy.RuleProtection, policy.DetailWeakened, topic)
	case conditionLine().MatchString(line.code) || exitLine().MatchString(line.code) || rustTestMark().MatchString(line.code):
		j.report(line, policy.RuleSensitive, policy.DetailChanged, topic)
	}
}

// belowComment judges the changed lines that a comment about an attack explains.
func (j *lineJudge) belowComment(comment *codeLine) {
	if !slices.ContainsFunc(comment.hits, func(hit linerule.Hit) bool { return hit.Topic == topicExplained }) {
		return
	}
	const reach = 4
	for line := comment.next; line != nil && line.index <= comment.index+reach; line = line.next {
		if line.isChanged() && line.code != "" {
			j.report(line, policy.RuleSensitive, policy.DetailChanged, topicExplained)
		}
	}
}

// callsNewHost looks for the address on a call's line, and on the lines beside it, where a wrapped call or a variable has it.
func (j *lineJudge) callsNewHost(m *match) bool {
	const reach = 3
	hunk := j.Hunks[m.hunk]
	at := max(0, m.line.index-reach)
	near := slices.DeleteFunc(slices.Clone(hunk[at:min(len(hunk), m.line.index+reach)]), func(line policy.Line) bool {
		hasOwnAddress := strings.Contains(m.line.code, "://") || strings.Contains(m.line.code, `("/`)
		return line.Kind != policy.Added || hasOwnAddress && line != m.line.Line || mocks().MatchString(line.Text)
	})
	if len(near) == 0 {
		return false
	}
	for _, host := range hosts.Called(sideOf(near, policy.Added).Code(j.reader.path), hosts.InCommands) {
		if !j.oldHosts()[host] {
			return true
		}
	}
	return false
}

var mocks = lazy.Regexp(`(?i)mock|stub|nock|expect|assert|responses\.|intercept`)
