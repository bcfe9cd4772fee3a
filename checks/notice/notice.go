// Package notice says which comments the App posts, and when.
package notice

import (
	"regexp"
	"strconv"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// Marker is the random name of one of the App's comments. It is looked for
// before a retry, so that a write whose answer was lost is not posted twice.
type Marker string

var markerInText = regexp.MustCompile(`^<!-- approval-gate:([\w-]+) -->`)

// HTML is the first line of the comment.
func (m Marker) HTML() string { return "<!-- approval-gate:" + string(m) + " -->" }

// FindMarker returns the marker that a comment starts with, if any.
func FindMarker(body string) (Marker, bool) {
	match := markerInText.FindStringSubmatch(body)
	if match == nil {
		return "", false
	}
	return Marker(match[1]), true
}

var idInMarker = regexp.MustCompile(`-DQ-(\d{4})-(\d{3,8})$`)

// Number returns the number of the last id in a question comment of that year,
// or 0. It is read from the marker because authors' text can hold any id.
func (m Marker) Number(year int) int {
	match := idInMarker.FindStringSubmatch(string(m))
	if match == nil || match[1] != strconv.Itoa(year) {
		return 0
	}
	number, _ := strconv.Atoi(match[2])
	return number
}

// Notice is a comment as it should read now. Exactly one of its views is set.
type Notice struct {
	Marker Marker
	// EditOnly means that it is edited if it is there, and otherwise not posted.
	EditOnly bool
	// Tampered means that someone else edited it, so it must be written again.
	Tampered bool

	Question *Question
	Draft    *Draft
	Reply    *Reply
	Bypass   *Bypass
	Reminder *Reminder
}

// Question is the comment that puts decisions to their owners.
type Question struct {
	Pull int
	// Decisions share a commit and a packet. A superseded one shrinks to a line.
	Decisions []decision.Decision
	// Mentions are the only owners to notify; others are named without a mention.
	Mentions []policy.Owner
	// Earlier are the rejections and smaller-plan requests on earlier commits.
	Earlier []decision.Answer
	// BreakGlass is the /break-glass that the decisions review.
	BreakGlass *decision.Answer
}

// Draft is the comment that tells the author what the packet lacks.
type Draft struct {
	// To are the author, or whoever commissioned the agent.
	To   pr.People
	Risk policy.Risk
	// Missing is empty once nothing is asked of the author: it shrinks to a line.
	Missing []policy.Field
	Faults  []policy.AnswerFault
}

// Bypass is the comment on a pull request that merged without green.
type Bypass struct {
	By   pr.Person
	Head pr.SHA
}

// Reply is a command.Reply as it is posted.
type Reply struct {
	To       pr.Person
	Refusals []command.Refusal
	// Verdict is the state after the comment: it holds the ids to type instead.
	Verdict *verdict.Verdict
}
