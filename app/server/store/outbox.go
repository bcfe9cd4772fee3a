package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Message is one thing to write on a pull request. One of its parts is set.
type Message struct {
	Comment  string        `json:"comment,omitempty"`
	Reaction pr.CommentRef `json:"reaction,omitzero"`
	Label    string        `json:"label,omitempty"`
	// Remove takes the Label off.
	Remove bool `json:"remove,omitempty"`
	// Reviewer is asked for a review.
	Reviewer policy.Owner `json:"reviewer,omitempty"`
}

// Outgoing is a message's place in the outbox.
type Outgoing struct {
	// Name is a comment's marker, or says which reaction or label it is.
	Name   string
	Digest string
	// EditOnly is set for a comment that is worth editing but not posting.
	EditOnly bool
	Revision int64
	Sent     int64
	// TriedAt is set while a post may have gone through unanswered.
	TriedAt time.Time
	Post    pr.Post
}

// Pending reports whether GitHub does not show the message yet.
func (o Outgoing) Pending() bool { return o.Sent < o.Revision }

const byMessage = ` WHERE repository_id = $1 AND pull = $2 AND name = $3`

// Outbox returns all that was ever queued for a pull request, in order.
func (q Queries) Outbox(ctx context.Context, id PullID) ([]Outgoing, error) {
	return list(ctx, q, func(o *Outgoing) []any {
		return []any{&o.Name, &o.Digest, &o.EditOnly, &o.Revision, &o.Sent, asTime(&o.TriedAt), &o.Post.CommentID, asTime(&o.Post.At)}
	}, `SELECT name, digest, moot, revision, sent, tried_at, comment_id, posted_at FROM outbox
		WHERE repository_id = $1 AND pull = $2 ORDER BY position`, id.Repository, id.Number)
}

// Message returns a message as it should read now, and its revision.
func (q Queries) Message(ctx context.Context, id PullID, name string) (message Message, revision int64, err error) {
	err = q.sql.QueryRowContext(ctx, `SELECT data, revision FROM outbox`+byMessage, id.Repository, id.Number, name).
		Scan(asJSON(&message), &revision)
	return message, revision, err
}

// Send queues a message, or a new revision of it.
func (tx *Tx) Send(ctx context.Context, id PullID, outgoing Outgoing, message Message) error {
	return tx.exec(ctx, `INSERT INTO outbox (repository_id, pull, name, position, digest, moot, data)
		VALUES ($1, $2, $3, (SELECT COUNT(*) FROM outbox WHERE repository_id = $1 AND pull = $2), $4, $5, $6)
		ON CONFLICT (repository_id, pull, name) DO UPDATE SET digest = $4, moot = $5, data = $6, revision = outbox.revision + 1`,
		id.Repository, id.Number, outgoing.Name, outgoing.Digest, outgoing.EditOnly, asJSON(&message))
}

// MarkTried records when a revision of a comment was sent off; zero once it surely was not posted.
func (tx *Tx) MarkTried(ctx context.Context, id PullID, name string, revision int64, at time.Time) error {
	return tx.exec(ctx, `UPDATE outbox SET tried = $4, tried_at = $5`+byMessage, id.Repository, id.Number, name, revision, millis(at))
}

// MarkPosted records where the comment last tried appeared, unless that is known.
func (tx *Tx) MarkPosted(ctx context.Context, id PullID, name string, post pr.Post) error {
	return tx.exec(ctx, `UPDATE outbox SET comment_id = $4, posted_at = $5, sent = tried`+byMessage+` AND comment_id = 0`,
		id.Repository, id.Number, name, post.CommentID, millis(post.At))
}

// MarkSent records that a revision needs no more writing.
func (tx *Tx) MarkSent(ctx context.Context, id PullID, name string, revision int64) error {
	return tx.exec(ctx, `UPDATE outbox SET sent = $4`+byMessage, id.Repository, id.Number, name, revision)
}
