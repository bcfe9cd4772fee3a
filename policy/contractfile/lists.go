package contractfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	exposeSecretValues = "expose_secret_values"
	maxLines           = 100_000
	maxApprovals       = 10
)

// operationMeaning is what a diff can show of a named operation.
type operationMeaning struct {
	rules []policy.RuleName // none: the name is for the agent
	risk  policy.Risk       // the lowest that those rules give
}

func operationMeanings() map[string]operationMeaning {
	destructive := operationMeaning{[]policy.RuleName{policy.RuleDestructive}, policy.Deny}
	return map[string]operationMeaning{
		"docs_only_change": {[]policy.RuleName{policy.RuleDocs}, policy.Low},
		"add_unit_tests_without_production_code_change": {[]policy.RuleName{policy.RuleTests}, policy.Low},

		"delete_file":                       {[]policy.RuleName{policy.RuleDeletion}, policy.Medium},
		"change_database_schema":            {[]policy.RuleName{policy.RuleSchema}, policy.Medium},
		"modify_auth_or_payment_logic":      {[]policy.RuleName{policy.RuleAuth, policy.RulePayments}, policy.High},
		"add_external_network_access":       {[]policy.RuleName{policy.RuleNetwork}, policy.High},
		"change_ci_cd_or_deployment_config": {[]policy.RuleName{policy.RuleCI, policy.RuleDeploy}, policy.High},

		exposeSecretValues:                           {[]policy.RuleName{policy.RuleSecret}, policy.Deny},
		"run_production_delete":                      destructive,
		"run_production_destructive_command":         destructive,
		"run_destructive_command_against_production": destructive,

		"refactor_private_function_with_tests": {},
		"ask_for_secret_in_chat":               {},
		"ask_user_for_api_key_in_chat":         {},
		"request_api_key_or_password_in_chat":  {},
		policy.BypassBranchProtection:          {},
	}
}

func defaultAutoApproval(risk policy.Risk) policy.AutoApproval {
	return policy.AutoApproval{Risk: risk, RequiredChecks: []policy.CheckName{policy.NoSecretDetected}}
}

func defaultRequirement(packet ...policy.Field) policy.Requirement {
	return policy.Requirement{Packet: packet, Approvals: 1, Barred: policy.BarContributors, Confirm: policy.ConfirmComment}
}

// readLists reads auto_approve, require_human_approval and always_deny.
func (p *contractParser) readLists() {
	always := p.Operations[0] // secrets are denied whether or not the file says so
	p.Operations = nil
	if items, given := p.lists[policy.TreatAuto]; given {
		p.readAutoApprove(items)
	}
	p.readRequirements(p.lists[policy.TreatHuman])
	reserved, forPeople := p.ReservedRules(), p.RulesForPeople()
	for i, entry := range p.AutoApprove {
		unnamed := slices.DeleteFunc(slices.Clone(forPeople), func(rule policy.RuleName) bool { return slices.Contains(entry.Rules, rule) })
		p.AutoApprove[i].Except = append(slices.Clip(reserved), unnamed...)
	}
	for _, item := range p.lists[policy.TreatDeny] {
		if slices.Contains(p.readOperation(item, policy.TreatDeny).rules, policy.RuleDestructive) {
			p.DenyDestructive = true
		}
	}
	if !p.Detectors[policy.RuleSecret].Off && p.TreatmentOf(always.Name) == "" {
		p.Operations = append(p.Operations, always)
	}
}

