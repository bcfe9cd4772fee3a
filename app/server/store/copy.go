package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// One INSERT of a copy holds at most this much.
const (
	copyRows  = 50
	copyBytes = 4 << 20
)

// riverFormat is the migration that moved timers from the table work to River's jobs.
const riverFormat = 4

var errDiffers = errors.New("it reads back differently")

// Copied counts what was copied and read back.
type Copied struct{ Tables, Rows int }

// CopyTo copies every row into an empty database of either engine, in one
// transaction that commits only if each table reads back the same. It only reads db.
func (db *DB) CopyTo(ctx context.Context, location string) (Copied, error) {
	format, err := db.format(ctx)
	if err != nil {
		return Copied{}, err
	}
	tables, err := db.tables(ctx)
	if err != nil {
		return Copied{}, err
	}
	target, err := connect(location)
	if err != nil {
		return Copied{}, fmt.Errorf("open the target: %w", err)
	}
	defer func() { _ = target.Close() }()
	if err := target.prepareForCopy(ctx, tables, format); err != nil {
		return Copied{}, fmt.Errorf("the target: %w", err)
	}
	var copied Copied
	if err := target.Write(ctx, func(tx *Tx) (err error) {
		copied, err = db.copyInto(ctx, tx, tables, format)
		return err
	}); err != nil {
		return Copied{}, err
	}
	return copied, nil
}

// tables lists the tables but for those of the engine, the migrations and River.
func (db *DB) tables(ctx context.Context) ([]string, error) {
	query := `SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name`
	if db.Shared {
		query = `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename`
	}
	names, err := list(ctx, db.Queries, oneColumn[string], query)
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.HasPrefix(name, "sqlite_") || strings.HasPrefix(name, "river_") || name == "goose_db_version"
	}), err
}

// prepareForCopy gives an empty database the source's format, so that the later
// migrations find the rows as they expect them. A copy that failed leaves it empty.
func (db *DB) prepareForCopy(ctx context.Context, sourceTables []string, format int64) error {
	tables, err := db.tables(ctx)
	if err != nil {
		return err
	}
	for _, table := range tables {
		query := `SELECT EXISTS (SELECT 1 FROM ` + quoted(table) + `)`
		if table == "ledger_head" { // It starts with a row.
			query = `SELECT EXISTS (SELECT 1 FROM ledger_head WHERE seq > 0)`
		}
		hasRows, err := one(ctx, db.Queries, oneColumn[bool], query)
		if err != nil {
			return err
		}
		if hasRows || !slices.Contains(sourceTables, table) {
			return fmt.Errorf("it is not empty (see its table %s), and nothing was changed: give a new database", quoted(table))
		}
	}
	if err := db.migrate(ctx, format); err != nil {
		return err
	}
	reached, err := db.format(ctx)
	if err == nil && reached != format {
		err = fmt.Errorf("its format is %d and the source's is %d: give a new database, and use an approval-gate at least as new as the source", reached, format)
	}
	return err
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (db *DB) copyInto(ctx context.Context, target *Tx, tables []string, format int64) (Copied, error) {
	source, err := db.Reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return Copied{}, err
	}
	defer func() { _ = source.Rollback() }()
	if err := target.exec(ctx, `DELETE FROM ledger_head`); err != nil {
		return Copied{}, err
	}
	var copied Copied
	for _, table := range tables {
		rows, err := copyTable(ctx, source, target.SQL, table)
		if err != nil {
			return Copied{}, fmt.Errorf("copy the table %s: %w", table, err)
		}
		copied.Tables, copied.Rows = copied.Tables+1, copied.Rows+rows
	}
	if format >= riverFormat {
		if err := copyJobs(ctx, Queries{source}, target); err != nil {
			return Copied{}, fmt.Errorf("copy the unfinished work: %w", err)
		}
	}
	if err := source.Rollback(); err != nil {
		return Copied{}, err
	}
	var then, now string
	const lastHash = `SELECT hash FROM ledger_head`
	if err := errors.Join(target.SQL.QueryRowContext(ctx, lastHash).Scan(&then), db.sql.QueryRowContext(ctx, lastHash).Scan(&now)); err != nil {
		return Copied{}, err
	}
	if then != now {
		return Copied{}, errors.New("the ledger grew during the copy, so nothing was kept: stop the server, and copy again")
	}
	return copied, nil
}

