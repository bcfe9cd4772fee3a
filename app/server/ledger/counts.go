package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// Grain is the length of the periods that entries are counted in, in UTC.
type Grain string

// The grains.
const (
	Day   Grain = "day"
	Month Grain = "month"
)

// floor returns the start of the period that holds t.
func (g Grain) floor(t time.Time) time.Time {
	year, month, day := t.UTC().Date()
	if g == Month {
		day = 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// next returns the start of the period after the one that holds t.
func (g Grain) next(t time.Time) time.Time {
	if g == Month {
		return g.floor(t).AddDate(0, 1, 0)
	}
	return g.floor(t).AddDate(0, 0, 1)
}

// waitBounds end the ranges that waiting times are counted in. The last range has no end.
func waitBounds() []time.Duration {
	return []time.Duration{time.Minute, 10 * time.Minute, time.Hour, 4 * time.Hour, 24 * time.Hour, 72 * time.Hour}
}

// category is what the report tells entries apart by. Its JSON is the column facet.
type category struct {
	Kind    decision.EventKind `json:"k"`
	Outcome pr.Outcome         `json:"o,omitempty"`
	Topic   audit.Topic        `json:"t,omitzero"`
	Source  decision.Source    `json:"s,omitempty"`
	// Wait is 1 for the first of the ranges, and 0 if nobody was waited for.
	Wait int  `json:"w,omitempty"`
	Self bool `json:"e,omitempty"`
	// Reviewer is set on a merge that the reviewer passed, and on the decision that samples one.
	Reviewer bool `json:"m,omitempty"`
	// Replaced takes back one answer of the same category, which a later answer has replaced.
	Replaced bool `json:"r,omitempty"`
}

// categoryOf reports false for an entry that the report does not count.
func categoryOf(e Entry) (category, bool) {
	f := category{Kind: e.Kind}
	topic := audit.Topic{Risk: e.Risk, Rule: e.Rule, Cause: e.Cause}
	if e.About != plan.KindChange {
		topic.About = e.About
	}
	switch e.Kind {
	case decision.EventMerged:
		f.Outcome, f.Reviewer = e.Outcome, passedByReviewer(Record{Entry: e})
	case decision.EventBypassed, decision.EventDenied, decision.EventWithdrawn:
	case decision.EventAsked:
		f.Topic = topic
	case decision.EventApproved, decision.EventRejected, decision.EventSmallerPlan, decision.EventExpired:
		f.Topic, f.Source, f.Self = topic, e.Source, e.SelfApproved
		unasked := e.Source == decision.SourceCarried || e.Source == decision.SourceStanding || e.Source == decision.SourceBreakGlass
		if !e.AskedAt.IsZero() && !unasked && e.Kind != decision.EventExpired {
			passed, _ := slices.BinarySearch(waitBounds(), e.Waited()+1)
			f.Wait = passed + 1
		}
	default:
		return f, false
	}
	return f, true
}

type cell struct {
	grain             Grain
	start, repository int64
	category          category
}

type count struct {
	entries int
	waited  time.Duration
}

type seqRange struct{ first, last int64 }

// summary is what one append adds to the tables that are derived from the ledger.
type summary struct {
	days   map[int64]seqRange
	counts map[cell]count
}

func newSummary() summary { return summary{map[int64]seqRange{}, map[cell]count{}} }

// summarize counts records that have just been stored.
func summarize(ctx context.Context, tx *sql.Tx, records []Record) error {
	s := newSummary()
	for _, r := range records {
		day := Day.floor(r.At).UnixMilli()
		s.days[day] = seqRange{cmp.Or(s.days[day].first, r.Seq), r.Seq}
		f, counted := categoryOf(r.Entry)
		if r.Cause == plan.CauseSample {
			history, err := pullHistory(ctx, tx, r.RepositoryID, r.Pull)
			if err != nil {
				return err
			}
			f.Reviewer = slices.ContainsFunc(history, passedByReviewer)
		}
		if counted {
			s.count(r, f)
		}
	}
	if err := s.takeBackReplaced(ctx, tx, records); err != nil {
		return err
	}
	return s.save(ctx, tx)
}

func (s summary) count(r Record, f category) {
	for _, grain := range []Grain{Day, Month} {
		key := cell{grain, grain.floor(r.At).UnixMilli(), r.RepositoryID, f}
		s.counts[key] = count{s.counts[key].entries + 1, s.counts[key].waited + r.Waited()}
	}
}

func (s summary) save(ctx context.Context, tx *sql.Tx) error {
	var days, counts [][]any
	for day, span := range s.days {
		days = append(days, []any{day, span.first, span.last})
	}
	for key, sum := range s.counts {
		name, err := json.Marshal(key.category)
		if err != nil {
			return err
		}
		counts = append(counts, []any{key.grain, key.start, key.repository, string(name), sum.entries, int64(sum.waited.Seconds())})
	}
	if err := execEach(ctx, tx, `INSERT INTO ledger_days (day, first_seq, last_seq) VALUES ($1, $2, $3)
		ON CONFLICT (day) DO UPDATE SET last_seq = $3`, days); err != nil {
		return err
	}
	return execEach(ctx, tx, `
		INSERT INTO ledger_counts (grain, start, repository_id, facet, entries, waited) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (grain, start, repository_id, facet)
		DO UPDATE SET entries = ledger_counts.entries + $5, waited = ledger_counts.waited + $6`, counts)
}
