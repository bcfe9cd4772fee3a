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
		p.Until = slices.MaxFunc([]time.Time{daily.start(now), p.Since}, time.Time.Compare)
	}
	if p.Since.IsZero() {
		p.Since = p.Until.AddDate(0, 0, 1-defaultReportDays)
	}
	t := &totals{
		Report: audit.Report{Since: p.Since, Until: p.Until, Sources: map[decision.Source]int{}}, interval: daily,
		points: map[int64]*audit.Merges{}, topics: map[audit.Topic]*audit.Outcomes{}, instant: map[question]int{},
	}
	from := 0
	for _, bound := range append(waitBounds(), 0) {
		t.Waits = append(t.Waits, audit.Wait{FromSeconds: from, UnderSeconds: int(bound.Seconds())})
		from = int(bound.Seconds())
	}
	// Whole months are read from their own counts, and the days around them one by one.
	end := daily.next(p.Until)
	monthsFrom, monthsTo := end, end
	if end.After(p.Since.AddDate(0, 0, longestDailyReport)) {
		t.Monthly, t.interval = true, monthly
		monthsFrom, monthsTo = monthly.next(p.Since.AddDate(0, 0, -1)), monthly.start(end)
	}
	for _, part := range []reportPart{{daily, p.Since, monthsFrom}, {monthly, monthsFrom, monthsTo}, {daily, monthsTo, end}} {
		if err := r.count(ctx, t, repositories, part); err != nil {
			return audit.Report{}, err
		}
	}
	var err error
	t.Suggestions, err = r.suggest(ctx, t.instant, p)
	return t.finish(), err
}

// reportPart is a half-open range of time that is read by days or by months.
type reportPart struct {
	interval interval
	from, to time.Time
}

// count adds a part's counts to the totals.
func (r Reader) count(ctx context.Context, t *totals, repositories []int64, p reportPart) error {
	if len(repositories) == 0 || p.from.Equal(p.to) {
		return nil
	}
	var row countRow
	var facet string
	var damage error
	categories := map[string]*category{}
	err := r.each(ctx, `SELECT start, repository_id, facet, entries, waited FROM ledger_counts
		WHERE grain = $1 AND start >= $2 AND start < $3 AND repository_id IN (`+listed(repositories, ",", decimal)+`)`,
		[]any{p.interval, p.from.UnixMilli(), p.to.UnixMilli()},
		[]any{&row.start, &row.repository, &facet, &row.entries, &row.waitedSeconds}, func() bool {
			if categories[facet] == nil {
				damage = json.Unmarshal([]byte(facet), slot(categories, facet))
			}
			row.category = *categories[facet]
			t.add(row)
			return damage == nil
		})
	if damage != nil {
		return fmt.Errorf("the ledger's counts are damaged: %w", damage)
	}
	return err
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

	interval interval
	points   map[int64]*audit.Merges
	topics   map[audit.Topic]*audit.Outcomes
	// instant counts the approvals within a minute, also those that were replaced.
	instant map[question]int
}

// slot returns the map's value for a key, adding it if need be.
func slot[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

func (t *totals) add(row countRow) {
	passedBy := &t.ByRules
	if row.Reviewer {
		passedBy = &t.ByReviewer
	}
	switch row.Kind {
	case decision.EventMerged, decision.EventBypassed:
		row.addMerges(&t.Merges)
		if row.Outcome == pr.AutoApproved && row.Kind == decision.EventMerged {
			passedBy.Merges += row.entries
		}
		row.addMerges(slot(t.points, t.interval.start(time.UnixMilli(row.start)).UnixMilli()))
	case decision.EventDenied:
		t.Denied += row.entries
	case decision.EventWithdrawn:
		t.Withdrawn += row.entries
	default:
		t.addDecisions(row)
		if row.Topic.Cause == plan.CauseSample {
			row.addOutcomes(&passedBy.Sampled)
		}
	}
}

func (t *totals) addDecisions(row countRow) {
	row.addOutcomes(&t.Decisions)
	// Break-glass passes a commit, and answers no rule's question.
	if row.Source != decision.SourceBreakGlass {
		row.addOutcomes(slot(t.topics, row.Topic))
	}
	if row.Replaced {
		return
	}
	if row.isInstant() {
		t.instant[question{row.repository, row.Topic}] += row.entries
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

func (row countRow) isInstant() bool { return row.Wait == 1 && row.Kind == decision.EventApproved }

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
	if row.isInstant() {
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
		for at := first; !at.After(last); at = t.interval.next(at) {
			t.Timeline = append(t.Timeline, audit.Point{Start: at, Merges: *slot(t.points, at.UnixMilli())})
		}
	}
	for topic, outcomes := range t.topics {
		if outcomes.Asked+outcomes.Settled() > 0 {
			t.Topics = append(t.Topics, audit.TopicOutcomes{Topic: topic, Outcomes: *outcomes})
		}
	}
	slices.SortFunc(t.Topics, func(a, b audit.TopicOutcomes) int {
		return cmp.Or(b.Asked-a.Asked, b.Settled()-a.Settled(), cmp.Compare(a.Name(), b.Name()), b.Risk.Rank()-a.Risk.Rank(),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.About, b.About))
	})
	return t.Report
}
