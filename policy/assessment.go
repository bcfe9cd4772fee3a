package policy

import "slices"

// Risk is how much harm a change could do.
type Risk string

// The risk levels, from least to most.
const (
	Low    Risk = "low"
	Medium Risk = "medium"
	High   Risk = "high"
	Deny   Risk = "deny"
)

// Rank orders the levels. The zero Risk ranks below Low.
func (r Risk) Rank() int { return slices.Index([]Risk{Low, Medium, High, Deny}, r) }

// Max returns the higher of two levels.
func (r Risk) Max(other Risk) Risk {
	if other.Rank() > r.Rank() {
		return other
	}
	return r
}

// RuleName names a built-in detector or one of the contract's rules.
type RuleName string

// The built-in detectors, and the names of the contract's path lists.
const (
	RuleDocs           RuleName = "docs"
	RuleTests          RuleName = "tests"
	RuleOther          RuleName = "other" // a file that nothing matches
	RuleDeletion       RuleName = "deletion"
	RuleWeakenedTests  RuleName = "weakened_tests"
	RuleDependencies   RuleName = "dependencies"
	RuleSchema         RuleName = "schema"
	RuleFileMode       RuleName = "file_mode" // symlink, submodule or mode change
	RuleBinary         RuleName = "binary"
	RuleUnscanned      RuleName = "unscanned"
	RuleAuth           RuleName = "auth"
	RulePayments       RuleName = "payments"
	RulePersonalData   RuleName = "personal_data"
	RuleCI             RuleName = "ci"
	RuleDeploy         RuleName = "deploy"
	RuleNetwork        RuleName = "network"
	RuleAgentRules     RuleName = "agent_rules"
	RuleGovernance     RuleName = "governance"
	RuleSecret         RuleName = "secret"
	RuleDestructive    RuleName = "destructive_command"
	RuleProtection     RuleName = "protection"
	RuleSupplyChain    RuleName = "supply_chain"
	RuleSensitive      RuleName = "sensitive"
	RuleLicense        RuleName = "license"
	RulePossibleSecret RuleName = "possible_secret"
	RuleLowPaths       RuleName = "low_risk_files"
	RuleMediumPaths    RuleName = "medium_risk_files"
	RuleHighPaths      RuleName = "high_risk_files"
)

// Detail refines a finding, where its rule alone does not say enough.
type Detail string

// The details.
const (
	DetailMissingWhere  Detail = "missing_where"
	DetailAllowedSecret Detail = "allowed_secret" // marked gitleaks:allow
	DetailSkippedTest   Detail = "skipped_test"
	DetailSymlink       Detail = "symlink"
	DetailSubmodule     Detail = "submodule"
	DetailUnread        Detail = "unread" // the rule may match text that could not be read
	DetailLongLine      Detail = "long_line"
	DetailGuardFile     Detail = "guard_file"

	// With these, a condition on the pull request held. The Subject is the label, the base or the count of lines.
	DetailLabel  Detail = "label"
	DetailTitle  Detail = "title"
	DetailBase   Detail = "base"
	DetailAuthor Detail = "author"
	DetailSize   Detail = "size"

	// With these, the finding's Subject is a topic, such as access_check.
	DetailRemoved   Detail = "removed"
	DetailWeakened  Detail = "weakened"
	DetailAdded     Detail = "added"
	DetailRewritten Detail = "rewritten" // or moved
	DetailChanged   Detail = "changed"   // a line about the topic
)

// Finding is one rule firing on one file.
type Finding struct {
	Rule   RuleName `json:"rule"`
	Risk   Risk     `json:"risk"`
	Detail Detail   `json:"remark,omitempty"`
	// Line is in the new file: for a removed line, where it was. It is zero when the whole file is the cause.
	Line int `json:"line,omitempty"`
	// OldLine is a removed line's number in the old file.
	OldLine int `json:"old_line,omitempty"`
	// Excerpt is the line or the whole SQL statement. It never holds a secret.
	Excerpt string `json:"excerpt,omitempty"`
	// Subject is what was found: a host, the kind of secret, or a topic.
	Subject string `json:"subject,omitempty"`
	// More counts the rule's findings on this file that were left out. It is on the first, which outlives any later cut.
	More int `json:"more,omitempty"`
}

// FileRisk is a file with the verdict on it. It is safe to store and to show.
type FileRisk struct {
	FileChange
	Risk Risk `json:"risk"`
	// Findings is never empty, and has the highest risk first.
	Findings []Finding `json:"findings"`
	Edit     Edit      `json:"edit,omitzero"`
	// Conditional findings count only while their rule's conditions on the pull request hold.
	Conditional []Finding `json:"conditional,omitempty"`
	// Shown are its first changed lines, with secrets masked. Only the files that matter most have them.
	Shown []Hunk `json:"shown,omitempty"`
}

// ShownLines counts the changed lines in Shown.
func (f FileRisk) ShownLines() int {
	lines := 0
	for _, hunk := range f.Shown {
		lines += hunk.Changed()
	}
	return lines
}

// Rules returns the rules that fired, each once, highest risk first.
func (f FileRisk) Rules() []RuleName {
	rules := make([]RuleName, 0, len(f.Findings))
	for _, finding := range f.Findings {
		if !slices.Contains(rules, finding.Rule) {
			rules = append(rules, finding.Rule)
		}
	}
	return rules
}

// Has reports whether the rule fired on the file.
func (f FileRisk) Has(rule RuleName) bool {
	return slices.ContainsFunc(f.Findings, func(finding Finding) bool { return finding.Rule == rule })
}

// IsAboutPull reports whether the finding rests on a condition on the pull request.
func (f Finding) IsAboutPull() bool {
	return f.IsAboutLabelOrTitle() || f.Detail == DetailBase || f.Detail == DetailAuthor || f.Detail == DetailSize
}

// IsAboutLabelOrTitle reports whether an edit on GitHub, with no push, ends the finding.
func (f Finding) IsAboutLabelOrTitle() bool {
	return f.Detail == DetailLabel || f.Detail == DetailTitle
}
