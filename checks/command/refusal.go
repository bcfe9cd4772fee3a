package command

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Reason is why a command was refused, or why an approval does not count.
type Reason string

// Reasons in the command.
const (
	ReasonNoID          Reason = "no_id"
	ReasonBadID         Reason = "bad_id"          // Refusal.Text is the word
	ReasonEmptyRange    Reason = "empty_range"     // it holds no decision that the writer can answer
	ReasonRangeOverPush Reason = "range_over_push" // it does not show which commit its writer read
	ReasonMisspelled    Reason = "misspelled"
	ReasonMisplaced     Reason = "misplaced" // not at the start of a line, or in code
	ReasonTooMany       Reason = "too_many"
	ReasonWholeCommit   Reason = "whole_commit" // a block with a wrong id was recorded for the head
	ReasonUnknownID     Reason = "unknown_id"   // not one of this pull request's
	ReasonSuperseded    Reason = "superseded"
	ReasonOldCommit     Reason = "old_commit" // a block was recorded, but for an earlier commit
	ReasonTooEarly      Reason = "too_early"  // written before the question was posted
	ReasonWrongSHA      Reason = "wrong_sha"
	ReasonEdited        Reason = "edited"
	ReasonNoteRequired  Reason = "note_required"
	ReasonReviewOnly    Reason = "review_only"  // an owner's approving review with no command
	ReasonReviewUnfit   Reason = "review_unfit" // the same under accept_reviews, where it cannot count
	ReasonBadOption     Reason = "bad_option"   // Refusal.Text is the option
	ReasonBadAsk        Reason = "bad_ask"      // see Refusal.Faults
	ReasonNoReason      Reason = "no_reason"    // /break-glass without one
)

// Reasons in the person.
const (
	ReasonBot          Reason = "bot"
	ReasonViaApp       Reason = "via_app"
	ReasonNoWrite      Reason = "no_write"
	ReasonNotOwner     Reason = "not_owner"
	ReasonAuthor       Reason = "author"
	ReasonCommissioner Reason = "commissioner"
	ReasonContributor  Reason = "contributor"
	ReasonNotInvolved  Reason = "not_involved" // /reopen by neither the author nor an owner
	ReasonNotBlocker   Reason = "not_blocker"  // /reopen by neither the rejecter nor an admin
	ReasonNotListed    Reason = "not_on_call"  // not in break_glass; see Refusal.Owners
)

// Reasons in the pull request's state.
const (
	ReasonBlocked         Reason = "blocked" // see Refusal.Owners for who blocked it
	ReasonExpired         Reason = "expired"
	ReasonClosed          Reason = "closed"
	ReasonMerged          Reason = "merged"
	ReasonDenied          Reason = "denied" // or its contract is invalid: nobody can pass it
	ReasonNothingToRevoke Reason = "nothing_to_revoke"
	ReasonNothingToReopen Reason = "nothing_to_reopen"
	ReasonUnconfirmed     Reason = "unconfirmed" // counts once confirmed in the browser
	ReasonWithdrawn       Reason = "withdrawn"
	ReasonLapsed          Reason = "lapsed"
	ReasonCarryOff        Reason = "carry_off"
	ReasonStandingOff     Reason = "standing_off"
	ReasonStandingLong    Reason = "standing_long"  // past Refusal.Max
	ReasonStandingScope   Reason = "standing_scope" // only medium-risk changes without deletions
	ReasonStandingBase    Reason = "standing_base"  // given on a pull request into another branch
	ReasonBreakGlassOff   Reason = "break_glass_off"
)

// Refusal is one thing that a comment asked for and did not get.
type Refusal struct {
	Verb   Verb
	Reason Reason
	// ID is the id that was typed, if any.
	ID pr.DecisionID
	// Owners are who can do it instead.
	Owners []policy.Owner
	// Commit is the one that had to be named.
	Commit pr.SHA
	Text   string
	Max    time.Duration
	Faults []AskFault
}

// Reply is the one answer to a comment that was not wholly accepted.
type Reply struct {
	To       pr.Person
	Refusals []Refusal
}
