package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Hint is what a webhook said of a pull request. It lets an evaluation read ahead, and
// tell when GitHub's answers are behind. No verdict rests on it.
type Hint struct {
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	Received  time.Time `json:"received,omitzero"`
	Head      pr.SHA    `json:"head,omitempty"`
	// Left is the head before, if the webhook was a push.
	Left         pr.SHA   `json:"left,omitempty"`
	Base         string   `json:"base,omitempty"`
	BaseSHA      pr.SHA   `json:"base_sha,omitempty"`
	Stacked      bool     `json:"stacked,omitempty"`
	ChangedFiles int      `json:"changed_files,omitempty"`
	Labels       []string `json:"labels,omitempty"`
	// Digest is from DigestPull.
	Digest string `json:"shape,omitempty"`
}

// Digest is a short name for the texts, for telling whether they have changed.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		_, _ = io.WriteString(hash, text)
		_, _ = hash.Write([]byte{0})
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// DigestPull digests what both a webhook and a read show of a pull request.
func DigestPull(pull pr.Pull, ownBase string) string {
	draft := ""
	if pull.Draft {
		draft = "draft"
	}
	return Digest(string(pull.Head), ownBase, string(pull.State), draft, pull.Title, strings.Join(strings.Fields(pull.Body), " "))
}

// Rules identifies the contracts and CODEOWNERS that a pull request was judged by.
type Rules struct {
	// Files digests the files' ids. OwnersTip is the commit that CODEOWNERS was read at, unless that is the default branch's.
	Files     string
	OwnersTip pr.SHA
	// Contracts digests what the contracts say, and Owners who owns the changed files. Empty is unknown.
	Contracts, Owners string
}

// PullSummary is the part of a pull request that says what should wake it.
type PullSummary struct {
	PullID

	State   pr.PullState
	Head    pr.SHA
	Base    string
	BaseTip pr.SHA
	// FirstCommits have no parent in the pull request. Its diff changes if the base gains one of them.
	FirstCommits []pr.SHA
	Check        plan.CheckName
	Outcome      pr.Outcome
	EvaluatedAt  time.Time
	Rules        Rules
	// ActivityDigest is of what a survey shows of it.
	ActivityDigest string
	// Revisit is set while something that no survey shows could change its verdict.
	Revisit bool
	// Stale is set when something has happened that its verdict does not reflect.
	Stale bool
}

// Green reports whether the pull request is open and passes.
func (p PullSummary) Green() bool { return p.State == pr.Open && p.Outcome.Passes() }

// Pull is a pull request as its webhooks and its last evaluation left it.
type Pull struct {
	PullSummary

	Hint Hint
	// Webhooks counts those about the pull request itself.
	Webhooks int64
	Queued   bool

	// Judged is the generation that the last evaluation saw.
	Judged    int64
	Title     string
	Author    pr.Person
	WatchesCI bool
	// Rights is nil if the verdict depends on none.
	Rights *Rights
	Last   LastEvaluation
}

// LastEvaluation is what one evaluation passes to the next.
type LastEvaluation struct {
	Memory    checks.Memory   `json:"memory,omitzero"`
	Language  policy.Language `json:"language,omitempty"`
	UpdatedAt time.Time       `json:"updated_at,omitzero"`
	Digest    string          `json:"shape,omitempty"`
	// Idle is set while gating has not begun, or nothing has happened on the pull request since.
	Idle     bool  `json:"resting,omitempty"`
	Webhooks int64 `json:"touches,omitempty"`
	// WatchedLabels are those that its contracts' rules look at.
	WatchedLabels []string `json:"watched_labels,omitempty"`
	// Ledger is the hash of its latest ledger entry.
	Ledger    string `json:"ledger,omitempty"`
	MergeBase pr.SHA `json:"merge_base,omitempty"`
	// Contracts are the blob ids of those that judged it while it was open.
	Contracts []string `json:"contracts,omitempty"`
}

const (
	byPull        = ` WHERE repository_id = $1 AND number = $2`
	summaryFields = `repository_id, number, state, head, base, base_tip, roots, check_name, outcome, looked_at,
		basis, owners_tip, contracts_digest, owners_digest, activity, revisit`
)

// summaryColumns are summaryFields, then stale.
func summaryColumns(p *PullSummary) []any {
	return []any{
		&p.Repository, &p.Number, &p.State, &p.Head, &p.Base, &p.BaseTip, asJSON(&p.FirstCommits), &p.Check, &p.Outcome, asTime(&p.EvaluatedAt),
		&p.Rules.Files, &p.Rules.OwnersTip, &p.Rules.Contracts, &p.Rules.Owners, &p.ActivityDigest, &p.Revisit, &p.Stale,
	}
}

// Pull returns a pull request; one never seen has only its id.
func (q Queries) Pull(ctx context.Context, id PullID) (Pull, error) {
	p := Pull{PullSummary: PullSummary{PullID: id}}
	err := q.sql.QueryRowContext(ctx, `SELECT `+summaryFields+`, `+stale+`, hint, touches, queued, judged, title, author, author_id,
		watches_ci, rights, data FROM pulls p`+byPull, id.Repository, id.Number,
	).Scan(append(summaryColumns(&p.PullSummary), asJSON(&p.Hint), &p.Webhooks, &p.Queued, &p.Judged, &p.Title, &p.Author.Login, &p.Author.ID,
		&p.WatchesCI, asJSON(&p.Rights), asJSON(&p.Last))...)
	return p, orZero(err)
}

