package policy

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

const (
	maxRuleNameBytes   = 100
	maxExpressionBytes = 4096
	// maxExpressionSteps bounds what counted repeats may multiply all of a contract's expressions to.
	maxExpressionSteps = 100_000
)

// builtInRulesUpTo returns the built-in rules that can leave a file at or below a risk.
func builtInRulesUpTo(risk Risk) []RuleName {
	byRank := [][]RuleName{
		{RuleDocs, RuleTests, RuleLowPaths},
		{RuleOther, RuleDeletion, RuleWeakenedTests, RuleDependencies, RuleSchema, RuleFileMode, RuleBinary, RuleUnscanned, RuleMediumPaths},
		{RuleAuth, RulePayments, RulePersonalData, RuleCI, RuleDeploy, RuleNetwork, RuleAgentRules, RuleGovernance, RuleHighPaths},
		{RuleSecret, RuleDestructive},
	}
	return slices.Concat(byRank[:risk.Rank()+1]...)
}

func (p *contractParser) readLevels(v value) {
	levels := keyReaders{}
	for _, risk := range []Risk{Low, Medium, High} {
		levels[string(risk)] = func(v value) {
			var level Level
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
func (p *contractParser) addPaths(risk Risk, v value) {
	paths := listOf(v, value.pattern)
	if len(paths) == 0 {
		return
	}
	name := map[Risk]RuleName{Low: RuleLowPaths, Medium: RuleMediumPaths, High: RuleHighPaths}[risk]
	if at := slices.IndexFunc(p.Rules, func(rule Rule) bool { return rule.Name == name }); at >= 0 {
		p.Rules[at].Paths = append(p.Rules[at].Paths, paths...)
		return
	}
	p.Rules = append(p.Rules, Rule{Name: name, Risk: risk, Paths: paths})
}

func (p *contractParser) readRules(v value) {
	taken := map[RuleName]bool{}
	for _, name := range builtInRulesUpTo(Deny) {
		taken[name] = true
	}
	for _, item := range v.items() {
		item.key = "a rule"
		p.Rules = append(p.Rules, p.readRule(item, taken))
	}
}

func (p *contractParser) readRule(item value, taken map[RuleName]bool) Rule {
	var rule Rule
	before := len(*item.problems)
	item.mapping(keyReaders{
		"name":    func(v value) { rule.Name = readRuleName(v, taken) },
		"risk":    func(v value) { rule.Risk = oneOf(v, Low, Medium, High, Deny) },
		"paths":   func(v value) { rule.Paths = filledListOf(v, value.pattern) },
		"exclude": func(v value) { rule.Exclude = listOf(v, value.pattern) },
		"operations": func(v value) {
			rule.Operations = filledListOf(v, func(v value) Operation { return oneOf(v, Create, Modify, Delete) })
		},
		"adds":        func(v value) { rule.Adds = p.readExpression(v) },
		"question":    func(v value) { rule.Question = v.prose() },
		"description": func(v value) { rule.Description = v.prose() },
	}, "name", "risk")
	switch {
	case len(*item.problems) > before:
	case len(rule.Paths)+len(rule.Exclude)+len(rule.Operations) == 0 && rule.Adds == nil:
		item.refuse(fmt.Sprintf("rule %s has no condition", quote(string(rule.Name))),
			`add paths, operations or adds; paths: ["*"] is every file`)
	case rule.Adds != nil && slices.Equal(rule.Operations, []Operation{Delete}):
		item.refuse(fmt.Sprintf("rule %s can never match: a deleted file adds no lines", quote(string(rule.Name))),
			"remove adds, or add create or change to operations")
	}
	return rule
}

func readRuleName(v value, taken map[RuleName]bool) RuleName {
	name := RuleName(v.text())
	switch {
	case len(name) > maxRuleNameBytes || strings.ContainsFunc(string(name), unicode.IsControl):
		v.refuse(fmt.Sprintf("a rule's name is one line of at most %d bytes", maxRuleNameBytes), "move the rest to description")
	case taken[name]:
		v.refuse(fmt.Sprintf("the name %s belongs to a built-in detector or an earlier rule", quote(string(name))),
			"choose another, such as "+quote("our_"+string(name)))
	}
	taken[name] = true
	return name
}

func (p *contractParser) readExpression(v value) *regexp.Regexp {
	text := strings.TrimRight(v.text(), "\n") // a YAML block ends in one, and no line does
	if len(text) > maxExpressionBytes {
		v.refuse(fmt.Sprintf("adds is longer than %d bytes", maxExpressionBytes), "split it over several rules")
		return nil
	}
	if parsed, err := syntax.Parse(text, syntax.Perl); err == nil {
		if p.expressionSteps += steps(parsed); p.expressionSteps > maxExpressionSteps {
			v.refuse("with their repeats written out, the adds expressions are too large", "write + or * in place of large counts such as {500}")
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
		v.refuse("adds is matched against one line, but has several", "join the choices with |")
	case strings.HasPrefix(text, "/") && strings.HasSuffix(text, "/i"):
		v.refuse("adds takes no slashes or flags around it", "start it with (?i) to ignore case")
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
	for _, entry := range v.entries() {
		name, narrowable := RuleName(entry.value.key), NarrowableDetectors()
		if !slices.Contains(narrowable, name) && slices.Contains(builtInRulesUpTo(Deny), name) {
			entry.name.refuse(fmt.Sprintf("%s cannot be narrowed or switched off", name), "remove this entry")
			continue
		}
		oneOf(entry.name, narrowable...)
		var setting DetectorSetting
		if entry.value.isScalar() {
			setting.Off = !entry.value.flag()
		} else {
			entry.value.mapping(keyReaders{"exclude": func(v value) { setting.Exclude = listOf(v, value.pattern) }})
		}
		p.Detectors[name] = setting
	}
}
