package checks_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// told plays a random story in which all facts are known, and returns it before its last evaluation.
func told(t *testing.T, random *rand.Rand) *story {
	t.Helper()
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	contract := strings.Join([]string{
		pick("", "carry_over: true"), pick("", "standing_approvals: {max: 7d}"), pick("", "break_glass: ['@acme/security']"),
		pick("", "fallback_owners: ['@writer']"), pick("", "require_human_approval: [{risk: medium, approvals: 2}]"),
		pick("", "auto_approve: []", "auto_approve: [{risk: low, required_checks: [unit_tests_pass]}]"),
	}, "\n")
	s := newStory(t, contract, pick(checkstest.Codeowners, "* @author", "* @acme/security"), strings.Fields(pick("docs/a.md", "src/a.go", "src/auth/a.go src/a.go docs/a.md"))...)
	s.snapshot.Facts = checkstest.Facts()
	s.snapshot.Facts.CI = &ci.Results{Runs: []ci.Run{{Name: "test", State: ci.State(pick("succeeded", "failed"))}}}
	for range 1 + random.IntN(6) {
		require.True(t, s.look().Wanted.None())
		if random.IntN(6) == 0 {
			s.snapshot.Pull.Head = pr.SHA(pick("aaaaaaaa", "bbbbbbbb"))
		}
		s.sayAs(checkstest.Person(pick("owner", "colleague", "lead", "writer", "admin")), pick(
			"/approve DQ-2026-001..020", "/approve DQ-2026-001..020", "/approve DQ-2026-001 --for 1d", "/reject", "/reject DQ-2026-001", "/revoke", "/reopen",
			"/break-glass aaaaaaaa outage", "/ask\n"+anAsk))
	}
	s.now = s.now.Add(time.Hour)
	return s
}

// withoutEach yields the facts less one, for each fact.
func withoutEach(facts pr.Facts) []pr.Facts {
	var all []pr.Facts
	less := func(drop func(*pr.Facts)) {
		f := facts
		f.Access, f.Teams, f.Memberships, f.Comments = maps.Clone(f.Access), maps.Clone(f.Teams), maps.Clone(f.Memberships), maps.Clone(f.Comments)
		drop(&f)
		all = append(all, f)
	}
	for key := range facts.Access {
		less(func(f *pr.Facts) { delete(f.Access, key) })
	}
	for key := range facts.Teams {
		less(func(f *pr.Facts) { delete(f.Teams, key) })
	}
	for key := range facts.Memberships {
		less(func(f *pr.Facts) { delete(f.Memberships, key) })
	}
	for key := range facts.Comments {
		less(func(f *pr.Facts) { delete(f.Comments, key) })
	}
	less(func(f *pr.Facts) { f.Writers = nil })
	less(func(f *pr.Facts) { f.CI = nil })
	return all
}

func TestDroppingADecisionOrAFactNeverMakesGreen(t *testing.T) {
	t.Parallel()
	random, outcomes := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for range 150 {
		s := told(t, random)
		whole := checks.Evaluate(s.snapshot, s.history, s.now)
		outcomes[whole.Verdict.Outcome.Passes()]++
		for _, facts := range withoutEach(s.snapshot.Facts) {
			snapshot := s.snapshot
			snapshot.Facts = facts
			// Either the fact is asked for, or nothing depended on it.
			if result := checks.Evaluate(snapshot, s.history, s.now); result.Wanted.None() {
				require.Equal(t, whole, result)
			} else {
				require.False(t, result.Verdict.Outcome.Passes())
			}
		}
		if whole.Verdict.Outcome.Passes() {
			continue
		}
		for i := range whole.History.Decisions {
			history := whole.History
			history.Decisions = slices.Delete(slices.Clone(history.Decisions), i, i+1)
			require.False(t, checks.Evaluate(s.snapshot, history, s.now).Verdict.Outcome.Passes(), "without %s", whole.History.Decisions[i].ID)
		}
	}
	require.Greater(t, min(outcomes[true], outcomes[false]), 20)
}
