package model_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

// handling is what becomes of an act's webhooks.
type handling int

const (
	delivered handling = iota
	doubled            // delivered now, and again later
	delayed
	dropped
)

func (f handling) String() string {
	return [...]string{"delivered", "doubled", "delayed", "dropped"}[f]
}

type delivery struct {
	*sandbox.Delivery

	frame int
	// tell updates the oracle when the App acknowledges it.
	tell func()
}

// interruption is something that happens in the middle of the App's work.
type interruption struct {
	// edges is how many starts and ends of calls go by first.
	edges int
	// among, if set, says which of them count.
	among sandbox.Match
	do    func()
}

// dispatch deals with the webhooks raised so far. The one of that event carries the news.
func (w *world) dispatch(f handling, event string, tell func()) {
	for _, held := range w.gh.TakeHeld() {
		d := delivery{Delivery: held, frame: w.now()}
		if held.Event == event {
			d.tell = tell
		}
		if f == delivered || f == doubled {
			w.deliver(d)
		}
		if f == doubled || f == delayed {
			w.underway = append(w.underway, d)
		}
	}
}

func (w *world) deliver(d delivery) {
	if status := d.Send(); status/100 != 2 {
		w.violate("%s.%s was answered with %d", d.Event, d.Action, status)
	} else if d.tell != nil {
		d.tell()
	}
}

// deliverLate sends up to three of the webhooks that are under way, in any order.
func (w *world) deliverLate(pick int) {
	for range min(3, len(w.underway)) {
		at := pick % len(w.underway)
		d := w.underway[at]
		w.underway = slices.Delete(w.underway, at, at+1)
		w.note("late: %s.%s of %d", d.Event, d.Action, d.frame)
		w.deliver(d)
	}
}

func (w *world) injectFault(s step) {
	type target struct {
		name  string
		match sandbox.Match
	}
	type fault struct {
		name  string
		fault sandbox.Fault
	}
	calls := choose(s.who,
		target{"any call", sandbox.Any}, target{"reads", sandbox.Reads}, target{"writes", sandbox.Writes},
		target{"checks", sandbox.REST(http.MethodPost, "/check-runs")}, target{"comments", sandbox.REST(http.MethodPost, "/comments")},
		target{"REST reads", sandbox.REST(http.MethodGet, "/")}, target{"team reads", sandbox.GraphQL("team")},
	)
	with := choose(s.what,
		fault{"502", sandbox.Status(http.StatusBadGateway)}, fault{"a lost answer", sandbox.LostAnswer()}, fault{"a cut connection", sandbox.CutConnection()},
		fault{"a secondary limit", sandbox.SecondaryLimit(http.StatusForbidden, 5*time.Second)}, fault{"a revoked token", sandbox.RevokedToken()},
		fault{"a GraphQL error", sandbox.GraphQLError("INTERNAL")}, fault{"partial comments", sandbox.PartialData("comments")},
		fault{"partial objects", sandbox.PartialData("object")},
	)
	times := choose(s.pull, 1, 2, 3, 8)
	w.note("fault: %s fail with %s, %d times", calls.name, with.name, times)
	w.faults = append(w.faults, w.gh.Fail(calls.match, with.fault).Times(times))
}

// lag keeps reads of the pull requests behind their webhooks until the step ends.
func (w *world) lag() {
	w.note("reads lag")
	for _, pull := range w.pulls {
		w.catchUps = append(w.catchUps, pull.Lag())
	}
}

func (w *world) endLag() {
	for _, catchUp := range w.catchUps {
		catchUp()
	}
	w.catchUps = nil
}

// crash takes the database from under the App, so that nothing more is stored.
func (w *world) crash() {
	w.note("crash")
	w.crashed = true
	if err := w.db.Close(); err != nil {
		w.violate("close the database: %v", err)
	}
}

// letSecondWorkerIn has another replica do all the work that is due, while the
// first is held in the middle of a call. It is called from a hook.
func (w *world) letSecondWorkerIn() {
	w.note("a second worker starts")
	w.mu.Unlock()
	before := len(w.gh.Calls(sandbox.Writes))
	replica, err := w.newServer()
	if err == nil {
		err = replica.Drain(context.Background())
	}
	w.mu.Lock()
	if err != nil {
		w.violate("the second worker: %v", err)
	}
	w.count("a write by a second worker", len(w.gh.Calls(sandbox.Writes)) > before)
	w.note("the first worker goes on")
}

func (w *world) beforeCall(call sandbox.Call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if call.Write && strings.HasSuffix(call.Route, "/check-runs") {
		w.watchCheck(call.Body)
	}
	w.interrupt(call)
}

func (w *world) afterCall(call sandbox.Call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if call.Write && strings.HasSuffix(call.Route, "/check-runs") {
		w.readCheck(call.Body)
	} else if call.Write {
		w.readComments()
	}
	w.interrupt(call)
}

// interrupt passes over the minting of a token, which is part of a write already decided on.
func (w *world) interrupt(call sandbox.Call) {
	i := w.interruption
	if i == nil || strings.HasSuffix(call.Route, "/access_tokens") || i.among != nil && !i.among(call) {
		return
	}
	if i.edges--; i.edges < 0 {
		w.interruption = nil
		w.note("during %s %s (status %d):", call.Method, call.Route, call.Status)
		w.interrupting = true
		i.do()
		w.interrupting = false
	}
}

// settle ends all trouble, and gives the App a sweep and time for its retries.
func (w *world) settle(pick int) {
	w.note("settle")
	for _, fault := range w.faults {
		fault.Remove()
	}
	w.faults, w.interruption, w.settleNext = nil, nil, false
	for len(w.underway) > 0 {
		w.deliverLate(pick)
	}
	w.work(30 * time.Second)
	w.sweep()
	for _, wait := range []time.Duration{0, 2 * time.Minute} {
		w.work(wait)
		w.dispatch(delivered, "", nil)
	}
	// Comments that were held back come one every two minutes.
	for posted := -1; posted < len(w.read); {
		posted = len(w.read)
		w.work(2 * time.Minute)
		w.dispatch(delivered, "", nil)
	}
	w.troubled = false
	w.markQuiet()
	w.compareChecks()
	w.compareQuestions()
}
