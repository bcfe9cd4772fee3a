package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
)

// Append adds the entries in order and returns the last one's hash, or "" if
// there are none. Other appends wait until the transaction ends, so it belongs
// after the transaction's other locks.
func Append(ctx context.Context, tx *sql.Tx, entries []Entry) (lastHash string, err error) {
	if len(entries) == 0 {
		return "", nil
	}
	lastHash, err = extend(ctx, tx, entries)
	if err != nil {
		return "", fmt.Errorf("append to the ledger: %w", err)
	}
	return lastHash, nil
}

func extend(ctx context.Context, tx *sql.Tx, entries []Entry) (string, error) {
	var last Record
	if err := tx.QueryRowContext(ctx, `UPDATE ledger_head SET seq = seq RETURNING seq, hash`).Scan(&last.Seq, &last.Hash); err != nil {
		return "", err
	}
	var rows [][]any
	var records []Record
	for _, entry := range entries {
		entry.At, entry.RecordedAt, entry.AskedAt = entry.At.UTC(), entry.RecordedAt.UTC(), entry.AskedAt.UTC()
		last = Record{Seq: last.Seq + 1, Entry: entry, Previous: last.Hash}
		data, err := json.Marshal(last)
		if err != nil {
			return "", err
		}
		last.Hash = hashOf(data)
		c := last.indexed()
		rows = append(rows, []any{c.seq, c.at, c.repository, c.pull, c.kind, c.risk, c.actor, c.author, last.Hash, string(data)})
		records = append(records, last)
	}
	if err := execEach(ctx, tx,
		`INSERT INTO ledger (`+indexedColumns+`, hash, data) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`, rows); err != nil {
		return "", err
	}
	if err := summarize(ctx, tx, records); err != nil {
		return "", err
	}
	_, err := tx.ExecContext(ctx, `UPDATE ledger_head SET seq = $1, hash = $2`, last.Seq, last.Hash)
	return last.Hash, err
}

// execEach runs one statement for each row of arguments.
func execEach(ctx context.Context, tx *sql.Tx, query string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer func() { _ = statement.Close() }()
	for _, args := range rows {
		if _, err := statement.ExecContext(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
