package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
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

func subjectOf(r Record) subject {
	if r.Decision != "" {
		return subject{decision: r.Decision}
	}
	return subject{head: r.Head, objection: isObjection(r.Kind)}
}

func isObjection(kind decision.EventKind) bool {
	return kind == decision.EventRejected || kind == decision.EventSmallerPlan
}

func isOutcome(kind decision.EventKind) bool {
	return isObjection(kind) || kind == decision.EventApproved || kind == decision.EventExpired
}

// replacedBy returns the answers, in a pull request's history, that stop counting at the entries first to last.
func replacedBy(history []Record, span seqRange) []Record {
	var replaced []Record
	counted := map[subject]Record{}
	// An objection without an id is the same objection as one with an id on that commit.
	objectedByID := map[pr.SHA]bool{}
	for _, r := range history {
		if !isOutcome(r.Kind) || r.Seq > span.last {
			continue
		}
		about, ended := subjectOf(r), []subject{subjectOf(r)}
		if r.Decision != "" && isObjection(r.Kind) {
			objectedByID[r.Head], ended = true, append(ended, subject{head: r.Head, objection: true})
		}
		var lost []Record
		for _, key := range ended {
			if earlier, found := counted[key]; found {
				lost = append(lost, earlier)
				delete(counted, key)
			}
		}
		if about.objection && objectedByID[r.Head] {
			lost = append(lost, r)
		} else {
			counted[about] = r
		}
		if r.Seq >= span.first {
			replaced = append(replaced, lost...)
		}
	}
	return replaced
}

// takeBackReplaced counts the answers that a run of stored records has replaced.
func (s summary) takeBackReplaced(ctx context.Context, tx *sql.Tx, records []Record) error {
	done := map[store.PullID]bool{}
	for _, record := range records {
		pull := store.PullID{Repository: record.RepositoryID, Number: record.Pull}
		if !isOutcome(record.Kind) || done[pull] {
			continue
		}
		done[pull] = true
		history, err := pullHistory(ctx, tx, pull.Repository, pull.Number)
		if err != nil {
			return err
		}
		for _, r := range replacedBy(history, seqRange{record.Seq, records[len(records)-1].Seq}) {
			f, _ := categoryOf(r.Entry)
			f.Replaced, f.Reviewer = true, r.Cause == plan.CauseSample && slices.ContainsFunc(history, passedByReviewer)
			s.count(r, f)
		}
	}
	return nil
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
			summary := newSummary()
			if err := summary.takeBackReplaced(ctx, tx.SQL, records); err != nil {
				return err
			}
			return summary.save(ctx, tx.SQL)
		})
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("recount the ledger: %w", err)
		}
	}
}
