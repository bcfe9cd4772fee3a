package pr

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
