package risk

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/hosts"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/risk/schema"
)

// The topics that code names. The rest are only in the rules.
const (
	topicAccessCheck = "access_check"
	topicExplained   = "explained_guard"
	topicGuardOff    = "guard_off"
	topicTestSends   = "test_sends"
	topicValidation  = "validation"
	topicDirection   = "text_direction"
	topicDroppedCall = "dropped_call"
)

// judgeLines returns one finding for each changed line that a line rule has something to say about.
func (f *scannedFile) judgeLines() []policy.Finding {
	judge := lineJudge{
		comparison: f.comparison, worst: map[*codeLine]policy.Finding{},
		oldTexts: sync.OnceValue(f.matchedBefore), goneLines: sync.OnceValue(f.removedLines), stillUsed: sync.OnceValue(f.usedNames),
		oldHosts: sync.OnceValue(func() map[string]bool { return hostsCalledBefore(f.Change, f.reader.path, hosts.InCommands) }),
	}
	for _, m := range f.removed {
		judge.removal(m)
	}
	for _, m := range f.added {
		judge.addition(m)
	}
	for _, hunk := range f.hunks {
		judge.neighbours(hunk)
		judge.droppedCalls(hunk)
	}
	findings := slices.SortedFunc(maps.Values(judge.worst), func(a, b policy.Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.OldLine, b.OldLine))
	})
	return slices.Concat(f.withoutRollbacks(findings), f.longLine(), f.directionMarks())
}

// withoutRollbacks drops the removals in a migration's down half, which take back its own work.
// The schema detector judges that half.
func (f *scannedFile) withoutRollbacks(findings []policy.Finding) []policy.Finding {
	if f.reader.place != linerule.Migrations || len(findings) == 0 {
		return findings
	}
	down := map[int]bool{}
	for _, hunk := range f.after {
		for _, number := range schema.DownLines(hunk) {
			down[number] = true
		}
	}
	return slices.DeleteFunc(findings, func(finding policy.Finding) bool {
		isUndoing := slices.Contains([]string{"schema_removal", "deleting_data", "data_loss", "row_security_off"}, finding.Subject)
		return isUndoing && (down[finding.Line] || f.reader.kind.Is(pathkind.Undo))
	})
}

type lineJudge struct {
	*comparison

	worst map[*codeLine]policy.Finding
	// Few files need these, so they are worked out when first asked for.
	oldTexts, oldHosts, goneLines, stillUsed func() map[string]bool
}

// report keeps one finding for a line: of the highest risk, and saying more than that the line changed.
func (j *lineJudge) report(line *codeLine, rule policy.RuleName, detail policy.Detail, topic string) {
	finding := findingOn(line.Line, line.place, policy.High)
	finding.Rule, finding.Detail, finding.Subject = rule, detail, topic
	if rule == policy.RuleSensitive || rule == policy.RuleLicense {
		finding.Risk = policy.Medium
	}
	if kept := j.worst[line]; finding.Risk.Rank() > kept.Risk.Rank() ||
		finding.Risk == kept.Risk && kept.Detail == policy.DetailChanged && detail != policy.DetailChanged {
		j.worst[line] = finding
	}
}

func (j *lineJudge) removal(m *match) {
	switch {
	case m.When == linerule.New:
	case m.When == linerule.Changed && m.twin != nil: // its twin is reported
	case m.When == linerule.Changed:
		j.change(m)
	case m.When == linerule.Added:
		if m.isAloneInFile() && m.Detector == policy.RuleProtection && m.Swaps == "" {
			j.report(m.line, policy.RuleSensitive, policy.DetailRemoved, m.Topic)
		}
	case m.Topic == topicExplained && !j.hunks[m.hunk].removesCode: // only the comment changed
	case m.Detector == policy.RuleProtection:
		j.removedGuard(m)
	case m.Topic == topicValidation && isImport(m.line):
	case m.twin == nil:
		j.report(m.line, m.Detector, policy.DetailRemoved, m.Topic)
	case m.wholeLine() != m.twin.wholeLine():
		j.report(m.line, m.Detector, policy.DetailRewritten, m.Topic)
	}
}

func (j *lineJudge) removedGuard(m *match) {
	switch {
	case m.twin == nil && j.leavesCodeUnguarded(m):
		j.report(m.line, policy.RuleProtection, policy.DetailRemoved, m.Topic)
	case m.twin != nil && isWeakened(m):
		j.report(m.line, policy.RuleProtection, policy.DetailWeakened, m.Topic)
	case m.twin == nil:
		j.report(m.line, policy.RuleSensitive, policy.DetailRemoved, m.Topic)
	default:
		j.report(m.line, policy.RuleSensitive, policy.DetailRewritten, m.Topic)
	}
}

var importLine = lazy.Regexp(`^(import\b|from[ .][\w.-]* import\b|(pub )?use [\w\\:{-]|using [\w.-]+;|require["(]|(const|let|var)[^=]*=require\(|\}from"|[\w:-]+::\{|"[\w.-]+/[\w./-]+"$)`)

func isImport(line *codeLine) bool {
	isName := !strings.ContainsAny(line.code, "(=.") && line.parent != nil && importLine().MatchString(line.parent.code)
	return isName || importLine().MatchString(line.code)
}