func (p *contractParser) readAutoApprove(items []value) {
	p.AutoApprove = nil
	named := map[policy.Risk][]policy.RuleName{}
	for _, item := range items {
		if item.isScalar() {
			meaning := p.readOperation(item, policy.TreatAuto)
			named[meaning.risk] = append(named[meaning.risk], meaning.rules...)
		} else {
			p.AutoApprove = append(p.AutoApprove, p.readAutoApproval(item))
		}
	}
	// Whoever lets medium risk through has left low risk out, not forbidden it.
	mentionsLow := len(named[policy.Low]) > 0 || slices.ContainsFunc(p.AutoApprove, func(a policy.AutoApproval) bool { return a.Risk == policy.Low })
	if len(p.AutoApprove) > 0 && !mentionsLow {
		p.AutoApprove = slices.Insert(p.AutoApprove, 0, defaultAutoApproval(policy.Low))
	}
	for _, risk := range []policy.Risk{policy.Low, policy.Medium} {
		approval := defaultAutoApproval(risk)
		if approval.Rules = named[risk]; len(approval.Rules) > 0 {
			p.AutoApprove = append(p.AutoApprove, approval)
		}
	}
}

func (p *contractParser) readAutoApproval(item value) policy.AutoApproval {
	approval := defaultAutoApproval("")
	var rules []value
	var limit value
	item.mapping(keyReaders{
		"risk": func(v value) {
			if risk := policy.Risk(v.node.Value); risk == policy.High || risk == policy.Deny {
				v.refuse(fmt.Sprintf("%s risk cannot be auto-approved", risk), "use low or medium, or narrow the rule that makes these files "+string(risk))
			}
			approval.Risk = oneOf(v, policy.Low, policy.Medium)
		},
		"required_checks": func(v value) { approval.RequiredChecks = p.readRequiredChecks(v) },
		"authors":         func(v value) { approval.Authors = filledListOf(v, value.author) },
		"changes": func(v value) {
			approval.Changes, limit = filledListOf(v, func(v value) policy.ChangeKind { return oneOf(v, policy.ChangeKinds()...) }), v
		},
		"reviewer":  func(v value) { approval.Reviewer = v.flag() },
		"max_lines": func(v value) { approval.MaxLines, limit = v.count(maxLines), v },
		"rules":     func(v value) { rules = filledListOf(v, func(v value) value { return v }) },
	}, "risk")
	if approval.Risk == policy.Low && approval.IsLimited() {
		limit.refuse("changes and max_lines are for medium risk: low-risk files are not counted", "write risk: medium")
	}
	if approval.Risk == "" || len(rules) == 0 {
		return approval
	}
	allowed := slices.DeleteFunc(p.rulesUpTo(approval.Risk), func(name policy.RuleName) bool {
		if own := p.Rule(name); own != nil {
			return own.OnlyRaises()
		}
		return name == policy.RuleDeletion || name == policy.RuleSensitive || name == policy.RuleLicense
	})
	for _, v := range rules {
		if name := policy.RuleName(v.node.Value); !slices.Contains(allowed, name) && !v.full() && slices.Contains(p.rulesUpTo(policy.Deny), name) {
			v.refuse(fmt.Sprintf("%s cannot be auto-approved as %s risk", policy.Quote(string(name)), approval.Risk), "remove it from rules")
		}
		approval.Rules = append(approval.Rules, oneOf(v, allowed...))
	}
	return approval
}

func (p *contractParser) rulesUpTo(risk policy.Risk) []policy.RuleName {
	names := builtInRulesUpTo(risk)
	for _, rule := range p.Rules {
		if rule.Risk.Rank() <= risk.Rank() {
			names = append(names, rule.Name)
		}
	}
	return names
}

func (p *contractParser) readRequirements(items []value) {
	seen := map[policy.Risk]bool{}
	for _, item := range items {
		if item.isScalar() {
			p.readOperation(item, policy.TreatHuman)
			continue
		}
		risk, requirement := p.readRequirement(item)
		if risk != "" && seen[risk] {
			item.refuse(fmt.Sprintf("%s risk has two entries", risk), "merge them into one")
		}
		seen[risk], p.Requirements[risk] = true, requirement
	}
}

