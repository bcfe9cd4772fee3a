package contractfile

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk"
)

const (
	maxRuleNameBytes   = 100
	maxExpressionBytes = 4096
	// maxExpressionSteps bounds what counted repeats may multiply all of a contract's expressions to.
	maxExpressionSteps = 100_000
)

// builtInRulesUpTo returns the built-in rules that can leave a file at or below a risk.
func builtInRulesUpTo(risk policy.Risk) []policy.RuleName {
	byRank := [][]policy.RuleName{
		{policy.RuleDocs, policy.RuleTests, policy.RuleLowPaths},
		{policy.RuleOther, policy.RuleDeletion, policy.RuleWeakenedTests, policy.RuleDependencies, policy.RuleSchema, policy.RuleFileMode, policy.RuleBinary, policy.RuleUnscanned, policy.RuleMediumPaths,
			policy.RuleSensitive, policy.RuleLicense},
		{policy.RuleAuth, policy.RulePayments, policy.RulePersonalData, policy.RuleCI, policy.RuleDeploy, policy.RuleNetwork, policy.RuleAgentRules, policy.RuleGovernance, policy.RuleHighPaths,
			policy.RuleProtection, policy.RuleSupplyChain, policy.RulePossibleSecret},
		{policy.RuleSecret, policy.RuleDestructive},
	}
	return slices.Concat(byRank[:risk.Rank()+1]...)
}

func (p *contractParser) readLevels(v value) {
	levels := keyReaders{}
	for _, risk := range []policy.Risk{policy.Low, policy.Medium, policy.High} {
		levels[string(risk)] = func(v value) {
			var level policy.Level
			v.mapping(keyReaders{
				"description": func(v value) { level.Description = v.prose() },
				"examples":    func(v value) { level.Examples = listOf(v, value.text) },
				"paths":       func(v value) { p.addPaths(risk, v) },
			})
			p.Levels[risk] = level
		}
	}
	v.mapping(levels)
}

// addPaths extends the one rule that holds a level's path list.
func (p *contractParser) addPaths(risk policy.Risk, v value) {
	paths := listOf(v, value.pattern)
	if len(paths) == 0 {
		return
	}
	name := map[policy.Risk]policy.RuleName{policy.Low: policy.RuleLowPaths, policy.Medium: policy.RuleMediumPaths, policy.High: policy.RuleHighPaths}[risk]
	if rule := p.Rule(name); rule != nil {
		rule.Paths = append(rule.Paths, paths...)
		return
	}
	p.Rules = append(p.Rules, policy.Rule{Name: name, Risk: risk, Paths: paths})
}

func (p *contractParser) readRules(v value) {
	// Released contracts could give these names to their own rules.
	free := []policy.RuleName{policy.RuleProtection, policy.RuleSupplyChain, policy.RuleSensitive, policy.RuleLicense, policy.RulePossibleSecret}
	taken := map[policy.RuleName]bool{}
	for _, name := range builtInRulesUpTo(policy.Deny) {
		taken[name] = !slices.Contains(free, name)
	}
	for _, item := range v.items() {
		item.key = "a rule"
		p.Rules = append(p.Rules, p.readRule(item, taken))
	}
}

func (p *contractParser) readRule(item value, taken map[policy.RuleName]bool) policy.Rule {
	var rule policy.Rule
	before := len(*item.problems)
	item.mapping(withQuorum(&rule.Quorum, keyReaders{
		"name":    func(v value) { rule.Name = readRuleName(v, taken) },
		"risk":    func(v value) { rule.Risk = oneOf(v, policy.Low, policy.Medium, policy.High, policy.Deny) },
		"paths":   func(v value) { rule.Paths = filledListOf(v, value.pattern) },
		"exclude": func(v value) { rule.Exclude = listOf(v, value.pattern) },
		"operations": func(v value) {
			rule.Operations = filledListOf(v, func(v value) policy.Operation { return oneOf(v, policy.Create, policy.Modify, policy.Delete) })
		},
		"adds":      func(v value) { rule.Adds = p.readExpression(v) },
		"removes":   func(v value) { rule.Removes = p.readExpression(v) },
		"authors":   func(v value) { rule.Authors = filledListOf(v, value.author) },
		"min_lines": func(v value) { rule.MinLines = v.count(maxLines) },
		"labels": func(v value) {
			rule.Labels = filledListOf(v, func(v value) string { return strings.TrimSpace(v.text()) })
		},
		"title":       func(v value) { rule.Title = p.readExpression(v) },
		"bases":       func(v value) { rule.Bases = filledListOf(v, value.branchPattern) },
		"question":    func(v value) { rule.Question = v.prose() },
		"description": func(v value) { rule.Description = v.prose() },
	}), "name", "risk")
	if len(*item.problems) == before {
		checkConditions(item, &rule)
		checkQuorum(item, rule.Quorum, rule.Risk)
	}
	return rule
}

