package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// interval is the length of the periods that entries are counted in, in UTC. It is the column grain.
type interval string

const (
	daily   interval = "day"
	monthly interval = "month"
)

// start returns the start of the period that holds t.
func (i interval) start(t time.Time) time.Time {
	year, month, day := t.UTC().Date()
	if i == monthly {
		day = 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// next returns the start of the period after the one that holds t.
func (i interval) next(t time.Time) time.Time {
	if i == monthly {
		return i.start(t).AddDate(0, 1, 0)
	}
	return i.start(t).AddDate(0, 0, 1)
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
func categoryOf(r Record) (category, bool) {
	c := category{Kind: r.Kind}
	if isOutcome(r.Kind) || r.Kind == decision.EventAsked {
		c.Topic = audit.Topic{Risk: r.Risk, Rule: r.Rule, Cause: r.Cause}
		if r.About != plan.KindChange {
			c.Topic.About = r.About
		}
	}
	switch r.Kind {
	case decision.EventMerged:
		c.Outcome, c.Reviewer = r.Outcome, passedByReviewer(r)
	case decision.EventAsked, decision.EventBypassed, decision.EventDenied, decision.EventWithdrawn:
	case decision.EventApproved, decision.EventRejected, decision.EventSmallerPlan, decision.EventExpired:
		c.Source, c.Self = r.Source, r.SelfApproved
		unasked := r.Source == decision.SourceCarried || r.Source == decision.SourceStanding || r.Source == decision.SourceBreakGlass
		if !r.AskedAt.IsZero() && !unasked && r.Kind != decision.EventExpired {
			passed, _ := slices.BinarySearch(waitBounds(), r.Waited()+1)
			c.Wait = passed + 1
		}
	default:
		return c, false
	}
	return c, true
}

func passedByReviewer(r Record) bool { return r.Kind == decision.EventMerged && r.Reviewer.Model != "" }

// countKey names a row of ledger_counts.
type countKey struct {
	category

	interval          interval
	start, repository int64
}

type count struct {
	entries int
	waited  time.Duration
}

// counts are what is to be added to ledger_counts.
type counts map[countKey]count

// countsOf counts a run of stored records, and takes back the answers that they replace.
func countsOf(ctx context.Context, tx *sql.Tx, records []Record) (added counts, err error) {
	added, histories := counts{}, map[store.PullID][]Record{}
	for _, r := range records {
		pull := store.PullID{Repository: r.RepositoryID, Number: r.Pull}
		if _, read := histories[pull]; !read && (isOutcome(r.Kind) || r.Cause == plan.CauseSample) {
			if histories[pull], err = pullHistory(ctx, tx, r); err != nil {
				return nil, err
			}
			for _, earlier := range replacedBy(histories[pull], seqRange{r.Seq, records[len(records)-1].Seq}) {
				added.add(earlier, histories[pull], true)
			}
		}
		added.add(r, histories[pull], false)
	}
	return added, nil
}

func (cs counts) add(r Record, history []Record, replaced bool) {
	c, counted := categoryOf(r)
	if !counted {
		return
	}
	c.Replaced = replaced
	if r.Cause == plan.CauseSample {
		c.Reviewer = slices.ContainsFunc(history, passedByReviewer)
	}
	for _, i := range []interval{daily, monthly} {
		key := countKey{c, i, i.start(r.At).UnixMilli(), r.RepositoryID}
		cs[key] = count{cs[key].entries + 1, cs[key].waited + r.Waited()}
	}
}

func (cs counts) save(ctx context.Context, tx *sql.Tx) error {
	for key, sum := range cs {
		facet, _ := json.Marshal(key.category) // Strings, numbers and booleans always encode.
		if _, err := tx.ExecContext(ctx, `
			INSERT INTO ledger_counts (grain, start, repository_id, facet, entries, waited) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (grain, start, repository_id, facet)
			DO UPDATE SET entries = ledger_counts.entries + $5, waited = ledger_counts.waited + $6`,
			key.interval, key.start, key.repository, string(facet), sum.entries, int64(sum.waited.Seconds())); err != nil {
			return fmt.Errorf("count the ledger's entries: %w", err)
		}
	}
	return nil
}
