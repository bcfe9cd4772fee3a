package risk

import (
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// detectors are the built-in rules, in the order their findings are listed.
var detectors = []struct {
	name   policy.RuleName
	detect func(*subject) []policy.Finding
}{
	{policy.RuleSecret, fromScan(policy.RuleSecret)},
	{policy.RuleDestructive, detectDestructiveCommands},
	{policy.RulePossibleSecret, detectPossibleSecrets},
	{policy.RuleProtection, fromScan(policy.RuleProtection)},
	{policy.RuleSupplyChain, fromScan(policy.RuleSupplyChain)},
	{policy.RuleGovernance, when(policy.High, (*subject).isGovernance)},
	{policy.RuleAgentRules, when(policy.High, ofKind(pathkind.AgentRules))},
	{policy.RuleAuth, when(policy.High, (*subject).isAuth)},
	{policy.RulePayments, when(policy.High, (*subject).isPayments)},
	{policy.RulePersonalData, when(policy.High, handles(pathkind.PersonalData))},
	{policy.RuleCI, when(policy.High, (*subject).isCI)},
	{policy.RuleDeploy, detectDeploy},
	{policy.RuleSchema, detectSchema},
	{policy.RuleNetwork, detectNetwork},
	{policy.RuleDeletion, when(policy.Medium, (*subject).isDeleted)},
	{policy.RuleWeakenedTests, detectWeakenedTests},
	{policy.RuleDependencies, when(policy.Medium, ofKind(pathkind.Dependencies))},
	{policy.RuleFileMode, detectFileMode},
	{policy.RuleBinary, when(policy.Medium, (*subject).isOpaqueBinary)},
	{policy.RuleUnscanned, when(policy.Medium, (*subject).isUnscanned)},
	{policy.RuleSensitive, detectSensitive},
	{policy.RuleLicense, detectLicense},
	{policy.RuleDocs, when(policy.Low, (*subject).isDocs)},
	{policy.RuleTests, when(policy.Low, (*subject).isGrowingTest)},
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

// fromScan makes a detector of what the line rules and the search for secrets found under its name.
func fromScan(name policy.RuleName) func(*subject) []policy.Finding {
	return func(s *subject) []policy.Finding { return s.foundAs(name) }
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
	for _, d := range detectors {
		if isNarrowable(d.name) {
			names = append(names, d.name)
		}
	}
	return names
}

// isNarrowable reports whether a contract may exclude paths from a detector, or switch it off.
func isNarrowable(name policy.RuleName) bool {
	return name != policy.RuleGovernance && name != policy.RuleUnscanned
}
