package checks

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk"
)

// maxQuestions bounds the /ask decisions of one pull request.
const maxQuestions = 100

// reopen asks again under new ids. With none named it takes what is stuck:
// blocks and expiries, else CI that has not passed, else whatever waits.
func (e *evaluation) reopen(r Submission, c Command) []Refusal {
	ids := c.IDs
	if len(ids) == 0 {
		for _, block := range e.blocks() {
			ids = union(ids, []DecisionID{block.Decision})
		}
		ids = union(ids, e.withStatus(StatusExpired))
	}
	if len(ids) == 0 && slices.ContainsFunc(e.plan.checks, func(check ci.Check) bool { return check.Escapable }) {
		return []Refusal{e.askInsteadOfCI(r)}
	}
	if len(ids) == 0 {
		ids = e.withStatus(StatusWaiting)
	}
	if len(ids) == 0 {
		return []Refusal{{Reason: ReasonNothingToReopen}}
	}
	outcomes := make([]Refusal, len(ids))
	for i, id := range ids {
		outcomes[i] = e.reopenOne(r, id)
		outcomes[i].ID = id
	}
	return outcomes
}

func (e *evaluation) withStatus(status Status) []DecisionID {
	var ids []DecisionID
	for _, d := range e.live() {
		if e.answerable(d) && e.standing(d).Status == status {
			ids = append(ids, d.ID)
		}
	}
	return ids
}

func (e *evaluation) reopenOne(r Submission, id DecisionID) Refusal {
	d := e.decision(id)
	blocks := slices.DeleteFunc(e.answersTo(id), func(a Answer) bool {
		return !a.Blocks() || (a.Head != e.Pull.Head && d != nil && d.Kind == KindChange)
	})
	switch {
	case len(blocks) > 0:
		if refusal := e.lift(r, blocks); refusal.Reason != "" {
			return refusal
		}
	case d == nil:
		return Refusal{Reason: ReasonUnknownID}
	case d.Ended != "":
		return Refusal{Reason: ReasonSuperseded}
	case !e.answerable(d):
		return Refusal{Reason: ReasonClosed}
	case !r.Author.Is(e.Pull.Author) && e.disowned(r.Author, d.Need) != "":
		return Refusal{Reason: ReasonNotInvolved, Owners: e.panel(d.Need).Owners}
	case r.At.Before(d.Posted.At):
		return Refusal{Reason: ReasonTooEarly}
	}
	e.log(Event{Kind: EventReopened, Head: e.Pull.Head, Actor: r.Author, Decision: id})
	question := d != nil && d.Kind == KindQuestion
	e.askAfresh(id)
	if question {
		e.replan()
	}
	return Refusal{}
}

// askAfresh sees to it that a reopened change takes a new answer from a person.
func (e *evaluation) askAfresh(id DecisionID) {
	d := e.decision(id)
	if d == nil || d.Kind == KindChange {
		e.Memory.ReviewsAfter, e.Memory.Reopened, e.Memory.Pushed = e.now, e.Pull.Head, nil
	}
	if d != nil && d.Ended == "" {
		e.askAgain(id, EndedByReopen)
		return
	}
	// The block was given with an older id, or elsewhere, so it stood over them all.
	for _, live := range e.live() {
		if live.Kind == KindChange && e.answerable(live) {
			e.end(live, EndedByReopen)
		}
	}
}

// lift withdraws the blocks that the person made, or as an admin all of them,
// and refuses if any is left.
func (e *evaluation) lift(r Submission, blocks []Answer) Refusal {
	var left People
	for _, block := range blocks {
		switch {
		case e.unless(block.By.Is(r.Author) || e.access(r.Author) == Admin, r.Author, ReasonNotBlocker) != "":
			left = left.With(block.By)
		case r.ViaApp:
			return Refusal{Reason: ReasonViaApp}
		case !precedes(block.At, block.Comment, r.At, r.Ref):
			return Refusal{Reason: ReasonTooEarly}
		default:
			e.answer(block.Key).Withdrawn = true
			lifted := block
			lifted.By, lifted.Note = r.Author, ""
			e.logAnswer(EventWithdrawn, lifted)
		}
	}
	if len(left) > 0 {
		return Refusal{Reason: ReasonNotBlocker, Owners: handles(left)}
	}
	return Refusal{}
}

func (e *evaluation) askInsteadOfCI(r Submission) Refusal {
	owns := func(need Need) bool { return e.disowned(r.Author, need) == "" }
	if !r.Author.Is(e.Pull.Author) && !slices.ContainsFunc(e.wholeChange(KindChange, CauseChecksAsked), owns) {
		return Refusal{Reason: ReasonNotInvolved}
	}
	e.Memory.ChecksAsked = CauseChecksAsked
	e.log(Event{Kind: EventReopened, Head: e.Pull.Head, Actor: r.Author, Cause: CauseChecksAsked})
	e.replan()
	return Refusal{}
}

// replan follows a command that has changed what must be asked.
func (e *evaluation) replan() {
	e.makePlan()
	e.retireOutdated()
}

// askQuestion puts an /ask to the owners of the files it names.
func (e *evaluation) askQuestion(r Submission, c Command) Refusal {
	faults := slices.Concat(c.AskFaults, c.Ask.Faults(r.At))
	asked := 0
	for _, d := range e.Decisions {
		if d.Kind == KindQuestion {
			asked++
		}
	}
	switch reason := e.uninvolved(r.Author); {
	case reason != "":
		return Refusal{Reason: reason}
	case e.Pull.State != Open:
		return Refusal{Reason: ReasonClosed}
	case len(faults) > 0:
		return Refusal{Reason: ReasonBadAsk, Faults: faults}
	case asked >= maxQuestions:
		return Refusal{Reason: ReasonBadAsk, Faults: []AskFault{{Kind: AskTooLong}}}
	}

	planned := make([]policy.Change, len(c.Ask.Files))
	for i, path := range c.Ask.Files {
		planned[i] = policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Planned}
	}
	files := risk.Assess(e.Contracts.Contract(), planned)
	risk := highest(files).Max(c.Ask.Risk)
	if risk == policy.Deny {
		risk = policy.High // a question changes no file, so it can always be asked
	}
	pattern := Need{Kind: KindQuestion, Risk: risk, Ask: c.Ask, Requirements: e.sideRequirements(risk)}
	pattern.Requirements.FallbackIfExpired = cmp.Or(c.Ask.FallbackIfExpired, pattern.Requirements.FallbackIfExpired)
	for _, need := range e.byOwners(pattern, files) {
		e.open(need, "")
	}
	return Refusal{}
}
