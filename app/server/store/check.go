package store

import (
	"context"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

// CheckID identifies one check name on one commit.
type CheckID struct {
	Repository int64
	Head       pr.SHA
	Name       plan.CheckName
}

// Key is the work of publishing the check.
func (c CheckID) Key() Key {
	return Key{KindCheck, c.Repository, string(c.Head) + " " + string(c.Name)}
}

// Check is the inverse of CheckID.Key.
func (k Key) Check() CheckID {
	head, name, _ := strings.Cut(k.Subject, " ")
	return CheckID{k.Repository, pr.SHA(head), plan.CheckName(name)}
}

// Published is what GitHub was last told.
type Published struct {
	Conclusion verdict.Conclusion
	Digest     string
	// ConfirmedAt is when GitHub was last known to show it; zero while a write is unconfirmed.
	ConfirmedAt time.Time
	// SettlesAt is until when a write that went unanswered may still land.
	SettlesAt time.Time
}

// Published returns what GitHub was last told; zero if nothing.
func (q Queries) Published(ctx context.Context, id CheckID) (Published, error) {
	var p Published
	err := q.sql.QueryRowContext(ctx, `SELECT conclusion, digest, confirmed_at, settles_at FROM published
		WHERE repository_id = $1 AND head = $2 AND check_name = $3`, id.Repository, id.Head, id.Name,
	).Scan(&p.Conclusion, &p.Digest, asTime(&p.ConfirmedAt), asTime(&p.SettlesAt))
	return p, orZero(err)
}

// SavePublished records what GitHub is told, or is found to show.
func (tx *Tx) SavePublished(ctx context.Context, id CheckID, p Published) error {
	return tx.exec(ctx, `INSERT INTO published (repository_id, head, check_name, conclusion, digest, confirmed_at, settles_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (repository_id, head, check_name) DO UPDATE SET conclusion = $4, digest = $5, confirmed_at = $6, settles_at = $7`,
		id.Repository, id.Head, id.Name, p.Conclusion, p.Digest, millis(p.ConfirmedAt), millis(p.SettlesAt))
}

// Republish makes the next verdict on the commit a new run even if it is the same.
func (tx *Tx) Republish(ctx context.Context, repository int64, head pr.SHA) error {
	return tx.exec(ctx, `UPDATE published SET digest = '' WHERE repository_id = $1 AND head = $2`, repository, head)
}

// greens returns the work of publishing each check that may be green on the commit.
func (q Queries) greens(ctx context.Context, repository int64, head pr.SHA) ([]Key, error) {
	return list(ctx, q, keyColumns, `SELECT 'check', repository_id, head || ' ' || check_name FROM published
		WHERE repository_id = $1 AND head = $2 AND conclusion = $3 ORDER BY check_name`, repository, head, verdict.Success)
}

// Output is a pull request's verdict, ready to publish.
type Output struct {
	Check  verdict.Output `json:"check"`
	Ledger string         `json:"ledger,omitempty"`
	// RestsOn are the pull requests whose standing approvals it uses.
	RestsOn []int `json:"rests_on,omitempty"`
}

// JudgedPull is a pull request with what its check should show.
type JudgedPull struct {
	PullSummary

	Output Output
}

const selectJudged = `SELECT ` + summaryFields + `, ` + stale + `, output FROM pulls p WHERE repository_id = $1 AND `

func judgedColumns(p *JudgedPull) []any {
	return append(summaryColumns(&p.PullSummary), asJSON(&p.Output))
}

// Judged returns one pull request, which is Stale if it was never evaluated.
func (q Queries) Judged(ctx context.Context, repository int64, number int) (JudgedPull, error) {
	pull := JudgedPull{PullSummary: PullSummary{PullID: PullID{repository, number}, Stale: true}}
	err := q.sql.QueryRowContext(ctx, selectJudged+`number = $2`, repository, number).Scan(judgedColumns(&pull)...)
	return pull, orZero(err)
}

// JudgedOnCommit returns every pull request that is, by the store or a webhook, on the commit, and those
// that were asked about it and have left: their old ids can still reject it.
func (q Queries) JudgedOnCommit(ctx context.Context, repository int64, head pr.SHA) ([]JudgedPull, error) {
	return list(ctx, q, judgedColumns, selectJudged+`number IN `+foundOnce(withHead+`
		UNION ALL SELECT pull FROM decisions WHERE repository_id = $1 AND head = $2`)+` ORDER BY number`, repository, head)
}
