package policy

// Field is one part of the packet.
type Field string

// The fields. The App supplies AffectedFiles; the approval is the OwnerReview.
const (
	Summary           Field = "summary"
	AffectedFiles     Field = "affected_files"
	RiskReason        Field = "risk_reason"
	Alternatives      Field = "alternatives"
	TestPlan          Field = "test_plan"
	RollbackPlan      Field = "rollback_plan"
	OwnerReview       Field = "owner_review"
	UserVisibleChange Field = "user_visible_change"
	RelatedIssue      Field = "related_issue"
)

// Packet is what the author tells an owner, read from the description.
type Packet struct {
	// Fields holds only what is really filled in, as written, less any secret.
	Fields map[Field]string `json:"fields,omitempty"`
	// StatedRisk is the level the author claims, if any.
	StatedRisk Risk `json:"stated_risk,omitempty"`
}