// checkConditions refuses a rule that would match everything or nothing, or that an author could turn to their use.
func checkConditions(item value, rule *policy.Rule) {
	name := policy.Quote(string(rule.Name))
	switch {
	case len(rule.Paths)+len(rule.Exclude)+len(rule.Operations) == 0 && rule.Adds == nil && rule.Removes == nil && !rule.IsAboutPull():
		item.refuse(fmt.Sprintf("rule %s has no condition", name), `add one, such as paths, adds or labels; paths: ["*"] is every file`)
	case rule.Adds != nil && slices.Equal(rule.Operations, []policy.Operation{policy.Delete}):
		item.refuse(fmt.Sprintf("rule %s can never match: a deleted file adds no lines", name), "remove adds, or add create or change to operations")
	case rule.Removes != nil && slices.Equal(rule.Operations, []policy.Operation{policy.Create}):
		item.refuse(fmt.Sprintf("rule %s can never match: a new file removes no lines", name), "take out removes, or add change or delete to operations")
	case rule.Risk == policy.Low && rule.OnlyRaises():
		item.refuse(fmt.Sprintf("rule %s cannot be low risk: authors control labels, titles and size, so these only raise", name),
			"write a higher risk, or take out labels, title and min_lines")
	}
}

func readRuleName(v value, taken map[policy.RuleName]bool) policy.RuleName {
	name := policy.RuleName(v.text())
	switch {
	case len(name) > maxRuleNameBytes || strings.ContainsFunc(string(name), unicode.IsControl):
		v.refuse(fmt.Sprintf("a rule's name is one line of at most %d bytes", maxRuleNameBytes), "move the rest to description")
	case taken[name]:
		v.refuse(fmt.Sprintf("the name %s belongs to a built-in detector or an earlier rule", policy.Quote(string(name))),
			"choose another, such as "+policy.Quote("our_"+string(name)))
	}
	taken[name] = true
	return name
}

func (p *contractParser) readExpression(v value) *regexp.Regexp {
	text := strings.TrimRight(v.text(), "\n") // a YAML block ends in one, and no line does
	if len(text) > maxExpressionBytes {
		v.refuse(fmt.Sprintf("%s is longer than %d bytes", v.key, maxExpressionBytes), "split it over several rules")
		return nil
	}
	if parsed, err := syntax.Parse(text, syntax.Perl); err == nil {
		if p.expressionSteps += steps(parsed); p.expressionSteps > maxExpressionSteps {
			v.refuse("with their repeats written out, the contract's expressions are too large", "write + or * in place of large counts such as {500}")
			return nil
		}
	}
	expression, err := regexp.Compile(text)
	switch {
	case err != nil:
		v.refuse(fmt.Sprintf("%.200s", err), `use RE2 syntax, which has no lookaround; write \ before a literal ( [ * + or ?`)
	case strings.Contains(text, "\b"):
		v.refuse(`in double quotes YAML turns \b into a backspace`, "use single quotes")
	case strings.Contains(text, "\n"):
		v.refuse(v.key+" is matched against one line, but has several", "join the choices with |")
	case strings.HasPrefix(text, "/") && strings.HasSuffix(text, "/i"):
		v.refuse(v.key+" takes no slashes or flags around it", "start it with (?i) to ignore case")
	}
	return expression
}

// steps is about the size that an expression compiles to.
func steps(expression *syntax.Regexp) int {
	size := 1
	if expression.Op == syntax.OpLiteral {
		size = len(expression.Rune)
	}
	for _, part := range expression.Sub {
		size += steps(part)
	}
	return size * max(1, expression.Min, expression.Max)
}

func (p *contractParser) readDetectors(v value) {
	narrowable := risk.NarrowableDetectors()
	// These cannot be narrowed, but can have approvers.
	fixed := []policy.RuleName{policy.RuleGovernance, policy.RuleUnscanned}
	levels := map[policy.RuleName]policy.Risk{policy.RuleDocs: policy.Low, policy.RuleTests: policy.Low}
	for _, entry := range v.entries() {
		name := policy.RuleName(entry.value.key)
		var setting policy.DetectorSetting
		if entry.value.isScalar() {
			setting.Off = !entry.value.flag()
		} else {
			entry.value.mapping(withQuorum(&setting.Quorum, keyReaders{"exclude": func(v value) { setting.Exclude = listOf(v, value.pattern) }}))
			checkQuorum(entry.value, setting.Quorum, levels[name])
		}
		onlyApprovers := slices.Contains(fixed, name) && setting.Approvals > 0 && len(setting.Exclude) == 0
		if !slices.Contains(narrowable, name) && slices.Contains(builtInRulesUpTo(policy.Deny), name) && !onlyApprovers {
			entry.name.refuse(fmt.Sprintf("%s cannot be narrowed or switched off", name), "remove this entry")
		}
		oneOf(entry.name, slices.Concat(narrowable, fixed)...)
		p.Detectors[name] = setting
	}
}
