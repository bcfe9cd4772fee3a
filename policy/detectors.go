package policy

import "github.com/approval-gate/approval-gate/policy/pathkind"

// detector is one built-in rule.
type detector struct {
	name RuleName
	// narrowable says whether a contract may exclude paths or switch it off.
	narrowable bool

	detect func(*subject) []Finding
}

// detectors returns the built-in detectors, in the order their findings are listed.
func detectors() []detector {
	return []detector{
		{RuleSecret, true, detectSecrets},
		{RuleDestructive, true, detectDestructiveCommands},
		{RuleGovernance, false, when(High, (*subject).isGovernance)},
		{RuleAgentRules, true, when(High, ofKind(pathkind.AgentRules))},
		{RuleAuth, true, when(High, (*subject).isAuth)},
		{RulePayments, true, when(High, sensitive(pathkind.Payments))},
		{RulePersonalData, true, when(High, sensitive(pathkind.PersonalData))},
		{RuleCI, true, when(High, (*subject).isCI)},
		{RuleDeploy, true, detectDeploy},
		{RuleSchema, true, detectSchema},
		{RuleNetwork, true, detectNetwork},
		{RuleDeletion, true, when(Medium, (*subject).isDeleted)},
		{RuleWeakenedTests, true, detectWeakenedTests},
		{RuleDependencies, true, when(Medium, ofKind(pathkind.Dependencies))},
		{RuleFileMode, true, detectFileMode},
		{RuleBinary, true, when(Medium, (*subject).isOpaqueBinary)},
		{RuleUnscanned, false, when(Medium, (*subject).isUnscanned)},
		{RuleDocs, true, when(Low, (*subject).isDocs)},
		{RuleTests, true, when(Low, (*subject).isGrowingTest)},
	}
}

// when makes a detector that fires on the file as a whole.
func when(risk Risk, holds func(*subject) bool) func(*subject) []Finding {
	return func(s *subject) []Finding {
		if !holds(s) {
			return nil
		}
		return []Finding{{Risk: risk}}
	}
}

func ofKind(kind pathkind.Kind) func(*subject) bool {
	return func(s *subject) bool { return s.kind.Is(kind) }
}

// sensitive is ofKind without the files that only bear a sensitive name.
func sensitive(kind pathkind.Kind) func(*subject) bool {
	return func(s *subject) bool {
		return s.kind.Is(kind) && !s.kind.Is(pathkind.Docs|pathkind.Dependencies|pathkind.Presentation) && !s.isGrowingTest()
	}
}

// NarrowableDetectors returns the names that a contract's detectors key takes.
func NarrowableDetectors() []RuleName {
	var names []RuleName
	for _, d := range detectors() {
		if d.narrowable {
			names = append(names, d.name)
		}
	}
	return names
}
