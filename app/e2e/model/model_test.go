package model_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	stepsPerRun = 12
	// stepsAfterCalmOpening is fewer, to keep the test cheap.
	stepsAfterCalmOpening = 2
	// Of allSteps steps, a run's calm ones bring no new trouble.
	allSteps = 48
)

// TestMain makes the runs the same every time, unless flags ask for others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "4", "rapid.checks": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// step is drawn before the run, and finds its meaning in the state it meets.
type step struct {
	act, pull, who, what, how int
	trouble, kind             int
	webhooks                  handling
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
		return step{act: draw(), pull: draw(), who: draw(), what: draw(), how: draw(), trouble: draw(), kind: draw()}
	}), stepsPerRun, stepsPerRun)
}

// acts lists what people do, each as often as it should happen. A feature that is off is still tried.
func (w *world) acts() []func(step) {
	var acts []func(step)
	add := func(weight int, act func(step)) { acts = append(acts, slices.Repeat([]func(step){act}, weight)...) }
	more := func(on bool, weight int) int { return 1 + int(is(on)/yes)*weight }
	add(3, w.open)
	add(2, w.pushAndGuess)
	add(2, w.approveAndWithdraw)
	add(16, w.approveAll)
	add(4+more(w.carryOver, 3), w.push)
	add(4, w.approveAnything)
	add(3, w.pushBack)
	add(3, w.editDescription)
	add(3, w.amend)
	add(3, w.changeTeam)
	add(3, w.reject)
	add(2, w.rejectHead)
	add(3, w.requestChanges)
	add(2, w.dismissChanges)
	add(3, w.reopen)
	add(2, w.revoke)
	add(2, w.revokeAll)
	add(2, w.approveOwnObjection)
	add(2, w.openTwin)
	add(2, w.retarget)
	add(2, w.closeOrReopen)
	add(1, w.ask)
	add(2, w.approveIndirectly)
	add(1, w.changeProof)
	add(2, w.answerAfterMerge)
	add(more(w.present().proof == inBrowser, 24), w.confirm)
	add(more(w.ci, 20), w.advanceCI)
	add(1, w.changeContract)
	add(more(w.carryOver, 2), w.updateBranch)
	add(more(w.acceptReviews, 8), w.submitReview)
	add(more(w.standing, 5), w.grantStanding)
	add(more(w.breakGlass, 2), w.useBreakGlass)
	add(more(w.sample, 3), w.merge)
	return acts
}

// act does the step's act, or the next that makes sense just now. Often it goes
// for what has just turned green, since that is where a fault would matter.
func (w *world) act(s step) {
	acts, before := w.acts(), w.now()
	if w.turnedGreen && s.how/12%2 == 1 {
		acts = []func(step){w.push, w.push, w.amend, w.amend, w.revoke, w.revokeAll, w.reject, w.rejectHead, w.requestChanges, w.changeTeam, w.editDescription, w.openTwin, w.retarget, w.reopen, w.ask}
	}
	if len(w.opening) > 0 {
		acts, w.opening = w.opening[:1], w.opening[1:]
	}
	w.turnedGreen = false
	for i := 0; i < len(acts) && w.now() == before; i++ {
		choose(s.act+7*i, acts...)(s)
	}
}

// play takes one step.
func (w *world) play(s step, calm int) {
	works := true
	if len(w.opening) > 0 {
		calm = w.calmOpening
	} else if w.turnedGreen {
		calm /= 2
	}
	if s.trouble%allSteps < calm {
		w.act(s)
	} else {
		works = w.playTroubled(&s)
	}
	if s.webhooks == delivered && s.who%2 == 1 {
		w.deliverLate(s.what)
	}
	if works {
		w.work(0)
		w.work(time.Second / 2) // a green waits a moment for work that may bear on it
		w.dispatch(s.webhooks, "", nil)
	}
	w.endLag()
	w.clock.Advance(time.Second)
	switch {
	case !w.troubled:
		w.markQuiet()
		w.compareChecks()
	case works && (s.trouble/allSteps == 1 || w.settleNext):
		w.settle(s.what)
	}
}

