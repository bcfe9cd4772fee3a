package checks

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

// A pull request gets quickQuestions comments in quick succession, then one each questionGap.
const (
	quickQuestions = 3
	questionGap    = 2 * time.Minute
)

// writeNotices says how each of the App's comments should read now.
func (e *evaluation) writeNotices() {
	for _, notice := range e.out.Notices {
		if notice.Reply != nil {
			*notice.Reply.Verdict = e.out.Verdict
		}
	}
	replies := e.out.Notices
	e.out.Notices = nil

	m := &e.Memory
	for _, kind := range []Kind{KindChange, KindQuestion, KindReview} {
		ids := slices.DeleteFunc(slices.Clone(e.opened), func(id DecisionID) bool { return e.decision(id).Kind != kind })
		if len(ids) == 0 {
			continue
		}
		record := QuestionRecord{Marker: e.questionMarker(ids), Decisions: ids}
		if kind == KindChange {
			record.AnsweredAt = e.lastAnswered()
		}
		m.Questions = append(m.Questions, record)
	}
	for i := range m.Questions {
		if !m.Questions[i].Final {
			e.writeQuestion(&m.Questions[i])
		}
	}
	e.writeDraft()
	// A reply points at the ids in the question, so it comes after.
	e.out.Notices = append(e.out.Notices, replies...)
}

func (e *evaluation) questionMarker(ids []DecisionID) Marker {
	return e.newMarker() + Marker("-"+ids[len(ids)-1])
}

func (e *evaluation) writeQuestion(record *QuestionRecord) {
	view := &QuestionNotice{Pull: e.Pull.Number, AnsweredAt: record.AnsweredAt}
	live, wanted := false, false
	for _, id := range record.Decisions {
		d := e.decision(id)
		view.Decisions = append(view.Decisions, *d)
		live, wanted = live || d.Ended == "", wanted || (d.Ended == "" && e.answerable(d))
	}
	record.Final = !live
	tampered := wanted && e.checkOn(record)
	if !record.Released && (!wanted || !e.takeTurn()) {
		return
	}
	if !record.Released && !record.Reposted {
		record.Mentions = e.toMention(view.Decisions)
	}
	if record.Released = true; !record.Reposted {
		view.Mentions = record.Mentions
	}
	asked := view.Decisions[0]
	view.Earlier = e.answersWhere(func(a Answer) bool {
		return a.Blocks() && a.Pull == e.Pull.Number && a.Head != asked.Head && !a.At.After(asked.AskedAt)
	})
	if asked.Cause == CauseBreakGlass {
		for _, a := range e.answersTo("") {
			if a.Source == SourceBreakGlass && a.Head == asked.Head && view.BreakGlass == nil {
				view.BreakGlass = &a
			}
		}
	}
	e.out.Notices = append(e.out.Notices, Notice{Marker: record.Marker, Moot: !wanted, Tampered: tampered, Question: view})
}

// checkOn has a deleted question posted again, and reports whether someone has edited it.
func (e *evaluation) checkOn(record *QuestionRecord) (tampered bool) {
	post := e.Posts[record.Marker]
	if post.CommentID == 0 {
		return false
	}
	ref := CommentRef{IssueComment, post.CommentID}
	if !e.deleted(ref) {
		if comment := e.current(ref); comment != nil {
			record.Seen = true
			return comment.EditedByOther
		}
		if !record.Seen && !e.passed(post.At.Add(ReadsCatchUp)) {
			return false
		}
	}
	record.Marker, record.Released, record.Seen, record.Reposted = e.questionMarker(record.Decisions), false, false, true
	return false
}

func (e *evaluation) takeTurn() bool {
	m := &e.Memory
	if !e.passed(m.QuietUntil.Add(-(quickQuestions - 1) * questionGap)) {
		return false
	}
	if m.QuietUntil.Before(e.now) {
		m.QuietUntil = e.now
	}
	m.QuietUntil = m.QuietUntil.Add(questionGap)
	return true
}

// toMention returns who is waited for and was not told yet, or has answered since.
func (e *evaluation) toMention(decisions []Decision) []policy.Owner {
	told := map[policy.Owner]bool{}
	for _, record := range e.Memory.Questions {
		for _, owner := range record.Mentions {
			// One superseded before it could be posted told nobody.
			told[owner.Key()] = told[owner.Key()] || !record.Final || e.Posts[record.Marker].CommentID != 0
		}
		for _, id := range record.Decisions {
			if len(e.answersTo(id)) > 0 {
				for _, owner := range e.decision(id).Approvers.Owners {
					delete(told, owner.Key())
				}
			}
		}
	}
	var mentions []policy.Owner
	for _, d := range decisions {
		for _, owner := range d.Approvers.Owners {
			barred := slices.ContainsFunc(d.Approvers.Barred, func(p Person) bool { return p.Handle().Key() == owner.Key() })
			if d.Status == StatusWaiting && !told[owner.Key()] && !barred {
				mentions, told[owner.Key()] = append(mentions, owner), true
			}
		}
	}
	return mentions
}

// lastAnswered returns the commit of the last superseded decision that a person answered.
func (e *evaluation) lastAnswered() SHA {
	var last Answer
	for _, a := range e.Answers {
		given := a.Source == SourceComment || a.Source == SourceReview
		if d := e.decision(a.Decision); given && d != nil && d.Kind == KindChange && d.Ended != "" && !a.At.Before(last.At) {
			last = a
		}
	}
	return last.Head
}

func (e *evaluation) writeDraft() {
	v := e.out.Verdict
	asks := e.gated() && v.Hold == HoldPacket && !e.Idle
	if post := e.Posts[e.Memory.Draft]; asks && (e.Memory.Draft == "" || e.deleted(CommentRef{IssueComment, post.CommentID})) {
		e.Memory.Draft = e.newMarker()
	}
	if e.Memory.Draft == "" || e.Pull.State != Open {
		return
	}
	view := &DraftNotice{To: People{e.Pull.Author}, Risk: v.Risk}
	if people := free(e.Memory.Commissioners, nil); e.byAgent() && len(people) > 0 {
		view.To = people
	}
	if !e.Memory.Previewed {
		view.Missing = e.plan.missingPacket(e.Packet)
	}
	e.out.Notices = append(e.out.Notices, Notice{Marker: e.Memory.Draft, Moot: !asks, Draft: view})
}
