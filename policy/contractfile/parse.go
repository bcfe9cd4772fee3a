// Package contractfile reads approval.yml.
package contractfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	maxStrikes = 1000
	day        = 24 * time.Hour
)

// Default returns the contract that `version: 1` alone stands for.
func Default() *policy.Contract {
	return &policy.Contract{
		Language:    policy.English,
		Mode:        policy.Enforce,
		Levels:      map[policy.Risk]policy.Level{},
		Detectors:   map[policy.RuleName]policy.DetectorSetting{},
		Checks:      map[policy.CheckName][]string{},
		AutoApprove: []policy.AutoApproval{defaultAutoApproval(policy.Low)},
		Requirements: map[policy.Risk]policy.Requirement{
			policy.Medium: defaultRequirement(policy.Summary, policy.AffectedFiles, policy.TestPlan, policy.RollbackPlan),
			policy.High:   defaultRequirement(policy.Summary, policy.AffectedFiles, policy.RiskReason, policy.Alternatives, policy.TestPlan, policy.RollbackPlan, policy.OwnerReview),
		},
		Operations:        []policy.NamedOperation{{Name: exposeSecretValues, Treatment: policy.TreatDeny, Rules: []policy.RuleName{policy.RuleSecret}}},
		ExpiresAfter:      7 * day,
		FallbackIfExpired: policy.FallbackSmallerPlan,
		ApprovalValidFor:  14 * day,
		DependencyBots:    []string{"dependabot[bot]", "renovate[bot]"},
	}
}

// Parse reads an approval.yml. It returns either the contract or the
// mistakes in it, in the order of the file.
func Parse(text []byte) (*policy.Contract, []policy.Problem) {
	root, problem := parseYAML(text)
	if problem == nil {
		problem = cmp.Or(checkExpansion(root), foreignProblem(root))
	}
	if problem != nil {
		return nil, []policy.Problem{*problem}
	}
	var problems []policy.Problem
	parser := contractParser{Contract: Default(), lists: map[policy.Treatment][]value{}}
	value{root, "the contract", &problems}.mapping(parser.keys())
	parser.readLists()
	parser.checkTimers()
	if len(problems) > 0 {
		slices.SortStableFunc(problems, func(a, b policy.Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
		return nil, problems
	}
	return parser.Contract, nil
}

// contractParser overwrites a default contract with what a file says.
type contractParser struct {
	*policy.Contract
	// lists are read last, because they refer to rules, checks and detectors.
	lists map[policy.Treatment][]value
	// timers are checked last, against expires_after.
	timers          []value
	expressionSteps int
}

func (p *contractParser) keys() keyReaders {
	keys := keyReaders{
		"version":     readVersion,
		"project":     func(v value) { p.Project = v.prose() },
		"principle":   func(v value) { p.Principle = v.prose() },
		"description": func(v value) { p.About.Description = v.prose() },
		"examples":    func(v value) { p.About.Examples = listOf(v, value.text) },
		"language":    func(v value) { p.Language = oneOf(v, policy.English, policy.Japanese) },
		"mode":        func(v value) { p.Mode = oneOf(v, policy.Enforce, policy.Observe) },
		"floor":       func(v value) { p.Floor = v.flag() },

		"risk_levels":     p.readLevels,
		"high_risk_files": func(v value) { p.addPaths(policy.High, v) },
		"rules":           p.readRules,
		"detectors":       p.readDetectors,
		"checks":          p.readChecks,
		"approval_policy": func(v value) { v.mapping(p.listKeys()) },

		"expires_after":       func(v value) { p.ExpiresAfter = v.duration() },
		"remind_after":        func(v value) { p.RemindAfter, p.timers = v.duration(), append(p.timers, v) },
		"escalate_after":      func(v value) { p.EscalateAfter, p.timers = v.duration(), append(p.timers, v) },
		"fallback_if_expired": func(v value) { p.FallbackIfExpired = oneOf(v, policy.FallbackSmallerPlan, policy.FallbackReject) },
		"approval_valid_for":  func(v value) { p.ApprovalValidFor = v.duration() },
		"fallback_owners":     func(v value) { p.FallbackOwners = listOf(v, value.owner) },
		"dependency_bots":     func(v value) { p.DependencyBots = listOf(v, value.login) },
		"branches":            func(v value) { p.Branches = listOf(v, value.branchPattern) },
		"labels":              func(v value) { p.Labels = v.flag() },

		"carry_over":     func(v value) { p.CarryOver = v.flag() },
		"accept_reviews": func(v value) { p.AcceptReviews = v.flag() },
		"sample":         func(v value) { p.Sample = readShare(v) },
		"break_glass":    func(v value) { p.BreakGlass = listOf(v, value.owner) },
		"standing_approvals": func(v value) {
			v.mapping(keyReaders{"max": func(v value) { p.StandingMax = v.duration() }}, "max")
		},
		"strikes": func(v value) {
			v.mapping(keyReaders{
				"in_a_row":   func(v value) { p.Strikes.InARow = v.count(maxStrikes) },
				"in_30_days": func(v value) { p.Strikes.In30Days = v.count(maxStrikes) },
			})
		},
		"slack": func(v value) {
			v.mapping(keyReaders{"channel": func(v value) { p.SlackChannel = v.text() }}, "channel")
		},
	}
	maps.Copy(keys, p.listKeys())
	return keys
}

// listKeys are the three lists, which may stand at the top or under approval_policy.
func (p *contractParser) listKeys() keyReaders {
	keys := keyReaders{}
	for _, list := range []policy.Treatment{policy.TreatAuto, policy.TreatHuman, policy.TreatDeny} {
		keys[string(list)] = func(v value) { p.lists[list] = append(p.lists[list], v.items()...) }
	}
	return keys
}

func readVersion(v value) {
	if !v.isScalar() || v.node.Value != "1" {
		v.refuseType("1", "write version: 1, or upgrade approval-gate")
	}
}

func readShare(v value) float64 {
	number, isPercent := strings.CutSuffix(v.text(), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if inRange := percent >= 0 && percent <= 100; !isPercent || err != nil || !inRange {
		v.refuseType("a share from 0% to 100%", "write, for example, sample: 10%")
	}
	return percent / 100
}

func (p *contractParser) readChecks(v value) {
	for _, entry := range v.entries() {
		name := policy.CheckName(entry.name.text())
		if name == policy.NoSecretDetected || name == policy.NoProductionConfigChange {
			entry.name.refuse(fmt.Sprintf("%s is settled by the diff, not by CI", name), "give this check another name")
		}
		p.Checks[name] = filledListOf(entry.value, value.namePattern)
	}
}

// checkTimers refuses a reminder or an escalation that would come after the decision has expired.
func (p *contractParser) checkTimers() {
	for _, v := range p.timers {
		if v.duration() >= p.ExpiresAfter && p.ExpiresAfter > 0 {
			v.refuse(fmt.Sprintf("%s must be shorter than expires_after, which is %s", v.key, policy.FormatDuration(p.ExpiresAfter)),
				"shorten it, or lengthen expires_after")
		}
	}
}
