package store

import (
	"context"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// JudgedPull is a pull request with what its check should show. The store does not look into that.
type JudgedPull[Output any] struct {
	PullSummary

	Output Output
}

const selectJudged = `SELECT ` + summaryFields + `, ` + stale + `, output FROM pulls p WHERE repository_id = $1 AND `

func judgedColumns[Output any](p *JudgedPull[Output]) []any {
	return append(summaryColumns(&p.PullSummary), asJSON(&p.Output))
}

// SaveOutput stores what the pull request's check should show.
func SaveOutput[Output any](ctx context.Context, tx *Tx, id PullID, output Output) error {
	return tx.exec(ctx, `UPDATE pulls SET output = $3`+byPull, id.Repository, id.Number, asJSON(&output))
}

// ReadJudged returns one pull request, which is Stale if it was never evaluated.
func ReadJudged[Output any](ctx context.Context, q Queries, id PullID) (JudgedPull[Output], error) {
	pull := JudgedPull[Output]{PullSummary: PullSummary{PullID: id, Stale: true}}
	err := q.sql.QueryRowContext(ctx, selectJudged+`number = $2`, id.Repository, id.Number).Scan(judgedColumns(&pull)...)
	return pull, orZero(err)
}

// JudgedOnCommit returns every pull request that is, by the store or a webhook, on the commit, and those
// that were asked about it and have left: their old ids can still reject it.
func JudgedOnCommit[Output any](ctx context.Context, q Queries, repository int64, head pr.SHA) ([]JudgedPull[Output], error) {
	return list(ctx, q, judgedColumns[Output], selectJudged+`number IN (`+withHead+`
		UNION ALL SELECT pull FROM decisions WHERE repository_id = $1 AND head = $2) ORDER BY number`, repository, head)
}
