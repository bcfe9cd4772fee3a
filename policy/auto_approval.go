package policy

import "slices"

// AutoApproval lets files of one risk merge unattended.
type AutoApproval struct {
	Risk           Risk
	RequiredChecks []CheckName
	// Authors, if any, must have written every commit. They are logins, "@org/team" or Agents.
	Authors []string
	// Rules, if any, must include every rule that gave the file its risk.
	Rules []RuleName
	// Except are rules that the contract reserves for a person by name.
	Except []RuleName
	// Changes are the kinds that pass at any size.
	Changes []ChangeKind
	// MaxLines is how many lines the other medium files may change together. Zero is not given.
	MaxLines int
	// Reviewer makes the entry pass only what a language model has read, and sees no reason to ask about.
	Reviewer bool
}

// IsLimited reports whether the entry has changes or max_lines, and so passes a whole pull request or none of it.
func (a AutoApproval) IsLimited() bool { return len(a.Changes) > 0 || a.MaxLines > 0 }

// Lists reports whether any auto_approve entry has the kind under changes.
func (c *Contract) Lists(kind ChangeKind) bool {
	return slices.ContainsFunc(c.AutoApprove, func(entry AutoApproval) bool { return kind.In(entry.Changes) })
}

// Obstacle says why a file does not merge unattended.
type Obstacle struct {
	Path   string         `json:"path"`
	Reason ObstacleReason `json:"reason"`
	// Rule is set for BecauseRule, BecauseUnlistedRule and BecauseAnySize.
	Rule RuleName `json:"rule,omitempty"`
	// Kind is set for BecauseUnlistedKind, and Concern for BecauseConcern.
	Kind    ChangeKind `json:"kind,omitempty"`
	Concern Concern    `json:"concern,omitempty"`
	// For BecauseOverLimit: the file's lines, those of all the files that count, and max_lines.
	Lines      int `json:"lines,omitempty"`
	TotalLines int `json:"total_lines,omitempty"`
	MaxLines   int `json:"max_lines,omitempty"`
}

// ObstacleReason is the sort of an Obstacle.
type ObstacleReason string

// The reasons.
const (
	BecauseRule         ObstacleReason = "rule"          // no entry can pass what this rule finds
	BecauseUnlistedRule ObstacleReason = "unlisted_rule" // the entry's rules leave it out
	BecauseUnlistedKind ObstacleReason = "unlisted_kind" // the entry's changes leave it out
	BecauseNoKind       ObstacleReason = "no_kind"       // it is of no kind, and the entry has no max_lines
	BecauseConcern      ObstacleReason = "concern"
	BecauseAnySize      ObstacleReason = "any_size" // max_lines does not pass what this rule finds
	BecauseOverLimit    ObstacleReason = "over_limit"
)

// Obstacles returns what keeps the entry from passing some files together, in their order.
// It looks at the files alone, not at authors or CI. A limited entry takes all of a
// pull request's files above low risk.
func (a AutoApproval) Obstacles(files []FileRisk) []Obstacle {
	var obstacles []Obstacle
	total := 0
	for _, file := range files {
		obstacle := a.obstacle(file)
		if obstacle.Reason == BecauseOverLimit {
			total += file.Edit.Lines
		}
		if obstacle.Path = file.Path; obstacle.Reason != "" {
			obstacles = append(obstacles, obstacle)
		}
	}
	if total <= a.MaxLines {
		return slices.DeleteFunc(obstacles, func(obstacle Obstacle) bool { return obstacle.Reason == BecauseOverLimit })
	}
	for i, obstacle := range obstacles {
		if obstacle.Reason == BecauseOverLimit {
			obstacles[i].TotalLines = total
		}
	}
	return obstacles
}

