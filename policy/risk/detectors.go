package risk

import (
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// detector is one built-in rule.
type detector struct {
	name policy.RuleName
	// narrowable says whether a contract may exclude paths or switch it off.
	narrowable bool

	detect func(*subject) []policy.Finding
}

// detectors returns the built-in detectors, in the order their findings are listed.
func detectors() []detector {
	return []detector{
		{policy.RuleSecret, true, detectSecrets},
		{policy.RuleDestructive, true, detectDestructiveCommands},
		{policy.RulePossibleSecret, true, detectPossibleSecrets},
		{policy.RuleProtection, true, fromLines(policy.RuleProtection)},
		{policy.RuleSupplyChain, true, fromLines(policy.RuleSupplyChain)},
		{policy.RuleGovernance, false, when(policy.High, (*subject).isGovernance)},
		{policy.RuleAgentRules, true, when(policy.High, ofKind(pathkind.AgentRules))},
		{policy.RuleAuth, true, when(policy.High, (*subject).isAuth)},
		{policy.RulePayments, true, when(policy.High, (*subject).isPayments)},
		{policy.RulePersonalData, true, when(policy.High, handles(pathkind.PersonalData))},
		{policy.RuleCI, true, when(policy.High, (*subject).isCI)},
		{policy.RuleDeploy, true, detectDeploy},
		{policy.RuleSchema, true, detectSchema},
		{policy.RuleNetwork, true, detectNetwork},
		{policy.RuleDeletion, true, when(policy.Medium, (*subject).isDeleted)},
		{policy.RuleWeakenedTests, true, detectWeakenedTests},
		{policy.RuleDependencies, true, when(policy.Medium, ofKind(pathkind.Dependencies))},
		{policy.RuleFileMode, true, detectFileMode},
		{policy.RuleBinary, true, when(policy.Medium, (*subject).isOpaqueBinary)},
		{policy.RuleUnscanned, false, when(policy.Medium, (*subject).isUnscanned)},
		{policy.RuleSensitive, true, detectSensitive},
		{policy.RuleLicense, true, detectLicense},
		{policy.RuleDocs, true, when(policy.Low, (*subject).isDocs)},
		{policy.RuleTests, true, when(policy.Low, (*subject).isGrowingTest)},
	}
}

// when makes a detector that fires on the file as a whole.
func when(risk policy.Risk, holds func(*subject) bool) func(*subject) []policy.Finding {
	return func(s *subject) []policy.Finding {
		if !holds(s) {
			return nil
		}
		return []policy.Finding{{Risk: risk}}
	}
}

func ofKind(kind pathkind.Kind) func(*subject) bool {
	return func(s *subject) bool { return s.kind.Is(kind) }
}

// handles is ofKind without the files that only bear the name.
func handles(kind pathkind.Kind) func(*subject) bool {
	return func(s *subject) bool {
		return s.kind.Is(kind) && !s.kind.Is(pathkind.Docs|pathkind.License|pathkind.Dependencies|pathkind.Presentation) && !s.isGrowingTest()
	}
}

// NarrowableDetectors returns the names that a contract's detectors key takes.
func NarrowableDetectors() []policy.RuleName {
	var names []policy.RuleName
	for _, d := range detectors() {
		if d.narrowable {
			names = append(names, d.name)
		}
	}
	return names
}
