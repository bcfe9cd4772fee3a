package checks

import (
	"fmt"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

// DecisionID is a name such as DQ-2026-001. It names one thing for ever.
type DecisionID string

// NewDecisionID returns the id of a repository's nth decision in a year.
func NewDecisionID(year, number int) DecisionID {
	return DecisionID(fmt.Sprintf("DQ-%d-%03d", year, number))
}

// Kind is what a decision is about.
type Kind string

// The kinds.
const (
	KindChange   Kind = "change"   // may these files merge at this commit?
	KindQuestion Kind = "question" // an /ask; its answer approves no code
	KindReview   Kind = "review"   // after the merge; it blocks nothing
)

// Status is where a decision stands.
type Status string

// The statuses.
const (
	StatusDraft       Status = "draft"
	StatusWaiting     Status = "waiting_human"
	StatusApproved    Status = "approved"
	StatusRejected    Status = "rejected"
	StatusSmallerPlan Status = "smaller_plan_requested"
	StatusExpired     Status = "expired"
	StatusSuperseded  Status = "superseded"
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
	CauseSample      Cause = "sample"       // drawn from the unattended merges
	CauseBreakGlass  Cause = "break_glass"  // the review that follows /break-glass
)

// Requirements are the contract's terms for one decision.
type Requirements struct {
	policy.Requirement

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
	Ask *Ask `json:"ask,omitempty"`
	// Owners are the CODEOWNERS line's; empty if it has none.
	Owners []policy.Owner `json:"owners,omitempty"`
	// Files are cut to the first few once the decision is superseded.
	Files        []policy.FileRisk `json:"files,omitempty"`
	FileCount    int               `json:"file_count"`
	Requirements Requirements      `json:"requirements"`
}

// Ending is why a decision was superseded.
type Ending string

// The endings.
const (
	EndedByPush     Ending = "push"
	EndedByRetarget Ending = "retarget"
	EndedByChange   Ending = "change" // of packet, owners, files or contract
	EndedByChecks   Ending = "checks" // it was asked instead of CI, which has passed after all
	EndedByLapse    Ending = "lapse"  // the approval passed approval_valid_for
	EndedByReopen   Ending = "reopen"
	EndedByRestore  Ending = "restore" // the database is older than the thread
)

// Decision is a Need with an id, bound to a commit and a base.
type Decision struct {
	Need
	State

	ID        DecisionID    `json:"id,omitempty"`
	Pull      int           `json:"pull"`
	Head      SHA           `json:"head"`
	Base      string        `json:"base"`
	MergeBase SHA           `json:"merge_base"`
	Packet    policy.Packet `json:"packet,omitzero"`
	// Fingerprint covers everything the id names except the head, so an equal
	// one after a push is the same change.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Riders digests the low files that may merge only beside an approval.
	Riders    string    `json:"riders,omitempty"`
	AskedAt   time.Time `json:"asked_at,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Posted is its first appearance on GitHub; zero until then.
	Posted Post `json:"posted,omitzero"`

	Ended      Ending     `json:"ended,omitempty"`
	ReplacedBy DecisionID `json:"replaced_by,omitempty"`
}

// State is derived anew at every look, and stored only to be shown.
type State struct {
	Status    Status    `json:"status"`
	Approvers Approvers `json:"panel,omitzero"`
	// Approvals are those that count, one for each person.
	Approvals []Answer    `json:"approvals,omitempty"`
	Uncounted []Uncounted `json:"discounted,omitempty"`
	// Block is the rejection or smaller-plan request given with this id.
	Block *Answer `json:"block,omitempty"`
}

// Uncounted is an approval that does not count, and why.
type Uncounted struct {
	By     Person `json:"by"`
	Reason Reason `json:"reason"`
}

// Tier says whose turn it is to answer.
type Tier string

// The tiers, in the order they are tried.
const (
	TierOwners   Tier = "owners"
	TierFallback Tier = "fallback"
	TierAdmins   Tier = "admins"
	TierSelf     Tier = "self" // the repository's only human writer
	TierNobody   Tier = "nobody"
)

// Approvers is who can answer a decision now.
type Approvers struct {
	Tier Tier `json:"tier"`
	// Owners are the users and teams to ask.
	Owners []policy.Owner `json:"owners,omitempty"`
	// Barred are the people who may not approve although they may be among them.
	Barred People `json:"barred,omitempty"`
	// Short is set when they are fewer than the approvals required.
	Short bool `json:"short,omitempty"`
}
