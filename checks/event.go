package checks

import (
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

// EventKind is what happened.
type EventKind string

// The kinds of ledger entry.
const (
	EventAsked        EventKind = "asked"
	EventApproved     EventKind = "approved"
	EventConfirmed    EventKind = "confirmed"
	EventRejected     EventKind = "rejected"
	EventSmallerPlan  EventKind = "smaller_plan_requested"
	EventWithdrawn    EventKind = "withdrawn"
	EventDiscounted   EventKind = "discounted" // an approval stopped counting
	EventReopened     EventKind = "reopened"
	EventRefused      EventKind = "refused"
	EventExpired      EventKind = "expired"
	EventSuperseded   EventKind = "superseded"
	EventDenied       EventKind = "denied"
	EventAutoApproved EventKind = "auto_approved"
	EventMerged       EventKind = "merged" // green; Outcome says on what ground
	EventBypassed     EventKind = "bypassed"
)

// Event is one thing for the ledger.
type Event struct {
	Kind     EventKind       `json:"kind"`
	Head     SHA             `json:"commit"`
	Actor    Person          `json:"actor,omitzero"` // zero: the App itself
	Decision DecisionID      `json:"decision,omitempty"`
	About    Kind            `json:"about,omitempty"`
	Risk     policy.Risk     `json:"risk,omitempty"`
	Rule     policy.RuleName `json:"rule,omitempty"`
	Cause    Cause           `json:"cause,omitempty"`
	Files    []string        `json:"files,omitempty"`
	// AskedAt is when the decision was opened, for waiting times.
	AskedAt      time.Time `json:"asked_at,omitzero"`
	Source       Source    `json:"source,omitempty"`
	Scope        *Scope    `json:"scope,omitempty"`
	SelfApproved bool      `json:"self_approved,omitempty"`
	Note         string    `json:"note,omitempty"`
	Reason       Reason    `json:"reason,omitempty"`
	Ending       Ending    `json:"ending,omitempty"`
	Outcome      Outcome   `json:"outcome,omitempty"`
}
