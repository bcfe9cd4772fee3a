package checks

import (
	"cmp"
	"slices"
	"time"
)

const (
	// ReadsCatchUp is how long a read may lag behind a webhook or a write.
	ReadsCatchUp = 2 * time.Minute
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

func (r Submission) grants() bool {
	return r.Review == ReviewApproved || slices.ContainsFunc(r.Commands, func(c Command) bool { return c.Verb.grants() })
}

// found reports whether the remark was read from the thread, not from its webhook.
func (r Submission) found() bool { return r.Received.IsZero() }

// unjudged returns the remarks that no look has dealt with, in the order written.
// A webhook's version wins over the thread's, because it is the first text.
func (e *evaluation) unjudged() []Submission {
	var remarks []Submission
	delivered := map[CommentRef]bool{}
	for _, remark := range e.Signals.Submissions {
		delivered[remark.Ref] = true
		if !e.Memory.Judged[remark.Ref.String()] {
			remarks = append(remarks, remark)
		}
	}
	for _, comment := range e.Thread.Comments {
		if _, met := e.Memory.Judged[comment.Ref.String()]; met || delivered[comment.Ref] {
			continue
		}
		if remark, ok := comment.Submission(); ok {
			remarks = append(remarks, remark)
		}
	}
	slices.SortFunc(remarks, func(a, b Submission) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Ref.Kind, b.Ref.Kind), cmp.Compare(a.Ref.ID, b.Ref.ID))
	})
	return remarks
}

// hearRemarks judges each new remark, once.
func (e *evaluation) hearRemarks() {
	for _, remark := range e.unjudged() {
		if e.Contracts.Preview != "" {
			e.markJudged(remark)
			continue
		}
		// What grants must still be there, and only a read shows who really wrote it.
		present := true
		if remark.grants() && !remark.Author.Bot {
			comment := e.fetched(remark.Ref)
			present = comment != nil
			remark.ViaApp = remark.ViaApp || (present && comment.ViaApp)
		}
		if age := e.now.Sub(remark.Received); !present && age < ReadsCatchUp && !e.deleted(remark.Ref) {
			e.lookAgainAt(e.now.Add(max(age/2, time.Second/2)))
			// Its objections do not wait for reads to catch up.
			remark.Commands = slices.DeleteFunc(slices.Clone(remark.Commands), func(c Command) bool { return !c.Verb.objects() })
			e.hear(remark, false)
			continue
		}
		met := e.markJudged(remark)
		// From before this database's memory, only what holds a pull request back is kept.
		bygone := remark.found() && (e.restored || e.Idle)
		refusals := e.hear(remark, present && !bygone)
		if !met && !bygone {
			e.refuse(remark, refusals)
		}
	}
}

// markJudged reports whether an earlier look had met the remark. One whose
// webhook would know better stays open to it.
func (e *evaluation) markJudged(r Submission) (met bool) {
	_, met = e.Memory.Judged[r.Ref.String()]
	e.Memory.Judged[r.Ref.String()] = !r.found() || (!r.Edited && len(r.Commands) > 0)
	return met
}

func (e *evaluation) hear(r Submission, mayGrant bool) []Refusal {
	// An /approve that names nothing adds nothing to a review that counts by itself.
	says := func(c Command) bool {
		return c.Verb != Approve || len(c.IDs) > 0 || c.SHA != "" || !e.Contracts.acceptsReviews()
	}
	if r.Review == ReviewApproved && mayGrant && !slices.ContainsFunc(r.Commands, says) {
		return e.hearReview(r)
	}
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
	return refusals
}

// obey carries out a command, and returns an outcome for each thing it asked
// for. One with no Reason was accepted.
func (e *evaluation) obey(r Submission, c Command) []Refusal {
	// Its first text is unknown, so it may object but never grant.
	editedIn := slices.ContainsFunc(e.Signals.Edits, func(a Edit) bool { return a.Ref == r.Ref && a.WasPlain })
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
func (e *evaluation) refuse(r Submission, refusals []Refusal) {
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
