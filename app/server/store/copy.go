package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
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
	rows := 0
	err = target.Write(ctx, func(tx *Tx) (err error) {
		rows, err = db.copyInto(ctx, tx, tables, format)
		return err
	})
	return Copied{len(tables), rows}, err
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

// copyInto returns the number of rows.
func (db *DB) copyInto(ctx context.Context, target *Tx, tables []string, format int64) (rows int, err error) {
	source, err := db.Reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return 0, err
	}
	defer func() { _ = source.Rollback() }()
	if err := target.exec(ctx, `DELETE FROM ledger_head`); err != nil {
		return 0, err
	}
	for _, table := range tables {
		count, err := copyTable(ctx, source, target, quoted(table))
		if err != nil {
			return 0, fmt.Errorf("copy the table %s: %w", table, err)
		}
		rows += count
	}
	if format >= riverFormat {
		if err := copyJobs(ctx, Queries{source}, target); err != nil {
			return 0, fmt.Errorf("copy the unfinished work: %w", err)
		}
	}
	_ = source.Rollback() // the last read is to see what was written meanwhile
	then, thenErr := one(ctx, target.Queries, oneColumn[string], `SELECT hash FROM ledger_head`)
	now, err := one(ctx, db.Queries, oneColumn[string], `SELECT hash FROM ledger_head`)
	if err = errors.Join(thenErr, err); err == nil && then != now {
		err = errors.New("the ledger grew during the copy, so nothing was kept: stop the server, and copy again")
	}
	return rows, err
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

// copyTable gathers rows for each INSERT, since a round trip for each row would be slow.
func copyTable(ctx context.Context, source *sql.Tx, target *Tx, table string) (int, error) {
	columns, types, err := describe(ctx, source, table)
	if err != nil {
		return 0, err
	}
	var tuples []string
	var values []any
	var bytes int
	insert := func() (err error) {
		if len(tuples) > 0 {
			err = target.exec(ctx, `INSERT INTO `+table+` (`+columns+`) VALUES `+strings.Join(tuples, ", "), values...)
		}
		tuples, values, bytes = nil, nil, 0
		return err
	}
	query := `SELECT ` + columns + ` FROM ` + table
	written, err := readRows(ctx, source, query, types, func(row []any, size int) error {
		tuples = append(tuples, "("+placeholders(len(values)+1, len(row))+")")
		values, bytes = append(values, row...), bytes+size
		if len(tuples) < copyRows && bytes < copyBytes {
			return nil
		}
		return insert()
	})
	if err == nil {
		err = insert()
	}
	if err != nil {
		return 0, err
	}
	found, err := readRows(ctx, target.SQL, query, types, func([]any, int) error { return nil })
	if err == nil && found != written {
		err = errDiffers
	}
	return written.rows, err
}

// describe returns a table's columns as a list for SQL, and the types that they were declared with.
func describe(ctx context.Context, tx *sql.Tx, table string) (list string, types []string, err error) {
	rows, err := tx.QueryContext(ctx, `SELECT * FROM `+table+` LIMIT 0`)
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.ColumnTypes()
	var names []string
	for _, column := range columns {
		names, types = append(names, quoted(column.Name())), append(types, column.DatabaseTypeName())
	}
	return strings.Join(names, ", "), types, errors.Join(err, rows.Err())
}

// contents sums up rows' digests, so that their order does not matter: the engines sort text differently.
type contents struct {
	rows int
	sum  uint64
}

// readRows passes on each row, with its size in bytes, in types that both engines take.
func readRows(ctx context.Context, tx *sql.Tx, query string, types []string, use func(row []any, size int) error) (all contents, err error) {
	rows, err := tx.QueryContext(ctx, query)
	if err != nil {
		return all, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		row := make([]any, len(types))
		for i, declared := range types {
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
		all.rows, all.sum = all.rows+1, all.sum+binary.BigEndian.Uint64(digest[:])
		if err := use(row, len(text)); err != nil {
			return all, err
		}
	}
	return all, rows.Err()
}
