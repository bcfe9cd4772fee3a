package plan

import (
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/policy"
)

// Kind is what a decision is about.
type Kind string

// The kinds.
const (
	KindChange   Kind = "change"   // may these files merge at this commit?
	KindQuestion Kind = "question" // an /ask; its answer approves no code
	KindReview   Kind = "review"   // after the merge; it blocks nothing
)

// Cause is why a person is asked, where the files' risk is not the reason.
type Cause string

// The causes.
const (
	CauseStatedRisk  Cause = "stated_risk"  // the description claims a higher risk
	CauseIncomplete  Cause = "incomplete"   // GitHub cannot list every file
	CauseChecksAsked Cause = "checks_asked" // /reopen while CI had not passed
	CauseNoChecks    Cause = "no_checks"    // no CI reported in ten minutes
	CauseNoTests     Cause = "no_tests"     // CI finished, and nothing shows that tests ran
	CauseSlowChecks  Cause = "slow_checks"  // CI did not finish in two hours
	CauseStrikes     Cause = "strikes"      // the author lost automatic approval
	CauseAskRefused  Cause = "ask_refused"  // an owner said no to an /ask
	CauseObjected    Cause = "objected"     // an owner objected to this pull request before
	CauseSample      Cause = "sample"       // drawn from the unattended merges
	CauseBreakGlass  Cause = "break_glass"  // the review that follows /break-glass
)

// Requirements are the contract's conditions for one decision.
type Requirements struct {
	policy.Requirement

	// Quorums are the approvers who must approve as well as the code owners.
	Quorums []policy.Quorum `json:"quorums,omitempty"`

	RemindAfter       time.Duration   `json:"remind_after,omitempty"`
	EscalateAfter     time.Duration   `json:"escalate_after,omitempty"`
	FallbackOwners    []policy.Owner  `json:"fallback_owners,omitempty"`
	ExpiresAfter      time.Duration   `json:"expires_after"`
	FallbackIfExpired policy.Fallback `json:"fallback_if_expired"`
	ValidFor          time.Duration   `json:"valid_for"`
	CarryOver         bool            `json:"carry_over,omitempty"`
	AcceptReviews     bool            `json:"accept_reviews,omitempty"`
	StandingMax       time.Duration   `json:"standing_max,omitempty"`
}

// Need is one question for one set of owners, before it has an id.
type Need struct {
	Kind Kind        `json:"kind"`
	Risk policy.Risk `json:"risk"`
	// Rule is the high-risk rule asked about; empty when the files go together.
	Rule  policy.RuleName `json:"rule,omitempty"`
	Cause Cause           `json:"cause,omitempty"`
	// Question is the contract's own wording for the rule, if it has one.
	Question string `json:"question,omitempty"`
	// Ask is set for KindQuestion.
	Ask *command.Ask `json:"ask,omitempty"`
	// Owners are the CODEOWNERS line's; empty if it has none.
	Owners []policy.Owner `json:"owners,omitempty"`
	// Escalated is set once its decision has waited so long that the fallback owners may answer too.
	Escalated bool `json:"escalated,omitempty"`
	// Files are cut to the first few once the decision is superseded.
	Files        []policy.FileRisk `json:"files,omitempty"`
	FileCount    int               `json:"file_count"`
	Requirements Requirements      `json:"requirements"`
	// Obstacles are the first few reasons why auto_approve does not pass the files. They are not in the fingerprint.
	Obstacles []policy.Obstacle `json:"obstacles,omitempty"`
	// Reviewer is the answer, or the lack of one, that led to the question. It is not in the fingerprint.
	Reviewer opinion.Answer `json:"reviewer,omitzero"`
}

// InsteadOfCI reports whether an owner is asked only because CI has not passed.
func (n Need) InsteadOfCI() bool {
	return slices.Contains([]Cause{CauseChecksAsked, CauseNoChecks, CauseNoTests, CauseSlowChecks}, n.Cause)
}

// askedFirst returns the owners, or for files that have none the fallback owners.
func (n Need) askedFirst() []policy.Owner {
	if len(n.Owners) == 0 {
		return n.Requirements.FallbackOwners
	}
	return n.Owners
}

// OwnersKey is the same for the same owners in any order and case.
func OwnersKey(owners []policy.Owner) string {
	keys := make([]string, len(owners))
	for i, owner := range owners {
		keys[i] = string(owner.Key())
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), " ")
}

// Paths returns the path of each file.
func Paths(files []policy.FileRisk) []string {
	list := make([]string, len(files))
	for i, file := range files {
		list[i] = file.Path
	}
	return list
}
