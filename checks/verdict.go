package checks

import (
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/policy"
)

// CheckName is the name of one of the App's check runs.
type CheckName string

// The names. A pull request into another branch gets "approval-gate (BASE)".
const (
	GateCheck    CheckName = "approval-gate"
	PreviewCheck CheckName = "approval-gate preview"
)

// Outcome is the verdict in a word.
type Outcome string

// The outcomes. Only the first three may merge.
const (
	AutoApproved     Outcome = "auto_approved"
	Approved         Outcome = "approved"
	BrokeGlass       Outcome = "break_glass"
	WaitingForChecks Outcome = "waiting_for_checks"
	NeedsApproval    Outcome = "needs_approval"
	Expired          Outcome = "expired"
	SmallerPlanAsked Outcome = "smaller_plan_requested"
	Rejected         Outcome = "rejected"
	InvalidContract  Outcome = "invalid_contract"
	Denied           Outcome = "denied"
)

// Passes reports whether the outcome lets the pull request merge.
func (o Outcome) Passes() bool { return o == AutoApproved || o == Approved || o == BrokeGlass }

// Conclusion is a completed check run's result.
type Conclusion string

// The conclusions. Neutral passes branch protection, so only a preview has it.
const (
	Success        Conclusion = "success"
	ActionRequired Conclusion = "action_required"
	Failure        Conclusion = "failure"
	Neutral        Conclusion = "neutral"
)

// Preview is why the App only says what would happen.
type Preview string

// The reasons for a preview.
const (
	PreviewNoContract Preview = "no_contract"
	PreviewObserve    Preview = "observe"
)

// Hold is why decisions are drafts, with no id and no owner disturbed.
type Hold string

// The holds.
const (
	HoldPacket    Hold = "packet"     // see Verdict.MissingPacket
	HoldDraftPull Hold = "draft_pull" // until it is marked ready for review
	HoldIdle      Hold = "idle"       // until any activity, such as /recheck
)

// File is a changed file with its owners.
type File struct {
	policy.FileRisk

	// Owners are its CODEOWNERS line's, and for a rename its old path's too.
	Owners []policy.Owner
}

// Verdict is the answer for one commit, with its reasons as data.
type Verdict struct {
	Check    CheckName
	Language policy.Language
	Pull     int
	Head     SHA
	Base     string

	Risk    policy.Risk
	Outcome Outcome
	Preview Preview
	// Floor is set when the organization's contract binds as well.
	Floor bool
	// Files have the highest risk first.
	Files []File

	// Decisions are the live ones; while Hold is set, drafts are among them.
	Decisions     []Decision
	Hold          Hold
	MissingPacket []policy.Field
	// Blocks hold for this commit, wherever they were given.
	Blocks []Answer
	// RequiredChecks are those about CI that have not passed yet.
	RequiredChecks []ci.Check
	// BreakGlass is the /break-glass that passes this commit.
	BreakGlass *Answer
	// Fault is set for InvalidContract.
	Fault *ContractFault
}

// Conclusion is what the check run says.
func (v Verdict) Conclusion() Conclusion {
	switch {
	case v.Preview != "":
		return Neutral
	case v.Outcome.Passes():
		return Success
	case v.Outcome == NeedsApproval || v.Outcome == WaitingForChecks:
		return ActionRequired
	default:
		return Failure
	}
}
