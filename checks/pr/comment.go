package pr

import (
	"cmp"
	"fmt"
	"time"
)

// ReadsCatchUp is how long a read may lag behind a webhook or a write.
const ReadsCatchUp = 2 * time.Minute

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

// Post is a comment's appearance on GitHub, by GitHub's clock.
type Post struct {
	CommentID int64     `json:"comment_id"`
	At        time.Time `json:"at"`
}

// Precedes reports whether one comment was surely written before another. Times
// are whole seconds, and only ids of the same kind share a sequence.
func Precedes(at time.Time, ref CommentRef, otherAt time.Time, other CommentRef) bool {
	return at.Before(otherAt) || (at.Equal(otherAt) && ref.Kind == other.Kind && ref.ID < other.ID)
}

// Comments finds a comment in the thread, or among those that were read one by one.
type Comments struct {
	Thread []Comment

	listed, fetched map[CommentRef]*Comment
}

// NewComments indexes a thread.
func NewComments(thread Thread, facts Facts) Comments {
	listed := make(map[CommentRef]*Comment, len(thread.Comments))
	for i, comment := range thread.Comments {
		listed[comment.Ref] = &thread.Comments[i]
	}
	return Comments{Thread: thread.Comments, listed: listed, fetched: facts.Comments}
}

// Fetched returns a comment as read by itself, which alone shows ViaApp; nil if it is gone.
func (c Comments) Fetched(ref CommentRef) *Comment {
	if ref.Kind == Review {
		return c.listed[ref] // the thread has every review, and none shows ViaApp
	}
	return c.fetched[ref]
}

// Current returns a comment as it reads now; nil if it is gone.
func (c Comments) Current(ref CommentRef) *Comment { return cmp.Or(c.listed[ref], c.Fetched(ref)) }

// ToFetch names the read behind Current. The thread may be partial or behind, so
// a comment that it lacks is read by itself.
func (c Comments) ToFetch(ref CommentRef) Wanted {
	if c.listed[ref] != nil {
		return Wanted{}
	}
	return ref.ToFetch()
}

// ToFetch names the read behind Comments.Fetched.
func (r CommentRef) ToFetch() Wanted {
	if r.Kind == Review {
		return Wanted{}
	}
	return Wanted{Comments: []CommentRef{r}}
}
