package decision

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Hold is why decisions are drafts, with no id and no owner disturbed.
type Hold string

// The holds.
const (
	HoldPacket    Hold = "packet"     // see Verdict.MissingPacket
	HoldDraftPull Hold = "draft_pull" // until it is marked ready for review
	HoldIdle      Hold = "idle"       // until any activity, such as /recheck
)

// Draft is a need as a decision that has no id yet.
func (c Context) Draft(need plan.Need) Decision {
	return Decision{
		Need: need, State: State{Status: StatusDraft}, Packet: c.Packet,
		Pull: c.Pull.Number, Head: c.Pull.Head, Base: c.Pull.Base, MergeBase: c.MergeBase,
	}
}

// Unasked returns the planned needs that have no live decision.
func (c Context) Unasked(q *Queue) []plan.Planned {
	asked := map[string]bool{}
	for _, d := range q.Live() {
		asked[d.Fingerprint] = true
	}
	return slices.DeleteFunc(slices.Clone(c.Plan.Needs), func(need plan.Planned) bool { return asked[need.Fingerprint] })
}

// Hold says why the planned needs cannot be put to their owners yet.
func (c Context) Hold(q *Queue) Hold {
	switch {
	case len(c.Unasked(q)) == 0:
		return ""
	case c.Pull.Draft:
		return HoldDraftPull
	case len(c.Plan.MissingPacket()) > 0:
		return HoldPacket
	case c.Idle:
		return HoldIdle
	default:
		return ""
	}
}

// OpenPlanned ends the decisions that are outdated or have lapsed. It then gives ids to
// the needs that have none, with the approvals that carry over to them or stand.
func OpenPlanned(c Context, q *Queue) *Queue {
	q = q.Clone()
	supersedeOutdated(c, q)
	supersedeLapsed(c, q)
	pushed := map[string][]pr.DecisionID{}
	for _, id := range q.Pushed {
		if d := q.Find(id); d != nil {
			pushed[d.Fingerprint] = append(pushed[d.Fingerprint], id)
		}
	}
	if c.Plan.OnHold() {
		return q
	}
	if q.Pushed = nil; c.Decided(q) {
		return q
	}
	if c.Hold(q) != "" {
		// What stays the same all through the hold can still be carried after it.
		for _, need := range c.Plan.Needs {
			q.Pushed = append(q.Pushed, pushed[need.Fingerprint]...)
		}
		return q
	}
	answeredAt, reserved := q.lastAnswered(), c.Plan.ReservedDigest()
	successors := map[topic]pr.DecisionID{}
	for _, need := range c.Unasked(q) {
		d := q.Open(c, need.Need)
		d.Fingerprint, d.Reserved = need.Fingerprint, reserved
		for _, t := range d.topics() {
			d.AnsweredAt, successors[t] = cmp.Or(d.AnsweredAt, answeredAt[t]), d.ID
		}
		for _, id := range pushed[d.Fingerprint] {
			for _, a := range q.carried(d, q.Find(id)) {
				q.adopt(c, a, d)
			}
		}
		q.adoptStanding(c, d)
	}
	for _, id := range q.Superseded {
		if old := q.Find(id); old.Kind == plan.KindChange {
			for _, t := range old.topics() {
				old.ReplacedBy = cmp.Or(old.ReplacedBy, successors[t])
			}
		}
	}
	return q
}

// topic is what a superseded decision shares with its successor: the rule and the owners, or else a file.
type topic struct {
	rule         policy.RuleName
	owners, file string
}

func (d *Decision) topics() []topic {
	topics := []topic{{rule: d.Rule, owners: plan.OwnersKey(d.Owners)}}
	for _, file := range d.Files {
		topics = append(topics, topic{rule: d.Rule, file: file.Path})
	}
	return topics
}

// lastAnswered returns, by topic, the commit of the last superseded decision that a person answered.
func (q *Queue) lastAnswered() map[topic]pr.SHA {
	heads := map[topic]pr.SHA{}
	for _, a := range q.Where(func(a Answer) bool { return a.Source == SourceComment || a.Source == SourceReview }) {
		if d := q.Find(a.Decision); d != nil && d.Kind == plan.KindChange && !d.Live() {
			for _, t := range d.topics() {
				heads[t] = a.Head
			}
		}
	}
	return heads
}
