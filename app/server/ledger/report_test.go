package ledger_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

func answer(kind decision.EventKind, waited time.Duration) ledger.Entry {
	return entry(decision.Event{
		Kind: kind, About: plan.KindChange, Risk: policy.High, Rule: policy.RuleAuth, Source: decision.SourceComment, AskedAt: today().Add(-waited),
	})
}

func times(n int, e ledger.Entry) []ledger.Entry { return slices.Repeat([]ledger.Entry{e}, n) }

// numbered makes each entry one about a decision of its own.
func numbered(entries []ledger.Entry) []ledger.Entry {
	for i := range entries {
		entries[i].Decision = pr.NewDecisionID(2027, i)
	}
	return entries
}

func (b testLedger) report(t *testing.T) audit.Report {
	t.Helper()
	report, err := b.Report(t.Context(), []int64{1}, ledger.Period{}, today())
	require.NoError(t, err)
	return report
}

func TestAReportCountsExactlyItsDaysAndRepositories(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		b, entries := open(t, location), numbered(history(1500))
		for batch := range slices.Chunk(entries, 97) {
			b.append(t, batch...)
		}
		for _, terms := range []ledger.TypedFilter{
			{Since: "1d"}, {Since: "92d"}, {Since: "93d"}, {Since: "2026-10-01", Until: "2027-01-31"},
			{Since: "2026-09-30", Until: "2027-02-01"}, {Since: "0001-01-02", Until: "9999-12-31"},
		} {
			filter, err := terms.Filter([]int64{1, 3}, today())
			require.NoError(t, err)
			counts := map[decision.EventKind]int{}
			for _, e := range entries {
				if selects(filter, e) {
					counts[audit.KindOf(e.Event)]++
					if selects(ledger.Filter{Repositories: filter.Repositories, Kind: audit.BreakGlass}, e) {
						counts[audit.BreakGlass]++
					}
				}
			}
			report, err := b.Report(t.Context(), filter.Repositories, filter.Period, today())
			require.NoError(t, err)
			assert.Equal(t, audit.Merges{
				Unattended: counts[audit.MergedUnattended], Approved: counts[decision.EventMerged] - counts[audit.BreakGlass],
				BreakGlass: counts[audit.BreakGlass], Bypassed: counts[decision.EventBypassed],
			}, report.Merges, terms)
			assert.Equal(t, audit.Outcomes{
				Asked: counts[decision.EventAsked], Approved: counts[decision.EventApproved], Rejected: counts[decision.EventRejected],
				SmallerPlan: counts[decision.EventSmallerPlan], Expired: counts[decision.EventExpired],
			}, report.Decisions, terms)
			charted := 0
			for _, point := range report.Timeline {
				charted += point.Total()
			}
			assert.Equal(t, report.Merges.Total(), charted, terms)
			assert.LessOrEqual(t, len(report.Timeline), 92)
		}
	})
}

func TestAReportInATerminal(t *testing.T) {
	t.Parallel()
	b := open(t, storetest.SQLite(t))
	carried := answer(decision.EventApproved, 0)
	carried.Source = decision.SourceCarried
	b.append(t, numbered(slices.Concat(
		times(3, entry(decision.Event{Kind: decision.EventMerged, Outcome: pr.AutoApproved})),
		times(4, answer(decision.EventAsked, 0)),
		[]ledger.Entry{
			entry(decision.Event{Kind: decision.EventBypassed}), carried, answer(decision.EventApproved, time.Hour),
			answer(decision.EventRejected, 3*time.Hour), answer(decision.EventExpired, 7*24*time.Hour),
		},
	))...)
	var text strings.Builder
	require.NoError(t, b.report(t).Print(&text))
	assert.Equal(t, `From 2027-02-14 to 2027-03-15 (UTC)

Merges: 4
  unattended                 3  75%
  approved by an owner       0  0%
  by break-glass             0  0%
  without approval (bypass)  1  25%

Decisions asked: 4
  approved                2  50%
  rejected                1  25%
  smaller plan requested  0  0%
  expired                 1  25%

Changes denied: 0

Approvals: 2 (0 self-approved, 0 withdrawn)
  carried over a push  1  50%
  by command           1  50%

Time to an answer: median 1 h to 4 h, mean 2 h
  under 1 min      0  0%
  1 min to 10 min  0  0%
  10 min to 1 h    0  0%
  1 h to 4 h       2  100%
  4 h to 24 h      0  0%
  24 h to 3 days   0  0%
  over 3 days      0  0%

Rule  Risk  Asked  Approved  Rejected  Smaller plan  Expired  Mean wait
auth  high  4      2         1         0             1        2 h
`, text.String())
}

