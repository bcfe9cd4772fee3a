package decision

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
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
	EventUncounted    EventKind = "discounted" // an approval stopped counting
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
	Head     pr.SHA          `json:"commit"`
	Actor    pr.Person       `json:"actor,omitzero"` // zero: the App itself
	Decision pr.DecisionID   `json:"decision,omitempty"`
	About    plan.Kind       `json:"about,omitempty"`
	Risk     policy.Risk     `json:"risk,omitempty"`
	Rule     policy.RuleName `json:"rule,omitempty"`
	Cause    plan.Cause      `json:"cause,omitempty"`
	Files    []string        `json:"files,omitempty"`
	// AskedAt is when the decision was opened, for waiting times.
	AskedAt      time.Time      `json:"asked_at,omitzero"`
	Source       Source         `json:"source,omitempty"`
	Scope        *Scope         `json:"scope,omitempty"`
	SelfApproved bool           `json:"self_approved,omitempty"`
	Note         string         `json:"note,omitempty"`
	Reason       command.Reason `json:"reason,omitempty"`
	Ending       Ending         `json:"ending,omitempty"`
	Outcome      pr.Outcome     `json:"outcome,omitempty"`
	// Approvers are the people on whose approval a merge was green.
	Approvers pr.People `json:"approvers,omitempty"`
	// Reviewer is set when a language model had read what merged unattended.
	Reviewer Reviewer `json:"reviewer,omitzero"`
}

// Reviewer names a language model, and the digest of the prompt that it was given.
type Reviewer struct {
	Model  string `json:"model"`
	Prompt string `json:"prompt"`
}

// Event returns an event about the decision.
func (d *Decision) Event(kind EventKind) Event {
	return Event{
		Kind: kind, Head: d.Head, Decision: d.ID, About: d.Kind, Risk: d.Risk, Rule: d.Rule, Cause: d.Cause,
		Files: plan.Paths(d.Files), AskedAt: d.AskedAt,
	}
}

// Event returns an event about the whole commit.
func (c Context) Event(kind EventKind) Event {
	event := Event{Kind: kind, Head: c.Pull.Head, Risk: c.Plan.Risk, Files: make([]string, len(c.Plan.Files))}
	for i, file := range c.Plan.Files {
		event.Files[i] = file.Path
	}
	return event
}

// LogAnswer notes an event about an answer.
func (q *Queue) LogAnswer(c Context, kind EventKind, a Answer) {
	var event Event
	if d := q.Find(a.Decision); d != nil {
		event = d.Event(kind)
	} else {
		event = c.Event(kind)
	}
	event.Head, event.Decision, event.Actor, event.Source = a.Head, a.Decision, a.By, a.Source
	event.Scope, event.SelfApproved, event.Note = a.Scope, a.SelfApproved, a.Note
	q.Events = append(q.Events, event)
}
