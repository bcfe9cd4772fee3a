// Package policy says what a repository's contract means: approval.yml, the
// risk of each changed file, who owns it, and the packet an owner needs.
//
// It is pure: no network, no database, no clock.
package policy

import "time"

// Contract is an approval.yml with the defaults filled in and named operations
// resolved. It is read-only, and safe to share between goroutines.
type Contract struct {
	Project   string
	Principle string
	About     Level // the free text at the top of the file
	Language  Language
	Mode      Mode
	// Floor makes an organization's contract bind repositories that have their own.
	Floor bool

	Levels    map[Risk]Level
	Rules     []Rule // path lists included, under RuleLowPaths and its siblings
	Detectors map[RuleName]DetectorSetting

	AutoApprove  []AutoApproval
	Checks       map[CheckName][]string // patterns of CI check or status names
	Requirements map[Risk]Requirement   // always has Medium and High

	// DenyDestructive is set by the always_deny names about production.
	DenyDestructive bool
	// Operations are the named operations as written, for people and agents.
	Operations []NamedOperation

	ExpiresAfter      time.Duration
	RemindAfter       time.Duration // zero: never
	EscalateAfter     time.Duration // zero: never
	FallbackIfExpired Fallback
	ApprovalValidFor  time.Duration
	FallbackOwners    []Owner
	DependencyBots    []string
	Branches          []string
	Labels            bool

	CarryOver     bool
	AcceptReviews bool
	StandingMax   time.Duration // zero: standing approvals are off
	Sample        float64       // from 0 to 1
	BreakGlass    []Owner
	Strikes       Strikes
	SlackChannel  string
}

// Language is the language of checks, comments and starter files.
type Language string

// The languages.
const (
	English  Language = "en"
	Japanese Language = "ja"
)

// Mode says whether the contract gates or only previews.
type Mode string

// The modes.
const (
	Enforce Mode = "enforce"
	Observe Mode = "observe"
)

// Level is the free text a contract gives a risk level.
type Level struct {
	Description string
	Examples    []string
}

// CheckName is an entry of required_checks.
type CheckName string

// The checks that the diff itself settles. Any other is about CI.
const (
	NoSecretDetected         CheckName = "no_secret_detected"
	NoProductionConfigChange CheckName = "no_production_config_change"
)

// UnitTestsPass is the one CI check that needs no entry under checks.
const UnitTestsPass CheckName = "unit_tests_pass"

// Requirement is what an approval at one risk level takes.
type Requirement struct {
	Packet         []Field     `json:"packet"`
	Approvals      int         `json:"approvals"`
	Barred         Barred      `json:"barred"`
	RequireNote    bool        `json:"require_note,omitempty"`
	RequiredChecks []CheckName `json:"required_checks,omitempty"`
	Confirm        Confirm     `json:"confirm"`
}

// Barred says who may not approve although they own the files.
type Barred string

// The choices, from loosest to strictest.
const (
	BarNobody       Barred = "nobody"
	BarAuthor       Barred = "author"
	BarContributors Barred = "contributors"
)

// Confirm says where an approval becomes final.
type Confirm string

// The places.
const (
	ConfirmComment Confirm = "comment"
	ConfirmBrowser Confirm = "browser"
)

// Fallback is what an unanswered decision turns into. It is never an approval.
type Fallback string

// The fallbacks.
const (
	FallbackSmallerPlan Fallback = "request_smaller_plan"
	FallbackReject      Fallback = "reject"
)

// Strikes are the counts at which an author loses automatic approval. Zero is off.
type Strikes struct {
	InARow   int
	In30Days int
}

// Treatment is the list a named operation stands in.
type Treatment string

// The lists.
const (
	TreatAuto  Treatment = "auto_approve"
	TreatHuman Treatment = "require_human_approval"
	TreatDeny  Treatment = "always_deny"
)

// NamedOperation is a name such as delete_file, and the detectors behind it.
type NamedOperation struct {
	Name      string
	Treatment Treatment
	// Rules is empty for a name that no diff can prove: it is for the agent.
	Rules []RuleName
}

// BypassBranchProtection is the named operation that the hook enforces.
const BypassBranchProtection = "bypass_branch_protection"

// TreatmentOf returns the list that a named operation stands in, or "" for none.
func (c *Contract) TreatmentOf(name string) Treatment {
	for _, operation := range c.Operations {
		if operation.Name == name {
			return operation.Treatment
		}
	}
	return ""
}

// ContractPaths are where a contract is looked for, in order.
func ContractPaths() []string { return []string{"approval.yml", ".github/approval.yml"} }

// CodeownersPaths are where GitHub looks for CODEOWNERS, in order.
func CodeownersPaths() []string {
	return []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"}
}

// TemplatePaths are where GitHub looks for a pull request template, in the usual spellings.
func TemplatePaths() []string {
	var paths []string
	for _, directory := range []string{".github/", "", "docs/"} {
		paths = append(paths, directory+"pull_request_template.md", directory+"PULL_REQUEST_TEMPLATE.md")
	}
	return paths
}
