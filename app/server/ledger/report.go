package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/audit"
)

const (
	defaultReportDays = 30
	// Longer reports go by months.
	longestDailyReport = 92
)

// Report sums the entries of the repositories in a period, which ends today and
// covers 30 days unless it says otherwise.
func (r Reader) Report(ctx context.Context, repositories []int64, p Period, now time.Time) (audit.Report, error) {
	if p.Until.IsZero() {
		p.Until = slices.MaxFunc([]time.Time{Day.floor(now), p.Since}, time.Time.Compare)
	}
	if p.Since.IsZero() {
		p.Since = p.Until.AddDate(0, 0, 1-defaultReportDays)
	}
	t := newTotals(p)
	for _, part := range t.parts() {
		if err := r.count(ctx, repositories, part, t); err != nil {
			return audit.Report{}, err
		}
	}
	report := t.finish()
	var err error
	report.Suggestions, err = r.suggest(ctx, t.byRepository, p)
	return report, err
}

// part is a half-open range of time that is read at one grain.
type part struct {
	grain    Grain
	from, to time.Time
}

// parts reads whole months from their own counts, and the rest day by day.
func (t *totals) parts() []part {
	from, to := t.Since, Day.next(t.Until)
	if !t.Monthly {
		return []part{{Day, from, to}}
	}
	first, end := Month.next(from.AddDate(0, 0, -1)), Month.floor(to)
	return []part{{Day, from, first}, {Month, first, end}, {Day, end, to}}
}

func (r Reader) count(ctx context.Context, repositories []int64, p part, t *totals) error {
	if len(repositories) == 0 {
		return nil
	}
	var row countRow
	var name string
	categories := map[string]category{}
	return r.each(ctx, `SELECT start, repository_id, facet, entries, waited FROM ledger_counts
		WHERE grain = $1 AND start >= $2 AND start < $3 AND repository_id IN (`+listed(repositories, decimal)+`)`,
		[]any{p.grain, p.from.UnixMilli(), p.to.UnixMilli()},
		[]any{&row.start, &row.repository, &name, &row.entries, &row.waitedSeconds}, func() error {
			if _, known := categories[name]; !known {
				var f category
				if err := json.Unmarshal([]byte(name), &f); err != nil {
					return fmt.Errorf("the ledger's counts are damaged: %w", err)
				}
				categories[name] = f
			}
			row.category = categories[name]
			t.add(row)
			return nil
		})
}

type countRow struct {
	category

	start, repository int64
	entries           int
	waitedSeconds     int64
}

// totals are a report while it is being summed.
type totals struct {
	audit.Report

	grain  Grain
	points map[int64]*audit.Merges
	topics map[audit.Topic]*audit.Outcomes
	// byRepository has every answer, also those that were replaced.
	byRepository map[question]*audit.Outcomes
}

func newTotals(p Period) *totals {
	t := &totals{
		Report: audit.Report{Since: p.Since, Until: p.Until, Sources: map[decision.Source]int{}}, grain: Day,
		points: map[int64]*audit.Merges{}, topics: map[audit.Topic]*audit.Outcomes{}, byRepository: map[question]*audit.Outcomes{},
	}
	if !p.Until.Before(p.Since.AddDate(0, 0, longestDailyReport)) {
		t.Monthly, t.grain = true, Month
	}
	from := 0
	for _, bound := range append(waitBounds(), 0) {
		t.Waits = append(t.Waits, audit.Wait{FromSeconds: from, UnderSeconds: int(bound.Seconds())})
		from = int(bound.Seconds())
	}
	return t
}

// slot returns the map's value for a key, adding it if need be.
func slot[K comparable, V any](m map[K]*V, key K) *V {
	value, ok := m[key]
	if !ok {
		value = new(V)
		m[key] = value
	}
	return value
}

