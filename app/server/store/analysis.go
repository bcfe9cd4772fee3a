package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Analysis is what a pull request's commits determine under some contracts. It
// holds no file's text beyond the findings' excerpts, and no secret.
type Analysis struct {
	// Program is the version that made it, because detectors change.
	Program     string            `json:"program"`
	Head        pr.SHA            `json:"head"`
	Base        string            `json:"base"`
	Diff        plan.Diff         `json:"diff"`
	Assessments []plan.Assessment `json:"terms"`
}

// Analysis returns the pull request's last analysis; zero if there is none.
func (q Queries) Analysis(ctx context.Context, id PullID) (Analysis, error) {
	return oneOrZero(ctx, q, oneDocument[Analysis], `SELECT data FROM analyses WHERE repository_id = $1 AND pull = $2`, id.Repository, id.Number)
}

// SaveAnalysis replaces the pull request's analysis.
func (tx *Tx) SaveAnalysis(ctx context.Context, id PullID, analysis Analysis, now time.Time) error {
	return tx.exec(ctx, `INSERT INTO analyses (repository_id, pull, made_at, data) VALUES ($1, $2, $3, $4)
		ON CONFLICT (repository_id, pull) DO UPDATE SET made_at = $3, data = $4`, id.Repository, id.Number, millis(now), asJSON(&analysis))
}
