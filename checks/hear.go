package checks

import (
	"cmp"
	"slices"
	"time"
)

const (
	// readsCatchUp is how long a read may lag behind a webhook or a write.
	readsCatchUp = 2 * time.Minute
	// Replies to people without write access, for each pull request.
	repliesPerOutsider = 2
	repliesToOutsiders = 6
	repliesToAuthor    = 20
)

// precedes reports whether one comment was surely written before another. Times
// are whole seconds, and only ids of the same kind share a sequence.
func precedes(at time.Time, ref CommentRef, otherAt time.Time, other CommentRef) bool {
	return at.Before(otherAt) || (at.Equal(otherAt) && ref.Kind == other.Kind && ref.ID < other.ID)
}

func (v Verb) grants() bool { return v == Approve || v == BreakGlass || v == Reopen }

func (r Remark) grants() bool {
	return r.Review == ReviewApproved || slices.ContainsFunc(r.Commands, func(c Command) bool { return c.Verb.grants() })
}

// unjudged returns the remarks that no look has dealt with, in the order written.
// A webhook's version wins over the thread's, because it is the first text.
func (e *evaluation) unjudged() []Remark {
	var remarks []Remark
	delivered := map[CommentRef]bool{}
	for _, remark := range e.Signals.Remarks {
		delivered[remark.Ref] = true
		if !e.Memory.Judged[remark.Ref.String()] {
			remarks = append(remarks, remark)
		}
	}
	for _, comment := range e.Thread.Comments {
		if _, met := e.Memory.Judged[comment.Ref.String()]; met || delivered[comment.Ref] {
			continue
		}
		if remark, ok := comment.Remark(); ok {
			remarks = append(remarks, remark)
		}
	}
	slices.SortFunc(remarks, func(a, b Remark) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Ref.Kind, b.Ref.Kind), cmp.Compare(a.Ref.ID, b.Ref.ID))
	})
	return remarks
}

// hearRemarks judges each new remark, once.
func (e *evaluation) hearRemarks() {
	for _, remark := range e.unjudged() {
		// What grants must still be there, and only a read shows who really wrote it.
		present := true
		if remark.grants() && !remark.Author.Bot && e.Regime.Preview == "" {
			comment := e.fetched(remark.Ref)
			present = comment != nil
			if age := e.now.Sub(remark.Received); !present && age < readsCatchUp && !e.deleted(remark.Ref) {
				e.lookAgainAt(e.now.Add(max(age/2, time.Second/2)))
				continue
			}
			remark.ViaApp = remark.ViaApp || (present && comment.ViaApp)
		}
		found := remark.Received.IsZero()
		_, met := e.Memory.Judged[remark.Ref.String()]
		e.Memory.Judged[remark.Ref.String()] = !found || !(remark.Edited || len(remark.Commands) == 0)
		if e.Regime.Preview != "" {
			continue
		}
		// From before this database's memory, only what holds a pull request back is kept.
		bygone := found && (e.restored || e.Idle)
		refusals := e.hear(remark, present && !bygone)
		if !met && !bygone {
			e.refuse(remark, refusals)
		}
	}
}

func (e *evaluation) hear(r Remark, mayGrant bool) []Refusal {
	var refusals []Refusal
	accepted := false
	for _, command := range r.Commands {
		if command.Verb.grants() && !mayGrant {
			continue
		}
		for _, outcome := range e.obey(r, command) {
			if outcome.Verb = command.Verb; outcome.Reason != "" {
				refusals = append(refusals, outcome)
			}
			accepted = accepted || outcome.Reason == "" || outcome.Reason == ReasonUnconfirmed
		}
	}
	if accepted {
		e.out.Reactions = append(e.out.Reactions, r.Ref)
	}
	if r.Review == ReviewApproved && mayGrant {
		refusals = append(refusals, e.hearReview(r)...)
	}
	if r.Review == ReviewChanges {
		e.withdraw(func(a Answer) bool {
			return a.Source == SourceReview && a.By.Is(r.Author) && !precedes(r.At, r.Ref, a.At, a.Comment)
		})
	}
	return refusals
}

// obey carries out a command, and returns an outcome for each thing it asked
// for. One with no Reason was accepted.
func (e *evaluation) obey(r Remark, c Command) []Refusal {
	// Its first text is unknown, so it may object but never grant.
	editedIn := slices.ContainsFunc(e.Signals.Amendments, func(a Amendment) bool { return a.Ref == r.Ref && a.WasPlain })
	if r.Edited && (editedIn || c.Verb.grants()) {
		return []Refusal{{Reason: ReasonEdited}}
	}
	switch c.Verb {
	case Recheck:
		return []Refusal{{Reason: e.uninvolved(r.Author)}}
	case AskQuestion:
		return []Refusal{e.askQuestion(r, c)}
	case BreakGlass:
		return []Refusal{e.breakGlass(r, c)}
	case Reopen:
		return e.reopen(r, c)
	default:
		return e.answerEach(r, c)
	}
}

// uninvolved returns "" for the author and for writers.
func (e *evaluation) uninvolved(p Person) Reason {
	if p.Is(e.Pull.Author) {
		return ""
	}
	return e.unless(true, p, "")
}

// refuse logs the refusals and answers them in one reply.
func (e *evaluation) refuse(r Remark, refusals []Refusal) {
	if len(refusals) == 0 || !e.mayReplyTo(r.Author) {
		return
	}
	for _, refusal := range refusals {
		if refusal.Reason != ReasonUnconfirmed {
			e.log(Event{Kind: EventRefused, Head: e.Pull.Head, Actor: r.Author, Decision: refusal.ID, Reason: refusal.Reason})
		}
	}
	reply := &Reply{To: r.Author, Refusals: refusals, Verdict: new(Verdict)}
	e.out.Notices = append(e.out.Notices, Notice{Marker: e.newMarker(), Reply: reply})
}

func (e *evaluation) mayReplyTo(p Person) bool {
	if e.access(p) >= Write {
		return true
	}
	theirs, strangers := 0, 0
	for _, other := range e.Memory.Outsiders {
		if other.Is(p) {
			theirs++
		}
		if !other.Is(e.Pull.Author) {
			strangers++
		}
	}
	may := theirs < repliesPerOutsider && strangers < repliesToOutsiders
	if p.Is(e.Pull.Author) {
		may = theirs < repliesToAuthor
	}
	if may {
		e.Memory.Outsiders = append(e.Memory.Outsiders, p)
	}
	return may
}
