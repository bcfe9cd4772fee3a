package checks

import (
	"fmt"
	"time"
)

// CommentKind is where on a pull request something was written.
type CommentKind string

// The places. Each has its own sequence of ids.
const (
	IssueComment  CommentKind = "comment"
	Review        CommentKind = "review"
	ReviewComment CommentKind = "review_comment"
)

// CommentRef identifies a comment, a review or a review comment.
type CommentRef struct {
	Kind CommentKind `json:"kind"`
	ID   int64       `json:"id"`
}

func (r CommentRef) String() string { return fmt.Sprintf("%s/%d", r.Kind, r.ID) }

// ReviewState is a review's verdict.
type ReviewState string

// The states, as webhooks spell them.
const (
	ReviewApproved  ReviewState = "approved"
	ReviewChanges   ReviewState = "changes_requested"
	ReviewCommented ReviewState = "commented"
	ReviewDismissed ReviewState = "dismissed"
)

// Comment is a comment, submitted review or review comment as it reads now.
type Comment struct {
	Ref       CommentRef
	Author    Person
	Body      string
	CreatedAt time.Time
	Edited    bool
	// EditedByOther is set when the last edit was not its author's.
	EditedByOther bool
	// Own is set when this App wrote it.
	Own bool
	// ViaApp is set when an App wrote it with a person's token.
	ViaApp bool
	// Review and Commit are set for reviews.
	Review ReviewState
	Commit SHA
}

// Thread is a pull request's conversation: every review and review comment,
// and every issue comment whose id is From or higher.
type Thread struct {
	Comments []Comment
	From     int64
}

// Submission is a comment that matters, as first written. Its text is not kept.
type Submission struct {
	Ref      CommentRef  `json:"ref"`
	Author   Person      `json:"author"`
	At       time.Time   `json:"at"`
	Commands []Command   `json:"commands,omitempty"`
	Review   ReviewState `json:"review,omitempty"`
	Commit   SHA         `json:"commit,omitempty"`
	ViaApp   bool        `json:"via_app,omitempty"`
	// Received is when its webhook came; zero if it was found in the thread.
	Received time.Time `json:"received,omitzero"`
	// Edited is set when it was found already edited, so its first text is unknown.
	Edited bool `json:"-"`
}

// Edit is a webhook's word that a comment was edited, deleted or dismissed.
type Edit struct {
	Ref CommentRef `json:"ref"`
	// Commands are those left in it.
	Commands  []Command `json:"commands,omitempty"`
	Deleted   bool      `json:"deleted,omitempty"`
	Dismissed bool      `json:"dismissed,omitempty"`
	// WasPlain is set when the text before the edit held no command.
	WasPlain bool `json:"was_plain,omitempty"`
}

// Confirmation is a signed-in owner confirming their /approve in a browser.
type Confirmation struct {
	// Answer is the one /approve that was on the page: a later one needs its own.
	Answer AnswerKey `json:"answer"`
	By     Person    `json:"by"`
	At     time.Time `json:"at"`
}

// Press is a signed-in owner pressing Approve on a decision's page. It is stored
// before the server posts the command as their comment, and vouches for one such comment.
type Press struct {
	Decision DecisionID `json:"decision"`
	By       Person     `json:"by"`
	At       time.Time  `json:"at"`
}

// Signals are all that was ever stored for a pull request from outside a look.
type Signals struct {
	Submissions   []Submission   `json:"remarks,omitempty"`
	Edits         []Edit         `json:"amendments,omitempty"`
	Confirmations []Confirmation `json:"confirmations,omitempty"`
	Presses       []Press        `json:"presses,omitempty"`
	// Assignees are those an opened or assigned webhook showed, in order.
	Assignees People `json:"assignees,omitempty"`
}

// Submission returns what matters in the comment, if anything does.
func (c Comment) Submission() (Submission, bool) {
	if c.Own {
		return Submission{}, false
	}
	remark := Submission{
		Ref: c.Ref, Author: c.Author, At: c.CreatedAt, Commands: ParseCommands(c.Body),
		Review: c.Review, Commit: c.Commit, ViaApp: c.ViaApp, Edited: c.Edited,
	}
	return remark, len(remark.Commands) > 0 || c.Review == ReviewApproved || c.Review == ReviewChanges
}