// playTroubled does the step's act in some kind of trouble, and reports whether the App gets to work after it.
func (w *world) playTroubled(s *step) (works bool) {
	switch kind := s.kind % 24; {
	case kind < 2:
		days := choose(s.how, 5, 5, 10, 15)
		w.clock.Advance(time.Duration(days) * day)
		w.begin(*s, "%d days pass", days)
		return true
	case kind < 3:
		w.restart()
		w.act(*s)
		return true
	case kind < 9:
		s.webhooks = choose(kind, doubled, delayed, dropped, delayed, dropped, dropped)
	case kind < 13:
		w.injectFault(*s)
	case kind < 15:
		w.lag()
	case kind < 16:
		w.interruption = &interruption{edges: s.how % 12, do: w.crash}
	case kind < 21:
		// A second act comes in the middle of the work that the first causes.
		second := step{act: s.kind, pull: s.pull, who: s.what, what: s.who, how: 12 + s.act%12, webhooks: choose(s.kind/24, delivered, delivered, delayed, dropped)}
		w.interruption = &interruption{edges: s.how % 12, do: func() {
			w.turnedGreen = s.act%4 > 0
			if w.act(second); s.kind/24%2 == 0 {
				w.letSecondWorkerIn()
			}
		}}
	default:
		w.troubled = true
		w.act(*s)
		return false
	}
	w.troubled = true
	w.act(*s)
	return true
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
func run(t *rapid.T, directory string, empty []byte, opening, calmOpening int) *world {
	on := func(key string) bool { return rapid.Bool().Draw(t, key) }
	f := features{on("carry_over"), on("accept_reviews"), on("standing_approvals"), on("break_glass"), on("sample"), on("strikes"), uniform(3).Draw(t, "CI") == 7}
	required := choose(uniform(3).Draw(t, "proof"), noProof, noProof, noProof, noProof, noProof, noProof, aNote, inBrowser)
	under := choose(uniform(3).Draw(t, "floor"), noFloor, noFloor, noFloor, noFloor, noFloor, noFloor, laxUnderFloor, observingUnderFloor)
	quirks := sandbox.Quirks{NoOwnEvents: uniform(2).Draw(t, "own events") < 3, NoActivity: on("no activity")}
	calm := choose(uniform(2).Draw(t, "calm"), 40, 32, 24, 12)
	script := steps().Draw(t, "steps")

	w := &world{t: t, floor: under, calmOpening: calmOpening, history: history{features: f}}
	first := w.openings()[opening]
	if w.opening = first.acts; first.needs != nil {
		*first.needs = true
	}
	if first.plain {
		w.ci, required = first.needs == &w.ci, first.proof
	}
	if calmOpening == allSteps {
		script = script[:len(first.acts)+stepsAfterCalmOpening]
	}
	w.create(quirks, required, directory, empty)
	for _, s := range script {
		if w.play(s, calm); len(w.violations) > 0 {
			return w
		}
	}
	w.settle(script[0].kind)
	w.compareRecords()
	return w
}

func TestChecksFollowTheOracle(t *testing.T) {
	empty, directory := emptyDatabase(t), t.TempDir()
	runs, total, reached := 0, tally{}, tally{}
	seed, err := strconv.ParseUint(flag.Lookup("rapid.seed").Value.String(), 10, 64)
	require.NoError(t, err)
	planned, played := 0, 0
	for i, first := range new(world).openings() {
		// Each opening is played without trouble, so that its rule is reached, and with it.
		for _, calm := range []int{allSteps, 32} {
			planned++
			t.Run(fmt.Sprintf("%s, %s", first.name, choose(calm/allSteps, "troubled", "calm")), func(t *testing.T) {
				played++
				// rapid starts every Check from its flag. Zero is a random seed, and a large one is from a failure's report.
				if seed > 0 && seed < 1<<32 {
					require.NoError(t, flag.Set("rapid.seed", strconv.FormatUint(seed+uint64(planned)<<32, 10)))
				}
				rapid.Check(t, func(t *rapid.T) {
					w := run(t, directory, empty, i, calm)
					w.requireSound()
					runs++
					for name, count := range w.tally {
						total[name] += count
						reached[name]++
					}
				})
			})
		}
	}
	require.NoError(t, flag.Set("rapid.seed", strconv.FormatUint(seed, 10)))
	if played < planned || t.Failed() {
		return
	}

	for _, name := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%s: %d times, in %d of %d runs", name, total[name], reached[name], runs)
	}
	for name, percent := range map[string]int{
		"green by " + string(byComment): 30, "green by " + string(automatically): 6, "green by " + string(byReview): 2,
		"green by " + string(byCarrying): 2, "green by " + string(byStanding): 2, "green by " + string(byBreakGlass): 2, "green after /ask": 1,
		"red by a rejection": 5, "red by /ask": 10, "red by the floor": 5, "red by strikes": 1, "a review after the fact": 3,

		"red by Request changes": 5, "red by an objection with no id": 3, "red by an objection to an earlier commit": 1, "red after a dismissal": 1,
		"green after Request changes was lifted by an approval": 1, "green though the author's other change had Request changes": 1,
		"red though another owner approved after Request changes": 1, "red after /revoke with no id": 3, "a near miss": 1, "green by an id that only the check had shown": 1,
		"green by an owner whose commit was pushed away": 1, "an answer after the merge": 1, "red as a standing approval ended after the merge": 1,
		"red as a standing approval is for another base": 1, "red as a standing approval lacks what is now required": 1,
		"red until /approve is confirmed": 1, "red until /break-glass is confirmed": 1, "red until /reopen is confirmed": 1,
		"green once /approve is confirmed": 1, "green once /break-glass is confirmed": 1, "green once /reopen is confirmed": 1,
		"red while a job is still to come": 1, "green once CI has passed": 1, "green once a newer run has passed": 1, "a write by a second worker": 1,
		"green by " + string(byReviewer): 1, "withheld by the reviewer": 1,
	} {
		assert.GreaterOrEqual(t, reached[name], max(1, percent*runs/100), "too few runs reach: %s", name)
	}
	sure := total["checks compared, oracle says yes"] + total["checks compared, oracle says no"]
	assert.Less(t, 5*total["checks compared, oracle says maybe"], sure, "the oracle leaves too much open")
}
