// Package ci says whether the CI results on a commit meet a required check.
package ci

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	// settles is how long CI gets to announce itself on a new head.
	settles = 30 * time.Second
	// Silence is how long CI may report nothing before it is no longer waited for.
	Silence = 10 * time.Minute
)

// State is how far a check run, suite, status or required check has come.
type State string

// The states.
const (
	Pending   State = "pending"
	Succeeded State = "succeeded"
	Skipped   State = "skipped" // or neutral: it neither passes nor fails
	Failed    State = "failed"
	// Unproven is a required check whose CI has finished without showing that tests ran.
	Unproven State = "unproven"
)

// Run is the latest check run or commit status of one name from one source.
type Run struct {
	Name  string
	State State
}

// Suite is one App's check suite on the commit.
type Suite struct {
	App   string // slug
	State State
	Runs  int
}

// Results are what others have reported on the head. The App's own runs are left out.
type Results struct {
	Runs   []Run
	Suites []Suite
}

// Check is one entry of required_checks, and how it stands.
type Check struct {
	Name  policy.CheckName
	State State
	// Runs are the failed or unfinished runs, or the patterns that match none.
	Runs []string
	// Escapable means that /reopen asks an owner instead.
	Escapable bool
}

// Silent reports whether no CI has run at all.
func (r Results) Silent() bool {
	return !slices.ContainsFunc(r.Runs, func(run Run) bool { return run.State != Skipped })
}

// Judge says how a required check stands, and when time alone may change that.
// The patterns are its mapping under checks, if it has one.
func (r Results) Judge(name policy.CheckName, patterns []string, headSince, now time.Time) (check Check, next time.Time) {
	check.Name = name
	if len(patterns) > 0 {
		check.State, check.Runs = r.mappedState(patterns)
		return check, time.Time{}
	}
	check.State, check.Runs = r.overallState(now.Sub(headSince))
	for _, wait := range []time.Duration{settles, Silence} {
		if at := headSince.Add(wait); check.State == Pending && at.After(now) {
			return check, at
		}
	}
	return check, time.Time{}
}

// tally is the names of runs by state.
type tally map[State][]string

func (t tally) worst() (State, []string) {
	for _, state := range []State{Failed, Pending} {
		if len(t[state]) > 0 {
			return state, slices.Compact(slices.Sorted(slices.Values(t[state])))
		}
	}
	return Succeeded, nil
}

func (r Results) mappedState(patterns []string) (State, []string) {
	all := tally{}
	for _, pattern := range patterns {
		matched := tally{}
		for _, run := range r.Runs {
			if policy.MatchName(pattern, run.Name) {
				matched[run.State] = append(matched[run.State], run.Name)
				all[run.State] = append(all[run.State], run.Name)
			}
		}
		if len(matched) == 0 {
			all[Pending] = append(all[Pending], pattern)
		} else if len(matched) == 1 {
			// Tests that were all skipped did not pass.
			all[Failed] = append(all[Failed], matched[Skipped]...)
		}
	}
	return all.worst()
}

func (r Results) overallState(headAge time.Duration) (State, []string) {
	all := tally{}
	for _, run := range r.Runs {
		all[run.State] = append(all[run.State], run.Name)
	}
	if state, runs := all.worst(); state != Succeeded {
		return state, runs
	}
	for _, suite := range r.Suites {
		// GitHub opens a suite for every App that could report, and one that never
		// does leaves it queued for ever.
		if suite.State == Pending && suite.Runs == 0 && suite.App != "github-actions" && headAge >= Silence {
			continue
		}
		all[suite.State] = append(all[suite.State], suite.App)
	}
	state, runs := all.worst()
	succeeded := slices.ContainsFunc(r.Runs, func(run Run) bool { return run.State == Succeeded })
	if state == Succeeded && (!succeeded || headAge < settles) {
		return Pending, nil
	}
	return state, runs
}