func (t *totals) add(row countRow) {
	switch row.Kind {
	case decision.EventMerged, decision.EventBypassed:
		row.addMerges(&t.Merges)
		if row.Outcome == pr.AutoApproved && row.Kind == decision.EventMerged {
			t.passedBy(row).Merges += row.entries
		}
		row.addMerges(slot(t.points, t.grain.floor(time.UnixMilli(row.start)).UnixMilli()))
	case decision.EventDenied:
		t.Denied += row.entries
	case decision.EventWithdrawn:
		t.Withdrawn += row.entries
	default:
		t.addDecisions(row)
	}
}

func (t *totals) passedBy(row countRow) *audit.Unattended {
	if row.Reviewer {
		return &t.ByReviewer
	}
	return &t.ByRules
}

func (t *totals) addDecisions(row countRow) {
	row.addOutcomes(&t.Decisions)
	if row.Topic.Cause == plan.CauseSample {
		row.addOutcomes(&t.passedBy(row).Sampled)
	}
	// Break-glass passes a commit, and answers no rule's question.
	onTopic := row.Source != decision.SourceBreakGlass
	if onTopic {
		row.addOutcomes(slot(t.topics, row.Topic))
	}
	if row.Replaced {
		return
	}
	if onTopic {
		row.addOutcomes(slot(t.byRepository, question{row.repository, row.Topic}))
	}
	if row.Wait > 0 {
		t.Waits[min(row.Wait, len(t.Waits))-1].Answers += row.entries
	}
	if row.Kind == decision.EventApproved {
		t.Approvals += row.entries
		t.Sources[cmp.Or(row.Source, decision.SourceComment)] += row.entries
		if row.Self {
			t.SelfApproved += row.entries
		}
	}
}

func (row countRow) addMerges(m *audit.Merges) {
	switch {
	case row.Kind == decision.EventBypassed:
		m.Bypassed += row.entries
	case row.Outcome == pr.AutoApproved:
		m.Unattended += row.entries
	case row.Outcome == pr.BrokeGlass:
		m.BreakGlass += row.entries
	default:
		m.Approved += row.entries
	}
}

func (row countRow) addOutcomes(o *audit.Outcomes) {
	decisions := row.entries
	if row.Replaced {
		decisions = -decisions
	}
	switch row.Kind {
	case decision.EventAsked:
		o.Asked += decisions
	case decision.EventApproved:
		o.Approved += decisions
	case decision.EventRejected:
		o.Rejected += decisions
	case decision.EventSmallerPlan:
		o.SmallerPlan += decisions
	default:
		o.Expired += decisions
	}
	// A replaced answer was waited for all the same.
	if row.Wait == 0 || row.Replaced {
		return
	}
	o.Timed += row.entries
	o.WaitedSeconds += row.waitedSeconds
	if row.Wait == 1 && row.Kind == decision.EventApproved {
		o.Instant += row.entries
	}
}

func (t *totals) finish() audit.Report {
	t.Timeline, t.Topics = []audit.Point{}, []audit.TopicOutcomes{}
	if starts := slices.Sorted(maps.Keys(t.points)); len(starts) > 0 {
		first, last := t.Since, t.Until
		if t.Monthly { // The period may reach centuries past the ledger.
			first, last = time.UnixMilli(starts[0]).UTC(), time.UnixMilli(starts[len(starts)-1])
		}
		for at := first; !at.After(last); at = t.grain.next(at) {
			t.Timeline = append(t.Timeline, audit.Point{Start: at, Merges: *slot(t.points, at.UnixMilli())})
		}
	}
	for topic, outcomes := range t.topics {
		if outcomes.Asked+outcomes.Settled() > 0 {
			t.Topics = append(t.Topics, audit.TopicOutcomes{Topic: topic, Outcomes: *outcomes})
		}
	}
	slices.SortFunc(t.Topics, func(a, b audit.TopicOutcomes) int {
		return cmp.Or(b.Asked-a.Asked, b.Settled()-a.Settled(), cmp.Compare(a.Name(), b.Name()), b.Risk.Rank()-a.Risk.Rank())
	})
	return t.Report
}
