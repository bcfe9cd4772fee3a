package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/templates/audit"
)

// shortestHash is the fewest digits that identify a hash.
const shortestHash = 12

var errMalformed = errors.New("a ledger row holds a value of the wrong type")

// Verify follows the chain from its first entry, and stops at the first fault.
// Each of the hashes, which were kept elsewhere, must be in the chain.
func (r Reader) Verify(ctx context.Context, hashes ...string) (v audit.Verification, err error) {
	if v.Missing, err = ParseHashes(hashes); err != nil {
		return v, err
	}
	// The head and the days are read first, so that whatever is appended meanwhile lies beyond them.
	var head, row storedRecord
	if err := r.DB.QueryRowContext(ctx, `SELECT seq, hash FROM ledger_head`).Scan(&head.seq, &head.hash); err != nil {
		return v, fmt.Errorf("read the ledger's head: %w", err)
	}
	days, err := r.days(ctx)
	if err != nil {
		return v, err
	}
	var c indexed
	err = r.each(ctx, `SELECT `+indexedColumns+`, hash, data FROM ledger ORDER BY seq`, nil,
		[]any{&c.seq, &c.at, &c.repository, &c.pull, &c.kind, &c.risk, &c.actor, &c.author, &row.hash, &row.data}, func() bool {
			seq := v.Entries + 1
			record, err := row.decode()
			switch day := days[daily.start(record.At).UnixMilli()]; {
			case c.seq > seq:
				v.Fault, v.At = audit.Removed, seq
			case err != nil || hashOf(row.data) != row.hash:
				v.Fault, v.At = audit.Changed, seq
			case record.Seq != seq || c.seq != seq:
				v.Fault, v.At = audit.Reordered, seq
			case record.Previous != v.Hash:
				// This entry is sound in itself, so the one before was given a new hash.
				v.Fault, v.At = audit.Changed, max(1, seq-1)
			case indexedOf(record) != c,
				seq == head.seq && row.hash != head.hash,
				seq <= head.seq && (seq < day.first || seq > day.last):
				v.Fault, v.At = audit.Changed, seq
			default:
				accept(&v, seq, row.hash)
			}
			return v.Fault == ""
		})
	switch {
	case errors.Is(err, errMalformed):
		v.Fault, v.At = audit.Changed, v.Entries+1
	case err != nil || v.Fault != "":
		return v, err
	case v.Entries < head.seq:
		v.Fault, v.At = audit.Removed, v.Entries+1
	case len(v.Missing) > 0:
		v.Fault = audit.CutOff
	}
	return v, nil
}

// days returns the entries among which a filter looks for those of each day.
func (r Reader) days(ctx context.Context) (map[int64]seqRange, error) {
	days := map[int64]seqRange{}
	var day int64
	var span seqRange
	return days, r.each(ctx, `SELECT day, first_seq, last_seq FROM ledger_days`, nil, []any{&day, &span.first, &span.last}, func() bool {
		days[day] = span
		return true
	})
}

// ParseHashes reads hashes, or their starts, as people copy them from a check.
func ParseHashes(typed []string) ([]string, error) {
	var hashes []string
	for _, text := range typed {
		hash := strings.ToLower(strings.Trim(text, " \t\r\n`"))
		if len(hash) < shortestHash || strings.Trim(hash, "0123456789abcdef") != "" {
			return nil, fmt.Errorf("%q is not a ledger hash: give at least its first %d hex digits", text, shortestHash)
		}
		hashes = append(hashes, hash)
	}
	return hashes, nil
}

// accept adds a sound entry to a verification.
func accept(v *audit.Verification, seq int64, hash string) {
	v.Entries, v.Last, v.Hash = v.Entries+1, seq, hash
	v.Missing = slices.DeleteFunc(v.Missing, func(start string) bool { return strings.HasPrefix(hash, start) })
}
