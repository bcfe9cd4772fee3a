package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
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

// facet is all that the report tells entries apart by.
type facet struct {
	Kind    checks.EventKind `json:"k"`
	Outcome checks.Outcome   `json:"o,omitempty"`
	Topic   audit.Topic      `json:"t,omitzero"`
	Source  checks.Source    `json:"s,omitempty"`
	// Wait is 1 for the first of the ranges, and 0 if nobody was waited for.
	Wait int  `json:"w,omitempty"`
	Self bool `json:"e,omitempty"`
	// Bot is the author of a medium-risk change, if that is a bot.
	Bot string `json:"b,omitempty"`
}

// facetOf reports false for an entry that the report does not count.
func facetOf(e Entry) (facet, bool) {
	f := facet{Kind: e.Kind}
	topic := audit.Topic{Risk: e.Risk, Rule: e.Rule, Cause: e.Cause}
	if e.About != checks.KindChange {
		topic.About = e.About
	}
	switch e.Kind {
	case checks.EventMerged:
		f.Outcome = e.Outcome
	case checks.EventBypassed, checks.EventDenied, checks.EventWithdrawn:
	case checks.EventAsked:
		f.Topic = topic
	case checks.EventApproved, checks.EventRejected, checks.EventSmallerPlan, checks.EventExpired:
		f.Topic, f.Source, f.Self = topic, e.Source, e.SelfApproved
		if e.Risk == policy.Medium && e.Author.Bot {
			f.Bot = e.Author.Login
		}
		unasked := e.Source == checks.SourceCarried || e.Source == checks.SourceStanding || e.Source == checks.SourceBreakGlass
		if !e.AskedAt.IsZero() && !unasked && e.Kind != checks.EventExpired {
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
	facet             facet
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

func (s summary) add(r Record) {
	day := Day.floor(r.At).UnixMilli()
	span, seen := s.days[day]
	if !seen {
		span.first = r.Seq
	}
	s.days[day] = seqRange{span.first, r.Seq}

	f, counted := facetOf(r.Entry)
	if !counted {
		return
	}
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
		name, err := json.Marshal(key.facet)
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
