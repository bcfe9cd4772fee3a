package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// Reader queries the ledger.
type Reader struct{ DB *sql.DB }

// stored is a record as the database holds it.
type stored struct {
	seq  int64
	hash string
	data []byte
}

func (s stored) decode() (Record, error) {
	record := Record{Hash: s.hash}
	if err := json.Unmarshal(s.data, &record); err != nil {
		return record, fmt.Errorf("ledger entry %d is damaged: %w", s.seq, err)
	}
	return record, nil
}

// Repositories returns every repository that has an entry.
func (r Reader) Repositories(ctx context.Context) ([]int64, error) {
	var ids []int64
	var id int64
	// Skips from one id to the next in the index, where DISTINCT would read all of it.
	err := r.each(ctx, `
		WITH RECURSIVE hop (id) AS (
			SELECT MIN(repository_id) FROM ledger UNION ALL
			SELECT (SELECT MIN(repository_id) FROM ledger WHERE repository_id > hop.id) FROM hop WHERE id IS NOT NULL)
		SELECT id FROM hop WHERE id IS NOT NULL`, nil, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

// Newest returns up to limit records, newest first, from those before a seq.
// Zero is the end of the ledger.
func (r Reader) Newest(ctx context.Context, f Filter, before int64, limit int) ([]Record, error) {
	span, err := r.span(ctx, f.Period)
	if err != nil {
		return nil, err
	}
	if before > 0 {
		span.last = min(span.last, before-1)
	}
	var records []Record
	err = r.fetch(ctx, f, span, "DESC", limit, func(row stored) error {
		record, err := row.decode()
		records = append(records, record)
		return err
	})
	return records, err
}

// span returns a range of entries that holds all of the period.
func (r Reader) span(ctx context.Context, p Period) (seqRange, error) {
	if p == (Period{}) {
		return seqRange{1, math.MaxInt32}, nil
	}
	var span seqRange
	from, to := p.millis()
	err := r.DB.QueryRowContext(ctx, `SELECT COALESCE(MIN(first_seq), 1), COALESCE(MAX(last_seq), 0) FROM ledger_days
		WHERE day >= $1 AND day < $2`, from, to).Scan(&span.first, &span.last)
	return span, err
}

func (r Reader) fetch(ctx context.Context, f Filter, span seqRange, direction string, limit int, use func(stored) error) error {
	if len(f.Repositories) == 0 {
		return nil
	}
	var args []any
	bind := func(value any) string {
		args = append(args, value)
		return "$" + strconv.Itoa(len(args))
	}
	where, order := f.scope(span, bind), fmt.Sprintf(" ORDER BY seq %s LIMIT %d", direction, limit)
	// Each alternative is searched in an index of its own, and only the page's rows are read.
	var searches []string
	for _, kind := range f.kindAlternatives(bind) {
		sorted := order
		if strings.HasPrefix(kind, mergedUnapproved) {
			// PostgreSQL takes these for common, and would walk the whole ledger in order to find them.
			sorted = strings.Replace(order, "seq", "seq + 0", 1)
		}
		for _, person := range f.personAlternatives(bind) {
			searches = append(searches, `SELECT seq FROM (SELECT seq FROM ledger WHERE `+where+kind+person+sorted+`) AS found`)
		}
	}
	var row stored
	return r.each(ctx, `SELECT seq, hash, data FROM ledger WHERE seq IN (`+strings.Join(searches, " UNION ")+`)`+order, args,
		[]any{&row.seq, &row.hash, &row.data}, func() error { return use(row) })
}

// binder adds an argument to a query, and returns its placeholder.
type binder func(any) string

// scope is the filter in SQL, but for its kind, risk and person.
func (f Filter) scope(span seqRange, bind binder) string {
	where := fmt.Sprintf(`repository_id IN (%s) AND seq BETWEEN %d AND %d`, listed(f.Repositories, decimal), span.first, span.last)
	if f.Period != (Period{}) {
		from, to := f.millis()
		where += ` AND at >= ` + bind(from) + ` AND at < ` + bind(to)
	}
	if f.Pull != 0 {
		where += ` AND pull = ` + bind(f.Pull)
	}
	return where
}

func (f Filter) personAlternatives(bind binder) []string {
	if f.Person == "" {
		return []string{""}
	}
	login := bind(strings.ToLower(f.Person))
	return []string{` AND actor = ` + login, ` AND author = ` + login}
}

// These repeat the conditions of the partial indexes in migration 007.
const (
	mergedUnapproved = ` AND kind = 'merged' AND data NOT LIKE '%"outcome":"approved"%'`
	mergedByReviewer = ` AND kind = 'merged_unattended' AND data LIKE '%"reviewer":{%'`
)

func (f Filter) kindAlternatives(bind binder) []string {
	if f.Kind == "" && f.Risk == "" && f.Person == "" {
		return []string{""}
	}
	// Listing every value of a column that is not filtered lets an index be
	// entered past it, so that a rare combination is found without a scan.
	risks := append(Risks(), "")
	if f.Risk != "" {
		risks = []policy.Risk{f.Risk}
	}
	ofRisk := ` AND risk IN (` + listed(risks, func(risk policy.Risk) string { return bind(risk) }) + `)`
	among := func(kinds ...decision.EventKind) string {
		return ` AND kind IN (` + listed(kinds, func(kind decision.EventKind) string { return bind(kind) }) + `)` + ofRisk
	}
	switch f.Kind {
	case "":
		return []string{among(append(EventKinds(), audit.MergedUnattended)...)}
	case decision.EventMerged:
		return []string{among(decision.EventMerged, audit.MergedUnattended)}
	case audit.AllMerges:
		return []string{among(decision.EventMerged, audit.MergedUnattended, decision.EventBypassed)}
	case audit.NoOwnerApproved:
		return []string{among(audit.MergedUnattended, decision.EventBypassed), mergedUnapproved + ofRisk}
	case audit.BreakGlass:
		return []string{mergedUnapproved + ` AND data LIKE '%"outcome":"break_glass"%'` + ofRisk}
	case audit.MergedByReviewer:
		return []string{mergedByReviewer + ofRisk}
	default:
		return []string{among(f.Kind)}
	}
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func listed[T any](items []T, spell func(T) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return strings.Join(spelled, ",")
}

// each scans every row of a query into the same targets, and calls use after each.
func (r Reader) each(ctx context.Context, query string, args, targets []any, use func() error) error {
	if _, postgres := r.DB.Driver().(*stdlib.Driver); postgres {
		// Planned anew each time: a cached plan that suits a common value scans the whole ledger for a rare one.
		args = append([]any{pgx.QueryExecModeDescribeExec}, args...)
	}
	return scanEach(ctx, r.DB, query, args, targets, use)
}

// querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func scanEach(ctx context.Context, db querier, query string, args, targets []any, use func() error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return fmt.Errorf("read the ledger: %w", err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return fmt.Errorf("%w: %w", errMalformed, err)
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}
