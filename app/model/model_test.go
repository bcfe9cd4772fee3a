package model_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/approval-gate/approval-gate/app/store"
)

const stepsPerRun = 16

// TestMain makes the runs the same every time, unless flags ask for others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "100", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// step is drawn before the run, and finds its meaning in the state it meets.
type step struct {
	act, pull, who, what, how int
	trouble                   int
	fate                      fate
}

// tally counts what runs have reached.
type tally map[string]int

// uniform draws evenly, where rapid's integers favour small values.
func uniform(bits int) *rapid.Generator[int] {
	return rapid.Custom(func(t *rapid.T) int {
		n := 0
		for _, bit := range rapid.SliceOfN(rapid.Bool(), bits, bits).Draw(t, "bits") {
			if n *= 2; bit {
				n++
			}
		}
		return n
	})
}

func steps() *rapid.Generator[[]step] {
	number := uniform(8)
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		draw := func() int { return number.Draw(t, "number") }
		return step{act: draw(), pull: draw(), who: draw(), what: draw(), how: draw(), trouble: draw()}
	}), stepsPerRun, stepsPerRun)
}

// acts lists what people do, each as often as it should happen. A feature that is off is still tried.
func (w *world) acts() []func(step) {
	var acts []func(step)
	add := func(weight int, act func(step)) { acts = append(acts, slices.Repeat([]func(step){act}, weight)...) }
	more := func(on bool, weight int) int { return 1 + int(is(on)/yes)*weight }
	add(1, func(step) {})
	add(12, w.approveAll)
	add(3+more(w.strikes, 3), w.open)
	add(4+more(w.carryOver, 3), w.push)
	add(4, w.approveAnything)
	add(3, w.pushBack)
	add(3, w.editDescription)
	add(3, w.amend)
	add(3, w.changeTeam)
	add(2+more(w.strikes, 2), w.reject)
	add(3, w.reopen)
	add(2, w.revoke)
	add(2, w.openTwin)
	add(2, w.retarget)
	add(2, w.closeOrReopen)
	add(2, w.ask)
	add(1, w.approveIndirectly)
	add(1, w.changeContract)
	add(more(w.carryOver, 2), w.updateBranch)
	add(more(w.acceptReviews, 5), w.submitReview)
	add(more(w.standing, 12), w.grantStanding)
	add(more(w.breakGlass, 2), w.smashGlass)
	add(more(w.sample, 3), w.merge)
	return acts
}

// play takes one step, about two in three of them without new trouble.
func (w *world) play(s step) {
	act, works := choose(s.act, w.acts()...), true
	switch trouble := s.trouble % 48; {
	case trouble < 29:
	case trouble < 31:
		days := choose(s.how, 5, 5, 10, 15)
		w.clock.Advance(time.Duration(days) * day)
		w.begin(s, "%d days pass", days)
		act = func(step) {}
	case trouble < 37:
		w.troubled, s.fate = true, choose(trouble, doubled, delayed, dropped)
	case trouble < 40:
		w.troubled = true
		w.injectFault(s)
	case trouble < 42:
		w.troubled, works = true, false
	case trouble < 46:
		// The act is kept for the middle of the work that the next step causes.
		s.fate = choose(s.trouble/48, delivered, delivered, delayed, dropped)
		w.troubled, w.interruption = true, &interruption{edges: s.how % 10, do: func() { act(s) }}
		return
	case trouble < 47:
		w.troubled, w.interruption = true, &interruption{edges: s.how % 10, do: w.crash}
	default:
		w.restart()
	}
	act(s)
	if s.fate == delivered && s.who%2 == 1 {
		w.deliverLate(s.what)
	}
	if works {
		w.work(0)
		w.dispatch(s.fate, "", nil)
	}
	w.clock.Advance(time.Second)
	switch {
	case !w.troubled:
		w.fallQuiet()
		w.compareChecks()
	case s.trouble/48%3 == 1:
		w.settle(s.what)
	}
}

func emptyDatabase(t *testing.T) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "empty.db")
	db, err := store.Open(t.Context(), path)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

// run plays one history, as far as its first violation.
func run(t *rapid.T, directory string, empty []byte) *world {
	on := func(key string) bool { return rapid.Bool().Draw(t, key) }
	f := features{on("carry_over"), on("accept_reviews"), on("standing_approvals"), on("break_glass"), on("sample"), on("strikes")}
	under := choose(uniform(3).Draw(t, "floor"), noFloor, noFloor, noFloor, noFloor, noFloor, noFloor, laxUnderFloor, observingUnderFloor)
	script := steps().Draw(t, "steps")

	w := newWorld(t, f, under, directory, empty)
	w.open(script[0])
	w.play(step{})
	for _, s := range script[1:] {
		if w.play(s); len(w.violations) > 0 {
			return w
		}
	}
	w.settle(script[0].act)
	w.compareRecords()
	return w
}

func TestChecksFollowTheOracle(t *testing.T) {
	empty, directory := emptyDatabase(t), t.TempDir()
	runs, total, reached := 0, tally{}, tally{}
	rapid.Check(t, func(t *rapid.T) {
		w := run(t, directory, empty)
		w.requireSound()
		runs++
		for name, count := range w.tally {
			total[name] += count
			reached[name]++
		}
	})

	for _, name := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%s: %d times, in %d of %d runs", name, total[name], reached[name], runs)
	}
	for name, percent := range map[string]int{
		"green by " + string(byComment): 30, "green by " + string(automatically): 10, "green by " + string(byReview): 3,
		"green by " + string(byCarrying): 3, "green by " + string(byStanding): 3, "green by " + string(byGlass): 3, "green after /ask": 3,
		"red by a rejection": 10, "red by /ask": 10, "red by the floor": 5, "red by strikes": 1, "a review after the fact": 3,
	} {
		assert.GreaterOrEqual(t, 100*reached[name], percent*runs, "too few runs reach: %s", name)
	}
	sure := total["checks compared, oracle says yes"] + total["checks compared, oracle says no"]
	assert.Less(t, 5*total["checks compared, oracle says maybe"], sure, "the oracle leaves too much open")
}
