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

// pressLasts is how far apart a press on a page and the comment posted for it may be.
const pressLasts = 10 * time.Minute

func (r *run) approve(s command.Submission, c command.Command, d *decision.Decision) command.Refusal {
	if !d.Live() {
		return command.Refusal{Reason: command.ReasonSuperseded}
	}
	if !r.Answerable(d) {
		return command.Refusal{Reason: r.whyClosed()}
	}
	a := r.approval(s, d.ID)
	a.Note = c.Note
	if s.ViaApp && c.For == 0 {
		a.PressedAt = r.unusedPress(r.Queue, a)
	}
	a.Confirmed = !a.PressedAt.IsZero()
	a.Unconfirmed = d.Requirements.Confirm == policy.ConfirmBrowser && !a.Confirmed

	state, uncounted := r.State(r.Queue, d), r.WhyUncounted(r.Queue, a, d)
	scope, badScope := r.scope(s, c, d)
	switch {
	case uncounted == command.ReasonExpired, uncounted == command.ReasonNoteRequired:
		return command.Refusal{Reason: uncounted}
	case uncounted != "" && uncounted != command.ReasonUnconfirmed && uncounted != command.ReasonLapsed:
		return command.Refusal{Reason: uncounted, Owners: state.Approvers.Owners}
	case s.ViaApp && !a.Confirmed:
		return command.Refusal{Reason: command.ReasonViaApp}
	case !r.followsQuestion(s, d):
		return command.Refusal{Reason: command.ReasonTooEarly}
	case !d.Head.HasPrefix(c.SHA) && (d.Kind != plan.KindQuestion || !r.Pull.Head.HasPrefix(c.SHA)):
		return command.Refusal{Reason: command.ReasonWrongSHA, Commit: d.Head}
	case state.Block != nil && !state.Block.RequestsChanges():
		return command.Refusal{Reason: command.ReasonBlocked, Owners: pr.People{state.Block.By}.Handles()}
	case r.Memory.revokedSince(s, d.ID):
		return command.Refusal{Reason: command.ReasonWithdrawn}
	case badScope.Reason != "":
		return badScope
	}
	a.Scope = scope
	if r.Queue.Record(r.Context, a); a.Unconfirmed {
		return command.Refusal{Reason: command.ReasonUnconfirmed}
	}
	return command.Refusal{}
}

// rangeOverPush reports whether a range holds a decision about another commit or base, and ends at
// no id that was issued here. Its writer may then not have seen the push that came before the comment.
func (in Input) rangeOverPush(q *decision.Queue, c command.Command) bool {
	return c.SHA == "" && slices.ContainsFunc(c.Ranges, func(r command.Range) bool {
		return q.Find(pr.NewDecisionID(r.Year, r.Last)) == nil && slices.ContainsFunc(q.Decisions, func(d decision.Decision) bool {
			return r.Holds(d.ID) && !d.Live() && (d.Head != in.Pull.Head || d.Base != in.Pull.Base)
		})
	})
}

// approval starts an approval, and notes which of its giver's reviews are known to come before it.
func (r *run) approval(s command.Submission, id pr.DecisionID) decision.Answer {
	a := r.answer(s, command.Approve, id)
	for _, earlier := range r.before.Broad(decision.Answer.RequestsChanges) {
		if earlier.By.Is(s.Author) {
			a.AfterReview = max(a.AfterReview, earlier.Comment.ID)
		}
	}
	return a
}

// unusedPress returns the time of a press on the decision's page that no other comment has used; zero if there is none.
func (in Input) unusedPress(q *decision.Queue, a decision.Answer) time.Time {
	for _, press := range in.Signals.Presses {
		used := slices.ContainsFunc(q.AnswersTo(a.Decision), func(other decision.Answer) bool {
			return other.Key != a.Key && other.By.Is(a.By) && other.PressedAt.Equal(press.At)
		})
		if press.Decision == a.Decision && press.By.Is(a.By) && a.At.Sub(press.At).Abs() <= pressLasts && !used {
			return press.At
		}
	}
	return time.Time{}
}

// followsQuestion reports whether the submission was written after its id was shown, in the
// check or in the comment. GitHub's times are whole seconds. A submission older than the decision
// was in the thread when that was read, and was refused then.
func (in Input) followsQuestion(s command.Submission, d *decision.Decision) bool {
	switch posted := d.Posted; {
	case in.Delayed[d.ID]:
		return !s.At.Before(d.AskedAt.Truncate(time.Second))
	case posted.CommentID == 0:
		return s.At.After(d.AskedAt)
	case s.Ref.Kind != pr.IssueComment && s.At.Equal(posted.At):
		return s.Commit == "" || s.Commit == d.Head
	default:
		return s.At.After(d.AskedAt) || pr.Precedes(posted.At, pr.CommentRef{Kind: pr.IssueComment, ID: posted.CommentID}, s.At, s.Ref)
	}
}

