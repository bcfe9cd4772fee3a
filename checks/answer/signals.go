package answer

import (
	"cmp"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Confirmation is a signed-in owner confirming a command of theirs in a browser.
type Confirmation struct {
	// Answer is the one command that was on the page: a later one needs its own.
	Answer decision.AnswerKey `json:"answer"`
	By     pr.Person          `json:"by"`
	At     time.Time          `json:"at"`
}

// Press is a signed-in owner pressing Approve on a decision's page. It is stored
// before the server posts the command as their comment, and vouches for one such comment.
type Press struct {
	Decision pr.DecisionID `json:"decision"`
	By       pr.Person     `json:"by"`
	At       time.Time     `json:"at"`
}

// Signals are all that was ever stored for a pull request from webhooks and pages.
type Signals struct {
	Submissions   []command.Submission `json:"remarks,omitempty"`
	Edits         command.Edits        `json:"amendments,omitempty"`
	Confirmations []Confirmation       `json:"confirmations,omitempty"`
	Presses       []Press              `json:"presses,omitempty"`
	// Assignees are those an opened or assigned webhook showed, in order.
	Assignees pr.People `json:"assignees,omitempty"`
}

// Memory is this stage's stored state.
type Memory struct {
	// Judged has every submission met. It is false while its webhook may still show its first text.
	Judged      map[string]bool `json:"judged,omitempty"`
	Revocations []Revocation    `json:"revocations,omitempty"`
	// Outsiders has one entry for each reply to someone without write access.
	Outsiders []pr.Person `json:"outsiders,omitempty"`
}

// Revocation is a /revoke, kept in case the approval it names arrives later.
type Revocation struct {
	// Decision is empty if it named none, and so takes back every approval.
	Decision pr.DecisionID `json:"decision"`
	By       pr.Person     `json:"by"`
	At       time.Time     `json:"at"`
	Comment  pr.CommentRef `json:"comment"`
}

// Unjudged returns the submissions that no evaluation has dealt with, in the order written.
// A webhook's version wins over the thread's, because it is the first text.
func (m Memory) Unjudged(signals Signals, thread []pr.Comment) []command.Submission {
	var unjudged []command.Submission
	delivered := map[pr.CommentRef]bool{}
	for _, s := range signals.Submissions {
		delivered[s.Ref] = true
		if !m.Judged[s.Ref.String()] {
			unjudged = append(unjudged, s)
		}
	}
	for _, comment := range thread {
		if _, met := m.Judged[comment.Ref.String()]; met || delivered[comment.Ref] {
			continue
		}
		if s, ok := command.Read(comment); ok {
			unjudged = append(unjudged, s)
		}
	}
	slices.SortFunc(unjudged, func(a, b command.Submission) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Ref.Kind, b.Ref.Kind), cmp.Compare(a.Ref.ID, b.Ref.ID))
	})
	return unjudged
}
