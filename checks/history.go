package checks

import (
	"maps"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

// History is what earlier looks left behind.
type History struct {
	Memory Memory
	// Decisions are this pull request's, oldest first.
	Decisions []Decision
	// Answers are this pull request's, and from others those that bear on it:
	// blocks on its head, and standing approvals for its author.
	Answers []Answer
	// Uses are the pull requests that each standing approval has covered.
	Uses map[AnswerKey][]int
	// Posts has every marker ever issued here; zero for one not posted yet.
	Posts map[Marker]Post
	// Record is the conduct of the author's other pull requests, newest first.
	Record []Conduct
	// LastNumber is the highest number this year's ids have reached.
	LastNumber int
}

// Memory is what only Evaluate needs to recall about a pull request.
type Memory struct {
	Head      SHA       `json:"head,omitempty"`
	Base      string    `json:"base,omitempty"`
	HeadSince time.Time `json:"head_since,omitzero"`
	// Outcome and Previewed are from the last look while it was open.
	Outcome   Outcome `json:"outcome,omitempty"`
	Previewed bool    `json:"previewed,omitempty"`
	// Packet stands in for the description while it is in the merge queue.
	Packet policy.Packet `json:"packet,omitzero"`

	// Lines is Diff.Lines for every head seen.
	Lines         map[SHA]string `json:"lines,omitempty"`
	Commissioners People         `json:"commissioners,omitempty"`
	Contributors  People         `json:"contributors,omitempty"`
	CoAuthors     People         `json:"co_authors,omitempty"`

	// Judged is false for a remark whose webhook, if it comes, will know better.
	Judged      map[string]bool `json:"judged,omitempty"`
	Revocations []Revocation    `json:"revocations,omitempty"`
	// ReviewsAfter is when owners were last asked afresh; older reviews are spent.
	ReviewsAfter time.Time `json:"reviews_after,omitzero"`
	// Reopened is the head on which they were.
	Reopened SHA `json:"reopened,omitempty"`
	// Pushed are the decisions that a push superseded and that are yet to be asked again.
	Pushed []DecisionID `json:"pushed,omitempty"`
	// Outsiders has one entry for each reply to someone without write access.
	Outsiders []Person `json:"outsiders,omitempty"`
	// LastComment is the highest issue comment id read.
	LastComment int64 `json:"last_comment,omitempty"`
	// Strays are the App's comments that this database has no record of writing.
	Strays []int64 `json:"strays,omitempty"`

	Questions []QuestionRecord `json:"questions,omitempty"`
	// QuietUntil moves on with each question comment, to space them out.
	QuietUntil time.Time `json:"quiet_until,omitzero"`
	Draft      Marker    `json:"draft,omitempty"`

	// ChecksSince and ChecksAsked are about this head's wait for CI.
	ChecksSince time.Time `json:"checks_since,omitzero"`
	ChecksAsked Cause     `json:"checks_asked,omitempty"`

	Conduct Conduct `json:"conduct,omitzero"`
	// Pardoned is the head whose approval ended its author's strikes.
	Pardoned    SHA  `json:"pardoned,omitempty"`
	MergeLogged bool `json:"merge_logged,omitempty"`
}

// Revocation is a /revoke, kept in case the approval it names arrives later.
type Revocation struct {
	Decision DecisionID `json:"decision"`
	By       Person     `json:"by"`
	At       time.Time  `json:"at"`
	Comment  CommentRef `json:"comment"`
}

// QuestionRecord is one question comment.
type QuestionRecord struct {
	Marker     Marker         `json:"marker"`
	Decisions  []DecisionID   `json:"decisions"`
	Mentions   []policy.Owner `json:"mentions,omitempty"`
	AnsweredAt SHA            `json:"answered_at,omitempty"`
	// Released is set once its turn to be posted has come.
	Released bool `json:"released,omitempty"`
	Seen     bool `json:"seen,omitempty"`
	Reposted bool `json:"reposted,omitempty"`
	// Final is set once it has been written with every decision superseded.
	Final bool `json:"final,omitempty"`
}

// Conduct is how a pull request counts towards its author's strikes.
type Conduct struct {
	StruckAt   time.Time `json:"struck_at,omitzero"`
	PardonedAt time.Time `json:"pardoned_at,omitzero"`
	Passed     bool      `json:"passed,omitempty"`
}

// clone lets an evaluation work on a History without touching its caller's.
func (h History) clone() History {
	h.Decisions, h.Answers = slices.Clone(h.Decisions), slices.Clone(h.Answers)
	m := &h.Memory
	m.Questions, m.Pushed = slices.Clone(m.Questions), slices.Clone(m.Pushed)
	m.Revocations, m.Outsiders, m.Strays = slices.Clip(m.Revocations), slices.Clip(m.Outsiders), slices.Clip(m.Strays)
	m.Lines, m.Judged, h.Posts = copied(m.Lines), copied(m.Judged), copied(h.Posts)
	return h
}

func copied[K comparable, V any](from map[K]V) map[K]V {
	into := make(map[K]V, len(from))
	maps.Copy(into, from)
	return into
}
