// Package answer applies people's commands, reviews and edits to a pull request's decisions.
package answer

import (
	"maps"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Input is what people have said, and what it is judged against.
type Input struct {
	decision.Context

	Signals  Signals
	Comments pr.Comments
	// HeadSince is when the head was first seen.
	HeadSince time.Time
	// Restored is set when the database has lost part of the past.
	Restored bool
	// Delayed has the decisions that the check shows, and whose comment waits its turn.
	Delayed map[pr.DecisionID]bool
}

// Result is the queue after the answers, and what to tell their writers.
type Result struct {
	Queue  *decision.Queue
	Memory Memory
	// AskInsteadOfCI is set when /reopen has called for an owner in place of CI.
	AskInsteadOfCI bool
	Replies        []command.Reply
	Reactions      []pr.CommentRef

	Uses     pr.Wanted
	NextLook time.Time
}

// run is one call to Apply. Its methods act on the Result; those of Input only ask.
type run struct {
	Input
	Result

	// before is the queue as earlier evaluations left it.
	before *decision.Queue
}

// Apply judges each new submission once, then applies edits, dismissals and confirmations.
func Apply(in Input, q *decision.Queue, memory Memory) Result {
	r := &run{Input: in, before: q, Result: Result{Queue: q.Clone(), Memory: Memory{
		Judged: map[string]bool{}, Revocations: slices.Clip(memory.Revocations), Outsiders: slices.Clip(memory.Outsiders),
	}}}
	maps.Copy(r.Memory.Judged, memory.Judged)
	var uses []pr.Wanted
	for _, s := range memory.Unjudged(in.Signals, in.Comments.Thread) {
		if in.Contracts.Preview != "" {
			r.markJudged(s)
			continue
		}
		uses = append(uses, in.uses(r.Queue, s))
		r.submission(s)
	}
	r.Uses = pr.Join(append(uses, r.applyEdits(), r.applyConfirmations())...)
	return r.Result
}

// uses names the facts that judging a submission takes.
func (in Input) uses(q *decision.Queue, s command.Submission) pr.Wanted {
	if s.Author.Bot {
		return pr.Wanted{}
	}
	writer, rights := pr.People{s.Author}, in.Rights(q)
	uses := []pr.Wanted{approvers.FactsAbout(nil, writer)}
	if !s.Grants() && !s.Objects() {
		return uses[0]
	}
	if s.Grants() {
		uses = append(uses, s.Ref.ToFetch())
	}
	wholeCommit := s.Review == pr.ReviewChanges
	for _, c := range s.Commands {
		for _, d := range q.Decisions {
			if c.Names(d.ID) {
				uses = append(uses, rights.Uses(d.Need, writer))
			}
		}
		wholeCommit = wholeCommit || c.Verb.Blocks() || c.Verb == command.Reopen
		if c.Verb == command.Reopen {
			// It picks decisions by their status, and those it supersedes are not weighed again.
			uses = append(uses, in.Grounds(q).Uses)
		}
		if c.Verb == command.BreakGlass {
			uses = append(uses, approvers.BreakGlassFacts(s.Author, in.Contracts))
		}
	}
	for _, d := range q.Live() {
		uses = append(uses, rights.Uses(d.Need, writer))
	}
	if wholeCommit {
		for _, need := range in.commitNeeds() {
			uses = append(uses, rights.Uses(need, writer))
		}
	}
	return pr.Join(uses...)
}

func (r *run) submission(s command.Submission) {
	// What grants must still be there, and only a read shows who really wrote it.
	present := true
	if s.Grants() && !s.Author.Bot {
		comment := r.Comments.Fetched(s.Ref)
		present = comment != nil
		s.ViaApp = s.ViaApp || (present && comment.ViaApp)
	}
	if age := r.Now.Sub(s.Received); !present && age < pr.ReadsCatchUp && !r.Signals.Edits.Deleted(s.Ref) {
		r.NextLook = pr.Soonest(r.Now, r.NextLook, r.Now.Add(max(age/2, time.Second/2)))
		// Its objections do not wait for reads to catch up.
		s.Commands = slices.DeleteFunc(slices.Clone(s.Commands), func(c command.Command) bool { return !c.Verb.Objects() })
		r.commands(s, false)
		return
	}
	met := r.markJudged(s)
	refusals := r.commands(s, present && !r.predatesRecords(s))
	if !met && !r.predatesRecords(s) {
		r.reply(s.Author, refusals)
	}
}

// predatesRecords is true of what may be older than this database. Only its objections count.
func (in Input) predatesRecords(s command.Submission) bool {
	return s.FoundInThread() && (in.Restored || in.Idle)
}

// markJudged reports whether an earlier evaluation had met the submission. One whose
// webhook may show another text stays open to it.
func (r *run) markJudged(s command.Submission) (met bool) {
	_, met = r.Memory.Judged[s.Ref.String()]
	r.Memory.Judged[s.Ref.String()] = !s.FoundInThread() || (!s.Edited && len(s.Commands) > 0)
	return met
}

// commands carries out a submission, and returns what it asked for and did not get.
func (r *run) commands(s command.Submission, mayGrant bool) []command.Refusal {
	// An /approve that names nothing adds nothing to a review that counts by itself.
	addsToReview := func(c command.Command) bool {
		return c.Fault == "" && (c.Verb != command.Approve || !c.NamesNothing() || c.SHA != "" || !r.Contracts.AcceptReviews())
	}
	if s.Review == pr.ReviewApproved && mayGrant && !slices.ContainsFunc(s.Commands, addsToReview) {
		return r.approvingReview(s)
	}
	if s.Review == pr.ReviewChanges {
		r.requestChanges(s)
	}
	var refusals []command.Refusal
	accepted := false
	for _, c := range s.Commands {
		if c.Verb.Grants() && c.Fault == "" && !mayGrant {
			continue
		}
		for _, outcome := range r.command(s, c) {
			if outcome.Verb = c.Verb; outcome.Reason != "" {
				refusals = append(refusals, outcome)
			}
			accepted = accepted || outcome.Reason == "" || outcome.Reason == command.ReasonUnconfirmed
		}
	}
	if accepted {
		r.Reactions = append(r.Reactions, s.Ref)
	}
	return refusals
}

// command returns an outcome for each thing that a command asked for. One with no Reason was accepted.
func (r *run) command(s command.Submission, c command.Command) []command.Refusal {
	editedIn := slices.ContainsFunc(r.Signals.Edits, func(e command.Edit) bool { return e.Ref == s.Ref && e.WasPlain })
	switch {
	case c.Fault != "":
		return r.nearMiss(s, c)
	case s.Edited && (c.Verb.Grants() || editedIn):
		// Any writer can edit a comment, so what may have been edited in grants nothing.
		return refused(command.ReasonEdited)
	}
	switch c.Verb {
	case command.Recheck:
		return refused(r.whyUninvolved(s.Author))
	case command.AskQuestion:
		return []command.Refusal{r.ask(s, c)}
	case command.BreakGlass:
		return []command.Refusal{r.breakGlass(s, c)}
	case command.Reopen:
		return r.reopen(s, c)
	case command.Approve:
		if r.rangeOverPush(r.Queue, c) {
			return refused(command.ReasonRangeOverPush)
		}
		return r.eachNamed(s, c, r.approve)
	case command.Revoke:
		return r.revokeAll(s, c)
	default:
		return r.block(s, c)
	}
}

func refused(reason command.Reason) []command.Refusal { return []command.Refusal{{Reason: reason}} }

// act carries out a command on one decision.
type act func(command.Submission, command.Command, *decision.Decision) command.Refusal

// eachNamed acts on each decision that a command names. In a range, those that
// are not the writer's to answer are passed over.
func (r *run) eachNamed(s command.Submission, c command.Command, do act) []command.Refusal {
	var outcomes []command.Refusal
	for _, id := range c.IDs {
		outcome := command.Refusal{Reason: command.ReasonUnknownID}
		if d := r.Queue.Find(id); d != nil {
			outcome = do(s, c, d)
		}
		outcome.ID = id
		outcomes = append(outcomes, outcome)
	}
	var inRange []command.Refusal
	for _, d := range r.Queue.Live() {
		if c.Names(d.ID) && !slices.Contains(c.IDs, d.ID) {
			outcome := do(s, c, d)
			outcome.ID = d.ID
			inRange = append(inRange, outcome)
		}
	}
	theirs := slices.DeleteFunc(slices.Clone(inRange), func(o command.Refusal) bool {
		return o.Reason == command.ReasonNotOwner || o.Reason == command.ReasonNothingToRevoke
	})
	switch outcomes = append(outcomes, theirs...); {
	case c.BadID != "":
		return append(outcomes, command.Refusal{Reason: command.ReasonBadID, Text: c.BadID})
	case c.NamesNothing():
		return refused(command.ReasonNoID)
	case len(c.Ranges) > 0 && len(theirs) == 0:
		return append(outcomes, command.Refusal{Reason: command.ReasonEmptyRange})
	default:
		return outcomes
	}
}

// whyUninvolved returns "" for the author and for writers.
func (r *run) whyUninvolved(p pr.Person) command.Reason {
	if p.Is(r.Pull.Author) {
		return ""
	}
	return r.Rights(r.Queue).WhyNotWriter(p)
}

// whyClosed returns "" while the pull request is open.
func (in Input) whyClosed() command.Reason {
	return map[pr.PullState]command.Reason{pr.Closed: command.ReasonClosed, pr.Merged: command.ReasonMerged}[in.Pull.State]
}

// answer starts an answer from a submission.
func (in Input) answer(s command.Submission, verb command.Verb, id pr.DecisionID) decision.Answer {
	return decision.Answer{
		Key: decision.AnswerKey(s.Ref.String() + "/" + string(verb) + "/" + string(id)), Verb: verb, Source: decision.SourceComment,
		By: s.Author, At: s.At, Decision: id, Pull: in.Pull.Number, Head: in.Pull.Head, Base: in.Pull.Base, Comment: s.Ref,
	}
}