// copyJobs makes River's jobs anew, because its tables differ between the engines.
func copyJobs(ctx context.Context, source Queries, target *Tx) error {
	jobs, err := source.Jobs(ctx)
	if err != nil {
		return err
	}
	if err := target.exec(ctx, `UPDATE work SET job = 0`); err != nil {
		return err
	}
	if err := target.insertJobs(ctx, jobs); err != nil {
		return err
	}
	found, err := target.Jobs(ctx)
	if err == nil && len(found) != len(jobs) {
		err = errDiffers
	}
	return err
}

func copyTable(ctx context.Context, source, target *sql.Tx, name string) (int, error) {
	t, err := describe(ctx, source, name)
	if err != nil {
		return 0, err
	}
	batch := insertion{table: t, tx: target}
	written, err := t.read(ctx, source, func(row []any, size int) error { return batch.add(ctx, row, size) })
	if err != nil {
		return 0, err
	}
	if err := batch.flush(ctx); err != nil {
		return 0, err
	}
	found, err := t.read(ctx, target, func([]any, int) error { return nil })
	if err == nil && (found.rows != written.rows || found.sum.Cmp(written.sum) != 0) {
		err = errDiffers
	}
	return written.rows, err
}

// table is a table's columns, with the types that they were declared with.
type table struct {
	name           string
	columns, types []string
}

func describe(ctx context.Context, tx *sql.Tx, name string) (table, error) {
	t := table{name: quoted(name)}
	rows, err := tx.QueryContext(ctx, `SELECT * FROM `+t.name+` LIMIT 0`)
	if err != nil {
		return t, err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.ColumnTypes()
	for _, column := range columns {
		t.columns, t.types = append(t.columns, quoted(column.Name())), append(t.types, column.DatabaseTypeName())
	}
	return t, errors.Join(err, rows.Err())
}

// contents digests rows in any order, as the engines sort text differently.
type contents struct {
	rows int
	sum  *big.Int
}

// read passes on each row, with its size in bytes, in types that both engines take.
func (t table) read(ctx context.Context, tx *sql.Tx, use func(row []any, size int) error) (contents, error) {
	all := contents{sum: new(big.Int)}
	rows, err := tx.QueryContext(ctx, `SELECT `+strings.Join(t.columns, ", ")+` FROM `+t.name)
	if err != nil {
		return all, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		row := make([]any, len(t.columns))
		for i, declared := range t.types {
			switch {
			case strings.HasPrefix(declared, "BOOL"):
				row[i] = new(sql.NullBool)
			case strings.Contains(declared, "INT"):
				row[i] = new(sql.NullInt64)
			default:
				row[i] = new(sql.NullString)
			}
		}
		if err := rows.Scan(row...); err != nil {
			return all, err
		}
		var text []byte
		for _, value := range row {
			text = append(fmt.Append(text, value), 0)
		}
		digest := sha256.Sum256(text)
		all.rows++
		all.sum.Add(all.sum, new(big.Int).SetBytes(digest[:]))
		if err := use(row, len(text)); err != nil {
			return all, err
		}
	}
	return all, rows.Err()
}

// insertion gathers rows for one INSERT, since a round trip for each would be slow.
type insertion struct {
	table

	tx     *sql.Tx
	values []any
	bytes  int
}

func (b *insertion) add(ctx context.Context, row []any, size int) error {
	if b.values, b.bytes = append(b.values, row...), b.bytes+size; len(b.values) < copyRows*len(row) && b.bytes < copyBytes {
		return nil
	}
	return b.flush(ctx)
}

func (b *insertion) flush(ctx context.Context) error {
	if len(b.values) == 0 {
		return nil
	}
	var rows []string
	for at := 0; at < len(b.values); at += len(b.columns) {
		rows = append(rows, "("+placeholders(at+1, len(b.columns))+")")
	}
	_, err := b.tx.ExecContext(ctx, `INSERT INTO `+b.name+` (`+strings.Join(b.columns, ", ")+`) VALUES `+strings.Join(rows, ", "), b.values...)
	b.values, b.bytes = nil, 0
	return err
}
