package checks

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// keptFiles is how many files a superseded decision keeps. The ledger has them all.
const keptFiles = 20

func (e *evaluation) decision(id DecisionID) *Decision {
	if e.index == nil {
		e.index = map[DecisionID]int{}
	}
	// Decisions are only ever appended.
	for ; e.indexed < len(e.Decisions); e.indexed++ {
		e.index[e.Decisions[e.indexed].ID] = e.indexed
	}
	if at, ok := e.index[id]; ok {
		return &e.Decisions[at]
	}
	return nil
}

// live returns the decisions not superseded. The pointers hold until the next open.
func (e *evaluation) live() []*Decision {
	var live []*Decision
	for i := range e.Decisions {
		if e.Decisions[i].Ended == "" {
			live = append(live, &e.Decisions[i])
		}
	}
	return live
}

// retireOutdated supersedes the decisions that no longer name what is asked.
func (e *evaluation) retireOutdated() {
	planned := make(map[string]int, len(e.plan.fingerprints))
	for i, fingerprint := range e.plan.fingerprints {
		planned[fingerprint] = i
	}
	for _, d := range e.live() {
		at, stillAsked := planned[d.Fingerprint]
		switch {
		case e.restored && d.Kind != KindChange:
			e.askAgain(d.ID, EndedByRestore)
		case e.restored:
			e.end(d, EndedByRestore)
		case d.Kind != KindChange || e.Pull.State != Open:
		case d.Base != e.Pull.Base:
			e.end(d, EndedByRetarget)
		case d.Head != e.Pull.Head:
			e.end(d, EndedByPush)
			e.Memory.Pushed = append(e.Memory.Pushed, d.ID)
		case slices.ContainsFunc(e.answersTo(d.ID), Answer.lifted):
			// It was reopened from another pull request with the same commit.
			e.askAfresh(d.ID)
		case e.Contracts.Fault != nil:
			// The repair may well leave the decision as it was.
		case !stillAsked && d.insteadOfCI() && len(e.plan.needs)+len(e.plan.checks) == 0:
			e.end(d, EndedByChecks)
		case !stillAsked:
			e.end(d, EndedByChange)
		default:
			d.Requirements = e.plan.needs[at].Requirements
		}
	}
}

// retireLapsed supersedes the decisions whose approval has grown too old.
func (e *evaluation) retireLapsed() {
	if !e.gated() {
		return
	}
	for _, d := range e.live() {
		standing := e.standing(d)
		lapsed := slices.ContainsFunc(standing.Uncounted, func(c Uncounted) bool { return c.Reason == ReasonLapsed })
		if lapsed && (standing.Status == StatusWaiting || standing.Status == StatusExpired) {
			e.end(d, EndedByLapse)
		}
	}
}

func (e *evaluation) end(d *Decision, why Ending) {
	d.Ended, d.Status, d.Files = why, StatusSuperseded, d.Files[:min(len(d.Files), keptFiles)]
	e.ended = append(e.ended, d.ID)
	if why == EndedByRestore {
		e.Memory.ReviewsAfter = e.now
	}
	event := d.event(EventSuperseded)
	event.Ending, event.Files = why, nil
	e.log(event)
}

// askAgain supersedes a decision. A change is asked again through the plan; the
// other kinds, which no plan holds, here.
func (e *evaluation) askAgain(id DecisionID, why Ending) {
	d := e.decision(id)
	if d == nil || d.Ended != "" {
		return
	}
	need := d.Need
	e.end(d, why)
	if need.Kind != KindChange {
		next := e.open(need, "").ID
		e.decision(id).ReplacedBy = next
	}
}

// unasked returns the indexes of the planned needs that have no live decision.
func (e *evaluation) unasked() []int {
	asked := map[string]bool{}
	for _, d := range e.live() {
		asked[d.Fingerprint] = true
	}
	var indexes []int
	for i, fingerprint := range e.plan.fingerprints {
		if !asked[fingerprint] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// hold says why the planned needs cannot be put to their owners yet.
func (e *evaluation) hold() Hold {
	switch {
	case len(e.unasked()) == 0:
		return ""
	case e.Pull.Draft:
		return HoldDraftPull
	case len(e.plan.missingPacket(e.Packet)) > 0:
		return HoldPacket
	case e.Idle:
		return HoldIdle
	default:
		return ""
	}
}

// openPlanned gives ids to the needs that have none, unless the commit is already settled.
func (e *evaluation) openPlanned() {
	pushed := e.Memory.Pushed
	e.Memory.Pushed = nil
	if len(e.blocks()) > 0 || e.glass() != nil {
		return
	}
	predecessors := map[string][]DecisionID{}
	for _, id := range pushed {
		if fingerprint := e.decision(id).Fingerprint; !e.restored {
			predecessors[fingerprint] = append(predecessors[fingerprint], id)
		}
	}
	if e.hold() != "" {
		// What stays the same all through the hold can still be carried after it.
		for _, fingerprint := range e.plan.fingerprints {
			e.Memory.Pushed = append(e.Memory.Pushed, predecessors[fingerprint]...)
		}
		return
	}
	// A superseded decision goes on as the one with its rule and its owners, or else its first file.
	type lineage struct {
		rule         policy.RuleName
		owners, file string
	}
	heirs, riders := map[lineage]DecisionID{}, ridersDigest(e.plan.riders)
	for _, i := range e.unasked() {
		d := e.open(e.plan.needs[i], e.plan.fingerprints[i])
		d.Riders, heirs[lineage{rule: d.Rule, owners: ownersKey(d.Owners)}] = riders, d.ID
		for _, file := range d.Files {
			heirs[lineage{rule: d.Rule, file: file.Path}] = d.ID
		}
		e.adopt(d, slices.Concat(e.carriedTo(d, predecessors[d.Fingerprint]), e.standingFor(d)))
	}
	for _, id := range e.ended {
		if old := e.decision(id); old.Kind == KindChange && len(old.Files) > 0 {
			old.ReplacedBy = cmp.Or(heirs[lineage{rule: old.Rule, owners: ownersKey(old.Owners)}], heirs[lineage{rule: old.Rule, file: old.Files[0].Path}])
		}
	}
}

func (e *evaluation) open(need Need, fingerprint string) *Decision {
	e.LastNumber++
	d := Decision{
		Need: need, State: State{Status: StatusWaiting},
		ID:   NewDecisionID(e.now.UTC().Year(), e.LastNumber),
		Pull: e.Pull.Number, Head: e.Pull.Head, Base: e.Pull.Base, MergeBase: e.Diff.MergeBase,
		Fingerprint: fingerprint, AskedAt: e.now, ExpiresAt: e.now.Add(need.Requirements.ExpiresAfter),
	}
	if need.Ask == nil {
		d.Packet = e.Packet
	} else if need.Ask.ExpiresAt.After(e.now) {
		d.ExpiresAt = need.Ask.ExpiresAt
	}
	e.Decisions, e.opened = append(e.Decisions, d), append(e.opened, d.ID)
	e.log(d.event(EventAsked))
	return &e.Decisions[len(e.Decisions)-1]
}

// openReview asks the owners of the whole change to look at it after the fact.
func (e *evaluation) openReview(cause Cause) {
	for _, need := range e.wholeChange(KindReview, cause) {
		e.open(need, "")
	}
}

// wholeChange returns one need for each set of owners of any changed file.
func (e *evaluation) wholeChange(kind Kind, cause Cause) []Need {
	pattern := Need{Kind: kind, Risk: e.plan.risk, Cause: cause, Requirements: e.sideRequirements(e.plan.risk)}
	return e.byOwners(pattern, e.plan.assessed())
}
