package ledger_test

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

func today() time.Time { return time.Date(2027, 3, 15, 12, 0, 0, 0, time.UTC) }

type testLedger struct {
	ledger.Reader

	db *store.DB
}

func open(t *testing.T, location string) testLedger {
	t.Helper()
	db := storetest.Open(t, location)
	return testLedger{ledger.Reader{DB: db.Reader}, db}
}

func (b testLedger) append(t *testing.T, entries ...ledger.Entry) (hash string) {
	t.Helper()
	require.NoError(t, b.db.Write(t.Context(), func(tx *store.Tx) (err error) {
		hash, err = ledger.Append(t.Context(), tx.SQL, entries)
		return err
	}))
	return hash
}

func (b testLedger) exec(t *testing.T, query string, args ...any) {
	t.Helper()
	require.NoError(t, b.db.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(t.Context(), query, args...)
		return err
	}))
}

func (b testLedger) export(t *testing.T, filter ledger.Filter, format ledger.Format) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, b.Export(t.Context(), &out, filter, format))
	return out.String()
}

func entry(event decision.Event) ledger.Entry {
	return ledger.Entry{At: today(), RepositoryID: 1, Repository: "acme/shop", Pull: 7, Author: pr.Person{Login: "author"}, Event: event}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// history is 200 days of entries from replicas whose clocks are up to a day apart.
func history(length int) []ledger.Entry {
	random := rand.New(rand.NewPCG(1, 2))
	entries := make([]ledger.Entry, length)
	kinds := append(ledger.EventKinds(), decision.EventMerged, decision.EventMerged)
	for i := range entries {
		e := entry(decision.Event{
			Kind: pick(random, kinds...), Risk: pick(random, append(ledger.Risks(), "")...),
			Actor:   pr.Person{Login: pick(random, "", "Security-Owner", "author")},
			Outcome: pick(random, pr.AutoApproved, pr.Approved, pr.BrokeGlass),
		})
		e.At = today().AddDate(0, 0, -200*(length-i)/length).Add(-time.Duration(random.IntN(24)) * time.Hour)
		e.RepositoryID, e.Pull, e.Author.Login = pick[int64](random, 1, 2, 3), random.IntN(3)+1, pick(random, "author", "coding-agent[bot]")
		entries[i] = e
	}
	return entries
}

func selects(f ledger.Filter, e ledger.Entry) bool {
	merged, bypassed := e.Kind == decision.EventMerged, e.Kind == decision.EventBypassed
	isKind := map[decision.EventKind]bool{
		"": true, e.Kind: true, audit.AllMerges: merged || bypassed, audit.NoOwnerApproved: bypassed || merged && e.Outcome != pr.Approved,
		audit.BreakGlass: merged && e.Outcome == pr.BrokeGlass, audit.MergedUnattended: merged && e.Outcome == pr.AutoApproved,
	}
	return slices.Contains(f.Repositories, e.RepositoryID) && (f.Pull == 0 || f.Pull == e.Pull) &&
		(f.Person == "" || strings.EqualFold(f.Person, e.Actor.Login) || strings.EqualFold(f.Person, e.Author.Login)) &&
		(f.Risk == "" || f.Risk == e.Risk) && isKind[f.Kind] &&
		!e.At.Before(f.Since) && (f.Until.IsZero() || e.At.Before(f.Until.AddDate(0, 0, 1)))
}

func TestPagesHoldExactlyWhatAFilterSelects(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		b, entries, random := open(t, location), history(400), rand.New(rand.NewPCG(3, 4))
		for batch := range slices.Chunk(entries, 37) {
			b.append(t, batch...)
		}
		for range 200 {
			filter, err := ledger.TypedFilter{
				Pull: pick(random, "", "", "#2"), Person: pick(random, "", "@security-OWNER", "author"), Risk: pick(random, "", "High"),
				Kind:  pick(random, "", "", "merged", "merged-unattended", "refused", "all_merges", "break-glass", "no_owner_approved"),
				Since: pick(random, "", "90d", "2026-10-01"), Until: pick(random, "", "2027-2-28"),
			}.Filter(pick(random, nil, []int64{2}, []int64{1, 3}, []int64{1, 2, 3, 4}), today())
			require.NoError(t, err)
			var want, got []int64
			for i, e := range slices.Backward(entries) {
				if selects(filter, e) {
					want = append(want, int64(i+1))
				}
			}
			for before, more := int64(0), true; more; {
				page, err := b.Newest(t.Context(), filter, before, 30)
				require.NoError(t, err)
				for _, record := range page {
					got, before = append(got, record.Seq), record.Seq
				}
				more = len(page) == 30
			}
			require.Equal(t, want, got, "%+v", filter)
		}
	})
}

// A kind that Kinds lacked would be left out of every page filtered by person or risk.
func TestKindsHasEveryKindOfEvent(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../../../checks/decision/event.go")
	require.NoError(t, err)
	var declared []decision.EventKind
	for _, match := range regexp.MustCompile(`EventKind = "(\w+)"`).FindAllSubmatch(source, -1) {
		declared = append(declared, decision.EventKind(match[1]))
	}
	assert.ElementsMatch(t, declared, ledger.EventKinds())
}