func (p *contractParser) readRequirement(item value) (policy.Risk, policy.Requirement) {
	var risk policy.Risk
	requirement, hasPacket := defaultRequirement(), false
	item.mapping(keyReaders{
		"risk": func(v value) {
			if policy.Risk(v.node.Value) == policy.Low {
				v.refuse("low risk has no requirements of its own", "to have a person approve every change, write auto_approve: []")
			}
			risk = oneOf(v, policy.Medium, policy.High)
		},
		"required_packet": func(v value) { requirement.Packet, hasPacket = listOf(v, readPacketField), !isNull(v.node) },
		"approvals":       func(v value) { requirement.Approvals = v.count(maxApprovals) },
		"barred": func(v value) {
			requirement.Barred = oneOf(v, policy.BarContributors, policy.BarAuthor, policy.BarNobody)
		},
		"require_note":    func(v value) { requirement.RequireNote = v.flag() },
		"required_checks": func(v value) { requirement.RequiredChecks = p.readRequiredChecks(v) },
		"confirm":         func(v value) { requirement.Confirm = oneOf(v, policy.ConfirmComment, policy.ConfirmBrowser) },
	}, "risk")
	if !hasPacket {
		requirement.Packet = p.Requirements[risk].Packet
	}
	return risk, requirement
}

func readPacketField(v value) policy.Field {
	return oneOf(v, policy.Summary, policy.AffectedFiles, policy.RiskReason, policy.Alternatives, policy.TestPlan, policy.RollbackPlan, policy.OwnerReview, policy.UserVisibleChange, policy.RelatedIssue)
}

func (p *contractParser) readRequiredChecks(v value) []policy.CheckName {
	builtIn := []policy.CheckName{policy.UnitTestsPass, policy.NoSecretDetected, policy.NoProductionConfigChange}
	return listOf(v, func(v value) policy.CheckName {
		name := policy.CheckName(v.text())
		if _, mapped := p.Checks[name]; !mapped && !slices.Contains(builtIn, name) && !v.full() {
			v.refuse(fmt.Sprintf("unknown check %s", policy.Quote(string(name))),
				"map it to CI names under checks, or "+suggest(string(name), slices.Concat(builtIn, slices.Sorted(maps.Keys(p.Checks)))))
		}
		return name
	})
}

// readOperation records a named operation, unless its list cannot do what it says.
func (p *contractParser) readOperation(v value, list policy.Treatment) operationMeaning {
	if list != policy.TreatDeny && slices.Contains([]policy.Risk{policy.Low, policy.Medium, policy.High}, policy.Risk(v.node.Value)) {
		v.refuse(fmt.Sprintf("%s is a level, not an operation", v.node.Value), fmt.Sprintf("write {risk: %s}", v.node.Value))
	}
	meanings := operationMeanings()
	name := oneOf(v, slices.Sorted(maps.Keys(meanings))...)
	meaning := meanings[name]
	switch earlier := p.TreatmentOf(name); {
	case name == "":
	case earlier == list:
		return operationMeaning{}
	case earlier != "":
		v.refuse(fmt.Sprintf("%s is also under %s", name, earlier), "keep it in one list")
	case len(meaning.rules) == 0:
	case meaning.risk == policy.Deny && list != policy.TreatDeny:
		v.refuse(name+" cannot be approved", "move it to always_deny")
	case meaning.risk != policy.Deny && list == policy.TreatDeny:
		v.refuse(name+" cannot be denied by name", "move it to require_human_approval, or write a rule with risk: deny")
	case list == policy.TreatAuto && (meaning.risk == policy.High || meaning.rules[0] == policy.RuleDeletion):
		v.refuse(name+" cannot be auto-approved", "move it to require_human_approval")
	case slices.ContainsFunc(meaning.rules, func(rule policy.RuleName) bool { return p.Detectors[rule].Off }):
		v.refuse(name+" relies on a detector that is switched off", "remove the name, or the false under detectors")
	}
	p.Operations = append(p.Operations, policy.NamedOperation{Name: name, Treatment: list, Rules: meaning.rules})
	return meaning
}
