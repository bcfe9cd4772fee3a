package checks

import (
	"slices"
	"strconv"
	"time"
)

// Result is what follows from one look.
type Result struct {
	// Wanted, unless it is None, names facts to read before evaluating again.
	// The rest of the Result is then meaningless, and never passes.
	Wanted Wanted

	Verdict   Verdict
	History   History
	Events    []Event
	Notices   []Notice
	Reactions []CommentRef

	// NextLook is when time alone may change the verdict; zero for never.
	NextLook time.Time
	// WatchesCI and WatchesRights say which outside changes may alter it.
	WatchesCI     bool
	WatchesRights bool
	// RestsOn are the other pull requests whose standing approvals it uses.
	RestsOn []int
}

// evaluation is the working state of one call to Evaluate.
type evaluation struct {
	Snapshot
	History

	now    time.Time
	out    Result
	plan   plan
	thread map[CommentRef]*Comment
	// index has the places of the first indexed Decisions.
	index   map[DecisionID]int
	indexed int
	// opened are the decisions issued in this look, and ended those superseded.
	opened, ended []DecisionID
	// restored is set when the thread shows that the database has lost part of the past.
	restored bool
	markers  int
}

// Evaluate judges a pull request. The same inputs give the same Result.
func Evaluate(snapshot Snapshot, history History, now time.Time) Result {
	e := &evaluation{Snapshot: snapshot, History: history.clone(), now: now}
	e.readThread()
	if e.Pull.State == Open {
		e.remember()
	}
	e.makePlan()
	e.retireOutdated()
	e.hearRemarks()
	e.applyAmendments()
	e.retireLapsed()
	e.openPlanned()
	e.settleAll()
	e.out.Verdict = e.verdict()
	e.logOutcome()
	e.logMerge()
	e.writeNotices()

	if !e.out.Wanted.None() {
		return Result{Wanted: e.out.Wanted}
	}
	e.out.History = e.History
	return e.out
}

// Forecast is the verdict that the change alone determines, before anyone has
// answered and supposing that CI passes. It serves previews and the CLI.
func Forecast(snapshot Snapshot) Verdict {
	e := &evaluation{Snapshot: snapshot, History: History{}.clone()}
	e.remember()
	return e.forecast()
}

// Expect guesses the facts that the next Evaluate will want, so that they can be
// read together with the pull request. A wrong guess only costs another read.
func Expect(history History, signals Signals) Wanted {
	e := &evaluation{History: history}
	var people People
	for _, remark := range signals.Submissions {
		if !history.Memory.Judged[remark.Ref.String()] && !remark.Author.Bot {
			people = people.With(remark.Author)
			if remark.grants() && remark.Ref.Kind != Review {
				e.fetched(remark.Ref)
			}
		}
	}
	for _, d := range e.live() {
		askable := people
		for _, answer := range e.answersTo(d.ID) {
			askable = askable.With(answer.By)
		}
		owners := slices.Concat(d.Owners, d.Requirements.FallbackOwners)
		e.able(owners, nil)
		for _, person := range askable {
			e.access(person)
			e.named(person, owners)
		}
	}
	for _, person := range people {
		e.access(person)
	}
	return e.out.Wanted
}

// Objects reports whether a stored signal that no look has dealt with may take a
// green away. It needs no read, so it works while GitHub cannot be read.
func Objects(history History, signals Signals) bool {
	e := &evaluation{History: history, Snapshot: Snapshot{Signals: signals}}
	for _, remark := range signals.Submissions {
		if history.Memory.Judged[remark.Ref.String()] || remark.Author.Bot {
			continue
		}
		for _, command := range remark.Commands {
			if command.Verb.objects() && slices.ContainsFunc(command.IDs, func(id DecisionID) bool { return e.decision(id) != nil }) {
				return true
			}
		}
	}
	return slices.ContainsFunc(history.Answers, func(a Answer) bool {
		return a.Verb == Approve && !a.Withdrawn && a.Head == history.Memory.Head && e.amendedAway(e.origin(a))
	})
}

func (e *evaluation) lookAgainAt(at time.Time) {
	if at.After(e.now) && (e.out.NextLook.IsZero() || at.Before(e.out.NextLook)) {
		e.out.NextLook = at
	}
}

func (e *evaluation) newMarker() Marker {
	e.markers++
	return Marker(e.Nonce + "-" + strconv.Itoa(e.markers))
}

func (e *evaluation) gated() bool { return e.Pull.State == Open && e.Contracts.Preview == "" }