func TestAFilterThatCannotBeReadIsNamed(t *testing.T) {
	t.Parallel()
	for want, terms := range map[string]ledger.TypedFilter{
		`risk "severe" is not one of [low medium high deny]`: {Risk: "severe"},
		`kind "merge" is not one of`:                         {Kind: "merge"},
		`pull "99999999999" is not`:                          {Pull: "99999999999"},
		`person "a\x00b" is not a GitHub login`:              {Person: "a\x00b"},
		`since "yesterday" is neither a date`:                {Since: "yesterday"},
		`until "2027-02-30" is neither a date`:               {Until: "2027-02-30"},
		`since (2027-03-09) is after until (2027-01-01)`:     {Since: "7d", Until: "2027-01-01"},
	} {
		_, err := terms.Filter(nil, today())
		require.ErrorContains(t, err, want)
	}
}

func TestReplicasAppendToOneChain(t *testing.T) {
	t.Parallel()
	location := storetest.Postgres(t)
	replicas := []testLedger{open(t, location), open(t, location)}
	var group errgroup.Group
	for i := range 60 {
		group.Go(func() error {
			return replicas[i%2].db.Write(t.Context(), func(tx *store.Tx) error {
				_, err := ledger.Append(t.Context(), tx.SQL, history(2))
				return err
			})
		})
	}
	require.NoError(t, group.Wait())
	result, err := replicas[0].Verify(t.Context())
	require.NoError(t, err)
	assert.Empty(t, result.Fault)
	assert.EqualValues(t, 120, result.Entries)
}

func TestAnExportCanBeVerifiedAlone(t *testing.T) {
	t.Parallel()
	b := open(t, storetest.SQLite(t))
	entries := history(2100) // one batch that ends by its size, and one by its length
	entries[50].Files = slices.Repeat([]string{strings.Repeat("x", 3000)}, 3000)
	last := b.append(t, entries...)
	all, err := b.Repositories(t.Context())
	require.NoError(t, err)
	require.Equal(t, []int64{1, 2, 3}, all)

	check := ledger.ExportCheck{Hashes: []string{last}, Complete: true}
	_, text := verifyExport(t, check, b.export(t, ledger.Filter{Repositories: all}, ledger.JSONLines))
	assert.Contains(t, text, "complete from entry 1 to entry 2100")
}

func TestUsersTextStaysTextInCSV(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, location string) {
		b := open(t, location)
		e := entry(decision.Event{Kind: decision.EventApproved, Risk: policy.High, Note: " @SUM(A1)", Files: []string{"-x.go", "a,\"b\"\x00.go"}})
		e.Title, e.Base = "=1+1\x1b[2J", "+release"
		b.append(t, e)

		text, marked := strings.CutPrefix(b.export(t, ledger.Filter{Repositories: []int64{1}}, ledger.CSV), "\uFEFF")
		assert.True(t, marked, "a spreadsheet needs the byte order mark")
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		require.NoError(t, err)
		require.Len(t, rows, 2)
		for column, want := range map[string]string{
			"title": "'=1+1⟨U+001B⟩[2J", "base": "'+release", "note": "' @SUM(A1)", "files": "'-x.go\na,\"b\"⟨U+0000⟩.go",
			"kind": "approved", "at": "2027-03-15T12:00:00Z",
		} {
			assert.Equal(t, want, rows[1][slices.Index(rows[0], column)], column)
		}
	})
}

func TestTheApproversOfAMergeThatNamesNoneAreFound(t *testing.T) {
	t.Parallel()
	b := open(t, storetest.SQLite(t))
	by := func(login string, kind decision.EventKind, id pr.DecisionID, head pr.SHA) ledger.Entry {
		return entry(decision.Event{Kind: kind, Actor: pr.Person{Login: login}, Decision: id, About: plan.KindChange, Head: head})
	}
	question, glass := by("adviser", decision.EventApproved, "DQ-5", "new"), by("on-call", decision.EventApproved, "", "new")
	question.About, glass.About, glass.Source = plan.KindQuestion, "", decision.SourceBreakGlass
	b.append(t,
		by("before-the-push", decision.EventApproved, "DQ-1", "old"),
		by("before-the-edit", decision.EventApproved, "DQ-2", "new"), by("", decision.EventSuperseded, "DQ-2", "new"),
		by("revoked", decision.EventApproved, "DQ-3", "new"), by("revoked", decision.EventWithdrawn, "DQ-3", "new"),
		by("left", decision.EventApproved, "DQ-3", "new"), by("left", decision.EventUncounted, "DQ-3", "new"),
		by("first", decision.EventApproved, "DQ-3", "new"), by("first", decision.EventApproved, "DQ-4", "new"),
		by("second", decision.EventApproved, "DQ-4", "new"), question, glass,
	)
	for outcome, want := range map[pr.Outcome]pr.People{
		pr.Approved: {{Login: "first"}, {Login: "second"}}, pr.BrokeGlass: {{Login: "on-call"}}, pr.AutoApproved: nil,
	} {
		got, err := b.Approvers(t.Context(), ledger.Record{Seq: 99, Entry: entry(decision.Event{Kind: decision.EventMerged, Head: "new", Outcome: outcome})})
		require.NoError(t, err)
		assert.Equal(t, want, got, outcome)
	}
}
