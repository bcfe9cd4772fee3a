package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Reading is a pull request's request for the reviewer's answer. It holds no diff.
type Reading struct {
	opinion.Reading
	PullID

	// Sent is set once the request may have reached the model.
	Sent bool
	// Request is zero once there is an answer.
	Request ReadingRequest
}

// ReadingRequest is what a prompt is made from.
type ReadingRequest struct {
	MergeBase pr.SHA        `json:"merge_base,omitempty"`
	Head      pr.SHA        `json:"head,omitempty"`
	Words     opinion.Words `json:"words,omitzero"`
}

// Key is the work of answering the diff, which all the repository's pull requests share.
func (r Reading) Key() Key { return Key{KindReviewer, r.Repository, r.Diff} }

// Readings returns a pull request's, oldest first.
func (q Queries) Readings(ctx context.Context, id PullID) ([]opinion.Reading, error) {
	return list(ctx, q, func(r *opinion.Reading) []any { return []any{&r.Diff, asTime(&r.WantedAt), asJSON(&r.Answer)} },
		`SELECT diff, wanted_at, answer FROM readings WHERE repository_id = $1 AND pull = $2 ORDER BY wanted_at, diff`, id.Repository, id.Number)
}

// ReadingsOfDiff returns those of every pull request that has had the diff, newest first.
func (q Queries) ReadingsOfDiff(ctx context.Context, repository int64, diff string) ([]Reading, error) {
	return list(ctx, q, func(r *Reading) []any {
		return []any{&r.Repository, &r.Number, &r.Diff, asTime(&r.WantedAt), &r.Sent, asJSON(&r.Request), asJSON(&r.Answer)}
	}, `SELECT repository_id, pull, diff, wanted_at, sent, request, answer FROM readings
		WHERE repository_id = $1 AND diff = $2 ORDER BY wanted_at DESC, pull`, repository, diff)
}

// AddReading stores a pull request's first request about a diff.
func (tx *Tx) AddReading(ctx context.Context, r Reading) error {
	return tx.exec(ctx, `INSERT INTO readings (repository_id, pull, diff, wanted_at, request, answer) VALUES ($1, $2, $3, $4, $5, $6)`,
		r.Repository, r.Number, r.Diff, millis(r.WantedAt), asJSON(&r.Request), asJSON(&r.Answer))
}

// MarkReadingSent counts a request that is about to leave. It reports false if the day's limit is reached.
func (tx *Tx) MarkReadingSent(ctx context.Context, r Reading, now time.Time, dailyLimit int) (bool, error) {
	_, err := one(ctx, tx.Queries, oneColumn[int], `INSERT INTO reviewer_days (day, requests) VALUES ($1, 1)
		ON CONFLICT (day) DO UPDATE SET requests = reviewer_days.requests + 1 WHERE reviewer_days.requests < $2 RETURNING requests`,
		now.UTC().Format(time.DateOnly), dailyLimit)
	if err != nil {
		return false, orZero(err)
	}
	return true, tx.exec(ctx, `UPDATE readings SET sent = TRUE WHERE repository_id = $1 AND pull = $2 AND diff = $3`, r.Repository, r.Number, r.Diff)
}

// AnswerReading stores the answer.
func (tx *Tx) AnswerReading(ctx context.Context, r Reading, answer opinion.Answer) error {
	return tx.exec(ctx, `UPDATE readings SET answer = $4, request = '{}' WHERE repository_id = $1 AND pull = $2 AND diff = $3`,
		r.Repository, r.Number, r.Diff, asJSON(&answer))
}
