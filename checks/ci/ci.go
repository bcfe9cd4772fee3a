// Package ci says whether the CI results on a commit meet a required check.
package ci

import (
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	// startup is how long CI gets to show itself on a new head.
	startup = 30 * time.Second
	// Silence is how long CI may report nothing before it is no longer waited for.
	Silence = 10 * time.Minute
	// rereadAfter is the pause before a failed read of the workflows is tried again.
	rereadAfter = time.Minute
)

// Check is one entry of required_checks, and how it stands.
type Check struct {
	Name policy.CheckName
	// State is Pending, Succeeded, Failed or Unproven.
	State State
	// Runs are the failed or unfinished runs, or the patterns that match none.
	Runs []string
	Note Note
	// Escapable means that /reopen asks an owner instead.
	Escapable bool
}

// Note is what a reader needs to know beside a check's state. It may be empty.
type Note string

// The notes.
const (
	// NoteMaintainer means that a workflow will not start until a maintainer approves it.
	NoteMaintainer Note = "maintainer"
	// NoteMoreJobs means that every matching job has passed, but a running workflow may add another.
	NoteMoreJobs Note = "more_jobs"
	// NoteUnknownWorkflow means that a failed run may have been replaced, and GitHub did not say whether.
	NoteUnknownWorkflow Note = "unknown_workflow"
)

// Silent reports whether there is no sign of any CI.
func (r Results) Silent() bool {
	return !r.awaitsMaintainer() && !slices.ContainsFunc(r.Runs, func(run Run) bool { return run.State != Skipped })
}

// Judge says how a required check stands, and when time alone may change that.
// The patterns are its mapping under checks, if it has one.
func (r Results) Judge(name policy.CheckName, patterns []string, headSince, now time.Time) (check Check, next time.Time) {
	current := r.withoutReplaced()
	if len(patterns) > 0 {
		check = current.mapped(patterns)
	} else {
		check = current.unmapped(now.Sub(headSince))
		for _, wait := range []time.Duration{Silence, startup} {
			if at := headSince.Add(wait); check.State == Pending && at.After(now) {
				next = at
			}
		}
	}
	check.Name = name
	switch {
	case check.State == Pending && current.awaitsMaintainer():
		check.Note = NoteMaintainer
	case check.State == Failed && current.NeedsWorkflows():
		check.Note = NoteUnknownWorkflow
	}
	if r.ReadAgain && check.State != Succeeded && (next.IsZero() || next.After(now.Add(rereadAfter))) {
		next = now.Add(rereadAfter)
	}
	return check, next
}

// tally is the names of runs, suites and patterns by state.
type tally map[State][]string

func (t tally) add(state State, name string) {
	switch state {
	case Cancelled:
		state = Failed
	case AwaitsMaintainer:
		state = Pending
	default:
	}
	t[state] = append(t[state], name)
}

func (t tally) worst() Check {
	for _, state := range []State{Failed, Pending} {
		if len(t[state]) > 0 {
			return Check{State: state, Runs: slices.Compact(slices.Sorted(slices.Values(t[state])))}
		}
	}
	return Check{State: Succeeded}
}

// mapped needs a run for each pattern, and all that match to have passed.
func (r Results) mapped(patterns []string) Check {
	all, matchedIn := tally{}, map[int64]bool{}
	for _, pattern := range patterns {
		matched := slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return !policy.MatchName(pattern, run.Name) })
		if len(matched) == 0 {
			all.add(Pending, pattern)
		}
		allSkipped := !slices.ContainsFunc(matched, func(run Run) bool { return run.State != Skipped })
		for _, run := range matched {
			// GitHub also skips a job when one that it needs has failed.
			if run.State == Skipped && (allSkipped || r.suiteOf(run).endedBadly()) {
				run.State = Failed
			}
			all.add(run.State, run.Name)
			matchedIn[run.Suite] = true
		}
	}
	check := all.worst()
	if check.State != Succeeded || !strings.ContainsAny(strings.Join(patterns, ""), "*?") {
		return check
	}
	// A job with `needs:` has no run until its turn, so a wildcard is not settled while a workflow is unfinished.
	for _, suite := range r.Suites {
		unfinished := suite.State == Pending || suite.State == AwaitsMaintainer
		if unfinished && (suite.App == Actions || matchedIn[suite.ID]) || suite.State == Cancelled && matchedIn[suite.ID] {
			all.add(suite.State, suite.App)
		}
	}
	if check = all.worst(); check.State == Pending {
		return Check{State: Pending, Note: NoteMoreJobs}
	}
	return check
}

// unmapped needs all CI to have passed, and tests to have been among it.
func (r Results) unmapped(headAge time.Duration) Check {
	all := tally{}
	for _, run := range r.Runs {
		all.add(run.State, run.Name)
	}
	if check := all.worst(); check.State != Succeeded {
		return check
	}
	passed := all[Succeeded]
	for _, suite := range r.Suites {
		// GitHub opens a suite for every App that could report, and one that never does leaves it queued for ever.
		idle := suite.State == Pending && suite.App != Actions && len(r.runsOf(suite)) == 0
		if !idle || headAge < Silence {
			all.add(suite.State, suite.App)
		}
	}
	switch check := all.worst(); {
	case check.State != Succeeded:
		return check
	case len(passed) == 0 || headAge < startup:
		return Check{State: Pending}
	case !slices.ContainsFunc(passed, namesTests):
		return Check{State: Unproven}
	default:
		return check
	}
}
