package notice

import (
	"slices"
	"strconv"
	"time"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// A pull request gets quickQuestions comments in quick succession, then one each questionGap.
const (
	quickQuestions = 3
	questionGap    = 2 * time.Minute
)

// Input is the pull request after its evaluation.
type Input struct {
	decision.Context
	Posted

	Queue    *decision.Queue
	Verdict  verdict.Verdict
	Replies  []command.Reply
	Comments pr.Comments
	Edits    command.Edits
	// Nonce is fresh randomness, for markers.
	Nonce string
}

// Result is how each of the App's comments should read now.
type Result struct {
	Notices        []Notice
	ReviewRequests []policy.Owner
	Memory         Memory
	Uses           pr.Wanted
	NextLook       time.Time
}

// writer is one call to Write.
type writer struct {
	in Input
	Result

	markers int
}

// Write returns the App's comments, in the order to post them.
func Write(in Input) Result {
	w := &writer{in: in, Result: Result{Memory: in.Memory}}
	questions := slices.Clone(in.Memory.Questions)
	for _, kind := range []plan.Kind{plan.KindChange, plan.KindQuestion, plan.KindReview} {
		ids := slices.DeleteFunc(slices.Clone(in.Queue.Opened), func(id pr.DecisionID) bool { return in.Queue.Find(id).Kind != kind })
		if len(ids) > 0 {
			questions = append(questions, QuestionRecord{Marker: w.newQuestionMarker(ids), Decisions: ids})
		}
	}
	w.Memory.Questions = questions
	for i := range questions {
		if !questions[i].Final {
			w.question(&questions[i])
		}
	}
	w.draft()
	w.remind()
	// A reply points at the ids in the question, so it comes after.
	for _, reply := range in.Replies {
		w.Notices = append(w.Notices, Notice{Marker: w.newMarker(), Reply: &Reply{reply.To, reply.Refusals, &in.Verdict}})
	}
	if slices.ContainsFunc(in.Queue.Events, func(e decision.Event) bool { return e.Kind == decision.EventBypassed }) {
		w.Notices = append(w.Notices, Notice{Marker: w.newMarker(), Bypass: &Bypass{By: in.Pull.MergedBy, Head: in.Pull.Head}})
	}
	return w.Result
}

func (w *writer) newMarker() Marker {
	w.markers++
	return Marker(w.in.Nonce + "-" + strconv.Itoa(w.markers))
}

func (w *writer) newQuestionMarker(ids []pr.DecisionID) Marker {
	return w.newMarker() + Marker("-"+ids[len(ids)-1])
}

func (w *writer) question(record *QuestionRecord) {
	q, view := w.in.Queue, &Question{Pull: w.in.Pull.Number}
	live, wanted := false, false
	for _, id := range record.Decisions {
		if d := q.Find(id); d != nil {
			view.Decisions = append(view.Decisions, *d)
			live, wanted = live || d.Live(), wanted || (d.Live() && w.in.Answerable(d))
		}
	}
	if record.Final = !live; wanted {
		w.repostIfDeleted(record)
	}
	if len(view.Decisions) == 0 || (!record.Released && (!wanted || !w.takeTurn())) {
		return
	}
	if !record.Released && !record.Reposted {
		record.Mentions = w.in.toMention(w.Memory.Questions, view.Decisions)
		w.requestReviews(record.Mentions)
	}
	if record.Released = true; !record.Reposted {
		view.Mentions = record.Mentions
	}
	asked := view.Decisions[0]
	view.Earlier = q.Broad(func(a decision.Answer) bool {
		return q.InForce(a) && a.Pull == asked.Pull && a.Head != asked.Head && !a.At.After(asked.AskedAt)
	})
	reviewed := q.Broad(func(a decision.Answer) bool {
		return a.Source == decision.SourceBreakGlass && a.Head == asked.Head && !a.Unconfirmed
	})
	if asked.Cause == plan.CauseBreakGlass && len(reviewed) > 0 {
		view.BreakGlass = &reviewed[0]
	}
	comment := w.in.Comments.Current(w.in.ref(record.Marker))
	w.Notices = append(w.Notices, Notice{Marker: record.Marker, EditOnly: !wanted, Tampered: wanted && comment != nil && comment.EditedByOther, Question: view})
}

func (in Input) ref(marker Marker) pr.CommentRef {
	return pr.CommentRef{Kind: pr.IssueComment, ID: in.Posts[marker].CommentID}
}

// repostIfDeleted gives a deleted question a new marker, under which it is posted again.
func (w *writer) repostIfDeleted(record *QuestionRecord) {
	ref := w.in.ref(record.Marker)
	if ref.ID == 0 {
		return
	}
	if !w.in.Edits.Deleted(ref) {
		if w.Uses = pr.Join(w.Uses, w.in.Comments.ToFetch(ref)); w.in.Comments.Current(ref) != nil {
			record.Seen = true
			return
		}
		if visible := w.in.Posts[record.Marker].At.Add(pr.ReadsCatchUp); !record.Seen && w.in.Now.Before(visible) {
			w.NextLook = pr.Soonest(w.in.Now, w.NextLook, visible)
			return
		}
	}
	record.Marker, record.Released, record.Seen, record.Reposted = w.newQuestionMarker(record.Decisions), false, false, true
}

// takeTurn uses up a turn to post a question, or waits for the next and returns false.
func (w *writer) takeTurn() bool {
	m, now := &w.Memory, w.in.Now
	if turn := m.QuietUntil.Add(-(quickQuestions - 1) * questionGap); now.Before(turn) {
		w.NextLook = pr.Soonest(now, w.NextLook, turn)
		return false
	}
	if m.QuietUntil.Before(now) {
		m.QuietUntil = now
	}
	m.QuietUntil = m.QuietUntil.Add(questionGap)
	return true
}

func (w *writer) draft() {
	in, m := w.in, &w.Memory
	asks := in.Plan.Gated() && in.Verdict.Hold == decision.HoldPacket && !in.Idle
	if asks && (m.Draft == "" || in.Edits.Deleted(in.ref(m.Draft))) {
		m.Draft = w.newMarker()
	}
	if m.Draft == "" || in.Pull.State != pr.Open {
		return
	}
	view := &Draft{To: pr.People{in.Pull.Author}, Risk: in.Verdict.Risk}
	if people := in.Authors.Commissioners.HumansExcept(nil); in.Authors.ByAgent && len(people) > 0 {
		view.To = people
	}
	if in.Plan.Gated() {
		view.Missing, view.Faults = in.Plan.MissingPacket(), in.Plan.PacketFaults()
	}
	w.Notices = append(w.Notices, Notice{Marker: m.Draft, EditOnly: !asks, Draft: view})
}