// leavesCodeUnguarded is false when a guard goes together with what it guarded.
func (j *lineJudge) leavesCodeUnguarded(m *match) bool {
	if j.Operation == policy.Delete {
		return j.reader.kind.Is(pathkind.Guard)
	}
	if isImport(m.line) || m.Topic == topicAccessCheck && logLine().MatchString(m.line.code) {
		return false
	}
	name := guarded(m.line)
	return name == "" || j.stillUsed()[name]
}

func (j *lineJudge) addition(m *match) {
	switch {
	case m.When == linerule.Changed:
		j.change(m)
	case m.When == linerule.Removed:
		if m.isAloneInFile() && m.Detector == policy.RuleProtection && m.Topic != topicExplained && !isImport(m.line) {
			j.report(m.line, policy.RuleSensitive, policy.DetailAdded, m.Topic)
		}
	case m.When == linerule.New && j.oldTexts()[m.Topic+m.text()], m.Topic == topicTestSends && !j.callsNewHost(m):
	case m.Swaps != "":
		if j.isSwapped(m) {
			j.report(m.line, m.Detector, policy.DetailAdded, m.Topic)
		}
	case m.When == linerule.Added && isImport(m.line):
	case m.twin == nil, m.When == linerule.New && !m.elsewhere, m.Topic == topicTestSends,
		m.Topic == topicGuardOff && strings.Count(m.wholeLine(), ",") > strings.Count(m.twin.wholeLine(), ","): // a list of exceptions grew
		j.report(m.line, m.Detector, policy.DetailAdded, m.Topic)
	default:
		j.report(m.line, policy.RuleSensitive, policy.DetailRewritten, m.Topic)
	}
}

func (j *lineJudge) change(m *match) {
	if (m.Files != "" || !j.isData()) && !isImport(m.line) {
		j.report(m.line, m.Detector, policy.DetailChanged, m.Topic)
	}
}

// isData reports whether the file only describes something, so that its words say little.
func (j *lineJudge) isData() bool {
	kind := j.reader.kind
	return kind.Is(pathkind.Presentation) || kind.Is(pathkind.Reference) && kind.Is(pathkind.Config)
}

// isSwapped reports whether a line took the place of one that differs only in having a safer word.
func (j *lineJudge) isSwapped(m *match) bool {
	words := strings.Fields(m.Swaps)
	line := linerule.Normal(m.line.Text)
	return !j.goneLines()[line] && slices.ContainsFunc(words[1:], func(safer string) bool { return j.goneLines()[strings.Replace(line, words[0], safer, 1)] })
}

// removedLines are in normal form.
func (c *comparison) removedLines() map[string]bool {
	lines := map[string]bool{}
	for line := range c.Lines(policy.Removed) {
		lines[linerule.Normal(line.Text)] = true
	}
	return lines
}

// matchedBefore returns each topic joined to each text that matched it in the hunks before the change.
func (c *comparison) matchedBefore() map[string]bool {
	texts := map[string]bool{}
	for _, hunk := range c.hunks {
		for _, line := range hunk.before {
			for _, hit := range line.hits {
				texts[hit.Topic+line.code[hit.Start:hit.End]] = true
			}
		}
	}
	return texts
}

// longLine finds the first added line of code that is too long for the rules.
func (c *comparison) longLine() []policy.Finding {
	if c.reader.place != linerule.Code || !c.reader.kind.Is(pathkind.Source|pathkind.Script) {
		return nil
	}
	for _, hunk := range c.hunks {
		for _, line := range hunk.after {
			if line.tooLong && line.isChanged() {
				return []policy.Finding{{Rule: policy.RuleSensitive, Risk: policy.Medium, Detail: policy.DetailLongLine, Line: line.place}}
			}
		}
	}
	return nil
}

// directionMarks finds the characters that make code read differently from how it runs. They work in comments too.
func (c *comparison) directionMarks() []policy.Finding {
	if c.reader.place == "" || c.reader.place == linerule.Docs {
		return nil
	}
	var findings []policy.Finding
	for line := range c.Lines(policy.Added) {
		if strings.Contains(line.Text, "\xe2") && strings.ContainsAny(line.Text, "\u202a\u202b\u202d\u202e\u2066\u2067\u2068") {
			finding := findingOn(line, line.Number, policy.High)
			finding.Rule, finding.Detail, finding.Subject = policy.RuleProtection, policy.DetailAdded, topicDirection
			findings = append(findings, finding)
		}
	}
	return findings
}

func detectSensitive(s *subject) []policy.Finding {
	if policy.Translations.In(s.edit.Kinds) {
		return nil
	}
	if len(s.lineFindings) == 0 && s.kind.Is(pathkind.Guard) && placeOf(s.kind) == linerule.Code {
		return []policy.Finding{{Risk: policy.Medium, Detail: policy.DetailGuardFile}}
	}
	return s.foundAs(policy.RuleSensitive)
}

func detectLicense(s *subject) []policy.Finding {
	if s.kind.Is(pathkind.License) {
		return []policy.Finding{{Risk: policy.Medium}}
	}
	return s.foundAs(policy.RuleLicense)
}
