package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// A decision can be answered many times, and the report counts it once, by its
// last answer. Every answer is counted when it is appended, so a later one also
// adds a count that takes the earlier one back.

// recountBatch is how many entries one transaction of Recount covers.
const recountBatch = 500

// subject is what an answer is about: a decision, or else a commit.
type subject struct {
	decision  pr.DecisionID
	head      pr.SHA
	objection bool
}

func isObjection(kind decision.EventKind) bool {
	return kind == decision.EventRejected || kind == decision.EventSmallerPlan
}

func isOutcome(kind decision.EventKind) bool {
	return isObjection(kind) || kind == decision.EventApproved || kind == decision.EventExpired
}

// replacedBy returns the answers, in a pull request's history, that the entries of a span replace.
func replacedBy(history []Record, span seqRange) []Record {
	var replaced []Record
	counted := map[subject]Record{}
	// An objection without an id is the same objection as one with an id on that commit.
	objectedByID := map[pr.SHA]bool{}
	for _, r := range history {
		if !isOutcome(r.Kind) || r.Seq > span.last {
			continue
		}
		takeBack := func(about subject) {
			if earlier, found := counted[about]; found && r.Seq >= span.first {
				replaced = append(replaced, earlier)
			}
			delete(counted, about)
		}
		about := subject{decision: r.Decision}
		if r.Decision == "" {
			about = subject{head: r.Head, objection: isObjection(r.Kind)}
		} else if isObjection(r.Kind) {
			objectedByID[r.Head] = true
		}
		takeBack(about)
		counted[about] = r
		if objectedByID[r.Head] {
			takeBack(subject{head: r.Head, objection: true})
		}
	}
	return replaced
}

// Recount takes back the replaced answers among the entries that an earlier
// version counted. It has nothing to do once it has finished.
func Recount(ctx context.Context, db *store.DB) error {
	for {
		err := db.Write(ctx, func(tx *store.Tx) error {
			var after int64
			if err := tx.SQL.QueryRowContext(ctx, `UPDATE ledger_recount SET last_seq = last_seq - $1 WHERE last_seq > 0 RETURNING last_seq`,
				recountBatch).Scan(&after); err != nil {
				return err
			}
			records, err := soundRecords(ctx, tx.SQL, `seq > $1 AND seq <= $2`, after, after+recountBatch)
			if err != nil {
				return err
			}
			added, err := countsOf(ctx, tx.SQL, records)
			if err != nil {
				return err
			}
			maps.DeleteFunc(added, func(key countKey, _ count) bool { return !key.Replaced })
			return added.save(ctx, tx.SQL)
		})
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("recount the ledger: %w", err)
		}
	}
}
