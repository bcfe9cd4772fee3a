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

var (
	errMalformed = errors.New("a ledger row holds a value of the wrong type")
	errBroken    = errors.New("the chain is broken")
)

// Verify follows the chain from its first entry, and stops at the first fault.
// Each of the hashes, which were kept elsewhere, must be in the chain.
func (r Reader) Verify(ctx context.Context, hashes ...string) (audit.Verification, error) {
	var walk chainWalk
	var err error
	if walk.Missing, err = ParseHashes(hashes); err != nil {
		return walk.Verification, err
	}
	// Read first, so that whatever is appended meanwhile lies beyond them.
	if err := r.readBounds(ctx, &walk); err != nil {
		return walk.Verification, err
	}
	var row stored
	var c indexed
	err = r.each(ctx, `SELECT `+indexedColumns+`, hash, data FROM ledger ORDER BY seq`, nil,
		[]any{&c.seq, &c.at, &c.repository, &c.pull, &c.kind, &c.risk, &c.actor, &c.author, &row.hash, &row.data},
		func() error { return walk.step(row, c) })
	switch {
	case errors.Is(err, errBroken):
	case errors.Is(err, errMalformed):
		walk.Fault, walk.At = audit.Changed, walk.Entries+1
	case err != nil:
		return walk.Verification, err
	case walk.Entries < walk.head.seq:
		walk.Fault, walk.At = audit.Removed, walk.Entries+1
	case len(walk.Missing) > 0:
		walk.Fault = audit.CutOff
	}
	return walk.Verification, nil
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

func (r Reader) readBounds(ctx context.Context, walk *chainWalk) error {
	if err := r.DB.QueryRowContext(ctx, `SELECT seq, hash FROM ledger_head`).Scan(&walk.head.seq, &walk.head.hash); err != nil {
		return fmt.Errorf("read the ledger's head: %w", err)
	}
	walk.days = map[int64]seqRange{}
	var day int64
	var span seqRange
	return r.each(ctx, `SELECT day, first_seq, last_seq FROM ledger_days`, nil, []any{&day, &span.first, &span.last}, func() error {
		walk.days[day] = span
		return nil
	})
}

// chainWalk is a verification under way.
type chainWalk struct {
	audit.Verification

	head stored
	days map[int64]seqRange
}

func (w *chainWalk) step(row stored, columns indexed) error {
	seq := w.Entries + 1
	record, err := row.decode()
	day := w.days[Day.floor(record.At).UnixMilli()]
	switch {
	case columns.seq > seq:
		w.Fault, w.At = audit.Removed, seq
	case err != nil || hashOf(row.data) != row.hash:
		w.Fault, w.At = audit.Changed, seq
	case record.Seq != seq || columns.seq != seq:
		w.Fault, w.At = audit.Reordered, seq
	case record.Previous != w.Hash:
		// This entry is sound in itself, so the one before was given a new hash.
		w.Fault, w.At = audit.Changed, max(1, seq-1)
	case record.indexed() != columns,
		seq == w.head.seq && row.hash != w.head.hash,
		seq <= w.head.seq && (seq < day.first || seq > day.last):
		w.Fault, w.At = audit.Changed, seq
	default:
		accept(&w.Verification, seq, row.hash)
		return nil
	}
	return errBroken
}
