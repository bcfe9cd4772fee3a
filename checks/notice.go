package checks

import (
	"regexp"
	"strconv"
	"time"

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

// Post is a comment's appearance on GitHub, by GitHub's clock.
type Post struct {
	CommentID int64     `json:"comment_id"`
	At        time.Time `json:"at"`
}

// Notice is a comment as it should read now. Exactly one of its views is set.
type Notice struct {
	Marker Marker
	// Moot means that it is worth editing, but no longer worth posting.
	Moot bool
	// Tampered means that someone else edited it, so it must be written again.
	Tampered bool

	Question *QuestionNotice
	Draft    *DraftNotice
	Reply    *Reply
	Bypass   *BypassNotice
}

// QuestionNotice is the comment that puts decisions to their owners.
type QuestionNotice struct {
	Pull int
	// Decisions share a commit and a packet. A superseded one shrinks to a line.
	Decisions []Decision
	// Mentions are the only owners to notify; others are named without a mention.
	Mentions []policy.Owner
	// AnsweredAt is the commit of the last answer before these, if there was one.
	AnsweredAt SHA
	// Earlier are the rejections and smaller-plan requests on earlier commits.
	Earlier []Answer
	// BreakGlass is the /break-glass that the decisions review.
	BreakGlass *Answer
}

// DraftNotice is the comment that tells the author what the packet lacks.
type DraftNotice struct {
	// To are the author, or whoever commissioned the agent.
	To   People
	Risk policy.Risk
	// Missing is empty once nothing is asked of the author: it shrinks to a line.
	Missing []policy.Field
}

// BypassNotice is the comment on a pull request that merged without green.
type BypassNotice struct {
	By   Person
	Head SHA
}