func TestADecisionCountsOnceByItsLastAnswer(t *testing.T) {
	t.Parallel()
	on := func(id pr.DecisionID, kinds ...decision.EventKind) (entries []ledger.Entry) {
		for _, kind := range kinds {
			e := answer(kind, time.Hour)
			e.Decision, e.Head = id, "abc"
			entries = append(entries, e)
		}
		return entries
	}
	const approved, rejected = decision.EventApproved, decision.EventRejected
	for name, test := range map[string]struct {
		entries []ledger.Entry
		want    audit.Outcomes
	}{
		"rejected thrice":       {on("DQ-1", rejected, rejected, rejected), audit.Outcomes{Rejected: 1}},
		"two owners":            {on("DQ-1", approved, approved), audit.Outcomes{Approved: 1}},
		"approved and rejected": {on("DQ-1", approved, rejected), audit.Outcomes{Rejected: 1}},
		"one of two in time":    {on("DQ-1", approved, decision.EventExpired), audit.Outcomes{Expired: 1}},
		"two decisions":         {append(on("DQ-1", rejected), on("DQ-2", rejected)...), audit.Outcomes{Rejected: 2}},
		"twice without an id":   {on("", rejected, decision.EventSmallerPlan), audit.Outcomes{SmallerPlan: 1}},
		"with and without":      {slices.Concat(on("", rejected), on("DQ-1", rejected), on("", rejected)), audit.Outcomes{Rejected: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, storetest.SQLite(t))
			b.append(t, test.entries[0])
			b.append(t, test.entries[1:]...)
			got := b.report(t).Decisions
			got.Timed, got.WaitedSeconds = 0, 0
			assert.Equal(t, test.want, got)
		})
	}
}

func TestAnswersThatAnEarlierVersionCountedAreRecountedOnce(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		b := open(t, location)
		var entries []ledger.Entry
		for i := range 600 {
			e := answer(decision.EventRejected, time.Hour)
			e.Pull, e.Decision = i/3+1, pr.NewDecisionID(2027, i/3)
			entries = append(entries, e)
		}
		b.append(t, entries...)
		b.exec(t, `DELETE FROM ledger_counts WHERE facet LIKE '%"r":true%'`)
		b.exec(t, `INSERT INTO ledger_recount (last_seq) VALUES (600)`)
		require.Equal(t, 600, b.report(t).Decisions.Rejected)
		b.append(t, entries[0])
		for range 2 {
			require.NoError(t, ledger.Recount(t.Context(), b.db))
			assert.Equal(t, 200, b.report(t).Decisions.Rejected)
		}
	})
}

func TestWhatTheReviewerPassedIsShownApart(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		b := open(t, location)
		merge := func(pull int, model string, sampled ...decision.EventKind) {
			e := entry(decision.Event{Kind: decision.EventMerged, Outcome: pr.AutoApproved, Reviewer: decision.Reviewer{Model: model}})
			e.Pull, e.Title = pull, `"reviewer":{`
			b.append(t, e)
			for _, kind := range sampled {
				e.Event = decision.Event{Kind: kind, Decision: pr.NewDecisionID(2027, pull), About: plan.KindReview, Cause: plan.CauseSample}
				b.append(t, e)
			}
		}
		merge(1, "local")
		merge(2, "local", decision.EventAsked, decision.EventApproved, decision.EventRejected)
		merge(3, "", decision.EventAsked, decision.EventApproved)

		var text strings.Builder
		require.NoError(t, b.report(t).Print(&text))
		assert.Contains(t, text.String(), `
Passed by     Merges  Sampled  Approved  Turned down  Expired
rules alone   1       1        1         0            0
the reviewer  2       1        0         1            0

`)
		records, err := b.Newest(t.Context(), ledger.Filter{Repositories: []int64{1}, Kind: audit.MergedByReviewer}, 0, 10)
		require.NoError(t, err)
		assert.Len(t, records, 2)
	})
}

func TestTopicsOfOneNameKeepTheirOrder(t *testing.T) {
	t.Parallel()
	b, rules := open(t, storetest.SQLite(t)), []policy.RuleName{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}
	for _, rule := range rules {
		b.append(t, entry(decision.Event{Kind: decision.EventAsked, Risk: policy.High, Rule: rule, Cause: plan.CauseBreakGlass}))
	}
	var got []policy.RuleName
	for _, topic := range b.report(t).Topics {
		got = append(got, topic.Rule)
	}
	assert.Equal(t, rules, got)
}
