// Package ledger is the append-only, hash-chained record of what the gate did,
// with the queries that the pages and the command line share.
package ledger

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// Entry is an event with the pull request or the push that it happened on.
type Entry = audit.Entry

// Record is an entry in its place in the chain.
type Record = audit.Record

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// indexed is the part of a record that is repeated in columns, for filters.
type indexed struct {
	seq, at, repository int64
	pull                int
	kind                decision.EventKind
	risk                policy.Risk
	actor, author       string
}

const indexedColumns = `seq, at, repository_id, pull, kind, risk, actor, author`

func indexedOf(r Record) indexed {
	return indexed{
		seq: r.Seq, at: r.At.UnixMilli(), repository: r.RepositoryID, pull: r.Pull, kind: audit.KindOf(r.Event), risk: r.Risk,
		actor: strings.ToLower(r.Actor.Login), author: strings.ToLower(r.Author.Login),
	}
}

// storedRecord is a record as the database holds it.
type storedRecord struct {
	seq  int64
	hash string
	data []byte
}

func (s *storedRecord) columns() []any { return []any{&s.seq, &s.hash, &s.data} }

func (s storedRecord) decode() (Record, error) {
	record := Record{Hash: s.hash}
	if err := json.Unmarshal(s.data, &record); err != nil {
		return record, fmt.Errorf("ledger entry %d is damaged: %w", s.seq, err)
	}
	return record, nil
}

// seqRange is a run of entries, both ends included.
type seqRange struct{ first, last int64 }

// Append adds the entries in order and returns the last one's hash, or "" if
// there are none. Other appends wait until the transaction ends, so it belongs
// after the transaction's other locks.
func Append(ctx context.Context, tx *sql.Tx, entries []Entry) (lastHash string, err error) {
	if len(entries) == 0 {
		return "", nil
	}
	var last Record
	if err := tx.QueryRowContext(ctx, `UPDATE ledger_head SET seq = seq RETURNING seq, hash`).Scan(&last.Seq, &last.Hash); err != nil {
		return "", fmt.Errorf("lock the ledger: %w", err)
	}
	var records []Record
	days := map[int64]seqRange{}
	for _, entry := range entries {
		entry.At, entry.RecordedAt, entry.AskedAt = entry.At.UTC(), entry.RecordedAt.UTC(), entry.AskedAt.UTC()
		last = Record{Seq: last.Seq + 1, Entry: entry, Previous: last.Hash}
		data, err := json.Marshal(last)
		if err != nil {
			return "", fmt.Errorf("encode a ledger entry: %w", err)
		}
		last.Hash = hashOf(data)
		c, day := indexedOf(last), daily.start(last.At).UnixMilli()
		if _, err := tx.ExecContext(ctx, `INSERT INTO ledger (`+indexedColumns+`, hash, data) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			c.seq, c.at, c.repository, c.pull, c.kind, c.risk, c.actor, c.author, last.Hash, string(data)); err != nil {
			return "", fmt.Errorf("append to the ledger: %w", err)
		}
		records = append(records, last)
		days[day] = seqRange{cmp.Or(days[day].first, last.Seq), last.Seq}
	}
	for day, span := range days {
		if _, err := tx.ExecContext(ctx, `INSERT INTO ledger_days (day, first_seq, last_seq) VALUES ($1, $2, $3)
			ON CONFLICT (day) DO UPDATE SET last_seq = $3`, day, span.first, span.last); err != nil {
			return "", fmt.Errorf("index the ledger by day: %w", err)
		}
	}
	if _, err := tx.ExecContext(ctx, `UPDATE ledger_head SET seq = $1, hash = $2`, last.Seq, last.Hash); err != nil {
		return "", fmt.Errorf("move the ledger's head: %w", err)
	}
	added, err := countsOf(ctx, tx, records)
	if err != nil {
		return "", err
	}
	return last.Hash, added.save(ctx, tx)
}
