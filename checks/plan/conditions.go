package plan

import (
	"slices"
	"strconv"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// A file's risk is cached by commit and contract. Labels, the title, the base and
// team membership change under a fixed commit, so the rules about them are applied here.

// Condition is a rule's key that is about the pull request.
type Condition string

// The conditions that a forecast may be unable to judge.
const (
	OnLabels   Condition = "labels"
	OnTitle    Condition = "title"
	OnBases    Condition = "bases"
	OnAuthors  Condition = "authors"
	OnMinLines Condition = "min_lines"
)

// Unjudged is a rule that matches as far as can be told before there is a pull request.
// It is left out of the forecast.
type Unjudged struct {
	Rule       policy.RuleName `json:"rule"`
	Risk       policy.Risk     `json:"risk"`
	Conditions []Condition     `json:"conditions"`
}

// conditions is what the conditions on the pull request make of the contracts.
type conditions struct {
	// assessments have no Conditional findings left.
	assessments []Assessment
	unjudged    []Unjudged
	uses        pr.Wanted
}

// match is how a pull request meets a rule's conditions.
type match struct {
	rule *policy.Rule
	// detail and subject name the condition that is easiest to change.
	detail  policy.Detail
	subject string
	// unread is set when a size is not known, and so may be enough.
	unread bool
	// mayLower is set when the rule can stand in for the medium risk of a file that nothing else matches.
	mayLower bool
	unjudged []Condition
}

// applyConditions counts the findings of the rules whose conditions hold.
func (in Input) applyConditions() conditions {
	result := conditions{assessments: slices.Clone(in.Contracts.Assessments)}
	for i, assessment := range result.assessments {
		contract, matches := assessment.Contract, map[policy.RuleName]match{}
		for _, entry := range contract.AutoApprove {
			result.uses = pr.Join(result.uses, in.Authors.Uses(entry.Authors))
		}
		byRule := filesByConditionalRule(assessment.Files)
		for r := range contract.Rules {
			rule := &contract.Rules[r]
			if len(byRule[rule.Name]) == 0 {
				continue
			}
			result.uses = pr.Join(result.uses, in.Authors.Uses(rule.Authors))
			switch m, holds := in.match(rule, byRule[rule.Name]); {
			case holds && len(m.unjudged) > 0:
				result.unjudged = append(result.unjudged, Unjudged{rule.Name, rule.Risk, m.unjudged})
			case holds:
				matches[rule.Name] = m
			}
		}
		if len(byRule) > 0 {
			result.assessments[i].Files = make([]policy.FileRisk, len(assessment.Files))
			for f, file := range assessment.Files {
				result.assessments[i].Files[f] = withMatches(file, matches)
			}
		}
	}
	return result
}

func filesByConditionalRule(files []policy.FileRisk) map[policy.RuleName][]*policy.FileRisk {
	byRule := map[policy.RuleName][]*policy.FileRisk{}
	for i, file := range files {
		for _, rule := range (policy.FileRisk{Findings: file.Conditional}).Rules() {
			byRule[rule] = append(byRule[rule], &files[i])
		}
	}
	return byRule
}

// match reports whether no condition of the rule is known to fail, for the files that meet its others.
func (in Input) match(rule *policy.Rule, files []*policy.FileRisk) (m match, holds bool) {
	m, holds = match{rule: rule, mayLower: !rule.OnlyRaises()}, true
	judge := func(condition Condition, known, met bool, detail policy.Detail, subject string) {
		if m.detail, m.subject = detail, subject; known {
			holds = holds && met
		} else {
			m.unjudged = append(m.unjudged, condition)
		}
	}
	if len(rule.Authors) > 0 {
		// One author is enough to raise a risk. It takes all of them to lower one.
		all, some := in.Authors.AllListed(rule.Authors, in.Facts), in.Authors.AnyListed(rule.Authors, in.Facts)
		m.mayLower = m.mayLower && all
		judge(OnAuthors, some || in.knowsAuthors(rule.Authors), all || (some && rule.Risk != policy.Low), policy.DetailAuthor, "")
	}
	if len(rule.Bases) > 0 {
		met := slices.ContainsFunc(rule.Bases, func(pattern string) bool { return policy.MatchBranch(pattern, in.Pull.Base) })
		judge(OnBases, in.Pull.Number != 0 || met, met, policy.DetailBase, in.Pull.Base)
	}
	if rule.MinLines > 0 {
		lines, unread := changedLines(files)
		met := lines >= rule.MinLines
		m.unread = !met && (unread || in.Diff.Incomplete)
		judge(OnMinLines, in.Pull.Number != 0 || lines > 0, met || m.unread, policy.DetailSize, strconv.Itoa(lines))
	}
	if rule.Title != nil {
		judge(OnTitle, in.Pull.Title != "", rule.Title.MatchString(in.Pull.Title), policy.DetailTitle, "")
	}
	if len(rule.Labels) > 0 {
		label := rule.Labels[max(slices.IndexFunc(rule.Labels, in.Pull.HasLabel), 0)]
		judge(OnLabels, in.Pull.Number != 0, in.Pull.HasLabel(label), policy.DetailLabel, label)
	}
	return m, holds
}

// knowsAuthors is false before there is a pull request, unless git shows who wrote it and no team is listed.
func (in Input) knowsAuthors(list []string) bool {
	return in.Pull.Number != 0 || (in.Pull.Author.Login != "" && in.Authors.Uses(list).None())
}

// changedLines also reports whether a file's size is not known.
func changedLines(files []*policy.FileRisk) (lines int, unread bool) {
	for _, file := range files {
		lines += file.Additions + file.Deletions
		unread = unread || (file.Has(policy.RuleUnscanned) && file.Additions+file.Deletions == 0)
	}
	return lines, unread
}

// withMatches returns the file with those of its conditional findings whose rules match.
func withMatches(file policy.FileRisk, matches map[policy.RuleName]match) policy.FileRisk {
	var found []policy.Finding
	replacesOther := false
	for _, finding := range file.Conditional {
		m, matched := matches[finding.Rule]
		if !matched {
			continue
		}
		switch {
		case m.unread && finding.Risk == policy.Deny:
			finding.Risk, finding.Detail = policy.High, policy.DetailUnread // a person can look
		case m.unread:
			finding.Detail = policy.DetailUnread
		case finding.Detail == "":
			finding.Detail, finding.Subject = m.detail, m.subject
		}
		coversBothPaths := file.OldPath == "" || (m.rule.Covers(file.OldPath) && m.rule.Covers(file.Path))
		found, replacesOther = append(found, finding), replacesOther || finding.Risk.Rank() > policy.Medium.Rank() || (m.mayLower && coversBothPaths)
	}
	if file.Conditional = nil; len(found) == 0 {
		return file
	}
	file.Findings = slices.DeleteFunc(slices.Concat(file.Findings, found), func(f policy.Finding) bool { return replacesOther && f.Rule == policy.RuleOther })
	slices.SortStableFunc(file.Findings, func(a, b policy.Finding) int { return b.Risk.Rank() - a.Risk.Rank() })
	file.Risk = file.Findings[0].Risk
	return file
}

// OnHold reports whether the commit is denied only for its labels or its title, which change without a push.
func (p Plan) OnHold() bool {
	if p.Risk != policy.Deny {
		return false
	}
	for _, assessment := range p.in.Contracts.Assessments {
		for _, file := range assessment.Files {
			if slices.ContainsFunc(file.Findings, func(f policy.Finding) bool { return f.Risk == policy.Deny && !f.IsAboutLabelOrTitle() }) {
				return false
			}
		}
	}
	return true
}

// Labels returns those that any rule looks at.
func (c Contracts) Labels() []string {
	var labels []string
	for _, assessment := range c.Assessments {
		for _, rule := range assessment.Contract.Rules {
			labels = append(labels, rule.Labels...)
		}
	}
	return pr.Distinct(labels)
}

// unjudgedEntries returns the auto_approve entries whose authors might let files of the plan's risk through.
func (p Plan) unjudgedEntries() []Unjudged {
	for _, entry := range p.in.Contracts.Contract().AutoApprove {
		if len(entry.Authors) > 0 && entry.Risk == p.Risk && !p.in.knowsAuthors(entry.Authors) {
			return []Unjudged{{Rule: policy.RuleName(policy.TreatAuto), Risk: entry.Risk, Conditions: []Condition{OnAuthors}}}
		}
	}
	return nil
}
