package opinion

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	// TimeLimit is how long the reviewer has to answer, from when its answer is wanted.
	TimeLimit = 45 * time.Second
	// giveUpAfter leaves time to store a last-moment answer, and to ask the owners within the minute.
	giveUpAfter = TimeLimit + 5*time.Second
)

// Request asks for the reviewer's answer.
type Request struct {
	// Diff identifies the content of the changed files, and the Words.
	Diff  string `json:"diff"`
	Words Words  `json:"words,omitzero"`
}

// Reading is a Request that was made for a pull request, and its answer so far.
type Reading struct {
	Diff     string
	WantedAt time.Time
	Answer   Answer
}

// Origin is where a pull request's branch is.
type Origin int

// The origins.
const (
	OtherFork   Origin = iota
	AuthorsFork        // or a private fork, which GitHub hides from the App
	SameRepository
)

// Facts are what the reviewer's part in a verdict depends on.
type Facts struct {
	Origin Origin
	// Readings are all that were ever wanted for the pull request, oldest first.
	Readings []Reading
}

// Wait is why the reviewer has not answered yet.
type Wait string

// The reasons to wait.
const (
	ForChecks Wait = "checks"
	ForReady  Wait = "draft"
	ForAnswer Wait = "reading"
	// NotAsked is for a forecast, which never asks.
	NotAsked Wait = "not_asked"
)

// Status is the reviewer's part in a verdict. It is zero where it has none.
type Status struct {
	Answer

	Wait Wait `json:"wait,omitempty"`
	// Request is set when the reviewer should be asked now, or in a forecast, would be.
	Request *Request `json:"-"`
	// NextLook is when the wait for an answer ends.
	NextLook time.Time `json:"-"`
}

// Withholds reports whether the change goes to its owners.
func (s Status) Withholds() bool { return s.Result != "" && s.Result != Pass }

// FirstAsk returns the first answer that asked for a person, or the zero Answer.
// It holds for every later commit, so that an author cannot try until one passes.
func (f Facts) FirstAsk(diff string) Answer {
	at := slices.IndexFunc(f.Readings, func(r Reading) bool { return r.Answer.Result == Ask })
	if at < 0 {
		return Answer{}
	}
	answer := f.Readings[at].Answer
	answer.Earlier = f.Readings[at].Diff != diff
	return answer
}

// Status says how a request stands. A wait that is given keeps it from being made now.
func (f Facts) Status(request Request, wait Wait, now time.Time) Status {
	at := slices.IndexFunc(f.Readings, func(r Reading) bool { return r.Diff == request.Diff })
	switch {
	case at < 0 && wait == "":
		return Status{Wait: ForAnswer, Request: &request}
	case at < 0 && wait == NotAsked:
		return Status{Wait: wait, Request: &request}
	case at < 0:
		return Status{Wait: wait}
	}
	own := f.Readings[at]
	if own.Answer.Result == "" && !own.Awaited(now) {
		return Status{Answer: Answer{Result: Late}}
	}
	if own.Answer.Result == "" || own.Answer.Result == Pass {
		// A quick push must not outrun an Ask about the commit before it.
		if open := slices.IndexFunc(f.Readings, func(r Reading) bool { return r.Awaited(now) }); open >= 0 {
			return Status{Wait: ForAnswer, NextLook: f.Readings[open].WantedAt.Add(giveUpAfter)}
		}
	}
	return Status{Answer: own.Answer}
}

// Awaited reports whether an answer is still waited for.
func (r Reading) Awaited(now time.Time) bool {
	return r.Answer.Result == "" && now.Before(r.WantedAt.Add(giveUpAfter))
}

// ByWriters reports whether the change comes from people with write access, and
// names the facts that say so. A fact that is absent counts as no.
func (f Facts) ByWriters(people authors.Authors, facts pr.Facts) (bool, pr.Wanted) {
	var uses pr.Wanted
	writes := func(p pr.Person) bool {
		if p.Bot || p.Login == "" {
			return false
		}
		uses.Access = append(uses.Access, p.Handle().Key())
		return facts.Access[p.Handle().Key()] >= pr.Write
	}
	byWriters := false
	switch f.Origin {
	case SameRepository:
		// GitHub gives a bot no permission level, and only a writer can push to this branch.
		byWriters = people.Author.Bot || writes(people.Author)
	case AuthorsFork:
		// A fork has collaborators of its own.
		byWriters = people.AllAre(writes)
	case OtherFork:
	}
	return byWriters, uses
}
