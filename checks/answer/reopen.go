package answer

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// reopen asks again under new ids. With none named it takes what is stuck:
// blocks and expiries, else CI that has not passed, else whatever waits.
func (r *run) reopen(s command.Submission, c command.Command) []command.Refusal {
	withStatus := func(statuses ...decision.Status) (ids []pr.DecisionID) {
		for _, d := range r.Queue.Live() {
			if r.Answerable(d) && (c.NamesNothing() || c.Names(d.ID)) && slices.Contains(statuses, r.State(r.Queue, d).Status) {
				ids = append(ids, d.ID)
			}
		}
		return ids
	}
	if c.BadID != "" {
		return []command.Refusal{{Reason: command.ReasonBadID, Text: c.BadID}}
	}
	ids := c.IDs
	if len(c.Ranges) > 0 {
		ids = pr.Distinct(ids, withStatus(decision.StatusExpired, decision.StatusRejected, decision.StatusSmallerPlan))
	}
	if c.NamesNothing() {
		for _, block := range r.Queue.Blocks(r.Pull.Head) {
			ids = append(ids, block.Decision)
		}
		if ids = pr.Distinct(ids, withStatus(decision.StatusExpired)); len(ids) == 0 {
			if slices.ContainsFunc(r.Plan.Checks, func(check ci.Check) bool { return check.Escapable }) {
				return []command.Refusal{r.askInsteadOfCI(s)}
			}
			ids = withStatus(decision.StatusWaiting)
		}
	}
	if len(ids) == 0 {
		return refused(cmp.Or(r.whyClosed(), command.ReasonNothingToReopen))
	}
	var outcomes []command.Refusal
	superseded := len(r.Queue.Superseded)
	for _, id := range ids {
		// Lifting a block on the whole commit has asked all its decisions again.
		if !slices.Contains(r.Queue.Superseded[superseded:], id) || len(r.blocksLiftedBy(r.Queue, id)) > 0 {
			outcome := r.reopenOne(r.answer(s, command.Reopen, id), s.ViaApp)
			outcome.ID = id
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

// blocksLiftedBy returns the blocks that /reopen with this id is about. The empty id stands for those that name none.
func (in Input) blocksLiftedBy(q *decision.Queue, id pr.DecisionID) []decision.Answer {
	d := q.Find(id)
	if d != nil && d.Live() {
		return q.BlocksOn(d)
	}
	return q.Broad(func(a decision.Answer) bool {
		return a.Decision == id && q.InForce(a) && (a.Head == in.Pull.Head || (d != nil && d.Kind != plan.KindChange))
	})
}

// reopenOne carries out a /reopen for one id, when it is written or when it is confirmed.
func (r *run) reopenOne(a decision.Answer, viaApp bool) command.Refusal {
	q, d := r.Queue, r.Queue.Find(a.Decision)
	blocks := r.blocksLiftedBy(q, a.Decision)
	switch {
	case r.Pull.State == pr.Merged && (d == nil || !r.Answerable(d)):
		return command.Refusal{Reason: command.ReasonMerged}
	case len(blocks) > 0:
		return r.lift(a, blocks, viaApp)
	case a.Decision == "":
		return command.Refusal{Reason: command.ReasonNothingToReopen}
	case d == nil:
		return command.Refusal{Reason: command.ReasonUnknownID}
	case !d.Live():
		return command.Refusal{Reason: command.ReasonSuperseded}
	case !r.Answerable(d):
		return command.Refusal{Reason: r.whyClosed()}
	case !r.Authors.ActsAsAuthor(a.By) && r.Rights(q).WhyNotObject(a.By, d.Need) != "":
		return command.Refusal{Reason: command.ReasonNotInvolved, Owners: r.Rights(q).Find(d.Need).Owners}
	case a.At.Before(d.Posted.At) && a.At.Before(d.AskedAt):
		return command.Refusal{Reason: command.ReasonTooEarly}
	}
	r.askAgain(a.By, a.Decision)
	return command.Refusal{}
}

// lift withdraws the blocks that the person made, or as an admin all of them, and asks again if none is left.
func (r *run) lift(a decision.Answer, blocks []decision.Answer, viaApp bool) command.Refusal {
	q, rights := r.Queue, r.Rights(r.Queue)
	var theirs []decision.Answer
	var others pr.People
	for _, block := range blocks {
		// Within one second, a review and a comment are in the order they arrived.
		sameSecond := block.At.Equal(a.At) && block.Comment.Kind != a.Comment.Kind && r.before.Answer(block.Key) != nil
		switch {
		case rights.WhyNotWriter(a.By) != "" || (!block.By.Is(a.By) && rights.Access(a.By) != pr.Admin):
			others = others.With(block.By)
		case viaApp:
			return command.Refusal{Reason: command.ReasonViaApp}
		case !block.Precedes(a) && !sameSecond:
			return command.Refusal{Reason: command.ReasonTooEarly}
		default:
			theirs = append(theirs, block)
		}
	}
	d := q.Find(a.Decision)
	needsBrowser := r.NeedsBrowser() || (d != nil && d.Requirements.Confirm == policy.ConfirmBrowser)
	if len(theirs) > 0 && needsBrowser && !a.Confirmed {
		a.Unconfirmed = true
		q.Record(r.Context, a)
		return command.Refusal{Reason: command.ReasonUnconfirmed}
	}
	reopened := a.Decision
	for _, block := range theirs {
		if r.withdrawBlock(block, a.By); block.Decision != a.Decision {
			reopened = "" // it held for the whole commit
		}
	}
	if len(others) > 0 {
		return command.Refusal{Reason: command.ReasonNotBlocker, Owners: others.Handles()}
	}
	r.askAgain(a.By, reopened)
	return command.Refusal{}
}

func (r *run) withdrawBlock(block decision.Answer, by pr.Person) {
	r.Queue.Answer(block.Key).Withdrawn = true
	block.By, block.Note = by, ""
	r.Queue.LogAnswer(r.Context, decision.EventWithdrawn, block)
}

func (r *run) askAgain(by pr.Person, id pr.DecisionID) {
	r.Queue.Events = append(r.Queue.Events, decision.Event{Kind: decision.EventReopened, Head: r.Pull.Head, Actor: by, Decision: id})
	r.Queue.Reopen(r.Context, id)
}

func (r *run) askInsteadOfCI(s command.Submission) command.Refusal {
	if !r.Authors.ActsAsAuthor(s.Author) && r.whyNotOwnerOfAny(r.Queue, s.Author).Reason != "" {
		return command.Refusal{Reason: command.ReasonNotInvolved}
	}
	r.AskInsteadOfCI = true
	r.Queue.Events = append(r.Queue.Events, decision.Event{Kind: decision.EventReopened, Head: r.Pull.Head, Actor: s.Author, Cause: plan.CauseChecksAsked})
	return command.Refusal{}
}
