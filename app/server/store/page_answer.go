package store

import (
	"context"
	"fmt"
	"time"

	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// PageAnswer is a command that a person gave with a button, and how far posting it has come.
type PageAnswer struct {
	Person   int64
	Pull     PullID
	Decision pr.DecisionID
	Verb     command.Verb

	// PressedAt is zero if GitHub surely has no comment of it.
	PressedAt time.Time
	// Comment is zero until GitHub is known to have it. Previous is the comment of the same answer before.
	Comment, Previous int64
}

const (
	pageAnswerFields = `person_id, repository_id, decision, verb, pull, pressed_at, comment_id, previous_id`
	byPageAnswer     = ` WHERE person_id = $1 AND repository_id = $2 AND decision = $3 AND verb = $4`
)

func pageAnswerColumns(a *PageAnswer) []any {
	return []any{&a.Person, &a.Pull.Repository, &a.Decision, &a.Verb, &a.Pull.Number, asTime(&a.PressedAt), &a.Comment, &a.Previous}
}

// PageAnswers returns those that a person is known to have posted since a time, newest first.
func (q Queries) PageAnswers(ctx context.Context, person int64, since time.Time) ([]PageAnswer, error) {
	return list(ctx, q, pageAnswerColumns, `SELECT `+pageAnswerFields+` FROM page_answers
		WHERE person_id = $1 AND pressed_at > $2 AND comment_id <> 0 ORDER BY comment_id DESC`, person, millis(since))
}

// ClaimPageAnswer lets the caller alone post an answer, and returns what is
// known of earlier tries. It returns ErrNotFound while another request has the claim.
func (tx *Tx) ClaimPageAnswer(ctx context.Context, a PageAnswer, now, until time.Time) (PageAnswer, error) {
	return one(ctx, tx.Queries, pageAnswerColumns, `INSERT INTO page_answers (person_id, repository_id, decision, verb, pull, claimed_until)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (person_id, repository_id, decision, verb)
		DO UPDATE SET claimed_until = $6 WHERE page_answers.claimed_until <= $7 RETURNING `+pageAnswerFields,
		a.Person, a.Pull.Repository, a.Decision, a.Verb, a.Pull.Number, millis(until), millis(now))
}

// SavePageAnswer records how far a claimed answer has come.
func (tx *Tx) SavePageAnswer(ctx context.Context, a PageAnswer) error {
	return tx.exec(ctx, `UPDATE page_answers SET pressed_at = $5, comment_id = $6, previous_id = $7`+byPageAnswer,
		a.Person, a.Pull.Repository, a.Decision, a.Verb, millis(a.PressedAt), a.Comment, a.Previous)
}

// ReleasePageAnswer ends a claim.
func (tx *Tx) ReleasePageAnswer(ctx context.Context, a PageAnswer) error {
	return tx.exec(ctx, `UPDATE page_answers SET claimed_until = 0`+byPageAnswer, a.Person, a.Pull.Repository, a.Decision, a.Verb)
}

// SetPress stores the one press that vouches for an approval's comment, however
// often posting it is tried. It removes the press if the answer has no PressedAt.
func (tx *Tx) SetPress(ctx context.Context, a PageAnswer, by pr.Person) error {
	name := fmt.Sprintf("press/%s/%d/%d", a.Decision, a.Person, a.Previous)
	err := tx.exec(ctx, `DELETE FROM signals WHERE repository_id = $1 AND pull = $2 AND name = $3`, a.Pull.Repository, a.Pull.Number, name)
	if err != nil || a.PressedAt.IsZero() {
		return err
	}
	return tx.AddSignal(ctx, a.Pull, name, answer.Signals{Presses: []answer.Press{{Decision: a.Decision, By: by, At: a.PressedAt}}})
}
