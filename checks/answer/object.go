package answer

import (
	"cmp"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// block carries out /reject or /request-smaller-plan. With no id, or one that is not the writer's to answer, it applies to the head.
func (r *run) block(s command.Submission, c command.Command) []command.Refusal {
	if c.NamesNothing() && c.BadID == "" {
		return r.blockWithoutID(s, c)
	}
	outcomes := r.eachNamed(s, c, r.blockNamed)
	wrongID := func(o command.Refusal) bool {
		d := r.Queue.Find(o.ID)
		anothers := o.Reason == command.ReasonNotOwner && d != nil && d.Live() && d.Kind == plan.KindChange
		return anothers || o.Reason == command.ReasonUnknownID || o.Reason == command.ReasonBadID || o.Reason == command.ReasonEmptyRange
	}
	// An id that predates the records was right once, and is about a commit that is not known.
	if slices.ContainsFunc(outcomes, func(o command.Refusal) bool { return !wrongID(o) }) || r.predatesRecords(s) || r.Pull.State == pr.Merged {
		return outcomes
	}
	if refusal := r.blockCommit(r.answer(s, c.Verb, ""), c.Note); refusal.Reason != "" {
		return outcomes
	}
	return refused(command.ReasonWholeCommit)
}

// blockNamed records a block, which any id of a commit can carry.
func (r *run) blockNamed(s command.Submission, c command.Command, d *decision.Decision) command.Refusal {
	rights := r.Rights(r.Queue)
	if reason := rights.WhyNotObject(s.Author, d.Need); reason != "" {
		return command.Refusal{Reason: reason, Owners: rights.Find(d.Need).Owners}
	}
	// The check shows an id before its comment does, and objecting early is safe.
	if s.At.Before(d.Posted.At) && s.At.Before(d.AskedAt.Truncate(time.Second)) {
		return command.Refusal{Reason: command.ReasonTooEarly}
	}
	a := r.answer(s, c.Verb, d.ID)
	if a.Note = c.Note; d.Kind != plan.KindQuestion {
		a.Head = d.Head
	}
	merged := r.Pull.State == pr.Merged && !r.Answerable(d)
	if !merged {
		r.Queue.Record(r.Context, a)
	}
	// A standing approval does not outlive the objection to the change it was given on.
	r.Queue.Withdraw(r.Context, func(a decision.Answer) bool { return a.Decision == d.ID && a.Scope != nil })
	switch {
	case merged:
		return command.Refusal{Reason: command.ReasonMerged}
	case a.Head != r.Pull.Head && d.Kind == plan.KindChange:
		return command.Refusal{Reason: command.ReasonOldCommit}
	default:
		return command.Refusal{}
	}
}

// blockWithoutID blocks the head. After the merge it ends the standing approvals
// given here, and answers the writer's reviews, if any wait.
func (r *run) blockWithoutID(s command.Submission, c command.Command) []command.Refusal {
	if r.Pull.State != pr.Merged {
		return []command.Refusal{r.blockCommit(r.answer(s, c.Verb, ""), c.Note)}
	}
	if r.whyNotOwnerOfAny(r.Queue, s.Author).Reason == "" {
		r.Queue.Withdraw(r.Context, func(a decision.Answer) bool { return a.Scope != nil && a.Pull == r.Pull.Number })
	}
	for _, d := range r.Queue.Live() {
		if r.Answerable(d) && r.Rights(r.Queue).WhyNotObject(s.Author, d.Need) == "" {
			c.IDs = append(c.IDs, d.ID)
		}
	}
	if len(c.IDs) == 0 {
		return refused(command.ReasonMerged)
	}
	return r.eachNamed(s, c, r.blockNamed)
}

// requestChanges blocks a commit on an owner's review. Anyone else's is an ordinary review, and gets no reply.
func (r *run) requestChanges(s command.Submission) {
	a := r.answer(s, command.Reject, "")
	a.Key, a.Source = a.Key+"changes", decision.SourceReview
	// A review sent from a page that a push had made stale objects to the head too.
	if s.Commit != "" && s.At.Before(r.HeadSince.Truncate(time.Second)) {
		a.Head = s.Commit
	}
	var note string
	if comment := r.Comments.Fetched(s.Ref); comment != nil && !comment.Edited {
		note = command.Note(comment.Body)
	}
	if r.Pull.State != pr.Merged {
		r.blockCommit(a, note)
	}
}

// blockCommit records a block that names no decision, from an owner of any of the commit's files.
func (r *run) blockCommit(a decision.Answer, note string) command.Refusal {
	if refusal := r.whyNotOwnerOfAny(r.Queue, a.By); refusal.Reason != "" {
		return refusal
	}
	a.Note = note
	r.Queue.Record(r.Context, a)
	r.Queue.Withdraw(r.Context, func(grant decision.Answer) bool {
		return grant.Scope != nil && grant.Pull == a.Pull && grant.Head == a.Head
	})
	return command.Refusal{}
}

// commitNeeds name everyone who has a say in the commit.
func (in Input) commitNeeds() []plan.Need {
	needs := in.Plan.WholeChange(plan.KindChange, "")
	for _, need := range in.Plan.Needs {
		needs = append(needs, need.Need)
	}
	return needs
}

func (in Input) whyNotOwnerOfAny(q *decision.Queue, p pr.Person) command.Refusal {
	rights := in.Rights(q)
	var owners []policy.Owner
	for _, need := range in.commitNeeds() {
		if rights.WhyNotObject(p, need) == "" {
			return command.Refusal{}
		}
		owners = append(owners, rights.Find(need).Owners...)
	}
	return command.Refusal{Reason: cmp.Or(rights.WhyNotWriter(p), command.ReasonNotOwner), Owners: pr.Distinct(owners)}
}

// revokeAll carries out /revoke. With no id, it takes back all the writer's approvals in the pull request.
func (r *run) revokeAll(s command.Submission, c command.Command) []command.Refusal {
	if !c.NamesNothing() {
		return r.eachNamed(s, c, r.revoke)
	}
	outcome := command.Refusal{Reason: command.ReasonNothingToRevoke}
	for _, d := range r.Queue.Live() {
		if reason := r.revoke(s, c, d).Reason; reason != command.ReasonNothingToRevoke && outcome.Reason != "" {
			outcome.Reason = reason
		}
	}
	// A review, or an approval of an earlier commit, can still come to count for a decision that is yet to be asked.
	r.keepRevocation(s, "")
	if r.Queue.Withdraw(r.Context, func(a decision.Answer) bool {
		theirs := a.By.Is(s.Author) && a.Pull == r.Pull.Number && !pr.Precedes(s.At, s.Ref, a.At, a.Comment)
		return theirs && (r.Pull.State != pr.Merged || a.Scope != nil)
	}) {
		outcome.Reason = ""
	}
	return []command.Refusal{outcome}
}

// revoke withdraws the person's approval of a decision, with all that rests on it.
// After the merge it can only end a standing approval.
func (r *run) revoke(s command.Submission, _ command.Command, d *decision.Decision) command.Refusal {
	merged := r.Pull.State == pr.Merged && !r.Answerable(d)
	r.keepRevocation(s, d.ID)
	origins := map[decision.AnswerKey]bool{}
	for _, a := range r.Queue.Answers() {
		// A review of its commit that does not count now could come to count later.
		review := a.Source == decision.SourceReview && a.From == "" && a.Head == d.Head && d.Kind == plan.KindChange
		if a.Decision != d.ID && !review {
			continue
		}
		if origin := r.Queue.Origin(a); a.By.Is(s.Author) && !pr.Precedes(s.At, s.Ref, origin.At, origin.Comment) {
			origins[origin.Key] = !merged || origin.Scope != nil
		}
	}
	switch {
	case r.Queue.Withdraw(r.Context, func(a decision.Answer) bool { return origins[a.Key] }):
		return command.Refusal{}
	case merged:
		return command.Refusal{Reason: command.ReasonMerged}
	default:
		return command.Refusal{Reason: command.ReasonNothingToRevoke}
	}
}

func (r *run) keepRevocation(s command.Submission, id pr.DecisionID) {
	if r.Rights(r.Queue).WhyNotWriter(s.Author) == "" {
		r.Memory.Revocations = append(r.Memory.Revocations, Revocation{id, s.Author, s.At, s.Ref})
	}
}

// revokedSince reports whether a /revoke written after this approval arrived before it.
func (m Memory) revokedSince(s command.Submission, id pr.DecisionID) bool {
	return slices.ContainsFunc(m.Revocations, func(v Revocation) bool {
		return (v.Decision == id || v.Decision == "") && v.By.Is(s.Author) && !pr.Precedes(v.At, v.Comment, s.At, s.Ref)
	})
}