// obstacle judges one file. BecauseOverLimit here means only that its lines count.
func (a AutoApproval) obstacle(file FileRisk) Obstacle {
	unlisted := slices.IndexFunc(file.Edit.Kinds, func(kind ChangeKind) bool { return !kind.In(a.Changes) })
	byKind := len(file.Edit.Kinds) > 0 && unlisted < 0
	if rule := a.ruleAgainst(file, byKind); rule != "" {
		return Obstacle{Reason: BecauseRule, Rule: rule}
	}
	for _, finding := range file.Findings {
		if finding.Risk == file.Risk && len(a.Rules) > 0 && !slices.Contains(a.Rules, finding.Rule) {
			return Obstacle{Reason: BecauseUnlistedRule, Rule: finding.Rule}
		}
	}
	if !a.IsLimited() {
		return Obstacle{}
	}
	for _, finding := range file.Findings {
		if finding.Rule == RuleSchema || finding.Rule == RuleFileMode || finding.Detail == DetailSkippedTest || finding.Detail == DetailUnread {
			return Obstacle{Reason: BecauseAnySize, Rule: finding.Rule}
		}
	}
	onlyByKind := file.firstOf(RuleDependencies, RuleBinary, RuleWeakenedTests)
	switch {
	case byKind:
		return Obstacle{}
	case file.Edit.Concern == ConcernUnreadable && onlyByKind == RuleDependencies && !LockUpkeep.In(a.Changes) && !OwnVersion.In(a.Changes):
		return Obstacle{Reason: BecauseAnySize, Rule: onlyByKind} // nothing failed: the file was not needed
	case file.Edit.Concern != "":
		return Obstacle{Reason: BecauseConcern, Concern: file.Edit.Concern}
	case unlisted >= 0 && (a.MaxLines == 0 || onlyByKind != "" || len(file.Edit.Moves) > 0):
		return Obstacle{Reason: BecauseUnlistedKind, Kind: file.Edit.Kinds[unlisted]}
	case onlyByKind != "":
		return Obstacle{Reason: BecauseAnySize, Rule: onlyByKind}
	case a.MaxLines == 0:
		return Obstacle{Reason: BecauseNoKind}
	}
	return Obstacle{Reason: BecauseOverLimit, Lines: file.Edit.Lines, MaxLines: a.MaxLines}
}

// ruleAgainst returns a rule that keeps a file out of the entry whatever its size, if there is one.
func (a AutoApproval) ruleAgainst(file FileRisk, byKind bool) RuleName {
	never := slices.Concat(a.Except, []RuleName{RuleUnscanned})
	if a.Risk == Medium { // a contract's own low-risk rule may bear one of these names
		never = append(never, RuleSensitive, RuleLicense)
	}
	switch {
	case file.Risk != a.Risk:
		return file.Findings[0].Rule
	case file.Operation == Delete:
		return RuleDeletion
	case !byKind:
		// WithPinsSettled lowers these for the entries that list pin_update, and for no other.
		never = append(never, RuleCI, RuleDeploy)
		if slices.Contains(a.RequiredChecks, NoSecretDetected) {
			never = append(never, RuleBinary)
		}
	}
	return file.firstOf(never...)
}

func (f FileRisk) firstOf(rules ...RuleName) RuleName {
	if at := slices.IndexFunc(rules, f.Has); at >= 0 {
		return rules[at]
	}
	return ""
}

// WithPinsSettled returns a file as it counts once its authors are known. A pin update is
// one only if trusted: the contract lists the kind, and a dependency bot wrote the commits.
// What the ci and deploy detectors found in it is then medium.
func (f FileRisk) WithPinsSettled(trusted bool) FileRisk {
	if !PinUpdate.In(f.Edit.Kinds) {
		return f
	}
	if !trusted {
		f.Edit.Kinds = nil
		if len(f.Edit.Moves) > 0 {
			f.Edit.Concern = ConcernNotFromBot
		}
		return f
	}
	f.Findings = slices.Clone(f.Findings)
	for i, finding := range f.Findings {
		if finding.Risk == High && (finding.Rule == RuleCI || finding.Rule == RuleDeploy) {
			f.Findings[i].Risk = Medium
		}
	}
	slices.SortStableFunc(f.Findings, func(a, b Finding) int { return b.Risk.Rank() - a.Risk.Rank() })
	f.Risk = f.Findings[0].Risk
	return f
}

// ReservedRules returns the rules that named operations under require_human_approval keep for a person.
func (c *Contract) ReservedRules() []RuleName {
	var rules []RuleName
	for _, operation := range c.Operations {
		if operation.Treatment == TreatHuman {
			rules = append(rules, operation.Rules...)
		}
	}
	return rules
}
