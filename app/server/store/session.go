package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Session is a person signed in to the pages.
type Session struct {
	ID string
	// SealedToken is their GitHub token, encrypted.
	SealedToken string
	ExpiresAt   time.Time
	Access      Access
}

// Access is what GitHub said that a person can see, and when it was asked.
type Access struct {
	At     time.Time `json:"at"`
	Person pr.Person `json:"person"`
	// Repositories are owner/name by id.
	Repositories map[int64]string `json:"repositories"`
	// Administered are those among them that they are an admin of.
	Administered []int64 `json:"administered"`
	// Teams are those asked about since, in Key form: whether they are a member.
	Teams map[policy.Owner]bool `json:"teams"`
}

// Session returns a session that has not expired, or ErrNotFound.
func (q Queries) Session(ctx context.Context, id string, now time.Time) (Session, error) {
	session := Session{ID: id}
	err := q.sql.QueryRowContext(ctx, `SELECT token, expires_at, data FROM sessions WHERE id = $1 AND expires_at > $2`, id, millis(now)).
		Scan(&session.SealedToken, asTime(&session.ExpiresAt), asJSON(&session.Access))
	return session, err
}

// AddSession stores a new session, and drops those that have expired.
func (tx *Tx) AddSession(ctx context.Context, session Session, now time.Time) error {
	if err := tx.exec(ctx, `DELETE FROM sessions WHERE expires_at <= $1`, millis(now)); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO sessions (id, token, expires_at, data) VALUES ($1, $2, $3, $4)`,
		session.ID, session.SealedToken, millis(session.ExpiresAt), asJSON(&session.Access))
}

// SetAccess replaces what a session can see. One that has ended stays ended.
func (tx *Tx) SetAccess(ctx context.Context, id string, access Access) error {
	return tx.exec(ctx, `UPDATE sessions SET data = $2 WHERE id = $1`, id, asJSON(&access))
}

// DeleteSession ends a session.
func (tx *Tx) DeleteSession(ctx context.Context, id string) error {
	return tx.exec(ctx, `DELETE FROM sessions WHERE id = $1`, id)
}
