package ledger

import (
	"context"
	"database/sql"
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

// Repositories returns every repository that has an entry.
func (r Reader) Repositories(ctx context.Context) ([]int64, error) {
	var ids []int64
	var id int64
	// Skips from one id to the next in the index, where DISTINCT would read all of it.
	err := r.each(ctx, `
		WITH RECURSIVE ids (id) AS (
			SELECT MIN(repository_id) FROM ledger UNION ALL
			SELECT (SELECT MIN(repository_id) FROM ledger WHERE repository_id > ids.id) FROM ids WHERE id IS NOT NULL)
		SELECT id FROM ids WHERE id IS NOT NULL`, nil, []any{&id}, func() bool {
		ids = append(ids, id)
		return true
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
	rows, err := r.fetch(ctx, f, span, "DESC", limit, math.MaxInt)
	if err != nil {
		return nil, err
	}
	records := make([]Record, len(rows))
	for i, row := range rows {
		if records[i], err = row.decode(); err != nil {
			return nil, err
		}
	}
	return records, nil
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

// fetch returns the filter's rows within a span, until it has limit rows or more than limitBytes.
func (r Reader) fetch(ctx context.Context, f Filter, span seqRange, direction string, limit, limitBytes int) (rows []storedRecord, err error) {
	if len(f.Repositories) == 0 {
		return nil, nil
	}
	order := fmt.Sprintf(" %s LIMIT %d", direction, limit)
	searches, args := f.searches(span)
	// Only the page's own rows are read whole.
	found := listed(searches, " UNION ", func(search string) string {
		return `SELECT seq FROM (SELECT seq FROM ledger WHERE ` + search + order + `) AS found`
	})
	var row storedRecord
	err = r.each(ctx, `SELECT seq, hash, data FROM ledger WHERE seq IN (`+found+`) ORDER BY seq`+order, args, row.columns(), func() bool {
		rows = append(rows, row)
		limitBytes -= len(row.data)
		return limitBytes >= 0
	})
	return rows, err
}

// searches returns the filter as alternatives, each with its ORDER BY, so that each can use an index of its own.
func (f Filter) searches(span seqRange) (searches []string, args []any) {
	bind := func(value any) string {
		args = append(args, value)
		return "$" + strconv.Itoa(len(args))
	}
	where := fmt.Sprintf(`repository_id IN (%s) AND seq BETWEEN %d AND %d`, listed(f.Repositories, ",", decimal), span.first, span.last)
	if from, to := f.millis(); f.Period != (Period{}) {
		where += ` AND at >= ` + bind(from) + ` AND at < ` + bind(to)
	}
	if f.Pull != 0 {
		where += ` AND pull = ` + bind(f.Pull)
	}
	if f.Kind == "" && f.Risk == "" && f.Person == "" {
		return []string{where + ` ORDER BY seq`}, args
	}
	// Listing every value of a column that is not filtered lets an index be
	// entered past it, so that a rare combination is found without a scan.
	risks := append(Risks(), "")
	if f.Risk != "" {
		risks = []policy.Risk{f.Risk}
	}
	where += ` AND risk IN (` + listed(risks, ",", func(risk policy.Risk) string { return bind(risk) }) + `)`
	roles, eitherRole := []string{""}, ""
	if f.Person != "" {
		login := bind(strings.ToLower(f.Person))
		roles = []string{` AND actor = ` + login, ` AND author = ` + login}
		eitherRole = ` AND ` + login + ` IN (actor || '', author || '')`
	}
	search := func(condition string) {
		for _, role := range roles {
			searches = append(searches, where+condition+role+` ORDER BY seq`)
		}
	}
	// PostgreSQL takes these rare entries for common, and would look for them among all of
	// a person's, or in the whole ledger. "|| ''" and "+ 0" keep it from those two indexes.
	searchUnapproved := func(condition string) {
		searches = append(searches, where+mergedUnapproved+condition+eitherRole+` ORDER BY seq + 0`)
	}
	among := func(kinds ...decision.EventKind) string {
		return ` AND kind IN (` + listed(kinds, ",", func(kind decision.EventKind) string { return bind(kind) }) + `)`
	}
	switch f.Kind {
	case "":
		search(among(append(EventKinds(), audit.MergedUnattended)...))
	case decision.EventMerged:
		search(among(decision.EventMerged, audit.MergedUnattended))
	case audit.AllMerges:
		search(among(decision.EventMerged, audit.MergedUnattended, decision.EventBypassed))
	case audit.NoOwnerApproved:
		search(among(audit.MergedUnattended, decision.EventBypassed))
		searchUnapproved("")
	case audit.BreakGlass:
		searchUnapproved(` AND data LIKE '%"outcome":"break_glass"%'`)
	case audit.MergedByReviewer:
		search(mergedByReviewer)
	default:
		search(among(f.Kind))
	}
	return searches, args
}

// These repeat the conditions of the partial indexes in migration 007.
const (
	mergedUnapproved = ` AND kind = 'merged' AND data NOT LIKE '%"outcome":"approved"%'`
	mergedByReviewer = ` AND kind = 'merged_unattended' AND data LIKE '%"reviewer":{%'`
)

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func listed[T any](items []T, separator string, spell func(T) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return strings.Join(spelled, separator)
}

// each scans every row of a query into the same targets, and calls use after each until it wants no more.
func (r Reader) each(ctx context.Context, query string, args, targets []any, use func() (more bool)) error {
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

func scanEach(ctx context.Context, db querier, query string, args, targets []any, use func() (more bool)) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return fmt.Errorf("read the ledger: %w", err)
	}
	defer func() { _ = rows.Close() }()
	for more := true; more && rows.Next(); more = use() {
		if err := rows.Scan(targets...); err != nil {
			return fmt.Errorf("%w: %w", errMalformed, err)
		}
	}
	return rows.Err()
}