// scope reads the options that make an approval a standing one.
func (in Input) scope(s command.Submission, c command.Command, d *decision.Decision) (*decision.Scope, command.Refusal) {
	switch {
	case c.For == 0 && c.Uses == 0 && len(c.Paths) == 0 && c.BadOption == "":
		return nil, command.Refusal{}
	case d.Kind == plan.KindChange && d.Requirements.StandingMax == 0:
		return nil, command.Refusal{Reason: command.ReasonStandingOff}
	case !d.SuitsStanding():
		return nil, command.Refusal{Reason: command.ReasonStandingScope}
	case c.BadOption != "" || c.For == 0:
		return nil, command.Refusal{Reason: command.ReasonBadOption, Text: cmp.Or(c.BadOption, "--for")}
	case c.For > d.Requirements.StandingMax:
		return nil, command.Refusal{Reason: command.ReasonStandingLong, Max: d.Requirements.StandingMax}
	}
	scope := &decision.Scope{Author: in.Pull.Author, Until: s.At.Add(c.For), Patterns: c.Paths, Uses: c.Uses}
	if len(c.Paths) == 0 {
		scope.Files = plan.Paths(d.Files)
	}
	return scope, command.Refusal{}
}

// approvingReview takes a review as an answer to its commit where the contract
// allows, and otherwise tells an owner what to type.
func (r *run) approvingReview(s command.Submission) []command.Refusal {
	q, rights := r.Queue, r.Rights(r.Queue)
	// GitHub can move a review to a later commit, so one found without its webhook
	// counts only if it is newer than the head.
	trusted := !s.FoundInThread() || (s.Commit == r.Pull.Head && s.At.After(r.HeadSince))
	if trusted && s.Commit != "" && !s.ViaApp && r.Contracts.AcceptReviews() && rights.WhyNotWriter(s.Author) == "" {
		review := r.approval(s, "")
		review.Source, review.Head = decision.SourceReview, s.Commit
		if comment := r.Comments.Fetched(s.Ref); comment != nil && !comment.Edited {
			review.Note = command.Note(comment.Body)
		}
		if len(s.Commands) > 0 && s.Commands[0].Fault == "" && review.Note != "" {
			review.Note = s.Commands[0].Note
		}
		revoked := r.Memory.revokedSince(s, "") || slices.ContainsFunc(q.Decisions, func(d decision.Decision) bool {
			return d.Kind == plan.KindChange && d.Head == s.Commit && r.Memory.revokedSince(s, d.ID)
		})
		if q.Answer(review.Key) == nil && !revoked && !r.changesRequestedSince(review) {
			q.Add(review)
		}
	}
	for _, d := range q.Live() {
		if d.Kind != plan.KindChange || !r.Answerable(d) {
			continue
		}
		q.AdoptReviews(r.Context, d)
		state := r.State(q, d)
		waits := state.Status == decision.StatusWaiting && !state.Approved().Has(s.Author)
		ownBlock := state.Block != nil && state.Block.RequestsChanges() && state.Block.By.Is(s.Author)
		if (waits || ownBlock) && rights.WhyNotApprove(s.Author, d.Need) == "" {
			reason := command.ReasonReviewOnly
			if d.Requirements.AcceptReviews {
				reason = command.ReasonReviewUnfit
			}
			return []command.Refusal{{Verb: command.Approve, Reason: reason, ID: d.ID}}
		}
	}
	return nil
}

// breakGlass passes the head, and opens the review that always follows.
func (r *run) breakGlass(s command.Submission, c command.Command) command.Refusal {
	// A short SHA could be matched by a commit pushed after the comment was written.
	exact := c.SHA == string(r.Pull.Head) ||
		(len(c.SHA) >= pr.ShortSHA && r.Pull.Head.HasPrefix(c.SHA) && !s.At.Before(r.HeadSince.Truncate(time.Second)))
	switch refusal := r.Rights(r.Queue).WhyNotBreakGlass(s.Author, r.Contracts); {
	case refusal.Reason != "":
		return refusal
	case s.ViaApp:
		return command.Refusal{Reason: command.ReasonViaApp}
	case r.Pull.State != pr.Open:
		return command.Refusal{Reason: r.whyClosed()}
	case !r.Plan.Passable():
		return command.Refusal{Reason: command.ReasonDenied}
	case !exact:
		return command.Refusal{Reason: command.ReasonWrongSHA, Commit: r.Pull.Head}
	case c.Note == "":
		return command.Refusal{Reason: command.ReasonNoReason}
	case r.Memory.revokedSince(s, ""):
		return command.Refusal{Reason: command.ReasonWithdrawn}
	}
	first := r.BreakGlass(r.Queue) == nil
	a := r.answer(s, command.Approve, "")
	a.Source, a.Note, a.Unconfirmed = decision.SourceBreakGlass, c.Note, r.NeedsBrowser()
	if r.Queue.Record(r.Context, a); a.Unconfirmed {
		return command.Refusal{Reason: command.ReasonUnconfirmed}
	}
	if first {
		r.Queue.OpenReview(r.Context, plan.CauseBreakGlass)
	}
	return command.Refusal{}
}
