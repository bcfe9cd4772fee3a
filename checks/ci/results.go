package ci

import (
	"slices"
	"time"
)

// Actions is the slug of the App behind every GitHub Actions workflow.
const Actions = "github-actions"

// cancellationDelay is how long a run may take to stop once a newer one has cancelled it.
const cancellationDelay = time.Minute

// State is how far a check run, suite, status or required check has come.
type State string

// The states.
const (
	Pending   State = "pending"
	Succeeded State = "succeeded"
	Skipped   State = "skipped" // or neutral: it neither passes nor fails
	Failed    State = "failed"
	Cancelled State = "cancelled"
	// AwaitsMaintainer is a workflow run that a maintainer must approve before it starts.
	AwaitsMaintainer State = "awaits_maintainer"
	// Unproven is a required check whose CI has finished without showing that tests ran.
	Unproven State = "unproven"
)

// Run is the latest check run of one name in one suite, or the latest commit status of one name.
type Run struct {
	Name  string
	State State
	// Suite is 0 for a commit status.
	Suite int64
}

// Suite is a check suite. GitHub Actions has one for each run of a workflow, and any other App one in all.
type Suite struct {
	// ID is higher in a newer suite.
	ID               int64
	App              string // slug
	State            State
	Created, Updated time.Time
	Workflow         Workflow
}

// Workflow says what a suite of GitHub Actions ran, and on which event. It is zero if that is not known.
type Workflow struct {
	ID    int64
	Event string
}

// Results are what others have reported on the head. The App's own runs are left out.
type Results struct {
	Runs   []Run
	Suites []Suite
	// ReadAgain is set if the suites' workflows could not be read because of a passing fault.
	ReadAgain bool
}

func (s Suite) endedBadly() bool { return s.State == Failed || s.State == Cancelled }

func (s Suite) isReplaceable() bool {
	return s.App == Actions && (s.endedBadly() || s.State == AwaitsMaintainer)
}

func (s Suite) canReplace(older Suite) bool {
	return s.App == Actions && s.ID > older.ID && (s.State == Succeeded || s.State == Failed || s.State == Pending)
}

// NeedsWorkflows reports whether a workflow run may have been replaced by a newer one, and only its Workflow could tell.
func (r Results) NeedsWorkflows() bool {
	return slices.ContainsFunc(r.Suites, func(older Suite) bool {
		return older.isReplaceable() && older.Workflow.ID == 0 &&
			slices.ContainsFunc(r.Suites, func(newer Suite) bool { return newer.canReplace(older) })
	})
}

// replaces reports whether one suite is a later run of the other's workflow.
func (r Results) replaces(newer, older Suite) bool {
	switch {
	case !older.isReplaceable() || !newer.canReplace(older):
		return false
	case older.Workflow.ID == 0 || newer.Workflow.ID == 0:
		return r.repeatsCancelled(newer, older)
	case older.Workflow.ID != newer.Workflow.ID:
		return false
	default:
		// A push and a pull request start a workflow side by side, on different code, and both results count.
		return older.State != Failed || older.Workflow.Event == newer.Workflow.Event || !newer.Created.Before(older.Updated)
	}
}

// repeatsCancelled is all that is told without workflows: a run in which nothing failed was cancelled
// as another began, or earlier, and the other has passed every one of its jobs.
func (r Results) repeatsCancelled(newer, older Suite) bool {
	jobs := r.runsOf(older)
	return older.State == Cancelled && len(jobs) > 0 && !newer.Created.Before(older.Updated.Add(-cancellationDelay)) &&
		!slices.ContainsFunc(jobs, func(job Run) bool { return job.State == Failed || job.State != Skipped && !r.passedIn(newer, job.Name) })
}

// withoutReplaced leaves out the workflow runs that newer ones have replaced.
func (r Results) withoutReplaced() Results {
	var current Results
	replacements := map[int64][]Suite{}
	for _, older := range r.Suites {
		for _, newer := range r.Suites {
			if r.replaces(newer, older) {
				replacements[older.ID] = append(replacements[older.ID], newer)
			}
		}
		if replacements[older.ID] == nil {
			current.Suites = append(current.Suites, older)
		}
	}
	for _, run := range r.Runs {
		switch newer := replacements[run.Suite]; {
		case newer == nil:
		case slices.ContainsFunc(newer, func(suite Suite) bool { return r.passedIn(suite, run.Name) }):
			continue
		case slices.ContainsFunc(newer, func(suite Suite) bool { return suite.State == Pending }):
			run.State = Pending
		case run.State != Failed: // A failure stands if the newer run skipped that job.
			continue
		}
		current.Runs = append(current.Runs, run)
	}
	return current
}

func (r Results) awaitsMaintainer() bool {
	return slices.ContainsFunc(r.Suites, func(suite Suite) bool { return suite.State == AwaitsMaintainer })
}

func (r Results) passedIn(suite Suite, job string) bool {
	return slices.Contains(r.Runs, Run{Name: job, State: Succeeded, Suite: suite.ID})
}

func (r Results) runsOf(suite Suite) []Run {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return run.Suite != suite.ID })
}

func (r Results) suiteOf(run Run) Suite {
	if at := slices.IndexFunc(r.Suites, func(suite Suite) bool { return suite.ID == run.Suite }); at >= 0 {
		return r.Suites[at]
	}
	return Suite{}
}
