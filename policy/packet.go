package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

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
	// Faults has the fields whose section is there, and is no answer.
	Faults map[Field]AnswerFault `json:"-"`
}

// AnswerFault says why what an author wrote for a field does not count.
type AnswerFault struct {
	Field Field           `json:"field"`
	Kind  AnswerFaultKind `json:"kind"`
	// Text is the start of what they wrote, less any secret.
	Text string `json:"text,omitempty"`
}

// AnswerFaultKind is the sort of an AnswerFault.
type AnswerFaultKind string

// The faults.
const (
	AnswerEmpty        AnswerFaultKind = "empty"
	AnswerPlaceholder  AnswerFaultKind = "placeholder" // such as N/A or TODO
	AnswerFromTemplate AnswerFaultKind = "from_template"
	AnswerTooShort     AnswerFaultKind = "too_short"
	AnswerOnlyRisk     AnswerFaultKind = "only_risk" // under a heading for both risk and rollback
	AnswerNoReference  AnswerFaultKind = "no_reference"
)

// FaultsIn returns the faults of those fields that have one.
func (p Packet) FaultsIn(fields []Field) []AnswerFault {
	var faults []AnswerFault
	for _, field := range fields {
		if fault, found := p.Faults[field]; found {
			fault.Field = field
			faults = append(faults, fault)
		}
	}
	return faults
}

// AuthorFields are the fields read from the description, in a fixed order.
func AuthorFields() []Field {
	return []Field{Summary, RiskReason, Alternatives, TestPlan, RollbackPlan, UserVisibleChange, RelatedIssue}
}

// Missing returns the required fields that the author has yet to write.
func (p Packet) Missing(required []Field) []Field {
	var missing []Field
	for _, field := range required {
		suppliedByApp := field == AffectedFiles || field == OwnerReview || field == RiskReason
		if !suppliedByApp && p.Fields[field] == "" && !slices.Contains(missing, field) {
			missing = append(missing, field)
		}
	}
	return missing
}

var (
	tickedBox = lazy.Regexp(`\[[xX ]?\]`)
	// Japanese has no spaces between words, so a line may be wrapped anywhere.
	spaceBesideWide = lazy.Regexp(` ?([\p{Han}\p{Hiragana}\p{Katakana}ー、。]) ?`)
)

// Essence returns what an approval is bound to: the author's text for the
// required fields, whatever its white space and checkbox ticks.
func (p Packet) Essence(required []Field) string {
	var essence strings.Builder
	for _, field := range AuthorFields() {
		if text := p.Fields[field]; text != "" && slices.Contains(required, field) {
			text = tickedBox().ReplaceAllString(strings.Join(strings.Fields(text), " "), "[]")
			fmt.Fprintf(&essence, "%s: %s\n", field, spaceBesideWide().ReplaceAllString(text, "$1"))
		}
	}
	return essence.String()
}
