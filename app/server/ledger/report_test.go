package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/templates/audit"
)

func answer(kind checks.EventKind, rule policy.RuleName, waited time.Duration, files ...string) ledger.Entry {
	risk := policy.High
	if rule == "" {
		risk = policy.Medium
	}
	return entry(checks.Event{
		Kind: kind, About: checks.KindChange, Risk: risk, Rule: rule, Source: checks.SourceComment, AskedAt: today().Add(-waited), Files: files,
	})
}

func times(n int, e ledger.Entry) []ledger.Entry { return slices.Repeat([]ledger.Entry{e}, n) }

func (b book) report(t *testing.T) audit.Report {
	t.Helper()
	report, err := b.Report(t.Context(), []int64{1}, ledger.Period{}, today())
	require.NoError(t, err)
	return report
}

func TestAReportCountsExactlyItsDaysAndRepositories(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		b, entries := open(t, location), history(1500)
		for batch := range slices.Chunk(entries, 97) {
			b.append(t, batch...)
		}
		for _, terms := range []ledger.Terms{
			{Since: "1d"}, {Since: "92d"}, {Since: "93d"}, {Since: "2026-10-01", Until: "2027-01-31"},
			{Since: "2026-09-30", Until: "2027-02-01"}, {Since: "0001-01-02", Until: "9999-12-31"},
		} {
			filter, err := terms.Filter([]int64{1, 3}, today())
			require.NoError(t, err)
			counts := map[checks.EventKind]int{}
			for _, e := range entries {
				if selects(filter, e) {
					counts[audit.KindOf(e.Event)]++
				}
			}
			report, err := b.Report(t.Context(), filter.Repositories, filter.Period, today())
			require.NoError(t, err)
			assert.Equal(t, audit.Merges{
				Unattended: counts[audit.MergedUnattended], Approved: counts[checks.EventMerged], Bypassed: counts[checks.EventBypassed],
			}, report.Merges, terms)
			assert.Equal(t, audit.Outcomes{
				Asked: counts[checks.EventAsked], Approved: counts[checks.EventApproved], Rejected: counts[checks.EventRejected],
				SmallerPlan: counts[checks.EventSmallerPlan], Expired: counts[checks.EventExpired],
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
	carried := answer(checks.EventApproved, "auth", 0)
	carried.Source = checks.SourceCarried
	b.append(t, slices.Concat(
		times(3, entry(checks.Event{Kind: checks.EventMerged, Outcome: checks.AutoApproved})),
		times(4, answer(checks.EventAsked, "auth", 0)),
		[]ledger.Entry{
			entry(checks.Event{Kind: checks.EventBypassed}), carried, answer(checks.EventApproved, "auth", time.Hour),
			answer(checks.EventRejected, "auth", 3*time.Hour), answer(checks.EventExpired, "auth", 7*24*time.Hour),
		},
	)...)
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

func TestOnlyAReflexIsSuggestedAway(t *testing.T) {
	t.Parallel()
	quick := func(rule policy.RuleName) ledger.Entry {
		return answer(checks.EventApproved, rule, 9*time.Second, "a/b.go")
	}
	byBot := func(e ledger.Entry) ledger.Entry {
		e.Author = checks.Person{Login: "dependabot[bot]", Bot: true}
		return e
	}
	carried := quick("auth")
	carried.Source = checks.SourceCarried
	for name, test := range map[string]struct {
		entries []ledger.Entry
		want    string
	}{
		"a detector":       {times(10, quick("auth")), "detectors:\n  auth:\n    exclude:\n      - \"/a/b.go\"\nrisk_levels:"},
		"a rule":           {times(10, quick("pricing")), "rules:\n  - name: \"pricing\"\n    risk: low"},
		"listed paths":     {times(10, quick(policy.RuleHighPaths)), "risk_levels:\n  low:\n    paths:\n      - \"/a/b.go\""},
		"one bot":          {append(times(10, byBot(quick(""))), answer(checks.EventRejected, "", time.Hour)), `authors: ["dependabot[bot]"]`},
		"too few":          {entries: times(9, quick("auth"))},
		"governance":       {entries: times(10, quick(policy.RuleGovernance))},
		"carried":          {entries: times(10, carried)},
		"once rejected":    {entries: append(times(30, quick("auth")), answer(checks.EventRejected, "auth", time.Second))},
		"a bot's rejected": {entries: append(times(10, quick("")), byBot(answer(checks.EventRejected, "", time.Hour)))},
		"read with care":   {entries: append(times(10, quick("auth")), times(2, answer(checks.EventApproved, "auth", time.Minute))...)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, storetest.SQLite(t))
			b.append(t, test.entries...)
			suggestions := b.report(t).Suggestions
			if test.want == "" {
				assert.Empty(t, suggestions)
				return
			}
			require.Len(t, suggestions, 1)
			assert.Equal(t, "acme/shop", suggestions[0].Repository)
			assert.Contains(t, suggestions[0].Contract, test.want)
		})
	}
}

func TestASuggestedChangeStopsTheAsking(t *testing.T) {
	t.Parallel()
	b := open(t, storetest.SQLite(t))
	for i := range 10 {
		b.append(t, answer(checks.EventApproved, policy.RuleAuth, time.Second, fmt.Sprintf("site/[lang] x/login/page%d.tsx", i)),
			answer(checks.EventApproved, "", time.Second, "main.go"))
	}
	changed := func(contract *policy.Contract, path string) policy.Risk {
		change := policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Text}
		return risk.Assess(contract, []policy.Change{change})[0].Risk
	}
	suggestions := b.report(t).Suggestions
	require.Len(t, suggestions, 2)
	contract, problems := contractfile.Parse([]byte("version: 1\n" + suggestions[0].Contract + "\n" + suggestions[1].Contract))
	require.Empty(t, problems)

	assert.Equal(t, policy.High, changed(contractfile.Default(), "site/[lang] x/login/page1.tsx"))
	assert.Equal(t, policy.Low, changed(contract, "site/[lang] x/login/page1.tsx"))
	assert.Equal(t, policy.High, changed(contract, "api/login/token.go"))
	assert.Equal(t, policy.Medium, contract.AutoApprove[1].Risk)
}