// SavePull stores what an evaluation found. What webhooks wrote is left alone.
func (tx *Tx) SavePull(ctx context.Context, p Pull, output Output) error {
	return tx.exec(ctx, `INSERT INTO pulls (`+summaryFields+`, judged, title, author, author_id, watches_ci, watches_rights, rights, conduct, data, output)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26)
		ON CONFLICT (repository_id, number) DO UPDATE SET state = $3, head = $4, base = $5, base_tip = $6, roots = $7,
			check_name = $8, outcome = $9, looked_at = $10, basis = $11, owners_tip = $12, contracts_digest = $13, owners_digest = $14,
			activity = $15, revisit = $16, judged = $17, title = $18, author = $19, author_id = $20,
			watches_ci = $21, watches_rights = $22, rights = $23, conduct = $24, data = $25, output = $26`,
		p.Repository, p.Number, p.State, p.Head, p.Base, p.BaseTip, asJSON(&p.FirstCommits), p.Check, p.Outcome, millis(p.EvaluatedAt),
		p.Rules.Files, p.Rules.OwnersTip, p.Rules.Contracts, p.Rules.Owners, p.ActivityDigest, p.Revisit,
		p.Judged, strings.ReplaceAll(p.Title, "\x00", ""), p.Author.Login, p.Author.ID,
		p.WatchesCI, p.Rights != nil, asJSON(&p.Rights), asJSON(&p.Last.Memory.Conduct), asJSON(&p.Last), asJSON(&output))
}

// SaveIdlePull records a pull request that was idle when gating began, unless it is known.
func (tx *Tx) SaveIdlePull(ctx context.Context, id PullID, updatedAt time.Time) error {
	return tx.exec(ctx, `INSERT INTO pulls (repository_id, number, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		id.Repository, id.Number, asJSON(&LastEvaluation{Idle: true, UpdatedAt: updatedAt}))
}

// WakePull wakes a pull request for something that happened on it.
func (tx *Tx) WakePull(ctx context.Context, cause Cause, id PullID) error {
	// The work's row comes first, as in an evaluation, so that the two cannot deadlock.
	if err := tx.Wake(ctx, cause, id.Key(KindPull)); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO pulls (repository_id, number, touches) VALUES ($1, $2, 1)
		ON CONFLICT (repository_id, number) DO UPDATE SET touches = pulls.touches + 1`, id.Repository, id.Number)
}

// SaveHint keeps a woken pull request's hint, unless a newer one is there.
func (tx *Tx) SaveHint(ctx context.Context, id PullID, hint Hint) error {
	return tx.exec(ctx, `UPDATE pulls SET hint = $3, hinted_head = $4, hinted_at = $5, hinted_base = $6`+byPull+` AND hinted_at <= $5`,
		id.Repository, id.Number, asJSON(&hint), hint.Head, millis(hint.UpdatedAt), hint.Base)
}

// SetQueued records whether the pull request is thought to be in the merge queue.
func (tx *Tx) SetQueued(ctx context.Context, id PullID, queued bool) error {
	return tx.exec(ctx, `INSERT INTO pulls (repository_id, number, queued) VALUES ($1, $2, $3)
		ON CONFLICT (repository_id, number) DO UPDATE SET queued = $3`, id.Repository, id.Number, queued)
}

// AddSignal stores something for the next evaluation. A name used before adds nothing.
func (tx *Tx) AddSignal(ctx context.Context, id PullID, name string, signal answer.Signals) error {
	return tx.exec(ctx, `INSERT INTO signals (repository_id, pull, name, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		id.Repository, id.Number, name, asJSON(&signal))
}

// SignalNames returns the names of the pull request's signals that start with a prefix.
func (q Queries) SignalNames(ctx context.Context, id PullID, prefix string) ([]string, error) {
	return list(ctx, q, oneColumn[string], `SELECT name FROM signals WHERE repository_id = $1 AND pull = $2 AND SUBSTR(name, 1, $3) = $4`,
		id.Repository, id.Number, len(prefix), prefix)
}

// Signals returns all that was stored for the pull request.
func (q Queries) Signals(ctx context.Context, id PullID) (answer.Signals, error) {
	rows, err := list(ctx, q, oneDocument[answer.Signals],
		`SELECT data FROM signals WHERE repository_id = $1 AND pull = $2 ORDER BY name`, id.Repository, id.Number)
	var all answer.Signals
	for _, row := range rows {
		all.Submissions, all.Edits = append(all.Submissions, row.Submissions...), append(all.Edits, row.Edits...)
		all.Confirmations, all.Assignees = append(all.Confirmations, row.Confirmations...), all.Assignees.With(row.Assignees...)
		all.Presses = append(all.Presses, row.Presses...)
	}
	return all, err
}
