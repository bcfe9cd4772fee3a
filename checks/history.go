package checks

import (
	"time"

	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// History is what earlier evaluations left behind.
type History struct {
	Memory Memory
	// Decisions are this pull request's, oldest first.
	Decisions []decision.Decision
	// Answers are this pull request's, and from others those that apply to it:
	// answers on its head, and standing approvals for its author.
	Answers []decision.Answer
	// Covered are the pull requests that each standing approval has covered.
	Covered map[decision.AnswerKey][]int
	// Posts has every marker ever issued here; zero for one not posted yet.
	Posts map[notice.Marker]pr.Post
	// OtherConduct is that of the author's other pull requests, newest first.
	OtherConduct []plan.Conduct
	// LastNumber is the highest number this year's ids have reached.
	LastNumber int
}

// The stages' stored state, under names that can stand side by side.
type (
	decisionMemory = decision.Memory
	answerMemory   = answer.Memory
	verdictMemory  = verdict.Memory
	noticeMemory   = notice.Memory
)

// Memory is the stored state of all the stages. It is one flat JSON object.
type Memory struct {
	Head      pr.SHA    `json:"head,omitempty"`
	Base      string    `json:"base,omitempty"`
	HeadSince time.Time `json:"head_since,omitzero"`
	// Packet is the description that was last judged.
	Packet policy.Packet `json:"packet,omitzero"`

	authors.Record
	plan.CIWait
	decisionMemory
	answerMemory
	verdictMemory
	noticeMemory
}

// follow returns the memory brought up to an open pull request's head, base and description.
func (m Memory) follow(s Snapshot, now time.Time) Memory {
	// In the merge queue an edit would eject the pull request, so only one that raises its risk counts.
	if !s.Queued || m.Head != s.Pull.Head || s.Packet.StatedRisk.Rank() > m.Packet.StatedRisk.Rank() {
		m.Packet = s.Packet
	}
	if s.Pull.State != pr.Open {
		return m
	}
	if m.Base != "" && m.Base != s.Pull.Base {
		m.ReviewsAfter = now
	}
	if m.Head != s.Pull.Head || m.Base != s.Pull.Base {
		m.Head, m.Base, m.HeadSince = s.Pull.Head, s.Pull.Base, now
		m.Outcome, m.CIWait = "", plan.CIWait{ChecksSince: now}
	}
	return m
}

func (h History) queue() *decision.Queue {
	q := decision.NewQueue(h.Decisions, h.Answers)
	q.Memory, q.Covered, q.LastNumber = h.Memory.decisionMemory, h.Covered, h.LastNumber
	return q
}
