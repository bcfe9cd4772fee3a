package ledger

import (
	"context"
	"slices"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// pullHistory returns the entries of a record's pull request that bear on its answers and its merge, oldest first.
func pullHistory(ctx context.Context, db querier, of Record) ([]Record, error) {
	return soundRecords(ctx, db, `repository_id = $1 AND pull = $2 AND kind NOT IN ('asked', 'refused', 'denied', 'auto_approved')`, of.RepositoryID, of.Pull)
}

// soundRecords skips a damaged entry, which is for Verify to report and must not stop the gate.
func soundRecords(ctx context.Context, db querier, where string, args ...any) ([]Record, error) {
	var records []Record
	var row storedRecord
	err := scanEach(ctx, db, `SELECT seq, hash, data FROM ledger WHERE `+where+` ORDER BY seq`, args, row.columns(), func() bool {
		if record, err := row.decode(); err == nil {
			records = append(records, record)
		}
		return true
	})
	return records, err
}

// Approvers returns the people whose approvals a merge rested on, or who broke
// the glass. For a merge that does not name them, the earlier entries do.
func (r Reader) Approvers(ctx context.Context, merge Record) (pr.People, error) {
	if merge.Kind != decision.EventMerged || merge.Outcome == pr.AutoApproved {
		return nil, nil
	}
	if len(merge.Approvers) > 0 {
		return merge.Approvers, nil
	}
	history, err := pullHistory(ctx, r.DB, merge)
	var counted []Record
	for _, e := range history {
		if e.Seq > merge.Seq || e.Head != merge.Head {
			continue
		}
		switch e.Kind {
		case decision.EventApproved:
			if e.Source == decision.SourceBreakGlass && merge.Outcome == pr.BrokeGlass ||
				e.About == plan.KindChange && merge.Outcome != pr.BrokeGlass {
				counted = append(counted, e)
			}
		case decision.EventWithdrawn, decision.EventUncounted:
			counted = slices.DeleteFunc(counted, func(a Record) bool { return a.Decision == e.Decision && a.Actor.Is(e.Actor) })
		case decision.EventSuperseded:
			counted = slices.DeleteFunc(counted, func(a Record) bool { return a.Decision == e.Decision })
		}
	}
	var people pr.People
	for _, approval := range counted {
		people = people.With(approval.Actor)
	}
	return people, err
}

// HasJudgedPull reports whether any pull request was ever judged by a contract.
// The one that adds a repository's first contract is not.
func (r Reader) HasJudgedPull(ctx context.Context) (judged bool, err error) {
	err = r.DB.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM ledger WHERE pull > 0 AND data LIKE '%"contracts":["%')`).Scan(&judged)
	return judged, err
}
