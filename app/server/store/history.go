package store

import (
	"context"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// recordLength bounds how far back an author's strikes are counted.
const recordLength = 1000

// Decisions returns a pull request's decisions, oldest first.
func (q Queries) Decisions(ctx context.Context, id PullID) ([]decision.Decision, error) {
	return list(ctx, q, oneDocument[decision.Decision],
		`SELECT data FROM decisions WHERE repository_id = $1 AND pull = $2 ORDER BY asked_at, LENGTH(id), id`, id.Repository, id.Number)
}

// AddDecision stores a new decision. It fails if the id was ever used.
func (tx *Tx) AddDecision(ctx context.Context, repository int64, d decision.Decision) error {
	return tx.exec(ctx, `INSERT INTO decisions (repository_id, id, pull, head, kind, status, asked_at, expires_at, data)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		repository, d.ID, d.Pull, d.Head, d.Kind, d.Status, millis(d.AskedAt), millis(d.ExpiresAt), asJSON(&d))
}

// UpdateDecision stores how a decision stands now.
func (tx *Tx) UpdateDecision(ctx context.Context, repository int64, d decision.Decision) error {
	return tx.exec(ctx, `UPDATE decisions SET status = $3, expires_at = $4, data = $5 WHERE repository_id = $1 AND id = $2`,
		repository, d.ID, d.Status, millis(d.ExpiresAt), asJSON(&d))
}

// Answers returns a pull request's own answers, those given elsewhere for its
// head, and the standing approvals that it uses or that cover its author now.
func (q Queries) Answers(ctx context.Context, p PullSummary, author pr.Person) ([]decision.Answer, error) {
	return list(ctx, q, oneDocument[decision.Answer], `SELECT data FROM answers WHERE repository_id = $1 AND name IN `+foundOnce(`
		SELECT name FROM answers WHERE repository_id = $1 AND pull = $2
		UNION ALL SELECT rests_on FROM answers WHERE repository_id = $1 AND pull = $2
		UNION ALL SELECT name FROM answers WHERE repository_id = $1 AND head = $3
		UNION ALL SELECT name FROM answers WHERE repository_id = $1 AND scope_author = $4 AND scope_until > $5`)+`
		ORDER BY LENGTH(name), name`, p.Repository, p.Number, p.Head, author.ID, millis(p.EvaluatedAt))
}

// AnswersOn returns the answers given on a pull request.
func (q Queries) AnswersOn(ctx context.Context, pull PullID) ([]decision.Answer, error) {
	return list(ctx, q, oneDocument[decision.Answer], `SELECT data FROM answers WHERE repository_id = $1 AND pull = $2 ORDER BY LENGTH(name), name`,
		pull.Repository, pull.Number)
}

// Uses returns the pull requests that a standing approval has covered.
func (q Queries) Uses(ctx context.Context, repository int64, grant decision.AnswerKey) ([]int, error) {
	return list(ctx, q, oneColumn[int], `SELECT DISTINCT pull FROM answers
		WHERE repository_id = $1 AND rests_on = $2 AND source = $3 ORDER BY pull`, repository, grant, decision.SourceStanding)
}

// SaveAnswer stores a new or changed answer.
func (tx *Tx) SaveAnswer(ctx context.Context, repository int64, a decision.Answer) error {
	var scope decision.Scope
	if a.Scope != nil {
		scope = *a.Scope
	}
	return tx.exec(ctx, `INSERT INTO answers (repository_id, name, pull, head, source, rests_on, scope_author, scope_until, data)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (repository_id, name) DO UPDATE SET data = $9`,
		repository, a.Key, a.Pull, a.Head, a.Source, a.From, scope.Author.ID, millis(scope.Until), asJSON(&a))
}

// Record returns the conduct of an author's other pull requests, newest first.
func (q Queries) Record(ctx context.Context, id PullID, author pr.Person) ([]plan.Conduct, error) {
	return list(ctx, q, oneDocument[plan.Conduct], `SELECT conduct FROM pulls
		WHERE repository_id = $1 AND author_id = $3 AND number <> $2 ORDER BY number DESC LIMIT $4`,
		id.Repository, id.Number, author.ID, recordLength)
}

// StatusCount is how many decisions have one status.
type StatusCount struct {
	Status decision.Status
	Count  int
}

// CountOpenDecisions counts the decisions of open pull requests.
func (q Queries) CountOpenDecisions(ctx context.Context) ([]StatusCount, error) {
	return list(ctx, q, func(c *StatusCount) []any { return []any{&c.Status, &c.Count} }, `SELECT d.status, COUNT(*)
		FROM pulls p JOIN decisions d ON d.repository_id = p.repository_id AND d.pull = p.number
		WHERE p.state = 'open' GROUP BY d.status`)
}
