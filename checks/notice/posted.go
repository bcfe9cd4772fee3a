package notice

import (
	"maps"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Memory is this stage's stored state.
type Memory struct {
	// LastComment is the highest issue comment id read.
	LastComment int64 `json:"last_comment,omitempty"`
	// Unrecorded are the App's comments that this database has no record of writing.
	Unrecorded []int64 `json:"strays,omitempty"`

	Questions []QuestionRecord `json:"questions,omitempty"`
	// QuietUntil moves on with each question comment, to space them out.
	QuietUntil time.Time `json:"quiet_until,omitzero"`
	Draft      Marker    `json:"draft,omitempty"`
	// Reminded and Escalations are the live decisions that have had those comments.
	Reminded    []pr.DecisionID `json:"reminded,omitempty"`
	Escalations []pr.DecisionID `json:"escalations,omitempty"`
}

// QuestionRecord is one question comment.
type QuestionRecord struct {
	Marker    Marker          `json:"marker"`
	Decisions []pr.DecisionID `json:"decisions"`
	Mentions  []policy.Owner  `json:"mentions,omitempty"`
	// Released is set once its turn to be posted has come.
	Released bool `json:"released,omitempty"`
	Seen     bool `json:"seen,omitempty"`
	Reposted bool `json:"reposted,omitempty"`
	// Final is set once it has been written with every decision superseded.
	Final bool `json:"final,omitempty"`
}

// Posted is what the thread shows of the App's own comments.
type Posted struct {
	Memory Memory
	// Posts has every marker ever issued here; zero for one not posted yet.
	Posts map[Marker]pr.Post
	// Restored is set when the thread shows that the database has lost part of the past.
	Restored bool
	// LastNumber is the highest id of this year in the comments that it lost.
	LastNumber int
}

// FindPosted finds the App's own comments in the thread: those whose posting
// went unanswered, and those this database never knew.
func FindPosted(thread pr.Thread, posts map[Marker]pr.Post, memory Memory, now time.Time) Posted {
	p := Posted{Memory: memory, Posts: map[Marker]pr.Post{}}
	maps.Copy(p.Posts, posts)
	known := map[int64]bool{}
	for _, post := range posts {
		known[post.CommentID] = true
	}
	for _, comment := range thread.Comments {
		id := comment.Ref.ID
		if comment.Ref.Kind != pr.IssueComment {
			continue
		}
		if p.Memory.LastComment = max(p.Memory.LastComment, id); !comment.Own || known[id] || slices.Contains(memory.Unrecorded, id) {
			continue
		}
		marker, _ := FindMarker(comment.Body)
		switch post, issued := p.Posts[marker]; {
		case !issued:
			p.Restored, p.Memory.Unrecorded = true, append(slices.Clip(p.Memory.Unrecorded), id)
			p.LastNumber = max(p.LastNumber, marker.Number(now.UTC().Year()))
		case post.CommentID == 0:
			p.Posts[marker] = pr.Post{CommentID: id, At: comment.CreatedAt}
		}
	}
	return p
}

// WithPosts returns the queue with each decision's first appearance on GitHub.
func (p Posted) WithPosts(q *decision.Queue) *decision.Queue {
	q = q.Clone()
	q.LastNumber = max(q.LastNumber, p.LastNumber)
	for _, record := range p.Memory.Questions {
		for _, id := range record.Decisions {
			if d := q.Find(id); d != nil && d.Posted.CommentID == 0 {
				d.Posted = p.Posts[record.Marker]
			}
		}
	}
	return q
}

// Delayed returns the decisions whose comment waits its turn.
func (p Posted) Delayed() map[pr.DecisionID]bool {
	delayed := map[pr.DecisionID]bool{}
	for _, record := range p.Memory.Questions {
		for _, id := range record.Decisions {
			delayed[id] = !record.Released && !record.Reposted
		}
	}
	return delayed
}
